/* Rooms, and who may see what was driven in them: see "Audiences" in internal.h. */
#include "server/store/internal.h"

#define NAMED "FROM rooms WHERE name = ?1"

int64_t room_audience(store *db, const record_room *room)
{
    char name[RECORD_LABEL_SIZE];
    int64_t audience = room->is_private
                           ? sql_int(db, "SELECT audience " NAMED " AND private",
                                     TEXT(stored_name(db, STORED_ROOM, room->name, name)))
                           : 0;
    return audience ? audience : AUDIENCE_PUBLIC;
}

static int64_t find_row(store *db, const char *name, bool is_private)
{
    return sql_int(db, "SELECT max(room_id) " NAMED " AND private = ?2 AND server = ?3", TEXT(name),
                   INT(is_private), TEXT(db->source.server));
}

static int64_t add_row(store *db, const char *name, bool is_private)
{
    int64_t room_id =
        sql_insert(db, "INSERT INTO rooms (name, audience, private, server) VALUES (?, ?, 0, ?)",
                   TEXT(name), INT(AUDIENCE_PUBLIC), TEXT(db->source.server));
    if (is_private)
        sql_run(db,
                "UPDATE rooms SET private = 1, audience = (SELECT min(room_id) " NAMED ") "
                "WHERE room_id = ?2",
                TEXT(name), INT(room_id));
    return room_id;
}

int64_t room_for(store *db, const record_room *room)
{
    int64_t room_id = find_row(db, room->name, room->is_private);
    if (room_id)
        return room_id;
    char spelling[RECORD_LABEL_SIZE];
    const char *name = stored_name(db, STORED_ROOM, room->name, spelling);
    room_id = find_row(db, name, room->is_private);
    return room_id ? room_id : add_row(db, name, room->is_private);
}

static void change_audience(store *db, int64_t room_id, int64_t audience)
{
    sql_run(db, "UPDATE rooms SET audience = ?1, private = ?1 > 0 WHERE room_id = ?2",
            INT(audience), INT(room_id));
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT DISTINCT driver_id, board_id, event_board_id "
                                   "FROM laps WHERE room_id = ? AND eligible",
                                   INT(room_id));
    while (sql_next(db, rows)) {
        sql_row row = {rows, 0};
        int64_t driver_id = take_int(&row);
        board_recount(db, take_int(&row), driver_id);
        board_recount(db, take_int(&row), driver_id);
    }
}

/* In a fleet it changes only the server's own rows, so no member can show another's past. */
void room_save(store *db, const record_room *room)
{
    if (room->is_private || room->shows_past) {
        char spelling[RECORD_LABEL_SIZE];
        const char *name = stored_name(db, STORED_ROOM, room->name, spelling);
        int64_t audience = room->is_private ? sql_int(db, "SELECT min(room_id) " NAMED, TEXT(name))
                                            : AUDIENCE_PUBLIC;
        for (int64_t room_id; (room_id = find_row(db, name, !room->is_private));)
            change_audience(db, room_id, audience);
    }
    room_for(db, room);
}
