#include "common/race/shove.h"

#include "common/car/ability.h"
#include "common/math/angle.h"

/* Worth less than a millisecond, however long the straight. */
#define NEGLIGIBLE_M_S_Q16 FIXED_Q16(1, 256)

/* A car that was never pushed would catch up by this much: it would meet less drag, and it could
 * use the power that this driver leaves unused, and need not brake when this one does. */
static int32_t catching_up_m_s2_q16(const car_state *car, int32_t speed_m_s_q16,
                                    int32_t gained_m_s_q16, const car_controls *controls)
{
    /* The two speeds may be too close to tell apart by their drag, so this uses its slope. */
    int32_t alone_m_s_q16 = speed_m_s_q16 - gained_m_s_q16;
    int32_t drag_per_m_s_q16 =
        car_drag_m_s2_q16(car->setup, alone_m_s_q16) -
        car_drag_m_s2_q16(car->setup, fixed_max(alone_m_s_q16 - FIXED_ONE_Q16, 0));
    int32_t less_drag_m_s2_q16 = fixed_mul_q16(drag_per_m_s_q16, gained_m_s_q16);
    int32_t drive_m_s2_q16 =
        car_drive_m_s2_q16(car->setup, car_best_gear(car->setup, speed_m_s_q16), speed_m_s_q16);
    if (!car->braking)
        return less_drag_m_s2_q16 +
               drive_m_s2_q16 / CONTROL_MAX_PEDAL * (CONTROL_MAX_PEDAL - controls->throttle);
    return less_drag_m_s2_q16 + drive_m_s2_q16 +
           car_braking_m_s2_q16(car->setup, speed_m_s_q16) / CONTROL_MAX_PEDAL * controls->brake;
}

static int32_t gained_after_step(int32_t gained_m_s_q16, const car_state *car,
                                 const racer_input *applied)
{
    int32_t speed_m_s_q16 = fixed_min(car_speed_m_s_q16(car), CAR_MAX_SPEED_M_S_Q16);
    gained_m_s_q16 += fixed_dot(applied->push.velocity_x_m_s_q16, applied->push.velocity_z_m_s_q16,
                                angle_sin_q16(car_yaw(car)), angle_cos_q16(car_yaw(car)), 16);
    gained_m_s_q16 = fixed_min(gained_m_s_q16, speed_m_s_q16);
    if (gained_m_s_q16 < NEGLIGIBLE_M_S_Q16)
        return 0;
    int32_t lost_m_s_q16 =
        catching_up_m_s2_q16(car, speed_m_s_q16, gained_m_s_q16, &applied->controls) /
        TICKS_PER_SECOND;
    return fixed_max(gained_m_s_q16 - fixed_max(lost_m_s_q16, 1), 0);
}

void shove_watch(shove *self, const racer *stepped, const racer_input *applied,
                 racer_report *report)
{
    if (self->gained_m_s_q16 || report->events & RACER_HIT_CAR)
        self->gained_m_s_q16 = gained_after_step(self->gained_m_s_q16, &stepped->car, applied);
    if (report->events & RACER_LAP_DONE && self->lap_began_with_it)
        report->lap.faults |= LAP_RUN_UP;
    if (!(report->events & RACER_LAP_STARTED))
        return;
    self->lap_began_with_it = self->gained_m_s_q16 > 0;
    if (self->lap_began_with_it) {
        report->new_faults |= LAP_RUN_UP;
        report->events |= RACER_LAP_LOST;
    }
}
