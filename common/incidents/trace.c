#include "common/incidents/trace.h"

#include "common/math/angle.h"

#define SLOWEST_SLIDE_CM_S 200
#define FLAT_OUT_CM_S 10000
#define LOOKS 60
#define SAMPLES_PER_LOOK 4

trace_moment trace_moment_of(const track_road *road, const racer *car, const car_controls *controls)
{
    const road_sample *at = &road->samples[car->place.sample];
    return (trace_moment){.distance_m_q16 = car->place.distance_m_q16,
                          .offset_cm = (int16_t)trace_cm(car->place.offset_m_q16),
                          .along_cm_s = (int16_t)trace_cm(racer_along_m_s_q16(car, road)),
                          .across_cm_s = (int16_t)trace_cm(racer_across_m_s_q16(car, road)),
                          .turn = (int16_t)angle_turn(at->heading, car_yaw(&car->car)),
                          .throttle = car->car.braking ? 0 : controls->throttle,
                          .brake = controls->brake,
                          .is_off_track = car->flags & RACER_OFF_TRACK};
}

int32_t trace_slip(const trace_moment *moment)
{
    if (fixed_abs(moment->along_cm_s) + fixed_abs(moment->across_cm_s) < SLOWEST_SLIDE_CM_S)
        return 0;
    return fixed_abs(
        angle_turn(angle_of(moment->across_cm_s, moment->along_cm_s), (uint16_t)moment->turn));
}

/* This uses the centre line, whose bends are tighter than a driver's path. The racing grip makes up
 * for that by being more than any car has. */
int32_t trace_braking_speed_cm_s(const track_road *road, int32_t distance_m_q16, trace_pace pace)
{
    static const struct {
        int32_t grip_m_s2, braking_m_s2;
    } drivers[] = {[PACE_CAREFUL] = {10, 5}, [PACE_RACING] = {18, 10}};
    uint32_t sample = road_place_at(road, distance_m_q16, 0).sample;
    int32_t least_m2_s2 = FLAT_OUT_CM_S / 100 * (FLAT_OUT_CM_S / 100);
    for (int32_t look = 0; look < LOOKS; look++) {
        int32_t bend_per_m_q16 = 0;
        for (int32_t i = 0; i < SAMPLES_PER_LOOK; i++, sample = (sample + 1) % road->sample_count)
            bend_per_m_q16 += road->samples[sample].curvature_per_m_q16;
        int32_t radius_m =
            SAMPLES_PER_LOOK * FIXED_ONE_Q16 / fixed_max(fixed_abs(bend_per_m_q16), 1);
        int32_t ahead_m = look * SAMPLES_PER_LOOK * road->spacing_m_q16 >> 16;
        least_m2_s2 = fixed_min(least_m2_s2, drivers[pace].grip_m_s2 * radius_m +
                                                 2 * drivers[pace].braking_m_s2 * ahead_m);
    }
    return (int32_t)fixed_sqrt((uint64_t)least_m2_s2 * 100 * 100);
}
