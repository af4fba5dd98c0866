/* Ratings, from a season of pilots whose skills are known. */
#include <stdio.h>
#include <stdlib.h>

#include "common/math/random.h"
#include "server/store/internal.h"
#include "tests/unit/league/rig.h"

enum { PILOTS = 24, FIELD = 8, RACES = 60, FORM = 10 };

static void race_once(rig *self, uint32_t *random)
{
    rig_driver *field[FIELD];
    uint32_t entered = 0;
    for (int i = 0; i < FIELD;) {
        uint32_t number = random_below(random, PILOTS);
        if (entered & SEAT_BIT(number))
            continue;
        char name[16];
        entered |= SEAT_BIT(number);
        snprintf(name, sizeof name, "pilot %u", number);
        field[i] = rig_join(self, name, "");
        field[i++]->skill = FORM + number * 3 + (unsigned)random_between(random, -FORM, FORM);
    }
    RIG_UNTIL(self, 400, rig_is_in(field[0], SESSION_RACE, ROOM_RESULTS));
    for (int i = 0; i < FIELD; i++)
        rig_drop(field[i], true);
}

START_TEST(a_season_ranks_pilots_by_their_skill)
{
    const char *asked = getenv("CHICANE_SEEDS");
    for (uint32_t season = 0; season < (asked ? 3U : 1U); season++) {
        rig *self = rig_open("[room a]\ntracks = club\nsessions = qualifying 90s, race 2laps\nwait "
                             "= 1s\nresults = 1s\n");
        uint32_t random = season;
        for (int race = 0; race < RACES; race++)
            race_once(self, &random);
        ck_assert_str_eq(rig_sql(self, "select count(*), sum(races) from ratings"), "24|480");
        double correlation = strtod(
            rig_sql(self, "select 1 - 6.0 * sum(d * d) / (24 * 575) from (select rank() over "
                          "(order by skill) - 1 - substr(driver, 7) as d from ratings)"),
            NULL);
        printf("season %u: rank correlation %.3f\n", season, correlation);
        fflush(stdout);
        ck_assert_double_ge(correlation, 0.9);
        rig_close(self);
    }
}
END_TEST

/* By Glickman's formulas, one win between two newcomers moves each by 162. */
START_TEST(ratings_follow_the_stewards)
{
    static const char ini[] = "[room a]\ntracks = club\nsessions = race 1laps\n";
    rig *self = rig_open(ini);
    rig_driver *red = rig_join(self, "red", "");
    rig_join(self, "blue", "")->skill = 10;
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select driver, skill, races from ratings"),
                     "red|1662|1;blue|1338|1");
    rig_admin(self, "penalty 1 red 100");
    ck_assert_str_eq(rig_sql(self, "select driver, skill from ratings"), "blue|1662;red|1338");
    rig_admin(self, "abandon 1");
    ck_assert_str_eq(rig_sql(self, "select count(*) from ratings"), "0");
    rig_close(self);
}
END_TEST

START_TEST(a_long_history_is_rated_again_in_stretches)
{
    rig *self = rig_open("[room a]\ntracks = club\nsessions = race 1laps\n");
    rig_driver *red = rig_join(self, "red", "");
    rig_join(self, "blue", "")->skill = 10;
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_int_eq(sqlite3_exec(self->db->sqlite,
                                  "create temp table race as select * from races; "
                                  "create temp table cars as select * from entries; "
                                  "update race set round_id = null",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    for (int race_id = 2; race_id <= 300; race_id++)
        ck_assert_int_eq(sqlite3_exec(self->db->sqlite,
                                      "update race set race_id = race_id + 1; "
                                      "update cars set race_id = race_id + 1; "
                                      "insert into races select * from race; "
                                      "insert into entries select * from cars",
                                      NULL, NULL, NULL),
                         SQLITE_OK);
    rig_admin(self, "penalty 1 red 100");
    const char *table = "select driver, races, (select count(*) from rating_steps) from ratings";
    ck_assert_str_eq(rig_sql(self, "%s", table), "red|300|1200;blue|300|1200");

    /* One write takes one stretch, and the latest ratings stand until they are reached. */
    ck_assert_int_eq(sqlite3_exec(self->db->sqlite,
                                  "update races set state = 'abandoned' where race_id = 1", NULL,
                                  NULL, NULL),
                     SQLITE_OK);
    answer_list answers = {0};
    ck_assert(store_apply_all(self->db, NULL, 0, &answers, &(size_t){0}) && self->db->is_rating);
    ck_assert_str_eq(rig_sql(self, "%s", table), "red|300|1196;blue|300|1196");
    while (self->db->is_rating)
        ck_assert(store_apply_all(self->db, NULL, 0, &answers, &(size_t){0}));
    ck_assert_str_eq(rig_sql(self, "%s", table), "red|299|1196;blue|299|1196");
    answers_discard(&answers);
    rig_close(self);
}
END_TEST

SUITE(ratings, a_season_ranks_pilots_by_their_skill, ratings_follow_the_stewards,
      a_long_history_is_rated_again_in_stretches)
