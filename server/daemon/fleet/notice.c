#include "server/daemon/fleet/notice.h"

#include <stdio.h>
#include <string.h>

#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-:"

enum {
    MOST_ROOMS = 64,
    SILENT_AFTER_MS = 5000,
    /* A member that has been gone so long is of interest only to an admin. */
    FORGOTTEN_AFTER_MS = 24 * 3600 * 1000
};

static const char *const reaches[] = {"named", "everywhere", "loopback"};

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static uint64_t number_at(const json_t *object, const char *key)
{
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number > 0 ? (uint64_t)number : 0;
}

static json_t *write_place(const notice_place *place)
{
    return json_pack("{ss si ss}", "host", place->host, "port", place->port, "reach",
                     reaches[place->reach]);
}

/* Copies of a room are listed as one. A private room is in the view with no track. */
static json_t *write_rooms(const league_view *view)
{
    json_t *rooms = json_array();
    const league_view_room *end = view->rooms + view->room_count, *copy;
    for (const league_view_room *room = view->rooms; room < end; room = copy) {
        uint32_t drivers = 0, cars = 0;
        for (copy = room; copy < end && strcmp(copy->name, room->name) == 0; copy++) {
            drivers += copy->people;
            cars += copy->capacity;
        }
        if (room->track[0] && json_array_size(rooms) < MOST_ROOMS)
            json_array_append_new(rooms, json_pack("{ss ss ss ss si si sb}", "room", room->name,
                                                   "track", room->track, "session", room->session,
                                                   "phase", room->phase, "drivers", drivers, "cars",
                                                   cars, "locked", room->locked));
    }
    return rooms;
}

json_t *notice_write(const notice_facts *facts)
{
    return json_pack("{ss ss so so ss ss si si si so}", "version", PACKAGE_VERSION, "machine",
                     facts->machine, "game", write_place(&facts->game), "pages",
                     write_place(&facts->pages), "site_url", facts->site_url, "state",
                     server_state_name(facts->state), "clients", facts->view->members,
                     "max_clients", facts->max_clients, "load_percent", facts->load_percent,
                     "rooms", write_rooms(facts->view));
}

/* Hosts go into links and into what drivers type, so one that is not plainly a host is dropped. */
static notice_place read_place(const json_t *written)
{
    notice_place place = {0};
    const char *host = text_at(written, "host");
    if (strlen(host) >= sizeof place.host || host[strspn(host, HOST_CHARACTERS)] ||
        number_at(written, "port") > UINT16_MAX)
        return place;
    snprintf(place.host, sizeof place.host, "%s", host);
    place.port = (uint16_t)number_at(written, "port");
    for (notice_reach reach = REACH_NAMED; reach <= REACH_LOOPBACK; reach++)
        if (strcmp(text_at(written, "reach"), reaches[reach]) == 0)
            place.reach = reach;
    return place;
}

static server_state read_state(const json_t *member, const json_t *notice, bool is_self)
{
    if (!json_is_object(notice))
        return SERVER_STOPPED;
    if (!is_self && number_at(member, "silent_ms") >= SILENT_AFTER_MS)
        return SERVER_SILENT;
    server_state state = SERVER_OPEN;
    while (state < SERVER_SILENT && strcmp(text_at(notice, "state"), server_state_name(state)) != 0)
        state++;
    return state;
}

static bool is_on_this_machine(const json_t *notice, const json_t *own)
{
    return strcmp(text_at(notice, "machine"), text_at(own, "machine")) == 0;
}

static listed_server read_server(const json_t *member, const json_t *notice, const json_t *own)
{
    bool is_self = notice == own, is_beside = is_on_this_machine(notice, own);
    notice_place game = read_place(json_object_get(notice, "game"));
    notice_reach own_reach = read_place(json_object_get(own, "game")).reach;
    listed_server server = {.port = game.port,
                            .is_self = is_self,
                            .shares_host = is_self || (is_beside && game.reach == REACH_EVERYWHERE),
                            .state = read_state(member, notice, is_self),
                            .max_clients = (uint32_t)number_at(notice, "max_clients"),
                            .behind = number_at(member, "behind"),
                            .silent_ms = number_at(member, "silent_ms")};
    text_copy_printable(server.name, sizeof server.name, text_at(member, "name"));
    text_copy_printable(server.version, sizeof server.version, text_at(notice, "version"));
    if (game.reach != REACH_LOOPBACK || (is_beside && own_reach == REACH_LOOPBACK))
        memcpy(server.host, game.host, sizeof server.host);
    if (server.state < SERVER_SILENT) {
        server.clients = (uint32_t)number_at(notice, "clients");
        server.load_percent = (uint32_t)number_at(notice, "load_percent");
    }
    return server;
}

static json_t *read_site(const json_t *notice, bool is_beside)
{
    const char *url = text_at(notice, "site_url");
    notice_place pages = read_place(json_object_get(notice, "pages"));
    if (!pages.port)
        return json_pack("{sn}", "site");
    if (strncmp(url, "https://", 8) == 0 || strncmp(url, "http://", 7) == 0)
        return json_pack("{ss}", "site", url);
    char address[SERVER_ADDRESS_SIZE];
    server_address_text(pages.reach == REACH_LOOPBACK ? "" : pages.host, pages.port, address);
    return json_pack("{so ss si ss*}", "site",
                     address[0] ? json_sprintf("http://%s/", address) : json_null(), "site_host",
                     pages.host, "site_port", pages.port, "site_reach",
                     is_beside && pages.reach != REACH_NAMED ? reaches[pages.reach] : NULL);
}

static json_t *read_rooms(const json_t *notice)
{
    json_t *rooms = json_array(), *room;
    size_t index;
    json_array_foreach(json_object_get(notice, "rooms"), index, room) json_array_append_new(
        rooms, json_pack("{ss ss ss ss sI sI sb}", "room", text_at(room, "room"), "track",
                         text_at(room, "track"), "session", text_at(room, "session"), "phase",
                         text_at(room, "phase"), "drivers", (json_int_t)number_at(room, "drivers"),
                         "cars", (json_int_t)number_at(room, "cars"), "locked",
                         json_is_true(json_object_get(room, "locked"))));
    return rooms;
}

static json_t *read_row(const listed_server *server, const json_t *notice, const json_t *own)
{
    json_t *row =
        json_pack("{ss sb ss sI sI sI so ss si sb}", "server", server->name, "this_one",
                  server->is_self, "state", server_state_name(server->state), "clients",
                  (json_int_t)server->clients, "max_clients", (json_int_t)server->max_clients,
                  "load_percent", (json_int_t)server->load_percent, "rooms",
                  read_rooms(server->state < SERVER_SILENT ? notice : NULL), "host", server->host,
                  "port", server->port, "shares_host", server->shares_host);
    json_object_update_new(row, read_site(notice, is_on_this_machine(notice, own)));
    return row;
}

void notice_read_all(const json_t *members, const json_t *own, fleet_roll *roll)
{
    roll->rows = json_array();
    for (roll->count = 0; roll->count < json_array_size(members) && roll->count < SERVERS_MOST;) {
        const json_t *member = json_array_get(members, roll->count);
        bool is_self = json_is_true(json_object_get(member, "is_self"));
        const json_t *notice = is_self ? own : json_object_get(member, "notice");
        listed_server *server = &roll->servers[roll->count++];
        *server = read_server(member, notice, own);
        if (is_self || server->silent_ms < FORGOTTEN_AFTER_MS)
            json_array_append_new(roll->rows, read_row(server, notice, own));
    }
}
