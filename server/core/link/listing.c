#include "server/core/league/servers.h"
#include "server/core/league/view.h"
#include "server/core/link/link.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROOMS 64
#define SERVERS_A_PAGE 24
#define INFO_LIFE_MS 250

static const rate_rule source_rate = {.interval_ms = 100, .burst = 20};
static const rate_rule overall_rate = {.interval_ms = 2, .burst = 500};

/* Copies of a room are listed as one. */
static void list_rooms(league_view *view, Chicane__ServerInfo *info,
                       Chicane__ServerInfo__Room rooms[MOST_ROOMS])
{
    for (size_t i = 0; i < view->room_count; i++) {
        league_view_room *room = &view->rooms[i];
        if (i == 0 || strcmp(room->name, view->rooms[i - 1].name) != 0)
            info->room_count++;
        if (info->room_count > MOST_ROOMS)
            continue;
        Chicane__ServerInfo__Room *listed = &rooms[info->room_count - 1];
        if (info->n_rooms < info->room_count) {
            info->rooms[info->n_rooms++] = listed;
            chicane__server_info__room__init(listed);
            listed->name = room->name;
            listed->track = room->track;
            listed->session = (char *)room->session;
            listed->has_locked = listed->locked = room->locked;
            listed->has_drivers = listed->has_capacity = true;
        }
        listed->drivers += room->people;
        listed->capacity += room->capacity;
    }
}

static Chicane__ServerInfo introduce(server *self)
{
    Chicane__ServerInfo info = CHICANE__SERVER_INFO__INIT;
    size_t server_count;
    league_servers(self->league, &server_count);
    info.has_protocol = info.has_key = true;
    info.protocol = WIRE_VERSION;
    info.name = self->settings->name;
    info.key = (ProtobufCBinaryData){IDENTITY_KEY_BYTES, self->identity.public_key};
    info.state = (Chicane__ServerInfo__State)server_own_state(self);
    info.has_state = info.state != CHICANE__SERVER_INFO__STATE__OPEN;
    info.server_count = (uint32_t)server_count;
    info.has_server_count = server_count > 0;
    return info;
}

static void write_info(server *self)
{
    league_view *view = league_view_take(self->league, LEAGUE_VIEW_LISTING);
    Chicane__ServerInfo__Room rooms[MOST_ROOMS], *listed[MOST_ROOMS];
    Chicane__ServerInfo info = introduce(self);
    info.has_clients = info.has_max_clients = info.has_room_count = true;
    info.clients = self->counted.clients - view->hidden_members;
    info.max_clients = self->settings->max_clients;
    info.rooms = listed;
    list_rooms(view, &info, rooms);
    while (chicane__server_info__get_packed_size(&info) > sizeof self->info)
        info.n_rooms--;
    self->info_bytes = chicane__server_info__pack(&info, self->info);
    self->info_state = server_own_state(self);
    self->info_until_ms = self->now.monotonic_ms + INFO_LIFE_MS;
    free(view);
}

static void describe_server(const listed_server *known, Chicane__ServerInfo__Server *listed)
{
    chicane__server_info__server__init(listed);
    listed->name = (char *)known->name;
    listed->has_answering = listed->answering = known->is_self;
    listed->host = known->shares_host || !known->host[0] ? NULL : (char *)known->host;
    listed->has_port = known->shares_host || known->host[0];
    listed->port = known->port;
    listed->has_state = listed->has_clients = listed->has_max_clients = true;
    listed->state = (Chicane__ServerInfo__State)known->state;
    listed->clients = known->clients;
    listed->max_clients = known->max_clients;
}

/* As many as fit, from `first` on. */
static size_t write_servers(server *self, size_t first, uint8_t *out)
{
    Chicane__ServerInfo__Server servers[SERVERS_A_PAGE], *listed[SERVERS_A_PAGE];
    Chicane__ServerInfo info = introduce(self);
    size_t count;
    const listed_server *known = league_servers(self->league, &count);
    info.servers = listed;
    for (; info.n_servers < SERVERS_A_PAGE && first + info.n_servers < count; info.n_servers++) {
        listed[info.n_servers] = &servers[info.n_servers];
        describe_server(&known[first + info.n_servers], &servers[info.n_servers]);
    }
    while (chicane__server_info__get_packed_size(&info) > sizeof self->info)
        info.n_servers--;
    return chicane__server_info__pack(&info, out);
}

static size_t write_answer(server *self, const datagram_question *question, uint8_t *out)
{
    if (question->wants_servers == 1)
        return write_servers(self, question->first_server, out);
    if (self->now.monotonic_ms >= self->info_until_ms || self->info_state != server_own_state(self))
        write_info(self);
    memcpy(out, self->info, self->info_bytes);
    return self->info_bytes;
}

bool listing_receive(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from)
{
    if (bytes != WIRE_DATAGRAM_BYTES) /* So that no answer is longer than its query. */
        return false;
    rate_debt *debt = &self->query_debts[peer_source(self, from) % LINK_SOURCES];
    if (!rate_take(debt, source_rate, link_now_ms(self)) ||
        !rate_take(&self->all_queries_debt, overall_rate, link_now_ms(self))) {
        self->counted.rate_limited++;
        return true;
    }
    uint8_t answer[WIRE_DATAGRAM_BYTES];
    answer[0] = DATAGRAM_INFO;
    memcpy(answer + 1, datagram + 1, DATAGRAM_TOKEN_BYTES);
    const size_t head_bytes = sizeof(datagram_query);
    size_t info_bytes =
        write_answer(self, (const datagram_question *)(datagram + head_bytes), answer + head_bytes);
    send_plain(self, from, answer, head_bytes + info_bytes);
    self->counted.queries++;
    return true;
}
