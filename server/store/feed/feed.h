/* The feed: what has happened in public rooms, as JSON, for streams and webhooks. An event is
 * stored in the same transaction as what it tells of, so neither can be lost without the other. */
#ifndef SERVER_STORE_FEED_FEED_H
#define SERVER_STORE_FEED_FEED_H

#include "server/core/base/feed_types.h"
#include "server/store/store.h"

/* For each type apart, so that a flood of laps never pushes out a result. */
enum { FEED_KEPT_OF_EACH_TYPE = 5000 };

/* In a mask of types, it leaves out what happened on the other servers of a fleet. */
enum { FEED_ONLY_LOCAL = 1 << FEED_TYPES };

typedef struct {
    int64_t id;
    feed_type type;
    const char *json; /* One line. It lasts until the visitor returns. */
} feed_event;

/* Return false to stop after this one. */
typedef bool feed_visitor(void *context, const feed_event *event);

/* Visits, in order, the events after `*place` whose type is in the mask. It moves `*place` on to
 * where the visitor stopped, or else to the feed's end. */
bool feed_read(store *db, int64_t *place, unsigned types, feed_visitor *visit, void *context);
/* The id of the latest event, or 0. */
bool feed_find_end(store *db, int64_t *end);

/* For the store's writers, inside their transaction, once each thing is stored. */
void feed_tell_session(store *db, const record_session *session);
void feed_tell_lap(store *db, const answer_lap *saved);
void feed_tell_incident(store *db, const record_incident *incident);
void feed_tell_result(store *db, int64_t race_id);
/* The decisions about cars and laps among the log's later lines. */
void feed_tell_penalties(store *db, int64_t after_log_id);

#endif
