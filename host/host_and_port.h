/* Where a server is, as people type it. */
#ifndef HOST_HOST_AND_PORT_H
#define HOST_HOST_AND_PORT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char host[256]; /* A name, or an address in digits. */
    bool has_port;
    uint16_t port;
} host_and_port;

/* HOST, HOST:PORT, [IPV6]:PORT, a bare IPv6 address, or :PORT. It looks nothing up. */
bool address_split(const char *text, host_and_port *parts);

#endif
