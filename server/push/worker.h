/* A thread of low priority that follows the feed, on its own connection to the database. */
#ifndef SERVER_PUSH_WORKER_H
#define SERVER_PUSH_WORKER_H

#include <stdatomic.h>
#include <uv.h>

#include "server/store/feed/feed.h"

typedef struct {
    const char *state_dir;         /* Borrowed. */
    void (*log)(const char *line); /* Called on the worker's thread. */
} push_setup;

typedef struct {
    push_setup setup;
    void (*run)(void *context);
    void *context;
    uv_thread_t thread;
    int wake_fd; /* Readable once it has been woken. */
    atomic_bool stopping;
    store *db;
    bool is_failing;
} push_worker;

enum { WORKER_RETRY_MS = 1000 }; /* After the database could not be read. */

/* False, with errno and nothing to stop, on failure. */
bool worker_start(push_worker *self, push_setup setup, void (*run)(void *context), void *context);
void worker_wake(push_worker *self);
void worker_stop(push_worker *self);

/* The rest are for the thread itself. */
void worker_clear_wake(push_worker *self);
uint64_t worker_now_ms(void);
__attribute__((format(printf, 2, 3))) void worker_log(const push_worker *self, const char *format,
                                                      ...);
/* As in feed.h. The first of a run of failures is logged. */
bool worker_find_end(push_worker *self, int64_t *end);
bool worker_read(push_worker *self, int64_t *place, unsigned types, feed_visitor *visit,
                 void *context);

#endif
