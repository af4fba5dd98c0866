/* Reading the log, and adding to it. */
#include "server/fleet/log.h"

#include <errno.h>
#include <stdlib.h>

#include "server/core/base/memory.h"

enum {
    /* It rises whenever members of two releases would make different tables of the same log. */
    LOG_FORMAT = 1,
    PULLED_AT_ONCE = 2000,
    PULLED_AT_ONCE_BYTES = 4 << 20,
    PUSHED_AT_ONCE_BYTES = 1 << 20,
    /* A snapshot is made when the log since the last is larger than this and than half of that
     * one. So making them costs a fixed share of the work, however large the fleet's history. */
    LEAST_BYTES_BETWEEN_SNAPSHOTS = 32 << 20,
};

static const char tables[] =
#include "server/fleet/log.inc"
    ;

static bool check_format(postgres *pg, int64_t format)
{
    return format == LOG_FORMAT ||
           postgres_fail(pg,
                         "the fleet's database is from a newer Chicane (schema %lld; this one "
                         "reads %d): upgrade this server",
                         (long long)format, LOG_FORMAT);
}

/* Names may be in any script. SQL_ASCII keeps whatever bytes it is given. */
static void check_encoding(postgres *pg)
{
    if (postgres_run(pg, "SELECT name FROM current_setting('server_encoding') name "
                         "WHERE name NOT IN ('UTF8', 'SQL_ASCII')"))
        postgres_fail(pg,
                      "the database's encoding is %s, which cannot hold every name: make it with "
                      "createdb --encoding UTF8 --locale C --template template0",
                      postgres_take_text(&(postgres_row){pg, 0, 0}));
}

bool log_open(postgres *pg, const char *connection)
{
    postgres_connect(pg, connection);
    check_encoding(pg);
    if (!postgres_run(pg, "SELECT WHERE to_regclass('chicane_fleet') IS NOT NULL"))
        postgres_script(pg, tables);
    if (!postgres_run(pg, "SELECT format::bigint FROM chicane_fleet"))
        return postgres_fail(pg, "the table chicane_fleet is empty");
    return check_format(pg, postgres_take_int(&(postgres_row){pg, 0, 0}));
}

/* Each row starts with the state, which so belongs to the same moment as the batches. */
static const char pull_query[] =
    "SELECT format, fleet_id, generation, snapshot_position, snapshot_stamp, head, "
    " (f.end_bytes - snapshot_end_bytes > greatest($5::bigint, snapshot_bytes / 2))::int::bigint, "
    " (chicane_stamp_at($1) = $2::bigint)::int::bigint, "
    " position, l.stamp, origin, serial, server, bytes "
    "FROM chicane_fleet f LEFT JOIN ("
    " SELECT * FROM chicane_log WHERE position > $1 AND position <= $1 + $3::bigint AND "
    " end_bytes <= $4::bigint + (SELECT end_bytes FROM chicane_log WHERE position = $1 + 1)"
    ") l ON true ORDER BY position";
enum { STATE_COLUMNS = 8 };

static void take_state(postgres *pg, const log_place *place, log_state *state)
{
    postgres_row row = {pg, 0, 0};
    check_format(pg, postgres_take_int(&row));
    state->snapshot.fleet_id = postgres_take_int(&row);
    state->snapshot.generation = postgres_take_int(&row);
    state->snapshot.position = postgres_take_int(&row);
    state->snapshot.stamp = postgres_take_int(&row);
    state->head = postgres_take_int(&row);
    state->wants_snapshot = postgres_take_int(&row);
    state->continues = postgres_take_int(&row) && state->snapshot.generation &&
                       place->generation == state->snapshot.generation;
}

/* Returns its size, or 0 for the row of a log that has nothing new. */
static size_t take_batch(postgres_row row, log_place *place, FILE *inbox)
{
    int64_t position = postgres_take_int(&row);
    if (!position)
        return 0;
    place->position = position;
    place->stamp = postgres_take_int(&row);
    log_batch batch = {.origin = postgres_take_int(&row)};
    batch.serial = postgres_take_int(&row);
    batch.server = postgres_take_text(&row);
    batch.bytes = postgres_take_bytes(&row, &batch.byte_count);
    inbox_add(inbox, &batch);
    return batch.byte_count;
}

bool log_pull(postgres *pg, log_place *place, FILE *inbox, uint64_t most_bytes, log_state *state)
{
    *state = (log_state){0};
    int64_t goal = 0;
    uint64_t taken_bytes = 0;
    do {
        int rows = postgres_run(pg, pull_query, PG_INT(place->position), PG_INT(place->stamp),
                                PG_INT(inbox ? PULLED_AT_ONCE : 0), PG_INT(PULLED_AT_ONCE_BYTES),
                                PG_INT(LEAST_BYTES_BETWEEN_SNAPSHOTS));
        if (!rows)
            return postgres_fail(pg, "the table chicane_fleet is empty");
        take_state(pg, place, state);
        if (!inbox || !state->continues)
            break;
        goal = goal ? goal : state->head;
        for (int row = 0; row < rows; row++)
            taken_bytes += take_batch((postgres_row){pg, row, STATE_COLUMNS}, place, inbox);
        if (fflush(inbox) != 0)
            postgres_fail(pg, "cannot write in the state folder: %s", strerror(errno));
    } while (place->position < goal && taken_bytes < most_bytes);
    return postgres_is_well(pg);
}

/* Batches that go in one statement, so that a distant member is not held to one for each trip. */
typedef struct {
    json_t *list;
    uint8_t *bodies;
    size_t byte_count;
} parcel;

static bool pack(void *context, const log_batch *batch)
{
    parcel *next = context;
    json_array_append_new(next->list,
                          json_pack("{sI sI ss sI sI}", "origin", (json_int_t)batch->origin,
                                    "serial", (json_int_t)batch->serial, "server", batch->server,
                                    "start", (json_int_t)next->byte_count, "length",
                                    (json_int_t)batch->byte_count));
    next->bodies = memory_or_abort(realloc(next->bodies, next->byte_count + batch->byte_count));
    memcpy(next->bodies + next->byte_count, batch->bytes, batch->byte_count);
    next->byte_count += batch->byte_count;
    return next->byte_count < PUSHED_AT_ONCE_BYTES;
}

/* From the tail if `serials` is given, or else from the outbox. */
static bool push(postgres *pg, store *db, const char *serials)
{
    int64_t cursor = 0;
    for (bool is_full = true; is_full && postgres_is_well(pg);) {
        parcel next = {.list = json_array()};
        if (!(serials ? tail_visit(db, serials, &cursor, pack, &next)
                      : outbox_visit(db, &cursor, pack, &next)))
            postgres_fail(pg, "cannot read the database: %s", store_why(db));
        char *list = memory_or_abort(json_dumps(next.list, JSON_COMPACT));
        if (next.byte_count)
            postgres_run(pg, "SELECT chicane_append($1, $2)", PG_TEXT(list),
                         PG_BYTES(next.bodies, next.byte_count));
        is_full = next.byte_count >= PUSHED_AT_ONCE_BYTES;
        free(list);
        free(next.bodies);
        json_decref(next.list);
    }
    return postgres_is_well(pg);
}

bool log_push_outbox(postgres *pg, store *db)
{
    return push(pg, db, NULL);
}

bool log_mend(postgres *pg, store *db)
{
    if (!postgres_run(
            pg, "SELECT coalesce(json_object_agg(origin, serial), '{}') FROM chicane_origins"))
        return false;
    char *serials = memory_or_abort(strdup(postgres_take_text(&(postgres_row){pg, 0, 0})));
    bool can_mend = false;
    if (!tail_can_mend(db, serials, &can_mend))
        postgres_fail(pg, "cannot read the database: %s", store_why(db));
    bool mended = can_mend && push(pg, db, serials);
    free(serials);
    return mended;
}
