/* Keeps one car from spoiling it for the rest. A car that is parked, going the wrong way or ramming
 * cannot be hit, and one that cannot be hit gains no place by that. It works only through what a
 * step is fed, so proofs and replays hold. */
#ifndef SERVER_CORE_ROOM_PARTS_GUARD_H
#define SERVER_CORE_ROOM_PARTS_GUARD_H

#include "common/race/field.h"

#define GUARD_REVIEW_TICKS 6
#define GUARD_WRONG_WAY_M 100

/* All zeros at a session's start. */
typedef struct {
    uint32_t held; /* A mask of the cars that it has made intangible. */
    struct {
        int32_t held_until_ticks, still_ticks, waiting_ticks, wrong_way_m_q16;
    } cars[FIELD_SEATS];
} room_guard;

/* Makes a car intangible for a moment, from the next step. */
void guard_hold(room_guard *guard, race_field *field, uint32_t seat, int32_t ticks);
/* Call every GUARD_REVIEW_TICKS. It holds the hazards among `seats`, and releases those that have
 * recovered. Other cars are left as they are. Returns the cars that have just gone another
 * GUARD_WRONG_WAY_M the wrong way. */
uint32_t guard_review(room_guard *guard, race_field *field, uint32_t seats, int32_t ticks);

/* Call just before each step. In a race, it brakes intangible cars that would pass through solid
 * ones. Returns the seats that it has braked. */
uint32_t guard_keep_order(room_guard *guard, race_field *field, uint32_t seats, bool is_race,
                          car_controls controls[FIELD_SEATS]);

#endif
