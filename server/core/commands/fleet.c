/* The list of the fleet's servers, and taking this one out of service. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "server/core/commands/commands.h"

static json_t *describe(const listed_server *listed, bool is_draining)
{
    char address[SERVER_ADDRESS_SIZE];
    server_address_text(listed->host, listed->port, address);
    /* The list may be a second old, which is too old for one who has just given `drain`. */
    server_state state = !listed->is_self                   ? listed->state
                         : is_draining                      ? SERVER_DRAINING
                         : listed->state == SERVER_DRAINING ? SERVER_OPEN
                                                            : listed->state;
    return json_pack("{ss ss? ss sI sI sI sI sI ss? sb}", "server", listed->name, "address",
                     address[0] ? address : NULL, "state", server_state_name(state), "clients",
                     (json_int_t)listed->clients, "max_clients", (json_int_t)listed->max_clients,
                     "load_percent", (json_int_t)listed->load_percent, "behind",
                     (json_int_t)listed->behind, "silent_seconds",
                     (json_int_t)(listed->silent_ms / 1000), "version",
                     listed->version[0] ? listed->version : NULL, "this_one", listed->is_self);
}

bool command_fleet(command *given)
{
    const league *all = given->all;
    if (given->count > 0)
        return command_misused(given);
    size_t open_count = 0;
    given->reply->data = json_array();
    for (size_t i = 0; i < all->server_count; i++) {
        open_count += all->servers[i].state == SERVER_OPEN;
        json_array_append_new(given->reply->data,
                              describe(&all->servers[i], all->shared.is_draining));
    }
    if (all->server_count == 0)
        return command_answer(given, true, "%s is a single server, in no fleet",
                              all->shared.current->name);
    return command_answer(given, true, "servers in the fleet: %zu, of which %zu open",
                          all->server_count, open_count);
}

/* The store cannot ask who is running, because every member must make the same of a record. */
bool league_forbids(const league *all, const char *const *words, size_t word_count,
                    league_reply *reply)
{
    if (word_count != 2 || strcmp(words[0], "dismiss") != 0)
        return false;
    for (size_t i = 0; i < all->server_count; i++) {
        const listed_server *listed = &all->servers[i];
        if (listed->is_self || listed->state >= SERVER_SILENT ||
            strcmp(listed->name, words[1]) != 0)
            continue;
        *reply = (league_reply){0};
        snprintf(reply->message, sizeof reply->message,
                 "%s is running: stop it, and wait until `fleet` shows it as stopped or silent",
                 listed->name);
        return true;
    }
    return false;
}

bool command_drain(command *given)
{
    league *all = given->all;
    const char *word = command_take_word(given);
    if (given->count > 0 || (word && strcasecmp(word, "off") != 0))
        return command_misused(given);
    bool wanted = !word, was_draining = all->shared.is_draining;
    if (wanted != was_draining) {
        league_log(&all->shared, "%s %s", given->actor,
                   wanted ? "is draining the server" : "called the drain off");
        league_note(&all->shared, 0, given->actor, given->verb, all->shared.current->name,
                    wanted ? "" : "off");
        drain_set(all, wanted);
    }
    if (!wanted)
        return command_answer(given, true, "%s",
                              was_draining ? "the server is open again"
                                           : "the server was not draining");
    drain_facts left = league_drain_facts(all);
    if (left.is_done)
        return command_answer(given, true, "drained: the server can be stopped");
    return command_answer(given, true, "draining: %u race weekend%s to finish, %u driver%s to go",
                          left.weekends, left.weekends == 1 ? "" : "s", left.drivers,
                          left.drivers == 1 ? "" : "s");
}
