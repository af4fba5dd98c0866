#include "tests/unit/scene/outing.h"

#include <check.h>
#include <stdlib.h>

outing outing_start(const test_course *track, int rivals, int laps)
{
    chicane_practice_config config = {
        .course = {"test", track->course.wire, track->course.wire_bytes},
        .name = "red",
        .rivals = (uint8_t)rivals,
        .skill = 80,
        .laps = (uint16_t)laps,
        .front_wing = CHICANE_DEFAULT_WING,
        .rear_wing = CHICANE_DEFAULT_WING,
        .contact = true};
    size_t bytes = chicane_practice_bytes(CHICANE_MAX_COURSE_M);
    outing self = {.memory = malloc(bytes)};
    ck_assert_int_eq(chicane_practice_init(self.memory, bytes, &config, &self.practice),
                     CHICANE_OK);
    self.race = chicane_practice_race(self.practice);
    self.car = chicane_race_own_car(self.race);
    chicane_practice_update(self.practice, 0);
    return self;
}

void outing_step(outing *self, int ticks)
{
    for (; ticks > 0; ticks--) {
        self->now_us = (uint32_t)((uint64_t)++self->ticks * 1000000 / CHICANE_TICKS_PER_S);
        chicane_practice_update(self->practice, self->now_us);
    }
}

void outing_end(outing *self)
{
    free(self->memory);
}

chicane_dials outing_dials(const outing *self)
{
    chicane_dials dials = {0};
    chicane_race_dials(self->race, self->car, &dials);
    return dials;
}

chicane_pose outing_pose(const outing *self)
{
    chicane_pose pose = {0};
    chicane_race_pose(self->race, self->car, &pose);
    return pose;
}

chicane_scene *outing_scene(chicane_detail detail)
{
    chicane_scene *scene = NULL;
    size_t bytes = chicane_scene_bytes(detail);
    ck_assert_int_eq(chicane_scene_init(malloc(bytes), bytes, detail, &scene), CHICANE_OK);
    return scene;
}
