#include <stdlib.h>

#include "common/math/random.h"
#include "tests/unit/store/fixture.h"

#define BOARD "SELECT rank, driver, lap_ms FROM leaderboard"

static const listing_filter everything = {0}, public = {.public_only = true};

START_TEST(a_board_has_each_drivers_best_and_a_tie_goes_to_the_earlier_lap)
{
    open_in_memory();
    save(lap_by("red", 31000));
    ck_assert(save(lap_by("blue", 30000)).track_record);
    answer_lap tie = save(lap_by("red", 30000)), slower = save(lap_by("blue", 35000));
    ck_assert(tie.personal_best && !tie.track_record && tie.rank == 2 && tie.board_size == 2);
    ck_assert(!slower.personal_best && slower.rank == 1 && slower.best_ms == 30000);
    ck_assert(!save(lap_by("blue", 30000)).personal_best);
    record cut = lap_by("green", 20000);
    cut.lap.on_board = false;
    ck_assert_uint_eq(save(cut).rank, 0);
    assert_rows(BOARD, "1|blue|30000 2|red|30000");
    assert_rows("SELECT set_at, sector3_ms FROM lap_times WHERE lap_id = 1",
                "2027-01-15T08:00:01Z|15500");
}
END_TEST

START_TEST(the_pilots_laps_rank_below_peoples)
{
    open_in_memory();
    record piloted = lap_by("red", 25000);
    piloted.lap.autopilot = true;
    save(piloted);
    save(lap_by("red", 32000));
    save(lap_by("blue", 31000));
    assert_rows(BOARD, "1|blue|31000 2|red|32000 3|red|25000");
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, everything, "gap_ms"), "0 1000 0");
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, (listing_filter){.driver = "RED"}, "rank"), "2 3");
}
END_TEST

START_TEST(saving_a_lap_twice_leaves_one_row_and_gives_the_same_answer)
{
    open_in_memory();
    record lap = lap_by("red", 30000);
    give_proof(&lap, 1);
    answer_lap first = save(lap), second = save(lap);
    ck_assert(second.lap_id == first.lap_id && second.personal_best && second.rank == 1);
    assert_rows("SELECT count(*), sum(has_proof) FROM lap_times", "1|1");
}
END_TEST

START_TEST(an_impossible_time_never_ranks_and_a_voided_lap_gives_way)
{
    open_in_memory();
    ck_assert(!save(lap_by("red", 1)).on_board);
    assert_contains(last_answer.message, "so fast");
    save(lap_by("red", 32000));
    save(lap_by("red", 29000));
    save(lap_by("blue", 31000));
    ck_assert_str_eq(command("void 3 cut the chicane"), "lap 3 by red is void");
    assert_rows(BOARD, "1|blue|31000 2|red|32000");
    assert_rows("SELECT lap_id FROM lap_times WHERE NOT valid", "1 3");
    assert_rows("SELECT actor, action, subject, detail, lap_id FROM stewards_log",
                "steward|void|red|cut the chicane|3");
    assert_contains(command("void 3"), "refused: lap 3 is already void");
    assert_contains(command("void 99"), "refused: there is no lap 99");
    command("unvoid 3");
    assert_rows(BOARD, "1|red|29000 2|blue|31000");
}
END_TEST

START_TEST(an_events_lap_is_on_its_board_and_on_the_tracks)
{
    open_in_memory();
    save(lap_by("red", 29000));
    record lap = lap_by("blue", 30000);
    snprintf(lap.lap.event, sizeof lap.lap.event, "week 1");
    ck_assert_uint_eq(save(lap).rank, 1);
    assert_rows(BOARD, "1|red|29000 2|blue|30000");
    assert_rows("SELECT rank, driver FROM all_boards WHERE event = 'week 1'", "1|blue");
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, (listing_filter){.event = "Week 1"}, "driver"),
                     "blue");
    command("void 2");
    assert_rows("SELECT driver FROM all_boards", "red");
}
END_TEST

START_TEST(a_changed_layout_starts_a_new_board_and_the_old_one_stays)
{
    open_in_memory();
    save(lap_by("red", 29000));
    store_course changed = {"oval", {1}, 1300, .bytes = (uint8_t *)"wire", .byte_count = 4}, found;
    const uint8_t source[RECORD_DIGEST_BYTES] = {7};
    ck_assert_int_eq(store_course_by_source(db, source, &found), STORE_MISSING);
    ck_assert(store_add_track(db, &changed, source));
    assert_rows(BOARD, "");
    assert_rows("SELECT track, driver FROM all_boards", "oval|red");
    ck_assert_int_eq(store_course_by_source(db, source, &found), STORE_FOUND);
    ck_assert_mem_eq(found.bytes, "wire", 4);
    free(found.bytes);
}
END_TEST

static record private_lap(const char *name, uint32_t lap_ms)
{
    record lap = lap_by(name, lap_ms);
    lap.lap.room = (record_room){"team", .is_private = true};
    return lap;
}

START_TEST(a_private_rooms_laps_are_in_no_public_listing_until_it_is_opened)
{
    open_in_memory();
    save(lap_by("red", 33000));
    save(private_lap("red", 29000));
    save(private_lap("secret", 28000));
    save(lap_by("blue", 31000));
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, everything, "lap_ms"), "28000 29000 31000");
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, public, "lap_ms"), "31000 33000");
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, public, "rank"), "1 2");
    ck_assert_str_eq(listed(LISTING_LAPS, public, "lap_id"), "4 1");
    ck_assert_str_eq(listed(LISTING_LAPS, (listing_filter){.before_lap_id = 3}, "lap_id"), "2 1");
    ck_assert_str_eq(listed(LISTING_DRIVERS, public, "laps"), "1 1");
    ck_assert_str_eq(listed(LISTING_TRACKS, public, "holder"), "blue");
    ck_assert_str_eq(listed(LISTING_BOARDS, public, "drivers"), "2");
    ck_assert_str_eq(listed(LISTING_KEYS, public, "key"), "");
    char why[RECORD_TEXT_SIZE];
    listing_filter named[] = {{.driver = "secret"}, {.room = "team"}, {.lap_id = 3}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        ck_assert(listing_names_exist(db, &named[i], why, sizeof why));
        named[i].public_only = true;
        ck_assert(!listing_names_exist(db, &named[i], why, sizeof why));
    }
    ck_assert_int_eq(store_visit_laps(db, 3, true, NULL, NULL), STORE_MISSING);

    must_apply(&(record){.kind = RECORD_ROOM, .room = {"team", .shows_past = true}});
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, public, "lap_ms"), "28000 29000 31000");
    must_apply(&(record){.kind = RECORD_ROOM, .room = {"hotlap", .is_private = true}});
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, public, "driver"), "secret red");
}
END_TEST

static record query_by(const char *name, record_kind kind)
{
    record item = {.kind = kind, .ticket = 77};
    memcpy(item.query.course, oval->digest, RECORD_DIGEST_BYTES);
    memcpy(item.query.key, driver_called(name).key, RECORD_KEY_BYTES);
    return item;
}

START_TEST(players_get_a_page_their_own_row_and_ghosts)
{
    open_in_memory();
    const char *names[] = {"red", "blue", "green", "white"};
    for (uint32_t i = 0; i < 4; i++) {
        record lap = lap_by(names[i], 30000 + i);
        give_proof(&lap, i);
        save(lap);
    }
    record page = query_by("white", RECORD_QUERY_BOARD);
    page.query.first_rank = page.query.rows = 2;
    must_apply(&page);
    answer_row rows[2];
    memcpy(rows, last_payload, sizeof rows);
    ck_assert(last_answer.ticket == 77 && last_answer.board.row_count == 2);
    ck_assert(last_answer.board.own.rank == 4 && last_answer.board.board_size == 4);
    ck_assert(rows[1].rank == 3 && rows[1].lap_ms == 30002 && strcmp(rows[1].driver, "green") == 0);

    record ghost = query_by("blue", RECORD_QUERY_GHOST), expected;
    must_apply(&ghost);
    give_proof(&expected, 0);
    ck_assert(last_answer.ok && last_answer.ghost.rank == 1);
    ck_assert_mem_eq(last_payload, expected.payload, expected.payload_bytes);
    ghost.query.own_best = true;
    must_apply(&ghost);
    ck_assert_str_eq(last_answer.ghost.driver, "blue");

    record hidden = private_lap("red", 40000);
    give_proof(&hidden, 9);
    ghost.query.lap_id = save(hidden).lap_id;
    must_apply(&ghost);
    ck_assert(!last_answer.ok);
}
END_TEST

START_TEST(ranks_equal_a_plain_sort_after_any_laps_and_voids)
{
    open_in_memory();
    uint32_t seed = 5;
    for (int i = 1; i <= 1500; i++) {
        char name[16], line[32];
        snprintf(name, sizeof name, "car %u", random_below(&seed, 200));
        record lap = lap_by(name, 30000 + 16 * random_below(&seed, 100));
        lap.lap.autopilot = random_below(&seed, 4) == 0;
        save(lap);
        snprintf(line, sizeof line, "void %u", 1 + random_below(&seed, (uint32_t)i));
        if (i % 5 == 0)
            command(line);
    }
    char *sorted = strdup(
        query("SELECT lap_id FROM (SELECT *, row_number() OVER (PARTITION BY driver, autopilot "
              "ORDER BY lap_ms, lap_id) AS n FROM lap_times WHERE valid) WHERE n = 1 "
              "ORDER BY autopilot, lap_ms, lap_id"));
    ck_assert_uint_gt(strlen(sorted), 1000);
    assert_rows("SELECT lap_id FROM leaderboard ORDER BY rank", sorted);
    ck_assert_str_eq(listed(LISTING_LEADERBOARD, everything, "lap_id"), sorted);
    assert_rows("SELECT min(rank), max(rank) = count(*), count(DISTINCT rank) = count(*) "
                "FROM leaderboard",
                "1|1|1");
    ck_assert_str_eq(
        listed(LISTING_LEADERBOARD, (listing_filter){.offset = 98, .limit = 3}, "rank"),
        "99 100 101");
    free(sorted);
}
END_TEST

START_TEST(old_proofs_go_but_never_a_time_or_a_personal_bests_proof)
{
    open_in_memory();
    record lap;
    give_proof(&lap, 0);
    store_set_limits(db, (store_limits){.proof_bytes = lap.payload_bytes * 5 / 2});
    const uint32_t times_ms[] = {31000, 32000, 30000, 33000, 34000, 35000, 36000};
    for (uint32_t i = 0; i < 7; i++) {
        lap = lap_by("red", times_ms[i]);
        give_proof(&lap, i);
        save(lap);
    }
    assert_rows("SELECT has_proof FROM lap_times ORDER BY lap_id", "1 0 1 0 0 1 1");
    assert_rows("SELECT proof_bytes = (SELECT sum(length(bytes)) FROM proofs WHERE lap_id > 5) "
                "FROM usage",
                "1");
}
END_TEST

SUITE(boards, a_board_has_each_drivers_best_and_a_tie_goes_to_the_earlier_lap,
      the_pilots_laps_rank_below_peoples,
      saving_a_lap_twice_leaves_one_row_and_gives_the_same_answer,
      an_impossible_time_never_ranks_and_a_voided_lap_gives_way,
      an_events_lap_is_on_its_board_and_on_the_tracks,
      a_changed_layout_starts_a_new_board_and_the_old_one_stays,
      a_private_rooms_laps_are_in_no_public_listing_until_it_is_opened,
      players_get_a_page_their_own_row_and_ghosts,
      ranks_equal_a_plain_sort_after_any_laps_and_voids,
      old_proofs_go_but_never_a_time_or_a_personal_bests_proof)
