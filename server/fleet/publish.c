/* The snapshots that a running member publishes. Each takes a connection of its own, whose end
 * frees the lock whatever has happened. */
#include <sys/resource.h>
#include <sys/syslog.h>
#include <unistd.h>

#include "server/fleet/inside.h"

enum { PATIENCE_MS = 30000, NICENESS = 10 };

/* False, with no failure, if another member is publishing. */
static bool take_turn(fleet *self, postgres *pg, log_state *state)
{
    *pg = (postgres){.abort_event = self->abort_event, .patience_ms = PATIENCE_MS};
    return log_open(pg, self->setup.connection) && log_try_lock(pg) &&
           log_pull(pg, &(log_place){0}, NULL, 0, state);
}

static void compact(fleet *self, postgres *pg, const log_state *state)
{
    char path[PATH_MAX];
    if (!scratch_make(pg, self->setup.state_dir, SCRATCH_UPLOAD, path))
        return;
    log_place place = state->snapshot;
    store *snapshot = snapshot_make(self->setup.state_dir, path, &place);
    if (place.generation == state->snapshot.generation &&
        place.position >= state->snapshot.position)
        log_publish(pg, snapshot, path, &place);
    else
        store_close(snapshot);
    scratch_remove(self->setup.state_dir, SCRATCH_UPLOAD);
}

void *fleet_compact(void *context)
{
    fleet *self = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    postgres pg;
    log_state state;
    if (take_turn(self, &pg, &state) && state.wants_snapshot)
        compact(self, &pg, &state);
    if (!retry_note(&self->compacting, !pg.why[0]) && !self->is_stopping)
        fleet_log(&self->setup, LOG_WARNING, "cannot shorten the fleet's log: %s", pg.why);
    postgres_close(&pg);
    self->is_compacting = false;
    return NULL;
}

/* The old snapshot may have what this member lacks: from a member that published before it. */
static void add_old_snapshot(fleet *self, postgres *pg, store *snapshot)
{
    char path[PATH_MAX];
    if (!scratch_make(pg, self->setup.state_dir, SCRATCH_DOWNLOAD, path) ||
        !log_download(pg, path, NULL, &(log_place){0}))
        return;
    if (!snapshot_check(path, pg->why, sizeof pg->why) ||
        snapshot_add_missing(snapshot, path, &self->card))
        return;
    postgres_fail(pg, "cannot prepare a snapshot: %s", store_why(snapshot));
}

/* It takes the old snapshot's place in the log. So the rows after that are applied on top of it,
 * but for those that it has already. */
static void republish(fleet *self, postgres *pg, log_place place)
{
    char path[PATH_MAX];
    if (!scratch_make(pg, self->setup.state_dir, SCRATCH_UPLOAD, path))
        return;
    store *snapshot = snapshot_make(self->setup.state_dir, path, &(log_place){0});
    if (place.fleet_id)
        add_old_snapshot(self, pg, snapshot);
    place.fleet_id = self->card.place.fleet_id;
    place.generation = member_random_id();
    if (log_publish(pg, snapshot, path, &place))
        fleet_log(
            &self->setup, LOG_WARNING,
            "PostgreSQL had lost part of the fleet's history, and this server has put it back");
    scratch_remove(self->setup.state_dir, SCRATCH_UPLOAD);
    scratch_remove(self->setup.state_dir, SCRATCH_DOWNLOAD);
}

bool fleet_republish(fleet *self, char why[POSTGRES_WHY_BYTES])
{
    postgres pg;
    log_state state;
    /* If someone has published since the caller looked, it must look again. */
    if (take_turn(self, &pg, &state) &&
        state.snapshot.generation == self->state.snapshot.generation)
        republish(self, &pg, state.snapshot);
    postgres_close(&pg);
    memcpy(why, pg.why, POSTGRES_WHY_BYTES);
    return !why[0];
}
