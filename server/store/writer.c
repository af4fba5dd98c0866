#include "server/store/writer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "server/store/command.h"
#include "server/store/internal.h"
#include "server/store/queue.h"
#include "server/store/spool.h"
#include "server/store/state.h"

enum {
    BATCH_RECORDS = 256,
    COMMIT_EVERY_MS = 200, /* A commit costs as much as several laps, so a busy server shares it. */
    COMMITS_IN_A_BURST = 10, /* So that a quiet one does not wait. */
    RETRY_MS = 250,
    LOCK_WAIT_MS = 250,
    LOCK_IS_FAULT_AFTER_TRIES = 3, /* chicanectl's own short writes are no fault. */
    QUERY_QUEUE_BYTES = 4 << 20,
};

/* Tickets from here up are writer_command's, not the core's. */
#define OWN_TICKETS (UINT64_MAX - UINT32_MAX)

typedef struct caller {
    struct caller *next;
    uint64_t ticket;
    writer_reply *done;
    void *context;
} caller;

typedef struct {
    store *db;
    pthread_t thread;
    bool started;
    pthread_cond_t work;
    record_queue queue;
} lane;

struct writer {
    writer_options options;
    caller *callers;
    uint32_t last_ticket;
    pthread_mutex_t mutex; /* Of all that follows. Never held while the disk is used. */
    lane writes, reads;
    size_t commands; /* In the queue. */
    bool awaited;    /* It holds a command or a race's end, which someone will look for at once. */
    answer_list answers;
    writer_health health;
    store_limits limits;
    bool stopping, given_up;
    int64_t stop_by_ms;
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct timespec instant(int64_t ms)
{
    return (struct timespec){(time_t)(ms / 1000), (long)(ms % 1000) * 1000000};
}

static void wake(writer *self)
{
    if (self->options.wake && !self->stopping)
        self->options.wake(self->options.context);
}

static void remove_write(writer *self, queue_node *previous, const char *failure)
{
    const record *item = &(previous ? previous->next : self->writes.queue.first)->item;
    self->commands -= item->kind == RECORD_COMMAND;
    if (failure) {
        answers_add_failure(&self->answers, item, failure);
        self->health.records_lost += item->kind != RECORD_COMMAND;
    } else {
        self->health.laps_saved += item->kind == RECORD_LAP && !item->lap.driver.is_bot;
    }
    queue_remove(&self->writes.queue, previous);
}

/* An admin is waiting for each of them, and would not expect it to happen hours later. */
static void fail_commands(writer *self, const char *why)
{
    queue_node *previous = NULL;
    while (self->commands) {
        queue_node *node = previous ? previous->next : self->writes.queue.first;
        if (node->item.kind == RECORD_COMMAND)
            remove_write(self, previous, why);
        else
            previous = node;
    }
}

/* Returns false if the database took nothing and refused nothing. */
static bool write_batch(writer *self)
{
    const record *items[BATCH_RECORDS];
    queue_node *nodes[BATCH_RECORDS];
    size_t count = 0, refused;
    for (queue_node *node = self->writes.queue.first; node && count < BATCH_RECORDS;
         node = node->next) {
        nodes[count] = node;
        items[count++] = &node->item;
    }
    self->awaited &= count < self->writes.queue.count;
    store *db = self->writes.db;
    store_set_limits(db, self->limits);
    answer_list answers = {0};
    pthread_mutex_unlock(&self->mutex);
    bool stored = store_apply_all(db, items, count, &answers, &refused);
    pthread_mutex_lock(&self->mutex);

    answers_move(&self->answers, &answers);
    if (stored) {
        self->health.commits++;
        self->health.fault[0] = '\0';
        while (count--)
            remove_write(self, NULL, NULL);
    } else if (refused < count) {
        remove_write(self, refused ? nodes[refused - 1] : NULL, db->why);
        self->awaited = true;
    } else {
        self->health.failed_commits++;
        return false;
    }
    wake(self);
    return true;
}

static void note_fault(writer *self, unsigned tries)
{
    const store *db = self->writes.db;
    if (db->failure == SQLITE_BUSY && tries < LOCK_IS_FAULT_AFTER_TRIES)
        return;
    bool is_news = self->commands || strcmp(db->why, self->health.fault) != 0;
    fail_commands(self, db->why);
    /* Only a write can show that a fault has cleared, so with none waiting none is claimed. */
    snprintf(self->health.fault, sizeof self->health.fault, "%s",
             self->writes.queue.first ? db->why : "");
    if (is_news)
        wake(self);
}

static void *write_until_stopped(void *context)
{
    writer *self = context;
    const record_queue *queue = &self->writes.queue;
    int64_t due_ms = 0;
    unsigned failures = 0;
    pthread_mutex_lock(&self->mutex);
    while (!self->stopping || (queue->first && now_ms() < self->stop_by_ms)) {
        bool hurry = self->stopping || self->awaited || queue->count >= BATCH_RECORDS;
        if (!queue->first) {
            failures = 0;
            pthread_cond_wait(&self->writes.work, &self->mutex);
        } else if (now_ms() < due_ms && (failures || !hurry)) {
            struct timespec due = instant(due_ms);
            pthread_cond_clockwait(&self->writes.work, &self->mutex, CLOCK_MONOTONIC, &due);
        } else if (write_batch(self)) {
            failures = 0;
            int64_t earliest_ms = now_ms() - COMMITS_IN_A_BURST * COMMIT_EVERY_MS;
            int64_t latest_ms = now_ms();
            due_ms = MIN(MAX(due_ms, earliest_ms), latest_ms) + COMMIT_EVERY_MS;
        } else {
            note_fault(self, ++failures);
            due_ms = now_ms() + RETRY_MS;
        }
    }
    bool all_stored = !queue->first && !self->given_up;
    pthread_mutex_unlock(&self->mutex);
    if (all_stored)
        store_close_races(self->writes.db);
    return NULL;
}

static void *read_until_stopped(void *context)
{
    writer *self = context;
    record_queue *queue = &self->reads.queue;
    pthread_mutex_lock(&self->mutex);
    while (!self->stopping) {
        if (!queue->first) {
            pthread_cond_wait(&self->reads.work, &self->mutex);
            continue;
        }
        const record *item = &queue->first->item;
        pthread_mutex_unlock(&self->mutex);
        store_defer(self->reads.db, item);
        pthread_mutex_lock(&self->mutex);
        answers_move(&self->answers, &self->reads.db->deferred);
        queue_remove(queue, NULL);
        wake(self);
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static bool start_lane(writer *self, lane *way, void *run(void *), char *why, size_t why_bytes)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&way->thread, NULL, run, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause)
        snprintf(why, why_bytes, "cannot start the store's thread: %s", strerror(cause));
    else
        pthread_setname_np(way->thread, way == &self->writes ? "store-write" : "store-read");
    return way->started = !cause;
}

writer *writer_start(store *db, const writer_options *options, char *why, size_t why_bytes)
{
    writer *self = malloc(sizeof *self);
    if (!self) {
        snprintf(why, why_bytes, "out of memory");
        store_close(db);
        return NULL;
    }
    *self = (writer){
        .options = *options,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .limits = db->limits,
        .writes = {.db = db, .work = PTHREAD_COND_INITIALIZER},
        .reads = {.work = PTHREAD_COND_INITIALIZER, .queue.most_bytes = QUERY_QUEUE_BYTES},
    };
    self->writes.queue.most_bytes =
        options->queue_bytes ? options->queue_bytes : WRITER_QUEUE_BYTES;
    sqlite3_busy_timeout(db->sqlite, LOCK_WAIT_MS);
    self->reads.db = store_open(db->folder, STORE_READ, why, why_bytes);
    if (self->reads.db && start_lane(self, &self->writes, write_until_stopped, why, why_bytes) &&
        start_lane(self, &self->reads, read_until_stopped, why, why_bytes))
        return self;
    writer_stop(self, 0, NULL, NULL, NULL, 0);
    return NULL;
}

static void fail_now(writer *self, const record *item, const char *why)
{
    answers_add_failure(&self->answers, item, why);
    wake(self);
}

static void submit_write(writer *self, const record *item)
{
    bool is_command = item->kind == RECORD_COMMAND;
    if (is_command && self->health.fault[0]) {
        fail_now(self, item, self->health.fault);
        return;
    }
    queue_outcome outcome = queue_add(&self->writes.queue, item);
    self->health.proofs_shed += outcome == QUEUE_SHED;
    if (outcome == QUEUE_FULL) {
        self->health.records_lost += !is_command;
        fail_now(self, item, "the server cannot save, and its queue is full");
        return;
    }
    self->commands += is_command;
    self->awaited |= is_command || item->kind == RECORD_RACE_END;
    size_t count = self->writes.queue.count;
    if (count == 1 || count == BATCH_RECORDS || self->awaited)
        pthread_cond_signal(&self->writes.work);
}

void writer_submit(void *context, const record *item)
{
    writer *self = context;
    pthread_mutex_lock(&self->mutex);
    if (!record_is_query(item))
        submit_write(self, item);
    else if (queue_add(&self->reads.queue, item) == QUEUE_FULL)
        fail_now(self, item, "the server is busy: ask again");
    else
        pthread_cond_signal(&self->reads.work);
    pthread_mutex_unlock(&self->mutex);
}

static void reply(writer_reply *done, void *context, const record_answer *answer)
{
    json_t *object = command_reply(answer);
    char *line = json_dumps(object, JSON_COMPACT);
    done(context, line ? line : "{\"ok\":false,\"message\":\"out of memory\"}");
    free(line);
    json_decref(object);
}

void writer_command(writer *self, const char *actor, size_t word_count, const char *const *words,
                    writer_reply *done, void *context)
{
    caller *waiting = malloc(sizeof *waiting);
    if (!waiting) {
        reply(done, context, &(record_answer){.message = "out of memory"});
        return;
    }
    *waiting = (caller){self->callers, OWN_TICKETS + ++self->last_ticket, done, context};
    self->callers = waiting;
    record item;
    char buffer[COMMAND_MAX_BYTES];
    bool fits = command_pack(&item, buffer, actor, word_count, words);
    item.ticket = waiting->ticket;
    pthread_mutex_lock(&self->mutex);
    if (fits)
        submit_write(self, &item);
    else
        fail_now(self, &item, "the command is too long");
    pthread_mutex_unlock(&self->mutex);
}

typedef struct {
    writer *self;
    answer_hook *hook;
    void *context;
} route;

static bool answer_caller(writer *self, const record_answer *answer)
{
    caller **link = &self->callers;
    while (*link && (*link)->ticket != answer->ticket)
        link = &(*link)->next;
    caller *waiting = *link;
    if (!waiting)
        return false;
    *link = waiting->next;
    reply(waiting->done, waiting->context, answer);
    free(waiting);
    return true;
}

static void route_answer(void *context, const record_answer *answer)
{
    const route *to = context;
    if (!(answer->kind == ANSWER_COMMAND && answer_caller(to->self, answer)) && to->hook)
        to->hook(to->context, answer);
}

void writer_drain(writer *self, answer_hook *hook, void *context)
{
    answer_list answers = {0};
    pthread_mutex_lock(&self->mutex);
    answers_move(&answers, &self->answers);
    pthread_mutex_unlock(&self->mutex);
    answers_deliver(&answers, route_answer, &(route){self, hook, context});
}

void writer_set_limits(writer *self, store_limits limits)
{
    pthread_mutex_lock(&self->mutex);
    self->limits = limits;
    pthread_mutex_unlock(&self->mutex);
}

void writer_health_read(writer *self, writer_health *health)
{
    pthread_mutex_lock(&self->mutex);
    *health = self->health;
    health->queued_records = self->writes.queue.count;
    health->queued_bytes = self->writes.queue.bytes;
    pthread_mutex_unlock(&self->mutex);
}

static bool spool_the_rest(writer *self, char *why, size_t why_bytes)
{
    const char *folder = self->writes.db->folder;
    size_t count = self->writes.queue.count - self->commands;
    if (!count)
        return true;
    FILE *spool = spool_begin(folder);
    for (queue_node *node = self->writes.queue.first; spool && node; node = node->next)
        if (node->item.kind != RECORD_COMMAND)
            spool_add(spool, &node->item);
    if (spool && state_publish(folder, SPOOL_FILE, spool))
        snprintf(why, why_bytes,
                 "%zu records could not be saved yet: they wait in %s/" SPOOL_FILE
                 " for the next start",
                 count, folder);
    else
        snprintf(why, why_bytes,
                 "%zu records are lost: neither the database nor %s/" SPOOL_FILE
                 " would take them: %s",
                 count, folder, strerror(errno));
    return false;
}

static bool join_lane(lane *way, int64_t by_ms)
{
    struct timespec by = instant(by_ms);
    return !way->started || pthread_clockjoin_np(way->thread, NULL, CLOCK_MONOTONIC, &by) == 0;
}

static void close_lane(lane *way)
{
    while (way->queue.first)
        queue_remove(&way->queue, NULL);
    store_close(way->db);
}

bool writer_stop(writer *self, uint32_t timeout_ms, answer_hook *hook, void *context, char *why,
                 size_t why_bytes)
{
    int64_t deadline_ms = now_ms() + timeout_ms;
    pthread_mutex_lock(&self->mutex);
    self->stopping = true;
    /* The last try must be over by the deadline, and there is always time for one. */
    int64_t tail_ms = LOCK_WAIT_MS + RETRY_MS;
    if (timeout_ms < 2 * tail_ms)
        deadline_ms = now_ms() + 2 * tail_ms;
    self->stop_by_ms = deadline_ms - tail_ms;
    pthread_cond_signal(&self->writes.work);
    pthread_cond_signal(&self->reads.work);
    pthread_mutex_unlock(&self->mutex);
    bool joined = join_lane(&self->writes, deadline_ms) && join_lane(&self->reads, deadline_ms);

    pthread_mutex_lock(&self->mutex);
    self->given_up = true;
    bool all_stored = spool_the_rest(self, why, why_bytes);
    pthread_mutex_unlock(&self->mutex);
    writer_drain(self, hook, context);
    while (self->callers)
        answer_caller(self, &(record_answer){.ticket = self->callers->ticket,
                                             .message = "the server is stopping"});
    /* A thread that is stuck in the disk still has all this, until the process ends. */
    if (joined) {
        close_lane(&self->reads);
        close_lane(&self->writes);
        free(self);
    }
    return all_stored;
}
