/* Wakes a loop from another thread. libuv 1.44's own uv_async makes the loop spin until a sender
 * that was preempted runs again, which on a busy machine can cost a tick. */
#ifndef SERVER_SOCKETS_WAKEUP_H
#define SERVER_SOCKETS_WAKEUP_H

#include <uv.h>

typedef struct {
    uv_poll_t poll;
    int fd;
    void (*woken)(void *context);
    void *context;
} wakeup;

/* Returns 0 or a libuv error. */
int wakeup_start(wakeup *self, uv_loop_t *loop, void (*woken)(void *context), void *context);
/* From any thread. Calls made before the loop wakes count as one. */
void wakeup_send(wakeup *self);
/* Once nothing can send any more. Harmless if it was never started. */
void wakeup_close(wakeup *self);

/* Closes a loop that has stopped, and every handle that it still has. */
void loop_close(uv_loop_t *loop);

#endif
