#include "server/daemon/fleet/bulletin.h"

#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "server/core/base/memory.h"
#include "server/daemon/daemon.h"
#include "server/daemon/fleet/notice.h"
#include "server/daemon/report/log.h"

enum { EVERY_MS = 1000, MOST_INTERFACES = 64 };

struct bulletin {
    race_daemon *daemon;
    uv_timer_t timer;
    char name[NAME_SIZE];
    json_t *rows;
    char own_host[ADDRESS_TEXT_SIZE]; /* Empty if the machine has only loopback. */

    chore work;
    bool is_working; /* Then the rest is the chore's. */
    notice_facts facts;
    fleet_roll roll;
    pthread_mutex_t mutex;
    fleet *link; /* NULL once it is stopping. */
};

/* The machine's first public IPv4 address, or else its first private one. The service's sandbox
 * has no netlink, which getifaddrs needs. */
static void find_own_host(char host[ADDRESS_TEXT_SIZE])
{
    struct ifreq interfaces[MOST_INTERFACES] = {0};
    struct ifconf list = {.ifc_len = sizeof interfaces, .ifc_req = interfaces};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    size_t count = ioctl(fd, SIOCGIFCONF, &list) ? 0 : (size_t)list.ifc_len / sizeof *interfaces;
    close(fd);
    for (size_t i = 0; i < count; i++) {
        league_address found = address_without_port(&interfaces[i].ifr_addr);
        bool is_public = !address_is_private(&found);
        if (address_is_loopback(&found) || (host[0] && !is_public))
            continue;
        address_text(&found, host);
        if (is_public)
            return;
    }
}

static notice_place place_of(const bulletin *self, const socket_address *bound)
{
    notice_place place = {.port = address_port(bound)};
    league_address address = address_without_port(&bound->any);
    const char *public_host = self->daemon->settings->public_address.host;
    char bound_host[ADDRESS_TEXT_SIZE];
    address_text(&address, bound_host);
    const char *host = bound_host;
    if (address_is_loopback(&address)) {
        place.reach = REACH_LOOPBACK;
    } else if (address_is_wildcard(bound)) {
        host = public_host[0] ? public_host : self->own_host[0] ? self->own_host : "127.0.0.1";
        place.reach = REACH_EVERYWHERE;
    } else if (public_host[0]) {
        host = public_host;
    }
    if (strlen(host) < sizeof place.host)
        memcpy(place.host, host, strlen(host) + 1);
    return place;
}

/* `public_address` stands as it is given, since a router or a relay may be in front. */
static notice_place game_place(const bulletin *self)
{
    const host_and_port *given = &self->daemon->settings->public_address;
    const game_ports *ports = &self->daemon->ports;
    notice_place place = place_of(self, &ports->items[0].address);
    for (size_t i = 1; i < ports->count && place.reach == REACH_LOOPBACK; i++)
        place = place_of(self, &ports->items[i].address);
    if (given->host[0]) {
        place = (notice_place){.port = given->has_port ? given->port : place.port};
        if (strlen(given->host) < sizeof place.host)
            memcpy(place.host, given->host, strlen(given->host) + 1);
    }
    return place;
}

static void call_roll(void *context)
{
    bulletin *self = context;
    json_t *own = notice_write(&self->facts), *members = NULL;
    free(self->facts.view);
    pthread_mutex_lock(&self->mutex);
    if (self->link) {
        fleet_announce(self->link, json_deep_copy(own));
        members = fleet_members(self->link);
    }
    pthread_mutex_unlock(&self->mutex);
    /* Until PostgreSQL first answers, this server knows only of itself. */
    if (members && json_array_size(members) == 0)
        json_array_append_new(members, json_pack("{ss sb}", "name", self->name, "is_self", true));
    json_decref(self->roll.rows);
    notice_read_all(members, own, &self->roll);
    json_decref(members);
    json_decref(own);
}

/* The old rows are left for the next chore to free. */
static void take_roll(void *context)
{
    bulletin *self = context;
    json_t *old = self->rows;
    self->rows = self->roll.rows;
    self->roll.rows = old;
    self->is_working = false;
    if (self->daemon->core)
        league_set_servers(server_league(self->daemon->core, ticker_now()), self->roll.servers,
                           self->roll.count);
}

static void on_timer(uv_timer_t *timer)
{
    bulletin *self = timer->data;
    race_daemon *daemon = self->daemon;
    if (self->is_working)
        return;
    notice_facts *facts = &self->facts;
    const char *site_url = daemon->settings->site_url;
    facts->game = game_place(self);
    facts->pages = daemon->http.server ? place_of(self, &daemon->http.address) : (notice_place){0};
    snprintf(facts->site_url, sizeof facts->site_url, "%s", site_url ? site_url : "");
    facts->state = server_own_state(daemon->core);
    facts->max_clients = daemon->settings->max_clients;
    facts->load_percent = daemon->ticker.load_per_mille / 10;
    facts->view = league_view_take(server_league(daemon->core, ticker_now()), LEAGUE_VIEW_LISTING);
    self->is_working = true;
    chores_add(&daemon->chores, &self->work);
}

bulletin *bulletin_start(race_daemon *daemon)
{
    if (!daemon->fleet)
        return NULL;
    bulletin *self = memory_zeroed(sizeof *self);
    self->daemon = daemon;
    self->link = daemon->fleet;
    self->work = (chore){.work = call_roll, .done = take_roll, .context = self};
    memcpy(self->name, daemon->settings->name, sizeof self->name);
    pthread_mutex_init(&self->mutex, NULL);
    find_own_host(self->own_host);
    char hostname[HOST_NAME_MAX + 1] = "", printable[HOST_NAME_MAX + 1];
    gethostname(hostname, HOST_NAME_MAX);
    text_copy_printable(printable, sizeof printable, hostname);
    snprintf(self->facts.machine, sizeof self->facts.machine, "%s %s", printable, self->own_host);

    notice_place game = game_place(self);
    char address[SERVER_ADDRESS_SIZE];
    server_address_text(game.host, game.port, address);
    if (!address[0])
        log_line(LOG_WARNING, "public_address is too long for the fleet's list of servers");
    else if (game.reach == REACH_EVERYWHERE)
        log_line(LOG_INFO, "other machines will send drivers to %s; public_address changes that",
                 address);
    uv_timer_init(&daemon->loop, &self->timer);
    self->timer.data = self;
    uv_timer_start(&self->timer, on_timer, 0, EVERY_MS);
    return self;
}

void bulletin_stop(bulletin *self)
{
    if (!self)
        return;
    uv_timer_stop(&self->timer);
    pthread_mutex_lock(&self->mutex);
    self->link = NULL;
    pthread_mutex_unlock(&self->mutex);
}

void bulletin_free(bulletin *self)
{
    if (!self)
        return;
    json_decref(self->rows);
    json_decref(self->roll.rows);
    pthread_mutex_destroy(&self->mutex);
    free(self);
}

json_t *bulletin_rows(const bulletin *self)
{
    return self ? self->rows : NULL;
}
