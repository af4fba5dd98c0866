/* The 60 Hz beat: reads the ports, runs the ticks that are due and sends what they made.
 *
 * On a small server waking costs more than the work, so ticks that send nothing wait for the next
 * one that does. While the server is idle, or a buffer is filling, every socket is read as
 * datagrams arrive. */
#ifndef SERVER_DAEMON_TICKER_H
#define SERVER_DAEMON_TICKER_H

#include <uv.h>

#include "server/gateway/gateway.h"
#include "server/sockets/batches.h"

typedef struct {
    uv_poll_t poll;
    size_t port, index;
} ticker_socket;

typedef struct {
    server *core;
    batches *datagrams;
    gateway *browsers; /* Or NULL. */
    int timer_fd;
    uv_poll_t timer;
    ticker_socket sockets[PORTS_MAX * PORT_MAX_SOCKETS];
    size_t socket_count;
    uint64_t next_tick_ns;            /* When the next tick is due. */
    uint64_t wake_ns, wake_period_ns; /* As the timer is set. */
    uint32_t quiet_ticks;             /* The most that have been put off since the last wake-up. */
    bool ticking, watching, stamping, busy;
    uint32_t eager_ticks;    /* Left until the ports are again read only once a tick. */
    uint64_t missed_ticks;   /* Whole ticks by which wake-ups were late. */
    uint32_t load_per_mille; /* The share of the time spent working, smoothed. */
    uint64_t work_ns;
} ticker;

server_time ticker_now(void);

/* Returns 0 or a libuv error. The handles close with the loop's; then call ticker_free. */
int ticker_start(ticker *self, uv_loop_t *loop, server *core, batches *datagrams,
                 gateway *browsers);
/* For what browsers have sent that should not wait for a tick. */
void ticker_read_browsers(ticker *self);
/* Call after using the server from outside a tick: it may have things to send, or have woken. */
void ticker_settle(ticker *self);
void ticker_free(ticker *self);

#endif
