/* What the fleet's threads share with the calls of fleet.h. */
#ifndef SERVER_FLEET_INSIDE_H
#define SERVER_FLEET_INSIDE_H

#include <pthread.h>

#include "server/fleet/fleet.h"
#include "server/fleet/log.h"
#include "server/store/write/thread.h"

#define TWIN_FAULT "another server of the fleet is named \"%s\": give each its own `name`"

/* Each try at a snapshot moves the whole history. So one that keeps failing, as on a full disk, is
 * tried less and less often. */
typedef struct {
    int64_t pause_ms, not_before_ms;
} retry_pace;

struct fleet {
    fleet_setup setup; /* Its texts are the fleet's own copies. */
    int64_t run;
    int wake_event, abort_event;
    atomic_bool is_released, is_stopping, has_sent_all;

    /* The link thread's own. */
    worker_thread link;
    postgres pg;
    store *db;
    FILE *inbox;
    member_card card;
    log_state state;
    retry_pace rebuilding;

    worker_thread compactor;
    atomic_bool is_compacting;
    retry_pace compacting; /* The compactor's while it runs, and otherwise the link thread's. */

    pthread_mutex_t writer_mutex; /* Held while the writer is in use. */
    writer *writer;

    pthread_mutex_t mutex; /* Of all that follows. */
    fleet_health health;
    int64_t out_of_step_ms; /* Since when; 0 while it is in step. */
    char *notice;
    json_t *members;
    int64_t members_read_ms;
};

/* fleet.c */
void fleet_log(const fleet_setup *setup, int priority, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Notes how a try ended, and returns that. */
bool retry_note(retry_pace *pace, bool succeeded);

/* link.c: the thread that keeps in touch with PostgreSQL. */
void *fleet_link_loop(void *context);

/* catch_up.c, on that thread. A failure is the connection's. */
/* After connecting: makes sure that this is the log that the member has been following. */
bool fleet_check_log(fleet *self);
/* Sends the outbox, and applies the log. */
bool fleet_catch_up(fleet *self);

/* publish.c */
/* A thread that publishes a new snapshot, so that the log before it can go. */
void *fleet_compact(void *context);
/* For a log that has lost more than the tail holds: publishes this member's copy. */
bool fleet_republish(fleet *self, char why[POSTGRES_WHY_BYTES]);

#endif
