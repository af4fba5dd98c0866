/* Exported laps and races, played through the SDK. */
#include "server/proofs/export.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <chicane/replay.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_US 16000

typedef struct {
    sim *world;
    export_file lap, race;
    identity_signer signer;
} exports;

static bool take_lap(void *context, const store_lap *lap)
{
    exports *made = context;
    const char *why;
    ck_assert(export_lap(lap, &made->signer, &made->lap, &why));
    return false;
}

static bool take_race(void *context, const store_race *race)
{
    exports *made = context;
    const char *why;
    ck_assert(export_race(race, &made->signer, &made->race, &why));
    return false;
}

/* Six cars with contact, on a link so bad that the server guesses many controls. One retires. */
static exports race_and_export(void)
{
    exports made = {.world = sim_create(
                        &(sim_setup){.config = "[room cup]\nsessions = race 3laps\nbots = 0\n"})};
    sim *world = made.world;
    scenario_add_cars(world, 6, (sim_driver){.network = {100, 40, 300, 50, 50}});
    ck_assert(
        sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_GRID, 120000));
    ck_assert_ptr_nonnull(
        sim_run_until_event(world, world->clients[5], CHICANE_EVENT_SECTOR, 60000));
    chicane_client_leave_room(world->clients[5]->sdk);
    ck_assert(
        sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_RESULTS, 240000));
    ck_assert_uint_gt(server_counted(world->core)->late_controls, 50);
    identity_lap_signer((const uint8_t[IDENTITY_SEED_BYTES]){1}, &made.signer);
    store_visit_laps(world->db, 0, false, take_lap, &made);
    store_visit_races(world->db, 0, false, take_race, &made);
    return made;
}

static void free_exports(exports *made)
{
    free(made->lap.bytes);
    free(made->race.bytes);
    sim_destroy(made->world);
}

/* The replay is at the start of its memory, so free() takes it. */
static chicane_replay *open_file(const export_file *file)
{
    char why[128] = "";
    chicane_replay *replay;
    ck_assert_msg(chicane_replay_init(malloc(chicane_replay_bytes()), chicane_replay_bytes(),
                                      file->bytes, file->size, &replay, why,
                                      sizeof why) == CHICANE_OK,
                  "%s", why);
    return replay;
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
    exports made = race_and_export();
    chicane_replay *replay = open_file(&made.race), *other = open_file(&made.race);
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
                     sim_sql_text(made.world,
                                  "select position, driver, laps, iif(status = 'finished', "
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
    free_exports(&made);
}
END_TEST

START_TEST(a_lap_plays_to_its_stored_time_and_a_cut_file_is_refused)
{
    exports made = race_and_export();
    chicane_replay *replay = open_file(&made.lap);
    uint32_t now_us = 0;
    chicane_replay_seek(replay, 9000);
    chicane_replay_seek(replay, 3000);
    play_to(replay, chicane_replay_length_ms(replay), &now_us);
    ck_assert_int_eq(chicane_race_standing(chicane_replay_race(replay), 0)->last_lap_ms,
                     sim_sql_number(made.world, "select lap_ms from lap_times order by lap_id"));

    char why[128] = "";
    ck_assert_int_eq(chicane_replay_init(replay, chicane_replay_bytes(), made.lap.bytes,
                                         made.lap.size - 1, &replay, why, sizeof why),
                     CHICANE_ERR_MALFORMED);
    ck_assert_str_ne(why, "");
    free(replay);
    free_exports(&made);
}
END_TEST

SUITE(replays, a_lossy_race_plays_to_its_stored_result_and_seeks_both_ways,
      a_lap_plays_to_its_stored_time_and_a_cut_file_is_refused)
