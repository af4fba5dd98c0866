#include "server/store/write/writer_threads.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

void writer_wake(writer *self)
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

/* Commands fail at once when the database cannot be written. An admin is waiting for each, and
 * would not expect it to take effect hours later. */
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

void writer_note_damage(writer *self, const char *cause)
{
    if (self->health.damaged)
        return;
    self->health.damaged = true;
    snprintf(self->health.fault, sizeof self->health.fault,
             "the database is damaged (%.150s): stop the server and restore a backup", cause);
    pthread_cond_signal(&self->writes.work);
    pthread_cond_signal(&self->job_done);
    writer_wake(self);
}

/* Returns false if the database took nothing and refused nothing. */
static bool write_batch(writer *self, damage_lookout *lookout)
{
    const record *items[BATCH_RECORDS];
    queue_node *nodes[BATCH_RECORDS];
    size_t count = 0, refused = 0;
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
    const char *damage = damage_look(lookout, false);
    bool stored = !damage && store_apply_all(db, items, count, &answers, &refused);
    if (!damage)
        damage = damage_was_met(db) ? db->why : damage_look(lookout, false);
    pthread_mutex_lock(&self->mutex);

    if (damage)
        writer_note_damage(self, damage);
    if (self->health.damaged) {
        answers_discard(&answers);
        return false;
    }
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
    writer_wake(self);
    return true;
}

static void run_job(writer *self)
{
    lent_job *job = self->job;
    store *db = self->writes.db;
    store_set_limits(db, self->limits);
    answer_list answers = {0};
    job->is_running = true;
    pthread_mutex_unlock(&self->mutex);
    job->succeeded = job->run(job->context, db, &answers);
    pthread_mutex_lock(&self->mutex);
    memcpy(job->why, db->why, sizeof job->why);
    answers_move(&self->answers, &answers);
    self->job = NULL;
    pthread_cond_signal(&self->job_done);
    writer_wake(self);
}

static void note_fault(writer *self, unsigned tries)
{
    const store *db = self->writes.db;
    if (self->health.damaged || (db->failure == SQLITE_BUSY && tries < LOCK_IS_FAULT_AFTER_TRIES))
        return;
    bool is_news = self->commands || strcmp(db->why, self->health.fault) != 0;
    fail_commands(self, db->why);
    /* Only a write can show that a fault has cleared, so with none waiting none is claimed. */
    snprintf(self->health.fault, sizeof self->health.fault, "%s",
             self->writes.queue.first ? db->why : "");
    if (is_news)
        writer_wake(self);
}

void *writer_write_loop(void *context)
{
    writer *self = context;
    const record_queue *queue = &self->writes.queue;
    int64_t due_ms = 0;
    unsigned failures = 0;
    damage_lookout lookout = self->watch.lookout;
    pthread_mutex_lock(&self->mutex);
    while (!self->health.damaged &&
           (!self->stopping || (queue->first && thread_now_ms() < self->stop_by_ms))) {
        if (self->job && !self->refuses_jobs)
            run_job(self);
        bool hurry = self->stopping || self->awaited || queue->count >= BATCH_RECORDS;
        if (!queue->first && !self->writes.db->is_rating) {
            failures = 0;
            if (!self->stopping && !self->health.damaged)
                pthread_cond_wait(&self->writes.work, &self->mutex);
        } else if (thread_now_ms() < due_ms && (failures || !hurry)) {
            struct timespec due = {(time_t)(due_ms / 1000), (long)(due_ms % 1000) * 1000000};
            pthread_cond_clockwait(&self->writes.work, &self->mutex, CLOCK_MONOTONIC, &due);
        } else if (write_batch(self, &lookout)) {
            failures = 0;
            int64_t earliest_ms = thread_now_ms() - COMMITS_IN_A_BURST * COMMIT_EVERY_MS;
            int64_t latest_ms = thread_now_ms();
            due_ms = MIN(MAX(due_ms, earliest_ms), latest_ms) + COMMIT_EVERY_MS;
        } else {
            note_fault(self, ++failures);
            due_ms = thread_now_ms() + RETRY_MS;
        }
    }
    if (self->health.damaged) {
        fail_commands(self, self->health.fault);
        writer_wake(self);
    }
    bool all_stored = !queue->first && !self->given_up && !self->health.damaged;
    pthread_mutex_unlock(&self->mutex);
    if (all_stored)
        store_close_races(self->writes.db);
    return NULL;
}

void *writer_read_loop(void *context)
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
        if (damage_was_met(self->reads.db))
            writer_note_damage(self, self->reads.db->why);
        answers_move(&self->answers, &self->reads.db->deferred);
        queue_remove(queue, NULL);
        writer_wake(self);
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}
