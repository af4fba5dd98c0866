/* Addresses and the one kind of socket that the SDK uses: UDP, for IPv4 and IPv6 at once. */
#ifndef CLIENT_SDK_UDP_SOCKET_H
#define CLIENT_SDK_UDP_SOCKET_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

#define SOCKET_MAX_ADDRESSES 8
#define SOCKET_LABEL_BYTES 272

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

typedef struct {
    int fd;
    int family; /* AF_INET only on a system without IPv6. */
} udp_socket;

typedef struct {
    char label[SOCKET_LABEL_BYTES]; /* "host:port", as the user named it. */
    socket_address addresses[SOCKET_MAX_ADDRESSES];
    unsigned count;
} socket_host;

/* Non-blocking. It is never connected, so it outlives a change of this machine's address. */
bool socket_open(udp_socket *out, char *why, size_t why_bytes);
/* Looks up "host", "host:port", "::1" or "[::1]:port". */
bool socket_resolve(const udp_socket *from, const char *text, socket_host *host, char *why,
                    size_t why_bytes);
/* Returns 0 or an errno value. */
int socket_send(const udp_socket *from, const socket_address *to, const void *data, size_t bytes);

/* An IPv4 address in the form that this socket needs. */
socket_address socket_address_v4(const udp_socket *from, struct in_addr ip, uint16_t port);
bool socket_address_equal(const socket_address *a, const socket_address *b);
/* In the form that socket_resolve reads. */
void socket_address_text(const socket_address *address, char *text, size_t text_bytes);

#endif
