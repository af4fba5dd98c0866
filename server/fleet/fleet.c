/* Starting and stopping the fleet's threads, and what other threads may ask of them. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/syslog.h>
#include <unistd.h>

#include "server/core/base/memory.h"
#include "server/fleet/inside.h"

enum { PATIENCE_MS = 5000, ABORT_TAKES_MS = 100, FIRST_PAUSE_MS = 500, LONGEST_PAUSE_MS = 60000 };

void fleet_log(const fleet_setup *setup, int priority, const char *format, ...)
{
    char line[2 * POSTGRES_WHY_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    setup->log(priority, line);
}

bool retry_note(retry_pace *pace, bool succeeded)
{
    pace->pause_ms = succeeded ? 0 : MIN(MAX(2 * pace->pause_ms, FIRST_PAUSE_MS), LONGEST_PAUSE_MS);
    pace->not_before_ms = thread_now_ms() + pace->pause_ms;
    return succeeded;
}

static void free_fleet(fleet *self)
{
    if (self->inbox)
        fclose(self->inbox);
    store_close(self->db);
    close(self->wake_event);
    close(self->abort_event);
    json_decref(self->members);
    free(self->notice);
    free((void *)self->setup.connection);
    free((void *)self->setup.name);
    free((void *)self->setup.state_dir);
    free(self);
}

static bool open_files(fleet *self, char *why, size_t why_bytes)
{
    const char *folder = self->setup.state_dir;
    if (self->wake_event < 0 || self->abort_event < 0) {
        snprintf(why, why_bytes, "cannot start the fleet's thread: %s", strerror(errno));
        return false;
    }
    char path[PATH_MAX];
    self->inbox = scratch_open(&self->pg, folder, SCRATCH_INBOX, path);
    for (scratch_kind kind = SCRATCH_DOWNLOAD; kind <= SCRATCH_INBOX; kind++)
        scratch_remove(folder, kind);
    if (!self->inbox) {
        snprintf(why, why_bytes, "%s", self->pg.why);
        return false;
    }
    /* It only reads. But it is the last to close, and so must be able to tidy the database. */
    self->db = store_open(folder, STORE_EDIT, why, why_bytes);
    return self->db != NULL;
}

fleet *fleet_start(const fleet_setup *setup, writer *saving, char *why, size_t why_bytes)
{
    fleet *self = memory_zeroed(sizeof *self);
    *self = (fleet){.setup = *setup,
                    .run = member_random_id(),
                    .wake_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                    .abort_event = eventfd(0, EFD_CLOEXEC),
                    .writer_mutex = PTHREAD_MUTEX_INITIALIZER,
                    .writer = saving,
                    .mutex = PTHREAD_MUTEX_INITIALIZER,
                    .members = json_array()};
    self->pg = (postgres){.abort_event = self->abort_event, .patience_ms = PATIENCE_MS};
    self->setup.connection = memory_or_abort(strdup(setup->connection));
    self->setup.name = memory_or_abort(strdup(setup->name));
    self->setup.state_dir = memory_or_abort(strdup(setup->state_dir));
    if (open_files(self, why, why_bytes) &&
        thread_start(&self->link, "fleet-link", fleet_link_loop, self, why, why_bytes))
        return self;
    free_fleet(self);
    return NULL;
}

void fleet_wake(fleet *self)
{
    eventfd_write(self->wake_event, 1);
}

void fleet_release_writer(fleet *self)
{
    self->is_released = true;
    fleet_wake(self);
    writer_end_jobs(self->writer);
    pthread_mutex_lock(&self->writer_mutex);
    self->writer = NULL;
    pthread_mutex_unlock(&self->writer_mutex);
}

void fleet_stop(fleet *self, uint32_t timeout_ms)
{
    self->is_stopping = true;
    fleet_wake(self);
    thread_join(&self->link, thread_now_ms() + timeout_ms);
    if (!self->has_sent_all)
        fleet_log(&self->setup, LOG_WARNING,
                  "stopped out of touch with the fleet: what the others lack waits in %s for the "
                  "next start",
                  self->setup.state_dir);
    eventfd_write(self->abort_event, 1);
    int64_t by_ms = thread_now_ms() + ABORT_TAKES_MS;
    /* A thread that is still connecting, or copying the database, keeps all this to the end. */
    if (thread_join(&self->link, by_ms) && thread_join(&self->compactor, by_ms))
        free_fleet(self);
}

void fleet_health_read(fleet *self, fleet_health *health)
{
    pthread_mutex_lock(&self->mutex);
    *health = self->health;
    health->lag_ms = self->out_of_step_ms ? (uint64_t)(thread_now_ms() - self->out_of_step_ms) : 0;
    pthread_mutex_unlock(&self->mutex);
}

void fleet_announce(fleet *self, json_t *notice)
{
    char *text = json_dumps(notice, JSON_COMPACT);
    json_decref(notice);
    pthread_mutex_lock(&self->mutex);
    if (text && strlen(text) <= FLEET_NOTICE_BYTES) {
        char *old = self->notice;
        self->notice = text;
        text = old;
    }
    pthread_mutex_unlock(&self->mutex);
    free(text);
}

json_t *fleet_members(fleet *self)
{
    pthread_mutex_lock(&self->mutex);
    json_t *shared = json_incref(self->members);
    int64_t age_ms = thread_now_ms() - self->members_read_ms;
    pthread_mutex_unlock(&self->mutex);
    /* Not under the mutex, which the thread that ticks takes too. */
    json_t *members = json_deep_copy(shared);
    json_decref(shared);
    for (size_t i = 0; i < json_array_size(members); i++) {
        json_t *silent_ms = json_object_get(json_array_get(members, i), "silent_ms");
        json_integer_set(silent_ms, json_integer_value(silent_ms) + age_ms);
    }
    return members;
}
