/* The thread that keeps a member in touch with PostgreSQL, and tells how that is going. */
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/syslog.h>

#include "server/core/base/memory.h"
#include "server/fleet/inside.h"

enum {
    /* The log is read then too, because a notification is only a hint. */
    ROLL_CALL_EVERY_MS = 1000,
    RECONNECT_MS = 500,
    CATCH_UP_EVERY_MS = 50,   /* At most, so that a busy fleet shares its commits. */
    COMPACT_EVERY_MS = 10000, /* At most. */
    GONE_AFTER_MS = 10000,
    SETTLED_AFTER_CALLS = 5,
};

typedef struct {
    int64_t roll_call_ms, catch_up_ms, compact_ms; /* When each is next due or allowed. */
    bool has_twin;
    uint64_t calls_without_twin;
} link_state;

/* A fault is logged when it starts or changes, and once more when it ends. */
static void report(fleet *self, bool has_twin)
{
    bool is_well = postgres_is_well(&self->pg);
    char fault[sizeof self->health.fault];
    snprintf(fault, sizeof fault, "%.*s", (int)sizeof fault - 1, self->pg.why);
    if (is_well && has_twin)
        snprintf(fault, sizeof fault, TWIN_FAULT, self->card.name);
    uint64_t unsent = outbox_count(self->db);
    pthread_mutex_lock(&self->mutex);
    bool is_news = strcmp(fault, self->health.fault) != 0;
    memcpy(self->health.fault, fault, sizeof fault);
    self->health.is_connected = is_well;
    self->health.unsent = unsent;
    self->health.behind = (uint64_t)MAX(self->state.head - self->card.place.position, 0);
    if (is_well)
        self->out_of_step_ms = 0;
    else if (!self->out_of_step_ms)
        self->out_of_step_ms = thread_now_ms();
    pthread_mutex_unlock(&self->mutex);
    if (!is_news || self->is_released)
        return;
    if (!fault[0])
        fleet_log(&self->setup, LOG_INFO, "in step with the fleet again");
    else if (is_well)
        fleet_log(&self->setup, LOG_ERR, "%s", fault);
    else
        fleet_log(&self->setup, LOG_ERR, "out of touch with the fleet, and racing on: %s",
                  self->pg.why);
}

static void note_out_of_step(fleet *self)
{
    pthread_mutex_lock(&self->mutex);
    if (!self->out_of_step_ms)
        self->out_of_step_ms = thread_now_ms();
    pthread_mutex_unlock(&self->mutex);
}

/* `dismiss` takes a server's rooms from it, and with them its place in the list. */
static void drop_the_dismissed(fleet *self, json_t *members)
{
    for (size_t i = json_array_size(members); i-- > 0;) {
        const json_t *one = json_array_get(members, i);
        if (json_integer_value(json_object_get(one, "silent_ms")) > GONE_AFTER_MS &&
            !member_has_rooms(self->db, json_string_value(json_object_get(one, "name"))))
            json_array_remove(members, i);
    }
}

/* A server that starts takes its name's place in the list, as it must after a crash. If the one
 * that had the place is still running, it takes it back. So drivers are not sent to a copy, and
 * whoever started that is told. */
static void keep_place(fleet *self, link_state *link)
{
    member_card card = self->card;
    if (link->has_twin && link->calls_without_twin >= SETTLED_AFTER_CALLS)
        roll_enlist(&self->pg, &card, self->run);
    link->calls_without_twin = link->has_twin ? 0 : link->calls_without_twin + 1;
}

static void call_the_roll(fleet *self, link_state *link)
{
    link->roll_call_ms = thread_now_ms() + ROLL_CALL_EVERY_MS;
    pthread_mutex_lock(&self->mutex);
    char *notice = memory_or_abort(strdup(self->notice ? self->notice : ""));
    pthread_mutex_unlock(&self->mutex);
    json_t *members = roll_call(&self->pg, &self->card, self->run, notice, &link->has_twin);
    free(notice);
    if (!members)
        return;
    keep_place(self, link);
    drop_the_dismissed(self, members);
    pthread_mutex_lock(&self->mutex);
    json_t *old = self->members;
    self->members = members;
    self->members_read_ms = thread_now_ms();
    pthread_mutex_unlock(&self->mutex);
    json_decref(old);
}

static void compact_if_due(fleet *self, link_state *link)
{
    if (!self->state.wants_snapshot || self->is_compacting ||
        thread_now_ms() < MAX(link->compact_ms, self->compacting.not_before_ms))
        return;
    link->compact_ms = thread_now_ms() + COMPACT_EVERY_MS;
    thread_join(&self->compactor, INT64_MAX);
    self->is_compacting = true;
    char why[RECORD_TEXT_SIZE];
    if (!thread_start(&self->compactor, "fleet-compact", fleet_compact, self, why, sizeof why)) {
        self->is_compacting = false;
        fleet_log(&self->setup, LOG_WARNING, "%s", why);
    }
}

/* Sleeps until then, or until it is woken or `socket` (-1 for none) can be read. */
static void sleep_until(fleet *self, int64_t until_ms, int socket)
{
    struct pollfd waits[] = {{self->wake_event, POLLIN, 0}, {socket, POLLIN, 0}};
    int64_t left_ms = until_ms - thread_now_ms();
    if (left_ms > 0 && poll(waits, 2, (int)left_ms) > 0 && waits[0].revents)
        eventfd_read(self->wake_event, &(eventfd_t){0});
}

static void rest_until(fleet *self, int64_t until_ms)
{
    while (!self->is_released && thread_now_ms() < until_ms)
        sleep_until(self, until_ms, -1);
}

static void await_work(fleet *self, const link_state *link)
{
    rest_until(self, link->catch_up_ms);
    while (!postgres_has_news(&self->pg, self->card.place.position) &&
           postgres_is_well(&self->pg) && !self->is_released &&
           thread_now_ms() < link->roll_call_ms && !outbox_count(self->db))
        sleep_until(self, link->roll_call_ms, postgres_socket(&self->pg));
}

static bool reconnect(fleet *self)
{
    note_out_of_step(self);
    log_open(&self->pg, self->setup.connection);
    postgres_script(&self->pg, "LISTEN chicane");
    return postgres_is_well(&self->pg) && fleet_check_log(self);
}

static void keep_in_step(fleet *self, link_state *link)
{
    note_out_of_step(self);
    link->catch_up_ms = thread_now_ms() + CATCH_UP_EVERY_MS;
    if (!fleet_catch_up(self))
        return;
    if (thread_now_ms() >= link->roll_call_ms)
        call_the_roll(self, link);
    compact_if_due(self, link);
}

/* The races that the stop has cut short are in the outbox by now. */
static void say_goodbye(fleet *self)
{
    while (!self->is_stopping)
        sleep_until(self, thread_now_ms() + RECONNECT_MS, -1);
    postgres *pg = &self->pg;
    if (!postgres_is_well(pg))
        log_open(pg, self->setup.connection);
    log_place place = self->card.place;
    if (log_pull(pg, &place, NULL, 0, &self->state) && self->state.continues)
        self->has_sent_all = log_push_outbox(pg, self->db);
    roll_sign_off(pg, self->setup.name, self->run);
    postgres_close(pg);
}

void *fleet_link_loop(void *context)
{
    fleet *self = context;
    link_state link = {0};
    while (!self->is_released) {
        if (postgres_is_well(&self->pg) || reconnect(self))
            keep_in_step(self, &link);
        report(self, link.has_twin);
        if (postgres_is_well(&self->pg)) {
            await_work(self, &link);
        } else {
            postgres_close(&self->pg);
            rest_until(self, MAX(thread_now_ms() + RECONNECT_MS, self->rebuilding.not_before_ms));
        }
    }
    say_goodbye(self);
    return NULL;
}
