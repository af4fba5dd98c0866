/* A merge gives what one server would have, had it seen both histories. */
#include "server/store/fleet/merge.h"

#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/store/fleet/member.h"
#include "server/store/internal.h"
#include "tests/support/effort.h"
#include "tests/unit/store/history.h"

#define TRUSTED "2222222222222222222222222222222222222222222222222222222222222222"
#define LAPS "SELECT driver, lap_ms FROM lap_times ORDER BY lap_id"
#define DRIVERS "SELECT name, key IS NOT NULL, enrolled, code_digest IS NOT NULL FROM drivers"

static const record_room hotlap = {.name = "hotlap"}, ours = {"ours", .is_private = true};

/* Copies of the store are files, known by number. */
static const char *copy_path(int copy)
{
    static char path[PATH_MAX + 32];
    make_folder();
    snprintf(path, sizeof path, "%s/%d.db", folder, copy);
    return path;
}

static int keep_copy(void)
{
    static int count;
    sqlite3 *file;
    ck_assert_int_eq(sqlite3_open(copy_path(++count), &file), SQLITE_OK);
    sqlite3_exec(file, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(file, "main", db->sqlite, "main");
    ck_assert_int_eq(sqlite3_backup_step(backup, -1), SQLITE_DONE);
    sqlite3_backup_finish(backup);
    sqlite3_close(file);
    return count;
}

static void go_back_to(int copy)
{
    close_store();
    db = store_open_plain(":memory:", SQLITE_OPEN_READWRITE);
    store *file = store_open_plain(copy_path(copy), SQLITE_OPEN_READONLY);
    sqlite3_backup *backup = sqlite3_backup_init(db->sqlite, "main", file->sqlite, "main");
    ck_assert_int_eq(sqlite3_backup_step(backup, -1), SQLITE_DONE);
    sqlite3_backup_finish(backup);
    store_close(file);
}

/* Keeps the store as a copy, and opens a new one. */
static int set_aside(void)
{
    int copy = keep_copy();
    close_store();
    open_in_memory();
    return copy;
}

static bool merge_once(int copy, const char *server, uint32_t number)
{
    bool changed;
    ck_assert_msg(history_merge(db, copy_path(copy), server, number, &changed), "%s", db->why);
    return changed;
}

static void merge(int copy, const char *server, uint32_t number)
{
    ck_assert(merge_once(copy, server, number));
    ck_assert_msg(!merge_once(copy, server, number), "a second merge changed something");
    assert_rows("PRAGMA foreign_key_check", "");
}

/* The documented views, and then what only pages and the game show. */
static const char *const shown[] = {
    "* FROM leaderboard",
    "track, event, car, rank, driver, lap_ms, lap_id, autopilot FROM all_boards",
    ("lap_id, track, driver, lap_ms, valid, set_at, on_board, voided, autopilot, room, session, "
     "race_id, race_lap, event, has_proof, car, unranked_reason FROM lap_times"),
    "* FROM race_results",
    "* FROM qualifying_results",
    "* FROM race_points",
    "* FROM standings",
    "* FROM team_standings",
    "* FROM pit_stops",
    "* FROM entry_lists",
    "* FROM calendar",
    "* FROM incidents",
    "* FROM ratings",
    ("decided_at, action, driver, team, championship, race_id, lap_id, what, reason "
     "FROM stewards_decisions"),
    "at, actor, action, subject, detail, race_id, lap_id FROM stewards_log",
    ("DISTINCT event, car, r.name, lap_id, rank FROM boards o, (SELECT name, audience FROM rooms) "
     "r "
     "CROSS JOIN ranked_rows b ON b.board_id = o.board_id AND b.audience = (SELECT "
     "coalesce(max(audience), 0) FROM board_audiences WHERE board_id = o.board_id "
     "AND audience IN (-1, r.audience))"),
    ("d.name, r.name, sum(laps), max(last_lap_at), sum(races), sum(wins), sum(podiums) FROM "
     "careers "
     "JOIN drivers d USING (driver_id) LEFT JOIN rooms r USING (room_id) GROUP BY 1, 2"),
    "name, hex(key), enrolled, safety FROM drivers WHERE guest_of IS NULL",
    "driver, skill, races FROM audience_ratings WHERE audience = -1",
    "race_id, round_id, state, ending, ended_at, cut_off FROM races",
    "race_id, grid, laps, raced_us FROM entries",
    "round_id, turn, spent FROM rounds",
    "round_id, slot, started_at FROM sessions",
    "* FROM qualifying_laps",
    "* FROM crossings",
    "* FROM protests",
    "race_id, part, hex(bytes) FROM replays",
    "lap_id, length(bytes), hex(origin) FROM proofs LEFT JOIN imports USING (lap_id)",
    "count(*) FROM bests JOIN proofs USING (lap_id) WHERE NOT pinned",
    ("proof_bytes - (SELECT total(length(bytes)) FROM proofs WHERE NOT pinned), replay_bytes "
     "FROM usage"),
    "label, since_at FROM bans",
    "* FROM mutes",
    "hex(origin) FROM trusted",
    "name FROM sqlite_schema WHERE type = 'index'",
};
enum { SHOWN_COUNT = sizeof shown / sizeof *shown };

static const char *sorted_rows(size_t view)
{
    char sql[512];
    sqlite3_stmt *statement;
    int used = snprintf(sql, sizeof sql, "SELECT * FROM (SELECT %s)", shown[view]);
    ck_assert_int_eq(sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL), SQLITE_OK);
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        used +=
            snprintf(sql + used, sizeof sql - (size_t)used, "%s %d", i ? "," : " ORDER BY", i + 1);
    sqlite3_finalize(statement);
    return query(sql);
}

static char *expected[SHOWN_COUNT];

static void expect_what_is_shown(void)
{
    for (size_t view = 0; view < SHOWN_COUNT; view++) {
        free(expected[view]);
        expected[view] = strdup(sorted_rows(view));
    }
}

static void assert_as_expected(void)
{
    for (size_t view = 0; view < SHOWN_COUNT; view++) {
        const char *found = sorted_rows(view);
        size_t same = 0;
        while (found[same] && found[same] == expected[view][same])
            same++;
        size_t from = same > 100 ? same - 100 : 0;
        ck_assert_msg(found[same] == expected[view][same], "%s has\n%.200s\nand not\n%.200s",
                      shown[view], found + from, expected[view] + from);
    }
}

static void live_days(uint32_t first, uint32_t count)
{
    for (uint32_t day = first; day < first + count; day++)
        history_live_day(day);
}

/* CHICANE_MERGE_SEEDS asks for more than one. */
static uint32_t seed_count(void)
{
    return test_effort("CHICANE_MERGE_SEEDS", 1);
}

START_TEST(the_merge_knows_every_table)
{
    open_in_memory();
    assert_rows("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ("
                /* Copied, by merge_copy.sql. */
                "'courses', 'fits', 'boards', 'tracks', 'rooms', 'drivers', 'laps', 'proofs', "
                "'imports', 'trusted', 'bans', 'mutes', 'log', 'rounds', 'sessions', 'qualifiers', "
                "'qualifying_laps', 'races', 'entries', 'crossings', 'stops', 'replays', "
                "'race_incidents', 'protests', 'decisions', 'championships', 'scales', 'hosts', "
                "'fixtures', 'teams', 'lineups', 'sign_ups', 'sanctions', "
                /* Worked out from those. */
                "'board_audiences', 'bests', 'bands', 'careers', 'usage', 'rating_steps', "
                "'stale_ratings', 'latest_ratings', 'held_rounds', 'scores', 'round_scores', "
                "'tallies', 'ranks', "
                /* Left alone. */
                "'feed', 'applied', 'renumbered') AND name NOT GLOB 'member*'",
                "");
}
END_TEST

START_TEST(an_empty_side_changes_nothing_of_the_other)
{
    char why[256];
    db = store_open(STORE_IN_MEMORY, STORE_OWN, why, sizeof why);
    int empty = set_aside();
    live_days(0, 4);
    expect_what_is_shown();
    for (size_t view = 0; view < SHOWN_COUNT; view++)
        ck_assert_msg(expected[view][0], "the history has nothing for %s", shown[view]);
    int whole = keep_copy();
    ck_assert(!merge_once(empty, "east", 7));
    go_back_to(empty);
    merge(whole, "east", 7);
    assert_as_expected();
    assert_rows("SELECT DISTINCT server FROM rooms", "east");
}
END_TEST

/* Member 0 counts in ones, so even the numbers are those of one server. */
START_TEST(two_histories_become_the_one_that_a_single_server_would_have)
{
    for (uint32_t seed = 0; seed < 2 * seed_count(); seed++) {
        uint32_t first = 10 * seed, shared_days = seed % 2 * 2;
        close_store();
        open_in_memory();
        live_days(first, shared_days);
        int backup = keep_copy();
        live_days(first + 2, 2);
        int fleet = keep_copy();
        live_days(first + 4, 2);
        expect_what_is_shown();
        go_back_to(backup);
        live_days(first + 4, 2);
        int joiner = keep_copy();
        go_back_to(fleet);
        merge(joiner, "", 0);
        assert_as_expected();
    }
}
END_TEST

static int cuts[256], cut_count;

static void cut_sometimes(void)
{
    static int records;
    if (++records % 23 == 0 && cut_count < 256)
        cuts[cut_count++] = keep_copy();
}

START_TEST(a_copy_from_any_earlier_moment_catches_up_and_adds_nothing)
{
    for (uint32_t seed = 0; seed < seed_count(); seed++) {
        close_store();
        open_in_memory();
        cut_count = 0;
        history_after_record = cut_sometimes;
        live_days(3 * seed, 3);
        history_after_record = NULL;
        history_lap("red", 30000, hotlap);
        expect_what_is_shown();
        int whole = keep_copy();
        for (int i = 0; i < cut_count; i++)
            ck_assert_msg(!merge_once(cuts[i], "", 7), "cut %d added something", i);
        for (int i = 0; i < cut_count; i++) {
            go_back_to(cuts[i]);
            ck_assert(merge_once(whole, "", 7));
            assert_as_expected();
            unlink(copy_path(cuts[i]));
        }
    }
}
END_TEST

START_TEST(numbers_that_are_taken_become_the_members_own_wherever_they_are_quoted)
{
    open_in_memory();
    history_race(1, 2);
    ck_assert(history_decide("overturn 10001 nobody") && history_decide("void 2"));
    record lap = lap_by("ash", 30000);
    give_proof(&lap, 1);
    save(lap);
    lap.lap.driver = driver_called("gold");
    save(lap);
    int joiner = set_aside();
    history_race(2, 2);
    merge(joiner, "east", 7);
    assert_rows("SELECT race_id, round_id FROM races", "1|1 7|7");
    assert_rows("SELECT min(lap_id), max(lap_id) FROM laps WHERE lap_id > 12", "1007|14007");
    assert_rows("SELECT lap_id FROM laps WHERE voided", "2007");
    assert_rows("SELECT unranked_reason FROM laps WHERE lap_id = 14007",
                "its controls are a copy of lap 13007");
    assert_rows("SELECT incident_id FROM incidents WHERE protested", "10001 70001");
    assert_rows("SELECT what FROM stewards_decisions WHERE race_id = 7",
                "+3 s: late (incident 70001) incident 70001, nobody at fault "
                "-3 s: overturned by the stewards (incident 70001)");
    assert_rows("SELECT name, server FROM rooms", "league| league|east hotlap|east");
}
END_TEST

static void drive_as(const char *name, const char *key_of, uint32_t lap_ms)
{
    record lap = lap_by(key_of, lap_ms);
    lap.lap.driver = driver_as(name, key_of);
    save(lap);
}

START_TEST(a_key_is_one_driver_and_a_name_stays_the_fleets)
{
    open_in_memory();
    drive_as("scarlet", "red", 31000);
    drive_as("BLUE", "stranger", 32000);
    drive_as("green", "lost", 33000);
    ck_assert(history_decide("rekey green") && history_decide("enrol white ash"));
    int joiner = set_aside();
    static const char *const names[] = {"red", "blue", "green", "white"};
    for (size_t i = 0; i < 4; i++)
        save(lap_by(names[i], 30000));
    merge(joiner, "east", 0);
    query("UPDATE drivers SET name = substr(name, 1, 6) WHERE key IS NULL");
    assert_rows(LAPS, "red|30000 blue|30000 green|30000 white|30000 red|31000 BLUE#8aca4f|32000 "
                      "green#|33000");
    assert_rows(DRIVERS, "red|1|0|0 blue|1|0|0 green|1|0|0 white|1|0|0 BLUE#8aca4f|1|0|0 "
                         "green#|0|0|1 white#|0|0|1 ash|0|0|1");
}
END_TEST

static void redeem(const char *name, const char *key_of)
{
    must_apply(&(record){.kind = RECORD_ENROLLED, .driver = driver_as(name, key_of)});
}

START_TEST(a_driver_is_known_through_new_names_and_keys_on_either_side)
{
    open_in_memory();
    save(lap_by("red", 30000));
    save(lap_by("blue", 31000));
    save(lap_by("green", 32000));
    ck_assert(history_decide("enrol white"));
    int before = keep_copy();
    ck_assert(history_decide("rename red ruby") && history_decide("rename blue navy"));
    ck_assert(history_decide("rekey ruby %s", history_key_of("new")));
    redeem("white", "green");
    drive_as("ruby", "new", 29000);
    drive_as("white", "green", 28000);
    expect_what_is_shown();
    int after = keep_copy();
    ck_assert(!merge_once(before, "", 7));
    go_back_to(before);
    merge(after, "", 7);
    assert_as_expected();
    assert_rows(DRIVERS, "ruby|1|0|0 navy|1|0|0 green|0|0|0 white|1|1|0");
}
END_TEST

START_TEST(pilots_who_drive_one_lap_in_one_tick_stay_two_drivers)
{
    open_in_memory();
    record lap = lap_by("red", 30000);
    save(lap);
    int joiner = set_aside();
    lap.lap.driver = driver_called("blue");
    save(lap);
    merge(joiner, "east", 7);
    assert_rows(LAPS, "blue|30000 red|30000");
}
END_TEST

START_TEST(a_lap_that_one_drove_and_the_other_imported_is_there_once)
{
    for (int trusts = 0; trusts < 2; trusts++) {
        open_in_memory();
        record lap = lap_by("red", 30000);
        lap.lap.room = ours;
        give_proof(&lap, 1);
        save(lap);
        ck_assert(history_decide("rekey red %s", history_key_of("new")));
        expect_what_is_shown();
        int driven = set_aside();
        history_import(&lap, 0x22);
        if (trusts)
            query("INSERT INTO trusted VALUES (x'" TRUSTED "', '')");
        int imported = keep_copy();
        for (int side = 0; side < 2; side++) {
            go_back_to(side ? driven : imported);
            merge_once(side ? imported : driven, "", 7);
            ck_assert(!merge_once(side ? imported : driven, "", 7));
            query("DELETE FROM trusted");
            assert_as_expected();
        }
        close_store();
    }
}
END_TEST

START_TEST(imports_go_to_the_drivers_and_the_trust_that_the_other_side_brings)
{
    open_in_memory();
    save(lap_by("red", 31000));
    ck_assert(history_decide("trust " TRUSTED));
    int joiner = set_aside();
    record lap = lap_by("red", 30000);
    history_import(&lap, 0x22);
    assert_rows(LAPS, "red@222222|30000");
    merge(joiner, "east", 7);
    assert_rows("SELECT driver, lap_ms FROM leaderboard", "red|30000");
}
END_TEST

START_TEST(a_track_of_the_same_name_keeps_its_laps_on_its_own_course)
{
    open_in_memory();
    save(lap_by("red", 30000));
    int fleet = keep_copy();
    close_store();
    free(oval);
    oval = test_course_oval(200, 80);
    open_in_memory();
    query("INSERT INTO fits VALUES (x'01', 1); INSERT INTO tracks VALUES ('short', 1, 0)");
    save(lap_by("red", 20000));
    int joiner = keep_copy();
    go_back_to(fleet);
    merge(joiner, "east", 7);
    assert_rows("SELECT track, lap_ms FROM leaderboard", "oval|30000 short|20000");
    assert_rows("SELECT course_id FROM fits", "2");
}
END_TEST

START_TEST(what_either_side_made_private_is_private)
{
    static const char public_laps[] = "SELECT lap_ms FROM bests WHERE audience = -1";
    open_in_memory();
    history_lap("red", 30000, hotlap);
    history_lap("blue", 31000, (record_room){.name = "ours"});
    int open = keep_copy();
    must_apply(&(record){.kind = RECORD_ROOM, .room = ours});
    int hidden = keep_copy();
    ck_assert(!merge_once(open, "", 7));
    go_back_to(open);
    merge(hidden, "", 7);
    assert_rows(public_laps, "30000");

    set_aside();
    history_lap("green", 32000, (record_room){.name = "OURS"});
    merge(hidden, "east", 7);
    assert_rows(public_laps, "30000 32000");
    assert_rows("SELECT name, audience FROM rooms", "OURS|-1 hotlap|-1 OURS|1");
}
END_TEST

START_TEST(the_fleets_points_apply_except_to_a_final_race)
{
    open_in_memory();
    history_configure(50);
    history_race(1, 2);
    history_race(2, 2);
    ck_assert(history_decide("final 1"));
    int joiner = set_aside();
    history_configure(20);
    merge(joiner, "east", 7);
    assert_rows("SELECT points - fastest_lap - 2 * pole FROM race_points WHERE position = 1",
                "50 20");
}
END_TEST

START_TEST(both_sides_decisions_hold_in_their_order_until_a_race_is_final)
{
    open_in_memory();
    history_race(0, 2);
    history_race(6, 2);
    int backup = keep_copy();
    ck_assert(history_decide("disqualify 1 blue") && history_decide("penalty 1 red 10"));
    ck_assert(history_decide("overturn 10001 nobody") && history_decide("penalty 2 red 10"));
    int joiner = keep_copy();
    go_back_to(backup);
    ck_assert(history_decide("disqualify 1 blue") && history_decide("reinstate 1 blue"));
    ck_assert(history_decide("overturn 10001 nobody") && history_decide("final 2"));
    merge(joiner, "", 7);
    assert_rows("SELECT race_id, driver, penalty_ms FROM race_results "
                "WHERE penalty_ms OR status <> 'finished'",
                "1|red|10000 2|red|3000");
    assert_rows("SELECT action FROM stewards_log WHERE race_id = 2", "penalty final");
}
END_TEST

START_TEST(a_ban_that_either_side_has_lifted_stays_lifted)
{
    open_in_memory();
    history_ban("red", true);
    history_ban("blue", true);
    history_ban("green", true);
    int backup = keep_copy();
    history_ban("blue", false);
    history_ban("white", true);
    int joiner = keep_copy();
    go_back_to(backup);
    history_ban("red", false);
    merge(joiner, "", 7);
    assert_rows("SELECT label FROM bans ORDER BY 1", "green white");
}
END_TEST

START_TEST(a_member_that_left_ends_only_its_own_running_races)
{
    open_in_memory();
    history_race(0, 1);
    query("UPDATE rooms SET server = 'west'");
    int fleet = keep_copy();
    ck_assert(member_leave(db));
    int left = keep_copy();
    query("INSERT INTO applied VALUES (1, 1)");
    int heard_of_a_crash = keep_copy();
    go_back_to(fleet);
    merge(heard_of_a_crash, "east", 7);
    assert_rows("SELECT DISTINCT interrupted FROM race_results", "1");
    go_back_to(fleet);
    ck_assert(!merge_once(left, "east", 7));
    merge(left, "west", 7);
    assert_rows("SELECT DISTINCT interrupted FROM race_results", "1");
}
END_TEST

START_TEST(a_member_that_returns_gives_back_the_other_servers_rooms)
{
    open_in_memory();
    history_live_day(0);
    query("UPDATE rooms SET server = 'east'");
    history_live_day(1);
    query("UPDATE rooms SET server = 'west' WHERE server = ''");
    int fleet = keep_copy();
    ck_assert(member_leave(db));
    int idle = keep_copy();
    history_race(2, 2);
    int busy = keep_copy();
    go_back_to(fleet);
    ck_assert(!merge_once(idle, "east", 7));
    merge(busy, "east", 7);
    assert_rows("SELECT server FROM races JOIN rooms USING (room_id) ORDER BY race_id",
                "east west east");
    assert_rows("SELECT max(n) FROM (SELECT count(*) AS n FROM rooms GROUP BY name, server)", "1");
    assert_rows("SELECT server FROM fixtures JOIN rooms USING (room_id) ORDER BY 1", "east west");
}
END_TEST

static int midway;

static void cut_in_the_race(void)
{
    if (!midway && strcmp(query("SELECT count(*) FROM crossings"), "2") == 0)
        midway = keep_copy();
}

START_TEST(a_race_goes_as_far_as_either_side_has_seen_it)
{
    for (uint32_t laps = 1; laps <= 2; laps++) {
        open_in_memory();
        midway = 0;
        history_configure(10);
        history_after_record = cut_in_the_race;
        history_race(0, laps);
        history_after_record = NULL;
        expect_what_is_shown();
        int further = keep_copy();
        go_back_to(midway);
        if (laps == 2)
            ck_assert(store_close_races(db));
        int behind = keep_copy();
        merge(further, "", 7);
        assert_as_expected();
        ck_assert(!merge_once(behind, "", 7));
        close_store();
    }
}
END_TEST

START_TEST(servers_that_race_at_the_same_moment_keep_both_results)
{
    open_in_memory();
    int64_t start_ms = history_clock_ms;
    history_race(0, 2);
    int joiner = set_aside();
    history_clock_ms = start_ms;
    history_race(1, 2);
    merge(joiner, "east", 7);
    assert_rows("SELECT race_id, round_id, count(*) FROM race_results GROUP BY 1", "1|1|4 7|7|4");
    assert_rows("SELECT count(*) FROM qualifying_results", "8");
}
END_TEST

static void open_release_1_0(const char *changes)
{
    char path[PATH_MAX], why[PATH_MAX + 512];
    make_folder();
    bring("tests/fixtures/1.0/chicane.db", STATE_DATABASE);
    state_path(folder, STATE_DATABASE, path);
    db = store_open_plain(path, SQLITE_OPEN_READWRITE);
    query(changes);
    close_store();
    db = store_open(folder, STORE_OWN, why, sizeof why);
    ck_assert_msg(db, "%s", why);
    query("PRAGMA journal_mode = DELETE");
}

START_TEST(a_database_of_the_first_release_founds_a_fleet_or_joins_one)
{
    char why[256];
    open_release_1_0("");
    expect_what_is_shown();
    int old = keep_copy();
    close_store();
    db = store_open(STORE_IN_MEMORY, STORE_OWN, why, sizeof why);
    merge(old, "east", 7);
    assert_as_expected();

    set_aside();
    history_live_day(0);
    merge(old, "east", 7);
    assert_rows("SELECT count(*) FROM lap_times WHERE track <> 'oval'", "7");
    assert_rows("SELECT race_id, driver, penalty_ms FROM race_results WHERE final AND penalty_ms",
                "7|car-1|5000");
}
END_TEST

START_TEST(a_penalty_that_a_clone_gave_under_the_first_release_comes_along)
{
    open_release_1_0(
        "UPDATE races SET state = 'provisional'; DELETE FROM log WHERE action = 'final';"
        "INSERT INTO log SELECT NULL, at + 9000, actor, action, subject, '+2.5 s', "
        " race_id, lap_id, driver_id FROM log WHERE action = 'penalty';"
        "UPDATE entries SET steward_penalty_ms = 7500 WHERE steward_penalty_ms");
    int clone = keep_copy();
    close_store();
    open_release_1_0(
        "UPDATE races SET state = 'provisional'; DELETE FROM log WHERE action = 'final'");
    merge(clone, "", 7);
    assert_rows("SELECT penalty_ms FROM race_results WHERE driver = 'car-1'", "7500");
}
END_TEST

START_TEST(a_merge_that_fails_says_why_and_changes_nothing)
{
    open_in_memory();
    history_live_day(0);
    int joiner = set_aside();
    history_live_day(1);
    expect_what_is_shown();
    bool changed;
    ck_assert(!history_merge(db, copy_path(0), "east", 7, &changed));
    assert_contains(store_why(db), "0.db: No such file");
    query(
        "CREATE TRIGGER fault AFTER INSERT ON sanctions BEGIN SELECT raise(ABORT, 'broken'); END");
    ck_assert(!history_merge(db, copy_path(joiner), "east", 7, &changed) && !changed);
    ck_assert_str_eq(store_why(db), "broken");
    assert_as_expected();
    query("DROP TRIGGER fault");
    merge(joiner, "east", 7);
}
END_TEST

SUITE(merge, the_merge_knows_every_table, an_empty_side_changes_nothing_of_the_other,
      two_histories_become_the_one_that_a_single_server_would_have,
      a_copy_from_any_earlier_moment_catches_up_and_adds_nothing,
      numbers_that_are_taken_become_the_members_own_wherever_they_are_quoted,
      a_key_is_one_driver_and_a_name_stays_the_fleets,
      a_driver_is_known_through_new_names_and_keys_on_either_side,
      pilots_who_drive_one_lap_in_one_tick_stay_two_drivers,
      a_lap_that_one_drove_and_the_other_imported_is_there_once,
      imports_go_to_the_drivers_and_the_trust_that_the_other_side_brings,
      a_track_of_the_same_name_keeps_its_laps_on_its_own_course,
      what_either_side_made_private_is_private, the_fleets_points_apply_except_to_a_final_race,
      both_sides_decisions_hold_in_their_order_until_a_race_is_final,
      a_ban_that_either_side_has_lifted_stays_lifted,
      a_member_that_left_ends_only_its_own_running_races,
      a_member_that_returns_gives_back_the_other_servers_rooms,
      a_race_goes_as_far_as_either_side_has_seen_it,
      servers_that_race_at_the_same_moment_keep_both_results,
      a_database_of_the_first_release_founds_a_fleet_or_joins_one,
      a_penalty_that_a_clone_gave_under_the_first_release_comes_along,
      a_merge_that_fails_says_why_and_changes_nothing)
