/* Commands that act on the running league, from the admin socket or from an admin's chat. */
#ifndef SERVER_CORE_COMMANDS_ADMIN_H
#define SERVER_CORE_COMMANDS_ADMIN_H

#include <jansson.h>

#include "server/core/league/view.h"

typedef struct {
    bool ok;
    char message[256];
    json_t *data; /* NULL, an object, or an array of flat objects. The caller releases it. */
} league_reply;

/* status | rooms | drivers [ROOM] | say [--room ROOM] TEXT... | mute NAME [TIME] | unmute NAME |
 * kick NAME [REASON...] | ban NAME|KEY|ADDRESS[/BITS] [TIME] [REASON...] |
 * ban-address NAME [TIME] [REASON...] | unban NAME|KEY|ADDRESS[/BITS] | next [ROOM] |
 * restart [ROOM] | extend [ROOM] TIME|LAPS | grid [ROOM] NAME...|qualifying|reversed | readmit NAME
 * | fleet | drain [off]
 *
 * The data of `status` is {"server", "rooms": [...], "drivers": [...]}; the daemon adds its own
 * counters. */
bool league_has_command(const char *word);
/* `actor` is who gave it, for the log. */
void league_command(league *all, const char *actor, const char *const *words, size_t word_count,
                    league_reply *reply);

/* Whether a stewarding command must not go to the store, for a reason that only the running league
 * knows. `reply` then gives that reason, and has no data. */
bool league_forbids(const league *all, const char *const *words, size_t word_count,
                    league_reply *reply);

/* The data of `status`, from an admin's view. With thousands of drivers it takes much of a tick,
 * so it may be made on another thread. */
json_t *league_status_of(const league_view *view);

#endif
