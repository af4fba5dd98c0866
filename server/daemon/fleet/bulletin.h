/* Once a second a member announces itself, and takes the fleet's list for the core and the pages.
 * The loop only copies its facts: a chore does the rest. A single server has none of this. */
#ifndef SERVER_DAEMON_FLEET_BULLETIN_H
#define SERVER_DAEMON_FLEET_BULLETIN_H

#include <jansson.h>

typedef struct race_daemon race_daemon;
typedef struct bulletin bulletin;

/* Once the ports and the pages are open. */
bulletin *bulletin_start(race_daemon *daemon);
/* Before the core and the fleet go. This and the rest take NULL. */
void bulletin_stop(bulletin *self);
/* After the chores and the loop have closed. */
void bulletin_free(bulletin *self);
/* Lends fleet_roll's rows, which never change; or NULL. */
json_t *bulletin_rows(const bulletin *self);

#endif
