/* A server with no drivers, which saves made-up laps with proofs through the daemon's own writer
 * and fleet. It stands in for more cars than one machine can drive.
 *
 *     time-fleet FOLDER NAME CONNECTION LAPS LAPS_A_SECOND
 *
 * At 0 laps a second it goes as fast as it can. */
#include <sodium.h>
#include <unistd.h>

#include "common/math/random.h"
#include "server/fleet/fleet.h"
#include "server/import/import.h"
#include "tests/bench/bench.h"
#include "tests/bench/made_laps.h"

/* As for a lap of 100 s. Only a lap's own server reads its proof, to look for copies. Noise spares
 * this one that search, which would be spread over many machines. */
enum { PROOF_BYTES = 5400 };
enum { MOST_UNSAVED = 2000, POLL_US = 2000, STOP_MS = 600000 };

static char why[8192];
static fleet *_Atomic member;
static uint32_t saved;

static void wake(void *context)
{
    (void)context;
    if (member)
        fleet_wake(member);
}

static void count(void *context, const record_answer *answer)
{
    (void)context;
    require(answer->ok, answer->message);
    saved += answer->kind == ANSWER_LAP;
}

static void say(int priority, const char *line)
{
    (void)priority;
    fprintf(stderr, "%s\n", line);
}

static void rest(writer *saver)
{
    usleep(POLL_US);
    writer_drain(saver, count, NULL);
}

static void save_laps(writer *saver, const import_track *track, uint32_t laps,
                      uint32_t laps_a_second)
{
    static uint8_t proof[PROOF_BYTES];
    uint32_t seed = randombytes_random();
    double began_ns = bench_wall_ns();
    for (uint32_t lap = 0; lap < laps; lap++) {
        while (lap - saved > MOST_UNSAVED ||
               (laps_a_second && (bench_wall_ns() - began_ns) * laps_a_second < lap * 1e9))
            rest(saver);
        record item = made_lap(&seed, random_below(&seed, MADE_DRIVERS), track->digest,
                               (int64_t)(bench_clock_ns(CLOCK_REALTIME) / 1e6));
        /* Choosing which people's laps to compare is too slow for one server at such a pace. */
        item.lap.autopilot = laps_a_second > 0;
        randombytes_buf(proof, sizeof proof);
        item.payload = proof;
        item.payload_bytes = sizeof proof;
        writer_submit(saver, &item);
    }
    while (saved < laps)
        rest(saver);
}

int main(int argc, char **argv)
{
    require(argc == 6 && sodium_init() >= 0,
            "usage: time-fleet FOLDER NAME CONNECTION LAPS LAPS_A_SECOND");
    fleet_setup setup = {.state_dir = argv[1], .name = argv[2], .connection = argv[3], .log = say};
    require(!fleet_connection_fault(setup.connection), "a bad CONNECTION");
    static import_track track;
    store *db = store_open(setup.state_dir, STORE_OWN, why, sizeof why);
    require(db && fleet_prepare(&setup, db, why, sizeof why) &&
                import_resolve(db, "club", NULL, &track, why, sizeof why),
            why);
    writer *saver = writer_start(db, &(writer_options){.wake = wake}, why, sizeof why);
    require(saver != NULL, why);
    member = fleet_start(&setup, saver, why, sizeof why);
    require(member != NULL, why);
    save_laps(saver, &track, (uint32_t)strtoul(argv[4], NULL, 10),
              (uint32_t)strtoul(argv[5], NULL, 10));
    fleet_release_writer(member);
    require(writer_stop(saver, STOP_MS, NULL, NULL, why, sizeof why), why);
    fleet_stop(member, STOP_MS);
    return EXIT_SUCCESS;
}
