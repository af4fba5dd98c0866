/* A season through the whole stack, with its results worked out again from what drivers were told.
 */
#include <stdio.h>
#include <string.h>

#include "tests/sim/sim.h"
#include "tests/support/suite.h"

enum { DRIVERS = 20, ROUNDS = 3, LAPS = 2, JUMPER = 3, DROPPER = 7, QUITTER = 11, PROTESTED = 0 };

static const char config[] = "[room league]\n"
                             "sessions = qualifying 20s, race 2laps\n"
                             "results = 1s\n"
                             "championship = Winter\n"
                             "[championship Winter]\n"
                             "points = 25, 18, 15, 12, 10, 8, 6, 4, 2, 1\n"
                             "drop = 1\n";

typedef struct {
    char name[16];
    sim_client *client;
    size_t first_event;
    uint32_t laps[ROUNDS], driven_ms[ROUNDS], penalty_ms[ROUNDS];
    bool retired[ROUNDS];
} entrant;

static void creep_before_the_lights(void *context, chicane_race *race, chicane_controls *controls)
{
    (void)context, (void)race;
    *controls = (chicane_controls){.throttle = 160, .gear = 1};
}

static void jump_the_start(sim *world, sim_client *client)
{
    const chicane_event *lights;
    do
        lights = sim_run_until_event(world, client, CHICANE_EVENT_LIGHTS, 10000);
    while (lights && lights->code < CHICANE_START_LIGHTS);
    chicane_pilot_release(client->race);
    chicane_race_set_driver(client->race, creep_before_the_lights, NULL);
    ck_assert(sim_run_until_event(world, client, CHICANE_EVENT_PENALTY, 2000));
    chicane_pilot_engage(client->race, client->driver.skill, 1);
}

static void read_own_laps(entrant *self, int round)
{
    for (size_t i = self->first_event; i < self->client->event_count; i++) {
        const chicane_event *event = &self->client->events[i];
        if (event->type == CHICANE_EVENT_LAP_SAVED) {
            self->laps[round]++;
            self->driven_ms[round] += event->time_ms;
        }
        if (event->type == CHICANE_EVENT_PENALTY && strcmp(event->name, self->name) == 0)
            self->penalty_ms[round] += event->time_ms;
    }
}

static void run_weekend(sim *world, entrant *field, int round)
{
    sim_client *watcher = field[DRIVERS - 1].client;
    ck_assert(sim_run_until_phase(world, watcher, CHICANE_RACE, CHICANE_PHASE_GRID, 200000));
    for (int i = 0; i < DRIVERS; i++)
        field[i].first_event = field[i].client->event_count;
    if (round == 0) {
        jump_the_start(world, field[JUMPER].client);
    } else if (round == 1) {
        sim_run(world, 10000);
        sim_kill(field[DROPPER].client);
        sim_run(world, 3000);
        sim_restart(field[DROPPER].client);
    } else {
        ck_assert(
            sim_run_until_event(world, field[QUITTER].client, CHICANE_EVENT_LAP_SAVED, 90000));
        chicane_client_disconnect(field[QUITTER].client->sdk);
        field[QUITTER].retired[round] = true;
    }
    ck_assert(sim_run_until_phase(world, watcher, CHICANE_RACE, CHICANE_PHASE_RESULTS, 300000));
    sim_run(world, 500);
    for (int i = 0; i < DRIVERS; i++)
        read_own_laps(&field[i], round);
}

static int position_of(const entrant *field, const entrant *self, int round)
{
    int position = 1;
    for (const entrant *other = field; other < field + DRIVERS; other++)
        position += other->laps[round] > self->laps[round] ||
                    (other->laps[round] == self->laps[round] &&
                     other->driven_ms[round] + other->penalty_ms[round] <
                         self->driven_ms[round] + self->penalty_ms[round]);
    return position;
}

static int expect_results(sim *world, const entrant *field, const entrant *self)
{
    static const int points[DRIVERS + 1] = {0, 25, 18, 15, 12, 10, 8, 6, 4, 2, 1};
    int total = 0, worst = points[1];
    for (int round = 0; round < ROUNDS; round++) {
        char sql[256], expected[64];
        int position = position_of(field, self, round);
        /* Each lap is rounded to the millisecond, and the total only once. */
        snprintf(sql, sizeof sql,
                 "select position, laps, penalty_ms, status, abs(total_ms - penalty_ms - %u) <= 1 "
                 "from race_results where race_id = %d and driver = '%.15s'",
                 self->driven_ms[round], round + 1, self->name);
        snprintf(expected, sizeof expected, "%d|%u|%u|%s|1\n", position, self->laps[round],
                 self->penalty_ms[round], self->retired[round] ? "retired" : "finished");
        ck_assert_str_eq(sim_sql_text(world, sql), expected);
        int score = self->retired[round] ? 0 : points[position];
        total += score;
        worst = score < worst ? score : worst;
    }
    return total - worst;
}

static void expect_standings(sim *world, const entrant *field)
{
    int scores[DRIVERS];
    for (int i = 0; i < DRIVERS; i++)
        scores[i] = expect_results(world, field, &field[i]);
    for (int i = 0; i < DRIVERS; i++) {
        int ahead = 0, level = 0;
        for (int other = 0; other < DRIVERS; other++) {
            ahead += scores[other] > scores[i];
            level += scores[other] == scores[i];
        }
        char sql[256];
        snprintf(
            sql, sizeof sql,
            "select points from standings where driver = '%.15s' and position between %d and %d "
            "union all select -1",
            field[i].name, ahead + 1, ahead + level);
        ck_assert_int_eq(sim_sql_number(world, sql), scores[i]);
    }
}

START_TEST(a_season_gives_the_results_and_standings_that_its_laps_add_up_to)
{
    test_course *oval = test_course_oval(150, 60);
    sim *world = sim_create(&(sim_setup){.config = config, .course = oval});
    static entrant field[DRIVERS];
    for (unsigned i = 0; i < DRIVERS; i++) {
        snprintf(field[i].name, sizeof field[i].name, "car-%u", i);
        field[i].client = sim_add(world, &(sim_driver){.join.name = field[i].name,
                                                       .skill = 100 - 2 * i,
                                                       .frame_us = 33333,
                                                       .network.delay_ms = 10 + 2 * i});
    }
    for (int round = 0; round < ROUNDS; round++)
        run_weekend(world, field, round);
    ck_assert_uint_ge(field[JUMPER].penalty_ms[0], 5000);
    ck_assert_uint_ge(field[DROPPER].laps[1], LAPS - 1);
    ck_assert_uint_eq(field[QUITTER].laps[2], 1);
    expect_standings(world, field);

    int before = position_of(field, &field[PROTESTED], 1);
    ck_assert(sim_command(world, "penalty 2 car-0 20 contact").ok);
    field[PROTESTED].penalty_ms[1] += 20000;
    ck_assert_int_gt(position_of(field, &field[PROTESTED], 1), before);
    expect_standings(world, field);

    ck_assert_uint_ge(sim_verify(world), ROUNDS * DRIVERS * LAPS);
    sim_destroy(world);
    test_course_free(oval);
}
END_TEST

SUITE(season, a_season_gives_the_results_and_standings_that_its_laps_add_up_to)
