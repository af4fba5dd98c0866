#include "client-sdk/udp/fleet.h"

#include "client-sdk/core/words.h"
#include "client-sdk/udp/address.h"
#include "common/secure/query.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIES 3
#define FIRST_WAIT_US 400000U
#define PING_WAIT_US 500000U
#define AS_NEAR_US 5000U

typedef struct {
    address_list place;
    uint8_t token[DATAGRAM_TOKEN_BYTES];
    uint32_t sent_us;
    bool is_awaited;
} target;

typedef struct {
    host_socket sock;
    const char *address;
    chicane_fleet_server *servers;
    unsigned count, capacity;
    target first, targets[CHICANE_MAX_FLEET];
    uint64_t arena[QUERY_ARENA_BYTES / sizeof(uint64_t)];
} inquiry;

const char *chicane_server_state_text(chicane_server_state state)
{
    static const char *const texts[] = {"open", "draining", "full", "busy", "silent"};
    return texts[(unsigned)state < CHICANE_SERVER_SILENT ? state : CHICANE_SERVER_SILENT];
}

static chicane_server_state state_of(Chicane__ServerInfo__State told)
{
    return (unsigned)told < CHICANE_SERVER_SILENT ? (chicane_server_state)told
                                                  : CHICANE_SERVER_SILENT;
}

/* Each query has its own token, so that a slow answer cannot pass for a quick one. */
static void ask(const inquiry *self, target *whom, datagram_question question)
{
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    randombytes_buf(whom->token, sizeof whom->token);
    size_t bytes = query_write(whom->token, datagram);
    memcpy(datagram + sizeof(datagram_query), &question, sizeof question);
    whom->sent_us = chicane_now_us();
    whom->is_awaited = true;
    for (unsigned i = 0; i < whom->place.count; i++)
        host_send(&self->sock, &whom->place.found[i], datagram, bytes);
}

/* The next answer from one of `targets`, or NULL if none has come by `until_us`. */
static const Chicane__ServerInfo *listen_for(inquiry *self, target *targets, unsigned count,
                                             uint32_t until_us, unsigned *index)
{
    for (int32_t left_us; (left_us = (int32_t)(until_us - chicane_now_us())) >= -1000;) {
        uint8_t datagram[WIRE_DATAGRAM_BYTES];
        if (!host_wait(&self->sock, left_us > 0 ? (uint32_t)left_us / 1000 : 0))
            break;
        ptrdiff_t bytes = host_receive(&self->sock, datagram, sizeof datagram, NULL);
        for (*index = 0; bytes > 0 && *index < count; ++*index) {
            target *whom = &targets[*index];
            const Chicane__ServerInfo *info = whom->is_awaited
                                                  ? query_read(whom->token, datagram, (size_t)bytes,
                                                               self->arena, sizeof self->arena)
                                                  : NULL;
            if (info) {
                whom->is_awaited = false;
                return info;
            }
        }
    }
    return NULL;
}

static const Chicane__ServerInfo *ask_first(inquiry *self, datagram_question question)
{
    const Chicane__ServerInfo *info = NULL;
    for (unsigned try = 0, index; try < TRIES && !info; try++) {
        ask(self, &self->first, question);
        info =
            listen_for(self, &self->first, 1, self->first.sent_us + (FIRST_WAIT_US << try), &index);
    }
    return info;
}

static void add_server(inquiry *self, const Chicane__ServerInfo__Server *listed)
{
    chicane_fleet_server *server = &self->servers[self->count++];
    *server = (chicane_fleet_server){.state = state_of(listed->state),
                                     .players = listed->clients,
                                     .max_players = listed->max_clients,
                                     .was_asked = listed->answering};
    WORDS_COPY(server->name, listed->name ? listed->name : "");
    if (listed->answering)
        WORDS_COPY(server->address, self->address);
    else if (listed->port)
        address_beside(self->address, listed->host, listed->port, server->address,
                       sizeof server->address);
}

static bool read_list(inquiry *self)
{
    for (;;) {
        const Chicane__ServerInfo *info =
            ask_first(self, (datagram_question){1, (uint8_t)self->count});
        if (!info)
            return self->count > 0;
        if (!info->server_count && !self->count)
            add_server(self, &(Chicane__ServerInfo__Server){.name = info->name, .answering = true});
        for (size_t i = 0; i < info->n_servers && self->count < self->capacity; i++)
            add_server(self, info->servers[i]);
        if (!info->n_servers || self->count >= info->server_count || self->count == self->capacity)
            return self->count > 0;
    }
}

/* A server's own word is newer than its fleet's. Another name means another server. */
static void take_ping(chicane_fleet_server *server, const Chicane__ServerInfo *info,
                      uint32_t round_trip_us)
{
    char name[sizeof server->name];
    WORDS_COPY(name, info->name);
    if (strcmp(name, server->name) != 0 || info->protocol != WIRE_VERSION)
        return;
    server->state = state_of(info->state);
    server->players = info->clients;
    server->max_players = info->max_clients;
    if (!server->round_trip_us || round_trip_us < server->round_trip_us)
        server->round_trip_us = round_trip_us ? round_trip_us : 1;
}

/* Returns whether there was an answer. */
static bool take_next_ping(inquiry *self, uint32_t until_us)
{
    unsigned index;
    const Chicane__ServerInfo *info =
        listen_for(self, self->targets, self->count, until_us, &index);
    if (info)
        take_ping(&self->servers[index], info, chicane_now_us() - self->targets[index].sent_us);
    return info != NULL;
}

static void ping_all(inquiry *self)
{
    unsigned awaited = 0;
    for (unsigned i = 0; i < self->count; i++) {
        if (!self->targets[i].place.count)
            continue;
        ask(self, &self->targets[i], (datagram_question){0});
        /* An answer that lay unread while the rest were asked would seem slow. */
        for (awaited++; awaited > 0 && take_next_ping(self, chicane_now_us());)
            awaited--;
    }
    uint32_t until_us = chicane_now_us() + PING_WAIT_US;
    while (awaited > 0 && take_next_ping(self, until_us))
        awaited--;
}

static void measure(inquiry *self)
{
    for (unsigned i = 0; i < self->count; i++) {
        chicane_fleet_server *server = &self->servers[i];
        char why[CHICANE_TEXT_BYTES];
        if (server->was_asked)
            self->targets[i].place = self->first.place;
        else if (server->state != CHICANE_SERVER_SILENT && server->address[0])
            address_resolve(&self->sock, server->address, &self->targets[i].place, why, sizeof why);
        server->state = CHICANE_SERVER_SILENT;
    }
    for (unsigned try = 0; try < TRIES; try++)
        ping_all(self);
}

static int compare_servers(const void *a, const void *b)
{
    const chicane_fleet_server *left = a, *right = b;
    if (left->state != right->state)
        return left->state < right->state ? -1 : 1;
    if (left->round_trip_us != right->round_trip_us)
        return left->round_trip_us < right->round_trip_us ? -1 : 1;
    return strcmp(left->name, right->name);
}

/* The members on one machine are equally near, and a few drivers should not be spread over them. */
void fleet_put_in_order(chicane_fleet_server *servers, unsigned count)
{
    qsort(servers, count, sizeof *servers, compare_servers);
    unsigned best = 0;
    for (unsigned i = 1; i < count && servers[i].state == CHICANE_SERVER_OPEN &&
                         servers[i].round_trip_us <= servers[0].round_trip_us + AS_NEAR_US;
         i++)
        if (servers[i].players > servers[best].players)
            best = i;
    chicane_fleet_server offered = servers[best];
    memmove(servers + 1, servers, best * sizeof *servers);
    servers[0] = offered;
}

static bool inquire(inquiry *self, char *why, size_t why_bytes)
{
    if (!address_resolve(&self->sock, self->address, &self->first.place, why, why_bytes))
        return false;
    if (!read_list(self)) {
        snprintf(why, why_bytes, "no answer from %s", self->first.place.label);
        return false;
    }
    measure(self);
    fleet_put_in_order(self->servers, self->count);
    return true;
}

chicane_status chicane_fleet_list(const char *address, chicane_fleet_server *servers,
                                  unsigned capacity, unsigned *count, char *why, size_t why_bytes)
{
    *count = 0;
    inquiry *self = capacity == 0 || sodium_init() < 0 ? NULL : calloc(1, sizeof *self);
    if (!self) {
        snprintf(why, why_bytes, "there is no memory for a list of servers");
        return CHICANE_ERR_MEMORY;
    }
    self->address = address;
    self->servers = servers;
    self->capacity = capacity < CHICANE_MAX_FLEET ? capacity : CHICANE_MAX_FLEET;
    if (host_socket_open(&self->sock, why, why_bytes)) {
        *count = inquire(self, why, why_bytes) ? self->count : 0;
        host_socket_close(&self->sock);
    }
    free(self);
    return *count ? CHICANE_OK : CHICANE_ERR_SYSTEM;
}

chicane_status chicane_fleet_nearest(const char *address, char nearest[CHICANE_ADDRESS_BYTES],
                                     char *why, size_t why_bytes)
{
    chicane_fleet_server servers[CHICANE_MAX_FLEET];
    unsigned count;
    chicane_status status =
        chicane_fleet_list(address, servers, CHICANE_MAX_FLEET, &count, why, why_bytes);
    if (status != CHICANE_OK)
        return status;
    if (servers[0].state != CHICANE_SERVER_OPEN) {
        snprintf(why, why_bytes, "no server has room: %s is %s", servers[0].name,
                 chicane_server_state_text(servers[0].state));
        return CHICANE_ERR_SYSTEM;
    }
    memcpy(nearest, servers[0].address, CHICANE_ADDRESS_BYTES);
    return CHICANE_OK;
}
