#include "server/daemon/control/errand.h"

#include "server/core/commands/admin.h"
#include "server/daemon/daemon.h"

/* Kept short, because the web thread serves nobody else while it waits for the reply. */
#define PATIENCE_NS 3000000000

static json_t *refusal(const char *why)
{
    return json_pack("{sb ss}", "ok", false, "message", why);
}

/* Takes over `reply`, which replaces any that was left earlier. */
static void leave_reply(desk_errand *self, json_t *reply, bool is_done)
{
    uv_mutex_lock(&self->mutex);
    if (reply) {
        json_decref(self->reply);
        self->reply = reply;
    }
    if (is_done) {
        json_decref(self->words);
        self->words = NULL;
        if (!self->is_awaited) {
            json_decref(self->reply);
            self->reply = NULL;
        }
        uv_cond_signal(&self->finished);
    }
    uv_mutex_unlock(&self->mutex);
}

static void on_stored(void *context, const char *json_line)
{
    leave_reply(context, json_loads(json_line, 0, NULL), true);
}

static void on_synced(void *context, const char *json_line)
{
    (void)json_line;
    leave_reply(context, NULL, true);
}

/* The league acts at once and saves afterwards, but the next page must show it in the log. */
static void run_in_league(desk_errand *self, const char *const *words, size_t count)
{
    race_daemon *daemon = self->daemon;
    league_reply reply = {0};
    league_command(server_league(daemon->core, ticker_now()), self->actor, words, count, &reply);
    ticker_settle(&daemon->ticker);
    bool changed = reply.ok && !reply.data;
    leave_reply(
        self,
        json_pack("{sb ss so*}", "ok", reply.ok, "message", reply.message, "data", reply.data),
        !changed);
    if (changed)
        writer_command(daemon->writer, self->actor, 1, (const char *[]){"sync"}, on_synced, self);
}

static void run_in_store(desk_errand *self, const char *const *words, size_t count)
{
    race_daemon *daemon = self->daemon;
    league_reply reply;
    if (league_forbids(server_league(daemon->core, ticker_now()), words, count, &reply))
        leave_reply(self, refusal(reply.message), true);
    else
        writer_command(daemon->writer, self->actor, count, words, on_stored, self);
}

/* Like chat, the desk has no `login`: a login could otherwise outlive its own revocation. */
static void run(void *context)
{
    desk_errand *self = context;
    const char *words[SITE_MAX_WORDS];
    size_t count = 0;
    uv_mutex_lock(&self->mutex);
    while (count < SITE_MAX_WORDS &&
           (words[count] = json_string_value(json_array_get(self->words, count))))
        count++;
    uv_mutex_unlock(&self->mutex);
    if (count > 0 && league_has_command(words[0]))
        run_in_league(self, words, count);
    else if (count > 0 && record_is_command(words[0]))
        run_in_store(self, words, count);
    else
        leave_reply(self, refusal("the desk has no such command"), true);
}

bool errand_start(desk_errand *self, race_daemon *daemon)
{
    if (uv_mutex_init(&self->mutex) || uv_cond_init(&self->finished))
        return false;
    self->daemon = daemon;
    return wakeup_start(&self->wanted, &daemon->loop, run, self) == 0;
}

json_t *errand_run(desk_errand *self, const char *actor, const json_t *words)
{
    uv_mutex_lock(&self->mutex);
    json_t *reply = self->is_closed ? refusal("the server is stopping")
                    : self->words   ? refusal("the last command is still waiting for the database")
                                    : NULL;
    if (!reply) {
        self->words = json_deep_copy(words);
        snprintf(self->actor, sizeof self->actor, "%s", actor);
        self->is_awaited = true;
        wakeup_send(&self->wanted);
        for (bool late = false; self->words && !self->is_closed && !late;)
            late = uv_cond_timedwait(&self->finished, &self->mutex, PATIENCE_NS) != 0;
        self->is_awaited = false;
        reply = self->reply ? self->reply : refusal("there is no answer yet: look in the log");
        self->reply = NULL;
    }
    uv_mutex_unlock(&self->mutex);
    return reply;
}

void errand_refuse_all(desk_errand *self)
{
    if (!self->daemon)
        return;
    uv_mutex_lock(&self->mutex);
    self->is_closed = true;
    uv_cond_signal(&self->finished);
    uv_mutex_unlock(&self->mutex);
}
