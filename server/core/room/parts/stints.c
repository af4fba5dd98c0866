/* The announcer's news of classes, tyres and stops. */
#include "server/core/room/parts/announcer.h"

#include <string.h>

static void fill(Chicane__Stints__Car *car, uint32_t seat, const car_stint *stint)
{
    chicane__stints__car__init(car);
    car->seat = seat;
    car->kind = stint->kind;
    car->tyres = stint->tyres;
    car->from_lap = stint->from_lap;
    car->stops = stint->stops;
    car->drive_throughs_owed = stint->drive_throughs_owed;
    car->in_pit_lane = stint->in_pit_lane != 0;
    car->stopped_ms = stint->stopped_ms;
    car->lane_ms = stint->lane_ms;
}

static bool note_change(room_announcer *announcer, uint32_t seat)
{
    car_stint now = announcer->keeper->cars[seat].stint;
    now.kind = announcer->roster->seats[seat].kind; /* The timekeeper learns it a step later. */
    bool has_changed = memcmp(&now, &announcer->stints[seat], sizeof now) != 0;
    announcer->stints[seat] = now;
    return has_changed;
}

void announce_stints(room_announcer *announcer, const league_member *member)
{
    Chicane__Stints__Car cars[FIELD_SEATS], *listed[FIELD_SEATS];
    Chicane__Stints stints = CHICANE__STINTS__INIT;
    stints.cars = listed;
    FOR_EACH_SEAT (seat, announcer->keeper->sheet.seats & announcer->roster->taken)
        if (member || note_change(announcer, seat) || announcer->stints_due & SEAT_BIT(seat))
            fill(listed[stints.n_cars++] = &cars[seat], seat, &announcer->stints[seat]);
    if (!member)
        announcer->stints_due = 0;
    if (stints.n_cars)
        announce_event(announcer, member, EVENT(STINTS, stints, &stints));
}
