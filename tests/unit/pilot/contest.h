/* A race of pilots and their crews under the rules of strategy, with no server. */
#ifndef TESTS_UNIT_PILOT_CONTEST_H
#define TESTS_UNIT_PILOT_CONTEST_H

#include "common/pilot/crew.h"
#include "common/race/radio.h"
#include "tests/unit/pilot/outing.h"

typedef struct {
    outing *on; /* Borrowed. Its counts are this race's. */
    race_radio radio;
    timekeeper keeper;
    bool crews_call; /* Otherwise the test writes the radio's orders. */
    uint32_t tick;
    car_controls controls[FIELD_SEATS];
} contest;

typedef struct {
    race_rules rules;
    uint32_t cars, laps, seed;
    uint32_t kinds; /* A mask, dealt out in turn. */
    unsigned skill;
    pit_order start;
    uint32_t duration_s; /* In place of `laps`. */
} contest_entry;

void contest_begin(contest *self, outing *on, const contest_entry *entry);
/* The two halves of a tick. A test may change or record `controls` between them. */
void contest_drive(contest *self);
void contest_advance(contest *self);
/* A whole tick. False once every car has finished, or far too long has passed. */
bool contest_step(contest *self);
uint32_t contest_total_ms(const contest *self, uint32_t seat);

/* Whether 32 cars of every class can all stop on the first lap, untouched, and finish. It takes
 * over the course. */
bool contest_all_stop_together(test_course *made);

#endif
