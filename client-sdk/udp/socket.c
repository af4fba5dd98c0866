#include "client-sdk/udp/socket.h"

#include <chicane/pipe.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOST_BYTES 256
#define MAPPED_V4_OFFSET 12

bool socket_open(udp_socket *out, char *why, size_t why_bytes)
{
    const int type = SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, off = 0;
    out->family = AF_INET6;
    out->fd = socket(AF_INET6, type, 0);
    if (out->fd >= 0) {
        setsockopt(out->fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    } else if (errno == EAFNOSUPPORT) {
        out->family = AF_INET;
        out->fd = socket(AF_INET, type, 0);
    }
    if (out->fd < 0)
        snprintf(why, why_bytes, "cannot open a socket: %s", strerror(errno));
    return out->fd >= 0;
}

static bool split_address(const char *text, char host[HOST_BYTES], uint16_t *port)
{
    const char *end, *rest;
    if (text[0] == '[') {
        end = strchr(++text, ']');
        if (!end)
            return false;
        rest = end + 1;
    } else {
        end = strchr(text, ':');
        if (!end || end != strrchr(text, ':')) /* Several colons are a bare IPv6 address. */
            end = text + strlen(text);
        rest = end;
    }
    if (end == text || end - text >= HOST_BYTES)
        return false;
    snprintf(host, HOST_BYTES, "%.*s", (int)(end - text), text);
    *port = CHICANE_DEFAULT_PORT;
    if (!rest[0])
        return true;
    if (rest[0] != ':' || rest[1 + strspn(rest + 1, "0123456789")])
        return false;
    unsigned long number = strtoul(rest + 1, NULL, 10);
    *port = (uint16_t)number;
    return number >= 1 && number <= UINT16_MAX;
}

static bool read_address(const char *text, char host[HOST_BYTES], uint16_t *port, char *why,
                         size_t why_bytes)
{
    if (text && split_address(text, host, port))
        return true;
    snprintf(why, why_bytes, "\"%s\" is not HOST or HOST:PORT, with a port from 1 to 65535",
             text ? text : "");
    return false;
}

bool chicane_address_is_valid(const char *address, char *why, size_t why_bytes)
{
    char host[HOST_BYTES];
    uint16_t port;
    return read_address(address, host, &port, why, why_bytes);
}

static void join_address(const char *host, unsigned port, char *text, size_t text_bytes)
{
    snprintf(text, text_bytes, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}

static void add_address(socket_host *host, const socket_address *address)
{
    for (unsigned i = 0; i < host->count; i++)
        if (socket_address_equal(&host->addresses[i], address))
            return;
    if (host->count < SOCKET_MAX_ADDRESSES)
        host->addresses[host->count++] = *address;
}

bool socket_resolve(const udp_socket *from, const char *text, socket_host *host, char *why,
                    size_t why_bytes)
{
    char name[HOST_BYTES];
    uint16_t port;
    if (!read_address(text, name, &port, why, why_bytes))
        return false;
    struct addrinfo wanted = {.ai_family = from->family == AF_INET ? AF_INET : AF_UNSPEC,
                              .ai_socktype = SOCK_DGRAM};
    struct addrinfo *found;
    int error = getaddrinfo(name, NULL, &wanted, &found);
    if (error) {
        snprintf(why, why_bytes, "cannot find %s: %s", name,
                 error == EAI_SYSTEM ? strerror(errno) : gai_strerror(error));
        return false;
    }
    join_address(name, port, host->label, sizeof host->label);
    host->count = 0;
    for (const struct addrinfo *entry = found; entry; entry = entry->ai_next) {
        socket_address address;
        memcpy(&address, entry->ai_addr, entry->ai_addrlen);
        if (entry->ai_family == AF_INET)
            address = socket_address_v4(from, address.v4.sin_addr, port);
        else
            address.v6.sin6_port = htons(port);
        add_address(host, &address);
    }
    freeaddrinfo(found);
    return true;
}

static socklen_t size_of(const socket_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

int socket_send(const udp_socket *from, const socket_address *to, const void *data, size_t bytes)
{
    return sendto(from->fd, data, bytes, 0, &to->any, size_of(to)) < 0 ? errno : 0;
}

socket_address socket_address_v4(const udp_socket *from, struct in_addr ip, uint16_t port)
{
    if (from->family == AF_INET)
        return (socket_address){
            .v4 = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = ip}};
    socket_address mapped = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    memset(mapped.v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET - 2, 0xFF, 2);
    memcpy(mapped.v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET, &ip, sizeof ip);
    return mapped;
}

bool socket_address_equal(const socket_address *a, const socket_address *b)
{
    if (a->any.sa_family != b->any.sa_family)
        return false;
    if (a->any.sa_family == AF_INET)
        return a->v4.sin_port == b->v4.sin_port && a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr;
    return a->v6.sin6_port == b->v6.sin6_port &&
           IN6_ARE_ADDR_EQUAL(&a->v6.sin6_addr, &b->v6.sin6_addr);
}

void socket_address_text(const socket_address *address, char *text, size_t text_bytes)
{
    socket_address plain = *address;
    if (plain.any.sa_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr)) {
        plain.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = address->v6.sin6_port};
        memcpy(&plain.v4.sin_addr, address->v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET,
               sizeof plain.v4.sin_addr);
    }
    char host[HOST_BYTES] = "";
    getnameinfo(&plain.any, size_of(&plain), host, sizeof host, NULL, 0, NI_NUMERICHOST);
    join_address(host,
                 ntohs(plain.any.sa_family == AF_INET ? plain.v4.sin_port : plain.v6.sin6_port),
                 text, text_bytes);
}
