/* The listings' SQL. Each filter that is given adds its condition between head and tail. */
#ifndef SERVER_STORE_READ_LISTING_QUERIES_H
#define SERVER_STORE_READ_LISTING_QUERIES_H

#include "server/store/read/listing.h"

typedef enum {
    BY_TRACK,
    BY_EVENT,
    BY_CAR,
    BY_DRIVER,
    BY_ROOM,
    BY_CHAMPIONSHIP,
    BY_TEAM,
    BY_ROUND,
    BY_BOARD,
    BY_RACE,
    BY_LAP,
    BY_BEFORE,
    BY_SEARCH,
    BY_PUBLIC,
    LISTING_KEY_COUNT
} listing_key;

typedef struct {
    const char *head, *conditions[LISTING_KEY_COUNT], *tail;
} listing_query;

/* By listing_kind. */
extern const listing_query listing_queries[];
/* A head that only counts the rows, with no tail. NULL if the whole query does as well. */
const char *listing_count_head(listing_kind kind);
/* A leaderboard is a choice of boards, and for each a page or one driver's rows. */
extern const listing_query listing_track_boards, listing_any_boards, listing_driver_rank;
/* How many rows of LISTING_SCORES each round has, in their order. */
extern const listing_query listing_score_counts;

#endif
