/* Courses, the names they go by, and their boards. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/car/car.h"
#include "server/core/base/names.h"
#include "server/store/internal.h"

#define COURSE_COLUMNS "c.digest, c.length_m, c.wire"
#define COURSE_BY_NAME(scenery)                                                                    \
    "SELECT t.name, " scenery ", " COURSE_COLUMNS " FROM tracks t JOIN boards USING (board_id) "   \
    "JOIN courses c USING (course_id) WHERE same_name(t.name, ?1) ORDER BY t.name = ?1 DESC"

static store_result find_course(store *db, const char *query, sql_value sought, store_course *out)
{
    sql_begin(db, SQL_READ);
    sql_row row = {sql_query(db, query, sought), 0};
    bool found = sql_next(db, row.statement);
    *out = (store_course){0};
    if (found) {
        take_text(&row, out->name, sizeof out->name);
        out->scenery = take_u32(&row);
        take_bytes(&row, out->digest, sizeof out->digest);
        out->length_m = take_u32(&row);
        const uint8_t *wire = take_blob(&row, &out->byte_count);
        out->bytes = wire ? malloc(out->byte_count) : NULL;
        if (out->bytes)
            memcpy(out->bytes, wire, out->byte_count);
        else
            sql_check(db, SQLITE_NOMEM);
    }
    return sql_end_search(db, found);
}

store_result store_course_by_source(store *db, const uint8_t source[RECORD_DIGEST_BYTES],
                                    store_course *kept)
{
    return find_course(db,
                       "SELECT c.name, 0, " COURSE_COLUMNS
                       " FROM fits JOIN courses c USING (course_id) WHERE source = ?",
                       KEY(source), kept);
}

store_result store_course_by_digest(store *db, const uint8_t digest[RECORD_DIGEST_BYTES],
                                    store_course *kept)
{
    return find_course(db, "SELECT c.name, 0, " COURSE_COLUMNS " FROM courses c WHERE digest = ?",
                       KEY(digest), kept);
}

store_result store_course_by_name(store *db, const char *track, store_course *kept)
{
    /* `chicaned --check` may be reading version 1, which has no scenery. */
    sql_begin(db, SQL_READ);
    bool has_scenery = sql_int(db, "PRAGMA user_version") > 1;
    if (!sql_end(db))
        return STORE_FAILED;
    return find_course(db, has_scenery ? COURSE_BY_NAME("t.scenery") : COURSE_BY_NAME("0"),
                       TEXT(track), kept);
}

int64_t course_save(store *db, const record *item)
{
    const record_track *track = &item->track;
    sql_run(db,
            "INSERT INTO courses (digest, name, length_m, wire) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO NOTHING",
            KEY(track->course), TEXT(track->name), INT(track->length_m),
            BLOB(item->payload, item->payload_bytes));
    return sql_int(db, "SELECT course_id FROM courses WHERE digest = ?", KEY(track->course));
}

uint8_t take_car(sql_row *row)
{
    char name[RECORD_NAME_SIZE];
    car_kind kind = CAR_REVS;
    take_text(row, name, sizeof name);
    car_kind_named(name, &kind);
    return (uint8_t)kind;
}

int64_t car_board_find(store *db, const uint8_t *digest, const char *event, uint32_t car)
{
    char spelling[RECORD_LABEL_SIZE];
    event = stored_name(db, STORED_EVENT, event, spelling);
    return sql_int(db,
                   "SELECT board_id FROM courses JOIN boards USING (course_id) "
                   "WHERE digest = ? AND model = ? AND event = ? AND car = ?",
                   KEY(digest), INT(MODEL_VERSION), TEXT(event), CAR(car));
}

int64_t car_board_for(store *db, const uint8_t *digest, const char *event, uint32_t car)
{
    int64_t board_id = car_board_find(db, digest, event, car);
    if (!board_id)
        board_id = sql_insert(
            db,
            "INSERT INTO boards (course_id, model, event, car, room_id, opens_at, closes_at) "
            "SELECT c.course_id, ?2, ?3, ?4, room_id, opens_at, closes_at FROM courses c "
            "LEFT JOIN boards o ON (o.course_id, model, event, car) = (c.course_id, ?2, ?3, "
            "'revs') "
            "WHERE digest = ?1",
            KEY(digest), INT(MODEL_VERSION), TEXT(event), CAR(car));
    if (!board_id)
        sql_refuse(db, "its course is not stored");
    return board_id;
}

int64_t board_for(store *db, const uint8_t *digest, const char *event)
{
    return car_board_for(db, digest, event, CAR_REVS);
}

static bool has_track(store *db, const store_course *made, const uint8_t *source)
{
    sql_begin(db, SQL_READ);
    bool has = sql_int(db,
                       "SELECT 1 FROM tracks t JOIN boards USING (board_id) JOIN courses c "
                       "USING (course_id) WHERE t.name = ?1 AND board_id = ?2 AND c.name = ?1 "
                       "AND t.scenery = ?3",
                       TEXT(made->name), INT(car_board_find(db, made->digest, "", CAR_REVS)),
                       INT(made->scenery)) &&
               (!source || sql_int(db, "SELECT 1 FROM fits WHERE source = ?", KEY(source)));
    return sql_end(db) && has;
}

void track_save(store *db, const record *item)
{
    const record_track *track = &item->track;
    int64_t course_id = course_save(db, item);
    sql_run(db, "UPDATE courses SET name = ? WHERE course_id = ?", TEXT(track->name),
            INT(course_id));
    if (track->has_source)
        sql_run(db, "INSERT OR IGNORE INTO fits (source, course_id) VALUES (?, ?)",
                KEY(track->source), INT(course_id));
    int64_t board_id = board_for(db, track->course, "");
    sql_run(db, "DELETE FROM tracks WHERE same_name(name, ?)", TEXT(track->name));
    sql_run(db, "INSERT INTO tracks (name, board_id, scenery) VALUES (?, ?, ?)", TEXT(track->name),
            INT(board_id), INT(track->scenery));
}

bool store_add_track(store *db, const store_course *kept, const uint8_t *source)
{
    if (sqlite3_db_readonly(db->sqlite, "main") || has_track(db, kept, source))
        return true;
    record item = {
        .kind = RECORD_TRACK,
        .payload = kept->bytes,
        .payload_bytes = kept->byte_count,
        .track = {.length_m = kept->length_m, .scenery = kept->scenery, .has_source = source}};
    snprintf(item.track.name, sizeof item.track.name, "%s", kept->name);
    memcpy(item.track.course, kept->digest, sizeof item.track.course);
    if (source)
        memcpy(item.track.source, source, sizeof item.track.source);
    return store_apply(db, &item, NULL, NULL);
}

void track_remove(store *db, const char *track)
{
    char spelling[RECORD_LABEL_SIZE];
    track = stored_name(db, STORED_TRACK, track, spelling);
    int64_t board_id =
        sql_int(db, "DELETE FROM tracks WHERE name = ? RETURNING board_id", TEXT(track));
    if (!board_id)
        sql_refuse(db, "there is no stored track named \"%s\"", track);
    sql_run(
        db,
        "UPDATE courses SET name = coalesce((SELECT name FROM tracks WHERE board_id = ?1), name) "
        "WHERE course_id = (SELECT course_id FROM boards WHERE board_id = ?1) "
        "AND name = ?2 COLLATE NOCASE",
        INT(board_id), TEXT(track));
}

bool store_remove_track(store *db, const char *track)
{
    record item = {.kind = RECORD_TRACK_REMOVED};
    text_copy_printable(item.track.name, sizeof item.track.name, track);
    return store_apply(db, &item, NULL, NULL);
}

bool tracks_need_boards(store *db)
{
    return sql_int(db, "SELECT 1 FROM tracks JOIN boards USING (board_id) WHERE model <> ?",
                   INT(MODEL_VERSION));
}

void tracks_add_boards(store *db)
{
    sql_run(db,
            "INSERT OR IGNORE INTO boards (course_id, model, event) "
            "SELECT course_id, ?, '' FROM tracks JOIN boards USING (board_id)",
            INT(MODEL_VERSION));
    sql_run(db,
            "UPDATE tracks SET board_id = (SELECT n.board_id FROM boards o JOIN boards n "
            "USING (course_id, event, car) WHERE o.board_id = tracks.board_id AND n.model = ?)",
            INT(MODEL_VERSION));
}
