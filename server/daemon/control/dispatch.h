/* Sends an admin's command to whichever of the daemon, the league and the store carries it out. */
#ifndef SERVER_DAEMON_CONTROL_DISPATCH_H
#define SERVER_DAEMON_CONTROL_DISPATCH_H

#include "server/daemon/control/admin.h"

/* There is at least one word. */
void dispatch_command(race_daemon *daemon, admin_call *call, const char *actor,
                      const char *const *words, size_t word_count);

#endif
