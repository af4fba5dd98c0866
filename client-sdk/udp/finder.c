#include "client-sdk/core/words.h"
#include "client-sdk/udp/socket.h"
#include "common/secure/query.h"

#include <chicane/udp.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUERIES 32 /* Answers to older ones than these are ignored. */
#define SERVERS_PER_QUERY 64

typedef struct {
    uint8_t token[DATAGRAM_TOKEN_BYTES];
    uint32_t sent_us;
    /* A server with several addresses answers at each, and is reported once. */
    unsigned server_count;
    chicane_key servers[SERVERS_PER_QUERY];
} sent_query;

struct chicane_finder {
    udp_socket sock;
    unsigned query_count;
    sent_query queries[QUERIES];
    uint64_t arena[QUERY_ARENA_BYTES / sizeof(uint64_t)];
};

chicane_finder *chicane_finder_open(char *why, size_t why_bytes)
{
    chicane_finder *finder = sodium_init() < 0 ? NULL : calloc(1, sizeof *finder);
    if (!finder) {
        snprintf(why, why_bytes, "out of memory or randomness");
        return NULL;
    }
    if (!socket_open(&finder->sock, why, why_bytes)) {
        free(finder);
        return NULL;
    }
    const int on = 1;
    setsockopt(finder->sock.fd, SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
    return finder;
}

void chicane_finder_close(chicane_finder *finder)
{
    if (finder)
        close(finder->sock.fd);
    free(finder);
}

static size_t start_query(chicane_finder *finder, uint8_t datagram[WIRE_DATAGRAM_BYTES])
{
    sent_query *query = &finder->queries[finder->query_count++ % QUERIES];
    randombytes_buf(query->token, sizeof query->token);
    query->server_count = 0;
    query->sent_us = chicane_now_us();
    return query_write(query->token, datagram);
}

/* Where to ask on one interface: IPv4's broadcast address, or IPv6's "all nodes on this link". */
static bool lan_address(const udp_socket *from, const struct ifaddrs *interface, uint16_t port,
                        socket_address *to)
{
    socket_address own;
    if (!interface->ifa_addr || !(interface->ifa_flags & IFF_UP) ||
        !(interface->ifa_flags & IFF_BROADCAST))
        return false;
    if (interface->ifa_addr->sa_family == AF_INET) {
        struct sockaddr_in mask;
        memcpy(&own.v4, interface->ifa_addr, sizeof own.v4);
        memcpy(&mask, interface->ifa_netmask, sizeof mask);
        own.v4.sin_addr.s_addr |= ~mask.sin_addr.s_addr;
        *to = socket_address_v4(from, own.v4.sin_addr, port);
        return true;
    }
    if (interface->ifa_addr->sa_family != AF_INET6)
        return false;
    memcpy(&own.v6, interface->ifa_addr, sizeof own.v6);
    to->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6,
                                   .sin6_port = htons(port),
                                   .sin6_addr.s6_addr = {0xFF, 0x02, [15] = 1},
                                   .sin6_scope_id = own.v6.sin6_scope_id};
    return IN6_IS_ADDR_LINKLOCAL(&own.v6.sin6_addr);
}

void chicane_finder_ask_lan(chicane_finder *finder, uint16_t port)
{
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    size_t bytes = start_query(finder, datagram);
    port = port ? port : CHICANE_DEFAULT_PORT;
    socket_address to =
        socket_address_v4(&finder->sock, (struct in_addr){htonl(INADDR_LOOPBACK)}, port);
    socket_send(&finder->sock, &to, datagram, bytes);

    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return;
    for (const struct ifaddrs *interface = interfaces; interface; interface = interface->ifa_next)
        if (lan_address(&finder->sock, interface, port, &to))
            socket_send(&finder->sock, &to, datagram, bytes);
    freeifaddrs(interfaces);
}

chicane_status chicane_finder_ask(chicane_finder *finder, const char *address, char *why,
                                  size_t why_bytes)
{
    socket_host host;
    if (!socket_resolve(&finder->sock, address, &host, why, why_bytes))
        return CHICANE_ERR_SYSTEM;
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    size_t bytes = start_query(finder, datagram);
    for (unsigned i = 0; i < host.count; i++)
        socket_send(&finder->sock, &host.addresses[i], datagram, bytes);
    return CHICANE_OK;
}

static bool is_first_answer(sent_query *query, const Chicane__ServerInfo *info)
{
    if (info->key.len != CHICANE_KEY_BYTES || query->server_count == SERVERS_PER_QUERY)
        return false;
    for (unsigned i = 0; i < query->server_count; i++)
        if (memcmp(query->servers[i].bytes, info->key.data, CHICANE_KEY_BYTES) == 0)
            return false;
    memcpy(query->servers[query->server_count++].bytes, info->key.data, CHICANE_KEY_BYTES);
    return true;
}

static void describe(const Chicane__ServerInfo *info, chicane_server_info *server)
{
    *server = (chicane_server_info){.players = info->clients,
                                    .max_players = info->max_clients,
                                    .compatible = info->protocol == WIRE_VERSION};
    WORDS_COPY(server->name, info->name);
    for (size_t i = 0; i < info->n_rooms && i < CHICANE_MAX_ROOMS; i++) {
        const Chicane__ServerInfo__Room *listed = info->rooms[i];
        chicane_room *room = &server->rooms[server->room_count++];
        WORDS_COPY(room->name, listed->name);
        WORDS_COPY(room->track, listed->track);
        room->drivers = (uint16_t)listed->drivers;
        room->seats = (uint16_t)listed->capacity;
        room->locked = listed->locked;
        for (chicane_session_kind kind = CHICANE_PRACTICE; kind <= CHICANE_RACE; kind++)
            if (listed->session && strcmp(listed->session, chicane_session_kind_text(kind)) == 0)
                room->kind = kind;
    }
}

static bool read_answer(chicane_finder *finder, chicane_server_info *server)
{
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    socket_address source;
    socklen_t source_bytes = sizeof source;
    ssize_t bytes =
        recvfrom(finder->sock.fd, datagram, sizeof datagram, 0, &source.any, &source_bytes);
    for (unsigned i = 0; bytes > 0 && i < QUERIES && i < finder->query_count; i++) {
        sent_query *query = &finder->queries[i];
        const Chicane__ServerInfo *info =
            query_read(query->token, datagram, (size_t)bytes, finder->arena, sizeof finder->arena);
        if (!info || !is_first_answer(query, info))
            continue;
        describe(info, server);
        server->round_trip_us = chicane_now_us() - query->sent_us;
        socket_address_text(&source, server->address, sizeof server->address);
        return true;
    }
    return false;
}

bool chicane_finder_next(chicane_finder *finder, uint32_t wait_ms, chicane_server_info *server)
{
    uint32_t start_us = chicane_now_us();
    for (uint32_t spent_ms = 0; spent_ms <= wait_ms;
         spent_ms = (chicane_now_us() - start_us) / 1000) {
        struct pollfd readable = {.fd = finder->sock.fd, .events = POLLIN};
        if (poll(&readable, 1, (int)(wait_ms - spent_ms)) <= 0)
            return false;
        if (read_answer(finder, server))
            return true;
    }
    return false;
}
