#include "server/daemon/daemon.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "server/config/config.h"
#include "server/daemon/report/log.h"
#include "server/daemon/report/service.h"
#include "server/store/spool/spool.h"

enum { FLUSH_LIMIT_MS = 1200, FLEET_FLUSH_LIMIT_MS = 1000 };

static uint8_t *give_buffer(void *context)
{
    return batches_buffer(&((race_daemon *)context)->datagrams);
}

static void send_datagram(void *context, const server_peer *to, size_t datagram_bytes)
{
    race_daemon *self = context;
    if (to->is_browser)
        gateway_send(self->browsers, to, batches_buffer(&self->datagrams), datagram_bytes);
    else
        batches_send(&self->datagrams, to, datagram_bytes);
}

static void submit_record(void *context, const record *item)
{
    writer_submit(((race_daemon *)context)->writer, item);
}

static void log_for_core(void *context, const char *line)
{
    (void)context;
    log_line(LOG_INFO, "%s", line);
}

static void pass_answer(void *context, const record_answer *answer)
{
    server_answer(((race_daemon *)context)->core, answer, ticker_now());
}

static void wake_for_store(void *context)
{
    wakeup_send(&((race_daemon *)context)->store_woke);
}

static void on_store_woke(void *context)
{
    race_daemon *self = context;
    streams_wake(self->http.streams);
    webhooks_wake(self->webhooks);
    if (self->fleet)
        fleet_wake(self->fleet);
    writer_drain(self->writer, pass_answer, self);
    ticker_settle(&self->ticker);

    writer_health health;
    writer_health_read(self->writer, &health);
    if (strcmp(health.fault, self->store_fault) == 0)
        return;
    memcpy(self->store_fault, health.fault, sizeof health.fault);
    if (health.fault[0])
        log_line(LOG_ERR, "cannot save laps, which wait in memory: %s", health.fault);
    else
        log_line(LOG_INFO, "the database works again, and the waiting laps are saved");
}

static void wake_for_browsers(void *context)
{
    wakeup_send(&((race_daemon *)context)->browsers_woke);
}

static void on_browsers_woke(void *context)
{
    ticker_read_browsers(&((race_daemon *)context)->ticker);
}

static void log_for_gateway(void *context, const char *line)
{
    (void)context;
    log_line(LOG_WARNING, "%s", line);
}

static void log_for_push(const char *line)
{
    log_line(LOG_WARNING, "%s", line);
}

push_setup daemon_push_setup(const race_daemon *self)
{
    return (push_setup){self->state_dir, log_for_push};
}

static store_limits limits_of(const settings *read)
{
    return (store_limits){(uint64_t)read->keep_proofs_mb << 20,
                          (uint64_t)read->keep_replays_mb << 20};
}

void daemon_apply_settings(race_daemon *self, settings *fresh)
{
    server_reload(self->core, fresh, ticker_now());
    writer_set_limits(self->writer, limits_of(fresh));
    admin_allow_group(&self->admin, fresh->admin_group);
    if (self->browsers)
        gateway_configure(self->browsers, fresh);
    webhooks_configure(&self->webhooks, daemon_push_setup(self), fresh);
    settings_release(self->settings);
    self->settings = fresh;
    ticker_settle(&self->ticker);
}

static void on_signal(uv_signal_t *handle, int number)
{
    if (number == SIGHUP)
        reload_request(handle->data, NULL);
    else
        uv_stop(handle->loop);
}

static int start_handles(race_daemon *self)
{
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
    int failure = wakeup_start(&self->store_woke, &self->loop, on_store_woke, self);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers && !failure; i++) {
        self->signals[i].data = self;
        failure = uv_signal_init(&self->loop, &self->signals[i]);
        if (!failure)
            failure = uv_signal_start(&self->signals[i], on_signal, numbers[i]);
    }
    return failure;
}

static void log_waiting(const char *why)
{
    log_line(LOG_ERR, "waiting to start: %s", why);
}

static void log_for_fleet(int priority, const char *line)
{
    log_line(priority, "%s", line);
}

static fleet_setup fleet_setup_of(const race_daemon *self)
{
    return (fleet_setup){self->settings->fleet, self->settings->name, self->state_dir,
                         log_for_fleet};
}

/* After the core has loaded, so that no news comes before what it is news of. */
static bool start_fleet(race_daemon *self, char *why, size_t why_bytes)
{
    fleet_setup setup = fleet_setup_of(self);
    if (setup.connection)
        self->fleet = fleet_start(&setup, self->writer, why, why_bytes);
    return self->fleet || !setup.connection;
}

static bool finish_spool(store *db, char *why, size_t why_bytes)
{
    size_t lost;
    if (!spool_finish(db, &lost)) {
        snprintf(why, why_bytes, "cannot save " SPOOL_FILE ": %s", store_why(db));
        return false;
    }
    if (lost)
        log_line(LOG_ERR, "%zu records of " SPOOL_FILE " are lost: their track may be gone", lost);
    return true;
}

static bool start_store(race_daemon *self, store *db, char *why, size_t why_bytes)
{
    store_set_limits(db, limits_of(self->settings));
    if (!config_load_tracks(self->settings, db, why, why_bytes) ||
        !finish_spool(db, why, why_bytes)) {
        store_close(db);
        return false;
    }
    writer_options options = {.wake = wake_for_store, .context = self};
    self->writer = writer_start(db, &options, why, why_bytes);
    return self->writer != NULL;
}

static bool serves_browsers(const race_daemon *self)
{
    return options_http(self->options, self->settings) != NULL;
}

static bool start_core(race_daemon *self, char *why, size_t why_bytes)
{
    server_setup setup = {
        .settings = self->settings,
        .hooks = {self, give_buffer, send_datagram, submit_record, log_for_core},
    };
    if (!ports_open(&self->ports, options_listen(self->options, self->settings), self->settings,
                    serves_browsers(self), why, why_bytes) ||
        !state_key(self->state_dir, true, setup.key_seed, why, why_bytes))
        return false;
    batches_init(&self->datagrams, &self->ports);
    randombytes_buf(setup.fresh_seed, sizeof setup.fresh_seed);
    self->core = server_create(&setup, ticker_now());
    sodium_memzero(&setup, sizeof setup);
    if (!self->core) {
        snprintf(why, why_bytes, "out of memory");
        return false;
    }
    store *db = store_open(self->state_dir, STORE_READ, why, why_bytes);
    if (!db)
        return false;
    bool loaded = store_load(db, ticker_now().unix_ms, pass_answer, self);
    if (!loaded)
        snprintf(why, why_bytes, "%s", store_why(db));
    store_close(db);
    return loaded;
}

static bool loop_succeeded(int failure, char *why, size_t why_bytes)
{
    if (failure)
        snprintf(why, why_bytes, "cannot start the event loop: %s", uv_strerror(failure));
    return !failure;
}

static bool start_gateway(race_daemon *self, char *why, size_t why_bytes)
{
    if (!serves_browsers(self))
        return true;
    if (wakeup_start(&self->browsers_woke, &self->loop, on_browsers_woke, self) == 0)
        self->browsers = gateway_start(&self->ports, self->settings,
                                       (gateway_hooks){self, wake_for_browsers, log_for_gateway});
    if (!self->browsers)
        snprintf(why, why_bytes, "cannot start the gateway for browsers: %s", strerror(errno));
    return self->browsers != NULL;
}

static void announce(race_daemon *self)
{
    char places[PORTS_MAX * (ADDRESS_TEXT_SIZE + 1)] = "";
    for (size_t i = 0; i < self->ports.count; i++) {
        char *end = places + strlen(places);
        *end++ = ' ';
        address_format(&self->ports.items[i].address, end);
    }
    char web[ADDRESS_TEXT_SIZE], pages[ADDRESS_TEXT_SIZE + 16] = "";
    if (self->http.server) {
        address_format(&self->http.address, web);
        snprintf(pages, sizeof pages, " and http://%s/", web);
    }
    log_line(LOG_INFO, "chicaned " PACKAGE_VERSION " ready on UDP%s%s, with its state in %s",
             places, pages, self->state_dir);
    service_ready(&self->loop, &self->watchdog);
}

static void stop(race_daemon *self)
{
    service_stopping();
    http_stop(&self->http);
    bulletin_stop(self->bulletin);
    if (self->core) {
        server_destroy(self->core);
        self->core = NULL;
        batches_flush(&self->datagrams);
    }
    /* Before the store, whose last connection to close must be one that can tidy up. */
    webhooks_stop(self->webhooks);
    self->webhooks = NULL;
    char why[DAEMON_WHY_BYTES];
    if (self->fleet)
        fleet_release_writer(self->fleet);
    if (self->writer && !writer_stop(self->writer, FLUSH_LIMIT_MS, NULL, NULL, why, sizeof why))
        log_line(LOG_ERR, "%s", why);
    if (self->fleet)
        fleet_stop(self->fleet, FLEET_FLUSH_LIMIT_MS);
    self->fleet = NULL;
    if (self->browsers)
        gateway_stop(self->browsers);
    wakeup_close(&self->browsers_woke);
    wakeup_close(&self->store_woke);
    admin_close(&self->admin);
    chores_close(&self->chores);
    loop_close(&self->loop);
    bulletin_free(self->bulletin);
    ticker_free(&self->ticker);
    ports_close(&self->ports);
}

bool daemon_run(const daemon_options *options, settings *read, const char *state_dir, char *why,
                size_t why_bytes)
{
    static race_daemon self;
    self.options = options;
    self.settings = read;
    self.started_ms = ticker_now().monotonic_ms;
    snprintf(self.state_dir, sizeof self.state_dir, "%s", state_dir);

    bool served = loop_succeeded(uv_loop_init(&self.loop), why, why_bytes);
    if (served) {
        /* Before the signals are caught, so that they end a wait for either database. */
        store *db = store_own_when_free(state_dir, log_waiting, why, why_bytes);
        fleet_setup joining = fleet_setup_of(&self);
        served = db && fleet_prepare(&joining, db, why, why_bytes) &&
                 loop_succeeded(start_handles(&self), why, why_bytes) &&
                 loop_succeeded(chores_open(&self.chores, &self.loop), why, why_bytes);
        if (!served)
            store_close(db);
        served =
            served && start_store(&self, db, why, why_bytes) && start_core(&self, why, why_bytes) &&
            start_fleet(&self, why, why_bytes) && admin_open(&self.admin, &self, why, why_bytes) &&
            start_gateway(&self, why, why_bytes) && http_start(&self.http, &self, why, why_bytes) &&
            loop_succeeded(
                ticker_start(&self.ticker, &self.loop, self.core, &self.datagrams, self.browsers),
                why, why_bytes);
        if (served) {
            webhooks_configure(&self.webhooks, daemon_push_setup(&self), self.settings);
            self.bulletin = bulletin_start(&self);
            announce(&self);
            uv_run(&self.loop, UV_RUN_DEFAULT);
            log_line(LOG_INFO, "stopping");
        }
        stop(&self);
    }
    settings_release(self.settings);
    return served;
}
