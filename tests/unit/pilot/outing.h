/* Pilots on a course, with no server. */
#ifndef TESTS_UNIT_PILOT_OUTING_H
#define TESTS_UNIT_PILOT_OUTING_H

#include "common/pilot/pilot.h"
#include "tests/support/courses.h"

typedef struct {
    test_course *course;
    pilot_line line;
    race_field field;
    pilot pilots[FIELD_SEATS];
    uint32_t driven; /* The other seats stand still. */

    uint32_t laps, valid_laps, board_laps, contacts, resets, overtakes;
} outing;

/* Takes over the course. */
outing *outing_on(test_course *made);
void outing_free(outing *self);
void outing_add(outing *self, uint32_t seat, const racer *car, unsigned skill);
void outing_step(outing *self);
/* Adds the last step to the counts. outing_step does it. */
void outing_count(outing *self);
/* Races pilots of mixed skill from the grid. Each leaves as it finishes; returns how many did. */
uint32_t outing_race(outing *self, uint32_t cars, uint32_t laps, uint32_t seed);

#endif
