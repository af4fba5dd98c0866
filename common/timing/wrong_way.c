#include "common/timing/wrong_way.h"

#include "common/math/angle.h"

#define SHAKEN_TICKS (10 * TICKS_PER_SECOND)
#define TURNING_ROOM_M_Q16 FIXED_Q16(40, 1) /* What an excused car may then drive back. */

static bool goes_nose_first(const car_state *car)
{
    return fixed_dot(car->velocity_x_m_s_q16, car->velocity_z_m_s_q16, angle_sin_q16(car_yaw(car)),
                     angle_cos_q16(car_yaw(car)), 16) > 0;
}

static bool is_under_power(const race_field *field, uint32_t seat)
{
    const car_state *car = &field->racers[seat].car;
    return field->inputs[seat].controls.throttle > 0 && !car->braking &&
           car->gear != CONTROL_NEUTRAL && goes_nose_first(car) == (car->gear > 0);
}

static bool has_offended(timekeeper *keeper, const race_field *field, uint32_t seat)
{
    timed_car *car = &keeper->cars[seat];
    uint32_t events = field->reports[seat].events;
    if (events & RACER_HIT_CAR)
        car->shaken_until_ticks = keeper->ticks + SHAKEN_TICKS;
    if (events & RACER_WRONG_WAY) {
        if (keeper->ticks >= car->shaken_until_ticks &&
            (goes_nose_first(&field->racers[seat].car) || is_under_power(field, seat)))
            return true;
        keeper->excused |= SEAT_BIT(seat);
        car->driven_back_m_q16 = 0;
    }
    if (!(field->racers[seat].flags & RACER_GOING_WRONG_WAY))
        keeper->excused &= ~SEAT_BIT(seat);
    if (!(keeper->excused & SEAT_BIT(seat)) || !is_under_power(field, seat))
        return false;
    car->driven_back_m_q16 += car_speed_m_s_q16(&field->racers[seat].car) / TICKS_PER_SECOND;
    return car->driven_back_m_q16 > TURNING_ROOM_M_Q16;
}

uint32_t wrong_way_watch(timekeeper *keeper, const race_field *field)
{
    bool excuses = keeper->sheet.rules.edition != CLASSIFY_FIRST_EDITION;
    uint32_t offenders = 0;
    FOR_EACH_SEAT (seat, (field->eventful | keeper->excused) & keeper->running)
        if (excuses ? has_offended(keeper, field, seat)
                    : field->reports[seat].events & RACER_WRONG_WAY)
            offenders |= SEAT_BIT(seat);
    keeper->excused &= ~offenders;
    return offenders;
}
