/* Founding a fleet, joining one and leaving it. This is done at the start, before anyone races. */
#include <sys/syslog.h>
#include <unistd.h>

#include "server/fleet/inside.h"

enum { LOCK_RETRY_US = 200000, QUIET_LOCK_TRIES = 25, JOINING_PATIENCE_MS = 30000 };

typedef struct {
    const fleet_setup *setup;
    store *db;
    postgres pg;
    member_card card;
    char path[PATH_MAX]; /* Of the snapshot that it will start from. */
    const char *deed;    /* What it has done, for the log. */
} newcomer;

static bool found_fleet(newcomer *self)
{
    const char *folder = self->setup->state_dir;
    if (!scratch_make(&self->pg, folder, SCRATCH_DOWNLOAD, self->path))
        return false;
    store *snapshot = snapshot_make(folder, self->path, &self->card.place);
    snapshot_found(snapshot, &self->card);
    self->card.place = (log_place){member_random_id(), member_random_id(), 0, 0};
    self->deed = "founded the fleet";
    return log_publish(&self->pg, snapshot, self->path, &self->card.place);
}

/* The log comes before the newcomer's history, so the fleet's drivers keep their names. */
static bool fetch_and_add_history(newcomer *self, FILE *inbox)
{
    const char *folder = self->setup->state_dir;
    if (!scratch_make(&self->pg, folder, SCRATCH_DOWNLOAD, self->path) ||
        !log_download(&self->pg, self->path, inbox, &self->card.place))
        return false;
    store *snapshot = snapshot_open(self->path);
    bool has_history = false;
    if (!snapshot_follow(snapshot, inbox) ||
        !snapshot_add_history(snapshot, folder, &self->card, &has_history))
        postgres_fail(&self->pg, "cannot use the fleet's snapshot: %s", store_why(snapshot));
    self->deed = has_history ? "joined the fleet with this server's history" : "joined the fleet";
    if (!has_history || !postgres_is_well(&self->pg)) {
        store_close(snapshot);
        return postgres_is_well(&self->pg);
    }
    self->card.place.generation = member_random_id();
    return log_publish(&self->pg, snapshot, self->path, &self->card.place);
}

static bool fetch(newcomer *self)
{
    char path[PATH_MAX];
    FILE *inbox = scratch_open(&self->pg, self->setup->state_dir, SCRATCH_INBOX, path);
    bool fetched = inbox && fetch_and_add_history(self, inbox);
    if (inbox)
        fclose(inbox);
    return fetched;
}

static bool adopt(newcomer *self)
{
    answer_list answers = {0};
    log_stretch all = {.snapshot = self->path, .end = self->card.place, .joining = &self->card};
    bool adopted = member_follow(self->db, &all, &answers);
    answers_discard(&answers);
    /* An earlier server of this name may have left races running. */
    return (adopted && store_close_races(self->db)) ||
           postgres_fail(&self->pg, "cannot write the database: %s", store_why(self->db));
}

static bool try_to_join(newcomer *self)
{
    postgres *pg = &self->pg;
    for (int tries = 0; !log_try_lock(pg) && postgres_is_well(pg); usleep(LOCK_RETRY_US))
        if (++tries == QUIET_LOCK_TRIES)
            fleet_log(self->setup, LOG_WARNING,
                      "waiting to join the fleet: another server is joining, or making a snapshot");
    if (roll_has_running(pg, self->card.name))
        return postgres_fail(pg, TWIN_FAULT, self->card.name);
    log_state state;
    return log_pull(pg, &(log_place){0}, NULL, 0, &state) &&
           roll_enlist(pg, &self->card, member_random_id()) &&
           (state.snapshot.fleet_id ? fetch(self) : found_fleet(self)) && adopt(self);
}

static bool join(const fleet_setup *setup, store *db, char *why, size_t why_bytes)
{
    newcomer self = {setup, db, .pg = {.abort_event = -1, .patience_ms = JOINING_PATIENCE_MS}};
    snprintf(self.card.name, sizeof self.card.name, "%s", setup->name);
    bool joined = false;
    /* PostgreSQL may come up between a failure and the question whether it is there, so only a
     * failure that has an answer on both sides of it is taken for final. */
    for (bool was_there = false, has_told = false;; sleep(!was_there)) {
        joined = log_open(&self.pg, setup->connection) && try_to_join(&self);
        postgres_close(&self.pg);
        scratch_remove(setup->state_dir, SCRATCH_DOWNLOAD);
        scratch_remove(setup->state_dir, SCRATCH_INBOX);
        bool is_there = joined || postgres_answers(setup->connection);
        if (joined || (is_there && was_there) ||
            member_read(db, &(member_card){0}) != STORE_MISSING)
            break;
        if (!is_there && !has_told)
            fleet_log(setup, LOG_ERR, "waiting to join the fleet: %s", self.pg.why);
        has_told |= !is_there;
        was_there = is_there;
    }
    if (joined)
        fleet_log(setup, LOG_INFO, "%s, as member %u", self.deed, self.card.number);
    else
        snprintf(why, why_bytes, "cannot join the fleet: %s", self.pg.why);
    return joined;
}

bool fleet_prepare(const fleet_setup *setup, store *db, char *why, size_t why_bytes)
{
    member_card card;
    store_result membership = member_read(db, &card);
    if (membership == STORE_FOUND && setup->connection && strcmp(card.name, setup->name) == 0)
        return true;
    /* Under another name it is another member: its folder may be a copy of one that still runs. */
    if (membership == STORE_FAILED || (membership == STORE_FOUND && !member_leave(db))) {
        snprintf(why, why_bytes, "cannot use the database: %s", store_why(db));
        return false;
    }
    if (membership == STORE_FOUND && !setup->connection)
        fleet_log(setup, LOG_INFO,
                  "left the fleet: this server goes on alone, with all that it had");
    return !setup->connection || join(setup, db, why, why_bytes);
}
