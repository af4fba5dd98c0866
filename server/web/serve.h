/* Serves a site over HTTP, on a thread of its own that sleeps while nobody is connected. */
#ifndef SERVER_WEB_SERVE_H
#define SERVER_WEB_SERVE_H

#include "server/gateway/gateway.h"
#include "server/push/streams.h"
#include "server/web/site.h"

typedef struct web_server web_server;

typedef struct {
    unsigned connections, per_address; /* 0 per address: no limit, as behind a proxy. */
    uint32_t request_ms;               /* To send a whole request, however it is dripped. */
    uint32_t response_ms;              /* To take a whole response; longer for a file. */
    size_t unsent_bytes;               /* With this much still to be taken, large ones must wait. */
} serve_limits;

/* Takes over the listening socket, and borrows the site, and any gateway and streams. NULL on
 * failure. */
web_server *serve_start(web_site *site, gateway *browsers, event_streams *streams, int listening_fd,
                        serve_limits limits);
/* Waits for the request in hand, if any, and closes every connection. */
void serve_stop(web_server *self);

#endif
