/* Moving snapshots to and from PostgreSQL, a part at a time. */
#include <errno.h>
#include <stdlib.h>

#include "server/core/base/memory.h"
#include "server/fleet/log.h"

enum { PART_BYTES = 1 << 20, PARTS_AT_ONCE = 8, TIDYING_PATIENCE_MS = 300000 };

bool log_try_lock(postgres *pg)
{
    return postgres_run(
        pg, "SELECT WHERE pg_try_advisory_lock('chicane_fleet'::regclass::oid::bigint)");
}

static void download_parts(postgres *pg, const char *path)
{
    FILE *file = fopen(path, "we");
    for (int part = 0, rows = PARTS_AT_ONCE; file && !ferror(file) && rows == PARTS_AT_ONCE;
         part += rows) {
        rows = postgres_run(
            pg,
            "SELECT bytes FROM chicane_snapshots JOIN chicane_fleet USING (snapshot_id) "
            "WHERE part >= $1 AND part < $1 + $2 ORDER BY part",
            PG_INT(part), PG_INT(PARTS_AT_ONCE));
        for (int row = 0; row < rows; row++) {
            size_t byte_count;
            const void *bytes = postgres_take_bytes(&(postgres_row){pg, row, 0}, &byte_count);
            fwrite(bytes, 1, byte_count, file);
        }
    }
    if (!file || fflush(file) != 0 || ferror(file))
        postgres_fail(pg, "cannot write %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
}

bool log_download(postgres *pg, const char *path, FILE *inbox, log_place *end)
{
    postgres_script(pg, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    log_state state;
    log_pull(pg, &(log_place){0}, NULL, 0, &state);
    *end = state.snapshot;
    download_parts(pg, path);
    if (inbox && log_pull(pg, end, inbox, UINT64_MAX, &state) && !state.continues)
        postgres_fail(pg, "the fleet's log does not go on from its snapshot");
    postgres_script(pg, "COMMIT");
    return postgres_is_well(pg);
}

static void upload_parts(postgres *pg, const char *path, int64_t snapshot_id)
{
    FILE *file = fopen(path, "re");
    uint8_t *bytes = memory_or_abort(malloc(PART_BYTES));
    size_t byte_count;
    for (int part = 0;
         file && postgres_is_well(pg) && (byte_count = fread(bytes, 1, PART_BYTES, file)); part++)
        postgres_run(pg, "INSERT INTO chicane_snapshots VALUES ($1, $2, $3)", PG_INT(snapshot_id),
                     PG_INT(part), PG_BYTES(bytes, byte_count));
    if (!file || ferror(file))
        postgres_fail(pg, "cannot read %s: %s", path, strerror(errno));
    free(bytes);
    if (file)
        fclose(file);
}

/* The log is kept back to the snapshot before, so a member that is a little behind needs neither.
 * Vacuuming at once lets the next rows reuse the room. */
static void tidy(postgres *pg, int64_t last_position)
{
    int patience_ms = pg->patience_ms;
    pg->patience_ms = TIDYING_PATIENCE_MS;
    postgres_run(pg, "DELETE FROM chicane_log WHERE position <= $1", PG_INT(last_position));
    postgres_run(pg, "DELETE FROM chicane_snapshots WHERE snapshot_id <> (SELECT snapshot_id FROM "
                     "chicane_fleet)");
    postgres_script(pg, "VACUUM (SKIP_LOCKED, TRUNCATE false) chicane_log, chicane_snapshots");
    pg->patience_ms = patience_ms;
}

bool log_publish(postgres *pg, store *snapshot, const char *path, const log_place *place)
{
    char *serials = snapshot_serials(snapshot), why[POSTGRES_WHY_BYTES];
    log_state before;
    if (!snapshot_seal(snapshot, why, sizeof why)) {
        postgres_fail(pg, "%s", why);
    } else if (log_pull(pg, &(log_place){0}, NULL, 0, &before)) {
        int64_t snapshot_id = member_random_id();
        tidy(pg, 0); /* An upload that was cut short leaves its parts. */
        upload_parts(pg, path, snapshot_id);
        postgres_run(pg, "SELECT chicane_publish($1, $2, $3, $4, $5, $6)", PG_INT(snapshot_id),
                     PG_INT(place->fleet_id), PG_INT(place->generation), PG_INT(place->position),
                     PG_INT(place->stamp), PG_TEXT(serials));
        tidy(pg, before.snapshot.position);
    }
    free(serials);
    return postgres_is_well(pg);
}
