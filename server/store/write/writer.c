#include "server/store/write/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/store/files/state.h"
#include "server/store/spool/spool.h"
#include "server/store/steward/command.h"
#include "server/store/write/writer_threads.h"

/* Tickets from here up are writer_command's, not the core's. */
#define OWN_TICKETS (UINT64_MAX - UINT32_MAX)

typedef struct caller {
    struct caller *next;
    uint64_t ticket;
    writer_reply *done;
    void *context;
} caller;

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
        .job_done = PTHREAD_COND_INITIALIZER,
        .limits = db->limits,
        .writes = {.db = db, .work = PTHREAD_COND_INITIALIZER},
        .reads = {.work = PTHREAD_COND_INITIALIZER, .queue.most_bytes = QUERY_QUEUE_BYTES},
    };
    self->writes.queue.most_bytes =
        options->queue_bytes ? options->queue_bytes : WRITER_QUEUE_BYTES;
    spool_reserve(db->folder, self->writes.queue.most_bytes);
    sqlite3_busy_timeout(db->sqlite, LOCK_WAIT_MS);
    damage_start_looking(&self->watch.lookout, db->folder, &self->stopping);
    self->watch.stop_event = eventfd(0, EFD_CLOEXEC);
    if (self->watch.stop_event < 0)
        snprintf(why, why_bytes, "cannot start the store's threads: %s", strerror(errno));
    else
        self->reads.db = store_open(db->folder, STORE_READ, why, why_bytes);
    if (self->reads.db &&
        thread_start(&self->watch.thread, "store-watch", writer_watch_loop, self, why, why_bytes) &&
        thread_start(&self->writes.thread, "store-write", writer_write_loop, self, why,
                     why_bytes) &&
        thread_start(&self->reads.thread, "store-read", writer_read_loop, self, why, why_bytes))
        return self;
    writer_stop(self, 0, NULL, NULL, NULL, 0);
    return NULL;
}

static void fail_now(writer *self, const record *item, const char *why)
{
    answers_add_failure(&self->answers, item, why);
    writer_wake(self);
}

/* Whether to commit at once. Laps, replays and the server's own log lines can wait to share a
 * commit. For anything else, someone is waiting to see it. */
static bool is_awaited(const record *item)
{
    if (item->kind == RECORD_LOG)
        return strcmp(item->log.actor, "server") != 0;
    return item->kind != RECORD_LAP && item->kind != RECORD_REPLAY;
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
    self->awaited |= is_awaited(item);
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

bool writer_run(writer *self, writer_job *job, void *context, char why[RECORD_TEXT_SIZE])
{
    lent_job lent = {.run = job, .context = context, .why = "the server is stopping"};
    pthread_mutex_lock(&self->mutex);
    self->job = &lent;
    pthread_cond_signal(&self->writes.work);
    while (self->job && (lent.is_running || !(self->refuses_jobs || self->health.damaged)))
        pthread_cond_wait(&self->job_done, &self->mutex);
    self->job = NULL;
    memcpy(why, self->health.damaged ? self->health.fault : lent.why, RECORD_TEXT_SIZE);
    pthread_mutex_unlock(&self->mutex);
    return lent.succeeded;
}

void writer_end_jobs(writer *self)
{
    pthread_mutex_lock(&self->mutex);
    self->refuses_jobs = true;
    pthread_cond_signal(&self->job_done);
    pthread_mutex_unlock(&self->mutex);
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
    static const char *const shed[] = {"", ", but their replays did not fit",
                                       ", but their replays and proofs did not fit"};
    spool_detail detail;
    if (spool_write(folder, &self->writes.queue, &detail))
        snprintf(why, why_bytes,
                 "%zu records could not be saved yet: they wait in %s/" SPOOL_FILE
                 " for the next start%s",
                 count, folder, shed[detail]);
    else
        snprintf(why, why_bytes,
                 "%zu records are lost: neither the database nor %s/" SPOOL_FILE
                 " would take them: %s",
                 count, folder, strerror(errno));
    return false;
}

static void close_lane(lane *side)
{
    queue_clear(&side->queue);
    store_close(side->db);
}

bool writer_stop(writer *self, uint32_t timeout_ms, answer_hook *hook, void *context, char *why,
                 size_t why_bytes)
{
    int64_t deadline_ms = thread_now_ms() + timeout_ms;
    pthread_mutex_lock(&self->mutex);
    self->stopping = true;
    /* The last try must be over by the deadline, and there is always time for one. */
    int64_t tail_ms = LOCK_WAIT_MS + RETRY_MS;
    if (timeout_ms < 2 * tail_ms)
        deadline_ms = thread_now_ms() + 2 * tail_ms;
    self->stop_by_ms = deadline_ms - tail_ms;
    pthread_cond_signal(&self->writes.work);
    pthread_cond_signal(&self->reads.work);
    pthread_mutex_unlock(&self->mutex);
    eventfd_write(self->watch.stop_event, 1);
    bool joined = thread_join(&self->writes.thread, deadline_ms) &&
                  thread_join(&self->reads.thread, deadline_ms) &&
                  thread_join(&self->watch.thread, deadline_ms);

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
        close(self->watch.stop_event);
        free(self);
    }
    return all_stored;
}
