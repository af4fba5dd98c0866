#include "server/daemon/ticker.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "server/daemon/report/log.h"

enum {
    NS_PER_S = 1000000000,
    TICK_NS = (NS_PER_S + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND,
    /* After a longer stall the race loses the time, and clients set their clocks again. */
    MOST_CATCH_UP_TICKS = TICKS_PER_SECOND / 2,
    EAGER_TICKS = 5 * TICKS_PER_SECOND,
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
    const ticker_socket *source = (ticker_socket *)handle;
    batches_receive(self->datagrams, source->port, source->index, self->core, ticker_now());
    ticker_settle(self);
    self->work_ns += self->ticking ? uv_hrtime() - began_ns : 0;
}

void ticker_read_browsers(ticker *self)
{
    uint64_t began_ns = uv_hrtime();
    gateway_deliver(self->browsers, self->core, ticker_now());
    ticker_settle(self);
    self->work_ns += self->ticking ? uv_hrtime() - began_ns : 0;
}

static struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};
}

/* A timerfd keeps to absolute deadlines, which libuv's own timers do not. Zeros stop it. */
static void set_timer(ticker *self, uint64_t wake_ns, uint64_t period_ns)
{
    struct itimerspec times = {timespec_of(period_ns), timespec_of(wake_ns)};
    timerfd_settime(self->timer_fd, TFD_TIMER_ABSTIME, &times, NULL);
    self->wake_ns = wake_ns;
    self->wake_period_ns = period_ns;
}

static void plan_waking(ticker *self)
{
    if (server_is_idle(self->core)) {
        if (self->ticking)
            set_timer(self, 0, 0);
        self->ticking = false;
        self->load_per_mille = 0;
        return;
    }
    if (!self->ticking)
        self->next_tick_ns = uv_hrtime() + TICK_NS;
    self->ticking = true;
    uint32_t quiet_ticks = server_quiet_ticks(self->core);
    if (quiet_ticks > self->quiet_ticks)
        self->quiet_ticks = quiet_ticks;
    uint64_t quiet_ns = (uint64_t)quiet_ticks * TICK_NS;
    if (self->next_tick_ns + quiet_ns != self->wake_ns)
        set_timer(self, self->next_tick_ns + quiet_ns, quiet_ns + TICK_NS);
}

static void set_watching(ticker *self, bool watching)
{
    for (ticker_socket *one = self->sockets; one < self->sockets + self->socket_count; one++)
        uv_poll_start(&one->poll, watching || one->index == 0 ? UV_READABLE : 0, on_readable);
    self->watching = watching;
}

void ticker_settle(ticker *self)
{
    batches_flush(self->datagrams);
    if (self->browsers)
        gateway_flush(self->browsers);
    plan_waking(self);
    bool watching = !self->ticking || self->eager_ticks > 0;
    if (watching != self->watching)
        set_watching(self, watching);
    /* Read at every tick, a datagram's arrival is known well enough, and stamps only cost time. */
    bool stamping = !server_is_crowded(self->core);
    if (stamping != self->stamping)
        ports_stamp_arrivals(self->datagrams->ports, stamping);
    self->stamping = stamping;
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

/* Those that are always watched need no reading here. True if one was filling up. */
static bool read_sockets(ticker *self, server_time now)
{
    bool filling = false;
    for (ticker_socket *one = self->sockets; one < self->sockets + self->socket_count; one++)
        if (one->index > 0)
            filling |= batches_receive(self->datagrams, one->port, one->index, self->core, now);
    if (self->browsers)
        gateway_deliver(self->browsers, self->core, now);
    return filling;
}

static void on_timer(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    ticker *self = handle->data;
    uint64_t expiries;
    if (read(self->timer_fd, &expiries, sizeof expiries) != sizeof expiries)
        return;
    uint64_t began_ns = uv_hrtime();
    uint64_t due = (began_ns - self->next_tick_ns) / TICK_NS + 1;
    uint64_t planned = self->quiet_ticks + 1;
    self->missed_ticks += due > planned ? due - planned : 0;
    self->next_tick_ns += due * TICK_NS;
    self->wake_ns += expiries * self->wake_period_ns;
    self->eager_ticks -= due < self->eager_ticks ? (uint32_t)due : self->eager_ticks;
    uint64_t tick = 0;
    do {
        server_time now = ticker_now();
        bool filling = (tick == 0 || tick >= planned) && read_sockets(self, now);
        /* A late tick finds fuller buffers, which says nothing about the usual load. */
        if (filling && due <= planned)
            self->eager_ticks = EAGER_TICKS;
        server_tick(self->core, now);
    } while (++tick < due && tick < MOST_CATCH_UP_TICKS);
    self->quiet_ticks = 0;
    ticker_settle(self);
    self->work_ns += uv_hrtime() - began_ns;
    weigh_load(self, due);
}

static int watch(ticker *self, uv_loop_t *loop, uv_poll_t *handle, int fd)
{
    handle->data = self;
    return uv_poll_init(loop, handle, fd);
}

int ticker_start(ticker *self, uv_loop_t *loop, server *core, batches *datagrams, gateway *browsers)
{
    self->core = core;
    self->datagrams = datagrams;
    self->browsers = browsers;
    self->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    int failure = self->timer_fd < 0 ? -errno : watch(self, loop, &self->timer, self->timer_fd);
    const game_ports *ports = datagrams->ports;
    for (size_t port = 0; port < ports->count; port++) {
        for (size_t i = 0; i < ports->items[port].socket_count && !failure; i++) {
            ticker_socket *one = &self->sockets[self->socket_count++];
            *one = (ticker_socket){.port = port, .index = i};
            failure = watch(self, loop, &one->poll, ports->items[port].sockets[i]);
        }
    }
    if (failure)
        return failure;
    set_watching(self, true);
    ticker_settle(self);
    return uv_poll_start(&self->timer, UV_READABLE, on_timer);
}

void ticker_free(ticker *self)
{
    if (self->core && self->timer_fd >= 0)
        close(self->timer_fd);
}
