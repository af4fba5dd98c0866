#include "server/core/link/intake.h"

#include "common/math/fixed.h"
#include "common/wire/wire.h"

void intake_start(intake *self)
{
    self->waiting = 0;
    self->quiet_ticks = 0;
    self->margin_ticks = INT32_MAX;
    self->flowing = self->driving = false;
    self->guess = (car_controls){0};
}

static void move_to(intake *self, uint32_t tick)
{
    uint32_t step = tick - self->next_tick;
    self->waiting = step < INTAKE_TICKS ? self->waiting >> step : 0;
    self->next_tick = tick;
}

bool intake_add(intake *self, uint32_t next_tick, uint32_t newest_tick, const uint8_t *coded,
                size_t coded_bytes, bool in_order)
{
    move_to(self, next_tick);
    int32_t lead_ticks = wire_after(newest_tick, next_tick);
    /* Most of a message repeats what is already here, and need not be decoded. */
    int32_t first_gap = ~self->waiting ? __builtin_ctzll(~self->waiting) : INTAKE_TICKS;
    car_controls decoded[INPUTS_MAX];
    uint32_t count = inputs_decode(coded, coded_bytes,
                                   (uint32_t)fixed_max(lead_ticks - first_gap + 1, 1), decoded);
    if (count == 0)
        return false;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = (uint32_t)lead_ticks - i;
        if (ahead < INTAKE_TICKS && !(self->waiting >> ahead & 1)) {
            self->waiting |= (uint64_t)1 << ahead;
            self->controls[(newest_tick - i) % INTAKE_TICKS] = decoded[i];
        }
    }
    if (!in_order)
        return true;
    if (lead_ticks < 0)
        self->guess = decoded[0]; /* Too late for its tick, but the best guess for the next. */
    if (!self->flowing)
        self->margin_ticks = INT32_MAX;
    self->newest_tick = newest_tick;
    self->quiet_ticks = 0;
    self->flowing = true;
    return true;
}

intake_result intake_use(intake *self, uint32_t tick, car_controls *controls)
{
    move_to(self, tick);
    self->margin_ticks = fixed_min(self->margin_ticks, wire_after(self->newest_tick, tick));
    bool on_time = self->waiting & 1;
    if (on_time)
        self->guess = self->controls[tick % INTAKE_TICKS];
    *controls = self->guess;
    if (self->quiet_ticks < INTAKE_SILENT_TICKS) {
        self->quiet_ticks++;
    } else if (!on_time) {
        self->flowing = self->driving = false;
        return INTAKE_SILENT;
    }
    self->driving |= self->flowing && (on_time || wire_after(self->newest_tick, tick) < 0);
    if (on_time)
        return INTAKE_ON_TIME;
    return self->driving ? INTAKE_LATE : INTAKE_AWAITED;
}

int32_t intake_take_margin(intake *self, uint32_t tick)
{
    int32_t margin_ticks = fixed_min(self->margin_ticks, wire_after(self->newest_tick, tick));
    self->margin_ticks = INT32_MAX;
    return margin_ticks;
}
