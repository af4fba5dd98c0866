/* Who is in a room: its members, and who has which seat. It knows nothing of cars or sessions. */
#ifndef SERVER_CORE_ROOM_PARTS_ROSTER_H
#define SERVER_CORE_ROOM_PARTS_ROSTER_H

#include "server/core/room/member.h"

typedef struct {
    league_member *member; /* NULL for a bot, and for a driver who has left a result behind. */
    record_driver driver;
    uint32_t arrival;   /* From 1. It tells one holder of the seat from the next. */
    uint32_t grid;      /* In the room's latest race; 0 for a newcomer. */
    uint32_t grid_drop; /* The stewards' places that it served there. */
    car_kind kind;
    bool has_kind;
    unsigned skill; /* A bot's. */
} roster_seat;

typedef struct {
    /* Masks of seats. One that is taken need not have a car on the road. */
    uint32_t taken, bots;
    uint32_t changed; /* Since the room was last told. */
    uint32_t driver_count, spectator_count, arrivals;
    TAILQ_HEAD(, league_member) members; /* In order of arrival. */
    roster_seat seats[FIELD_SEATS];
} room_roster;

void roster_init(room_roster *roster);
void roster_add(room_roster *roster, league_member *member);
/* It must have no seat. */
void roster_remove(room_roster *roster, league_member *member);
/* A new connection takes the place and the seat of an earlier one. */
void roster_replace(room_roster *roster, league_member *earlier, league_member *member);

/* There must be a free seat. */
uint32_t roster_take_seat(room_roster *roster);
uint32_t roster_add_bot(room_roster *roster, unsigned skill);
void roster_occupy(room_roster *roster, uint32_t seat, league_member *member);
/* The member gets up, and the seat keeps its name. */
void roster_vacate(room_roster *roster, uint32_t seat);
void roster_free_seat(room_roster *roster, uint32_t seat);

/* Seats whose driver has left a result behind. */
uint32_t roster_deserted(const room_roster *roster);
/* The one of those that this key left, or LEAGUE_NO_SEAT. */
int roster_find_deserted(const room_roster *roster, const uint8_t *key);
/* How many bots fit beside the people who drive or are waiting to. */
uint32_t roster_bots_wanted(const room_roster *roster, const settings_room *rules);
bool roster_is_anyone_loading(const room_roster *roster);
bool roster_has_old_client(const room_roster *roster);
/* The seat's member, if it has the course and so follows the room; else NULL. */
const league_member *roster_listener(const room_roster *roster, uint32_t seat);

bool roster_is_bot_name(const char *name);

#endif
