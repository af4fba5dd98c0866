/* Carries the desk's commands from the web thread to the loop, one at a time. */
#ifndef SERVER_DAEMON_CONTROL_ERRAND_H
#define SERVER_DAEMON_CONTROL_ERRAND_H

#include "server/daemon/control/admin.h"
#include "server/sockets/wakeup.h"

typedef struct {
    race_daemon *daemon; /* NULL until it has started. */
    wakeup wanted;
    uv_mutex_t mutex;
    uv_cond_t finished;
    /* Under the mutex. `words` stays until the command is done, even if nobody waits any more. */
    json_t *words, *reply;
    char actor[64];
    bool is_awaited, is_closed;
} desk_errand;

bool errand_start(desk_errand *self, race_daemon *daemon);
/* On the web thread. Returns a reply as the admin socket gives it. */
json_t *errand_run(desk_errand *self, const char *actor, const json_t *words);
/* Lets the web thread go, and refuses it from now on. */
void errand_refuse_all(desk_errand *self);

#endif
