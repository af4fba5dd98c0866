/* What the driving model and its proofs cost, and how large they are. */
#include "common/race/pose.h"
#include "common/race/replay.h"
#include "tests/bench/bench.h"
#include "tests/unit/model/rig.h"

#include <string.h>

#define ROUNDS 15
#define RACE_TICKS (20 * REPLAY_CHUNK_TICKS)
#define HUNDRED_S_TICKS (100 * TICKS_PER_SECOND)

static uint8_t proof[PROOF_MAX_BYTES];
static uint8_t scratch[PROOF_MAX_BYTES];
static racer_input inputs[LAP_MAX_TICKS];
static car_controls race_controls[RACE_TICKS][FIELD_SEATS];
static volatile uint32_t sink;

/* The least time of several rounds, in ns. */
#define BEST_NS(result, ...)                                                                       \
    do {                                                                                           \
        (result) = INFINITY;                                                                       \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            double start_ns = bench_cpu_ns();                                                      \
            __VA_ARGS__;                                                                           \
            (result) = fmin(result, bench_cpu_ns() - start_ns);                                    \
        }                                                                                          \
    } while (0)

static void record_lap(const racer *start, uint32_t ticks)
{
    proof_recorder recorder;
    proof_recorder_init(&recorder, scratch, sizeof scratch);
    proof_begin(&recorder, start);
    for (uint32_t tick = 0; tick < ticks; tick++)
        proof_record(&recorder, &inputs[tick]);
    sink = (uint32_t)proof_finish(&recorder, start);
}

static void drive_lap(racer driven, const track_road *road, uint32_t ticks)
{
    racer_report report;
    for (uint32_t tick = 0; tick < ticks; tick++)
        sink = racer_step(&driven, road, &inputs[tick], &report);
}

static void measure_proof(const rig *self, int noise)
{
    lap_result lap;
    size_t size = rig_prove_lap(self, 1, noise, noise, proof, &lap);
    proof_player player;
    proof_open(&player, self->road, proof, size);
    const racer start = player.racer;
    while (proof_step(&player))
        inputs[player.tick - 1] = player.input;
    require(player.status == PROOF_OK, "the proof does not verify");

    double verify_ns, record_ns, step_ns;
    BEST_NS(verify_ns, sink = proof_verify(self->road, proof, size, &lap));
    BEST_NS(record_ns, record_lap(&start, player.ticks));
    BEST_NS(step_ns, drive_lap(start, self->road, player.ticks));
    printf("  +-%d  %6.1f  %11.0f  %13.2f  %16.0f  %14.0f\n", noise, lap.lap_ms / 1000.0,
           (double)size * HUNDRED_S_TICKS / player.ticks,
           verify_ns * HUNDRED_S_TICKS / player.ticks / 1e6, record_ns / player.ticks,
           step_ns / player.ticks);
}

static size_t run_race(race_field field, bool recorded)
{
    size_t bytes = 0;
    replay_recorder recorder;
    replay_recorder_init(&recorder, scratch);
    for (uint32_t tick = 0; tick < RACE_TICKS; tick++) {
        if (recorded)
            replay_record(&recorder, &field, race_controls[tick], tick);
        field_step(&field, race_controls[tick]);
        if (recorded && replay_chunk_is_due(&recorder))
            bytes += replay_take_chunk(&recorder, &field);
    }
    return bytes;
}

static void measure_race(rig *self, uint32_t cars)
{
    pilot drivers[FIELD_SEATS];
    field_init(&self->field, self->road, true);
    for (uint32_t seat = 0; seat < cars; seat++) {
        racer placed;
        racer_init_on_grid(&placed, self->road, seat, CAR_DEFAULT_SETUP, seat, 1, true);
        field_place(&self->field, seat, seat, &placed);
        pilot_init(&drivers[seat], seat * 37 % PILOT_MAX_SKILL, seat);
    }
    const race_field grid = self->field;
    for (uint32_t tick = 0; tick < RACE_TICKS; tick++) {
        for (uint32_t seat = 0; seat < cars; seat++)
            race_controls[tick][seat] =
                pilot_drive_in_field(&drivers[seat], &self->line, &self->field, seat);
        field_step(&self->field, race_controls[tick]);
    }
    double plain_ns, recorded_ns;
    size_t bytes = 0;
    BEST_NS(plain_ns, run_race(grid, false));
    BEST_NS(recorded_ns, bytes = run_race(grid, true));
    double car_ticks = (double)cars * RACE_TICKS;
    printf("%5u  %13.0f  %12.0f  %18.1f\n", cars, plain_ns / car_ticks, recorded_ns / car_ticks,
           (double)bytes / car_ticks * TICKS_PER_SECOND);
}

static void measure_views(const rig *self)
{
    enum { CALLS = 100 * FIELD_SEATS };
    const racer *racers = self->field.racers;
    double pose_ns, checksum_ns, write_ns;
    BEST_NS(pose_ns, for (int i = 0; i < CALLS; i++) sink =
                         racer_pose_of(&racers[i % FIELD_SEATS], self->road).course);
    BEST_NS(checksum_ns,
            for (int i = 0; i < CALLS; i++) sink = racer_checksum(&racers[i % FIELD_SEATS]));
    BEST_NS(write_ns, for (int i = 0; i < CALLS; i++) sink =
                          (uint32_t)racer_write(&racers[i % FIELD_SEATS], scratch));
    printf("pose %.0f ns, checksum %.0f ns, exact state %.0f ns and %u bytes\n", pose_ns / CALLS,
           checksum_ns / CALLS, write_ns / CALLS, sink);
}

/* An argument names a shipped track or a track file. */
int main(int argc, char **argv)
{
    rig *self = rig_on(argc > 1 ? test_course_load(argv[1])
                                : test_course_random(5, 4500, TEST_COURSE_HILLS),
                       true);
    puts("noise   lap s  bytes/100 s  verify ms/100 s  record ns/tick  step ns/tick");
    for (int noise = 0; noise <= 4; noise++)
        measure_proof(self, noise);
    puts(" cars  step ns/car  with replay  replay bytes/car-s");
    measure_race(self, 2);
    measure_race(self, 20);
    measure_race(self, FIELD_SEATS);
    measure_views(self);
    rig_free(self);
    return 0;
}
