/* mednafen has no serial port. So a timer calls the port's handler as often as a race's traffic
 * would, through the same vector. Link with --wrap=runtime_serve_port. */
#ifndef TESTS_PS1_CONSOLE_INTERRUPTS_H
#define TESTS_PS1_CONSOLE_INTERRUPTS_H

#include <stdbool.h>
#include <stdint.h>

extern volatile uint32_t interrupts_taken;
/* If set, it is told the address at which each interrupt came. */
extern void (*volatile interrupt_observer)(uint32_t address);

/* Turn it off to print: mednafen shows a character twice if an interrupt comes just then. */
void interrupt_often(bool on);

#endif
