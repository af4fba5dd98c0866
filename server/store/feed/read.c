/* Reading the feed. A room that has since become private takes its events with it. */
#include "server/store/feed/feed.h"
#include "server/store/internal.h"

static int64_t end_of(store *db)
{
    return sql_int(db, "SELECT max(event_id) FROM feed");
}

bool feed_find_end(store *db, int64_t *end)
{
    sql_begin(db, SQL_READ);
    *end = end_of(db);
    return sql_end(db);
}

bool feed_read(store *db, int64_t *place, unsigned types, feed_visitor *visit, void *context)
{
    sql_begin(db, SQL_READ);
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT event_id, type, data FROM feed f WHERE event_id > ? AND (? >> type) & 1 "
                  "AND (is_local OR NOT ?) AND NOT " IN_PRIVATE("f.room_id") " ORDER BY event_id",
                  INT(*place), INT(types), INT(types & FEED_ONLY_LOCAL));
    bool wants_more = true;
    while (wants_more && sql_next(db, rows)) {
        feed_event event = {sqlite3_column_int64(rows, 0), (feed_type)sqlite3_column_int(rows, 1),
                            (const char *)sqlite3_column_text(rows, 2)};
        wants_more = visit(context, &event);
        *place = event.id;
    }
    int64_t end = wants_more ? end_of(db) : 0;
    if (end > *place)
        *place = end;
    return sql_end(db);
}
