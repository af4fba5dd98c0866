#include "common/car/controls.h"

#include "common/math/fixed.h"

int16_t controls_steer_for(int32_t wheel_angle_rad_q16)
{
    uint32_t angle = fixed_magnitude(wheel_angle_rad_q16);
    int32_t steer = CONTROL_MAX_STEER;
    if (angle < (uint32_t)controls_wheel_angle_rad_q16(CONTROL_MAX_STEER)) {
        uint32_t doubled = fixed_sqrt((angle << 16) / (WHEEL_RAD_Q32_PER_STEER_SQUARED / 4));
        steer = (int32_t)(doubled + 1) / 2;
    }
    return (int16_t)(wheel_angle_rad_q16 < 0 ? -steer : steer);
}
