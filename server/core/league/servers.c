#include <stdio.h>

#include "server/core/league/inside.h"

const char *server_state_name(server_state state)
{
    static const char *const names[SERVER_STATES] = {"open", "draining", "full",
                                                     "busy", "silent",   "stopped"};
    return names[state];
}

void server_address_text(const char *host, uint16_t port, char text[SERVER_ADDRESS_SIZE])
{
    text[0] = '\0';
    if (host[0])
        snprintf(text, SERVER_ADDRESS_SIZE, strchr(host, ':') ? "[%.71s]:%u" : "%.71s:%u", host,
                 port);
}

void league_set_servers(league *all, const listed_server *servers, size_t count)
{
    free(all->servers);
    all->servers =
        count ? memcpy(memory_zeroed(count * sizeof *servers), servers, count * sizeof *servers)
              : NULL;
    all->server_count = count;
}

const listed_server *league_servers(const league *all, size_t *count)
{
    *count = all->server_count;
    return all->servers;
}

/* Nothing here knows how far a driver is from the others, but a server on this host is as near. */
static int64_t appeal_of(const listed_server *other, const char *own_host)
{
    bool is_as_near = other->shares_host || strcmp(other->host, own_host) == 0;
    return is_as_near * (int64_t)UINT32_MAX + other->max_clients - other->clients;
}

static const listed_server *alternative(const league *all)
{
    const char *own_host = "";
    for (size_t i = 0; i < all->server_count; i++)
        own_host = all->servers[i].is_self ? all->servers[i].host : own_host;
    const listed_server *best = NULL;
    for (size_t i = 0; i < all->server_count; i++) {
        const listed_server *other = &all->servers[i];
        if (!other->is_self && other->state == SERVER_OPEN &&
            (other->shares_host || other->host[0]) &&
            (!best || appeal_of(other, own_host) > appeal_of(best, own_host)))
            best = other;
    }
    return best;
}

bool league_has_alternative(const league *all)
{
    return alternative(all) != NULL;
}

void servers_advise(const league *all, const char *trouble, char text[CHAT_BYTES_MAX + 1])
{
    const listed_server *other = alternative(all);
    char address[SERVER_ADDRESS_SIZE];
    if (!other) {
        snprintf(text, CHAT_BYTES_MAX + 1, "%s", trouble);
    } else if (other->shares_host) {
        snprintf(text, CHAT_BYTES_MAX + 1, "%s; try %s, on port %u of the same host", trouble,
                 other->name, other->port);
    } else {
        server_address_text(other->host, other->port, address);
        snprintf(text, CHAT_BYTES_MAX + 1, "%.39s; try %s at %s", trouble, other->name, address);
    }
}

void league_turn_away(league *all, league_member *member, server_state why)
{
    char text[CHAT_BYTES_MAX + 1];
    servers_advise(all,
                   why == SERVER_DRAINING ? "the server is closing for maintenance"
                   : why == SERVER_BUSY   ? "the server is too busy"
                                          : "the server is full",
                   text);
    member_expel(all, member, why == SERVER_DRAINING ? REFUSAL(DRAINING) : REFUSAL(SERVER_FULL),
                 text);
}
