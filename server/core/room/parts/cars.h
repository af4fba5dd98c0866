/* A room's cars: where they are put, and whose controls they take. */
#ifndef SERVER_CORE_ROOM_PARTS_CARS_H
#define SERVER_CORE_ROOM_PARTS_CARS_H

#include "common/pilot/crew.h"
#include "common/pilot/pilot.h"
#include "common/race/shove.h"
#include "server/core/base/named_track.h"
#include "server/core/room/parts/roster.h"

typedef struct {
    const named_track *track;
    const timekeeper *keeper;
    race_rules rules;
    uint32_t kinds; /* As in settings_room. */
    uint32_t tick;  /* The room's own: the one being run, or else the last. */
    uint32_t random;
    uint32_t arriving; /* A mask of those that are intangible until they first cross the line. */
    uint32_t to_reset;
    uint32_t set_aside;             /* See cars_set_aside. */
    void *connections[FIELD_SEATS]; /* Of the drivers who are there to drive. */
    car_controls controls[FIELD_SEATS];
    shove shoves[FIELD_SEATS];
    race_field field;
    pilot pilots[FIELD_SEATS];
    race_radio radio;
} room_cars;

/* Takes every car off the road. */
void cars_clear(room_cars *cars, const named_track *track, const settings_room *rules);
/* Whether they were put on the road under these rules. */
bool cars_run_under(const room_cars *cars, const settings_room *rules);
void cars_remove(room_cars *cars, uint32_t seat);
void cars_put_on_run_up(room_cars *cars, uint32_t seat, const roster_seat *held, bool into_traffic);
/* It is held until cars_release, or the start. */
void cars_put_on_grid(room_cars *cars, uint32_t seat, const roster_seat *held, int32_t start_ticks);
void cars_release(room_cars *cars);
/* Puts a car that was removed back where it stopped. False if it never left the grid. */
bool cars_bring_back(room_cars *cars, uint32_t seat);
/* It drives on, but cannot spoil what others have still to finish. */
void cars_set_aside(room_cars *cars, uint32_t seat, bool aside);
void cars_start_lap(room_cars *cars, uint32_t seat);

/* Fills `controls` for this tick. Returns the seats that did not get their own client's. */
uint32_t cars_gather_controls(room_cars *cars, const league_shared *shared, uint32_t bots);
void cars_step(room_cars *cars, uint32_t bots);

#endif
