/* Bringing a member's database up to date with the log, under what it has not yet sent. */
#include <stdlib.h>

#include "server/store/fleet/inside.h"

enum { STEPS_BETWEEN_QUESTIONS = 1000 };

typedef struct {
    store *db;
    const log_stretch *stretch;
    bool is_undone;   /* The tables have nothing of the outbox just now. */
    bool cannot_undo; /* Only a snapshot can put them right. */
} follower;

bool batch_is_next(store *db, const log_batch *batch)
{
    return sql_run(db,
                   "INSERT INTO applied (origin, serial) VALUES (?1, ?2) "
                   "ON CONFLICT DO UPDATE SET serial = ?2 WHERE serial < ?2",
                   INT(batch->origin), INT(batch->serial));
}

/* SQLite asks, because copying a snapshot or undoing a long outbox can outlast the time that a
 * stop is given. The laps that wait in memory meanwhile would then be lost. */
static int has_given_up(void *context)
{
    const follower *self = context;
    return self->stretch->give_up && *self->stretch->give_up;
}

static bool was_applied_before_snapshot(const follower *self, const log_batch *batch)
{
    return self->stretch->snapshot &&
           sql_int(self->db, "SELECT serial >= ? FROM temp.was_applied WHERE origin = ?",
                   INT(batch->serial), INT(batch->origin));
}

static void take_from_log(void *context, const log_batch *batch)
{
    follower *self = context;
    store *db = self->db;
    if (!batch_is_next(db, batch))
        return;
    int64_t oldest_id = sql_int(db, "SELECT min(outbox_id) FROM member_outbox");
    int64_t own_id =
        sql_int(db, "DELETE FROM member_outbox WHERE origin = ? AND serial = ? RETURNING outbox_id",
                INT(batch->origin), INT(batch->serial));
    bool is_old = was_applied_before_snapshot(self, batch);
    if (own_id && own_id == oldest_id && !self->is_undone) {
        /* Nothing came in between, so it is where it belongs already. */
        sql_run(db, "DELETE FROM member_undo WHERE outbox_id <= ?", INT(own_id));
    } else {
        self->cannot_undo = !self->is_undone && !undo_all(db);
        self->is_undone = true;
        batch_apply(db, batch, own_id || is_old ? RECORD_IS_REPEAT : RECORD_IS_NEWS);
    }
    if (!is_old)
        tail_add(db, batch);
}

static void redo_outbox(follower *self)
{
    store *db = self->db;
    sqlite3_stmt *rows = sql_query(db, OUTBOX_AFTER, INT(0));
    /* One row at a time, because a refused record ends every statement that is running. */
    for (int64_t outbox_id; sql_next(db, rows);
         rows = sql_query(db, OUTBOX_AFTER, INT(outbox_id))) {
        sql_row row = {rows, 0};
        outbox_id = take_int(&row);
        log_batch batch = take_batch(&row);
        undo_recording *recording = undo_start(db);
        batch_apply(db, &batch, RECORD_IS_REPEAT);
        undo_keep(db, recording, outbox_id);
    }
}

static void start_from_snapshot(follower *self)
{
    store *db = self->db;
    sql_script(db, "CREATE TEMP TABLE was_applied (origin INTEGER PRIMARY KEY, serial);"
                   "INSERT INTO was_applied SELECT origin, serial FROM main.applied");
    if (!self->stretch->joining)
        news_remember(db);
    tables_copy_other(db);
    sql_script(db, "DELETE FROM member_undo; DELETE FROM member_outbox WHERE serial <= "
                   "(SELECT serial FROM main.applied a WHERE a.origin = member_outbox.origin)");
    self->is_undone = true;
}

static void end_from_snapshot(store *db, bool is_joining)
{
    if (sql_int(db, "SELECT 1 FROM temp.was_applied w LEFT JOIN main.applied a USING (origin) "
                    "WHERE w.serial > coalesce(a.serial, 0)"))
        sql_refuse(db, "the log lacks something that it had before");
    if (!is_joining)
        news_tell_differences(db);
    sql_reset_statements(db);
    sql_script(db, "DROP TABLE temp.was_applied");
}

static void join(store *db, const member_card *card)
{
    /* The feed's rooms have other ids now. */
    sql_script(db, "DELETE FROM feed");
    sql_run(db,
            "INSERT INTO member (name, number, fleet_id, generation, position, stamp) "
            "VALUES (?, ?, 0, 0, 0, 0)",
            TEXT(card->name), INT(card->number));
}

static void refresh_ratings(store *db)
{
    if (!ratings_are_stale(db))
        return;
    undo_recording *recording = undo_start(db);
    ratings_refresh(db);
    undo_keep(db, recording, sql_int(db, "SELECT max(outbox_id) FROM member_outbox"));
}

static void follow(follower *self)
{
    store *db = self->db;
    const log_stretch *stretch = self->stretch;
    if (stretch->joining)
        join(db, stretch->joining);
    if (stretch->snapshot)
        start_from_snapshot(self);
    if (stretch->inbox)
        inbox_visit(db, stretch->inbox, take_from_log, self);
    if (self->is_undone) {
        ratings_refresh(db); /* Now, where it will not be undone again. */
        redo_outbox(self);
    }
    refresh_ratings(db);
    if (stretch->snapshot)
        end_from_snapshot(db, stretch->joining);
    sql_run(db, "UPDATE member SET (fleet_id, generation, position, stamp) = (?, ?, ?, ?)",
            INT(stretch->end.fleet_id), INT(stretch->end.generation), INT(stretch->end.position),
            INT(stretch->end.stamp));
}

/* No log has generation 0, so the next look at the log will find that a snapshot is needed. */
static void ask_for_snapshot(store *db)
{
    sql_begin(db, SQL_WRITE);
    sql_run(db, "UPDATE member SET generation = 0");
    sql_end(db);
}

bool member_follow(store *db, const log_stretch *stretch, answer_list *answers)
{
    follower self = {.db = db, .stretch = stretch};
    if (stretch->snapshot && !sql_attach_other(db, stretch->snapshot))
        return false;
    id_list drivers = {0};
    db->untold_drivers = &drivers;
    sql_begin(db, SQL_WRITE);
    sqlite3_progress_handler(db->sqlite, STEPS_BETWEEN_QUESTIONS, has_given_up, &self);
    follow(&self);
    sqlite3_progress_handler(db->sqlite, 0, NULL, NULL);
    db->untold_drivers = NULL;
    for (size_t i = 0; i < drivers.count; i++)
        news_tell_driver(db, drivers.ids[i], NULL);
    free(drivers.ids);
    store_answer(
        db, &(record_answer){.kind = ANSWER_NUMBERS, .ok = true, .loaded = store_next_numbers(db)});
    bool is_rating = ratings_are_stale(db), followed = sql_end(db);
    if (stretch->snapshot)
        sql_detach_other(db);
    if (followed) {
        db->is_rating = is_rating;
        answers_move(answers, &db->uncommitted);
    } else if (self.cannot_undo) {
        ask_for_snapshot(db);
    }
    return followed;
}
