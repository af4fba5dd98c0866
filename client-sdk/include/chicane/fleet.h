/* Servers that share one league form a fleet. Any of them can list the others.
 *
 *     char nearest[CHICANE_ADDRESS_BYTES];
 *     if (chicane_fleet_nearest("race.example.org", nearest, why, sizeof why) == CHICANE_OK)
 *         ... connect to `nearest` ... */
#ifndef CHICANE_FLEET_H
#define CHICANE_FLEET_H

#include <chicane/udp.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_MAX_FLEET 256

typedef enum {
    CHICANE_SERVER_OPEN, /* It has answered, and has room. */
    CHICANE_SERVER_DRAINING,
    CHICANE_SERVER_FULL,
    CHICANE_SERVER_BUSY,
    CHICANE_SERVER_SILENT /* Stopped, cut off from its fleet, or out of reach from here. */
} chicane_server_state;

typedef struct {
    char name[CHICANE_TITLE_BYTES];
    char address[CHICANE_ADDRESS_BYTES]; /* For chicane_pipe_config. Empty if it has none. */
    chicane_server_state state;
    uint32_t players, max_players;
    uint32_t round_trip_us; /* The best of three, or 0 if it is silent. */
    bool was_asked;         /* It is the one at the address that was given. */
} chicane_fleet_server;

/* Asks a server for its fleet, and measures the round trip to each member. A single server is a
 * fleet of one. The first is the one to offer: the nearest that is open or, of those within 5 ms of
 * that, the one with the most players. The other open ones follow, the nearest first.
 *
 * It blocks for lookups and for up to a few seconds, and may be called on any thread. */
chicane_status chicane_fleet_list(const char *address, chicane_fleet_server *servers,
                                  unsigned capacity, unsigned *count, char *why, size_t why_bytes);
/* The address of the first in that list. It fails if no server is open. */
chicane_status chicane_fleet_nearest(const char *address, char nearest[CHICANE_ADDRESS_BYTES],
                                     char *why, size_t why_bytes);

/* "open", "draining", "full", "busy" or "silent". */
const char *chicane_server_state_text(chicane_server_state state);

#ifdef __cplusplus
}
#endif

#endif
