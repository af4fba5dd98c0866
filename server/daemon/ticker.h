/* The 60 Hz beat: reads the ports, runs the ticks that are due and sends what they made. While the
 * server is nearly empty, or a buffer is filling, the ports are read as datagrams arrive instead.
 */
#ifndef SERVER_DAEMON_TICKER_H
#define SERVER_DAEMON_TICKER_H

#include <uv.h>

#include "server/daemon/batches.h"

typedef struct {
    server *core;
    batches *datagrams;
    int timer_fd;
    uv_poll_t timer;
    uv_poll_t sockets[PORTS_MAX * PORT_MAX_SOCKETS];
    size_t socket_count;
    bool ticking, watching, busy;
    uint32_t eager_ticks;    /* Left until the ports are again read only once a tick. */
    uint64_t missed_ticks;   /* Begun after the next was due. */
    uint32_t load_per_mille; /* The share of the time spent working, smoothed. */
    uint64_t work_ns;
} ticker;

server_time ticker_now(void);

/* Returns 0 or a libuv error. The handles close with the loop's; then call ticker_free. */
int ticker_start(ticker *self, uv_loop_t *loop, server *core, batches *datagrams);
/* Call after using the server from outside a tick: it may have things to send, or have woken. */
void ticker_settle(ticker *self);
void ticker_free(ticker *self);

#endif
