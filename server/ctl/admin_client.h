/* One call on the daemon's admin socket. */
#ifndef SERVER_CTL_ADMIN_CLIENT_H
#define SERVER_CTL_ADMIN_CLIENT_H

#include <jansson.h>

enum { ADMIN_NO_DAEMON = -1, ADMIN_FAILED = -2 };

/* A connection, or one of the above. Only for ADMIN_FAILED has it said why. */
int admin_connect(const char *folder);
/* Closes the connection. Returns the reply, or NULL after saying why there is none. */
json_t *admin_exchange(int connection, int word_count, const char *const *words);

#endif
