/* A small runtime for PlayStation programs that have no other: start code, the string functions
 * that libchicane calls, a clock and the serial port. It is libchicane-runtime.a, for the console
 * only. A program built on another PlayStation SDK leaves it out and uses that SDK's drivers.
 *
 * Before `main`, it takes over the exception vector, root counters 1 and 2 and the interrupt mask,
 * and turns the GTE on. */
#ifndef CHICANE_PS1_H
#define CHICANE_PS1_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_PS1_CYCLES_PER_S 33868800

/* Processor cycles in steps of 8, and microseconds, on NTSC and PAL alike. Both wrap. Call one of
 * them at least twice a second. */
uint32_t chicane_ps1_cycles(void);
uint32_t chicane_ps1_now_us(void);

/* Opens the serial port as 8N1, or changes its speed, forgetting whatever was queued. */
void chicane_ps1_serial_open(uint32_t baud);
/* Takes what has arrived. Interrupts keep up to 8 kB between calls; more is lost. */
size_t chicane_ps1_serial_read(uint8_t *bytes, size_t capacity);
/* Queues all the bytes and returns `count`, or none and 0 if the 2 kB queue lacks the room. */
size_t chicane_ps1_serial_write(const uint8_t *bytes, size_t count);

/* The memory between the program and its 64 kB stack, 16-byte aligned. */
void *chicane_ps1_spare_memory(size_t *bytes);

/* Writes to the BIOS terminal, which emulators show on their standard output. */
void chicane_ps1_print(const char *text);

#ifdef __cplusplus
}
#endif

#endif
