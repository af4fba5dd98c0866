/* All the BIOS that mednafen needs to run a PS-EXE: it turns the instruction cache on, makes every
 * BIOS call return at once, and jumps to where mednafen patches its loader in. */
    .set noreorder
    li $t0, 0xfffe0130
    li $t1, 0x1e988
    sw $t1, 0($t0)

    li $t1, 0x03e00008 /* jr $ra */
    .irp table, 0xa0, 0xb0, 0xc0
    sw $t1, \table($zero)
    sw $zero, \table + 4($zero)
    .endr

    li $sp, 0x801fff00
    li $t0, 0xbfc06990
    jr $t0
    nop
    .org 512 * 1024
