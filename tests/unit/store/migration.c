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

START_TEST(any_number_of_statements_is_cached)
{
    static char texts[1000][16];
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
      mutes_are_taken_out_of_the_marks_and_out_of_old_spools)
SUITE(statements, any_number_of_statements_is_cached)
