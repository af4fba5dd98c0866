/* What the car can do on level tarmac, from the model's own stages: for pilots and driving aids.
 * Speeds are forward, from 0 to CAR_MAX_SPEED_M_S_Q16. Results are accelerations, never negative.
 */
#ifndef COMMON_CAR_ABILITY_H
#define COMMON_CAR_ABILITY_H

#include "common/car/car.h"

/* The weaker axle's grip, which is the limit in a steady bend.
 * An axle slides once max(a, b) + min(a, b) / 2 passes its grip, where a is the car's sideways
 * acceleration and b the axle's own forward load: drive / 0.6 at the rear under power, and
 * brake / 256 of the grip at the rear (three quarters of that at the front) under braking.
 * Braking also moves an eighth of the deceleration from the rear's grip to the front's. */
int32_t car_grip_m_s2_q16(car_setup setup, int32_t speed_m_s_q16);
int32_t car_drag_m_s2_q16(car_setup setup, int32_t speed_m_s_q16);
/* At full throttle, before drag and wheelspin. It is proportional to the pedal. */
int32_t car_drive_m_s2_q16(car_setup setup, int32_t gear, int32_t speed_m_s_q16);
/* At full brake in a straight line, before drag. It is nearly proportional to the pedal. */
int32_t car_braking_m_s2_q16(car_setup setup, int32_t speed_m_s_q16);
/* The forward gear with the most drive. */
int32_t car_best_gear(car_setup setup, int32_t speed_m_s_q16);
/* The same, but it keeps the engaged gear until well below its range. A change costs some speed,
 * so without that the car would change straight back. */
int32_t car_next_gear(car_setup setup, int32_t engaged, int32_t speed_m_s_q16);
/* In gear with the clutch out; in the unit of CAR_RED_LINE_REVS. */
int32_t car_revs_at(car_setup setup, int32_t gear, int32_t speed_m_s_q16);

/* An automatic gearbox. Call it with the pedals set, and `gear` CONTROL_REVERSE to go backwards or
 * anything else to go forwards. It picks the gear, and works the clutch and the starter. */
void car_shift_automatically(const car_state *car, car_controls *controls);

#endif
