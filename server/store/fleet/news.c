/* The core keeps drivers, bans and mutes in memory. These tell it how they stand, after changes
 * that were not told one by one. */
#include "server/store/fleet/inside.h"
#include "server/store/season/season.h"

#define DRIVER_FACTS "folded, name, key, enrolled, code_digest, safety"

void news_tell_driver(store *db, int64_t driver_id, const answer_driver *before)
{
    record_answer answer = driver_answer(db, driver_id, before);
    if (answer.driver.driver_id)
        store_answer(db, &answer);
}

void news_remember(store *db)
{
    sql_script(db, "CREATE TEMP TABLE told_drivers AS SELECT " DRIVER_FACTS " FROM main.drivers;"
                   "CREATE TEMP TABLE told_bans AS SELECT " BAN_COLUMNS " FROM main.bans;"
                   "CREATE TEMP TABLE told_mutes AS SELECT " MUTE_COLUMNS " FROM main.mutes");
}

static void tell_drivers(store *db)
{
    sqlite3_stmt *rows = sql_query(
        db, "SELECT driver_id, t.name, t.key FROM (SELECT " DRIVER_FACTS " FROM main.drivers "
            "EXCEPT SELECT * FROM told_drivers) n CROSS JOIN main.drivers USING (folded) "
            "LEFT JOIN told_drivers t USING (folded)");
    while (sql_next(db, rows)) {
        sql_row row = {rows, 0};
        int64_t driver_id = take_int(&row);
        answer_driver before = {0};
        take_text(&row, before.name, sizeof before.name);
        before.has_key = take_bytes(&row, before.key, sizeof before.key);
        news_tell_driver(db, driver_id, &before);
    }
}

static void tell_bans(store *db, const char *query, answer_kind kind)
{
    for (sqlite3_stmt *rows = sql_query(db, query); sql_next(db, rows);)
        store_answer(db, &(record_answer){.kind = kind, .ok = true, .ban = take_ban(rows)});
}

void news_tell_differences(store *db)
{
    tell_drivers(db);
    tell_bans(db, "SELECT * FROM told_bans EXCEPT SELECT " BAN_COLUMNS " FROM main.bans",
              ANSWER_UNBANNED);
    tell_bans(db, "SELECT " BAN_COLUMNS " FROM main.bans EXCEPT SELECT * FROM told_bans",
              ANSWER_BANNED);
    sqlite3_stmt *mutes =
        sql_query(db, "SELECT " MUTE_COLUMNS " FROM main.mutes EXCEPT SELECT * FROM told_mutes");
    while (sql_next(db, mutes))
        store_answer(db,
                     &(record_answer){.kind = ANSWER_MUTED, .ok = true, .mute = take_mute(mutes)});
    seasons_load(db, answer_at_commit, db);
    sql_reset_statements(db);
    sql_script(db, "DROP TABLE told_drivers; DROP TABLE told_bans; DROP TABLE told_mutes");
}
