/* Crashes staged between pilots, one of which may be made to misbehave. */
#ifndef TESTS_UNIT_INCIDENTS_STAGING_H
#define TESTS_UNIT_INCIDENTS_STAGING_H

#include "common/incidents/judge.h"
#include "common/pilot/pilot.h"

typedef enum {
    STAGE_REAR_END,
    STAGE_BRAKE_TEST,
    STAGE_SIDE_SWIPE,
    STAGE_BLOCK,
    STAGE_DIVE,
    STAGE_REJOIN,
    STAGE_WRONG_WAY,
    /* These have no culprit. */
    STAGE_BOTH_CLOSE,
    STAGE_SPIN_AHEAD,
    STAGE_KNOCKED_ON, /* Of the two cars that a third knocks together. */
    STAGE_KINDS
} stage_kind;

/* Seats. */
enum { STAGE_ACTOR, STAGE_VICTIM, STAGE_THIRD };

const char *stage_name(stage_kind kind);
/* The seed picks the place, the skills, the move, and a delay of 0 to 200 ms with which each driver
 * sees the other. False if the two did not crash: a mere touch is no crash. */
bool stage_crash(const pilot_line *line, stage_kind kind, uint32_t seed, race_incident *found);
/* Steers for a place across the road. */
int16_t stage_steer_to(const track_road *road, const racer *own, int32_t offset_m_q16,
                       double across_m_s);

#endif
