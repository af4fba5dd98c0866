/* Posts the feed to each [webhook], on a thread that exists only once there is one. How far each
 * has got is kept in the state folder, so a restart loses nothing. */
#ifndef SERVER_PUSH_WEBHOOKS_H
#define SERVER_PUSH_WEBHOOKS_H

#include "server/core/settings.h"
#include "server/push/worker.h"

typedef struct webhooks webhooks;

/* At the start, with `*self` NULL, and at each reload. It copies what it needs from the rules. */
void webhooks_configure(webhooks **self, push_setup setup, const settings *rules);
/* The feed may have grown. This and the next take NULL. */
void webhooks_wake(webhooks *self);
/* Gives requests that are under way a moment to be answered, so that they need not be repeated. */
void webhooks_stop(webhooks *self);

#endif
