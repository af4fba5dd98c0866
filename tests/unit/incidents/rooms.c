/* Rooms that look after themselves, and what becomes of a verdict. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/math/random.h"
#include "server/proofs/incidents.h"
#include "tests/support/effort.h"
#include "tests/support/scratch.h"
#include "tests/unit/incidents/meddling.h"

#define PILOTS 5
#define RACE(more) "[room a]\ntracks = club\nsessions = race 3laps\n" more

static bool check_race(void *context, const store_race *race)
{
    rig *self = context;
    auditor audit = {0};
    ck_assert_msg(audit_race(&audit, race) == AUDIT_VERIFIED, "%s", audit.why);
    self->data = incidents_of_replay(&audit, race);
    audit_close(&audit);
    return true;
}

/* The race verifies, and its replay gives the incidents that were stored. */
static void assert_one_truth(rig *self)
{
    json_decref(self->data);
    ck_assert_int_eq(store_visit_races(self->db, 1, false, check_race, self), STORE_FOUND);
    ck_assert_uint_eq(
        json_array_size(self->data),
        strtoul(rig_sql(self, "select count(*) from incidents where race_id = 1"), NULL, 10));
    for (size_t i = 0; i < json_array_size(self->data); i++) {
        const json_t *row = json_array_get(self->data, i);
        char expected[200];
        snprintf(expected, sizeof expected, "%lld|%s|%s",
                 (long long)json_integer_value(json_object_get(row, "at_ms")),
                 json_string_value(json_object_get(row, "driver")),
                 json_string_value(json_object_get(row, "reason")));
        ck_assert_str_eq(
            rig_sql(self, "select at_ms, driver, reason from incidents where incident_id = %zu",
                    10001 + i),
            expected);
    }
}

static bool check_lap(void *context, const store_lap *lap)
{
    auditor audit = {0};
    ck_assert_msg(audit_lap(&audit, lap) == AUDIT_VERIFIED, "%s", audit.why);
    audit_close(&audit);
    ++*(int *)context;
    return true;
}

static int count_verified_laps(rig *self)
{
    int count = 0;
    store_visit_laps(self->db, 0, false, check_lap, &count);
    return count;
}

static const char *told_penalties(rig *self)
{
    return rig_sql(self, "select data ->> 'action', data ->> 'driver', data ->> 'penalty_ms' "
                         "from feed where data ->> 'type' = 'penalty' order by event_id");
}

/* A rammer soon wrecks itself and falls behind, so this one is put back among the field. */
static void ambush(rig *self, rig_driver *rammer, uint32_t random)
{
    for (rig_run(self, 12);
         rammer->member && !rammer->member->is_black_flagged && !self->drivers->flag;
         rig_run(self, 12)) {
        const racer *target = rig_car(&self->drivers[random_below(&random, PILOTS)]);
        double at_m = target->place.distance_m_q16 / 65536.0;
        if (at_m > 30)
            put(rammer, at_m - random_between(&random, 10, 25),
                (car_speed_m_s_q16(&target->car) >> 16) + random_between(&random, 3, 15));
    }
}

/* Five pilots, the fastest first so that they leave each other alone, and perhaps two vandals. */
static void race_among(const char *track, unsigned seed, bool vandals, long total_ms[PILOTS])
{
    char ini[PATH_MAX + 64], name[8];
    snprintf(ini, sizeof ini, "[room a]\ntracks = %s\nsessions = race 3laps\n", track);
    rig *self = rig_open(ini);
    for (unsigned i = 0; i < PILOTS; i++) {
        snprintf(name, sizeof name, "p%u", i);
        rig_join(self, name, "")->skill = 70 - seed % 23 - 10 * i;
    }
    rig_driver *rammer = rig_join(self, "rammer", ""), *stray = rig_join(self, "stray", "");
    rammer->skill = 100;
    rammer->meddle = vandals ? ram : NULL;
    start(self, self->drivers);
    if (vandals) {
        put(stray, 400 + 3 * seed, -1);
        stray->meddle = keep_to_the_middle;
        stray->top_speed_m_s = 12;
        if (seed % 2 == 0)
            ambush(self, rammer, seed);
    } else {
        rig_drop(rammer, true);
        rig_drop(stray, true);
    }
    RIG_UNTIL(self, 900, rig_is_in(self->drivers, SESSION_RACE, ROOM_RESULTS));
    for (int i = 0; i < PILOTS; i++) {
        ck_assert_str_eq(
            rig_sql(self, "select laps, penalty_ms, status from race_results where driver = 'p%d'",
                    i),
            "3|0|finished");
        total_ms[i] = strtol(
            rig_sql(self, "select total_ms from race_results where driver = 'p%d'", i), NULL, 10);
    }
    if (vandals) {
        printf("%s: %s\n", track,
               rig_sql(self,
                       "select driver, status, (select count(*) from incidents where at_fault = "
                       "r.driver) from race_results r where driver not glob 'p?'"));
        ck_assert_int_eq(stray->refusal, REFUSAL(KICKED));
        ck_assert_str_eq(rig_sql(self, "select status from race_results where driver = 'stray'"),
                         "disqualified");
        ck_assert_int_eq(rig_join(self, "stray", "")->refusal, REFUSAL(KICKED));
        assert_one_truth(self);
    }
    rig_close(self);
}

START_TEST(five_pilots_lose_little_to_a_rammer_and_a_wrong_way_driver)
{
    unsigned long races = test_effort("CHICANE_SEEDS", 6) / 6; /* Each takes a while. */
    static const char *const files[] = {"tracks-csv/Norisring.csv", "tracks-csv/BrandsHatch.csv",
                                        "tracks-csv/Suzuka.csv"};
    long worst_ms = 0;
    for (unsigned seed = 0; seed < races; seed++) {
        const char *track = seed / 2 % 4 ? test_data_path(files[seed / 2 % 4 - 1]) : "club";
        long alone_ms[PILOTS], beset_ms[PILOTS];
        race_among(track, seed, false, alone_ms);
        race_among(track, seed, true, beset_ms);
        for (int i = 0; i < PILOTS; i++) {
            printf(" %+ld ms", beset_ms[i] - alone_ms[i]);
            worst_ms = beset_ms[i] - alone_ms[i] > worst_ms ? beset_ms[i] - alone_ms[i] : worst_ms;
        }
        puts("");
        fflush(stdout);
    }
    ck_assert_int_lt(worst_ms, 3000);
}
END_TEST

START_TEST(twenty_clean_pilots_are_neither_warned_nor_removed)
{
    static const char *const files[] = {"tracks-csv/Spa.csv", "tracks-csv/Shanghai.csv",
                                        "tracks-csv/Suzuka.csv", "tracks-geojson/mc-1929.geojson"};
    for (size_t round = 0; round < (getenv("CHICANE_SEEDS") ? 5U : 1U); round++) {
        char ini[PATH_MAX + 64], name[8];
        snprintf(ini, sizeof ini, "[room a]\ntracks = %s\nsessions = race 3laps\n",
                 round ? test_data_path(files[round - 1]) : "club");
        rig *self = rig_open(ini);
        for (unsigned i = 0; i < 20; i++) {
            snprintf(name, sizeof name, "p%u", i);
            rig_join(self, name, "")->skill = 40 + i * 37 % 60;
        }
        RIG_UNTIL(self, 900, rig_is_in(self->drivers, SESSION_RACE, ROOM_RESULTS));
        printf("incidents and blames among twenty: %s\n",
               rig_sql(self, "select count(*), count(at_fault) from incidents"));
        fflush(stdout);
        for (int i = 0; i < 20; i++) {
            ck_assert_ptr_nonnull(self->drivers[i].member);
            ck_assert_int_lt(conduct_of(&rig_room(self->drivers)->head.place->conduct,
                                        self->drivers[i].member->key, self->unix_ms),
                             CONDUCT_WARNED);
        }
        assert_one_truth(self);
        rig_close(self);
    }
}
END_TEST

START_TEST(repeated_blame_brings_a_warning_then_the_black_flag)
{
    rig *self = rig_open(RACE(""));
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    start(self, red);
    shunt(self, red, blue);
    ck_assert_str_eq(blue->said, "Race control: red ran into the car ahead. You may /protest.");
    shunt(self, red, blue);
    ck_assert_ptr_nonnull(strstr(red->said, "Warning"));
    shunt(self, red, blue);
    shunt(self, red, blue);
    rig_run(self, 1);
    ck_assert_int_eq(red->flag, CHICANE__FLAG__FLAG_BLACK);
    RIG_UNTIL(self, 4, !red->member);
    rig_admin(self, "next");
    ck_assert_str_eq(rig_sql(self, "select sum(disqualified) from decisions"), "1");
    rig_admin(
        self, "overturn %ld nobody",
        strtol(rig_sql(self, "select incident_id from incidents where black_flag"), NULL, 10));
    ck_assert_str_eq(told_penalties(self), "disqualify|red|0;reinstate|red|0");
    rig_close(self);
}
END_TEST

START_TEST(in_a_league_a_verdict_is_advice_that_stewards_review)
{
    rig *self = rig_open(RACE("race_control = advice\ncontact_penalty = 5s\n[room b]\ntracks = "
                              "club\nleast_safety = 45\n"));
    rig_driver *red = rig_join(self, "red", "a"), *blue = rig_join(self, "blue", "a");
    rig_say(red, "/protest");
    ck_assert_ptr_nonnull(strstr(red->said, "no incident"));
    start(self, red);
    shunt(self, red, blue);
    ck_assert(rig_car(blue)->lap.faults & LAP_CONTACT);
    rig_say(red, "/protest he was crawling");
    red->meddle = blue->meddle = NULL;
    red->top_speed_m_s = blue->top_speed_m_s = 0;
    RIG_UNTIL(self, 400, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    assert_one_truth(self);
    const char *row = "select kind, driver, other, at_fault, reason, protested, review from "
                      "incidents where incident_id = 10001";
    const char *sums = "select driver, penalty_ms, safety < 45 from race_results join ratings "
                       "using (driver) order by 1";
    ck_assert_str_eq(rig_sql(self, "%s", row), "contact|red|blue|red|ran into the car ahead|1|");
    ck_assert_str_eq(rig_sql(self, "%s", sums), "blue|0|0;red|5000|1");
    ck_assert_int_eq(rig_join(self, "red", "b")->refusal, REFUSAL(NOT_ENTERED));

    ck_assert_ptr_nonnull(strstr(rig_admin(self, "overturn 10001 green"), "was not in incident"));
    rig_admin(self, "overturn 10001 blue far too slow // as ever");
    ck_assert_str_eq(rig_sql(self, "%s", row), "contact|red|blue|blue|far too slow|1|overturned");
    ck_assert_str_eq(rig_sql(self, "%s", sums), "blue|0|1;red|0|0");
    ck_assert_str_eq(told_penalties(self), "penalty|red|5000;penalty|red|-5000");
    rig_admin(self, "confirm 10001");
    ck_assert_str_eq(rig_sql(self, "%s", row), "contact|red|blue|blue|far too slow|1|overturned");
    ck_assert_str_eq(rig_join(self, "red", "b")->name, "red");
    rig_admin(self, "final 1");
    ck_assert_ptr_nonnull(strstr(rig_admin(self, "confirm 10001"), "final"));
    rig_close(self);
}
END_TEST

START_TEST(a_car_that_is_knocked_backward_gets_no_penalty_but_one_that_drives_back_does)
{
    rig *self = rig_open(RACE(""));
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    start(self, red);
    red->style = RIG_PARKS;
    blue->meddle = keep_to_the_middle;
    blue->top_speed_m_s = 40;
    put(red, 60, 0);
    put(blue, 65, -40); /* Too near for the guard to see it coming. */
    rig_room(red)->cars.set_aside |= SEAT_BIT(blue->seat);
    RIG_UNTIL(self, 5, rig_car(red)->flags & RACER_GOING_WRONG_WAY);
    rig_run(self, 5);
    ck_assert_uint_eq(rig_room(red)->timing.keeper.sheet.raced[red->seat].penalty_ms, 0);
    put(blue, 200, 10);
    rig_run(self, 11);
    uint32_t *penalty_ms = &rig_room(red)->timing.keeper.sheet.raced[blue->seat].penalty_ms,
             before_ms = *penalty_ms;
    put(blue, 100, -10);
    RIG_UNTIL(self, 20, *penalty_ms == before_ms + 10000);
    rig_close(self);
}
END_TEST

START_TEST(a_parked_car_cannot_be_hit_until_it_drives_off)
{
    rig *self = rig_open(RACE(""));
    rig_driver *red = rig_join(self, "red", "");
    rig_join(self, "blue", "");
    red->style = RIG_PARKS;
    start(self, red);
    RIG_UNTIL(self, 4, !racer_is_solid(rig_car(red)));
    red->style = RIG_DRIVES;
    RIG_UNTIL(self, 7, racer_is_solid(rig_car(red)));
    rig_close(self);
}
END_TEST

START_TEST(falling_silent_takes_a_car_through_no_other)
{
    for (int32_t speed_m_s = 18; speed_m_s < 50; speed_m_s += 15) {
        rig *self = rig_open(RACE(""));
        rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
        start(self, red);
        red->meddle = blue->meddle = keep_to_the_middle;
        red->top_speed_m_s = speed_m_s;
        blue->top_speed_m_s = 13;
        put(blue, 20, 13);
        put(red, 15.5, speed_m_s);
        rig_car(red)->intangible_ticks = 1;
        red->style = RIG_IS_SILENT;
        for (int tick = 0; tick < 3 * TICKS_PER_SECOND; tick++) {
            rig_step(self);
            red->style = tick < 6 ? RIG_IS_SILENT : RIG_DRIVES;
            ck_assert_double_gt(gap_m(red, blue), 0);
        }
        rig_close(self);
    }
}
END_TEST

START_TEST(a_car_that_is_pushed_back_keeps_its_wings_and_its_proof)
{
    rig *self = rig_open("[room a]\ntracks = club\nsessions = race 1laps\ndamage = on\n");
    rig_driver *blue = rig_connect(self, "blue"), *red = rig_connect(self, "red");
    rig_ask(blue, (Chicane__Join){.name = "blue", .room = "", .knows_rules = true});
    rig_ask(red, (Chicane__Join){.name = "red", .room = "", .knows_rules = true});
    start(self, red);
    red->meddle = blue->meddle = keep_to_the_middle;
    red->top_speed_m_s = 3;
    blue->top_speed_m_s = 8;
    RIG_UNTIL(self, 30, gap_m(red, blue) > 50);
    red->top_speed_m_s = 40;
    RIG_UNTIL(self, 20, gap_m(red, blue) < 6);
    red->style = RIG_IS_SILENT;
    rig_run(self, 1);
    ck_assert_double_gt(gap_m(red, blue), 0);
    ck_assert_uint_eq(rig_car(red)->lap.faults, LAP_CONTACT);
    ck_assert_uint_eq(rig_car(blue)->lap.faults, 0);
    ck_assert_int_eq(rig_car(red)->condition.damage[CAR_FRONT], 0);
    red->style = RIG_DRIVES;
    red->meddle = blue->meddle = NULL;
    red->top_speed_m_s = blue->top_speed_m_s = 0;
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    assert_one_truth(self);
    ck_assert_int_eq(count_verified_laps(self), 2);
    rig_close(self);
}
END_TEST

START_TEST(a_crawling_race_ends_once_somebody_is_waiting)
{
    rig *self = rig_open(RACE("copies = 4\n"));
    rig_driver *red = rig_join(self, "red", "");
    red->top_speed_m_s = 1;
    start(self, red);
    rig_run(self, 130);
    ck_assert(rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    rig_driver *blue = rig_join(self, "blue", "");
    RIG_UNTIL(self, 75, blue->seat != LEAGUE_NO_SEAT);
    rig_close(self);
}
END_TEST

START_TEST(a_reset_on_a_crowded_course_takes_seconds)
{
    char path[PATH_MAX], ini[PATH_MAX + 96];
    snprintf(path, sizeof path, "%s/ring.csv", test_scratch_folder());
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int step = 0; step < 60; step++)
        fprintf(file, "%.2f,%.2f\n", 32.5 * cos(step * M_PI / 30), 32.5 * sin(step * M_PI / 30));
    ck_assert_int_eq(fclose(file), 0);
    snprintf(ini, sizeof ini,
             "[room a]\ntracks = %s\nsessions = race 12laps\ncars = 32\nbots = 32\n", path);
    rig *self = rig_open(ini);
    rig_driver *red = rig_join(self, "red", "");
    start(self, red);
    for (uint32_t lap = 2; lap < 8; lap += 2) {
        RIG_UNTIL(self, 100, red->laps == lap);
        rig_run(self, 2);
        rig_room(red)->cars.to_reset = SEAT_BIT(red->seat);
        RIG_UNTIL(self, 100, red->laps == lap + 1);
        printf("a lap of %u ms with a reset, after one of %u\n", red->lap_ms[lap],
               red->lap_ms[lap - 1]);
        fflush(stdout);
        ck_assert_uint_lt(red->lap_ms[lap], red->lap_ms[lap - 1] + 10000);
    }
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    assert_one_truth(self);
    ck_assert_int_eq(count_verified_laps(self), red->laps);
    rig_close(self);
}
END_TEST

SUITE(rooms, five_pilots_lose_little_to_a_rammer_and_a_wrong_way_driver,
      twenty_clean_pilots_are_neither_warned_nor_removed,
      repeated_blame_brings_a_warning_then_the_black_flag,
      in_a_league_a_verdict_is_advice_that_stewards_review,
      a_car_that_is_knocked_backward_gets_no_penalty_but_one_that_drives_back_does,
      a_parked_car_cannot_be_hit_until_it_drives_off, falling_silent_takes_a_car_through_no_other,
      a_car_that_is_pushed_back_keeps_its_wings_and_its_proof,
      a_crawling_race_ends_once_somebody_is_waiting, a_reset_on_a_crowded_course_takes_seconds)
