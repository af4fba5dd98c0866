/* What a member tells its fleet of itself, and what it makes of the others' notices. A notice
 * holds nothing of a private room. */
#ifndef SERVER_DAEMON_FLEET_NOTICE_H
#define SERVER_DAEMON_FLEET_NOTICE_H

#include <jansson.h>

#include "server/core/league/servers.h"
#include "server/core/league/view.h"

#define NOTICE_URL_SIZE 256

typedef enum {
    REACH_NAMED,      /* At its host, and perhaps only there. */
    REACH_EVERYWHERE, /* At any address of its machine, of which its host is one. */
    REACH_LOOPBACK
} notice_reach;

typedef struct {
    char host[SERVER_HOST_SIZE];
    uint16_t port; /* 0 if nothing listens. */
    notice_reach reach;
} notice_place;

typedef struct {
    char machine[NOTICE_URL_SIZE]; /* The same for members that share their addresses. */
    notice_place game, pages;
    char site_url[NOTICE_URL_SIZE]; /* Or empty. */
    server_state state;
    uint32_t max_clients, load_percent;
    league_view *view; /* LEAGUE_VIEW_LISTING */
} notice_facts;

json_t *notice_write(const notice_facts *facts);

typedef struct {
    listed_server servers[SERVERS_MOST];
    size_t count;
    /* For the pages: `server`, `this_one`, `state`, `clients`, `max_clients`, `load_percent` and
     * `rooms`. Then where it is: `host`, `port` and `shares_host` as in listed_server; `site`, a
     * URL or null; and, if its pages are at `site_host` and `site_port` on this machine,
     * `site_reach`: "everywhere" or "loopback". */
    json_t *rows;
} fleet_roll;

/* `members` is from fleet_members. This server's `own` notice is newer than the one there. */
void notice_read_all(const json_t *members, const json_t *own, fleet_roll *roll);

#endif
