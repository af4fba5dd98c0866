/* A field: up to 32 racers on one road, stepped together, with contact. Masks have a bit for each
 * seat. Read any member, but change a field only through these functions, so that replays see it.
 */
#ifndef COMMON_RACE_FIELD_H
#define COMMON_RACE_FIELD_H

#include "common/race/racer.h"

#define FIELD_SEATS 32

typedef struct {
    const track_road *road;
    bool contact;
    uint32_t present;
    uint32_t changed;         /* Joined, left, placed or made intangible since the last step. */
    uint32_t nudged, landing; /* For the next step: see field_nudge and field_let_land. */

    /* Of the last step: */
    uint32_t eventful;  /* Whose report has events. */
    uint32_t disturbed; /* Who was changed, pushed or crowded: a client cannot predict those. */
    uint32_t touching[FIELD_SEATS];  /* With RACER_HIT_CAR: whom. */
    racer_input inputs[FIELD_SEATS]; /* As applied: what a proof records. */
    racer_report reports[FIELD_SEATS];

    uint32_t entrants[FIELD_SEATS]; /* The caller's number for whoever has the seat. */
    racer racers[FIELD_SEATS];
} race_field;

void field_init(race_field *field, const track_road *road, bool contact);
/* Fills a seat, or replaces its racer: to grid it, set its `start_ticks`, restart its hot lap or
 * bring back a saved one. The proof of any lap in progress is then void: see proof_abandon. */
void field_place(race_field *field, uint32_t seat, uint32_t entrant, const racer *placed);
void field_remove(race_field *field, uint32_t seat);
/* An intangible car drives as usual but cannot be hit; its proof stays good. It turns solid once
 * clear. */
void field_set_intangible(race_field *field, uint32_t seat, bool intangible);
/* Both of these act through the next step's input, so the lap's proof stays good. field_nudge gives
 * a push that comes from no other car. field_let_land ends a reset that is due, even if the place
 * is not clear. */
void field_nudge(race_field *field, uint32_t seat, contact_push push);
void field_let_land(race_field *field, uint32_t seat);

/* One tick. Contact is worked out from where the cars are, and then each takes racer_step. Only the
 * controls of present seats are read. */
void field_step(race_field *field, const car_controls controls[FIELD_SEATS]);

uint32_t field_checksum(const race_field *field);

/* What a step takes from the controls it is given. */
static inline car_controls field_controls_taken(car_controls given)
{
    given.flags &= (uint8_t)~CONTROL_CROWDED;
    return controls_clamped(given);
}

/* Takes the lowest seat out of a mask, and returns it. */
static inline uint32_t field_next_seat(uint32_t *mask)
{
    uint32_t lowest = *mask & (0U - *mask);
    *mask ^= lowest;
    return (31 - (uint32_t)fixed_leading_zeros(lowest)) % FIELD_SEATS;
}

#define SEAT_BIT(seat) (UINT32_C(1) << (seat))
#define FOR_EACH_SEAT(seat, mask)                                                                  \
    for (uint32_t seat##_left = (mask), seat;                                                      \
         seat##_left && ((seat) = field_next_seat(&seat##_left), true);)

static inline uint32_t field_count_seats(uint32_t mask)
{
    uint32_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

#endif
