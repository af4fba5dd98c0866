#include "tests/unit/model/rig.h"

#include "common/math/angle.h"
#include "common/math/random.h"
#include "tests/support/effort.h"

#include <stdlib.h>

rig *rig_on(test_course *made, bool contact)
{
    size_t line_bytes = pilot_line_bytes(&made->road);
    rig *self = calloc(1, sizeof *self + line_bytes);
    if (!self || !pilot_line_build(&self->line, &made->road, self + 1, line_bytes))
        abort();
    self->made = made;
    self->road = &made->road;
    field_init(&self->field, self->road, contact);
    return self;
}

void rig_free(rig *self)
{
    test_course_free(self->made);
    free(self);
}

racer rig_racer(const track_road *road, double distance_m, double offset_m, double speed_m_s,
                int turn)
{
    racer made;
    racer_init_at(&made, road, road_place_at(road, to_q16(distance_m), to_q16(offset_m)),
                  CAR_DEFAULT_SETUP, 1);
    made.intangible_ticks = 0;
    made.car.yaw_q16 += (uint32_t)turn << 16;
    made.car.velocity_x_m_s_q16 = (int32_t)(speed_m_s * angle_sin_q16(car_yaw(&made.car)));
    made.car.velocity_z_m_s_q16 = (int32_t)(speed_m_s * angle_cos_q16(car_yaw(&made.car)));
    return made;
}

uint32_t rig_run(rig *self, int ticks, uint32_t seat)
{
    uint32_t events = 0;
    for (int tick = 0; tick < ticks; tick++) {
        field_step(&self->field, self->controls);
        events |= self->field.reports[seat].events;
    }
    return events;
}

int rig_run_until(rig *self, uint32_t wanted, int max_ticks, uint32_t seat)
{
    for (int ticks = 1; ticks <= max_ticks; ticks++) {
        if (rig_run(self, 1, seat) & wanted)
            return ticks;
    }
    return -1;
}

static int32_t jittered(uint32_t *random, int32_t value, int noise, int32_t low, int32_t high)
{
    return fixed_clamp(value + random_between(random, -noise, noise), low, high);
}

size_t rig_prove_lap(const rig *self, uint32_t seed, int steer_noise, int pedal_noise,
                     uint8_t proof[PROOF_MAX_BYTES], lap_result *lap)
{
    racer driven;
    pilot driver;
    proof_recorder recorder;
    racer_init_for_run_up(&driven, self->road, 0, CAR_DEFAULT_SETUP, seed);
    pilot_init(&driver, PILOT_MAX_SKILL, seed);
    proof_recorder_init(&recorder, proof, PROOF_MAX_BYTES);
    for (int tick = 0; tick < LAP_MAX_TICKS; tick++) {
        racer_input input = {.controls = pilot_drive(&driver, &self->line, &driven)};
        car_controls *controls = &input.controls;
        controls->steer = (int16_t)jittered(&seed, controls->steer, steer_noise, -511, 511);
        controls->throttle = (uint8_t)jittered(&seed, controls->throttle, pedal_noise, 0, 255);
        controls->brake = (uint8_t)jittered(&seed, controls->brake, pedal_noise, 0, 255);
        racer_report report;
        uint32_t events = racer_step(&driven, self->road, &input, &report);
        proof_record(&recorder, &input);
        if (events & RACER_LAP_DONE) {
            *lap = report.lap;
            return proof_finish(&recorder, &driven);
        }
        if (events & RACER_LAP_STARTED)
            proof_begin(&recorder, &driven);
    }
    return 0;
}

uint32_t rig_seeds(uint32_t usual)
{
    return usual * test_effort("CHICANE_SEEDS", 1);
}
