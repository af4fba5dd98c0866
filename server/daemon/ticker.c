#include "server/daemon/ticker.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "server/daemon/log.h"

enum {
    TICK_NS = (1000000000 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND,
    /* After a longer stall the race loses the time, and clients set their clocks again. */
    MOST_CATCH_UP_TICKS = TICKS_PER_SECOND / 2,
    EAGER_TICKS = 5 * TICKS_PER_SECOND,
    /* So few cost next to nothing, however they are read, and get their answers sooner. */
    PROMPT_MOST_CLIENTS = 4,
    LOAD_SMOOTHING_TICKS = 32,
    BUSY_ABOVE_PER_MILLE = 700,
    BUSY_UNTIL_PER_MILLE = 600,
    /* With fewer, the load is not theirs, and turning newcomers away would not lighten it. */
    BUSY_LEAST_CLIENTS = 256
};

server_time ticker_now(void)
{
    uv_timeval64_t wall;
    uv_gettimeofday(&wall);
    return (server_time){uv_hrtime() / 1000000, wall.tv_sec * 1000 + wall.tv_usec / 1000};
}

static void on_readable(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    ticker *self = handle->data;
    uint64_t began_ns = uv_hrtime();
    batches_receive(self->datagrams, self->core, ticker_now());
    ticker_settle(self);
    self->work_ns += self->ticking ? uv_hrtime() - began_ns : 0;
}

/* A periodic timerfd keeps to absolute deadlines, which libuv's own timers do not. */
static void set_ticking(ticker *self, bool ticking)
{
    struct timespec period = {.tv_nsec = ticking ? TICK_NS : 0};
    timerfd_settime(self->timer_fd, 0, &(struct itimerspec){period, period}, NULL);
    self->ticking = ticking;
    self->load_per_mille = 0;
}

static void set_watching(ticker *self, bool watching)
{
    for (size_t i = 0; i < self->socket_count; i++)
        uv_poll_start(&self->sockets[i], watching ? UV_READABLE : 0, on_readable);
    self->watching = watching;
}

void ticker_settle(ticker *self)
{
    batches_flush(self->datagrams);
    if (server_is_idle(self->core) == self->ticking)
        set_ticking(self, !self->ticking);
    bool watching = !self->ticking || self->eager_ticks > 0 ||
                    server_counted(self->core)->clients <= PROMPT_MOST_CLIENTS;
    if (watching != self->watching)
        set_watching(self, watching);
}

static void weigh_load(ticker *self, uint64_t ticks)
{
    uint32_t now_per_mille = (uint32_t)(self->work_ns * 1000 / (ticks * TICK_NS));
    self->work_ns = 0;
    self->load_per_mille = (self->load_per_mille * (LOAD_SMOOTHING_TICKS - 1) + now_per_mille +
                            LOAD_SMOOTHING_TICKS / 2) /
                           LOAD_SMOOTHING_TICKS;
    uint32_t clients = server_counted(self->core)->clients;
    bool busy = clients >= BUSY_LEAST_CLIENTS &&
                self->load_per_mille > (self->busy ? BUSY_UNTIL_PER_MILLE : BUSY_ABOVE_PER_MILLE);
    if (busy == self->busy)
        return;
    self->busy = busy;
    server_set_busy(self->core, busy);
    log_line(LOG_WARNING, "%s new drivers: ticks take %u%% of the time with %u clients",
             busy ? "refusing" : "again admitting", self->load_per_mille / 10, clients);
}

static void on_timer(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    ticker *self = handle->data;
    uint64_t due;
    if (read(self->timer_fd, &due, sizeof due) != sizeof due || due == 0)
        return;
    uint64_t began_ns = uv_hrtime();
    self->missed_ticks += due - 1;
    self->eager_ticks -= self->eager_ticks > 0;
    for (uint64_t tick = 0; tick < due && tick < MOST_CATCH_UP_TICKS; tick++) {
        server_time now = ticker_now();
        /* A late tick finds fuller buffers, which says nothing about the usual load. */
        if (batches_receive(self->datagrams, self->core, now) && due == 1)
            self->eager_ticks = EAGER_TICKS;
        server_tick(self->core, now);
    }
    ticker_settle(self);
    self->work_ns += uv_hrtime() - began_ns;
    weigh_load(self, due);
}

static int watch(ticker *self, uv_loop_t *loop, uv_poll_t *handle, int fd)
{
    handle->data = self;
    return uv_poll_init(loop, handle, fd);
}

int ticker_start(ticker *self, uv_loop_t *loop, server *core, batches *datagrams)
{
    self->core = core;
    self->datagrams = datagrams;
    self->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    int failure = self->timer_fd < 0 ? -errno : watch(self, loop, &self->timer, self->timer_fd);
    const game_ports *ports = datagrams->ports;
    for (const game_port *port = ports->items; port < ports->items + ports->count; port++)
        for (size_t i = 0; i < port->socket_count && !failure; i++)
            failure = watch(self, loop, &self->sockets[self->socket_count++], port->sockets[i]);
    if (failure)
        return failure;
    ticker_settle(self);
    return uv_poll_start(&self->timer, UV_READABLE, on_timer);
}

void ticker_free(ticker *self)
{
    if (self->core && self->timer_fd >= 0)
        close(self->timer_fd);
}
