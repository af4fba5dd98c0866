#include "host/sockets.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAPPED_V4_OFFSET 12
#define MAX_INTERFACES 64

_Static_assert(sizeof(socket_address) == sizeof(host_address), "an address fits");

static void set_option(const host_socket *sock, int level, int option, int value)
{
    setsockopt((system_socket)sock->fd, level, option, (const void *)&value, sizeof value);
}

bool host_socket_open(host_socket *out, char *why, size_t why_bytes)
{
    *out = (host_socket){.fd = system_socket_open(AF_INET6), .family = AF_INET6};
    if (out->fd >= 0)
        set_option(out, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    else if (system_socket_error() == EAFNOSUPPORT)
        *out = (host_socket){.fd = system_socket_open(AF_INET), .family = AF_INET};
    if (out->fd < 0)
        snprintf(why, why_bytes, "cannot open a socket: %s",
                 host_error_text(system_socket_error()));
    return out->fd >= 0;
}

/* The one form in which this socket gives and takes an address, with every spare byte zero. */
static host_address address_for(const host_socket *sock, const socket_address *ip, uint16_t port)
{
    socket_address made = {.opaque = {{0}}};
    made.any.sa_family = (unsigned short)sock->family;
    if (sock->family == AF_INET) {
        made.v4.sin_port = htons(port);
        made.v4.sin_addr = ip->v4.sin_addr;
        return made.opaque;
    }
    made.v6.sin6_port = htons(port);
    if (ip->any.sa_family == AF_INET) {
        memset(made.v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET - 2, 0xFF, 2);
        memcpy(made.v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET, &ip->v4.sin_addr, 4);
    } else {
        made.v6.sin6_addr = ip->v6.sin6_addr;
        made.v6.sin6_scope_id = ip->v6.sin6_scope_id;
    }
    return made.opaque;
}

static socklen_t size_of(const socket_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

static uint16_t port_of(const socket_address *address)
{
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

int host_send(const host_socket *from, const host_address *to, const void *data, size_t bytes)
{
    const socket_address target = {.opaque = *to};
    bool sent = sendto((system_socket)from->fd, data, (system_size)bytes, 0, &target.any,
                       size_of(&target)) >= 0;
    return sent ? 0 : system_socket_error();
}

ptrdiff_t host_receive(const host_socket *sock, void *data, size_t capacity, host_address *source)
{
    socket_address sender = {0};
    socklen_t sender_bytes = sizeof sender;
    ptrdiff_t bytes = recvfrom((system_socket)sock->fd, data, (system_size)capacity, 0,
                               source ? &sender.any : NULL, source ? &sender_bytes : NULL);
    if (bytes < 0 && system_socket_error() == EMSGSIZE) /* Windows reports what it cuts short. */
        bytes = (ptrdiff_t)capacity;
    if (bytes >= 0 && source)
        *source = address_for(sock, &sender, port_of(&sender));
    return bytes;
}

static void add_once(host_address *list, unsigned *count, host_address address)
{
    for (unsigned i = 0; i < *count; i++)
        if (memcmp(&list[i], &address, sizeof address) == 0)
            return;
    list[(*count)++] = address;
}

unsigned host_resolve(const host_socket *from, const char *name, uint16_t port, host_address *found,
                      unsigned most, char *why, size_t why_bytes)
{
    struct addrinfo wanted = {.ai_family = from->family == AF_INET ? AF_INET : AF_UNSPEC,
                              .ai_socktype = SOCK_DGRAM};
    struct addrinfo *entries;
    int error = getaddrinfo(name, NULL, &wanted, &entries);
    if (error) {
        snprintf(why, why_bytes, "cannot find %s: %s", name, system_lookup_error_text(error));
        return 0;
    }
    unsigned count = 0;
    for (const struct addrinfo *entry = entries; entry && count < most; entry = entry->ai_next) {
        socket_address ip;
        memcpy(&ip, entry->ai_addr, entry->ai_addrlen);
        add_once(found, &count, address_for(from, &ip, port));
    }
    freeaddrinfo(entries);
    return count;
}

/* Turns an interface's address into IPv4's broadcast, or IPv6's "all nodes on this link". */
static bool make_broadcast(const host_socket *from, socket_interface *lan)
{
    static const struct in6_addr all_nodes = {.s6_addr = {0xFF, 0x02, [15] = 1}};
    if (lan->own.any.sa_family == AF_INET) {
        lan->own.v4.sin_addr.s_addr |= ~lan->v4_mask;
        return true;
    }
    bool usable = from->family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&lan->own.v6.sin6_addr);
    lan->own.v6.sin6_addr = all_nodes;
    return usable;
}

unsigned host_lan_addresses(const host_socket *from, uint16_t port, host_address *found,
                            unsigned most)
{
    set_option(from, SOL_SOCKET, SO_BROADCAST, 1);
    socket_interface lans[MAX_INTERFACES] = {
        {.own.v4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)},
         .v4_mask = UINT32_MAX}};
    unsigned lan_count = 1 + system_interfaces(lans + 1, MAX_INTERFACES - 1), count = 0;
    for (unsigned i = 0; i < lan_count && count < most; i++)
        if (make_broadcast(from, &lans[i]))
            add_once(found, &count, address_for(from, &lans[i].own, port));
    return count;
}

uint16_t host_address_name(const host_address *address, char name[HOST_NAME_BYTES])
{
    const socket_address given = {.opaque = *address};
    socket_address plain = given;
    if (given.any.sa_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&given.v6.sin6_addr)) {
        plain.v4 = (struct sockaddr_in){.sin_family = AF_INET};
        memcpy(&plain.v4.sin_addr, given.v6.sin6_addr.s6_addr + MAPPED_V4_OFFSET, 4);
    }
    name[0] = '\0';
    getnameinfo(&plain.any, size_of(&plain), name, HOST_NAME_BYTES, NULL, 0, NI_NUMERICHOST);
    return port_of(&given);
}
