/* What a program in a terminal needs beyond the C library. The browser has none of this. */
#ifndef HOST_PROGRAM_H
#define HOST_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void host_sleep_us(uint32_t wait_us);
/* Raises the limit on open files, where there is one. */
bool host_allow_sockets(unsigned count, char *why, size_t why_bytes);
/* Whether standard output is a terminal that takes ANSI's cursor movements. */
bool host_terminal_open(void);
/* Its height, or 0 if that is not known. */
unsigned host_terminal_rows(void);

#endif
