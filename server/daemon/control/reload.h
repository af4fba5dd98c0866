/* Reads the configuration again on a worker thread, since fitting a track takes several ticks. */
#ifndef SERVER_DAEMON_CONTROL_RELOAD_H
#define SERVER_DAEMON_CONTROL_RELOAD_H

#include "server/daemon/control/admin.h"

typedef struct reload_job reload_job;

/* One runs at a time, in the order asked, so that the newest file wins. */
typedef struct {
    reload_job *first;
} reloader;

/* `caller` (may be NULL) is told the outcome. A bad file leaves the old settings running. */
void reload_request(race_daemon *daemon, admin_call *caller);

#endif
