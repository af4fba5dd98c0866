/* A decision about a server of the fleet. */
#include <string.h>

#include "server/store/season/season.h"
#include "server/store/steward/steward.h"

/* Its public rooms pass to the steward's server. Its private ones pass to a blank name, which no
 * server can have, or a public room of the same name would show their past. */
void steward_dismiss(steward *self)
{
    store *db = self->db;
    const char *server = self->words[0];
    if (!db->source.origin)
        sql_refuse(db, "this server is not in a fleet");
    else if (strcmp(server, db->source.server) == 0)
        sql_refuse(db, "that is this server: take `fleet` out of its configuration first");
    races_interrupt(db, server);
    calendar_clear(db, server);
    if (!sql_run(db, "UPDATE rooms SET server = iif(private, ' ', ?) WHERE server = ?",
                 TEXT(db->source.server), TEXT(server)))
        sql_refuse(db, "no server named %s has a room: `fleet` lists their names", server);
    steward_log(self, server, "", 1, 0, 0);
    steward_say(self, "the races of %s are closed, and its rounds are off the calendar", server);
}
