#include "server/daemon/control/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "server/core/commands/admin.h"
#include "server/daemon/control/login.h"
#include "server/daemon/daemon.h"
#include "server/daemon/report/figures.h"

typedef struct {
    league_view *view;
    daemon_figures figures;
} status_copy;

static json_t *make_status(void *source)
{
    status_copy *copy = source;
    json_t *status = league_status_of(copy->view);
    figures_to_json(&copy->figures, status);
    const char *fault = copy->figures.store_fault;
    json_object_set_new(status, "store_fault", fault[0] ? json_string(fault) : json_null());
    if (copy->figures.fleet_fault[0])
        json_object_set_new(status, "fleet_fault", json_string(copy->figures.fleet_fault));
    free(copy->view);
    free(copy);
    return status;
}

static void reply_with_status(race_daemon *daemon, admin_call *call)
{
    status_copy *copy = malloc(sizeof *copy);
    if (!copy)
        abort();
    copy->view = league_view_take(server_league(daemon->core, ticker_now()), LEAGUE_VIEW_ADMIN);
    figures_take(daemon, &copy->figures);
    admin_reply_made(call, make_status, copy);
}

void dispatch_command(race_daemon *daemon, admin_call *call, const char *actor,
                      const char *const *words, size_t word_count)
{
    if (strcmp(words[0], "reload") == 0) {
        reload_request(daemon, call);
    } else if (strcmp(words[0], "status") == 0) {
        reply_with_status(daemon, call);
    } else if (login_is_command(words[0])) {
        login_command(daemon, call, actor, words, word_count);
    } else if (league_has_command(words[0])) {
        league_reply reply = {0};
        league_command(server_league(daemon->core, ticker_now()), actor, words, word_count, &reply);
        ticker_settle(&daemon->ticker);
        admin_reply(call, reply.ok, reply.message, reply.data);
    } else if (record_is_command(words[0])) {
        league_reply refusal;
        if (league_forbids(server_league(daemon->core, ticker_now()), words, word_count, &refusal))
            admin_reply(call, false, refusal.message, NULL);
        else
            writer_command(daemon->writer, actor, word_count, words, admin_reply_line, call);
    } else {
        admin_reply(call, false, "the server has no such command", NULL);
    }
}
