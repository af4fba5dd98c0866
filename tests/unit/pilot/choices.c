/* Whether strategy is a real choice, with equal pilots on real circuits; and whether a whole field
 * can stop together on any course. These take minutes, and print their figures. */
#include <glob.h>
#include <stdio.h>

#include "tests/support/suite.h"
#include "tests/unit/pilot/contest.h"

enum { PACK = 12, PACK_LAPS = 8, PACK_RACES = 4, FOLLOWING_TICKS = 36, RATE = 4 };

static const char *const circuits[] = {"tracks-csv/Monza.csv", "tracks-csv/Shanghai.csv",
                                       "tracks-csv/Silverstone.csv", "tracks-csv/Spa.csv",
                                       "tracks-csv/Suzuka.csv"};
enum { CIRCUITS = sizeof circuits / sizeof *circuits };

static contest race;

static outing *open_circuit(const char *name)
{
    printf("%-28s", name);
    return outing_on(test_course_load(test_data_path(name)));
}

static void begin_alone(outing *on, race_rules rules, uint32_t laps, tyre_compound tyres)
{
    contest_begin(&race, on,
                  &(contest_entry){.rules = rules,
                                   .cars = 1,
                                   .laps = laps,
                                   .skill = PILOT_MAX_SKILL,
                                   .start.tyres = (uint8_t)tyres});
    race.crews_call = false;
}

typedef struct {
    racer start;
    uint32_t ticks;
} straight;

/* The longest time for which a lone car is on the throttle and fast. */
static straight find_longest_straight(outing *on)
{
    straight longest = {0}, now = {0};
    begin_alone(on, (race_rules){.slipstream = 1}, 3, TYRES_NONE);
    while (contest_step(&race)) {
        if (race.controls[0].throttle < 200 || on->field.racers[0].lap.completed == 0)
            now = (straight){on->field.racers[0], 0};
        else if (++now.ticks > longest.ticks)
            longest = now;
    }
    return longest;
}

/* Seat 1 comes onto the straight as seat 0 did, a little later. This notes its speeds. */
static void run_down(outing *on, const straight *run, bool has_leader,
                     double km_h[ROAD_MAX_SAMPLES])
{
    begin_alone(on, racer_rules(&run->start), 9, TYRES_NONE);
    field_place(&on->field, 0, 1, &run->start);
    for (int tick = 0; tick < FOLLOWING_TICKS; tick++)
        contest_step(&race);
    timekeeper_seat(&race.keeper, 1, 2);
    field_place(&on->field, 1, 2, &run->start);
    pilot_init(&on->pilots[1], PILOT_MAX_SKILL, 1);
    if (!has_leader)
        field_remove(&on->field, 0);
    const racer *car = &on->field.racers[1];
    for (uint32_t tick = 0; tick < run->ticks; tick++) {
        contest_step(&race);
        km_h[car->place.sample] = car_speed_m_s_q16(&car->car) * 3.6 / FIXED_ONE_Q16;
    }
}

START_TEST(a_tow_gains_8_to_15_km_h_on_a_long_straight)
{
    for (size_t i = 0; i < CIRCUITS; i++) {
        outing *on = open_circuit(circuits[i]);
        straight run = find_longest_straight(on);
        double alone_km_h[ROAD_MAX_SAMPLES] = {0}, towed_km_h[ROAD_MAX_SAMPLES] = {0},
               gain_km_h = 0;
        run_down(on, &run, false, alone_km_h);
        run_down(on, &run, true, towed_km_h);
        for (size_t at = 0; at < ROAD_MAX_SAMPLES; at++)
            if (alone_km_h[at] > 0 && towed_km_h[at] - alone_km_h[at] > gain_km_h)
                gain_km_h = towed_km_h[at] - alone_km_h[at];
        printf("up to %.1f km/h faster than alone at the same place\n", gain_km_h);
        fflush(stdout);
        ck_assert_double_eq_tol(gain_km_h, 11.5, 3.5);
        outing_free(on);
    }
}
END_TEST

/* A pass counts once the car is a length clear. The first lap is only the grid sorting itself. */
static void count_overtakes(outing *on, race_rules rules, uint32_t seed, uint32_t counts[2])
{
    uint32_t behind[PACK];
    contest_begin(&race, on,
                  &(contest_entry){.rules = rules,
                                   .cars = PACK,
                                   .laps = PACK_LAPS,
                                   .skill = PILOT_MAX_SKILL,
                                   .seed = seed});
    for (uint32_t seat = 0; seat < PACK; seat++)
        behind[seat] = SEAT_BIT(seat) - 1;
    const race_field *field = &on->field;
    while (contest_step(&race))
        FOR_EACH_SEAT (seat, race.tick % 30 ? 0 : field->present)
            FOR_EACH_SEAT (other, behind[seat] & field->present)
                if (racer_distance_m_q16(&field->racers[seat], field->road) >
                    racer_distance_m_q16(&field->racers[other], field->road) + FIXED_Q16(5, 1)) {
                    behind[seat] ^= SEAT_BIT(other);
                    behind[other] ^= SEAT_BIT(seat);
                    counts[field->racers[seat].lap.completed > 0]++;
                }
}

START_TEST(slipstream_at_least_doubles_the_overtakes)
{
    for (size_t i = 0; i < CIRCUITS; i++) {
        outing *on = open_circuit(circuits[i]);
        uint32_t counts[2][2] = {0};
        for (uint8_t tows = 0; tows < 2; tows++)
            for (uint32_t seed = 1; seed <= PACK_RACES; seed++)
                count_overtakes(on, (race_rules){.slipstream = tows}, seed, counts[tows]);
        printf("overtakes on lap 1 and after: %u and %u without, %u and %u with\n", counts[0][0],
               counts[0][1], counts[1][0], counts[1][1]);
        fflush(stdout);
        ck_assert_uint_ge(counts[1][1], 2 * counts[0][1] + 1);
        outing_free(on);
    }
}
END_TEST

static uint32_t lap_ms_on(outing *on, tyre_compound tyres, uint32_t lap)
{
    begin_alone(on, (race_rules){.tyre_wear = 1}, lap, tyres);
    while (contest_step(&race))
        continue;
    return race.keeper.cars[0].last_lap_ms;
}

START_TEST(softs_are_quicker_at_first_and_slower_later)
{
    for (size_t i = 0; i < CIRCUITS; i++) {
        outing *on = open_circuit(circuits[i]);
        int32_t early_ms = (int32_t)(lap_ms_on(on, TYRES_SOFT, 2) - lap_ms_on(on, TYRES_HARD, 2));
        int32_t late_ms = (int32_t)(lap_ms_on(on, TYRES_SOFT, 12) - lap_ms_on(on, TYRES_HARD, 12));
        printf("softs less hards: %+d ms on lap 2, %+d ms on lap 12\n", early_ms, late_ms);
        fflush(stdout);
        ck_assert(early_ms < 0 && late_ms > 0);
        outing_free(on);
    }
}
END_TEST

/* Even stints on one compound, each with the fuel for it. */
static uint32_t race_ms_with(outing *on, uint32_t laps, uint32_t stops, tyre_compound tyres)
{
    const race_rules rules = {.tyre_wear = RATE, .fuel = 1};
    uint32_t stint_laps = (laps + stops) / (stops + 1);
    int32_t stint_m = (int32_t)stint_laps * (on->course->road.length_m_q16 >> 16);
    pit_order order = {PIT_STOP, (uint8_t)tyres, 0,
                       (uint8_t)(stint_m * 100 / condition_tank_m(rules) + 1)};
    contest_begin(
        &race, on,
        &(contest_entry){
            .rules = rules, .cars = 1, .laps = laps, .skill = PILOT_MAX_SKILL, .start = order});
    race.crews_call = false;
    const racer *car = &on->field.racers[0];
    while (contest_step(&race))
        if ((uint32_t)car->pit.stops < stops && car->lap.sector == 2 &&
            (uint32_t)car->lap.completed + 1 == laps * (uint32_t)(car->pit.stops + 1) / (stops + 1))
            race.radio.orders[0] = pit_order_word(order);
    ck_assert_uint_eq(race.keeper.cars[0].stint.stops, stops);
    return contest_total_ms(&race, 0);
}

static double best_race_s(outing *on, uint32_t laps, uint32_t stops)
{
    uint32_t best_ms = UINT32_MAX;
    for (tyre_compound tyres = TYRES_SOFT; tyres <= TYRES_HARD; tyres++) {
        uint32_t total_ms = race_ms_with(on, laps, stops, tyres);
        best_ms = total_ms < best_ms ? total_ms : best_ms;
    }
    return best_ms / 1000.0;
}

START_TEST(one_stop_wins_a_short_race_and_two_a_long_one_with_a_tie_between)
{
    for (size_t i = 0; i < CIRCUITS; i++) {
        outing *on = open_circuit(circuits[i]);
        uint32_t laps = 6;
        double one_s, two_s;
        ck_assert_double_lt(best_race_s(on, laps, 1), best_race_s(on, laps, 2));
        do {
            one_s = best_race_s(on, ++laps, 1);
            two_s = best_race_s(on, laps, 2);
        } while (one_s < two_s && laps < 30);
        printf("two stops first win over %u laps: %.1f s against %.1f s\n", laps, two_s, one_s);
        fflush(stdout);
        ck_assert(one_s >= two_s && one_s < two_s * 1.01);
        outing_free(on);
    }
}
END_TEST

START_TEST(a_full_field_stops_together_on_every_circuit)
{
    static const char *const folders[] = {"tracks-csv", "tracks-geojson", "tracks-osm"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char pattern[512];
        glob_t found;
        snprintf(pattern, sizeof pattern, "%s/*.%s", test_data_path(folders[i]),
                 i ? "geojson" : "csv");
        ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
        for (size_t at = 0; at < found.gl_pathc; at++)
            ck_assert_msg(contest_all_stop_together(test_course_load(found.gl_pathv[at])), "%s",
                          found.gl_pathv[at]);
        globfree(&found);
    }
}
END_TEST

START_TEST(a_full_field_stops_together_on_200_generated_courses)
{
    for (uint32_t seed = 0; seed < 200; seed++)
        ck_assert_msg(contest_all_stop_together(
                          test_course_random(seed, (int)(500 + seed * 977 % 5000), seed % 4)),
                      "seed %u", seed);
}
END_TEST

DATA_SUITE(choices, a_tow_gains_8_to_15_km_h_on_a_long_straight,
           slipstream_at_least_doubles_the_overtakes, softs_are_quicker_at_first_and_slower_later,
           one_stop_wins_a_short_race_and_two_a_long_one_with_a_tie_between,
           a_full_field_stops_together_on_every_circuit,
           a_full_field_stops_together_on_200_generated_courses)
