/* The entry point, the exception vector and calls into the BIOS. */
    .set noreorder
    .set noat

#define STATUS $12
#define CAUSE $13
#define EPC $14
#define STATUS_GTE_ON 0x40000000
#define CAUSE_CODE_MASK 0x7c
/* The top seven bits of every GTE command. */
#define GTE_COMMAND_PREFIX 0x25
#define INTERRUPT_STACK_BYTES 512
/* Room for a callee's four arguments, then what a C function may overwrite. */
#define FRAME_BYTES 96

    .macro function name
    .section .text.\name, "ax", @progbits
    .globl \name
    .type \name, @function
\name:
    .endm

    .macro each_saved_register operation
    .set offset, 16
    .irp number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 31
    \operation $\number, offset($sp)
    .set offset, offset + 4
    .endr
    .endm

function runtime_entry
    li $t0, STATUS_GTE_ON
    mtc0 $t0, STATUS
    la $t0, runtime_bss_start
    la $t1, runtime_bss_end
1:  addiu $t0, 4
    bne $t0, $t1, 1b
    sw $zero, -4($t0)
    la $sp, runtime_stack_top - 16
    jal runtime_start
    nop
    jal main
    nop
2:  b 2b
    nop

/* uint32_t bios_call(uint32_t argument, uint32_t table, uint32_t number) */
function bios_call
    jr $a1
    move $t1, $a2

/* Copied to the processor's exception vector. The BIOS's own handler takes over a thousand cycles. */
function runtime_vector
    lui $k0, %hi(on_exception)
    addiu $k0, %lo(on_exception)
    jr $k0
    nop

function on_exception
    move $k1, $sp
    la $sp, interrupt_stack + INTERRUPT_STACK_BYTES - FRAME_BYTES
    each_saved_register sw
    mfhi $t0
    mflo $t1
    mfc0 $a0, CAUSE
    mfc0 $a1, EPC
    sw $t0, FRAME_BYTES - 8($sp)
    andi $t0, $a0, CAUSE_CODE_MASK
    bnez $t0, 2f
    sw $t1, FRAME_BYTES - 4($sp)
    jal runtime_serve_port
    nop

    /* A GTE command that was interrupted has run all the same, and must not run twice. */
    mfc0 $k0, EPC
    li $t1, GTE_COMMAND_PREFIX
    lw $t0, 0($k0)
    lw $t2, FRAME_BYTES - 8($sp)
    srl $t0, 25
    bne $t0, $t1, 1f
    lw $t3, FRAME_BYTES - 4($sp)
    addiu $k0, 4
1:  mthi $t2
    mtlo $t3
    each_saved_register lw
    move $sp, $k1
    jr $k0
    rfe
2:  j runtime_fault
    nop

/* pcsxr's built-in BIOS never runs the vector. It saves the registers itself and comes here. */
function on_bios_interrupt
    jal runtime_serve_port
    nop
    li $a1, 0xb0
    j bios_call
    li $a2, 0x17 /* ReturnFromException */

    .section .data.runtime_bios_hook, "aw"
    .balign 4
    .globl runtime_bios_hook
runtime_bios_hook:
    .word on_bios_interrupt, interrupt_stack + INTERRUPT_STACK_BYTES - 16
    .space 40

    .section .bss.interrupt_stack, "aw", @nobits
    .balign 8
interrupt_stack:
    .space INTERRUPT_STACK_BYTES
