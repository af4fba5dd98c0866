/* chicanectl ping: the connectionless query. */
#include "common/secure/query.h"
#include "server/core/base/json_values.h"
#include "server/core/base/names.h"
#include "server/core/league/servers.h"
#include "server/ctl/commands.h"
#include "server/sockets/address.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#define TRIES 3
#define FIRST_WAIT_MS 400
#define MOST_SERVERS 256

typedef struct {
    int socket, wait_ms;
    bool wants_all;
    uint8_t token[DATAGRAM_TOKEN_BYTES];
    uint64_t sent_ns;
    json_t *servers; /* By key. */
} pinger;

static json_t *printable(const char *text)
{
    char clean[NAME_SIZE];
    text_copy_printable(clean, sizeof clean, text);
    return json_string(clean);
}

static void keep_answer(pinger *self, const Chicane__ServerInfo *info, const socket_address *from)
{
    char key[2 * IDENTITY_KEY_BYTES + 1], address[ADDRESS_TEXT_SIZE];
    sodium_bin2hex(key, sizeof key, info->key.data, info->key.len);
    address_format(from, address);
    json_t *rooms = json_array();
    for (size_t i = 0; i < info->n_rooms; i++) {
        const Chicane__ServerInfo__Room *room = info->rooms[i];
        json_array_append_new(rooms, json_pack("{so so so sI sI sb}", "room", printable(room->name),
                                               "track", printable(room->track), "session",
                                               printable(room->session), "drivers",
                                               (json_int_t)room->drivers, "capacity",
                                               (json_int_t)room->capacity, "locked", room->locked));
    }
    uint64_t round_trip_us = (uv_hrtime() - self->sent_ns) / 1000;
    const char *state = (unsigned)info->state < SERVER_STATES
                            ? server_state_name((server_state)info->state)
                            : "closed";
    json_object_set_new(
        self->servers, key,
        json_pack("{so ss sf sI sI sI ss sI so ss sI}", "name", printable(info->name), "address",
                  address, "round_trip_ms", (double)round_trip_us / 1000, "clients",
                  (json_int_t)info->clients, "max_clients", (json_int_t)info->max_clients,
                  "protocol", (json_int_t)info->protocol, "key", key, "room_count",
                  (json_int_t)info->room_count, "rooms", rooms, "state", state, "fleet_servers",
                  (json_int_t)info->server_count));
}

static bool has_enough(const pinger *self)
{
    return json_object_size(self->servers) >= (self->wants_all ? MOST_SERVERS : 1);
}

static void take_answers(pinger *self)
{
    while (!has_enough(self)) {
        int left_ms = self->wait_ms - (int)((uv_hrtime() - self->sent_ns) / 1000000);
        if (left_ms <= 0 || poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, left_ms) <= 0)
            return;
        uint8_t datagram[WIRE_DATAGRAM_BYTES];
        socket_address from;
        ssize_t bytes = recvfrom(self->socket, datagram, sizeof datagram, MSG_DONTWAIT, &from.any,
                                 &(socklen_t){sizeof from});
        uint64_t memory[QUERY_ARENA_BYTES / sizeof(uint64_t)];
        const Chicane__ServerInfo *info =
            bytes < 0 ? NULL
                      : query_read(self->token, datagram, (size_t)bytes, memory, sizeof memory);
        if (info)
            keep_answer(self, info, &from);
    }
}

/* Returns 0, or errno if nothing could be sent. Each try has its own socket and token, so that a
 * slow answer cannot pass for a quick one. */
static int try_once(pinger *self, const socket_address *to)
{
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    randombytes_buf(self->token, sizeof self->token);
    size_t bytes = query_write(self->token, datagram);
    self->socket = socket(to->any.sa_family, SOCK_DGRAM, 0);
    if (self->socket < 0)
        return errno;
    setsockopt(self->socket, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
    self->sent_ns = uv_hrtime();
    int failure =
        sendto(self->socket, datagram, bytes, 0, &to->any, address_bytes(to)) < 0 ? errno : 0;
    if (!failure)
        take_answers(self);
    close(self->socket);
    return failure;
}

/* A name such as localhost may have both kinds of address, and the server listen on only one. */
static bool find_other_family(const char *text, const socket_address *first, socket_address *other)
{
    bool first_is_v4 = first->any.sa_family == AF_INET;
    char host[NI_MAXHOST], port[8];
    snprintf(host, sizeof host, "%.*s", (int)strcspn(text, ":"), text);
    snprintf(port, sizeof port, "%u",
             ntohs(first_is_v4 ? first->v4.sin_port : first->v6.sin6_port));
    struct addrinfo hints = {.ai_family = first_is_v4 ? AF_INET6 : AF_INET}, *found;
    if (strchr(text, ':') != strrchr(text, ':') || getaddrinfo(host, port, &hints, &found) != 0)
        return false;
    memcpy(other, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static int ask(pinger *self, const char *text, const socket_address *first)
{
    socket_address addresses[2] = {*first};
    int count = 1 + find_other_family(text, first, &addresses[1]);
    int failures[2] = {0, 0};
    for (int i = 0; i < TRIES * count && json_object_size(self->servers) == 0; i++) {
        self->wait_ms = FIRST_WAIT_MS << i / count;
        failures[i % count] = try_once(self, &addresses[i % count]);
    }
    return failures[count - 1] ? failures[0] : 0;
}

static void print_for_people(const ctl *self, const json_t *server)
{
    printf("%s at %s: %lld of %lld clients, round trip %.1f ms\n", row_text(server, "name"),
           row_text(server, "address"), row_number(server, "clients"),
           row_number(server, "max_clients"),
           json_real_value(json_object_get(server, "round_trip_ms")));
    if (row_number(server, "protocol") != WIRE_VERSION)
        printf("It speaks protocol %lld, and this version %d.\n", row_number(server, "protocol"),
               WIRE_VERSION);
    const char *state = row_text(server, "state");
    if (strcmp(state, "open") != 0)
        printf("It is %s, and takes no new drivers.\n", state);
    if (row_number(server, "fleet_servers"))
        printf("It is one of a fleet of %lld.\n", row_number(server, "fleet_servers"));
    json_t *rooms = json_object_get(server, "rooms");
    long long unlisted = row_number(server, "room_count") - (long long)json_array_size(rooms);
    ctl_print(self, json_incref(rooms));
    if (unlisted > 0)
        printf("and %lld more\n", unlisted);
}

/* A row for each room, with its server's columns in front. */
static void add_rows(json_t *rows, json_t *server)
{
    const json_t *rooms = json_object_get(server, "rooms");
    for (size_t i = 0; i < json_array_size(rooms); i++) {
        json_t *row = json_copy(server);
        json_object_del(row, "rooms");
        /* The columns of release 1.0 keep their places. */
        json_object_del(row, "state");
        json_object_del(row, "fleet_servers");
        json_object_update(row, json_array_get(rooms, i));
        json_object_set(row, "state", json_object_get(server, "state"));
        json_array_append_new(rows, row);
    }
}

static int print_answers(const ctl *self, const pinger *asked)
{
    json_t *rows = json_array();
    for (void *at = json_object_iter(asked->servers); at;
         at = json_object_iter_next(asked->servers, at)) {
        json_t *server = json_object_iter_value(at);
        if (self->format == CTL_TABLE)
            print_for_people(self, server);
        else if (self->format == CTL_CSV)
            add_rows(rows, server);
        else if (asked->wants_all)
            json_array_append(rows, server);
        else
            ctl_print(self, json_incref(server));
    }
    if (self->format == CTL_CSV || json_array_size(rows) > 0)
        return ctl_print(self, rows);
    json_decref(rows);
    return CTL_OK;
}

int ctl_ping(ctl *self, int argc, char **argv)
{
    pinger asked = {0};
    const ctl_option options[] = {{"all", .flag = &asked.wants_all}, {0}};
    if (ctl_parse(self, argc, argv, options, 1, 1) < 0)
        return CTL_USAGE;
    socket_address to;
    char why[256];
    if (!address_parse(argv[0], &to, why, sizeof why))
        return ctl_fail("%s", why);

    asked.servers = json_object();
    int status, failure = ask(&asked, argv[0], &to);
    if (failure)
        status = ctl_fail("cannot send to %s: %s", argv[0], strerror(failure));
    else if (json_object_size(asked.servers) == 0)
        status =
            ctl_fail("%s did not answer: is the server running, and its UDP port open?", argv[0]);
    else
        status = print_answers(self, &asked);
    json_decref(asked.servers);
    return status;
}
