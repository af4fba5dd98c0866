/* Requests for /api/events, which leave the web thread once they have been read. */
#ifndef SERVER_WEB_EVENTS_H
#define SERVER_WEB_EVENTS_H

#include <microhttpd.h>

#include "server/push/streams.h"

#define EVENTS_PATH "/api/events"

/* The library must run with MHD_USE_TURBO, or it shuts the socket down as it lets go of it. */
enum MHD_Result events_open(event_streams *streams, struct MHD_Connection *connection,
                            const char *method);

#endif
