/* The servers of the fleet, as the daemon last heard of them. A single server lists none. */
#ifndef SERVER_CORE_LEAGUE_SERVERS_H
#define SERVER_CORE_LEAGUE_SERVERS_H

#include "server/core/league/league.h"

#define SERVERS_MOST 256
#define SERVER_HOST_SIZE 72 /* With a port, it fits the SDK's addresses. */
#define SERVER_ADDRESS_SIZE (SERVER_HOST_SIZE + 8)

/* The same numbers as ServerInfo.State. Only an open server is offered to drivers. */
typedef enum {
    SERVER_OPEN,
    SERVER_DRAINING,
    SERVER_FULL,
    SERVER_BUSY,
    SERVER_SILENT,
    SERVER_STOPPED,
    SERVER_STATES
} server_state;

typedef struct {
    char name[NAME_SIZE], version[NAME_SIZE];
    /* Empty if it cannot be reached from other machines. */
    char host[SERVER_HOST_SIZE];
    uint16_t port;
    bool is_self;
    bool shares_host; /* Whoever has reached this server finds that one at the same host. */
    server_state state;
    uint32_t clients, max_clients, load_percent; /* Private rooms' clients are left out. */
    uint64_t behind, silent_ms;
} listed_server;

const char *server_state_name(server_state state);
/* "HOST:PORT", or empty if there is no host. */
void server_address_text(const char *host, uint16_t port, char text[SERVER_ADDRESS_SIZE]);

/* Copies them. */
void league_set_servers(league *all, const listed_server *servers, size_t count);
const listed_server *league_servers(const league *all, size_t *count);

/* Whether there is another server to send a driver to. */
bool league_has_alternative(const league *all);
/* Ends the connection of one for whom there is no place, saying where there is. */
void league_turn_away(league *all, league_member *member, server_state why);

typedef struct {
    bool is_draining, is_done;
    uint32_t weekends; /* That it is waiting for. */
    uint32_t drivers;  /* And spectators, who have yet to go. */
} drain_facts;
drain_facts league_drain_facts(const league *all);
bool league_is_draining(const league *all);

#endif
