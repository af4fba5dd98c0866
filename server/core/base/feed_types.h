/* The kinds of event that are pushed to streams and webhooks. */
#ifndef SERVER_CORE_BASE_FEED_TYPES_H
#define SERVER_CORE_BASE_FEED_TYPES_H

/* The values are stored. */
typedef enum {
    FEED_SESSION,
    FEED_LAP,
    FEED_RECORD,
    FEED_INCIDENT,
    FEED_PENALTY,
    FEED_RESULT,
    FEED_TYPES
} feed_type;

enum { FEED_EVERY_TYPE = (1 << FEED_TYPES) - 1 };

static inline const char *feed_type_name(feed_type type)
{
    static const char *const names[FEED_TYPES] = {"session",  "lap",     "record",
                                                  "incident", "penalty", "result"};
    return names[type];
}

#endif
