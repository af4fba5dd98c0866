/* Addresses to listen on, as an admin types them. */
#ifndef SERVER_DAEMON_NET_ADDRESS_H
#define SERVER_DAEMON_NET_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>

#include "server/core/base/addresses.h"

#define ADDRESS_DEFAULT_PORT "7450"

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

/* HOST, HOST:PORT, [IPV6]:PORT, a bare IPv6 address, or :PORT for every address. */
bool address_parse(const char *text, socket_address *address, char *why, size_t why_bytes);
void address_format(const socket_address *address, char text[ADDRESS_TEXT_SIZE]);
bool address_is_wildcard(const socket_address *address);

static inline socklen_t address_bytes(const socket_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

#endif
