/* Questions to the simulation's database. */
#include "common/race/proof.h"
#include "common/race/replay.h"
#include "tests/sim/sim.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static int print_row(void *stream, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

const char *sim_sql_text(sim *world, const char *sql)
{
    size_t bytes;
    free(world->rows);
    FILE *stream = open_memstream(&world->rows, &bytes);
    if (!stream || sqlite3_exec(store_sqlite(world->db), sql, print_row, stream, NULL) != SQLITE_OK)
        sim_fail(sql, sqlite3_errmsg(store_sqlite(world->db)));
    fclose(stream);
    return world->rows;
}

int64_t sim_sql_number(sim *world, const char *sql)
{
    return strtoll(sim_sql_text(world, sql), NULL, 10);
}

bool sim_has_saved_lap(sim *world, void *name)
{
    char sql[128];
    sqlite3_snprintf(sizeof sql, sql, "select count(*) from lap_times where driver = %Q", name);
    return sim_sql_number(world, sql) > 0;
}

static bool verify_lap(void *count, const store_lap *lap)
{
    if (!lap->proof)
        sim_fail(lap->lap.driver.name, "a lap has no proof");
    test_course *driven = test_course_from_wire(lap->course, lap->course_bytes);
    lap_result result;
    proof_status status = proof_verify(&driven->road, lap->proof, lap->proof_bytes, &result);
    test_course_free(driven);
    if (status != PROOF_OK || result.lap_ms != lap->lap.lap_ms)
        sim_fail("a lap does not verify", proof_status_text(status));
    ++*(size_t *)count;
    return true;
}

static bool verify_race(void *context, const store_race *race)
{
    (void)context;
    if (!race->replay)
        return true;
    test_course *driven = test_course_from_wire(race->course, race->course_bytes);
    replay_player player;
    if (replay_open(&player, &driven->road, race->replay, race->replay_bytes) == REPLAY_OK)
        while (replay_step(&player))
            continue;
    test_course_free(driven);
    if (player.status != REPLAY_OK)
        sim_fail("a race does not verify", replay_status_text(player.status));
    return true;
}

size_t sim_verify(sim *world)
{
    size_t count = 0;
    if (store_visit_laps(world->db, 0, false, verify_lap, &count) == STORE_FAILED ||
        store_visit_races(world->db, 0, false, verify_race, NULL) == STORE_FAILED)
        sim_fail("verifying", store_why(world->db));
    return count;
}
