/* An offline race, and a scene of it, for tests to step and look at. */
#ifndef TESTS_UNIT_SCENE_OUTING_H
#define TESTS_UNIT_SCENE_OUTING_H

#include "tests/support/courses.h"
#include <chicane/practice.h>
#include <chicane/scene.h>

typedef struct {
    chicane_practice *practice;
    chicane_race *race;
    int car;
    uint32_t ticks, now_us;
    void *memory;
} outing;

/* With no laps it is practice. */
outing outing_start(const test_course *track, int rivals, int laps);
void outing_step(outing *self, int ticks);
void outing_end(outing *self);
chicane_dials outing_dials(const outing *self);
chicane_pose outing_pose(const outing *self);
/* The caller frees it. */
chicane_scene *outing_scene(chicane_detail detail);

#endif
