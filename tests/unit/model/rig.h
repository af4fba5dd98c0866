/* A course with its racing line and a field, and ways to put cars on it. */
#ifndef TESTS_UNIT_MODEL_RIG_H
#define TESTS_UNIT_MODEL_RIG_H

#include "common/pilot/pilot.h"
#include "common/race/proof.h"
#include "tests/support/courses.h"
#include "tests/unit/model/plane.h"

typedef struct {
    test_course *made;
    const track_road *road;
    pilot_line line;
    race_field field;
    car_controls controls[FIELD_SEATS];
} rig;

/* Takes the course over. */
rig *rig_on(test_course *made, bool contact);
void rig_free(rig *self);

/* Solid, not yet timing, and moving as it faces: `turn` to the right of the road's direction. A
 * negative distance is before the line. */
racer rig_racer(const track_road *road, double distance_m, double offset_m, double speed_m_s,
                int turn);
/* Steps the field with its `controls`. Returns all the events that `seat` had. */
uint32_t rig_run(rig *self, int ticks, uint32_t seat);
/* The same, stopping after the first of the `wanted` events. Returns the ticks, or -1. */
int rig_run_until(rig *self, uint32_t wanted, int max_ticks, uint32_t seat);

/* The best pilot's flying lap, with sensors that jitter by up to these amounts. Returns the size
 * of its proof. */
size_t rig_prove_lap(const rig *self, uint32_t seed, int steer_noise, int pedal_noise,
                     uint8_t proof[PROOF_MAX_BYTES], lap_result *lap);

/* How many seeds a property test tries: `usual`, times CHICANE_SEEDS if that is set. */
uint32_t rig_seeds(uint32_t usual);

#endif
