#include "tests/ps1/console/interrupts.h"

#include <chicane/ps1.h>

#include "client-sdk/ps1/runtime/registers.h"

/* A quarter of 3,000 bytes received, and each of 1,000 sent. */
#define INTERRUPTS_PER_S 1750
#define COUNTER_0_TARGET REGISTER(uint16_t, 0x1108)
#define INTERRUPT_AT_EACH_TARGET 0x58
#define INTERRUPT_COUNTER_0 (1u << 4)

volatile uint32_t interrupts_taken;
void (*volatile interrupt_observer)(uint32_t address);

void serve_port(void) __asm__("__real_runtime_serve_port");
void on_interrupt(void) __asm__("__wrap_runtime_serve_port");

void on_interrupt(void)
{
    INTERRUPT_STATUS = ~INTERRUPT_COUNTER_0;
    interrupts_taken++;
    if (interrupt_observer) {
        uint32_t address;
        __asm__ volatile("mfc0 %0, $14; nop" : "=r"(address));
        interrupt_observer(address);
    }
    serve_port();
}

void interrupt_often(bool on)
{
    INTERRUPT_MASK &= ~INTERRUPT_COUNTER_0;
    if (!on)
        return;
    COUNTER_0_TARGET = CHICANE_PS1_CYCLES_PER_S / INTERRUPTS_PER_S;
    COUNTER_MODE(0) = INTERRUPT_AT_EACH_TARGET;
    INTERRUPT_MASK |= INTERRUPT_COUNTER_0;
}
