/* What version 1 of the schema held is still there in version 2. */
#include "server/store/schema/schema.h"
#include "server/store/sql.h"
#include "tests/unit/store/fixture.h"

static void open_version_1_with(const char *rows)
{
    char path[PATH_MAX], why[PATH_MAX + 512];
    make_folder();
    ck_assert(state_make(folder, why, sizeof why));
    state_path(folder, STATE_DATABASE, path);
    store old = {0};
    ck_assert_int_eq(sqlite3_open(path, &old.sqlite), SQLITE_OK);
    ck_assert(schema_migrate(&old, &(schema){schema_current.steps, 1}));
    sql_script(&old, rows);
    ck_assert_msg(!old.failure, "%s", old.why);
    sql_forget_statements(&old);
    sqlite3_close(old.sqlite);
    db = store_open(folder, STORE_OWN, why, sizeof why);
    ck_assert_msg(db, "%s", why);
}

START_TEST(a_board_keeps_its_ranks_with_and_without_its_private_laps)
{
    open_version_1_with("INSERT INTO bests VALUES (1, 0, 30000, 1, 1, 1), (1, 0, 31000, 2, 2, 2),"
                        "(1, 1, 29000, 3, 3, 2), (-1, 0, 31000, 2, 2, 2), (-1, 1, 29000, 3, 3, 2)");
    assert_rows("SELECT lap_id, rank FROM ranked_bests ORDER BY rank", "1|1 2|2 3|3");
    assert_rows("SELECT board_id, lap_id, rank FROM ranked_rows WHERE audience = -1 ORDER BY rank",
                "1|2|1 1|3|2");
}
END_TEST

START_TEST(each_private_room_gains_a_board_of_its_own_laps_and_the_public_ones)
{
    open_version_1_with(
        "INSERT INTO rooms VALUES (1, 'open', 0), (2, 'ours', 1), (3, 'theirs', 1);"
        "INSERT INTO boards VALUES (1, 1, 1, '', NULL, NULL, NULL, 1);"
        "INSERT INTO laps SELECT column1, column2, 1, NULL, column3, 0, NULL, NULL, column1, "
        "column4, 0, 0, 0, 0, 0, 0, 1, 1, 0 FROM (VALUES (1, 1, 2, 30000), (2, 2, 3, 31000), "
        "(3, 1, 1, 32000), (4, 3, 1, 33000), (5, 3, 2, 34000));"
        "INSERT INTO bests VALUES (1, 0, 30000, 1, 1, 1), (1, 0, 31000, 2, 2, 2), "
        "(1, 0, 33000, 4, 4, 3), (-1, 0, 32000, 3, 3, 1), (-1, 0, 33000, 4, 4, 3)");
    assert_rows("SELECT audience, lap_id FROM ranked_rows WHERE audience ORDER BY audience, rank",
                "-1|3 -1|4 2|1 2|4 3|2 3|3 3|4");
    assert_rows("SELECT name FROM rooms WHERE private", "ours theirs");
}
END_TEST

START_TEST(mutes_are_taken_out_of_the_marks_and_out_of_old_spools)
{
    open_version_1_with("INSERT INTO marks VALUES ('mute of 10.0.0.0/8', 0), ('mute of ::1', 77)");
    must_apply(&(record){.kind = RECORD_MARK, .mark = {"mute of ::1", 99}});
    assert_rows("SELECT target, coalesce(until_at, 'ever') FROM mutes ORDER BY 1",
                "10.0.0.0/8|ever ::1|99");
}
END_TEST

#define SEASON_OF_VERSION_1                                                                        \
    "INSERT INTO courses VALUES (1, x'01', 'ring', 250, x'');"                                     \
    "INSERT INTO boards VALUES (1, 1, 1, '', NULL, NULL, NULL, 0);"                                \
    "INSERT INTO rooms VALUES (1, 'league', 0);"                                                   \
    "INSERT INTO drivers (name, folded) VALUES ('red', 'red'), ('blue', 'blue'), ('ash', 'ash');"  \
    "INSERT INTO championships VALUES (1, 'cup', 1, 1);"                                           \
    "INSERT INTO points VALUES (1, 1, 10), (1, 2, 6), (1, 3, 4);"                                  \
    "INSERT INTO races VALUES (1, 1, 1, 1, 0, 0, 10, 0, 1, 'final'),"                              \
    " (2, 1, 1, 1, 0, 0, 10, 0, 3, 'abandoned'), (3, 1, 1, 1, 0, 0, 10, 0, 1, 'provisional');"     \
    "INSERT INTO entries VALUES"                                                                   \
    " (1, 1, 1, NULL, 10, 100e6, 9000, 0, 1, 0, NULL, 1, 'finished', 9000),"                       \
    " (1, 2, 2, NULL, 9, 80e6, 8000, 0, 3, 0, NULL, 2, 'retired', 8000),"                          \
    " (1, 3, 3, NULL, 9, 101e6, 9500, 3000, 1, -1000, NULL, 3, 'finished', 9500),"                 \
    " (3, 1, 1, NULL, 10, 99e6, 9000, 0, 1, 0, 1, 3, 'disqualified', 9000),"                       \
    " (3, 2, 2, NULL, 9, 100e6, 9100, 0, 1, 0, 0, 1, 'finished', 9100),"                           \
    " (3, 3, 3, NULL, 0, 0, NULL, 0, 2, 0, NULL, 2, 'unfinished', NULL);"

START_TEST(stored_races_keep_their_results_rounds_and_points)
{
    static const char points[] =
        "SELECT round, driver, position, fastest_lap, points, dropped FROM race_points";
    open_version_1_with(SEASON_OF_VERSION_1);
    for (int stewarded = 0; stewarded < 2; stewarded++) {
        assert_rows(points, "1|red|1|0|10|0 1|blue|2|1|0|1 1|ash|3|0|4|0 "
                            "2|blue|1|1|11|0 2|ash|2|0|0|1 2|red|3|0|0|1");
        assert_rows("SELECT driver, points, podiums FROM standings", "blue|11|1 red|10|1 ash|4|2");
        assert_rows("SELECT total_ms, penalty_ms, laps_down, gap_ms FROM race_results",
                    "100000|0|0|0 80000|0|1|- 103000|2000|1|- 100000|0|0|0 -|0|9|- 99000|0|0|-");
        /* Classifying them again, under their own rules, changes nothing. */
        static const char *const lines[] = {"reopen 1",         "penalty 1 ash 1",
                                            "penalty 1 ash -1", "reinstate 3 red",
                                            "disqualify 3 red", "final 1"};
        for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
            ck_assert_ptr_null(strstr(command(lines[i]), "refused"));
    }
}
END_TEST

static void keep_calendar(void *calendar, const record_answer *answer)
{
    if (answer->kind == ANSWER_CALENDAR)
        *(answer_calendar *)calendar = answer->calendar;
}

START_TEST(a_room_keeps_its_place_in_the_season_from_marks_and_from_old_spools)
{
    answer_calendar calendar = {0};
    open_version_1_with(SEASON_OF_VERSION_1 "INSERT INTO marks VALUES ('round of league', 5), "
                                            "('start of league', 1700)");
    ck_assert(store_load(db, 0, keep_calendar, &calendar));
    ck_assert(calendar.turn == 5 && calendar.last_start_unix_ms == 1700000);
    must_apply(&(record){.kind = RECORD_MARK, .mark = {"round of league", 0}});
    must_apply(&(record){.kind = RECORD_MARK, .mark = {"start of league", 1699}});
    ck_assert(store_load(db, 0, keep_calendar, &calendar));
    ck_assert(calendar.turn == 0 && calendar.last_start_unix_ms == 1699000);
    ck_assert_int_eq(calendar.open_round_id, 0);
}
END_TEST

START_TEST(any_number_of_statements_is_cached)
{
    static char texts[1000][24];
    open_in_memory();
    sql_begin(db, SQL_READ);
    for (int i = 0; i < 1000; i++)
        snprintf(texts[i], sizeof texts[i], "SELECT %d", i);
    int64_t sum = 0;
    for (int i = 0; i < 2000; i++)
        sum += sql_int(db, texts[i % 1000]);
    ck_assert(sql_end(db));
    ck_assert_int_eq(sum, 999000);
}
END_TEST

SUITE(migration, a_board_keeps_its_ranks_with_and_without_its_private_laps,
      each_private_room_gains_a_board_of_its_own_laps_and_the_public_ones,
      mutes_are_taken_out_of_the_marks_and_out_of_old_spools,
      stored_races_keep_their_results_rounds_and_points,
      a_room_keeps_its_place_in_the_season_from_marks_and_from_old_spools)
SUITE(statements, any_number_of_statements_is_cached)
