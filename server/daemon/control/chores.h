/* Slow work for an admin, done off the loop's thread. libuv's own pool reports back through
 * uv_async, which can cost a tick: see wakeup.h. */
#ifndef SERVER_DAEMON_CONTROL_CHORES_H
#define SERVER_DAEMON_CONTROL_CHORES_H

#include <pthread.h>
#include <stdatomic.h>

#include "server/sockets/wakeup.h"

typedef struct chore chore;

typedef struct {
    wakeup finished;
    chore *running;
} chore_list;

struct chore {
    void (*work)(void *context); /* On a thread of its own. */
    void (*done)(void *context); /* Then on the loop's. It may free the chore. */
    void *context;

    chore_list *list;
    chore *next;
    pthread_t thread;
    atomic_bool is_finished;
};

/* Returns 0 or a libuv error. */
int chores_open(chore_list *list, uv_loop_t *loop);
void chores_add(chore_list *list, chore *job);
/* Waits for them all. */
void chores_close(chore_list *list);

#endif
