#include <semaphore.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/math/random.h"
#include "server/store/write/writer.h"
#include "tests/support/effort.h"
#include "tests/unit/store/fixture.h"

static writer *saver;
static sem_t woken;
static writer_health health;
static int saved, lost, boards;
static char why[PATH_MAX + 512], reply[512];

static void wake(void *context)
{
    (void)context;
    sem_post(&woken);
}

static void count(void *context, const record_answer *answer)
{
    (void)context;
    saved += answer->kind == ANSWER_LAP && answer->ok;
    lost += answer->kind == ANSWER_LAP && !answer->ok;
    boards += answer->kind == ANSWER_BOARD && answer->ok;
}

static void keep_reply(void *context, const char *line)
{
    (void)context;
    snprintf(reply, sizeof reply, "%s", line);
}

/* Afterwards `db` is a second connection, as an admin's shell would have. */
static void start(size_t queue_bytes)
{
    open_on_disk();
    sem_init(&woken, 0, 0);
    saver = writer_start(db, &(writer_options){wake, NULL, queue_bytes}, why, sizeof why);
    ck_assert_msg(saver, "%s", why);
    db = store_open(folder, STORE_EDIT, why, sizeof why);
}

/* Sleeps until woken, as the daemon does, so a missing wake-up hangs the test. */
#define wait_until(condition)                                                                      \
    while (!(condition)) {                                                                         \
        sem_wait(&woken);                                                                          \
        writer_drain(saver, count, NULL);                                                          \
        writer_health_read(saver, &health);                                                        \
    }

static void submit_laps(uint32_t laps)
{
    for (uint32_t i = 0; i < laps; i++) {
        record lap = lap_by("red", 30000 + i);
        give_proof(&lap, i);
        writer_submit(saver, &lap);
    }
}

static bool stop(void)
{
    return writer_stop(saver, 1000, count, NULL, why, sizeof why);
}

START_TEST(laps_wait_out_a_lock_while_queries_are_answered)
{
    start(0);
    query("BEGIN EXCLUSIVE");
    submit_laps(20);
    writer_command(saver, "root", 2, (const char *[]){"enrol", "blue"}, keep_reply, NULL);
    writer_submit(saver, &(record){.kind = RECORD_QUERY_BOARD});
    wait_until(boards == 1 && health.fault[0] && reply[0]);
    assert_contains(health.fault, "locked");
    assert_contains(reply, "\"ok\":false");
    ck_assert(saved == 0 && health.queued_records == 20);
    query("COMMIT");
    wait_until(saved == 20);
    ck_assert(!health.fault[0] && health.laps_saved == 20 && health.queued_bytes == 0);
    writer_command(saver, "root", 2, (const char *[]){"enrol", "green"}, keep_reply, NULL);
    wait_until(strstr(reply, "\"code\":"));
    ck_assert(stop());
    assert_rows("SELECT count(*), sum(has_proof) FROM lap_times", "20|20");
    assert_rows("SELECT name FROM drivers ORDER BY 1", "green red");
}
END_TEST

START_TEST(laps_wait_out_a_disk_that_takes_no_more)
{
    start(0);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, before.rlim_max});
    submit_laps(400);
    wait_until(health.fault[0]);
    ck_assert_int_lt(saved, 400);
    setrlimit(RLIMIT_FSIZE, &before);
    wait_until(saved == 400);
    ck_assert(stop() && !lost);
    assert_rows("SELECT count(*), sum(has_proof) FROM lap_times", "400|400");
    assert_rows("PRAGMA integrity_check", "ok");
}
END_TEST

START_TEST(a_full_queue_sheds_proofs_before_it_loses_times_and_says_so)
{
    start(40000);
    query("BEGIN EXCLUSIVE");
    submit_laps(100);
    writer_health_read(saver, &health);
    ck_assert(health.queued_bytes <= 40000 && health.proofs_shed > 0 && health.records_lost > 0);
    query("COMMIT");
    wait_until(saved + lost == 100);
    ck_assert(health.records_lost == (uint64_t)lost && stop());
    char expected[32];
    snprintf(expected, sizeof expected, "%d|%d", saved, saved - (int)health.proofs_shed);
    assert_rows("SELECT count(*), sum(has_proof) FROM lap_times", expected);
}
END_TEST

START_TEST(a_record_that_is_refused_holds_up_no_other)
{
    start(0);
    record stray = lap_by("blue", 30000);
    stray.lap.course[0] ^= 1;
    submit_laps(3);
    writer_submit(saver, &stray);
    writer_command(saver, "root", 2, (const char *[]){"void", "99"}, keep_reply, NULL);
    submit_laps(3);
    ck_assert(stop() && saved == 6 && lost == 1);
    assert_contains(reply, "there is no lap 99");
}
END_TEST

START_TEST(what_a_stop_cannot_save_is_saved_at_the_next_start)
{
    start(0);
    query("BEGIN EXCLUSIVE");
    submit_laps(20);
    ck_assert(!stop() && saved == 0);
    assert_contains(why, "20 records could not be saved yet");
    close_store();
    for (int again = 0; again < 2; again++) {
        open_on_disk();
        assert_rows("SELECT count(*), sum(has_proof) FROM lap_times", "20|20");
        close_store();
    }
}
END_TEST

START_TEST(damage_from_before_the_start_is_reported)
{
    open_on_disk();
    zero_first_page_of("imports_by_key");
    close_store();
    start(0);
    wait_until(health.damaged);
    assert_contains(health.fault, "integrity check");
    ck_assert(stop());
}
END_TEST

START_TEST(no_lap_is_called_saved_once_the_database_is_damaged)
{
    enum { EMPTIED, HALVED, REMOVED, LOG_REMOVED, PAGE_ZEROED, WAYS };
    char path[PATH_MAX], log[PATH_MAX];
    for (int way = 0; way < WAYS; way++) {
        folder[0] = '\0';
        health = (writer_health){0};
        saved = 0;
        start(0);
        submit_laps(2);
        wait_until(saved == 2);
        query("PRAGMA wal_checkpoint(TRUNCATE)");
        state_path(folder, STATE_DATABASE, path);
        state_path(folder, STATE_DATABASE "-wal", log);
        if (way == PAGE_ZEROED) {
            zero_first_page_of("imports_by_key");
            wait_until(health.damaged);
        } else {
            ck_assert_int_eq(way == EMPTIED  ? truncate(path, 0)
                             : way == HALVED ? truncate(path, 20480)
                                             : unlink(way == REMOVED ? path : log),
                             0);
        }
        submit_laps(3);
        reply[0] = '\0';
        writer_command(saver, "root", 1, (const char *[]){"sync"}, keep_reply, NULL);
        wait_until(health.damaged && reply[0]);
        assert_contains(reply, "the database is damaged");
        ck_assert(!stop() && saved == 2);
        assert_contains(why, "3 records could not be saved yet");
        close_store();
    }
}
END_TEST

START_TEST(a_vacuum_is_not_taken_for_damage)
{
    start(0);
    submit_laps(200);
    wait_until(saved == 200);
    query("PRAGMA wal_checkpoint(TRUNCATE)");
    submit_laps(1);
    wait_until(saved == 201);
    query("DELETE FROM proofs; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    submit_laps(1);
    wait_until(saved == 202);
    ck_assert(!health.damaged && stop());
}
END_TEST

START_TEST(the_spool_has_its_room_before_it_is_needed)
{
    start(1 << 20);
    char path[PATH_MAX];
    state_path(folder, "spool.reserve", path);
    struct stat facts;
    ck_assert(stat(path, &facts) == 0 && facts.st_blocks >= (1 << 20) / 512 && stop());
}
END_TEST

typedef struct {
    int64_t lap_id, lap_ms;
} receipt;

static void report(void *pipe_fd, const record_answer *answer)
{
    receipt told = {answer->lap.lap_id, answer->lap.lap_ms};
    if (answer->kind == ANSWER_LAP && answer->ok && write(*(int *)pipe_fd, &told, sizeof told) > 0)
        saved++;
}

static void save_until_killed(int pipe_fd, uint32_t round)
{
    start(0);
    for (uint32_t sent = 0;; sent++) {
        char name[16];
        snprintf(name, sizeof name, "car %u", sent % 50);
        record lap = lap_by(name, 30000 + random_mix(sent + (round << 20)) % 9000);
        lap.lap.set_unix_ms += (int64_t)round << 32;
        give_proof(&lap, sent + (round << 20));
        writer_submit(saver, &lap);
        while (sent - (uint32_t)saved > 600) {
            sem_wait(&woken);
            writer_drain(saver, report, &pipe_fd);
        }
    }
}

/* `make check-long` sets CHICANE_KILLS to 100. */
START_TEST(after_a_kill_every_lap_reported_saved_is_there_once)
{
    uint32_t kills = test_effort("CHICANE_KILLS", 3), seed = 1;
    size_t receipts = 0;
    open_on_disk();
    for (uint32_t round = 0; round < kills; round++) {
        close_store();
        int ends[2];
        ck_assert_int_eq(pipe(ends), 0);
        pid_t child = fork();
        if (child == 0)
            save_until_killed(ends[1], round);
        close(ends[1]);
        FILE *told = fdopen(ends[0], "r");
        ungetc(fgetc(told), told);
        usleep(random_below(&seed, 80000));
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        open_on_disk();
        for (receipt lap; fread(&lap, sizeof lap, 1, told) == 1; receipts++) {
            char sql[128];
            snprintf(sql, sizeof sql,
                     "SELECT lap_ms = %lld, has_proof FROM lap_times WHERE lap_id = %lld",
                     (long long)lap.lap_ms, (long long)lap.lap_id);
            assert_rows(sql, "1|1");
        }
        fclose(told);
    }
    ck_assert_uint_ge(receipts, kills);
    assert_rows("PRAGMA integrity_check", "ok");
    assert_rows("PRAGMA foreign_key_check", "");
    assert_rows("SELECT count(*) - count(DISTINCT set_at) FROM laps", "0");
    assert_rows("SELECT (SELECT sum(size) FROM bands) = count(*) FROM bests", "1");
    printf("%u kills, %zu laps reported saved, all found\n", kills, receipts);
}
END_TEST

SUITE(writer, laps_wait_out_a_lock_while_queries_are_answered,
      laps_wait_out_a_disk_that_takes_no_more,
      a_full_queue_sheds_proofs_before_it_loses_times_and_says_so,
      a_record_that_is_refused_holds_up_no_other,
      what_a_stop_cannot_save_is_saved_at_the_next_start, damage_from_before_the_start_is_reported,
      no_lap_is_called_saved_once_the_database_is_damaged, a_vacuum_is_not_taken_for_damage,
      the_spool_has_its_room_before_it_is_needed,
      after_a_kill_every_lap_reported_saved_is_there_once)
