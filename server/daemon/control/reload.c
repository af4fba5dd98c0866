#include "server/daemon/control/reload.h"

#include <stdlib.h>
#include <string.h>

#include "server/config/config.h"
#include "server/core/base/memory.h"
#include "server/daemon/daemon.h"
#include "server/daemon/report/log.h"

struct reload_job {
    chore work;
    race_daemon *daemon;
    admin_call *caller;
    reload_job *next;
    settings *fresh;
    char why[DAEMON_WHY_BYTES];
};

static settings *read_with_tracks(reload_job *job, store_mode mode)
{
    settings *read = options_read_settings(job->daemon->options, job->why, sizeof job->why);
    if (!read)
        return NULL;
    store *db = store_open(job->daemon->state_dir, mode, job->why, sizeof job->why);
    bool loaded = db && config_load_tracks(read, db, job->why, sizeof job->why);
    if (db)
        store_close(db);
    if (loaded)
        return read;
    settings_release(read);
    return NULL;
}

/* Storing a track makes it the current board of its name, so all are tried before any is stored. */
static void read_again(void *context)
{
    reload_job *job = context;
    settings *trial = read_with_tracks(job, STORE_READ);
    if (!trial)
        return;
    settings_release(trial);
    job->fresh = read_with_tracks(job, STORE_EDIT);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_places(const settings *old, const settings *fresh)
{
    bool same = same_text(old->http, fresh->http) && same_text(old->state_dir, fresh->state_dir) &&
                old->receive_buffer_bytes == fresh->receive_buffer_bytes &&
                old->listen.count == fresh->listen.count;
    for (size_t i = 0; same && i < old->listen.count; i++)
        same = same_text(old->listen.items[i], fresh->listen.items[i]);
    return same;
}

/* The fleet knows a member by its name, so the running server keeps both. Returns what it kept. */
static const char *keep_membership(const settings *old, settings *fresh)
{
    bool is_renamed = old->fleet && strcmp(old->name, fresh->name) != 0;
    bool has_moved = !same_text(old->fleet, fresh->fleet);
    if (is_renamed)
        memcpy(fresh->name, old->name, sizeof fresh->name);
    free(fresh->fleet);
    fresh->fleet = old->fleet ? memory_or_abort(strdup(old->fleet)) : NULL;
    return has_moved && is_renamed ? "; fleet and a member's name change only at a restart"
           : has_moved             ? "; fleet changes only at a restart"
           : is_renamed            ? "; a member's name changes only at a restart"
                                   : "";
}

static void finish(reload_job *job)
{
    char message[DAEMON_WHY_BYTES + 64];
    bool applied = job->fresh && job->daemon->core;
    if (applied) {
        snprintf(message, sizeof message, "configuration reloaded%s%s",
                 same_places(job->daemon->settings, job->fresh)
                     ? ""
                     : "; listen, http, state_dir and receive_buffer change only at a restart",
                 keep_membership(job->daemon->settings, job->fresh));
        daemon_apply_settings(job->daemon, job->fresh);
    } else {
        snprintf(message, sizeof message, "not reloaded, the old settings stay: %s",
                 job->fresh ? "the server is stopping" : job->why);
        if (job->fresh)
            settings_release(job->fresh);
    }
    log_line(applied ? LOG_INFO : LOG_ERR, "%s", message);
    if (job->caller)
        admin_reply(job->caller, applied, message, NULL);
}

static void on_read(void *context)
{
    reload_job *job = context, *next = job->next;
    finish(job);
    job->daemon->reloader.first = next;
    free(job);
    if (next)
        chores_add(&next->daemon->chores, &next->work);
}

void reload_request(race_daemon *daemon, admin_call *caller)
{
    reload_job **end = &daemon->reloader.first;
    for (; *end; end = &(*end)->next)
        if (!caller && *end != daemon->reloader.first)
            return; /* One that has yet to start will see the same file. */
    reload_job *job = *end = calloc(1, sizeof *job);
    if (!job)
        abort();
    *job = (reload_job){.work = {.work = read_again, .done = on_read, .context = job},
                        .daemon = daemon,
                        .caller = caller};
    if (job == daemon->reloader.first)
        chores_add(&daemon->chores, &job->work);
}
