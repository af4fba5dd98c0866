/* Being a member, and ceasing to be one. */
#include <sodium.h>
#include <string.h>

#include "server/store/fleet/inside.h"
#include "server/store/season/season.h"

int64_t member_random_id(void)
{
    uint64_t bits;
    randombytes_buf(&bits, sizeof bits);
    return (int64_t)(bits >> 1 | 1);
}

bool member_take(store *db, member_card *card)
{
    *card = (member_card){0};
    sql_row row = {
        sql_query(db, "SELECT name, number, fleet_id, generation, position, stamp FROM member"), 0};
    if (!sql_next(db, row.statement))
        return false;
    take_text(&row, card->name, sizeof card->name);
    card->number = take_u32(&row);
    card->place.fleet_id = take_int(&row);
    card->place.generation = take_int(&row);
    card->place.position = take_int(&row);
    card->place.stamp = take_int(&row);
    sqlite3_reset(row.statement);
    return true;
}

store_result member_read(store *db, member_card *card)
{
    sql_begin(db, SQL_READ);
    return sql_end_search(db, member_take(db, card));
}

bool member_set_number(store *db, uint32_t number)
{
    sql_begin(db, SQL_WRITE);
    sql_run(db, "UPDATE member SET number = ?", INT(number));
    return sql_end(db);
}

bool member_has_rooms(store *db, const char *server)
{
    sql_begin(db, SQL_READ);
    return sql_end_search(db, sql_int(db, "SELECT 1 FROM rooms WHERE server = ?", TEXT(server))) !=
           STORE_MISSING;
}

/* Moves on to the next name, in order, that has a room. */
static bool find_next_server(store *db, char server[RECORD_LABEL_SIZE])
{
    sql_row row = {
        sql_query(db, "SELECT server FROM rooms WHERE server > ? ORDER BY server", TEXT(server)),
        0};
    if (!sql_next(db, row.statement))
        return false;
    take_text(&row, server, RECORD_LABEL_SIZE);
    sqlite3_reset(row.statement);
    return true;
}

/* Other servers' private rooms stay theirs, or a public room of the same name would show their
 * past. */
static void take_over_rooms(store *db)
{
    sql_run(db, "UPDATE rooms SET server = '' WHERE NOT private OR server = " OWN_SERVER);
    char server[RECORD_LABEL_SIZE] = "";
    while (find_next_server(db, server)) {
        races_interrupt(db, server);
        calendar_clear(db, server);
    }
    seasons_settle(db);
    answers_discard(&db->uncommitted);
}

bool member_leave(store *db)
{
    sql_begin(db, SQL_WRITE);
    take_over_rooms(db);
    sql_script(db, "DELETE FROM member; DELETE FROM member_outbox; DELETE FROM member_undo;"
                   "DELETE FROM member_tail; DELETE FROM applied; DELETE FROM renumbered");
    return sql_end(db) && store_close_races(db);
}

void triggers_enable(store *db, bool on)
{
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, (int)on, NULL);
}

bool table_is_shared(const char *table)
{
    return strncmp(table, "member", strlen("member")) != 0 && strcmp(table, "feed") != 0;
}
