/* Random weekends, with admins, stewards, dropouts, reloads and crashes at any moment. Everything
 * that shows a result must show the same one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/math/random.h"
#include "tests/sim/scenario.h"
#include "tests/sim/truth/truth.h"
#include "tests/support/suite.h"

enum { DRIVERS = 4, WEEKENDS_A_SEED = 5, QUICK_SEEDS = 20, MOST_RACES = 1024 };

#define ROOM "[championship c]\npoints = 10, 6, 3\nfastest_lap = 1\n[room a]\nchampionship = c\n"
#define BRISK "wait = 1s\nresults = 3s\ngrace = 12s\nrejoin = 4s\n"
static const char *const configs[] = {
    ROOM BRISK "sessions = qualifying 12s, race 2laps\n",
    ROOM BRISK "sessions = race 15s\nbots = 2\ncars = 5\n",
    ROOM BRISK "sessions = race 1lap, race 2laps\ngrid = reversed\ncontact = off\n",
    ROOM BRISK "sessions = practice 4s, qualifying 10s, race 3laps\nbots = 1\ncars = 4\n",
};
enum { CONFIGS = sizeof configs / sizeof *configs };

typedef struct {
    sim *world;
    uint32_t random;
    unsigned weekends, renames;
    bool in_weekend;
    int64_t first_run[MOST_RACES]; /* Of a race that was restarted, by the test's own count. */
} chaos;

static uint32_t roll(chaos *self, uint32_t sides)
{
    return random_below(&self->random, sides);
}

static int64_t last_race(const chaos *self)
{
    return sim_sql_number(self->world, "select coalesce(max(race_id), 0) from races");
}

static void watch_gaps(sim_client *client)
{
    truth_expect_rising_gaps(client->race);
}

/* Most of these are refused at most moments, which must change nothing. */
__attribute__((format(printf, 2, 3))) static bool try_command(chaos *self, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    league_reply reply = sim_command(self->world, line);
    if (getenv("CHICANE_SIM_LOG"))
        fprintf(stderr, "> %s: %s\n", line, reply.message);
    return reply.ok;
}

static const char *any_name(chaos *self)
{
    static char name[NAME_SIZE];
    snprintf(
        name, sizeof name, "%s",
        truth_sql(self->world, "select name from drivers limit 1 offset %u", roll(self, DRIVERS)));
    name[strcspn(name, "\n")] = '\0';
    return name[0] ? name : "nobody";
}

static void act_as_admin(chaos *self)
{
    int64_t before = last_race(self);
    bool was_racing = strcmp(truth_room(self->world).session, "race") == 0;
    switch (roll(self, 9)) {
    case 0:
        try_command(self, "next");
        return;
    case 1:
        try_command(self, "restart");
        break;
    case 2:
        try_command(self, roll(self, 2) ? "extend 1lap" : "extend 4s");
        break;
    case 3:
        try_command(self, "grid %s", roll(self, 2) ? "reversed" : any_name(self));
        break;
    case 4:
        try_command(self, "kick %s", any_name(self));
        break;
    case 5:
        try_command(self, "rename %s name%c", any_name(self), 'a' + self->renames++ % 26);
        break;
    default:
        try_command(self, "readmit %s", any_name(self));
    }
    int64_t after = last_race(self);
    if (was_racing && after > before)
        self->first_run[after] = self->first_run[before] ? self->first_run[before] : before;
}

static void act_as_steward(chaos *self)
{
    static const char *const of_a_race[] = {"final", "abandon", "reopen", "reopen"};
    long long race = last_race(self) - (roll(self, 3) == 0);
    long long lap = sim_sql_number(self->world, "select max(lap_id) from laps") - roll(self, 6);
    switch (roll(self, 8)) {
    case 0:
    case 1:
        try_command(self, "penalty %lld %s %.3f", race, any_name(self),
                    ((double)roll(self, 12000) - 3000) / 1000);
        break;
    case 2:
        try_command(self, "disqualify %lld %s", race, any_name(self));
        break;
    case 3:
        try_command(self, "reinstate %lld %s", race, any_name(self));
        break;
    case 4:
    case 5:
        if (!try_command(self, "void %lld", lap))
            try_command(self, "unvoid %lld", lap);
        break;
    default:
        try_command(self, "%s %lld", of_a_race[roll(self, 4)], race);
    }
}

static void act_as_driver(chaos *self)
{
    sim_client *client = self->world->clients[roll(self, DRIVERS + 1)];
    bool on_grid = sim_session(client).phase == CHICANE_PHASE_GRID;
    switch (on_grid && roll(self, 2) ? 0 : roll(self, 8)) {
    case 0:
        truth_floor_it(client);
        break;
    case 1:
        truth_park(client);
        break;
    case 2:
        truth_reverse(client);
        break;
    case 3:
        sim_kill(client);
        break;
    case 4:
        chicane_client_disconnect(client->sdk);
        break;
    default:
        truth_drive_on(client);
    }
}

static void bring_drivers_back(chaos *self, uint32_t one_in)
{
    for (size_t i = 0; i < self->world->client_count; i++) {
        sim_client *client = self->world->clients[i];
        chicane_state state = chicane_client_state(client->sdk);
        bool is_out = !client->running || state == CHICANE_DISCONNECTED || state == CHICANE_LOBBY;
        if (one_in == 1 || (is_out && roll(self, one_in) == 0))
            sim_restart(client);
        else if (!is_out && roll(self, 4) == 0)
            truth_drive_on(client);
    }
}

/* A retirement and a penalty outlive the server, however it stops. */
static void expect_kept(sim *world, int64_t race_id, standings live)
{
    for (char *rest = live.text, *row; (row = strsep(&rest, "\n")) && *row;) {
        char *cells[8];
        for (int i = 0; i < 8; i++)
            cells[i] = strsep(&row, "|");
        char expected[64];
        snprintf(expected, sizeof expected, "%s|%s|%s\n",
                 strcmp(cells[2], "running") == 0 ? "unfinished" : cells[2], cells[3], cells[5]);
        ck_assert_str_eq(truth_sql(world,
                                   "select status, laps, penalty_ms from entries left join drivers "
                                   "using (driver_id) where race_id = %lld and "
                                   "coalesce(name, bot_name) = '%s'",
                                   (long long)race_id, cells[1]),
                         expected);
    }
}

static void stop_and_start(chaos *self)
{
    sim *world = self->world;
    bool crash = roll(self, 3), loses_its_queue = crash && roll(self, 2);
    /* The last records may still be waiting for the disk. */
    world->loses_records = loses_its_queue;
    sim_run(world, 300);
    int64_t race_id = sim_sql_number(world, "select race_id from races where ending = 0");
    standings live = standings_live(world);
    sim_stop_server(world, crash);
    world->loses_records = false;
    sim_start_server(world);
    if (race_id && !loses_its_queue)
        expect_kept(world, race_id, live);
    bring_drivers_back(self, 1);
}

/* Unless the admin has said otherwise, nobody lines up ahead of a faster qualifier. */
static void expect_grid_from_qualifying(const chaos *self)
{
    if (strcmp(truth_room(self->world).phase, "grid") != 0)
        return;
    ck_assert_str_eq(
        sim_sql_text(self->world,
                     "with cars as (select e.grid, q.position, q.best_lap_ms from races a "
                     " join entries e using (race_id) join qualifiers q on q.round_id = a.round_id "
                     " and q.slot = a.slot - 1 and q.driver_id = e.driver_id where a.ending = 0 "
                     " and not exists (select 1 from log where action in ('grid', 'kick')) "
                     " and not exists (select 1 from races b where b.round_id = a.round_id "
                     "  and b.race_id < a.race_id)) "
                     "select * from cars x, cars y where x.grid < y.grid "
                     "and x.position > y.position and y.best_lap_ms"),
        "");
}

static void expect_results_by_the_rules(sim *world)
{
    static const char *const must_be_empty[] = {
        /* Nobody who cannot score is above somebody who can. */
        "select * from race_results a join race_results b using (race_id) "
        "where a.position < b.position and b.classified and not a.classified",
        "select * from race_results where classified and (laps = 0 or status = 'disqualified')",
        "select * from race_results where laps_down < 0 or gap_ms < 0",
        /* Laps and then time, unless an admin ended the race as it stood. */
        "select * from race_results a join race_results b using (race_id) join races using "
        "(race_id) "
        "where not as_it_stood and a.position < b.position and b.classified and "
        "(a.laps < b.laps or a.laps = b.laps and a.total_ms > b.total_ms)",
        "select race_id from race_results group by race_id having sum(fastest_lap) <> "
        "max(classified and best_lap_ms is not null) or "
        "min(iif(classified, best_lap_ms, null)) <> max(fastest_lap * best_lap_ms)",
        "select driver from standings s where points <> (select total(classified * (fastest_lap + "
        "case position when 1 then 10 when 2 then 6 when 3 then 3 else 0 end)) "
        "from race_results r where r.driver = s.driver)"};
    for (size_t i = 0; i < sizeof must_be_empty / sizeof *must_be_empty; i++)
        ck_assert_msg(!*sim_sql_text(world, must_be_empty[i]), "%s\n%s", must_be_empty[i],
                      world->rows);
}

static void expect_no_round_to_score_twice(const chaos *self)
{
    bool scores[MOST_RACES] = {0};
    for (int64_t race_id = last_race(self); race_id > 0; race_id--) {
        int64_t first = self->first_run[race_id] ? self->first_run[race_id] : race_id;
        if (!*truth_sql(self->world, "select 1 from race_results where race_id = %lld",
                        (long long)race_id))
            continue;
        ck_assert_msg(!scores[first], "race %lld and a restart of it both have results",
                      (long long)race_id);
        scores[first] = true;
    }
}

static void expect_every_race_to_hold(const chaos *self)
{
    sim *world = self->world;
    for (long long race_id = last_race(self); race_id > 0; race_id--) {
        bool is_cut_off =
                 *truth_sql(world, "select 1 from races where race_id = %lld and cut_off", race_id),
             has_replay = *truth_sql(world, "select 1 from replays where race_id = %lld", race_id);
        audit_verdict verdict = truth_verify(world, race_id);
        ck_assert_msg(verdict == AUDIT_VERIFIED ||
                          (verdict == AUDIT_SKIPPED && (is_cut_off || !has_replay)),
                      "race %lld: %s", race_id, truth_why());
        standings stored = standings_stored(world, race_id);
        if (stored.text[0] && has_replay) {
            standings played = standings_of_replay(world, race_id);
            ck_assert_str_eq(played.text, stored.text);
        }
    }
}

static void count_weekends(chaos *self)
{
    const char *phase = truth_room(self->world).phase;
    bool in_weekend = strcmp(phase, "waiting") != 0 && strcmp(phase, "empty") != 0;
    if (self->in_weekend && !in_weekend) {
        self->weekends++;
        expect_results_by_the_rules(self->world);
        expect_no_round_to_score_twice(self);
    }
    self->in_weekend = in_weekend;
}

static void take_a_turn(chaos *self)
{
    uint32_t choice = roll(self, 100);
    if (choice < 14)
        act_as_admin(self);
    else if (choice < 44)
        act_as_steward(self);
    else if (choice < 60)
        act_as_driver(self);
    else if (choice < 63)
        sim_reload(self->world, configs[roll(self, CONFIGS)]);
    else if (choice < 64)
        stop_and_start(self);
    bring_drivers_back(self, 3);
    truth_expect_agreement(self->world);
    expect_grid_from_qualifying(self);
    count_weekends(self);
    sim_run(self->world, roll(self, 1500));
}

START_TEST(random_weekends_have_one_truth)
{
    static const char *const names[] = {"red", "blue", "green", "white", "fan"};
    const char *first = getenv("CHICANE_SIM_FIRST_SEED");
    test_course *ring = test_course_oval(0, 34);
    unsigned weekends = 0;
    int64_t results = 0;
    for (uint32_t seed = first ? (uint32_t)strtoul(first, NULL, 10) : 0,
                  end = seed + scenario_seeds(QUICK_SEEDS);
         seed < end; seed++) {
        chaos self = {.random = random_mix(seed + 1)};
        self.world = sim_create(&(sim_setup){.config = configs[seed % CONFIGS],
                                             .course = ring,
                                             .seed = seed,
                                             .first_tick = 0U - roll(&self, 10000)});
        if (getenv("CHICANE_SIM_SEEDS"))
            fprintf(stderr, "seed %u\n", seed);
        for (unsigned i = 0; i <= DRIVERS; i++)
            sim_add(self.world, &(sim_driver){.join = {.name = names[i], .spectate = i == DRIVERS},
                                              .skill = 40 + roll(&self, 60),
                                              .frame_us = 50000,
                                              .network.delay_ms = roll(&self, 40)})
                ->on_frame = watch_gaps;
        while (self.weekends < WEEKENDS_A_SEED)
            take_a_turn(&self);
        sim_stop_server(self.world, false);
        expect_every_race_to_hold(&self);
        weekends += self.weekends;
        results += sim_sql_number(self.world, "select count(distinct race_id) from race_results");
        sim_destroy(self.world);
    }
    fprintf(stderr, "%u weekends, %lld races with a result\n", weekends, (long long)results);
    ck_assert_int_gt(results, weekends / 4);
    test_course_free(ring);
}
END_TEST

SUITE(chaos, random_weekends_have_one_truth)
