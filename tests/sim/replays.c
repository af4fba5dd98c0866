/* Exported laps and races, played through the SDK. */
#include "tests/sim/exports.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_US 16000

/* Six cars with contact, on a link so bad that the server guesses many controls. One retires. */
static sim *run_lossy_race(void)
{
    sim *world =
        sim_create(&(sim_setup){.config = "[room cup]\nsessions = race 3laps\nbots = 0\n"});
    scenario_add_cars(world, 6, (sim_driver){.network = {100, 40, 300, 50, 50}});
    ck_assert(
        sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_GRID, 120000));
    ck_assert_ptr_nonnull(
        sim_run_until_event(world, world->clients[5], CHICANE_EVENT_SECTOR, 60000));
    chicane_client_leave_room(world->clients[5]->sdk);
    ck_assert(
        sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_RESULTS, 240000));
    ck_assert_uint_gt(server_counted(world->core)->late_controls, 50);
    return world;
}

static void play_to(chicane_replay *replay, uint32_t position_ms, uint32_t *now_us)
{
    while (chicane_replay_position_ms(replay) < position_ms)
        chicane_replay_update(replay, *now_us += FRAME_US);
}

typedef struct {
    char text[1024];
} description;

static description describe(chicane_race *race, bool with_cars)
{
    description seen = {""};
    char *at = seen.text;
    for (unsigned i = 0; i < chicane_race_standing_count(race); i++) {
        const chicane_standing *row = chicane_race_standing(race, i);
        chicane_dials dials = {0};
        at += sprintf(at, "%u|%s|%u|%u", row->position, row->name, row->laps,
                      row->status == CHICANE_FINISHED ? row->total_ms : 0);
        if (with_cars && chicane_race_dials(race, row->car, &dials))
            at += sprintf(at, "|%u|%u|%d", row->gap_ms, dials.lap_ms, dials.forward_m_s_q16);
        at += sprintf(at, "\n");
    }
    return seen;
}

START_TEST(a_lossy_race_plays_to_its_stored_result_and_seeks_both_ways)
{
    sim *world = run_lossy_race();
    exports made = exports_make(world);
    chicane_replay *replay = exports_open(&made.race), *other = exports_open(&made.race);
    chicane_race *race = chicane_replay_race(replay);
    uint32_t now_us = 0, length_ms = chicane_replay_length_ms(replay);
    play_to(replay, 40000, &now_us);
    description midway = describe(race, true);
    ck_assert_uint_eq(chicane_replay_position_ms(replay), 40000);

    chicane_replay_set_speed(replay, 0);
    chicane_replay_update(replay, now_us += 100000);
    ck_assert_uint_eq(chicane_replay_position_ms(replay), 40000);
    chicane_replay_set_speed(replay, 800);
    chicane_replay_update(replay, now_us += 100000);
    ck_assert_uint_eq(chicane_replay_position_ms(replay), 40800);

    play_to(replay, length_ms, &now_us);
    description end = describe(race, false);
    ck_assert_str_eq(end.text,
                     sim_sql_text(world, "select position, driver, laps, iif(status = 'finished', "
                                         "total_ms, 0) from race_results order by position"));
    ck_assert_int_eq(chicane_race_standing(race, 5)->status, CHICANE_RETIRED);

    chicane_replay_seek(replay, 40000);
    description back = describe(race, true);
    ck_assert_str_eq(back.text, midway.text);
    chicane_replay_seek(other, UINT32_MAX);
    description skipped = describe(chicane_replay_race(other), false);
    ck_assert_str_eq(skipped.text, end.text);
    free(replay);
    free(other);
    exports_free(&made);
    sim_destroy(world);
}
END_TEST

START_TEST(a_lap_plays_to_its_stored_time_and_a_cut_file_is_refused)
{
    sim *world = run_lossy_race();
    exports made = exports_make(world);
    chicane_replay *replay = exports_open(&made.lap);
    uint32_t now_us = 0;
    chicane_replay_seek(replay, 9000);
    chicane_replay_seek(replay, 3000);
    play_to(replay, chicane_replay_length_ms(replay), &now_us);
    ck_assert_int_eq(chicane_race_standing(chicane_replay_race(replay), 0)->last_lap_ms,
                     sim_sql_number(world, "select lap_ms from lap_times order by lap_id"));

    char why[128] = "";
    ck_assert_int_eq(chicane_replay_init(replay, chicane_replay_bytes(), made.lap.bytes,
                                         made.lap.size - 1, &replay, why, sizeof why),
                     CHICANE_ERR_MALFORMED);
    ck_assert_str_ne(why, "");
    free(replay);
    exports_free(&made);
    sim_destroy(world);
}
END_TEST

SUITE(replays, a_lossy_race_plays_to_its_stored_result_and_seeks_both_ways,
      a_lap_plays_to_its_stored_time_and_a_cut_file_is_refused)
