/* A venue: what a [room] section keeps, whether or not anyone is there. */
#ifndef SERVER_CORE_ROOM_VENUE_H
#define SERVER_CORE_ROOM_VENUE_H

#include "server/core/room/parts/calendar.h"
#include "server/core/room/parts/conduct.h"
#include "server/core/room/parts/grid.h"

typedef struct venue venue;

/* A room is one copy of a venue, and exists while it has members. This much of it is open to the
 * league; room.h has the calls. */
struct league_room {
    league_stage stage;
    TAILQ_ENTRY(league_room) in_league, in_venue;
    venue *place;
    uint32_t copy;               /* From 1. */
    char label[ROOM_LABEL_SIZE]; /* "hotlap", "hotlap#2" */
    bool holds_drain;            /* When the league last looked. */
};

struct venue {
    TAILQ_ENTRY(venue) in_league;
    char name[NAME_SIZE];
    const settings_room *rules;       /* The latest. NULL once a reload has removed the section. */
    TAILQ_HEAD(, league_room) copies; /* By number. */
    uint32_t sessions_begun;
    venue_calendar calendar;
    conduct_book conduct;
    struct venue_grid {
        uint32_t copy;
        grid_choice choice;
    } * grids; /* For each copy's next race. */
    size_t grid_count;
};

venue *venue_create(void);
void venue_free(venue *place);
void venue_label(const venue *place, uint32_t copy, char label[ROOM_LABEL_SIZE]);
void venue_add_copy(venue *place, league_room *room);
/* NULL if it is not open. */
league_room *venue_find_copy(const venue *place, uint32_t copy);
/* The round that a room opening now would wait for. */
calendar_round venue_next_round(const venue *place, const league_shared *shared);
void venue_take_decision(venue *place, const answer_decision *decision);

/* Keeps the choice for that copy's next race. The venue owns its names until they are taken. */
void venue_choose_grid(venue *place, uint32_t copy, grid_choice choice);
/* False if there is none. */
bool venue_take_grid(venue *place, uint32_t copy, grid_choice *choice);

#endif
