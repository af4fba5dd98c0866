/* What becomes of things that two members do before they hear of each other. */
#include <sodium.h>
#include <stdlib.h>

#include "server/store/feed/feed.h"
#include "tests/unit/fleet/members.h"

enum { A, B, C };
#define LAPS "SELECT lap_id, driver, lap_ms FROM lap_times ORDER BY lap_id"

static const char *tag_of(const char *name, const char *person)
{
    static char tagged[64];
    record_driver who = driver_called(person);
    snprintf(tagged, sizeof tagged, "%s#%02x%02x%02x", name, who.key[0], who.key[1], who.key[2]);
    return tagged;
}

static void finish(void)
{
    settle();
    assert_agreement();
}

static void run_race(const char *championship, const char *winner, const char *second)
{
    start_race(championship, driver_called(winner), driver_called(second));
    race_lap(0, 30000);
    race_lap(1, 31000);
    end_race();
}

START_TEST(a_lap_keeps_the_number_that_its_driver_was_told)
{
    fleet_open();
    on(B);
    submit(lap_by("blue", 31000));
    submit(lap_by("blue", 30500));
    assert_rows(LAPS, "2|blue|31000 1002|blue|30500");
    on(A);
    submit(lap_by("red", 30000));
    finish();
    on(C);
    submit(lap_by("green", 29000));
    finish();
    assert_rows(LAPS, "1|red|30000 2|blue|31000 1002|blue|30500 1003|green|29000");
    assert_rows("SELECT rank, driver FROM leaderboard", "1|green 2|red 3|blue");
    fleet_close();
}
END_TEST

START_TEST(a_name_goes_to_the_first_in_the_log_and_decisions_follow_the_person)
{
    fleet_open();
    on(A);
    submit(lap_as("red", "ann", 30000));
    on(B);
    start_race("Cup", driver_as("Red", "bob"), driver_called("blue"));
    race_lap(0, 31000);
    end_race();
    assert_contains(order("penalty 2 red 5"), "+5 s");
    assert_contains(order("points Cup red 3"), "+3 points");
    char hex[65];
    assert_contains(
        order("rekey red %s", sodium_bin2hex(hex, sizeof hex, driver_called("bob 2").key, 32)),
        "moved");
    submit(lap_as("Red", "bob 2", 32000));
    finish();
    char expected[256];
    const char *bob = tag_of("Red", "bob");
    snprintf(expected, sizeof expected, "1|red|30000 2|%s|31000 1002|%s|32000", bob, bob);
    assert_rows(LAPS, expected);
    assert_rows("SELECT driver FROM race_results WHERE penalty_ms", bob);
    assert_rows("SELECT driver FROM standings WHERE stewards_points", bob);
    ck_assert_str_eq(directory_by_key(&members[B].drivers, driver_called("ann").key)->name, "red");
    fleet_close();
}
END_TEST

START_TEST(a_code_never_takes_over_a_driver_whom_its_steward_did_not_see)
{
    fleet_open();
    on(A);
    submit(lap_as("red", "ann", 30000));
    order("enrol red");
    on(B);
    order("enrol red blue");
    submit((record){.kind = RECORD_ENROLLED, .driver = driver_as("red", "bob")});
    submit(lap_as("red", "bob", 31000));
    finish();
    char expected[256];
    snprintf(expected, sizeof expected, "1|red|30000 2|%s|31000", tag_of("red", "bob"));
    assert_rows(LAPS, expected);
    assert_rows("SELECT name FROM drivers WHERE code_digest IS NOT NULL ORDER BY 1", "blue red");
    assert_contains(query("SELECT detail FROM stewards_log WHERE subject = 'red'"), "taken first");
    fleet_close();
}
END_TEST

START_TEST(a_code_works_on_every_member_and_is_in_no_batch)
{
    fleet_open();
    on(A);
    char *code = strdup(strrchr(order("enrol red"), ' ') + 1), sql[160];
    snprintf(sql, sizeof sql, "SELECT instr(bytes, CAST('%s' AS BLOB)) FROM member_outbox", code);
    assert_rows(sql, "0");
    finish();
    ck_assert_str_eq(directory_by_code(&members[C].drivers, code)->name, "red");
    free(code);
    fleet_close();
}
END_TEST

START_TEST(a_decision_is_heard_once_and_one_that_comes_too_late_is_logged)
{
    fleet_open();
    on(A);
    run_race("", "red", "blue");
    finish();
    on(B);
    order("penalty 1 red 5");
    on(A);
    submit(lap_by("red", 33000));
    push(A);
    pull(B, 9);
    finish();
    for (int i = 0; i < MEMBERS; i++)
        ck_assert_uint_eq(members[i].decisions_heard, 1);
    on(A);
    order("final 1");
    on(C);
    assert_contains(order("penalty 1 blue 9"), "+9 s");
    finish();
    assert_rows("SELECT driver, penalty_ms, final FROM race_results", "blue|0|1 red|5000|1");
    assert_rows("SELECT subject, detail FROM stewards_log WHERE action = 'overruled'",
                "steward|penalty 1 blue 9, on c: the results of race 1 are final: reopen it first");
    fleet_close();
}
END_TEST

START_TEST(a_crash_ends_only_its_own_races_and_dismiss_ends_those_of_one_that_is_gone)
{
    fleet_open();
    for (int i = 0; i < MEMBERS; i++) {
        on(i);
        start_race("", driver_called("red"), driver_called("blue"));
        race_lap(0, 30000);
    }
    finish();
    restart(B);
    finish();
    assert_rows("SELECT race_id, state FROM races", "1|running 2|provisional 3|running");
    on(A);
    assert_contains(order("dismiss a"), "refused: that is this server");
    assert_contains(order("dismiss d"), "refused: no server named d");
    order("dismiss c");
    finish();
    assert_rows("SELECT race_id, state FROM races", "1|running 2|provisional 3|provisional");
    fleet_close();
}
END_TEST

START_TEST(a_race_that_was_taken_for_crashed_gets_its_real_end)
{
    const struct {
        bool has_lap;
        const char *decision, *outcome;
    } cases[] = {
        {false, "sync", "provisional|0|blue|2 provisional|0|red|2"},
        {true, "sync", "provisional|0|blue|2 provisional|0|red|2"},
        {true, "final 1", "final|1|red|1 final|1|blue|0"},
        {true, "abandon 1", "abandoned|1|red|1 abandoned|1|blue|0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fleet_open();
        on(A);
        start_race("Cup", driver_called("red"), driver_called("blue"));
        if (cases[i].has_lap)
            race_lap(0, 32000);
        settle();
        on(B);
        order("dismiss a");
        order("%s", cases[i].decision);
        push(B);
        on(A);
        if (!cases[i].has_lap)
            race_lap(0, 32000);
        race_lap(1, 33000);
        race_lap(1, 30000);
        race_lap(0, 34000);
        end_race();
        finish();
        assert_rows("SELECT state, cut_off, name, laps FROM races JOIN entries USING (race_id) "
                    "JOIN drivers USING (driver_id) ORDER BY position",
                    cases[i].outcome);
        fleet_close();
    }
}
END_TEST

START_TEST(a_private_room_stays_private_when_its_server_and_another_part)
{
    for (int leaves = 0; leaves <= 1; leaves++) {
        fleet_open();
        on(A);
        record secret = lap_by("red", 30000);
        secret.lap.room.is_private = true;
        submit(secret);
        start_race("", driver_called("red"), driver_called("blue"));
        submit((record){.kind = RECORD_ROOM, .room = {"league", .is_private = true}});
        finish();
        on(B);
        submit(lap_by("blue", 31000));
        if (leaves)
            ck_assert(member_leave(db));
        else
            order("dismiss a");
        submit((record){.kind = RECORD_ROOM, .room = {"hotlap", .shows_past = true}});
        ck_assert_str_eq(listed(LISTING_LAPS, (listing_filter){.public_only = true}, "driver"),
                         "blue");
        assert_rows("SELECT state FROM races", "abandoned");
        fleet_close();
    }
}
END_TEST

START_TEST(another_members_lap_is_a_ghost_unless_it_is_private)
{
    for (int is_private = 0; is_private <= 1; is_private++) {
        fleet_open();
        on(A);
        record lap = lap_by("red", 30000);
        lap.lap.room.is_private = is_private;
        give_proof(&lap, 1);
        submit(lap);
        finish();
        on(B);
        record ghost = {.kind = RECORD_QUERY_GHOST, .query = {.lap_id = 1, .room = {"hotlap"}}};
        memcpy(ghost.query.course, oval->digest, RECORD_DIGEST_BYTES);
        must_apply(&ghost);
        ck_assert_int_eq(last_answer.ok, !is_private);
        if (!is_private)
            ck_assert_mem_eq(last_payload, lap.payload, lap.payload_bytes);
        fleet_close();
    }
}
END_TEST

START_TEST(no_member_can_show_or_hide_the_past_of_anothers_room)
{
    fleet_open();
    on(A);
    record secret = lap_by("red", 30000);
    secret.lap.room.is_private = true;
    submit(secret);
    on(B);
    submit(lap_by("blue", 31000));
    finish();
    on(B);
    submit((record){.kind = RECORD_ROOM, .room = {"hotlap", .shows_past = true}});
    on(A);
    submit((record){.kind = RECORD_ROOM, .room = {"hotlap", .is_private = true}});
    finish();
    on(C);
    ck_assert_str_eq(listed(LISTING_LAPS, (listing_filter){.public_only = true}, "driver"), "blue");
    fleet_close();
}
END_TEST

static void plan_rounds(size_t count)
{
    record_fixture fixtures[2] = {
        {{.name = "league"}, "Cup", "One", .start_unix_ms = 4000000000000},
        {{.name = "league"}, "Cup", "Two", .start_unix_ms = 4100000000000}};
    for (size_t i = 0; i < count; i++)
        memcpy(fixtures[i].course, oval->digest, RECORD_DIGEST_BYTES);
    submit((record){
        .kind = RECORD_CALENDAR, .payload = fixtures, .payload_bytes = count * sizeof *fixtures});
}

START_TEST(the_calendar_has_each_members_rounds_once)
{
    fleet_open();
    for (int i = 0; i < MEMBERS; i++) {
        on(i);
        plan_rounds((size_t)(MEMBERS - 1 - i));
    }
    finish();
    assert_rows("SELECT round, name FROM calendar", "1|One 2|Two");
    on(A);
    plan_rounds(0);
    finish();
    assert_rows("SELECT round, name FROM calendar", "1|One");
    fleet_close();
}
END_TEST

static bool count_event(void *count, const feed_event *event)
{
    (void)event;
    return ++*(int *)count;
}

static int lap_events(unsigned only)
{
    int count = 0;
    ck_assert(feed_read(db, &(int64_t){0}, 1U << FEED_LAP | only, count_event, &count));
    return count;
}

START_TEST(what_a_failover_loses_comes_back_from_any_member_and_is_told_once)
{
    fleet_open();
    on(A);
    submit(lap_by("red", 30000));
    finish();
    lose_rows(1);
    on(C);
    submit(lap_by("green", 31000));
    push(B);
    ck_assert_uint_eq(log_rows, 1);
    finish();
    assert_rows(LAPS, "1|red|30000 3|green|31000");
    for (int i = 0; i < MEMBERS; i++) {
        on(i);
        ck_assert_int_eq(lap_events(0), 2);
        ck_assert_int_eq(lap_events(FEED_ONLY_LOCAL), i != B);
    }
    fleet_close();
}
END_TEST

START_TEST(a_disk_that_has_gone_back_in_time_overwrites_nothing)
{
    fleet_open();
    on(A);
    run_race("Cup", "red", "blue");
    /* As if it were a copy of a from before that race. */
    ck_assert(member_set_number(on(B)->db, 1));
    restart(B);
    run_race("Cup", "green", "white");
    assert_rows("SELECT race_id FROM races", "1");
    finish();
    assert_rows("SELECT race_id, round, driver FROM race_points",
                "1|1|red 1|1|blue 1000|2|green 1000|2|white");
    assert_rows("SELECT lap_id, race_id FROM lap_times ORDER BY 1",
                "1|1 1001|1 2000|1000 3000|1000");
    fleet_close();
}
END_TEST

static bool add_to_inbox(void *inbox, const log_batch *batch)
{
    inbox_add(inbox, batch);
    return true;
}

START_TEST(a_database_that_was_edited_is_put_right_from_the_snapshot)
{
    fleet_open();
    on(A);
    submit(lap_by("red", 30000));
    push(A);
    on(B);
    submit(lap_by("blue", 31000));
    query("UPDATE laps SET lap_ms = 1");
    log_stretch stretch = {.inbox = tmpfile(), .end = members[B].card.place};
    ck_assert(outbox_visit(members[A].db, &(int64_t){0}, add_to_inbox, stretch.inbox));
    ck_assert(!member_follow(db, &stretch, &(answer_list){0}));
    fclose(stretch.inbox);
    ck_assert_int_eq(member_read(db, &members[B].card), STORE_FOUND);
    finish();
    assert_rows(LAPS, "1|red|30000 2|blue|31000");
    fleet_close();
}
END_TEST

START_TEST(a_stop_cuts_short_a_long_log_or_a_large_snapshot)
{
    for (int has_snapshot = 0; has_snapshot <= 1; has_snapshot++) {
        fleet_open();
        on(A);
        for (uint32_t i = 0; i < 300; i++)
            submit(lap_by("red", 30000 + i));
        push(A);
        pull(A, 300);
        if (has_snapshot)
            publish_snapshot(A);
        ck_assert(!pull_while_stopping(B));
        on(B);
        ck_assert(submit(lap_by("blue", 31000)));
        assert_rows("SELECT driver FROM lap_times", "blue");
        finish();
        assert_rows("SELECT count(*) FROM lap_times", "301");
        fleet_close();
    }
}
END_TEST

START_TEST(a_member_that_leaves_keeps_everything_and_counts_in_ones)
{
    fleet_open();
    on(A);
    start_race("", driver_called("red"), driver_called("blue"));
    race_lap(0, 30000);
    finish();
    on(B);
    submit(lap_by("green", 31000));
    ck_assert(member_leave(db));
    submit(lap_by("green", 32000));
    assert_rows(LAPS, "1|red|30000 2|green|31000 3|green|32000");
    assert_rows("SELECT state FROM races UNION ALL SELECT count(*) FROM member_outbox",
                "provisional 0");
    fleet_close();
}
END_TEST

START_TEST(every_shared_table_can_be_undone)
{
    open_in_memory();
    assert_rows("SELECT name FROM sqlite_schema t WHERE type = 'table' AND name NOT GLOB 'member*' "
                "AND (SELECT NOT max(pk) OR max(hidden) FROM pragma_table_xinfo(t.name))",
                "");
    close_store();
}
END_TEST

SUITE(fleet_rules, a_lap_keeps_the_number_that_its_driver_was_told,
      a_name_goes_to_the_first_in_the_log_and_decisions_follow_the_person,
      a_code_never_takes_over_a_driver_whom_its_steward_did_not_see,
      a_code_works_on_every_member_and_is_in_no_batch,
      a_decision_is_heard_once_and_one_that_comes_too_late_is_logged,
      a_crash_ends_only_its_own_races_and_dismiss_ends_those_of_one_that_is_gone,
      a_race_that_was_taken_for_crashed_gets_its_real_end,
      a_private_room_stays_private_when_its_server_and_another_part,
      another_members_lap_is_a_ghost_unless_it_is_private,
      no_member_can_show_or_hide_the_past_of_anothers_room,
      the_calendar_has_each_members_rounds_once,
      what_a_failover_loses_comes_back_from_any_member_and_is_told_once,
      a_disk_that_has_gone_back_in_time_overwrites_nothing,
      a_database_that_was_edited_is_put_right_from_the_snapshot,
      a_stop_cuts_short_a_long_log_or_a_large_snapshot,
      a_member_that_leaves_keeps_everything_and_counts_in_ones, every_shared_table_can_be_undone)
