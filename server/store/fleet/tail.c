/* The batches that the log brought last. A standby that takes over may lack them. */
#include "server/store/fleet/inside.h"

/* Each origin of which the log, whose serials are ?1, lacks something. */
#define WITH_LACKING                                                                               \
    "WITH logged AS MATERIALIZED (SELECT CAST(key AS INTEGER) AS origin, value FROM "              \
    "json_each(?1)),"                                                                              \
    "lacking AS MATERIALIZED (SELECT origin, coalesce(value, 0) AS logged, serial AS applied "     \
    "FROM applied LEFT JOIN logged USING (origin) WHERE serial > coalesce(value, 0)) "

void tail_add(store *db, const log_batch *batch)
{
    int64_t end_bytes =
        sql_int(db, "SELECT max(end_bytes) FROM member_tail") + (int64_t)batch->byte_count;
    sql_run(db,
            "INSERT OR IGNORE INTO member_tail (end_bytes, origin, serial, server, bytes) "
            "VALUES (?, ?, ?, ?, ?)",
            INT(end_bytes), INT(batch->origin), INT(batch->serial), TEXT(batch->server),
            BLOB(batch->bytes, batch->byte_count));
    sql_run(db, "DELETE FROM member_tail WHERE end_bytes < ?", INT(end_bytes - TAIL_BYTES));
}

bool tail_can_mend(store *db, const char *serials, bool *can)
{
    sql_begin(db, SQL_READ);
    *can =
        !sql_int(db,
                 WITH_LACKING "SELECT 1 FROM lacking l WHERE applied - logged > (SELECT count(*) "
                              "FROM member_tail t WHERE t.origin = l.origin AND serial > logged)",
                 TEXT(serials));
    return sql_end(db);
}

bool tail_visit(store *db, const char *serials, int64_t *cursor, batch_visitor *visit,
                void *context)
{
    sql_begin(db, SQL_READ);
    sqlite3_stmt *rows =
        sql_query(db,
                  WITH_LACKING "SELECT end_bytes, origin, serial, server, bytes FROM member_tail "
                               "CROSS JOIN lacking USING (origin) "
                               "WHERE end_bytes > ?2 AND serial > logged ORDER BY end_bytes",
                  TEXT(serials), INT(*cursor));
    batches_visit(db, rows, cursor, visit, context);
    return sql_end(db);
}
