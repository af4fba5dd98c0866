#include "server/core/link/capture.h"

#include "common/math/angle.h"

/* Below this, the direction of travel is mostly noise. */
#define CRAWL_M_S_Q16 (FIXED_ONE_Q16 / 8)

static int32_t rounded(int32_t value, int shift)
{
    return ((value >> (shift - 1)) + 1) >> 1;
}

static int16_t within(int32_t value, int32_t limit)
{
    return (int16_t)fixed_clamp(value, -limit, limit);
}

static int16_t flags_of(const racer *driver)
{
    const car_state *car = &driver->car;
    bool sliding = car->skid_ticks[CAR_FRONT] > 0 || car->skid_ticks[CAR_REAR] > 0;
    return (int16_t)(((car->gear - CONTROL_REVERSE) & CARS_GEAR_MASK) |
                     (car->braking ? CARS_BRAKING : 0) |
                     (racer_is_solid(driver) ? 0 : CARS_INTANGIBLE) | (sliding ? CARS_SLIDING : 0) |
                     (car->surface >= CAR_HALF_ON_GRASS ? CARS_OFF_ROAD : 0));
}

static cars_car capture_car(const racer *driver, const track_road *road)
{
    const car_state *car = &driver->car;
    int32_t east = car->velocity_x_m_s_q16, north = car->velocity_z_m_s_q16;
    bool moving = fixed_max(fixed_abs(east), fixed_abs(north)) >= CRAWL_M_S_Q16;
    uint16_t travel = moving ? angle_of(east, north) : car_yaw(car);
    int32_t sin_q16 = angle_sin_q16(travel), cos_q16 = angle_cos_q16(travel);

    int32_t speed_m_s_q8 = moving ? fixed_dot(east, north, sin_q16, cos_q16, 24) : 0;
    int32_t gain_m_s2_q8 =
        fixed_dot(car->accel_x_m_s2_q8, car->accel_z_m_s2_q8, sin_q16, cos_q16, 16);
    int32_t side_m_s2_q8 =
        fixed_dot(car->accel_x_m_s2_q8, car->accel_z_m_s2_q8, cos_q16, -sin_q16, 16);
    int32_t turn_rad_s_q8 = speed_m_s_q8 >= 256 ? side_m_s2_q8 * 256 / speed_m_s_q8 : 0;

    const road_sample *under = &road->samples[driver->place.sample];
    int32_t along_road_q14 =
        fixed_dot(under->forward_x_q14, under->forward_z_q14, sin_q16, cos_q16, 16);
    int32_t y_m_q16 = road_height_m_q16(road, &driver->place) + car->height_m_q16;
    return (cars_car){
        .x_m_q4 = rounded(car->x_m_q16, 12),
        .z_m_q4 = rounded(car->z_m_q16, 12),
        .y_m_q4 = within(rounded(y_m_q16, 12), INT16_MAX),
        .speed_m_s_q2 = within(rounded(speed_m_s_q8, 6), 1023),
        .course = (int16_t)(rounded(travel, 6) & 1023),
        .turn_rad_s_q5 = within(rounded(turn_rad_s_q8, 3), 127),
        .gain_2m_s2 = within(moving ? rounded(gain_m_s2_q8, 9) : 0, 31),
        .climb_q6 = within(rounded(under->slope_q14 * along_road_q14, 22), 63),
        .slip = (int8_t)rounded(angle_turn(travel, car_yaw(car)), 8),
        .steer = within(rounded(car->steer, 6), 7),
        .flags = flags_of(driver),
    };
}

void capture_frame(const race_field *field, uint32_t tick, cars_frame *frame)
{
    frame->tick = tick;
    frame->seats = field->present;
    for (uint32_t left = field->present; left;) {
        uint32_t seat = field_next_seat(&left);
        frame->cars[seat] = capture_car(&field->racers[seat], field->road);
    }
}
