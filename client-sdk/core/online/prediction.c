#include "client-sdk/core/online/prediction.h"

#include "common/math/angle.h"

#include <string.h>

static predicted_tick *entry_of(prediction *self, uint32_t tick)
{
    return &self->history[tick % PREDICTION_TICKS];
}

static bool remembers(const prediction *self, uint32_t tick)
{
    return self->has_car && self->tick - tick < self->known_ticks;
}

void prediction_clear(prediction *self)
{
    self->has_car = self->guessing = false;
    self->known_ticks = 0;
    self->error = (pose_error){0};
}

car_controls prediction_last_controls(const prediction *self)
{
    return self->known_ticks ? self->history[self->tick % PREDICTION_TICKS].controls
                             : (car_controls){0};
}

static uint16_t *radio_at(prediction *self, uint32_t tick)
{
    return &self->radio[tick / RADIO_PERIOD_TICKS % PREDICTION_PERIODS];
}

void prediction_take_radio(prediction *self, uint32_t tick, const uint16_t words[RADIO_PERIODS])
{
    for (uint32_t later = 0; later < RADIO_PERIODS; later++) {
        self->radio_tick = (tick + later * RADIO_PERIOD_TICKS) | (RADIO_PERIOD_TICKS - 1);
        *radio_at(self, self->radio_tick) = words[later];
    }
}

static racer_input input_for(prediction *self, uint32_t tick)
{
    racer_input input = {.controls = entry_of(self, tick)->controls};
    input.controls.radio =
        *radio_at(self, wire_after(tick, self->radio_tick) > 0 ? self->radio_tick : tick);
    return input;
}

/* Drives the next tick with the controls that its history holds. */
static void drive(prediction *self, const track_road *road, rivals *others, racer_report *report,
                  predicted_contact *contact)
{
    predicted_tick *entry = entry_of(self, self->tick + 1);
    racer_input input = input_for(self, self->tick + 1);
    int touched = rivals_push(others, road, &self->now, self->tick, &input.push);
    if (touched != CHICANE_NO_CAR && !self->guessing) {
        self->guessing = true;
        self->sure = self->now;
        self->sure_tick = self->tick;
    }
    if (racer_step(&self->now, road, &input, report) & (RACER_HIT_CAR | RACER_HIT_BARRIER))
        *contact = (predicted_contact){true, touched, report->impact_m_s_q16};
    self->tick++;
    entry->has_checksum = (self->tick - self->snapshot_tick) % WIRE_SNAPSHOT_TICKS == 0;
    if (entry->has_checksum)
        entry->checksum = racer_checksum(&self->now);
}

void prediction_step(prediction *self, const track_road *road, rivals *others,
                     car_controls controls, racer_report *report, predicted_contact *contact)
{
    entry_of(self, self->tick + 1)->controls = controls;
    self->known_ticks += self->known_ticks < PREDICTION_TICKS;
    drive(self, road, others, report, contact);
}

static prediction_outcome judge_change(prediction *self, const car_state *before)
{
    const car_state *after = &self->now.car;
    int32_t x_m_q16 = fixed_saturate((int64_t)before->x_m_q16 - after->x_m_q16);
    int32_t z_m_q16 = fixed_saturate((int64_t)before->z_m_q16 - after->z_m_q16);
    prediction_outcome outcome = {.verdict = PREDICTION_CORRECTED,
                                  .moved_m_q16 = fixed_length(x_m_q16, z_m_q16)};
    if (memcmp(before, after, sizeof *after) == 0)
        outcome.verdict = PREDICTION_ADOPTED;
    /* A car that is placed starts its count of laps afresh, and has yet to begin one. */
    bool fresh = !(self->now.flags & RACER_TIMING) && self->now.lap.completed == 0;
    pose_error *error = &self->error;
    if (poses_is_jump(x_m_q16, z_m_q16) ||
        poses_is_jump(error->x_m_q16 + x_m_q16, error->z_m_q16 + z_m_q16)) {
        *error = (pose_error){0};
        outcome.verdict = fresh ? PREDICTION_PLACED : outcome.verdict;
        return outcome;
    }
    error->x_m_q16 += x_m_q16;
    error->z_m_q16 += z_m_q16;
    error->yaw = angle_turn(car_yaw(after), (uint16_t)(car_yaw(before) + error->yaw));
    return outcome;
}

static prediction_outcome drive_again(prediction *self, const track_road *road, rivals *others,
                                      uint32_t tick, const racer *state)
{
    const car_state before = self->now.car;
    const uint32_t latest_tick = self->tick;
    predicted_contact contact = {0};
    racer_report report;
    self->now = *state;
    self->tick = tick;
    self->guessing = false;
    rivals_forget_contact(others);
    while (self->tick != latest_tick)
        drive(self, road, others, &report, &contact);
    prediction_outcome outcome = judge_change(self, &before);
    outcome.rolled_back = true;
    outcome.contact = contact;
    return outcome;
}

static bool has_guessed_by(const prediction *self, uint32_t tick)
{
    return self->guessing && wire_after(tick, self->sure_tick) > 0;
}

prediction_outcome prediction_take_state(prediction *self, const track_road *road, rivals *others,
                                         uint32_t tick, const racer *state)
{
    self->snapshot_tick = tick;
    if (remembers(self, tick)) {
        const predicted_tick *entry = entry_of(self, tick);
        if (entry->has_checksum && entry->checksum == racer_checksum(state) &&
            !has_guessed_by(self, tick))
            return (prediction_outcome){.verdict = PREDICTION_AGREES};
        return drive_again(self, road, others, tick, state);
    }
    /* The server will go on repeating the last controls that it had. */
    car_controls held = prediction_last_controls(self);
    bool had_car = self->has_car;
    prediction_clear(self);
    rivals_forget_contact(others);
    self->has_car = true;
    self->now = *state;
    self->tick = tick;
    self->known_ticks = 1;
    *entry_of(self, tick) = (predicted_tick){.controls = held};
    return (prediction_outcome){.verdict = had_car ? PREDICTION_CORRECTED : PREDICTION_ADOPTED};
}

prediction_outcome prediction_take_checksum(prediction *self, const track_road *road,
                                            rivals *others, uint32_t tick, uint32_t short_checksum)
{
    const prediction_outcome differs = {.verdict = PREDICTION_DIFFERS};
    self->snapshot_tick = tick;
    if (!remembers(self, tick))
        return differs;
    if (!has_guessed_by(self, tick)) {
        const predicted_tick *entry = entry_of(self, tick);
        if (entry->has_checksum && (entry->checksum & WIRE_SHORT_MASK) != short_checksum)
            return differs;
        return (prediction_outcome){.verdict = PREDICTION_AGREES};
    }
    /* A contact would have brought a state, so the one guessed at did not happen. */
    if (!remembers(self, self->sure_tick))
        return differs;
    racer untouched = self->sure;
    racer_report report;
    for (uint32_t at = self->sure_tick; at != tick; at++) {
        racer_input input = input_for(self, at + 1);
        racer_step(&untouched, road, &input, &report);
    }
    if ((racer_checksum(&untouched) & WIRE_SHORT_MASK) != short_checksum)
        return differs;
    return drive_again(self, road, others, tick, &untouched);
}
