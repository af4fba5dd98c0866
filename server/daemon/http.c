#include "server/daemon/http.h"

#include <errno.h>
#include <libgen.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/daemon/daemon.h"
#include "server/daemon/report/log.h"

enum { COPY_LASTS_MS = 200, PER_ADDRESS = 64 };

static const serve_limits usual_limits = {
    .connections = 256, .request_ms = 10000, .response_ms = 60000, .unsent_bytes = 8 << 20};

static void make_copy(void *context)
{
    http_service *self = context;
    free(self->live.view);
    server_time now = ticker_now();
    self->live.view = league_view_take(server_league(self->daemon->core, now), LEAGUE_VIEW_PUBLIC);
    self->live.taken_ms = now.monotonic_ms - self->daemon->started_ms;
    figures_take(self->daemon, &self->live.figures);
    const settings *rules = self->daemon->settings;
    snprintf(self->live.motd, sizeof self->live.motd, "%s", rules->motd ? rules->motd : "");
    snprintf(self->live.site_url, sizeof self->live.site_url, "%s",
             rules->site_url ? rules->site_url : "");
    self->live.state = server_own_state(self->daemon->core);
    json_decref(self->live.fleet);
    self->live.fleet = json_incref(bulletin_rows(self->daemon->bulletin));
    self->live.unix_s = now.unix_ms / 1000;
    self->live.game = rules->public_address;
    if (!self->live.game.has_port)
        self->live.game.port = address_port(&self->daemon->ports.items[0].address);
    uv_sem_post(&self->copy_made);
}

/* On the web thread. */
static const site_live *lend_copy(void *context)
{
    http_service *self = context;
    uint64_t now_ms = ticker_now().monotonic_ms - self->daemon->started_ms;
    if (!self->stopping && (!self->live.view || now_ms - self->live.taken_ms >= COPY_LASTS_MS)) {
        wakeup_send(&self->copy_wanted);
        uv_sem_wait(&self->copy_made);
    }
    return self->stopping ? NULL : &self->live;
}

static json_t *run_command(void *context, const char *actor, const json_t *words)
{
    return errand_run(&((http_service *)context)->errand, actor, words);
}

static void log_fault(void *context, const char *line)
{
    (void)context;
    log_line(LOG_WARNING, "the web pages cannot read the database: %s", line);
}

/* Returns the socket, or -1 with errno. Port 0 in the address becomes the port given. */
static int listen_on(socket_address *address)
{
    socklen_t bytes = address_bytes(address);
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        (address->any.sa_family == AF_INET6 &&
         setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int))) ||
        bind(fd, &address->any, bytes) || listen(fd, SOMAXCONN) ||
        getsockname(fd, &address->any, &bytes)) {
        int cause = errno;
        close(fd);
        errno = cause;
        return -1;
    }
    return fd;
}

/* The browser game and the Windows installer are beside a daemon that runs where it was built. An
 * installed one is in PREFIX/bin, and finds them in PREFIX/share/chicane. */
static void find_games(char folder[PATH_MAX])
{
    char program[PATH_MAX / 2] = "", marker[PATH_MAX];
    uv_exepath(program, &(size_t){sizeof program});
    const char *beside = dirname(program);
    snprintf(marker, sizeof marker, "%s/config.status", beside);
    snprintf(folder, PATH_MAX, access(marker, F_OK) == 0 ? "%s" : "%s/../share/chicane", beside);
}

static bool make_site(http_service *self, char *why, size_t why_bytes)
{
    uint8_t seed[STATE_KEY_BYTES];
    find_games(self->games_dir);
    self->logins = logins_create();
    site_setup setup = {self->daemon->state_dir, .games_dir = self->games_dir,
                        .context = self,         .live = lend_copy,
                        .log = log_fault,        .logins = self->logins,
                        .command = run_command,  .is_in_fleet = self->daemon->fleet != NULL};
    if (!state_key(setup.state_dir, false, seed, why, why_bytes))
        return false;
    identity_lap_signer(seed, &setup.signer);
    self->site = site_create(&setup);
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(&setup, sizeof setup);
    if (self->site && errand_start(&self->errand, self->daemon) &&
        wakeup_start(&self->copy_wanted, &self->daemon->loop, make_copy, self) == 0 &&
        uv_sem_init(&self->copy_made, 0) == 0)
        return true;
    snprintf(why, why_bytes, "cannot start the web pages: %s", strerror(errno));
    return false;
}

bool http_start(http_service *self, race_daemon *daemon, char *why, size_t why_bytes)
{
    const char *place = options_http(daemon->options, daemon->settings);
    if (!place)
        return true;
    self->daemon = daemon;
    if (!address_parse(place, &self->address, why, why_bytes) || !make_site(self, why, why_bytes))
        return false;
    int fd = listen_on(&self->address);
    if (fd < 0) {
        bool is_optional = errno == EADDRINUSE && !daemon->options->http && !daemon->settings->http;
        snprintf(why, why_bytes, "cannot serve the web pages on %s: %s", place, strerror(errno));
        if (is_optional)
            log_line(LOG_WARNING, "%s; going on without them (--http chooses another port)", why);
        return is_optional;
    }
    /* On loopback every visitor has the address of the proxy. */
    serve_limits limits = usual_limits;
    league_address own = address_without_port(&self->address.any);
    limits.per_address = address_is_loopback(&own) ? 0 : PER_ADDRESS;
    self->streams = streams_start(daemon_push_setup(daemon), limits.per_address);
    if (self->streams)
        self->server = serve_start(self->site, daemon->browsers, self->streams, fd, limits);
    else
        close(fd);
    if (!self->server)
        snprintf(why, why_bytes, "cannot start the web server on %s", place);
    return self->server != NULL;
}

void http_stop(http_service *self)
{
    self->stopping = true;
    if (self->server) {
        uv_sem_post(&self->copy_made);
        errand_refuse_all(&self->errand);
        serve_stop(self->server);
        uv_sem_destroy(&self->copy_made);
    }
    streams_stop(self->streams);
    self->streams = NULL;
    wakeup_close(&self->copy_wanted);
    wakeup_close(&self->errand.wanted);
    site_destroy(self->site);
    logins_destroy(self->logins);
    json_decref(self->live.fleet);
    free(self->live.view);
}
