#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/secure/seal.h"
#include "server/gateway/association.h"
#include "server/gateway/inside.h"

enum {
    UPKEEP_MS = 50,
    NAP_MS = 4,
    STACK_BYTES = 1 << 20,
    NICENESS = 3,
    MOST_PER_DELIVERY = 4096, /* So that a flood cannot hold up the tick. */
    /* Beyond the server's own limits, so that it is the server that refuses, and says why. */
    SPARE_BROWSERS = 128,
    SPARE_PER_ADDRESS = 4,
    /* For the database, the ports and the web pages, which browsers must not starve. */
    RESERVED_FILES = 768
};

/* ---- On the gateway's thread ---- */

void gateway_pass_to_loop(gateway *self, const server_peer *from, const uint8_t *datagram,
                          size_t bytes)
{
    ring_label label = {*from, (uint32_t)bytes, uv_hrtime() / 1000000};
    self->dropped += !ring_push(&self->to_loop, &label, datagram);
    /* As on the game's port, controls wait for a tick and all else is read at once. */
    self->loop_must_wake |= !(datagram[0] & SEAL_BIT) || bytes >= PORT_PROMPT_DATAGRAM_BYTES ||
                            ring_used_bytes(&self->to_loop) > RING_BYTES / 4;
}

static void before_sleep(uv_prepare_t *handle)
{
    gateway *self = handle->data;
    if (self->packets)
        batches_flush(self->packets);
    if (self->loop_must_wake)
        self->hooks.wake(self->hooks.context);
    self->loop_must_wake = false;
    /* Waking costs more than reading, so packets are left to gather, unless they are piling up.
     * What the loop has to send does not wait. */
    if (self->read_count > 0 && self->read_count < BATCH_DATAGRAMS)
        poll(&(struct pollfd){.fd = self->woken.fd, .events = POLLIN}, 1, NAP_MS);
    self->read_count = 0;
}

static void keep_up(uv_timer_t *handle)
{
    gateway *self = handle->data;
    if (self->identity)
        associations_advance((uint32_t)(gateway_now_ms(self) - self->upkeep_ms));
    self->upkeep_ms = gateway_now_ms(self);
    for (uint32_t slot = 0; slot < self->slots_used; slot++)
        if (self->slots[slot])
            browser_tend(self->slots[slot]);
    if (self->browser_count == 0)
        uv_timer_stop(handle);
}

static void on_woken(void *context)
{
    gateway *self = context;
    bool stopping = self->stopping; /* Read first, so that the last datagrams still go. */
    ring_label label;
    for (int fd; ring_pop(&self->arrivals, &label, &fd);)
        browser_open(self, fd, label.peer);
    for (uint8_t datagram[WIRE_DATAGRAM_BYTES]; ring_pop(&self->from_loop, &label, datagram);) {
        browser *guest = browser_with_id(self, label.peer.interface);
        if (guest)
            browser_send(guest, &label.peer, datagram, label.bytes);
    }
    if (self->browser_count > 0 && !uv_is_active((uv_handle_t *)&self->upkeep)) {
        self->upkeep_ms = gateway_now_ms(self);
        uv_timer_start(&self->upkeep, keep_up, UPKEEP_MS, UPKEEP_MS);
    }
    if (stopping)
        uv_stop(&self->loop);
}

static void run(void *context)
{
    gateway *self = context;
    /* The tick comes first, and the web pages last. On Linux this lowers only the calling thread.
     */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    while (self->slots_used > 0)
        browser_close(self->slots[self->slots_used - 1]);
    channels_stop(self);
}

/* ---- On any thread ---- */

gateway_rules gateway_read_rules(gateway *self)
{
    uv_mutex_lock(&self->rules_lock);
    gateway_rules rules = self->rules;
    uv_mutex_unlock(&self->rules_lock);
    return rules;
}

gateway_figures gateway_count(const gateway *self)
{
    return (gateway_figures){self->browser_count, self->channel_count, self->refusals,
                             self->rejected, self->dropped};
}

/* ---- On the web thread ---- */

/* A caller on the server's own network is probably a proxy that is set up wrongly. */
static void tell_admin(gateway *self, const league_address *caller, const char *complaint)
{
    static const rate_rule rate = {.interval_ms = 600000, .burst = 3};
    if (!address_is_private(caller) ||
        !rate_take(&self->complaint_debt, rate, (int64_t)(uv_hrtime() / 1000000)))
        return;
    char address[ADDRESS_TEXT_SIZE], line[512];
    address_text(caller, address);
    snprintf(line, sizeof line, "a browser through %s: %.*s", address,
             (int)strcspn(complaint, "\n"), complaint);
    self->hooks.log(self->hooks.context, line);
}

upgrade_answer gateway_judge(gateway *self, const upgrade_request *request)
{
    gateway_rules rules = gateway_read_rules(self);
    upgrade_answer answer = upgrade_judge(request, &rules.proxies);
    if (answer.complaint)
        tell_admin(self, &request->caller, answer.complaint);
    else if (answer.is_forwarding_ignored)
        tell_admin(self, &request->caller,
                   "X-Forwarded-For is ignored. If that is your proxy, add it to trusted_proxies.");
    return answer;
}

void gateway_admit(gateway *self, int fd, const league_address *visitor, uint16_t port)
{
    ring_label label = {.peer = {.address = *visitor, .port = port}, .bytes = sizeof fd};
    if (ring_push(&self->arrivals, &label, &fd))
        wakeup_send(&self->woken);
    else
        close(fd);
}

/* ---- On the loop's thread ---- */

/* Each browser takes a file descriptor, so this asks for as many as the system allows. */
static rlim_t files_for_browsers(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur < MIN(files.rlim_max, GATEWAY_SLOTS + RESERVED_FILES)) {
        files.rlim_cur = MIN(files.rlim_max, GATEWAY_SLOTS + RESERVED_FILES);
        setrlimit(RLIMIT_NOFILE, &files);
        getrlimit(RLIMIT_NOFILE, &files);
    }
    return MIN(GATEWAY_SLOTS, files.rlim_cur - MIN(files.rlim_cur, RESERVED_FILES));
}

void gateway_configure(gateway *self, const settings *rules)
{
    rlim_t most_files = files_for_browsers();
    gateway_rules fresh = {.most_browsers =
                               (uint32_t)MIN(most_files, rules->max_clients + SPARE_BROWSERS),
                           .most_per_address = 2 * rules->max_per_address + SPARE_PER_ADDRESS,
                           .proxies = rules->trusted_proxies,
                           .public_address = rules->public_address};
    uv_mutex_lock(&self->rules_lock);
    self->rules = fresh;
    uv_mutex_unlock(&self->rules_lock);
}

static void release(gateway *self)
{
    wakeup_close(&self->woken);
    if (self->lookup.is_under_way)
        uv_cancel((uv_req_t *)&self->lookup.request);
    loop_close(&self->loop);
    uv_mutex_destroy(&self->rules_lock);
    free(self);
}

gateway *gateway_start(const game_ports *ports, const settings *rules, gateway_hooks hooks)
{
    gateway *self = calloc(1, sizeof *self);
    if (!self || uv_mutex_init(&self->rules_lock) != 0 || uv_loop_init(&self->loop) != 0) {
        free(self);
        return NULL;
    }
    self->hooks = hooks;
    self->ports = ports;
    self->upkeep.data = self->before_sleep.data = self;
    gateway_configure(self, rules);
    uv_timer_init(&self->loop, &self->upkeep);
    uv_prepare_init(&self->loop, &self->before_sleep);
    uv_prepare_start(&self->before_sleep, before_sleep);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    if (wakeup_start(&self->woken, &self->loop, on_woken, self) == 0 && channels_start(self) == 0 &&
        uv_thread_create_ex(&self->thread, &options, run, self) == 0)
        return self;
    release(self);
    return NULL;
}

void gateway_stop(gateway *self)
{
    self->stopping = true;
    wakeup_send(&self->woken);
    uv_thread_join(&self->thread);
    release(self);
}

void gateway_deliver(gateway *self, server *core, server_time now)
{
    ring_label label;
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
    for (int i = 0; i < MOST_PER_DELIVERY && ring_pop(&self->to_loop, &label, datagram); i++) {
        server_time arrival = {MIN(label.at_ms, now.monotonic_ms), now.unix_ms};
        server_receive(core, datagram, label.bytes, &label.peer, arrival);
    }
}

void gateway_send(gateway *self, const server_peer *to, const uint8_t *datagram, size_t bytes)
{
    if (!ring_push(&self->from_loop, &(ring_label){*to, (uint32_t)bytes, 0}, datagram))
        self->dropped++;
    self->has_unflushed = true;
}

void gateway_flush(gateway *self)
{
    if (self->has_unflushed)
        wakeup_send(&self->woken);
    self->has_unflushed = false;
}
