/* The serial line: a terminal device, or a TCP serial adapter. Nothing here blocks for long. */
#ifndef CLIENT_SDK_BRIDGE_LINE_H
#define CLIENT_SDK_BRIDGE_LINE_H

#include <stddef.h>
#include <stdint.h>

/* `device` is a path, or tcp:HOST:PORT. Returns a non-blocking descriptor, or -1 with the cause in
 * `why`. A TCP connection is given a second for each of the host's addresses. */
int line_open(const char *device, uint32_t baud, char *why, size_t why_bytes);

#endif
