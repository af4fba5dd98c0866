#include "server/core/league/view.h"
#include "server/core/link/link.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROOMS 64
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

static void write_info(server *self)
{
    league_view *view = league_view_take(self->league, LEAGUE_VIEW_LISTING);
    Chicane__ServerInfo__Room rooms[MOST_ROOMS], *listed[MOST_ROOMS];
    Chicane__ServerInfo info = CHICANE__SERVER_INFO__INIT;
    info.has_protocol = info.has_key = info.has_clients = true;
    info.has_max_clients = info.has_room_count = true;
    info.protocol = WIRE_VERSION;
    info.name = self->settings->name;
    info.key = (ProtobufCBinaryData){IDENTITY_KEY_BYTES, self->identity.public_key};
    info.clients = self->counted.clients - view->hidden_members;
    info.max_clients = self->settings->max_clients;
    info.rooms = listed;
    list_rooms(view, &info, rooms);
    while (chicane__server_info__get_packed_size(&info) > sizeof self->info)
        info.n_rooms--;
    self->info_bytes = chicane__server_info__pack(&info, self->info);
    self->info_until_ms = self->now.monotonic_ms + INFO_LIFE_MS;
    free(view);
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
    if (self->now.monotonic_ms >= self->info_until_ms)
        write_info(self);
    uint8_t answer[WIRE_DATAGRAM_BYTES];
    answer[0] = DATAGRAM_INFO;
    memcpy(answer + 1, datagram + 1, DATAGRAM_TOKEN_BYTES);
    memcpy(answer + sizeof(datagram_query), self->info, self->info_bytes);
    send_plain(self, from, answer, sizeof(datagram_query) + self->info_bytes);
    self->counted.queries++;
    return true;
}
