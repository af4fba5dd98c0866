/* Runs the listings' queries and turns their rows into objects. */
#include "server/store/read/listing.h"

#include <stdio.h>
#include <string.h>

#include "server/core/base/memory.h"
#include "server/core/base/names.h"
#include "server/store/internal.h"
#include "server/store/read/listing_queries.h"

typedef struct {
    store *db;
    const listing_filter *filter;
    int64_t driver_id; /* -1 for a name that nobody has. */
    int64_t board_id;
    int64_t audience;                           /* Whose rows of that board are shown. */
    char first_championship[RECORD_LABEL_SIZE]; /* With first_round, where a page of scores starts.
                                                 */
    int64_t first_round;
    listing_visitor *visit; /* Or else: */
    listing_text_visitor *visit_text;
    void *context;
    bool stopped;
} listing_run;

static bool is_given(const listing_run *run, listing_key key)
{
    const listing_filter *filter = run->filter;
    const bool given[] = {
        [BY_TRACK] = filter->track,    [BY_EVENT] = filter->event,
        [BY_CAR] = filter->car,        [BY_DRIVER] = filter->driver,
        [BY_ROOM] = filter->room,      [BY_CHAMPIONSHIP] = filter->championship,
        [BY_TEAM] = filter->team,      [BY_ROUND] = filter->round_id,
        [BY_BOARD] = filter->board_id, [BY_RACE] = filter->race_id,
        [BY_LAP] = filter->lap_id,     [BY_BEFORE] = filter->before_lap_id,
        [BY_SEARCH] = filter->search,  [BY_PUBLIC] = filter->public_only,
    };
    return given[key];
}

static sqlite3_stmt *prepare_text(store *db, sqlite3_str *text)
{
    char *sql = sqlite3_str_finish(text);
    sqlite3_stmt *statement = NULL;
    sql_check(db, sql ? sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
    return statement;
}

/* Only the conditions in use go into the text, so that the planner can pick their indexes. */
static sqlite3_stmt *prepare(const listing_run *run, const listing_query *query)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, query->head);
    for (listing_key key = 0; key < LISTING_KEY_COUNT; key++)
        if (query->conditions[key] && is_given(run, key))
            sqlite3_str_appendf(text, " AND (%s)", query->conditions[key]);
    sqlite3_str_appendf(text, " %s", query->tail);
    return prepare_text(run->db, text);
}

static sqlite3_stmt *prepare_count(const listing_run *run, listing_kind kind)
{
    listing_query query = listing_queries[kind];
    const char *own = listing_count_head(kind);
    char *wrapped =
        memory_or_abort(sqlite3_mprintf("SELECT count(*) AS total FROM (%s", query.head));
    query.head = own ? own : wrapped;
    query.tail = own ? "" : ")";
    sqlite3_stmt *statement = prepare(run, &query);
    sqlite3_free(wrapped);
    return statement;
}

static void bind(const listing_run *run, sqlite3_stmt *statement)
{
    const listing_filter *filter = run->filter;
    const struct {
        const char *name, *text;
        int64_t number;
    } values[] = {
        {":track", filter->track, 0},
        {":car", filter->car ? filter->car : car_specs[CAR_REVS].name, 0},
        {":event", filter->event, 0},
        {":search", filter->search, 0},
        {":room", filter->room, 0},
        {":championship", filter->championship, 0},
        {":team", filter->team, 0},
        {":round", NULL, filter->round_id},
        {":first_championship", run->first_championship, 0},
        {":first_round", NULL, run->first_round},
        {":driver", NULL, run->driver_id},
        {":board", NULL, run->board_id},
        {":audience", NULL, run->audience},
        {":race", NULL, filter->race_id},
        {":lap", NULL, filter->lap_id},
        {":before", NULL, filter->before_lap_id},
        {":public", NULL, filter->public_only},
        {":offset", NULL, filter->offset},
        {":limit", NULL, filter->limit ? filter->limit : -1},
    };
    sqlite3_reset(statement);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        int index = sqlite3_bind_parameter_index(statement, values[i].name);
        if (index && values[i].text)
            sqlite3_bind_text(statement, index, values[i].text, -1, SQLITE_STATIC);
        else if (index)
            sqlite3_bind_int64(statement, index, values[i].number);
    }
}

static json_t *cell(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(statement, column));
    const char *text = (const char *)sqlite3_column_text(statement, column);
    json_t *string = text ? json_string(text) : NULL;
    return string ? string : json_null();
}

static void visit_rows(listing_run *run, sqlite3_stmt *statement)
{
    if (!statement)
        return;
    bind(run, statement);
    int columns = sqlite3_column_count(statement);
    while (!run->stopped && sql_next(run->db, statement)) {
        if (run->visit_text) {
            const char *text = (const char *)sqlite3_column_text(statement, 0);
            run->stopped = !sql_check(run->db, text ? SQLITE_OK : SQLITE_NOMEM) ||
                           !run->visit_text(run->context, text);
            continue;
        }
        json_t *row = json_object();
        for (int column = 0; column < columns; column++)
            if (json_object_set_new_nocheck(row, sqlite3_column_name(statement, column),
                                            cell(statement, column)))
                sql_check(run->db, SQLITE_NOMEM);
        run->stopped = run->db->failure || !run->visit(run->context, row);
        json_decref(row);
    }
}

/* A page of each board in turn: one query for them all would have to rank every row. */
static void visit_boards(listing_run *run, sqlite3_stmt *page)
{
    const listing_filter *filter = run->filter;
    sqlite3_stmt *boards = prepare(run, filter->event || filter->board_id ? &listing_any_boards
                                                                          : &listing_track_boards);
    if (boards)
        bind(run, boards);
    listing_filter named = *filter;
    run->filter = &named;
    while (!run->stopped && sql_next(run->db, boards)) {
        run->board_id = sqlite3_column_int64(boards, 0);
        run->audience = sqlite3_column_int64(boards, 1);
        named.track = (const char *)sqlite3_column_text(boards, 2);
        visit_rows(run, page);
    }
    run->filter = filter;
    sqlite3_finalize(boards);
}

/* SQLite writes a row as JSON several times faster than an object can be built and printed. The
 * limit keeps the two queries apart, so that none is written for a row that an offset skips. */
static sqlite3_stmt *as_json(store *db, sqlite3_stmt *plain)
{
    if (!plain)
        return NULL;
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, "SELECT json_object(");
    for (int column = 0; column < sqlite3_column_count(plain); column++) {
        const char *name = sqlite3_column_name(plain, column);
        sqlite3_str_appendf(text, "%s%Q, \"%w\"", column ? ", " : "", name, name);
    }
    sqlite3_str_appendf(text, ") FROM (%s) LIMIT -1", sqlite3_sql(plain));
    sqlite3_finalize(plain);
    return prepare_text(db, text);
}

/* Speeds up deep pages of scores. It turns most of the offset into a first round, by each round's
 * stored count of rows. That works only if no filter drops rows within a round. */
static void skip_rounds(listing_run *run, listing_filter *filter)
{
    if (!filter->offset || filter->driver || filter->team || filter->round_id || filter->race_id)
        return;
    sqlite3_stmt *rounds = prepare(run, &listing_score_counts);
    if (rounds)
        bind(run, rounds);
    for (int64_t skipped = 0; skipped <= filter->offset && sql_next(run->db, rounds);) {
        sql_row row = {rounds, 0};
        filter->offset -= skipped;
        take_text(&row, run->first_championship, sizeof run->first_championship);
        run->first_round = take_int(&row);
        skipped = take_int(&row);
    }
    sqlite3_finalize(rounds);
}

static bool run_listing(listing_run run, listing_kind kind, json_t *columns)
{
    store *db = run.db;
    const listing_filter *filter = run.filter;
    run.board_id = filter->board_id;
    sql_begin(db, SQL_READ);
    listing_filter stored = *filter;
    char spellings[4][RECORD_LABEL_SIZE];
    stored.track = stored_name(db, STORED_COURSE, filter->track, spellings[0]);
    stored.event = stored_name(db, STORED_EVENT, filter->event, spellings[1]);
    stored.room = stored_name(db, STORED_ROOM, filter->room, spellings[2]);
    stored.championship = stored_name(db, STORED_CHAMPIONSHIP, filter->championship, spellings[3]);
    run.filter = &stored;
    if (filter->driver) {
        int64_t driver_id = driver_named(db, filter->driver);
        run.driver_id = driver_id ? driver_id : -1;
    }
    if (kind == LISTING_SCORES)
        skip_rounds(&run, &stored);
    bool is_board = kind == LISTING_LEADERBOARD;
    const listing_query *query =
        is_board && filter->driver ? &listing_driver_rank : &listing_queries[kind];
    sqlite3_stmt *statement = filter->counts ? prepare_count(&run, kind) : prepare(&run, query);
    for (int column = 0; columns && column < sqlite3_column_count(statement); column++)
        json_array_append_new(columns, json_string(sqlite3_column_name(statement, column)));
    if (run.visit_text)
        statement = as_json(db, statement);
    if (is_board)
        visit_boards(&run, statement);
    else
        visit_rows(&run, statement);
    sqlite3_finalize(statement);
    return sql_end(db);
}

bool listing_visit(store *db, listing_kind kind, const listing_filter *filter, json_t *columns,
                   listing_visitor *visit, void *context)
{
    return run_listing(
        (listing_run){.db = db, .filter = filter, .visit = visit, .context = context}, kind,
        columns);
}

bool listing_visit_text(store *db, listing_kind kind, const listing_filter *filter,
                        listing_text_visitor *visit, void *context)
{
    return run_listing(
        (listing_run){.db = db, .filter = filter, .visit_text = visit, .context = context}, kind,
        NULL);
}

static bool collect(void *rows, json_t *row)
{
    return json_array_append(rows, row) == 0;
}

json_t *listing_rows(store *db, listing_kind kind, const listing_filter *filter)
{
    json_t *rows = json_array();
    if (listing_visit(db, kind, filter, NULL, collect, rows))
        return rows;
    json_decref(rows);
    return NULL;
}

static bool note_row(void *found, json_t *row)
{
    (void)row;
    *(bool *)found = true;
    return false;
}

bool listing_has_rows(store *db, listing_kind kind, listing_filter filter)
{
    bool found = false;
    filter.limit = 1;
    listing_visit(db, kind, &filter, NULL, note_row, &found);
    return found;
}

static bool has_room(store *db, const listing_filter *asked)
{
    sql_begin(db, SQL_READ);
    bool has = sql_int(db, "SELECT 1 FROM rooms WHERE same_name(name, ?) AND NOT (? AND private)",
                       TEXT(asked->room), INT(asked->public_only));
    return sql_end(db) && has;
}

static bool say_missing(const char *what, const char *name, int64_t id, char *why, size_t why_bytes)
{
    char clean[2 * RECORD_LABEL_SIZE];
    text_copy_printable(clean, sizeof clean, name ? name : "");
    if (name)
        snprintf(why, why_bytes, "there is no %s named \"%s\"", what, clean);
    else
        snprintf(why, why_bytes, "there is no %s %lld", what, (long long)id);
    return false;
}

bool listing_names_exist(store *db, const listing_filter *filter, char *why, size_t why_bytes)
{
    car_kind car;
    if (filter->car && !car_kind_named(filter->car, &car)) {
        snprintf(why, why_bytes, "there is no car named \"%s\": try revs, touring or prototype",
                 filter->car);
        return false;
    }
    struct {
        const char *what, *name;
        int64_t id;
        listing_kind kind;
        listing_filter alone;
    } named[] = {
        {"track", filter->track, 0, LISTING_BOARDS, {.track = filter->track}},
        {"event", filter->event, 0, LISTING_BOARDS, {.event = filter->event}},
        {"driver", filter->driver, 0, LISTING_DRIVERS, {.driver = filter->driver}},
        {"championship",
         filter->championship,
         0,
         LISTING_CHAMPIONSHIPS,
         {.championship = filter->championship}},
        {"team", filter->team, 0, LISTING_TEAMS, {.team = filter->team}},
        {"round", NULL, filter->round_id, LISTING_ROUNDS, {.round_id = filter->round_id}},
        {"board", NULL, filter->board_id, LISTING_BOARDS, {.board_id = filter->board_id}},
        {"race", NULL, filter->race_id, LISTING_RACES, {.race_id = filter->race_id}},
        {"lap", NULL, filter->lap_id, LISTING_LAPS, {.lap_id = filter->lap_id}},
    };
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        named[i].alone.public_only = filter->public_only;
        if ((named[i].name || named[i].id) && !listing_has_rows(db, named[i].kind, named[i].alone))
            return say_missing(named[i].what, named[i].name, named[i].id, why, why_bytes);
    }
    return !filter->room || has_room(db, filter) ||
           say_missing("room", filter->room, 0, why, why_bytes);
}
