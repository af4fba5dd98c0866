#include "tests/sim/truth/truth.h"

#include <check.h>
#include <chicane/replay.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/proofs/export.h"
#include "tests/sim/exports.h"

#define AGREEMENT_TICKS 30

__attribute__((format(printf, 2, 3))) static void append(standings *out, const char *format, ...)
{
    size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

standings standings_of_race(const chicane_race *race)
{
    static const char *const statuses[] = {"running", "finished", "unfinished", "retired",
                                           "disqualified"};
    standings out = {""};
    chicane_session session;
    chicane_race_session(race, &session);
    for (unsigned i = 0; i < chicane_race_standing_count(race); i++) {
        const chicane_standing *row = chicane_race_standing(race, i);
        if (session.kind == CHICANE_RACE)
            append(&out, "%u|%s|%s|%u|%u|%u|%u|%u\n", row->position, row->name,
                   statuses[row->status], row->laps, row->best_lap_ms, row->penalty_ms,
                   row->laps_behind, row->gap_ms);
        else
            append(&out, "%u|%s|%u\n", row->position, row->name, row->best_lap_ms);
    }
    return out;
}

standings standings_live(sim *world)
{
    standings out = {""};
    league_view *view = league_view_take(sim_league(world), LEAGUE_VIEW_PUBLIC);
    const league_view_room *room = view->rooms;
    for (size_t i = 0; i < room->driver_count && room->drivers[i].position; i++) {
        const league_view_driver *row = &room->drivers[i];
        if (strcmp(room->session, "race") == 0)
            append(&out, "%u|%s|%s|%u|%u|%u|%u|%u\n", row->position, row->name,
                   strcmp(row->status, "away") == 0 ? "running" : row->status, row->laps,
                   row->best_lap_ms, row->penalty_ms, row->laps_down, row->gap_ms);
        else
            append(&out, "%u|%s|%u\n", row->position, row->name, row->best_lap_ms);
    }
    free(view);
    return out;
}

const char *truth_sql(sim *world, const char *format, ...)
{
    char sql[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql, sizeof sql, format, arguments);
    va_end(arguments);
    return sim_sql_text(world, sql);
}

void truth_command(sim *world, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    league_reply reply = sim_command(world, line);
    ck_assert_msg(reply.ok, "%s: %s", line, reply.message);
}

standings standings_stored(sim *world, int64_t race_id)
{
    standings out = {""};
    append(&out, "%s",
           truth_sql(world,
                     "select position, driver, status, laps, coalesce(best_lap_ms, 0), penalty_ms, "
                     "laps_down, coalesce(gap_ms, 0) from race_results where race_id = %lld",
                     (long long)race_id));
    return out;
}

standings standings_of_last_qualifying(sim *world)
{
    standings out = {""};
    append(&out, "%s",
           sim_sql_text(world, "select position, driver, coalesce(best_lap_ms, 0) from "
                               "qualifying_results where (round_id, slot) = (select round_id, slot "
                               "from sessions order by started_at desc)"));
    return out;
}

static auditor audit;

typedef struct {
    export_file file;
    audit_verdict verdict;
    bool is_audited;
} exported;

static bool export_stored(void *context, const store_race *race)
{
    exported *made = context;
    identity_signer signer = exports_signer();
    const char *why;
    made->verdict = made->is_audited ? audit_race(&audit, race) : AUDIT_SKIPPED;
    if (race->replay)
        ck_assert_msg(export_race(race, &signer, &made->file, &why), "%s", why);
    return false;
}

standings standings_of_replay(sim *world, int64_t race_id)
{
    exported made = {0};
    store_visit_races(world->db, race_id, false, export_stored, &made);
    chicane_replay *replay = exports_open(&made.file);
    chicane_replay_seek(replay, UINT32_MAX);
    standings out = standings_of_race(chicane_replay_race(replay));
    free(replay);
    free(made.file.bytes);
    return out;
}

static char last_why[RECORD_TEXT_SIZE];

audit_verdict truth_verify(sim *world, int64_t race_id)
{
    static export_contents contents;
    exported made = {.is_audited = true};
    const char *why;
    ck_assert_int_eq(store_visit_races(world->db, race_id, false, export_stored, &made),
                     STORE_FOUND);
    if (made.file.bytes) {
        ck_assert_msg(export_open(&contents, made.file.bytes, made.file.size, &why), "%s", why);
        ck_assert_int_eq(audit_race(&audit, &contents.race), made.verdict);
    }
    memcpy(last_why, audit.why, sizeof last_why);
    audit_close(&audit);
    free(made.file.bytes);
    return made.verdict;
}

const char *truth_why(void)
{
    return last_why;
}

league_view_room truth_room(sim *world)
{
    league_view *view = league_view_take(sim_league(world), LEAGUE_VIEW_LISTING);
    league_view_room room = view->rooms[0];
    free(view);
    room.drivers = NULL;
    return room;
}

/* Once a race is over a lapped car has no gap in time, and a car that is not classified none. */
void truth_expect_rising_gaps(const chicane_race *race)
{
    const chicane_standing *above = chicane_race_standing(race, 0);
    chicane_session session;
    chicane_race_session(race, &session);
    bool is_over = true;
    for (unsigned i = 0; i < chicane_race_standing_count(race); i++)
        is_over &= chicane_race_standing(race, i)->status != CHICANE_RUNNING;
    if (session.kind != CHICANE_RACE || !above)
        return;
    bool rising = above->gap_ms == 0 && above->laps_behind == 0;
    for (unsigned i = 1; i < chicane_race_standing_count(race); i++) {
        const chicane_standing *row = chicane_race_standing(race, i);
        if (row->status == CHICANE_DISQUALIFIED ||
            (is_over && (row->status == CHICANE_RETIRED || row->laps == 0)))
            continue;
        rising &= row->laps_behind >= above->laps_behind && row->gap_ms < INT32_MAX &&
                  (row->gap_ms >= above->gap_ms || (is_over && row->laps_behind));
        above = row;
    }
    if (!rising)
        ck_abort_msg("gaps fall down the order:\n%s", standings_of_race(race).text);
}

static void expect_same(const char *what, standings found, standings expected)
{
    if (strcmp(found.text, expected.text) != 0)
        ck_abort_msg("%s shows\n%sbut the live view\n%s", what, found.text, expected.text);
}

static void expect_stored_result(sim *world, const league_view_room *room, standings live)
{
    if (strcmp(room->session, "qualifying") == 0) {
        expect_same("qualifying_results", standings_of_last_qualifying(world), live);
        return;
    }
    int64_t race_id = sim_sql_number(world, "select max(race_id) from races");
    standings stored = standings_stored(world, race_id);
    if (!stored.text[0] || !live.text[0]) /* It was abandoned, or had no car. */
        return;
    expect_same("race_results", stored, live);
    expect_same("the replay", standings_of_replay(world, race_id), live);
    ck_assert_msg(truth_verify(world, race_id) == AUDIT_VERIFIED, "%s", truth_why());
}

static bool is_following(const sim_client *client)
{
    return client->running && chicane_client_state(client->sdk) == CHICANE_IN_ROOM &&
           client->world->now_us - client->opened_us > 1000000 &&
           client->opened_us > client->world->started_us;
}

static standings shown[AGREEMENT_TICKS + 1];
static int shown_count;

static void note_live_view(sim *world)
{
    if (shown_count <= AGREEMENT_TICKS)
        shown[shown_count++] = standings_live(world);
}

static bool was_shown(const standings *seen)
{
    for (int i = 0; i < shown_count; i++)
        if (strcmp(seen->text, shown[i].text) == 0)
            return true;
    return false;
}

void truth_expect_agreement(sim *world)
{
    league_view_room before = truth_room(world);
    shown_count = 0;
    note_live_view(world);
    world->on_tick = note_live_view;
    sim_run(world, AGREEMENT_TICKS * 1000 / TICKS_PER_SECOND);
    world->on_tick = NULL;
    league_view_room room = truth_room(world);
    if (strcmp(room.phase, before.phase) != 0 || strcmp(room.session, before.session) != 0)
        return;
    for (size_t i = 0; i < world->client_count; i++) {
        standings seen = standings_of_race(world->clients[i]->race);
        if (is_following(world->clients[i]) && !was_shown(&seen))
            expect_same(world->clients[i]->driver.join.name, seen, standings_live(world));
    }
    if (strcmp(room.phase, "results") == 0)
        expect_stored_result(world, &room, standings_live(world));
}

static void take_the_wheel(sim_client *client, chicane_controls controls)
{
    chicane_pilot_release(client->race);
    chicane_race_set_controls(client->race, &controls);
}

void truth_park(sim_client *client)
{
    take_the_wheel(client, (chicane_controls){.brake = 255, .clutch = true, .gear = 1});
}

void truth_reverse(sim_client *client)
{
    take_the_wheel(client,
                   (chicane_controls){.throttle = 200, .gear = CHICANE_REVERSE, .starter = true});
}

void truth_floor_it(sim_client *client)
{
    take_the_wheel(client, (chicane_controls){.throttle = 160, .gear = 1});
}

void truth_drive_on(sim_client *client)
{
    chicane_pilot_engage(client->race,
                         client->driver.skill ? client->driver.skill : CHICANE_MAX_SKILL, 1);
}
