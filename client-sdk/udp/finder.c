#include "client-sdk/core/words.h"
#include "client-sdk/udp/address.h"
#include "common/secure/query.h"

#include <chicane/udp.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUERIES 32 /* Answers to older ones than these are ignored. */
#define SERVERS_PER_QUERY 64
#define MAX_LANS 64

typedef struct {
    uint8_t token[DATAGRAM_TOKEN_BYTES];
    uint32_t sent_us;
    /* A server with several addresses answers at each, and is reported once. */
    unsigned server_count;
    chicane_key servers[SERVERS_PER_QUERY];
} sent_query;

struct chicane_finder {
    host_socket sock;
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
    if (!host_socket_open(&finder->sock, why, why_bytes)) {
        free(finder);
        return NULL;
    }
    return finder;
}

void chicane_finder_close(chicane_finder *finder)
{
    if (finder)
        host_socket_close(&finder->sock);
    free(finder);
}

static void send_query(chicane_finder *finder, const host_address *to, unsigned count)
{
    sent_query *query = &finder->queries[finder->query_count++ % QUERIES];
    randombytes_buf(query->token, sizeof query->token);
    query->server_count = 0;
    query->sent_us = chicane_now_us();
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    size_t bytes = query_write(query->token, datagram);
    for (unsigned i = 0; i < count; i++)
        host_send(&finder->sock, &to[i], datagram, bytes);
}

void chicane_finder_ask_lan(chicane_finder *finder, uint16_t port)
{
    host_address lans[MAX_LANS];
    port = port ? port : CHICANE_DEFAULT_PORT;
    send_query(finder, lans, host_lan_addresses(&finder->sock, port, lans, MAX_LANS));
}

chicane_status chicane_finder_ask(chicane_finder *finder, const char *address, char *why,
                                  size_t why_bytes)
{
    address_list server;
    if (!address_resolve(&finder->sock, address, &server, why, why_bytes))
        return CHICANE_ERR_SYSTEM;
    send_query(finder, server.found, server.count);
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
    host_address source;
    ptrdiff_t bytes = host_receive(&finder->sock, datagram, sizeof datagram, &source);
    for (unsigned i = 0; bytes > 0 && i < QUERIES && i < finder->query_count; i++) {
        sent_query *query = &finder->queries[i];
        const Chicane__ServerInfo *info =
            query_read(query->token, datagram, (size_t)bytes, finder->arena, sizeof finder->arena);
        if (!info || !is_first_answer(query, info))
            continue;
        describe(info, server);
        server->round_trip_us = chicane_now_us() - query->sent_us;
        address_describe(&source, server->address, sizeof server->address);
        return true;
    }
    return false;
}

bool chicane_finder_next(chicane_finder *finder, uint32_t wait_ms, chicane_server_info *server)
{
    uint32_t start_us = chicane_now_us();
    for (uint32_t spent_ms = 0; spent_ms <= wait_ms;
         spent_ms = (chicane_now_us() - start_us) / 1000) {
        if (!host_wait(&finder->sock, wait_ms - spent_ms))
            return false;
        if (read_answer(finder, server))
            return true;
    }
    return false;
}
