/* What must hold however a car is driven, on seeded courses. The witness here keeps its own account
 * of where each car has been, from positions and the road alone. */
#include "common/math/angle.h"
#include "tests/cross/rowdy.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#include <string.h>

#define SECOND TICKS_PER_SECOND
#define CARS 6
#define RAGGED_STATIONS 24
#define NEVER (-1000000)

/* Unlike ck_assert, this costs nothing while it holds. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %u, tick %d: %s", self->seed, self->tick, #condition);              \
    } while (0)

typedef struct {
    uint32_t seed;
    int tick;
    int64_t travelled_m_q16, furthest_m_q16; /* From the line where the first lap begins. */
    int64_t fair_m_q16;                      /* Where it last was on the road, and not resetting. */
    road_place place;
    int laps, lap_began, last_incident, last_offence;
    int clean_laps, resets, barrier_hits;
} witness;

static rig *rig_for(uint32_t seed, bool contact)
{
    unsigned features = seed % 4;
    int length_m = (features & TEST_COURSE_CROSSOVER ? 900 : 400) + (int)(seed * 137 % 600);
    return rig_on(test_course_random(seed, length_m, features), contact);
}

static witness witness_of(const racer *placed, const track_road *road, uint32_t seed)
{
    int64_t start_m_q16 = placed->place.distance_m_q16 - road->length_m_q16;
    return (witness){.seed = seed,
                     .place = placed->place,
                     .travelled_m_q16 = start_m_q16,
                     .furthest_m_q16 = start_m_q16,
                     .fair_m_q16 = start_m_q16,
                     .last_incident = NEVER,
                     .last_offence = NEVER};
}

static void watch_movement(witness *self, const racer *driven, const track_road *road,
                           uint32_t events)
{
    bool was_reset = events & RACER_WAS_RESET;
    road_place place = road_follow(road, was_reset ? driven->place.sample : self->place.sample,
                                   driven->car.x_m_q16, driven->car.z_m_q16);
    int32_t moved_m_q16 = road_gap_m_q16(road, self->place.distance_m_q16, place.distance_m_q16);
    if (was_reset && moved_m_q16 > 0)
        moved_m_q16 -= road->length_m_q16;
    REQUIRE(was_reset || fixed_abs(moved_m_q16) < to_q16(12));
    self->place = place;
    self->travelled_m_q16 += moved_m_q16;
    if (self->travelled_m_q16 > self->furthest_m_q16)
        self->furthest_m_q16 = self->travelled_m_q16;
    REQUIRE(!was_reset || self->travelled_m_q16 < self->fair_m_q16);
    if (road_beyond_edge_m_q16(road, &place) < to_q16(2.2) && driven->reset_ticks == 0)
        self->fair_m_q16 = self->travelled_m_q16 + to_q16(3);
    REQUIRE(racer_distance_m_q16(driven, road) == self->travelled_m_q16);
    REQUIRE(fixed_abs(place.offset_m_q16) + CAR_HALF_WIDTH_M_Q16 / 2 <
            road_barrier_m_q16(road, &place, road_side_of(&place)));
}

/* Returns the events. */
static uint32_t watch(witness *self, const race_field *field, uint32_t seat)
{
    const racer *driven = &field->racers[seat];
    const racer_report *report = &field->reports[seat];
    /* Wheels are judged where they were as the tick began. */
    bool was_off = road_beyond_edge_m_q16(field->road, &self->place) > to_q16(1.75);
    self->tick++;
    watch_movement(self, driven, field->road, report->events);
    if (was_off || driven->reset_ticks > 0)
        self->last_offence = self->last_incident = self->tick;
    if (report->events & (RACER_HIT_CAR | RACER_HIT_BARRIER))
        self->last_incident = self->tick;
    self->resets += (report->events & RACER_WAS_RESET) != 0;
    self->barrier_hits += (report->events & RACER_HIT_BARRIER) != 0;

    if (report->events & RACER_LAP_DONE) {
        const lap_result *lap = &report->lap;
        self->laps++;
        self->clean_laps += lap_is_for_board(lap->faults);
        REQUIRE(fabs(lap->lap_ms - (self->tick - self->lap_began) * 1000.0 / SECOND) < 17.5);
        REQUIRE(!lap_is_valid(lap->faults) || self->last_offence <= self->lap_began);
        REQUIRE(!lap_is_for_board(lap->faults) ||
                self->last_incident < self->lap_began - 5 * SECOND);
    }
    if (report->events & RACER_LAP_STARTED)
        self->lap_began = self->tick;
    /* No lap is gained, and none is lost. */
    REQUIRE(self->laps ==
            (self->furthest_m_q16 < 0 ? 0 : self->furthest_m_q16 / field->road->length_m_q16));
    REQUIRE(driven->lap.completed == self->laps);
    return report->events;
}

static void check_wire(const witness *self, const racer *driven, const track_road *road)
{
    uint8_t wire[RACER_MAX_WIRE_BYTES];
    racer copy;
    REQUIRE(racer_read(&copy, road, wire, racer_write(driven, wire)));
    REQUIRE(memcmp(&copy, driven, sizeof copy) == 0);
}

/* Frees the rig. */
static void race_rowdily(rig *self, uint32_t seed, witness *totals)
{
    rowdy drivers[CARS];
    witness witnesses[CARS];
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        racer_init_on_grid(&placed, self->road, seat, CAR_WINGS(20, (int32_t)seat * 8), seed, 9,
                           true);
        field_place(&self->field, seat, seat, &placed);
        drivers[seat] = rowdy_driver(seed * CARS + seat, 2 * SECOND << seat);
        witnesses[seat] = witness_of(&placed, self->road, seed);
    }
    for (int tick = 0; tick < 150 * SECOND; tick++) {
        for (uint32_t seat = 0; seat < CARS; seat++)
            self->controls[seat] = rowdy_drive(&drivers[seat], &self->line, &self->field, seat);
        rig_run(self, 1, 0);
        for (uint32_t seat = 0; seat < CARS; seat++) {
            if (watch(&witnesses[seat], &self->field, seat) || tick % 16 == 0)
                check_wire(&witnesses[seat], &self->field.racers[seat], self->road);
        }
    }
    for (uint32_t seat = 0; seat < CARS; seat++) {
        totals->laps += witnesses[seat].laps;
        totals->clean_laps += witnesses[seat].clean_laps;
        totals->resets += witnesses[seat].resets;
        totals->barrier_hits += witnesses[seat].barrier_hits;
    }
    rig_free(self);
}

START_TEST(no_mischief_gains_a_lap_or_a_board_time_or_leaves_the_barriers)
{
    witness totals = {0};
    for (uint32_t seed = 1; seed <= rig_seeds(12); seed++)
        race_rowdily(rig_for(seed, true), seed, &totals);
    ck_assert_int_gt(totals.clean_laps, 10);
    ck_assert_int_gt(totals.laps - totals.clean_laps, 50);
    ck_assert_int_gt(totals.resets, 50);
    ck_assert_int_gt(totals.barrier_hits, 50);
}
END_TEST

/* Carries the car along the road at 30 m/s to `goal_m` from the first line, at a share of the way
 * from the centre line to the barrier: it is still racer_step that moves and judges it. */
static void carry(rig *self, witness *account, double goal_m, double share)
{
    racer *driven = &self->field.racers[0];
    double direction = to_q16(goal_m) > account->travelled_m_q16 ? 1 : -1;
    for (int ticks = 0; direction * (double)(to_q16(goal_m) - account->travelled_m_q16) > 0;
         ticks++) {
        ck_assert(ticks < 300 * SECOND);
        road_place place = driven->place;
        double room_m =
            from_q16(road_barrier_m_q16(self->road, &place, share < 0 ? ROAD_LEFT : ROAD_RIGHT));
        double aside_m = fmax(fmin(share * room_m - from_q16(place.offset_m_q16), 1), -1);
        road_point aim = road_point_at(self->road, place.distance_m_q16 + to_q16(2 * direction),
                                       place.offset_m_q16 + to_q16(aside_m));
        uint16_t yaw =
            angle_of(aim.x_m_q16 - driven->car.x_m_q16, aim.z_m_q16 - driven->car.z_m_q16);
        driven->car.yaw_q16 = (uint32_t)yaw << 16;
        driven->car.velocity_x_m_s_q16 = 30 * angle_sin_q16(yaw);
        driven->car.velocity_z_m_s_q16 = 30 * angle_cos_q16(yaw);
        rig_run(self, 1, 0);
        watch(account, &self->field, 0);
    }
}

static witness begin_alone(rig *self, uint32_t seed)
{
    racer placed;
    racer_init_for_run_up(&placed, self->road, 0, CAR_DEFAULT_SETUP, seed);
    field_place(&self->field, 0, 0, &placed);
    return witness_of(&placed, self->road, seed);
}

START_TEST(rocking_over_the_line_and_lapping_backwards_gain_nothing)
{
    for (uint32_t seed = 1; seed <= rig_seeds(4); seed++) {
        rig *self = rig_for(seed, false);
        witness account = begin_alone(self, seed);
        double length_m = from_q16(self->road->length_m_q16);
        for (int lap = 0; lap < 2; lap++) {
            for (int swing = 1; swing <= 8; swing++) {
                carry(self, &account, lap * length_m + swing * swing * 0.3, 0);
                carry(self, &account, lap * length_m - swing * swing * 0.3, 0);
            }
            ck_assert_int_eq(account.laps, lap);
        }
        carry(self, &account, -length_m - 10, 0);
        carry(self, &account, 2 * length_m - 1, 0);
        ck_assert_int_eq(account.laps, 1);
        carry(self, &account, 2 * length_m + 1, 0);
        ck_assert_int_eq(account.laps, 2);
        rig_free(self);
    }
}
END_TEST

START_TEST(crossing_the_line_anywhere_between_the_barriers_counts_the_lap)
{
    for (uint32_t seed = 1; seed <= rig_seeds(4); seed++) {
        rig *self = rig_for(seed, false);
        witness account = begin_alone(self, seed);
        double length_m = from_q16(self->road->length_m_q16);
        for (int lap = 1; lap <= 9; lap++) {
            double share = (lap - 5) / 4.0;
            carry(self, &account, lap * length_m - 80, 0);
            carry(self, &account, lap * length_m + 5, share);
            ck_assert_int_eq(account.laps, lap);
            ck_assert(fabs(share) < 1 || !lap_is_for_board(self->field.reports[0].lap.faults));
        }
        rig_free(self);
    }
}
END_TEST

/* Fires a car in any direction from anywhere, at twice its top speed. Returns how many hit. */
static int shoot_at_barriers(rig *self, uint32_t seed, int shots)
{
    int hits = 0;
    for (uint32_t random = seed; shots > 0; shots--) {
        double distance_m = random_below(&random, (uint32_t)self->road->length_m_q16 >> 16);
        racer placed = rig_racer(self->road, distance_m, 0, 119, (int)random_mix(random) >> 16);
        field_place(&self->field, 0, 0, &placed);
        witness account = witness_of(&placed, self->road, seed);
        for (int tick = 0; tick < SECOND; tick++) {
            rig_run(self, 1, 0);
            watch(&account, &self->field, 0);
            check_wire(&account, &self->field.racers[0], self->road);
        }
        hits += account.barrier_hits > 0;
        ck_assert_double_lt(plane_speed_m_s(&self->field.racers[0].car), 119);
    }
    return hits;
}

START_TEST(nothing_tunnels_through_a_barrier_or_gains_speed_from_it)
{
    for (uint32_t seed = 1; seed <= rig_seeds(4); seed++) {
        rig *self = rig_for(seed, false);
        ck_assert_int_gt(shoot_at_barriers(self, seed, 150), 100);
        rig_free(self);
    }
}
END_TEST

static void try_everything_on(test_course *made, uint32_t seed)
{
    witness totals = {0};
    rig *self = rig_on(made, true);
    ck_assert_int_gt(shoot_at_barriers(self, seed, (int)rig_seeds(100)), 0);
    race_rowdily(self, seed, &totals);
    ck_assert_int_gt(totals.resets, 0);
}

START_TEST(the_rules_hold_on_the_shortest_and_the_longest_course)
{
    try_everything_on(test_course_oval(70, 11), 1);
    try_everything_on(test_course_random(2, 29000, TEST_COURSE_HILLS), 2);
}
END_TEST

/* The same centre line with widths and run-offs that jump about, down to the least allowed. */
static test_course *made_ragged(test_course *smooth, uint32_t seed)
{
    static course_knot knots[COURSE_MAX_KNOTS];
    static uint8_t wire[COURSE_MAX_WIRE_BYTES];
    course_knot knot = course_first_knot(&smooth->course);
    for (uint32_t i = 0; i < smooth->course.knot_count; i++) {
        knots[i] = knot;
        course_next_knot(&smooth->course, i, &knot);
    }
    course_station stations[COURSE_PROFILES][RAGGED_STATIONS];
    course_profile profiles[COURSE_PROFILES];
    for (int profile = 0; profile < COURSE_PROFILES; profile++) {
        uint32_t least =
            profile < COURSE_RUNOFF_LEFT ? COURSE_MIN_WIDTH_M_Q3 : COURSE_MIN_RUNOFF_M_Q3;
        for (int i = 0; i < RAGGED_STATIONS; i++) {
            stations[profile][i].value_m_q3 =
                (uint8_t)(least + random_below(&seed, i % 3 ? 1 : 200));
            stations[profile][i].step_m = (uint8_t)(1 + random_below(&seed, 12));
        }
        profiles[profile] = (course_profile){stations[profile], RAGGED_STATIONS};
    }
    size_t wire_bytes = course_encode(knots, smooth->course.knot_count, profiles, wire);
    test_course_free(smooth);
    return test_course_from_wire(wire, wire_bytes);
}

START_TEST(the_rules_hold_between_ragged_barriers)
{
    for (uint32_t seed = 1; seed <= rig_seeds(2); seed++) {
        witness totals = {0};
        test_course *smooth =
            seed % 2 ? test_course_oval(120, 12) : test_course_random(seed, 500, 0);
        rig *self = rig_on(made_ragged(smooth, seed), true);
        ck_assert_int_gt(shoot_at_barriers(self, seed, 100), 50);
        race_rowdily(self, seed, &totals);
    }
}
END_TEST

/* One has a bend tighter than the road is wide, one a level crossover, and one hairpins. */
START_TEST(the_rules_hold_on_awkward_real_tracks)
{
    try_everything_on(test_course_load(test_data_path("tracks-csv/Shanghai.csv")), 1);
    try_everything_on(test_course_load(test_data_path("tracks-csv/Suzuka.csv")), 2);
    try_everything_on(test_course_load(test_data_path("tracks-csv/Norisring.csv")), 3);
}
END_TEST

SUITE(properties, no_mischief_gains_a_lap_or_a_board_time_or_leaves_the_barriers,
      rocking_over_the_line_and_lapping_backwards_gain_nothing,
      crossing_the_line_anywhere_between_the_barriers_counts_the_lap,
      nothing_tunnels_through_a_barrier_or_gains_speed_from_it,
      the_rules_hold_on_the_shortest_and_the_longest_course, the_rules_hold_between_ragged_barriers)
DATA_SUITE(real_properties, the_rules_hold_on_awkward_real_tracks)
