#include "server/web/servers.h"

#include <stdlib.h>
#include <strings.h>

#include "server/core/base/origin.h"
#include "server/core/league/servers.h"
#include "server/web/games.h"
#include "server/web/handlers.h"
#include "server/web/tables.h"

/* The page times a request to each server's site. */
#define SERVERS_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self' http: https:; base-uri 'none'; frame-ancestors 'none'"

enum { MOST_BUSY_ROOMS = 6 };

static bool is_set(const json_t *row, const char *key)
{
    return json_is_true(json_object_get(row, key));
}

static bool is_loopback(const char *host)
{
    league_address address;
    return strcasecmp(host, "localhost") == 0 ||
           (address_from_text(&address, host) && address_is_loopback(&address));
}

/* `here` is the host by which the visitor came, or empty. */
static json_t *site_of(const json_t *row, const char *here)
{
    const char *host = row_says(row, "site_reach", "everywhere") ? here : "";
    if (row_says(row, "site_reach", "loopback") && is_loopback(here))
        host = strcasecmp(here, "localhost") == 0 ? here : row_text(row, "site_host");
    char address[SERVER_ADDRESS_SIZE];
    server_address_text(host, (uint16_t)row_number(row, "site_port"), address);
    return address[0] ? json_sprintf("http://%s/", address)
                      : json_copy(json_object_get(row, "site"));
}

static json_t *describe(const json_t *row, const site_live *live, const char *here)
{
    bool is_here = is_set(row, "this_one");
    const char *host = row_text(row, "host");
    if (is_set(row, "shares_host") && here[0] && !(is_here && live->game.host[0]))
        host = here;
    char address[SERVER_ADDRESS_SIZE];
    server_address_text(host, (uint16_t)row_number(row, "port"), address);
    return json_pack("{ss sb ss ss? so sI sI sI so}", "server", row_text(row, "server"), "this_one",
                     is_here, "state", row_text(row, "state"), "address",
                     address[0] ? address : NULL, "site", site_of(row, here), "clients",
                     row_number(row, "clients"), "max_clients", row_number(row, "max_clients"),
                     "load_percent", row_number(row, "load_percent"), "rooms",
                     json_deep_copy(json_object_get(row, "rooms")));
}

static json_t *list_servers(web_visit *visit)
{
    const site_live *live = visit->site->setup.is_in_fleet ? visit_live(visit) : NULL;
    json_t *servers = json_array(), *row;
    if (!live)
        return servers;
    host_and_port here;
    if (!games_find_host(visit, &here) || strlen(here.host) >= SERVER_HOST_SIZE)
        here.host[0] = '\0';
    size_t index;
    json_array_foreach(live->fleet, index, row)
        json_array_append_new(servers, describe(row, live, here.host));
    return servers;
}

void api_fleet(web_visit *visit)
{
    visit_send_json(visit, list_servers(visit));
}

static bool has_host(const char *url, const char *host)
{
    const char *start = url ? strstr(url, "://") : NULL;
    char authority[SITE_MAX_TEXT_BYTES];
    host_and_port site;
    if (!start)
        return false;
    snprintf(authority, sizeof authority, "%.*s", (int)strcspn(start + 3, "/"), start + 3);
    return address_split(authority, &site) && strcasecmp(site.host, host) == 0;
}

bool site_is_of_fleet(web_site *site, const char *origin)
{
    const site_live *live =
        site->setup.is_in_fleet && origin ? site->setup.live(site->setup.context) : NULL;
    host_and_port page;
    if (!live || !origin_split(origin, &page) || !page.host[0])
        return false;
    size_t index;
    json_t *row;
    json_array_foreach(live->fleet, index, row)
    {
        if (has_host(row_text(row, "site"), page.host) ||
            strcasecmp(row_text(row, "host"), page.host) == 0)
            return true;
    }
    return false;
}

/* A page times this, and learns whether its game would be let in. The state is newer than the
 * fleet's word of it. */
void api_ping(web_visit *visit)
{
    const site_request *request = visit->request;
    bool admits = !request->origin || site_is_of_fleet(visit->site, request->origin) ||
                  origin_compare(request->origin, request->host) != ORIGIN_OTHER_HOST;
    const site_live *live = visit_live(visit);
    if (live)
        visit_send_json(
            visit, json_pack("{sb ss}", "admits", admits, "state", server_state_name(live->state)));
}

/* What templates/fleet-room.html needs beside the room's own keys. */
static void add_links(json_t *server)
{
    bool is_here = is_set(server, "this_one");
    if (is_here)
        json_object_set_new(server, "site", json_string("./"));
    table_mark_row(server, "state", "open");
    json_t *room;
    size_t index;
    json_array_foreach(json_object_get(server, "rooms"), index, room) json_object_update_new(
        room,
        json_pack("{sO sO sO}", "host_server", json_object_get(server, "server"), "site",
                  json_object_get(server, "site"), "is_open", json_object_get(server, "is_open")));
}

static int compare_crowds(const void *a, const void *b)
{
    int64_t left = row_number(*(json_t *const *)a, "drivers");
    int64_t right = row_number(*(json_t *const *)b, "drivers");
    return (left < right) - (left > right);
}

void servers_add_busy_rooms(web_visit *visit, json_t *page)
{
    json_t *servers = list_servers(visit), *server, *room, *busiest[MOST_BUSY_ROOMS + 1];
    size_t count = 0, index, at;
    json_array_foreach(servers, index, server)
    {
        add_links(server);
        json_array_foreach(json_object_get(server, "rooms"), at, room)
        {
            if (is_set(server, "this_one") || !row_number(room, "drivers"))
                continue;
            busiest[count] = room;
            qsort(busiest, count + 1, sizeof(json_t *), compare_crowds);
            count += count < MOST_BUSY_ROOMS;
        }
    }
    json_t *rooms = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(rooms, busiest[i]);
    table_set(page, "elsewhere", rooms);
    json_decref(servers);
}

void page_servers(web_visit *visit)
{
    json_t *servers = list_servers(visit), *server;
    size_t index;
    json_array_foreach(servers, index, server) add_links(server);
    visit->response->security_policy = SERVERS_POLICY;
    visit_send_page(
        visit, "servers",
        json_pack("{ss sb so}", "title", "Servers", "in_servers", true, "servers", servers));
}
