#include "common/math/angle.h"
#include "common/math/random.h"
#include "tests/unit/copies/laps.h"

#include <math.h>

static int32_t noisy(uint32_t *random, int32_t value, int by)
{
    return value + random_between(random, -by, by);
}

/* Steers back towards where the original was, and the way that it pointed. */
static int32_t corrected_steer(const racer *own, const racer *model, int32_t steer, double firmness)
{
    double speed_m_s = fmax(car_speed_m_s_q16(&own->car) / 65536.0, 8);
    double aside_m = (model->place.offset_m_q16 - own->place.offset_m_q16) / 65536.0;
    double askew_rad = angle_turn(car_yaw(&own->car), car_yaw(&model->car)) * M_PI / 32768;
    double more_rad = firmness * 6 * (askew_rad + aside_m / speed_m_s) / speed_m_s;
    return controls_steer_for(controls_wheel_angle_rad_q16(steer) + (int32_t)(more_rad * 65536));
}

static racer start_beside(const racer *model, const track_road *road, double aside_m)
{
    racer car = *model;
    car.place.offset_m_q16 += (int32_t)(aside_m * 65536);
    road_point point = road_point_of(road, &car.place);
    car.car.x_m_q16 = point.x_m_q16;
    car.car.z_m_q16 = point.z_m_q16;
    return car;
}

driven_lap copied_lap(const test_course *track, const driven_lap *original, disguise how,
                      uint32_t seed)
{
    static lap_catcher catcher;
    const track_road *road = &track->road;
    proof_player model;
    proof_open(&model, road, original->proof, original->proof_bytes);
    racer car = start_beside(&model.racer, road, how.start_error_m), before = model.racer;
    catcher_init(&catcher);
    proof_begin(&catcher.recorder, &car);
    for (uint32_t tick = 0; tick < 2 * model.ticks; tick++) {
        /* By distance, a control is repeated or left out when the car is a tick behind or ahead. */
        for (bool due = !how.by_distance || tick == 0;; due = false) {
            int32_t half_tick_m_q16 = car_speed_m_s_q16(&car.car) / TICKS_PER_SECOND / 2;
            due |= how.by_distance &&
                   road_gap_m_q16(road, car.place.distance_m_q16,
                                  model.racer.place.distance_m_q16) < half_tick_m_q16;
            racer last = model.racer;
            if (!due || !proof_step(&model))
                break;
            before = last;
        }
        car_controls controls = model.input.controls;
        controls.steer = (int16_t)noisy(
            &seed, corrected_steer(&car, &before, controls.steer, how.correction), how.steer_noise);
        int32_t slower_m_s_q16 = car_speed_m_s_q16(&before.car) - car_speed_m_s_q16(&car.car);
        if (how.keeps_pace && controls.throttle)
            controls.throttle = (uint8_t)fixed_clamp(controls.throttle + slower_m_s_q16 / 1024, 1,
                                                     CONTROL_MAX_PEDAL);
        if (catcher_step(&catcher, &car, road, controls))
            break;
    }
    return catcher.lap;
}
