/* Server-sent events. A listener is only a socket and a place in the feed, so one that stalls costs
 * no more than one that keeps up, and holds nobody else back. */
#ifndef SERVER_PUSH_STREAMS_H
#define SERVER_PUSH_STREAMS_H

#include "server/core/base/addresses.h"
#include "server/push/worker.h"

typedef struct event_streams event_streams;

#define STREAMS_FROM_NOW INT64_MAX

/* NULL, with errno, on failure. 0 per address: no limit, as behind a proxy. */
event_streams *streams_start(push_setup setup, unsigned per_address);
/* Closes every stream. Nobody may be admitting any more. */
void streams_stop(event_streams *self);
/* The feed may have grown. */
void streams_wake(event_streams *self);

/* From any thread. Answers, on its own copy of the socket, a request that has been read. False if
 * there is no room for another listener. */
bool streams_admit(event_streams *self, int fd, const league_address *caller, int64_t after_id);

#endif
