/* The rules of strategy, with pilots at the wheel. */
#include <stdlib.h>
#include <string.h>

#include "common/race/proof.h"
#include "common/race/replay.h"
#include "common/timing/pit_rules.h"
#include "tests/cross/rowdy.h"
#include "tests/support/effort.h"
#include "tests/support/suite.h"
#include "tests/unit/pilot/contest.h"

static const race_rules every_rule = {1, 1, 10, 10, 1};
static contest race;

static uint32_t seeds(uint32_t quick)
{
    return quick * test_effort("CHICANE_SEEDS", 1);
}

static outing *on_any_course(uint32_t seed)
{
    return outing_on(test_course_random(seed, (int)(400 + seed * 613 % 1500), seed % 2));
}

static void run_out(void)
{
    while (contest_step(&race))
        continue;
    ck_assert_uint_eq(race.keeper.running, 0);
}

START_TEST(a_full_field_of_mixed_classes_stops_on_one_lap_and_finishes)
{
    ck_assert(contest_all_stop_together(test_course_random(7, 900, TEST_COURSE_HILLS)));
}
END_TEST

static uint32_t race_ms(outing *on, uint32_t seed, pit_call call, int32_t call_lap)
{
    contest_begin(&race, on,
                  &(contest_entry){.rules.damage = 1,
                                   .cars = 1,
                                   .laps = 3,
                                   .kinds = 1U << seed % CAR_KINDS,
                                   .skill = seed * 37 % 101});
    const racer *car = &on->field.racers[0];
    race.crews_call = false;
    const track_road *road = on->field.road;
    int64_t call_m_q16 =
        (int64_t)call_lap * road->length_m_q16 + road->pit.entry_m_q16 - FIXED_Q16(100, 1);
    bool came_in = false;
    while (contest_step(&race)) {
        came_in |= racer_is_in_pit_lane(car);
        if (!came_in && racer_distance_m_q16(car, road) > call_m_q16)
            race.radio.orders[0] = pit_order_word((pit_order){.call = (uint8_t)call});
    }
    ck_assert(came_in == (call != PIT_STAY_OUT));
    ck_assert_uint_eq(race.keeper.sheet.raced[0].laps, 3);
    return contest_total_ms(&race, 0);
}

START_TEST(the_lane_always_costs_time_even_when_the_race_ends_in_it)
{
    for (uint32_t seed = 0; seed < seeds(12); seed++) {
        outing *on = on_any_course(seed);
        uint32_t on_track_ms = race_ms(on, seed, PIT_STAY_OUT, 0);
        for (int32_t lap = 0; lap < 3 && on->course->road.pit.length_m_q16; lap++)
            for (pit_call call = PIT_STOP; call <= PIT_DRIVE_THROUGH; call++)
                ck_assert_msg(race_ms(on, seed, call, lap) > on_track_ms, "seed %u", seed);
        outing_free(on);
    }
}
END_TEST

static void check_lane_rules(const racer *before, const racer *car, const track_road *road)
{
    int64_t gone_m_q16 = racer_distance_m_q16(car, road) - racer_distance_m_q16(before, road);
    int32_t into_m_q16 = road_gap_m_q16(road, road->pit.entry_m_q16, before->place.distance_m_q16);
    int32_t most_m_s_q16 = into_m_q16 < road->pit.limit_m_q16
                               ? fixed_max(before->pit.speed_m_s_q16, road->pit.limit_m_s_q16)
                               : road->pit.limit_m_s_q16;
    ck_assert(gone_m_q16 >= 0 && gone_m_q16 <= most_m_s_q16 / TICKS_PER_SECOND);
    ck_assert(!racer_is_solid(car));
}

static void check_wire(const racer *car, const track_road *road)
{
    uint8_t wire[RACER_MAX_WIRE_BYTES];
    racer read;
    ck_assert(racer_read(&read, road, wire, racer_write(car, wire)));
    ck_assert_mem_eq(&read, car, sizeof read);
}

static void check_proof(proof_recorder *proof, const race_field *field, uint32_t *proved)
{
    const racer_report *report = &field->reports[0];
    proof_record(proof, &field->inputs[0]);
    if (report->events & RACER_LAP_DONE) {
        lap_result lap;
        size_t size = proof_finish(proof, &field->racers[0]);
        ck_assert_int_eq(proof_verify(field->road, proof->memory, size, &lap), PROOF_OK);
        ck_assert_mem_eq(&lap, &report->lap, sizeof lap);
        ck_assert(!lap_is_for_board(lap.faults));
        ++*proved;
    }
    if (report->events & RACER_LAP_STARTED)
        proof_begin(proof, &field->racers[0]);
}

static void check_chunk(replay_recorder *recorder, const race_field *field)
{
    static replay_player player;
    uint8_t *chunk = recorder->writer.bytes;
    replay_open(&player, field->road, chunk, replay_take_chunk(recorder, field));
    while (replay_step(&player))
        continue;
    ck_assert_int_eq(player.status, REPLAY_OK);
}

START_TEST(no_controls_or_orders_beat_the_limit_or_spoil_a_proof)
{
    enum { CARS = 6 };
    static uint8_t chunk[REPLAY_MAX_CHUNK_BYTES], proof_memory[PROOF_MAX_BYTES];
    static replay_recorder recorder;
    uint32_t lane_ticks = 0, proved = 0;
    for (uint32_t seed = 0; seed < seeds(3); seed++) {
        outing *on = on_any_course(seed);
        race_field *field = &on->field;
        rowdy drivers[CARS];
        proof_recorder proof;
        uint32_t random = seed;
        contest_begin(&race, on, &(contest_entry){every_rule, CARS, 99, seed, 7, 0, {0}, 0});
        for (uint32_t seat = 0; seat < CARS; seat++)
            drivers[seat] = rowdy_driver(random_next(&random), 900);
        replay_recorder_init(&recorder, chunk);
        proof_recorder_init(&proof, proof_memory, sizeof proof_memory);
        while (race.tick < 20 * REPLAY_CHUNK_TICKS) {
            racer before[CARS];
            memcpy(before, field->racers, sizeof before);
            FOR_EACH_SEAT (seat, field->present) {
                race.controls[seat] = rowdy_drive(&drivers[seat], &on->line, field, seat);
                if (random_below(&random, 100) == 0)
                    race.radio.orders[seat] = (uint16_t)random_below(&random, 1 << PIT_ORDER_BITS);
            }
            radio_tell(&race.radio, field, race.tick, race.controls);
            replay_record(&recorder, field, race.controls, race.tick);
            contest_advance(&race);
            FOR_EACH_SEAT (seat, field->present)
                if (racer_is_in_pit_lane(&before[seat])) {
                    lane_ticks++;
                    check_lane_rules(&before[seat], &field->racers[seat], field->road);
                }
            check_wire(&field->racers[race.tick % CARS], field->road);
            check_proof(&proof, field, &proved);
            if (replay_chunk_is_due(&recorder))
                check_chunk(&recorder, field);
        }
        outing_free(on);
    }
    ck_assert(lane_ticks > 10000 && proved > 3);
}
END_TEST

static uint32_t penalty_for_a_jump_start(outing *on, bool serves)
{
    contest_begin(&race, on,
                  &(contest_entry){.rules.damage = 1, .cars = 1, .laps = 5, .skill = 90});
    race.crews_call = serves;
    for (int tick = 0; tick < 20; tick++) {
        race.controls[0] = (car_controls){.throttle = 255, .gear = 1};
        contest_advance(&race);
    }
    ck_assert_uint_eq(race.keeper.cars[0].stint.drive_throughs_owed, 1);
    run_out();
    ck_assert_uint_eq(race.keeper.cars[0].stint.stops, 0);
    return race.keeper.sheet.raced[0].penalty_ms;
}

START_TEST(a_jump_start_costs_a_drive_through_or_else_40_s)
{
    outing *on = outing_on(test_course_oval(400, 60));
    ck_assert_uint_eq(penalty_for_a_jump_start(on, true), 0);
    ck_assert_uint_eq(penalty_for_a_jump_start(on, false), 40000);
    outing_free(on);
}
END_TEST

START_TEST(a_crew_never_lets_the_tank_run_dry_and_an_empty_one_only_crawls)
{
    outing *on = outing_on(test_course_oval(400, 60));
    const racer *car = &on->field.racers[0];
    const contest_entry entry = {.rules.fuel = 20, .cars = 1, .laps = 16, .skill = 100};
    for (contest_begin(&race, on, &entry); contest_step(&race);)
        ck_assert_int_gt(car->condition.fuel, 0);
    /* 16 laps of 1,177 m, on tanks that last 7,500 m. */
    ck_assert_uint_eq(race.keeper.cars[0].stint.stops, 2);
    contest_begin(&race, on, &entry);
    race.crews_call = false;
    run_out();
    ck_assert_int_eq(car->condition.fuel, 0);
    ck_assert_int_le(car_speed_m_s_q16(&car->car), FIXED_Q16(13, 1));
    outing_free(on);
}
END_TEST

static void check_stops_are_made(uint32_t seed, uint32_t laps, uint32_t duration_s, uint8_t stops)
{
    outing *on = on_any_course(seed);
    contest_begin(&race, on,
                  &(contest_entry){.rules.pit_stops = stops,
                                   .cars = CAR_KINDS,
                                   .laps = laps,
                                   .duration_s = duration_s,
                                   .kinds = (1U << CAR_KINDS) - 1,
                                   .skill = 90});
    run_out();
    for (uint32_t seat = 0; seat < CAR_KINDS; seat++)
        ck_assert_uint_eq(race.keeper.cars[seat].stint.stops, stops);
    outing_free(on);
}

START_TEST(a_slow_class_makes_its_required_stops_before_a_fast_one_brings_out_the_flag)
{
    check_stops_are_made(12, 5, 0, 2);
    check_stops_are_made(29, 0, 553, 3);
}
END_TEST

START_TEST(every_third_cut_costs_a_drive_through_which_a_stop_does_not_serve)
{
    outing *on = outing_on(test_course_oval(400, 60));
    contest_begin(&race, on,
                  &(contest_entry){.rules.damage = 1, .cars = 1, .laps = 9, .skill = 90});
    timed_car *timed = &race.keeper.cars[0];
    for (uint32_t cut = 1; cut <= 5; cut++)
        ck_assert(pit_rules_punish(timed, &on->field.racers[0], 0, OFFENCE_CUT) == (cut == 3));
    race.crews_call = false;
    race.radio.orders[0] = pit_order_word((pit_order){.call = PIT_STOP});
    run_out();
    ck_assert_uint_eq(timed->stint.stops, 1);
    ck_assert_uint_eq(race.keeper.sheet.raced[0].penalty_ms, 40000);
    outing_free(on);
}
END_TEST

START_TEST(a_hard_hit_breaks_the_wing_at_that_end_and_a_stop_mends_it)
{
    car_state car;
    car_init(&car, CAR_DEFAULT_SETUP, 0);
    car_condition now = {.rules = rules_word((race_rules){.damage = 1})};
    condition_take_hit(&now, &car, &(contact_push){.velocity_z_m_s_q16 = FIXED_Q16(3, 1)});
    condition_take_hit(&now, &car, &(contact_push){.velocity_z_m_s_q16 = -FIXED_Q16(11, 1)});
    ck_assert_int_eq(now.damage[CAR_REAR], 0);
    ck_assert_int_eq(now.damage[CAR_FRONT], CONDITION_WHOLE / 2);
    ck_assert_int_eq(condition_trimmed(&now, car.setup).downforce_loss_q8[CAR_FRONT], 64);
    /* 2 s on the jacks, and half of 6 s. */
    ck_assert_int_eq(condition_service(&now, (pit_order){.repair = 1}), 5 * TICKS_PER_SECOND);
    ck_assert_int_eq(now.damage[CAR_FRONT], 0);
}
END_TEST

START_TEST(a_car_under_no_rule_cannot_be_given_fresh_softs)
{
    test_course *made = test_course_oval(400, 60);
    uint8_t wire[RACER_MAX_WIRE_BYTES];
    racer car;
    racer_init_for_run_up(&car, &made->road, 0, (car_setup){.kind = CAR_TOURING}, 1);
    check_wire(&car, &made->road);
    car.condition.tyres = TYRES_SOFT;
    ck_assert(!racer_read(&car, &made->road, wire, racer_write(&car, wire)));
    test_course_free(made);
}
END_TEST

SUITE(pits, a_full_field_of_mixed_classes_stops_on_one_lap_and_finishes,
      the_lane_always_costs_time_even_when_the_race_ends_in_it,
      no_controls_or_orders_beat_the_limit_or_spoil_a_proof,
      a_jump_start_costs_a_drive_through_or_else_40_s,
      a_crew_never_lets_the_tank_run_dry_and_an_empty_one_only_crawls,
      a_slow_class_makes_its_required_stops_before_a_fast_one_brings_out_the_flag,
      every_third_cut_costs_a_drive_through_which_a_stop_does_not_serve,
      a_hard_hit_breaks_the_wing_at_that_end_and_a_stop_mends_it,
      a_car_under_no_rule_cannot_be_given_fresh_softs)
