/* POSIX and Windows share BSD's sockets, which sockets.c uses. These are where they differ. */
#ifndef HOST_SOCKETS_H
#define HOST_SOCKETS_H

#include "host/network.h"

#ifdef _WIN32
#include <ws2tcpip.h>
typedef SOCKET system_socket;
typedef int system_size;
#else
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
typedef int system_socket;
typedef size_t system_size;
#endif

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    host_address opaque;
} socket_address;

/* One of this machine's addresses, on a network that carries broadcasts. */
typedef struct {
    socket_address own;
    uint32_t v4_mask; /* In network order. */
} socket_interface;

/* A UDP socket that does not block, or -1. */
int system_socket_open(int family);
/* The error of the last call on a socket. */
int system_socket_error(void);
const char *system_lookup_error_text(int error);
unsigned system_interfaces(socket_interface *found, unsigned most);

#endif
