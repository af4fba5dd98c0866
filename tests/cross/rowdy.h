/* A driver who races properly between seeded spells of mischief. It builds for the console too. */
#ifndef TESTS_CROSS_ROWDY_H
#define TESTS_CROSS_ROWDY_H

#include "common/car/ability.h"
#include "common/math/random.h"
#include "common/pilot/pilot.h"

typedef enum {
    ROWDY_SWERVING,
    ROWDY_FLAILING, /* Any bits at all, new in every tick. */
    ROWDY_REVERSING,
    ROWDY_RESETTING,
    ROWDY_ABSENT,
    ROWDY_STAMPING,
    ROWDY_RACING
} rowdy_mood;

typedef struct {
    pilot sober;
    uint32_t random, calm_ticks, ticks_left;
    rowdy_mood mood;
    int16_t steer;
} rowdy;

/* It races for up to `calm_ticks` at a time. */
static inline rowdy rowdy_driver(uint32_t seed, uint32_t calm_ticks)
{
    rowdy self = {.random = seed, .calm_ticks = calm_ticks, .mood = ROWDY_SWERVING};
    pilot_init(&self.sober, random_below(&self.random, PILOT_MAX_SKILL + 1), seed);
    return self;
}

static inline void rowdy_change_mood(rowdy *self)
{
    bool calm = self->mood != ROWDY_RACING;
    self->mood = calm ? ROWDY_RACING : (rowdy_mood)random_below(&self->random, ROWDY_RACING);
    self->ticks_left = 1 + random_below(&self->random, calm ? self->calm_ticks : 180);
    self->steer = (int16_t)random_between(&self->random, -250, 250);
}

static inline car_controls rowdy_any_bits(uint32_t *random)
{
    uint32_t pedals = random_next(random);
    return (car_controls){.steer = (int16_t)random_next(random),
                          .throttle = (uint8_t)pedals,
                          .brake = (uint8_t)(pedals >> 8),
                          .gear = (int8_t)(pedals >> 16),
                          .flags = (uint8_t)(pedals >> 24)};
}

static inline car_controls rowdy_drive(rowdy *self, const pilot_line *line, const race_field *field,
                                       uint32_t seat)
{
    if (self->ticks_left-- == 0)
        rowdy_change_mood(self);
    car_controls controls = pilot_drive_in_field(&self->sober, line, field, seat);
    if (self->mood == ROWDY_SWERVING || self->mood == ROWDY_REVERSING) {
        controls = (car_controls){.steer = self->steer,
                                  .throttle = 200,
                                  .gear = self->mood == ROWDY_REVERSING ? CONTROL_REVERSE : 1};
        car_shift_automatically(&field->racers[seat].car, &controls);
    }
    if (self->mood == ROWDY_FLAILING)
        controls = rowdy_any_bits(&self->random);
    if (self->mood == ROWDY_RESETTING)
        controls.flags |= CONTROL_RESET;
    if (self->mood == ROWDY_ABSENT)
        controls.flags |= CONTROL_ABSENT;
    if (self->mood == ROWDY_STAMPING)
        controls = (car_controls){.steer = self->steer, .brake = 255, .gear = controls.gear};
    return controls;
}

#endif
