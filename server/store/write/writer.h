/* The store as the daemon uses it: one thread writes in batches and another answers players'
 * queries, so that neither the tick nor a query waits for the disk. A third looks for
 * damage. All sleep when idle.
 * Call everything here from one thread, but for writer_health_read and writer_run. */
#ifndef SERVER_STORE_WRITE_WRITER_H
#define SERVER_STORE_WRITE_WRITER_H

#include "server/store/store.h"
#include "server/store/write/answers.h"

typedef struct writer writer;

enum { WRITER_QUEUE_BYTES = 64 << 20 };

typedef struct {
    /* Called on any thread when answers wait or the fault changes: wake the loop, and there
     * call writer_drain and look at the health. */
    void (*wake)(void *context);
    void *context;
    size_t queue_bytes; /* 0 for WRITER_QUEUE_BYTES. */
} writer_options;

/* Takes over `db` (STORE_OWN, after store_load), even on failure. The threads block all signals. */
writer *writer_start(store *db, const writer_options *options, char *why, size_t why_bytes);

/* The core's record hook; its context is the writer. */
record_hook writer_submit;
/* Hands over the answers that wait, and calls back for finished commands. */
void writer_drain(writer *self, answer_hook *hook, void *context);

/* Runs a command for which record_is_command(words[0]). `done` is called exactly once, from
 * writer_drain or writer_stop, with the admin socket's reply line (no newline). While the database
 * is locked or full the command fails with that cause. */
typedef void writer_reply(void *context, const char *json_line);
void writer_command(writer *self, const char *actor, size_t word_count, const char *const *words,
                    writer_reply *done, void *context);

/* Runs a job on the writing thread, between its commits, and waits for it. So the job's answers
 * reach the core in order with the rest. For one thread other than the loop's. */
typedef bool writer_job(void *context, store *db, answer_list *answers);
bool writer_run(writer *self, writer_job *job, void *context, char why[RECORD_TEXT_SIZE]);
/* From now on a job that has not begun fails. */
void writer_end_jobs(writer *self);

void writer_set_limits(writer *self, store_limits limits);

typedef struct {
    char fault[RECORD_TEXT_SIZE]; /* Empty while all is well. */
    bool damaged;                 /* The fault is for good: nothing more will be saved. */
    uint64_t queued_records, queued_bytes;
    /* Totals since the start. */
    uint64_t laps_saved, commits, failed_commits;
    uint64_t proofs_shed, records_lost; /* The queue was nearly full, or full. */
} writer_health;
void writer_health_read(writer *self, writer_health *health);

/* Stores what is queued, trying for at most `timeout_ms`, gives the last answers to `hook` (may be
 * NULL; it must submit nothing), and closes the store. What could not be stored is left in a file
 * that the next start reads. Returns false, with a line for the log, if it came to that. */
bool writer_stop(writer *self, uint32_t timeout_ms, answer_hook *hook, void *context, char *why,
                 size_t why_bytes);

#endif
