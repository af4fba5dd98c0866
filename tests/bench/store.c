/* Fills a state folder with a million laps by 50,000 drivers through the writer, then times the
 * store on it. store.sh goes on to time the programs.
 *
 *     time-store fill FOLDER [PERCENT] | time-store time FOLDER */
#include <semaphore.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "common/math/random.h"
#include "common/race/proof.h"
#include "server/import/import.h"
#include "server/store/read/listing.h"
#include "server/store/write/writer.h"
#include "tests/bench/bench.h"
#include "tests/bench/made_laps.h"
#include "tests/support/courses.h"

enum { LAPS = 1000000, DRIVERS = MADE_DRIVERS, REPEATS = 50, PROOF_TICKS = 6000 };

static char why[8192];
static import_track track;
static sem_t woken;
static uint32_t seed = 1, answered;

static void wake(void *context)
{
    (void)context;
    sem_post(&woken);
}

static void count(void *context, const record_answer *answer)
{
    (void)context;
    require(answer->ok, answer->message);
    answered += answer->kind == ANSWER_LAP;
}

static store *open_folder(const char *folder)
{
    store *db = store_open(folder, STORE_OWN, why, sizeof why);
    require(db && import_resolve(db, "club", NULL, &track, why, sizeof why), why);
    return db;
}

static writer *start(store *db)
{
    writer *saver = writer_start(db, &(writer_options){.wake = wake}, why, sizeof why);
    require(saver != NULL, why);
    answered = 0;
    return saver;
}

static void wait_for(writer *saver, uint32_t laps)
{
    while (answered < laps) {
        sem_wait(&woken);
        writer_drain(saver, count, NULL);
    }
}

static void fill(const char *folder, uint32_t percent)
{
    uint32_t laps = LAPS / 100 * percent, drivers = DRIVERS / 100 * percent;
    writer *saver = start(open_folder(folder));
    double began_ns = bench_cpu_ns();
    for (uint32_t lap = 0; lap < laps; lap++) {
        record item = made_lap(&seed, lap < drivers ? lap : random_below(&seed, drivers),
                               track.digest, 1700000000000 + lap * 1000LL);
        writer_submit(saver, &item);
        wait_for(saver, lap > 2000 ? lap - 2000 : 0);
    }
    wait_for(saver, laps);
    require(writer_stop(saver, 5000, NULL, NULL, why, sizeof why), why);
    printf("%-52s %8.1f us CPU a lap\n", "filling, without proofs",
           (bench_cpu_ns() - began_ns) / laps / 1e3);
}

static size_t make_proof(uint8_t *memory, const track_road *road)
{
    racer car;
    racer_init_for_run_up(&car, road, 0, (car_setup){0}, 1);
    proof_recorder recorder;
    proof_recorder_init(&recorder, memory, PROOF_MAX_BYTES);
    proof_begin(&recorder, &car);
    racer_input input = {0};
    for (int tick = 0; tick < PROOF_TICKS; tick++) {
        input.controls.steer =
            (int16_t)(input.controls.steer * 15 / 16 + random_between(&seed, -12, 12));
        proof_record(&recorder, &input);
    }
    return proof_finish(&recorder, &car);
}

/* At a real pace, so that batches are the size they would be. */
static void time_saving(const char *folder, uint32_t laps_a_second, bool autopilot)
{
    static uint8_t proof[PROOF_MAX_BYTES];
    test_course *club = test_course_load("club");
    writer *saver = start(open_folder(folder));
    uint32_t laps = laps_a_second * 8;
    double began_ns = bench_cpu_ns() - bench_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    for (uint32_t lap = 0; lap < laps; lap++) {
        record item = made_lap(&seed, random_below(&seed, DRIVERS), track.digest,
                               (int64_t)(bench_clock_ns(CLOCK_REALTIME) / 1e6));
        item.lap.autopilot = autopilot;
        item.payload = proof;
        item.payload_bytes = make_proof(proof, &club->road);
        writer_submit(saver, &item);
        usleep(1000000 / laps_a_second);
    }
    wait_for(saver, laps);
    double spent_ns = bench_cpu_ns() - bench_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns;
    printf("saving %2u laps a second with proofs, by %-12s %8.1f us CPU a lap\n", laps_a_second,
           autopilot ? "the pilot" : "people", spent_ns / laps / 1e3);
    require(writer_stop(saver, 5000, NULL, NULL, why, sizeof why), why);
    test_course_free(club);
}

static void time_listing(store *db, const char *what, listing_kind kind, listing_filter filter)
{
    filter.limit = 100;
    filter.public_only = true;
    double began_ns = bench_cpu_ns();
    for (int i = 0; i < REPEATS; i++) {
        json_t *rows = listing_rows(db, kind, &filter);
        require(json_array_size(rows) > 0, what);
        json_decref(rows);
    }
    printf("%-52s %8.2f ms CPU\n", what, (bench_cpu_ns() - began_ns) / REPEATS / 1e6);
}

static void time_reading(const char *folder)
{
    store *db = open_folder(folder);
    time_listing(db, "listing: top 100", LISTING_LEADERBOARD, (listing_filter){.track = "club"});
    time_listing(db, "listing: last 100", LISTING_LEADERBOARD,
                 (listing_filter){.track = "club", .offset = DRIVERS - 100});
    time_listing(db, "listing: one driver's rank", LISTING_LEADERBOARD,
                 (listing_filter){.driver = "car 31337"});
    time_listing(db, "listing: tracks", LISTING_TRACKS, (listing_filter){0});
    time_listing(db, "listing: 100 drivers", LISTING_DRIVERS, (listing_filter){0});
    time_listing(db, "listing: last 100 drivers", LISTING_DRIVERS,
                 (listing_filter){.offset = DRIVERS - 100});
    time_listing(db, "listing: latest 100 laps", LISTING_LAPS, (listing_filter){0});
    time_listing(db, "listing: a track's latest laps", LISTING_LAPS,
                 (listing_filter){.track = "club"});
    time_listing(db, "listing: a driver's laps", LISTING_LAPS,
                 (listing_filter){.driver = "car 31337"});

    record ask = {.kind = RECORD_QUERY_BOARD, .query = {.first_rank = 1, .rows = 100}};
    memcpy(ask.query.course, track.digest, sizeof track.digest);
    double began_ns = bench_cpu_ns();
    for (uint32_t i = 0; i < REPEATS; i++) {
        made_key(i * 997, ask.query.key);
        store_apply(db, &ask, count, NULL);
    }
    printf("%-52s %8.2f ms CPU\n", "a player's query: top 100 and own rank",
           (bench_cpu_ns() - began_ns) / REPEATS / 1e6);
    store_close(db);
}

int main(int argc, char **argv)
{
    require(argc >= 3 && sodium_init() >= 0,
            "usage: time-store fill FOLDER [PERCENT] | time FOLDER");
    sem_init(&woken, 0, 0);
    if (strcmp(argv[1], "fill") == 0) {
        fill(argv[2], argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 10) : 100);
        return EXIT_SUCCESS;
    }
    time_reading(argv[2]);
    /* On a folder that is used again, the same laps would no longer be personal bests. */
    seed = randombytes_random();
    time_saving(argv[2], 20, false);
    time_saving(argv[2], 80, false);
    time_saving(argv[2], 80, true);
    return EXIT_SUCCESS;
}
