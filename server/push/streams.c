#include "server/push/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

#include "server/core/base/memory.h"

enum {
    MOST_LISTENERS = 1000,
    PASSAGE_BYTES = 8192, /* A passage ends with the event that takes it past this. */
    SOCKET_BYTES = 16384,
    BEAT_MS = 15000, /* Proxies close a stream that stays silent. */
    STALL_MS = 60000,
};

/* The id lets a browser resume even if it is cut off before its first event. */
#define GREETING                                                                                   \
    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nCache-Control: no-store\r\n"            \
    "Access-Control-Allow-Origin: *\r\nX-Content-Type-Options: nosniff\r\n"                        \
    "X-Accel-Buffering: no\r\nConnection: close\r\n\r\nretry: 2000\nid: %" PRId64 "\n\n"

/* A stretch of the feed, as it is sent. Listeners that are at the same place share it. */
typedef struct {
    int64_t after_id, last_id;
    char *text;
    size_t bytes;
    unsigned holders;
} passage;

typedef struct {
    int fd;
    league_address caller;
    int64_t place;
    bool is_greeted;
    passage *unsent; /* Or NULL. */
    size_t sent_bytes;
} listener;

struct event_streams {
    push_worker worker;
    size_t capacity;
    unsigned per_address;
    uv_mutex_t lock; /* Held to add a listener at the end, and to close the gaps. */
    atomic_size_t count;
    listener listeners[MOST_LISTENERS];
    struct pollfd waits[MOST_LISTENERS + 1];
};

typedef struct {
    int64_t end_id;
    bool beats;
    passage *latest; /* Or NULL. */
} turn;

static void let_go(passage **held)
{
    if (*held && --(*held)->holders == 0) {
        free((*held)->text);
        free(*held);
    }
    *held = NULL;
}

static bool write_event(void *context, const feed_event *event)
{
    fprintf(context, "id: %" PRId64 "\nevent: %s\ndata: %s\n\n", event->id,
            feed_type_name(event->type), event->json);
    return ftell(context) < PASSAGE_BYTES;
}

/* The text of the events after `after_id`. If there are none it is a comment line, which keeps the
 * connection alive. */
static passage *passage_after(event_streams *self, turn *now, int64_t after_id)
{
    if (!now->latest || now->latest->after_id != after_id) {
        let_go(&now->latest);
        passage *made = now->latest = memory_zeroed(sizeof *made);
        *made = (passage){.after_id = after_id, .last_id = after_id, .holders = 1};
        FILE *out = memory_or_abort(open_memstream(&made->text, &made->bytes));
        worker_read(&self->worker, &made->last_id, FEED_EVERY_TYPE, write_event, out);
        if (ftell(out) == 0)
            fputs(":\n", out);
        fclose(out);
    }
    now->latest->holders++;
    return now->latest;
}

/* Sends at most one passage, so that a listener that is far behind takes turns with the rest. */
static bool serve(event_streams *self, turn *now, listener *each)
{
    if (!each->is_greeted) {
        char greeting[sizeof GREETING + 20];
        each->is_greeted = true;
        each->place = MIN(each->place, now->end_id);
        int bytes = snprintf(greeting, sizeof greeting, GREETING, each->place);
        if (send(each->fd, greeting, (size_t)bytes, MSG_NOSIGNAL | MSG_DONTWAIT) != bytes)
            return false;
    }
    if (!each->unsent) {
        if (each->place >= now->end_id && !now->beats)
            return true;
        each->unsent = passage_after(self, now, each->place);
        each->place = each->unsent->last_id;
        each->sent_bytes = 0;
    }
    ssize_t sent = send(each->fd, each->unsent->text + each->sent_bytes,
                        each->unsent->bytes - each->sent_bytes, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0)
        return errno == EAGAIN;
    each->sent_bytes += (size_t)sent;
    if (each->sent_bytes == each->unsent->bytes)
        let_go(&each->unsent);
    return true;
}

static void hang_up(listener *each)
{
    let_go(&each->unsent);
    close(each->fd);
    each->fd = -1;
}

static void close_gaps(event_streams *self)
{
    uv_mutex_lock(&self->lock);
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->listeners[i].fd >= 0)
            self->listeners[kept++] = self->listeners[i];
    self->count = kept;
    uv_mutex_unlock(&self->lock);
}

/* Serves everyone once, and waits until there may be more to do. */
static void take_turn(event_streams *self, uint64_t *beat_due_ms)
{
    worker_clear_wake(&self->worker);
    size_t count = self->count;
    uint64_t now_ms = worker_now_ms();
    turn now = {.beats = now_ms >= *beat_due_ms};
    if (now.beats)
        *beat_due_ms = now_ms + BEAT_MS;
    bool can_read = count && worker_find_end(&self->worker, &now.end_id);
    int wait_ms = count ? (int)(*beat_due_ms - now_ms) : -1;
    for (size_t i = 0; i < count; i++) {
        listener *each = &self->listeners[i];
        if (can_read && !serve(self, &now, each)) {
            hang_up(each);
            wait_ms = 0;
        }
        bool has_more = !self->worker.is_failing && (each->unsent || each->place < now.end_id);
        self->waits[i] = (struct pollfd){each->fd, has_more ? POLLRDHUP | POLLOUT : POLLRDHUP, 0};
    }
    let_go(&now.latest);
    self->waits[count] = (struct pollfd){self->worker.wake_fd, POLLIN, 0};
    if (!self->worker.stopping)
        poll(self->waits, count + 1, count && self->worker.is_failing ? WORKER_RETRY_MS : wait_ms);
    for (size_t i = 0; i < count; i++)
        if (self->waits[i].revents & ~POLLOUT)
            hang_up(&self->listeners[i]);
    close_gaps(self);
}

static void run(void *context)
{
    event_streams *self = context;
    uint64_t beat_due_ms = 0;
    while (!self->worker.stopping)
        take_turn(self, &beat_due_ms);
}

static bool has_room_for(const event_streams *self, const league_address *caller)
{
    unsigned from_there = 0;
    for (size_t i = 0; self->per_address && i < self->count; i++)
        from_there += memcmp(&self->listeners[i].caller, caller, sizeof *caller) == 0;
    return self->count < self->capacity && (!self->per_address || from_there < self->per_address);
}

bool streams_admit(event_streams *self, int fd, const league_address *caller, int64_t after_id)
{
    uv_mutex_lock(&self->lock);
    int copy = has_room_for(self, caller) ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0) {
        setsockopt(copy, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BYTES}, sizeof(int));
        setsockopt(copy, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(copy, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){STALL_MS}, sizeof(int));
        self->listeners[self->count] = (listener){.fd = copy, .caller = *caller, .place = after_id};
        self->count++;
    }
    uv_mutex_unlock(&self->lock);
    streams_wake(self);
    return copy >= 0;
}

void streams_wake(event_streams *self)
{
    if (self && self->count)
        worker_wake(&self->worker);
}

event_streams *streams_start(push_setup setup, unsigned per_address)
{
    event_streams *self = memory_zeroed(sizeof *self);
    /* Listeners must leave descriptors for players and for the database. */
    self->capacity = MIN(MOST_LISTENERS, (size_t)sysconf(_SC_OPEN_MAX) / 2);
    self->per_address = per_address;
    uv_mutex_init(&self->lock);
    if (worker_start(&self->worker, setup, run, self))
        return self;
    free(self);
    return NULL;
}

void streams_stop(event_streams *self)
{
    if (!self)
        return;
    worker_stop(&self->worker);
    for (size_t i = 0; i < self->count; i++)
        hang_up(&self->listeners[i]);
    uv_mutex_destroy(&self->lock);
    free(self);
}
