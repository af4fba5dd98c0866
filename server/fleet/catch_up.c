/* Bringing the log and a member's database into step, whatever has become of the log. */
#include <sys/param.h>
#include <unistd.h>

#include "server/fleet/inside.h"

enum {
    STRETCH_BYTES = 2 << 20,
    /* Each stretch undoes the outbox and stores it again, which must not be most of the work. */
    STRETCH_PER_OUTBOX = 16,
    TURN_RETRY_US = 200000,
};

static bool read_card(fleet *self)
{
    return member_read(self->db, &self->card) == STORE_FOUND ||
           postgres_fail(&self->pg, "cannot read the database: %s", store_why(self->db));
}

static void empty_inbox(fleet *self)
{
    bool is_used = ftell(self->inbox) != 0 || ferror(self->inbox);
    rewind(self->inbox);
    if (is_used)
        (void)!ftruncate(fileno(self->inbox), 0);
}

static bool follow_stretch(void *stretch, store *db, answer_list *answers)
{
    return member_follow(db, stretch, answers);
}

static bool use_writer(fleet *self, writer_job *job, void *context)
{
    char why[RECORD_TEXT_SIZE] = "the server is stopping";
    pthread_mutex_lock(&self->writer_mutex);
    bool done = !self->is_released && writer_run(self->writer, job, context, why);
    pthread_mutex_unlock(&self->writer_mutex);
    return (done || postgres_fail(&self->pg, "cannot apply the fleet's log: %s", why)) &&
           read_card(self);
}

static bool apply(fleet *self, const char *snapshot, log_place end)
{
    return use_writer(self, follow_stretch,
                      &(log_stretch){snapshot, self->inbox, end, NULL, &self->is_released});
}

static bool load_snapshot(fleet *self)
{
    postgres *pg = &self->pg;
    char path[PATH_MAX];
    log_place end;
    empty_inbox(self);
    bool loaded = scratch_make(pg, self->setup.state_dir, SCRATCH_DOWNLOAD, path) &&
                  log_download(pg, path, self->inbox, &end) &&
                  snapshot_check(path, pg->why, sizeof pg->why) && apply(self, path, end);
    scratch_remove(self->setup.state_dir, SCRATCH_DOWNLOAD);
    pthread_mutex_lock(&self->mutex);
    self->health.rebuilds += loaded;
    pthread_mutex_unlock(&self->mutex);
    return retry_note(&self->rebuilding, loaded);
}

/* The member's place is not in this log. It may be too far behind, or the log may have lost its
 * end or gained a newcomer's history. First the log must have all that the member has. */
static bool start_again(fleet *self)
{
    postgres *pg = &self->pg;
    for (log_place place = self->card.place; log_pull(pg, &place, NULL, 0, &self->state);
         usleep(TURN_RETRY_US)) {
        int64_t fleet_id = self->state.snapshot.fleet_id;
        if (fleet_id && fleet_id != place.fleet_id)
            return postgres_fail(pg, "that database holds another fleet: to move this server "
                                     "there, start it once without `fleet`");
        if (fleet_id && log_mend(pg, self->db))
            return log_push_outbox(pg, self->db) && load_snapshot(self);
        if (self->is_released)
            postgres_fail(pg, "the server is stopping");
        if (postgres_is_well(pg) && !self->is_compacting && !fleet_republish(self, pg->why))
            retry_note(&self->rebuilding, false);
    }
    return false;
}

static bool keep_number(void *card, store *db, answer_list *answers)
{
    (void)answers;
    return member_set_number(db, ((member_card *)card)->number);
}

bool fleet_check_log(fleet *self)
{
    postgres *pg = &self->pg;
    if (!read_card(self))
        return false;
    member_card enlisted = self->card;
    if (!log_pull(pg, &enlisted.place, NULL, 0, &self->state))
        return false;
    int64_t fleet_id = self->state.snapshot.fleet_id;
    if ((!fleet_id || fleet_id == enlisted.place.fleet_id) &&
        roll_enlist(pg, &enlisted, self->run) && enlisted.number != self->card.number)
        use_writer(self, keep_number, &enlisted);
    return postgres_is_well(pg) && (self->state.continues || start_again(self));
}

bool fleet_catch_up(fleet *self)
{
    postgres *pg = &self->pg;
    if (!log_push_outbox(pg, self->db))
        return false;
    int64_t goal = 0;
    do {
        log_place end = self->card.place;
        empty_inbox(self);
        uint64_t most_bytes = MAX(STRETCH_BYTES, STRETCH_PER_OUTBOX * outbox_bytes(self->db));
        if (!log_pull(pg, &end, self->inbox, most_bytes, &self->state))
            return false;
        if (!self->state.continues)
            return start_again(self);
        goal = goal ? goal : self->state.head;
        pthread_mutex_lock(&self->mutex);
        self->health.behind = (uint64_t)(self->state.head - self->card.place.position);
        pthread_mutex_unlock(&self->mutex);
        if (end.position != self->card.place.position && !apply(self, NULL, end))
            return false;
    } while (self->card.place.position < goal);
    return true;
}
