/* Stored proofs must go on verifying, so what a step computes may change only with MODEL_VERSION.
 */
#include "common/math/angle.h"
#include "common/race/replay.h"
#include "common/track/shipped.h"
#include "tests/cross/rowdy.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#define CARS 12

/* No pilot: it may be improved at any time. */
static car_controls wander(const racer *self, const track_road *road, uint32_t *random,
                           uint32_t tick)
{
    int32_t turn = angle_turn(car_yaw(&self->car), road_heading(road, &self->place));
    int32_t steer = turn / 8 - self->place.offset_m_q16 / 8192 + random_between(random, -20, 20);
    car_controls controls = {.steer = (int16_t)steer,
                             .throttle = (uint8_t)random_between(random, 40, 200),
                             .brake = tick % 300 < 60 ? 200 : 0};
    car_shift_automatically(&self->car, &controls);
    return random_below(random, 3000) == 0 ? rowdy_any_bits(random) : controls;
}

START_TEST(the_model_and_its_formats_are_those_of_their_version)
{
    static uint8_t chunk[REPLAY_MAX_CHUNK_BYTES];
    rig *self = rig_on(test_course_oval(200, 40), true);
    replay_recorder recorder;
    replay_recorder_init(&recorder, chunk);
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        racer_init_on_grid(&placed, self->road, seat, CAR_WINGS((int32_t)seat * 3, 20), seat, 9,
                           true);
        field_place(&self->field, seat, seat, &placed);
    }
    uint32_t hash = 0;
    uint32_t events = 0;
    for (uint32_t tick = 0, random = 1; tick < 12 * REPLAY_CHUNK_TICKS; tick++) {
        for (uint32_t seat = 0; seat < CARS; seat++)
            self->controls[seat] = wander(&self->field.racers[seat], self->road, &random, tick);
        replay_record(&recorder, &self->field, self->controls, tick);
        rig_run(self, 1, 0);
        for (uint32_t seat = 0; seat < CARS; seat++)
            events |= self->field.reports[seat].events;
        if (replay_chunk_is_due(&recorder))
            hash = random_hash_bytes(hash, chunk, replay_take_chunk(&recorder, &self->field));
    }
    const uint32_t wanted = RACER_LAP_DONE | RACER_WAS_RESET | RACER_HIT_CAR | RACER_HIT_BARRIER;
    ck_assert_uint_eq(events & wanted, wanted);
    ck_assert_msg(
        MODEL_VERSION == 1 && hash == 4136855118U,
        "the car, the road or a format has changed: after a release, raise MODEL_VERSION; "
        "then note the new hash here, %u",
        hash);
    rig_free(self);
}
END_TEST

/* Its lanes and its steps, but no pilot, crew or wake: proofs record what those decided. */
START_TEST(the_other_cars_and_the_rules_are_those_of_their_version)
{
    const race_rules rules = {.slipstream = 1, .damage = 1, .tyre_wear = 20, .fuel = 20};
    rig *self = rig_on(test_course_oval(200, 40), true);
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        car_setup setup = {.front_wing = 20, .rear_wing = 30, .kind = (uint8_t)(seat % CAR_KINDS)};
        racer_init_on_grid(&placed, self->road, seat, setup, seat, 9, true);
        placed.condition.rules = rules_word(rules);
        placed.pit.box = (int32_t)seat;
        condition_service(&placed.condition, (pit_order){.tyres = TYRES_SOFT, .fuel_percent = 9});
        field_place(&self->field, seat, seat, &placed);
    }
    uint32_t hash = 0, events = 0;
    for (uint32_t tick = 0, random = 1; tick < 24 * REPLAY_CHUNK_TICKS; tick++) {
        for (uint32_t seat = 0; seat < CARS; seat++) {
            self->controls[seat] = wander(&self->field.racers[seat], self->road, &random, tick);
            self->controls[seat].radio = (uint16_t)random_mix(tick / 64 + seat);
        }
        rig_run(self, 1, 0);
        events |= self->field.reports[tick % CARS].events | self->field.reports[0].events;
        hash = random_mix(hash) ^ field_checksum(&self->field);
    }
    for (int track = 0; track < SHIPPED_COURSES; track++) {
        test_course *made = test_course_load(shipped_courses[track].name);
        hash = random_mix(hash) ^
               (uint32_t)(made->road.pit.entry_m_q16 + made->road.pit.lane_offset_m_q16);
        test_course_free(made);
    }
    ck_assert(events & RACER_PIT_STOP_DONE);
    ck_assert_msg(hash == 1260619236U, "a car, a rule or a pit lane has changed: the hash is %u",
                  hash);
    rig_free(self);
}
END_TEST

SUITE(version, the_model_and_its_formats_are_those_of_their_version,
      the_other_cars_and_the_rules_are_those_of_their_version)
