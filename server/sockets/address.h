/* Sockets' addresses: from what an admin types, and to and from the server core's own form. */
#ifndef SERVER_SOCKETS_ADDRESS_H
#define SERVER_SOCKETS_ADDRESS_H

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

league_address address_of_ipv4(const struct in_addr *v4);
struct in_addr address_as_ipv4(const league_address *address);
league_address address_without_port(const struct sockaddr *place);
/* For a socket of that family. */
socket_address address_with_port(const league_address *address, uint16_t port, sa_family_t family);

static inline uint16_t address_port(const socket_address *address)
{
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

static inline socklen_t address_bytes(const socket_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

#endif
