#include "tests/unit/pilot/outing.h"

#include <stdlib.h>

#include "common/math/random.h"

enum { SLOWEST_M_S = 12 };

outing *outing_on(test_course *made)
{
    size_t line_bytes = pilot_line_bytes(&made->road);
    outing *self = calloc(1, sizeof *self + line_bytes);
    if (!self || !pilot_line_build(&self->line, &made->road, self + 1, line_bytes))
        abort();
    self->course = made;
    field_init(&self->field, &made->road, true);
    return self;
}

void outing_free(outing *self)
{
    test_course_free(self->course);
    free(self);
}

void outing_add(outing *self, uint32_t seat, const racer *car, unsigned skill)
{
    field_place(&self->field, seat, seat, car);
    pilot_init(&self->pilots[seat], skill, seat);
    self->driven |= 1U << seat;
}

void outing_step(outing *self)
{
    car_controls controls[FIELD_SEATS];
    for (uint32_t seat = 0; seat < FIELD_SEATS; seat++)
        controls[seat] =
            (self->driven & self->field.present) >> seat & 1
                ? pilot_drive_in_field(&self->pilots[seat], &self->line, &self->field, seat)
                : (car_controls){.brake = CONTROL_MAX_PEDAL};
    field_step(&self->field, controls);
    outing_count(self);
}

void outing_count(outing *self)
{
    for (uint32_t left = self->field.eventful; left;) {
        const racer_report *report = &self->field.reports[field_next_seat(&left)];
        self->contacts += (report->events & RACER_HIT_CAR) != 0;
        self->resets += (report->events & RACER_WAS_RESET) != 0;
        if (report->events & RACER_LAP_DONE) {
            self->laps++;
            self->valid_laps += lap_is_valid(report->lap.faults);
            self->board_laps += lap_is_for_board(report->lap.faults);
        }
    }
}

uint32_t outing_race(outing *self, uint32_t cars, uint32_t laps, uint32_t seed)
{
    const track_road *road = &self->course->road;
    for (uint32_t seat = 0; seat < cars; seat++) {
        racer car;
        racer_init_on_grid(&car, road, seat, CAR_DEFAULT_SETUP, seed, TICKS_PER_SECOND, false);
        outing_add(self, seat, &car, 30 + random_below(&seed, 71));
    }
    uint32_t finished = 0;
    uint32_t limit_ticks =
        laps * (uint32_t)(road->length_m_q16 >> 16) * TICKS_PER_SECOND / SLOWEST_M_S;
    for (uint32_t tick = 0; tick < limit_ticks && self->field.present; tick++) {
        outing_step(self);
        for (uint32_t left = self->field.eventful; left;) {
            uint32_t seat = field_next_seat(&left);
            if (self->field.racers[seat].lap.completed < (int32_t)laps)
                continue;
            field_remove(&self->field, seat);
            finished++;
            for (uint32_t ahead = self->field.present & ((1U << seat) - 1); ahead;
                 self->overtakes++)
                field_next_seat(&ahead);
        }
    }
    return finished;
}
