#include "server/daemon/dispatch.h"

#include <string.h>

#include "server/core/league/admin.h"
#include "server/daemon/daemon.h"
#include "server/daemon/figures.h"

static void add_figures(race_daemon *daemon, json_t *status)
{
    daemon_figures figures;
    figures_take(daemon, &figures);
    for (const daemon_figure *one = figures.items; one < figures.items + figures.count; one++)
        json_object_set_new(status, one->name, json_integer((json_int_t)one->value));
    json_object_set_new(status, "store_fault",
                        figures.store_fault[0] ? json_string(figures.store_fault) : json_null());
}

void dispatch_command(race_daemon *daemon, admin_call *call, const char *actor,
                      const char *const *words, size_t word_count)
{
    if (strcmp(words[0], "reload") == 0) {
        reload_request(daemon, call);
    } else if (league_has_command(words[0])) {
        league_reply reply = {0};
        league_command(server_league(daemon->core, ticker_now()), actor, words, word_count, &reply);
        ticker_settle(&daemon->ticker);
        if (reply.ok && strcmp(words[0], "status") == 0)
            add_figures(daemon, reply.data);
        admin_reply(call, reply.ok, reply.message, reply.data);
    } else if (record_is_command(words[0])) {
        writer_command(daemon->writer, actor, word_count, words, admin_reply_line, call);
    } else {
        admin_reply(call, false, "the server has no such command", NULL);
    }
}
