/* The admin socket's commands for the desk's logins:
 *
 *     login NAME [TIME] | logout NAME|--all | logins */
#ifndef SERVER_DAEMON_CONTROL_LOGIN_H
#define SERVER_DAEMON_CONTROL_LOGIN_H

#include "server/daemon/control/admin.h"

bool login_is_command(const char *word);
void login_command(race_daemon *daemon, admin_call *call, const char *actor,
                   const char *const *words, size_t word_count);

#endif
