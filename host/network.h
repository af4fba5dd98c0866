/* Datagrams and a clock: all that the SDK needs of a system to race online. Calls that can fail
 * with no `why` return 0, or an error for host_error_text. */
#ifndef HOST_NETWORK_H
#define HOST_NETWORK_H

#include "host/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HOST_NAME_BYTES 256

/* An address and port, in a form that only the host reads. Compare two with memcmp. */
typedef struct {
    uint32_t words[7];
} host_address;

typedef struct {
    int fd;
    int family; /* The host's own. */
} host_socket;

/* A clock that is never set back. It wraps every 71 minutes. */
uint32_t host_now_us(void);

/* Opens a UDP socket that does not block. It is not connected, so it keeps working when this
 * machine's address changes. On failure `fd` is -1. */
bool host_socket_open(host_socket *out, char *why, size_t why_bytes);
void host_socket_close(host_socket *sock);
int host_send(const host_socket *from, const host_address *to, const void *data, size_t bytes);
/* Returns the datagram's size, or -1 if none waits. `source` may be NULL. */
ptrdiff_t host_receive(const host_socket *sock, void *data, size_t capacity, host_address *source);
/* Whether a datagram waits, after at most `wait_ms`. */
bool host_wait(const host_socket *sock, uint32_t wait_ms);

/* Looks a name or a numeric address up, which may block. Returns how many it found. */
unsigned host_resolve(const host_socket *from, const char *name, uint16_t port, host_address *found,
                      unsigned most, char *why, size_t why_bytes);
/* Where to send so as to reach this machine and all on its local networks. Returns how many, and
 * lets the socket broadcast. */
unsigned host_lan_addresses(const host_socket *from, uint16_t port, host_address *found,
                            unsigned most);
/* Writes a name that host_resolve reads, and returns the port. */
uint16_t host_address_name(const host_address *address, char name[HOST_NAME_BYTES]);

#endif
