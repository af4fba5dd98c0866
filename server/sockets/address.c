#include "server/sockets/address.h"

#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/host_and_port.h"

enum { IPV4_AT = sizeof(struct in6_addr) - sizeof(struct in_addr) };

/* IPv6's wildcard takes IPv4 too, but a kernel may have been started without IPv6. */
static const char *every_address(void)
{
    int fd = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && close(fd) == 0 ? "::" : "0.0.0.0";
}

bool address_parse(const char *text, socket_address *address, char *why, size_t why_bytes)
{
    host_and_port parts;
    if (!address_split(text, &parts)) {
        snprintf(why, why_bytes, "\"%s\" is not ADDR:PORT, such as 0.0.0.0:7450 or [::]:7450",
                 text);
        return false;
    }
    const char *host = parts.host;
    char port[8] = ADDRESS_DEFAULT_PORT;
    if (parts.has_port)
        snprintf(port, sizeof port, "%u", parts.port);

    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV}, *found;
    int failure = getaddrinfo(host[0] ? host : every_address(), port, &hints, &found);
    if (failure) {
        snprintf(why, why_bytes, "cannot find the address of \"%s\": %s", host,
                 gai_strerror(failure));
        return false;
    }
    memset(address, 0, sizeof *address);
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

void address_format(const socket_address *address, char text[ADDRESS_TEXT_SIZE])
{
    char host[64] = "?", port[8] = "?";
    getnameinfo(&address->any, address_bytes(address), host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, address->any.sa_family == AF_INET ? "%s:%s" : "[%s]:%s", host,
             port);
}

bool address_is_wildcard(const socket_address *address)
{
    if (address->any.sa_family == AF_INET)
        return address->v4.sin_addr.s_addr == htonl(INADDR_ANY);
    return IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr);
}

league_address address_of_ipv4(const struct in_addr *v4)
{
    league_address address = {.bytes = {[10] = 0xFF, [11] = 0xFF}};
    memcpy(address.bytes + IPV4_AT, v4, sizeof *v4);
    return address;
}

struct in_addr address_as_ipv4(const league_address *address)
{
    struct in_addr v4;
    memcpy(&v4, address->bytes + IPV4_AT, sizeof v4);
    return v4;
}

league_address address_without_port(const struct sockaddr *place)
{
    if (place->sa_family == AF_INET)
        return address_of_ipv4(&((const struct sockaddr_in *)place)->sin_addr);
    league_address address;
    memcpy(&address, &((const struct sockaddr_in6 *)place)->sin6_addr, sizeof address);
    return address;
}

socket_address address_with_port(const league_address *address, uint16_t port, sa_family_t family)
{
    if (family == AF_INET)
        return (socket_address){.v4 = {.sin_family = AF_INET,
                                       .sin_port = htons(port),
                                       .sin_addr = address_as_ipv4(address)}};
    socket_address place = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    memcpy(&place.v6.sin6_addr, address, sizeof *address);
    return place;
}
