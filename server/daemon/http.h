/* The web pages' place in the daemon. They are served on a thread of their own, which asks the
 * loop for a copy of the live state when it needs one, at most five times a second. */
#ifndef SERVER_DAEMON_HTTP_H
#define SERVER_DAEMON_HTTP_H

#include <stdatomic.h>
#include <uv.h>

#include "server/daemon/control/errand.h"
#include "server/sockets/address.h"
#include "server/sockets/wakeup.h"
#include "server/web/serve.h"

typedef struct {
    race_daemon *daemon;
    web_site *site;
    event_streams *streams;
    web_server *server; /* NULL while the pages are off. */
    socket_address address;
    char games_dir[PATH_MAX];
    wakeup copy_wanted;
    uv_sem_t copy_made;
    site_live live; /* The loop's between those two, and otherwise the web thread's. */
    desk_logins *logins;
    desk_errand errand;
    atomic_bool stopping;
} http_service;

/* Succeeds too if the pages are off, or if only their default port is taken. */
bool http_start(http_service *self, race_daemon *daemon, char *why, size_t why_bytes);
/* On the loop's thread, once the loop has stopped. */
void http_stop(http_service *self);

#endif
