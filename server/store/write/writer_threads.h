/* What the writer's threads share with the calls of writer.h. */
#ifndef SERVER_STORE_WRITE_WRITER_THREADS_H
#define SERVER_STORE_WRITE_WRITER_THREADS_H

#include <pthread.h>
#include <time.h>

#include "server/store/files/damage.h"
#include "server/store/internal.h"
#include "server/store/write/queue.h"
#include "server/store/write/thread.h"
#include "server/store/write/writer.h"

enum {
    BATCH_RECORDS = 256,
    /* A commit costs as much as several laps, so a busy server shares it. Events wait for it. */
    COMMIT_EVERY_MS = 100,
    COMMITS_IN_A_BURST = 10, /* So that a quiet one does not wait. */
    RETRY_MS = 250,
    LOCK_WAIT_MS = 250,
    LOCK_IS_FAULT_AFTER_TRIES = 3, /* chicanectl's own short writes are no fault. */
    QUERY_QUEUE_BYTES = 4 << 20,
};

typedef struct {
    writer_job *run;
    void *context;
    bool is_running, succeeded;
    char why[RECORD_TEXT_SIZE];
} lent_job;

typedef struct {
    store *db;
    worker_thread thread;
    pthread_cond_t work;
    record_queue queue;
} lane;

struct writer {
    writer_options options;
    struct caller *callers;
    uint32_t last_ticket;
    struct {
        worker_thread thread;
        int stop_event;
        damage_lookout lookout; /* As at the start. A thread looks with a copy of its own. */
    } watch;
    pthread_mutex_t mutex; /* Of all that follows. Never held while the disk is used. */
    lane writes, reads;
    size_t commands; /* In the queue. */
    bool awaited;    /* The queue holds a record that must be committed at once. */
    lent_job *job;   /* NULL unless someone waits in writer_run. */
    pthread_cond_t job_done;
    bool refuses_jobs;
    answer_list answers;
    writer_health health;
    store_limits limits;
    atomic_bool stopping;
    bool given_up;
    int64_t stop_by_ms;
};

/* With the mutex held. */
void writer_wake(writer *self);
/* With the mutex held. From now on records only wait, to be spooled at the stop. */
void writer_note_damage(writer *self, const char *cause);

/* Each runs until the writer stops. Their context is the writer. */
void *writer_write_loop(void *context);
void *writer_read_loop(void *context);
void *writer_watch_loop(void *context);

#endif
