/* What the start code and the runtime's C files ask of one another. */
#ifndef CLIENT_SDK_PS1_RUNTIME_RUNTIME_H
#define CLIENT_SDK_PS1_RUNTIME_RUNTIME_H

#include <stdint.h>

extern uint8_t runtime_bss_end[], runtime_stack_bottom[], runtime_stack_top[];
extern const uint32_t runtime_vector[4], runtime_bios_hook[12];
uint32_t bios_call(uint32_t argument, uint32_t table, uint32_t number);

void runtime_start(void);
void runtime_start_clock(void);
/* The serial port's handler, which is the only one. */
void runtime_serve_port(void);
_Noreturn void runtime_fault(uint32_t cause, uint32_t address);

static inline void runtime_set_status(uint32_t status)
{
    __asm__ volatile("mtc0 %0, $12; nop; nop" : : "r"(status) : "memory");
}

#define INTERRUPTS_OFF 0x40000000u
#define INTERRUPTS_ON 0x40000401u

#endif
