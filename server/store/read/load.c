/* What the core is given at the start. */
#include "server/store/season/season.h"

#define IN_FORCE " WHERE until_at IS NULL OR until_at > ?"

answer_loaded store_next_numbers(store *db)
{
    uint32_t member = (uint32_t)sql_int(db, "SELECT number FROM member");
    return (answer_loaded){
        record_number_after(sql_int(db, "SELECT max(race_id) FROM races"), member),
        record_number_after(sql_int(db, "SELECT max(round_id) FROM rounds"), member), member};
}

bool store_load(store *db, int64_t now_unix_ms, answer_hook *hook, void *context)
{
    sql_begin(db, SQL_READ);
    drivers_load(db, hook, context);
    sqlite3_stmt *rows =
        sql_query(db, "SELECT " BAN_COLUMNS " FROM bans" IN_FORCE, INT(now_unix_ms));
    while (sql_next(db, rows))
        hook(context, &(record_answer){.kind = ANSWER_BAN, .ok = true, .ban = take_ban(rows)});
    rows = sql_query(db, "SELECT " MUTE_COLUMNS " FROM mutes" IN_FORCE, INT(now_unix_ms));
    while (sql_next(db, rows))
        hook(context, &(record_answer){.kind = ANSWER_MUTE, .ok = true, .mute = take_mute(rows)});
    calendars_load(db, hook, context);
    seasons_load(db, hook, context);
    record_answer loaded = {.kind = ANSWER_LOADED, .ok = true, .loaded = store_next_numbers(db)};
    if (!sql_end(db))
        return false;
    hook(context, &loaded);
    return true;
}
