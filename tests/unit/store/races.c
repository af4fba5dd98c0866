#include "tests/unit/store/fixture.h"

#define RESULT "SELECT driver, laps, total_ms, status FROM race_results"

enum { CARS = 4 };
static const char *const names[CARS] = {"red", "blue", "green", "white"};

static record_entrant entrants[CARS];
static record_room room = {"league", .is_private = false};

static void send(record item)
{
    item.payload = entrants;
    item.payload_bytes = sizeof entrants;
    must_apply(&item);
    must_apply(&item);
}

static void start(int64_t race_id, const char *championship)
{
    for (int car = 0; car < CARS; car++)
        entrants[car] = (record_entrant){driver_called(names[car]), .grid = (uint8_t)(car + 1)};
    record item = {.kind = RECORD_RACE_START, .race_start = {race_id, .room = room, .laps = 2}};
    memcpy(item.race_start.course, oval->digest, RECORD_DIGEST_BYTES);
    snprintf(item.race_start.championship, RECORD_LABEL_SIZE, "%s", championship);
    send(item);
}

static void drive(int64_t race_id, int car, uint32_t lap_ms)
{
    record_entrant *entrant = &entrants[car];
    record item = lap_by(names[car], lap_ms);
    item.lap.room = room;
    item.lap.session = SESSION_RACE;
    item.lap.race_id = race_id;
    item.lap.grid = entrant->grid;
    item.lap.race_laps = ++entrant->laps;
    item.lap.race_time_us = entrant->race_time_us += lap_ms * 1000LL;
    item.lap.took_flag = entrant->laps == 2;
    entrant->status = item.lap.took_flag ? CLASSIFY_FINISHED : CLASSIFY_RETIRED;
    if (!entrant->best_lap_ms || lap_ms < entrant->best_lap_ms)
        entrant->best_lap_ms = lap_ms;
    save(item);
}

static void end(int64_t race_id, record_ending ending)
{
    send((record){.kind = RECORD_RACE_END, .race_end = {race_id, 0, ending}});
}

/* Each car's laps take that long and a second more; 0 retires it after one slow lap. */
static void race(int64_t race_id, const char *championship, const uint32_t lap_ms[CARS])
{
    start(race_id, championship);
    for (int car = 0; car < CARS; car++) {
        drive(race_id, car, lap_ms[car] ? lap_ms[car] : 50000);
        if (lap_ms[car])
            drive(race_id, car, lap_ms[car] + 1000);
    }
    end(race_id, RECORD_RACE_COMPLETED);
}

START_TEST(results_follow_the_stewards_until_they_are_final)
{
    open_in_memory();
    race(1, "", (uint32_t[]){30000, 31000, 32000, 0});
    assert_rows(RESULT, "red|2|61000|finished blue|2|63000|finished green|2|65000|finished "
                        "white|1|50000|retired");
    ck_assert_str_eq(command("penalty 1 RED 2.5s turn 1"),
                     "red: +2.5 s in race 1, now in position 2");
    command("disqualify 1 blue");
    assert_rows(RESULT, "red|2|63500|finished green|2|65000|finished white|1|50000|retired "
                        "blue|2|63000|disqualified");
    ck_assert_str_eq(listed(LISTING_RESULTS, (listing_filter){0}, "gap_ms"), "0 1500 - -");
    command("reinstate 1 blue");
    command("void 1");
    assert_rows("SELECT position, laps, best_lap_ms, penalty_ms FROM race_results "
                "WHERE driver = 'red'",
                "2|2|31000|2500");

    command("final 1");
    assert_contains(command("penalty 1 red 5"), "refused: the results of race 1 are final");
    assert_contains(command("void 2"), "refused: the results of race 1 are final");
    command("reopen 1");
    assert_contains(command("penalty 1 red -2.5"), "now in position 1");
    assert_rows("SELECT action FROM stewards_log",
                "penalty disqualify reinstate void final reopen penalty");
    assert_rows("SELECT detail FROM stewards_log LIMIT 1", "+2.5 s: turn 1");
}
END_TEST

START_TEST(a_bad_decision_changes_nothing)
{
    open_in_memory();
    race(1, "", (uint32_t[]){30000, 31000, 32000, 33000});
    const char *const lines[] = {"penalty 1 red 4294967296",
                                 "penalty 1 red nan",
                                 "penalty 1 red 5min",
                                 "penalty 1 red 0",
                                 "penalty 1 red -1",
                                 "penalty 2 red 5",
                                 "penalty 1 pink 5",
                                 "penalty 1 red",
                                 "reinstate 1 red",
                                 "reopen 1",
                                 "final 99999999999999999999",
                                 "dance"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_contains(command(lines[i]), "refused: ");
    assert_rows("SELECT sum(penalty_ms), (SELECT count(*) FROM stewards_log) FROM race_results",
                "0|0");
}
END_TEST

START_TEST(a_penalty_given_during_a_race_holds_for_that_race_alone)
{
    open_in_memory();
    start(1, "");
    assert_contains(command("penalty 1 red 10"), "which is still running");
    assert_contains(command("final 1"), "still running");
    assert_rows(RESULT, "");
    race(1, "", (uint32_t[]){30000, 31000, 32000, 33000});
    race(2, "", (uint32_t[]){30000, 31000, 32000, 33000});
    assert_rows("SELECT position FROM race_results WHERE driver = 'red'", "4 1");
}
END_TEST

static void keep_next_race(void *next_race_id, const record_answer *answer)
{
    if (answer->kind == ANSWER_LOADED)
        *(int64_t *)next_race_id = answer->loaded.next_race_id;
}

START_TEST(a_race_cut_short_is_classified_from_its_saved_laps)
{
    open_on_disk();
    start(1, "");
    drive(1, 2, 30000);
    drive(1, 1, 30500);
    drive(1, 0, 31000);
    drive(1, 1, 30000);
    start(2, "");
    close_store();
    open_on_disk();
    assert_rows(RESULT, "blue|2|60500|finished green|1|30000|unfinished red|1|31000|unfinished "
                        "white|0|-|unfinished");
    assert_rows("SELECT DISTINCT interrupted, final FROM race_results", "1|0");
    ck_assert_str_eq(listed(LISTING_RACES, (listing_filter){0}, "state"), "abandoned provisional");
    ck_assert_str_eq(command("penalty 2 red 5"),
                     "refused: race 2 was abandoned, so it has no results");
    ck_assert_str_eq(command("reopen 2"), "refused: nobody completed a lap in race 2");
    int64_t next_race_id = 0;
    ck_assert(store_load(db, 0, keep_next_race, &next_race_id));
    ck_assert_int_eq(next_race_id, 3);
}
END_TEST

#define STANDINGS "SELECT position, driver, points, dropped_points FROM standings"

START_TEST(standings_drop_the_worst_score_and_count_back)
{
    open_in_memory();
    must_apply(
        &(record){.kind = RECORD_CHAMPIONSHIP, .championship = {"cup", {10, 6, 4, 2}, 0, 1}});
    race(1, "cup", (uint32_t[]){30000, 31000, 32000, 0});
    /* With one round held there is nothing to drop, and a retirement scores nothing. */
    assert_rows(STANDINGS, "1|red|10|0 2|blue|6|0 3|green|4|0 4|white|0|0");
    race(2, "cup", (uint32_t[]){33000, 30000, 32000, 31000});
    race(3, "cup", (uint32_t[]){31000, 32000, 33000, 30000});
    race(4, "", (uint32_t[]){33000, 32000, 30000, 31000});
    /* red 10 2 6, blue 6 10 4, green 4 4 2, white 0 6 10: three on 16, split by their worst. */
    assert_rows(STANDINGS, "1|blue|16|4 2|red|16|2 3|white|16|0 4|green|8|2");
    command("penalty 3 white 3");
    assert_rows(STANDINGS, "1|red|20|2 2|blue|16|4 3|white|12|0 4|green|8|2");
    command("abandon 1");
    assert_rows(STANDINGS, "1|blue|10|4 2|red|10|2 3|white|6|6 4|green|4|2");
    command("final 2");
    assert_rows("SELECT DISTINCT final FROM standings", "0");
    command("final 3");
    assert_rows("SELECT DISTINCT final FROM standings", "1");
}
END_TEST

START_TEST(the_fastest_lap_scores_and_a_private_race_hides_its_championship)
{
    open_in_memory();
    must_apply(&(record){.kind = RECORD_CHAMPIONSHIP, .championship = {"cup", {10, 6}, 1, 0}});
    race(1, "cup", (uint32_t[]){30000, 30500, 32000, 33000});
    command("void 1");
    assert_rows(STANDINGS, "1|red|10|0 2|blue|7|0 3|green|0|0 4|white|0|0");
    const listing_filter public = {.public_only = true};
    ck_assert_str_eq(listed(LISTING_STANDINGS, public, "points"), "10 7 0 0");
    room = (record_room){"team", .is_private = true};
    race(2, "cup", (uint32_t[]){30000, 30500, 32000, 33000});
    ck_assert_str_eq(listed(LISTING_STANDINGS, public, "points"), "");
    ck_assert_str_eq(listed(LISTING_SCORES, public, "points"), "");
    ck_assert_str_eq(listed(LISTING_CHAMPIONSHIPS, public, "points"), "");
    ck_assert_str_eq(listed(LISTING_RESULTS, public, "race_id"), "1 1 1 1");
    ck_assert_str_eq(listed(LISTING_DRIVERS, public, "races"), "1 1 1 1");
    ck_assert_int_eq(store_visit_races(db, 2, true, NULL, NULL), STORE_MISSING);
}
END_TEST

static bool note_replay(void *text, const store_race *stored)
{
    size_t used = strlen(text);
    snprintf((char *)text + used, 64 - used, "[%.*s]", (int)stored->replay_bytes,
             stored->replay ? (const char *)stored->replay : "");
    return true;
}

static void add_part(int64_t race_id, uint32_t part, const char *bytes)
{
    record item = {RECORD_REPLAY, 0, bytes, strlen(bytes), .replay = {race_id, part}};
    must_apply(&item);
    must_apply(&item);
}

START_TEST(replays_join_in_order_and_a_championships_go_last)
{
    open_in_memory();
    store_set_limits(db, (store_limits){.replay_bytes = 14});
    for (int64_t race_id = 1; race_id <= 4; race_id++) {
        start(race_id, race_id == 1 ? "cup" : "");
        add_part(race_id, 0, "ab");
        add_part(race_id, race_id == 4 ? 2 : 1, "cd");
        end(race_id, RECORD_RACE_COMPLETED);
    }
    char found[64] = "";
    ck_assert_int_eq(store_visit_races(db, 0, false, note_replay, found), STORE_FOUND);
    ck_assert_str_eq(found, "[abcd][][abcd][]");
    assert_rows("SELECT count(*) FROM race_results", "16");
}
END_TEST

START_TEST(nobody_wins_a_race_from_which_all_retire)
{
    open_in_memory();
    race(1, "", (uint32_t[]){31000, 30000, 0, 0});
    race(2, "", (uint32_t[CARS]){0});
    ck_assert_str_eq(listed(LISTING_RACES, (listing_filter){0}, "winner"), "- blue");
    ck_assert_str_eq(listed(LISTING_DRIVERS, (listing_filter){0}, "podiums"), "1 0 1 0");
}
END_TEST

SUITE(races, nobody_wins_a_race_from_which_all_retire,
      results_follow_the_stewards_until_they_are_final, a_bad_decision_changes_nothing,
      a_penalty_given_during_a_race_holds_for_that_race_alone,
      a_race_cut_short_is_classified_from_its_saved_laps,
      standings_drop_the_worst_score_and_count_back,
      the_fastest_lap_scores_and_a_private_race_hides_its_championship,
      replays_join_in_order_and_a_championships_go_last)
