/* Every listing, written once as a query with named columns, for chicanectl and the web. */
#ifndef SERVER_STORE_READ_LISTING_H
#define SERVER_STORE_READ_LISTING_H

#include <jansson.h>

#include "server/store/store.h"

typedef enum {
    LISTING_LEADERBOARD,   /* track, event, car, driver, board_id. Paged within each board. */
    LISTING_BOARDS,        /* track, event: every board, past and present. */
    LISTING_TRACKS,        /* track, car */
    LISTING_DRIVERS,       /* driver, search, board_id */
    LISTING_LAPS,          /* track, driver, room, race_id, lap_id; newest first. */
    LISTING_RACES,         /* track, driver, room, championship, race_id; newest first. */
    LISTING_RESULTS,       /* The same filters. Limit and offset count races. */
    LISTING_PIT_STOPS,     /* The filters of races. */
    LISTING_CHAMPIONSHIPS, /* championship */
    LISTING_STANDINGS,     /* championship, driver */
    LISTING_INCIDENTS,     /* The filters of races; the newest race first, each in order. */
    LISTING_RATINGS,       /* driver */
    LISTING_SCORES,        /* championship, driver, team, round_id, race_id: each race's points. */
    LISTING_TEAMS,         /* championship, team: the teams' standings. */
    LISTING_ENTRIES,       /* championship, driver, team: entry lists, and then reserves. */
    LISTING_CALENDAR,      /* room, championship; by date. */
    LISTING_ROUNDS,        /* room, championship, round_id: those that have begun, newest first. */
    LISTING_QUALIFYING,    /* The same, and driver. Limit and offset count rounds. */
    LISTING_DECISIONS, /* championship, race_id, round_id, lap_id, driver, team; newest first. */
    /* Parts of the web's pages. */
    LISTING_EVENTS,         /* The boards of events: those that are open, to come, and closed. */
    LISTING_OTHER_BOARDS,   /* driver: their boards of events and of other cars, newest first. */
    LISTING_BEST_AUTOPILOT, /* board_id */
    LISTING_HELD_ROUNDS,    /* championship: the rounds that count, newest first. */
    LISTING_LATEST_SCORES,  /* championship, team. The limit counts rounds. */
    LISTING_HOSTS,          /* championship: the rooms that hold it. */
    LISTING_LATEST_RESULT,  /* room */
    LISTING_CROSSINGS,      /* race_id: each lap's end, by lap and then as the cars came. */
    /* These are empty if public_only. */
    LISTING_LOG, /* race_id, lap_id; newest first. */
    LISTING_BANS,
    LISTING_PROTESTS,      /* race_id; newest first. */
    LISTING_OPEN_PROTESTS, /* Those whose incident no steward has reviewed; newest first. */
    LISTING_KEYS,          /* driver: keys and enrolment. */
    LISTING_TRUSTED,
    LISTING_SIGN_UPS, /* championship, driver: those that wait for an answer first. */
} listing_kind;

/* NULL and 0 match everything. Names match in any letter case. */
typedef struct {
    const char *track, *event, *driver, *room, *championship, *team;
    const char *car;    /* Whose board of a track; NULL for the Revs. */
    const char *search; /* Part of a name, with or without its accents. */
    int64_t board_id, race_id, lap_id, round_id;
    int64_t before_lap_id; /* Pages through laps at a steady cost, while new ones arrive. */
    int64_t offset, limit;
    bool public_only; /* Leaves out all that was driven in private rooms. */
    bool counts;      /* Gives only the number of rows, as "total". */
} listing_filter;

/* Gets a flat object, to keep only with json_incref. Return false to stop. */
typedef bool listing_visitor(void *context, json_t *row);

/* `columns`, unless NULL, is an array that gets the columns' names before the first row. */
bool listing_visit(store *db, listing_kind kind, const listing_filter *filter, json_t *columns,
                   listing_visitor *visit, void *context);
/* The same rows, each as the text of a JSON object, which lasts until the visitor returns. */
typedef bool listing_text_visitor(void *context, const char *row);
bool listing_visit_text(store *db, listing_kind kind, const listing_filter *filter,
                        listing_text_visitor *visit, void *context);
/* The rows as a new array, or NULL. */
json_t *listing_rows(store *db, listing_kind kind, const listing_filter *filter);
bool listing_has_rows(store *db, listing_kind kind, listing_filter filter);

/* For when a listing is empty, which would hide a misspelt name. False, with which it is, if the
 * filter names something that is not stored or, with public_only, may not be shown. */
bool listing_names_exist(store *db, const listing_filter *filter, char *why, size_t why_bytes);

#endif
