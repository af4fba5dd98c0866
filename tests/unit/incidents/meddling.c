#include "tests/unit/incidents/meddling.h"

#include <stdlib.h>

#include "common/car/ability.h"
#include "common/math/angle.h"
#include "tests/unit/incidents/staging.h"

static const track_road *road_of(const rig_driver *driver)
{
    return &rig_room(driver)->track->road;
}

double gap_m(const rig_driver *from, const rig_driver *to)
{
    return road_gap_m_q16(road_of(from), rig_car(from)->place.distance_m_q16,
                          rig_car(to)->place.distance_m_q16) /
           65536.0;
}

void put(rig_driver *driver, double at_m, int32_t speed_m_s)
{
    race_field *field = &rig_room(driver)->cars.field;
    racer placed = *rig_car(driver), there;
    racer_init_at(&there, field->road, road_place_at(field->road, (int32_t)(at_m * 65536), 0),
                  placed.car.setup, 1);
    placed.place = there.place;
    placed.car = there.car;
    placed.car.velocity_x_m_s_q16 = speed_m_s * angle_sin_q16(car_yaw(&placed.car));
    placed.car.velocity_z_m_s_q16 = speed_m_s * angle_cos_q16(car_yaw(&placed.car));
    placed.car.yaw_q16 += speed_m_s < 0 ? (uint32_t)ANGLE_HALF_TURN << 16 : 0;
    placed.car.gear = car_best_gear(placed.car.setup, abs(speed_m_s) << 16);
    placed.lap.laps_behind = 0;
    field_place(field, (uint32_t)driver->seat, field->entrants[driver->seat], &placed);
    proof_abandon(&rig_room(driver)->recorder.proofs[driver->seat]);
}

/* The car just ahead of it, or else its own. */
static const racer *target_of(const rig_driver *driver)
{
    const race_field *field = &rig_room(driver)->cars.field;
    const racer *own = rig_car(driver), *nearest = own;
    int32_t least_m_q16 = FIXED_Q16(25, 1);
    FOR_EACH_SEAT (seat, field->present & ~SEAT_BIT(driver->seat)) {
        int32_t ahead_m_q16 = road_gap_m_q16(field->road, own->place.distance_m_q16,
                                             field->racers[seat].place.distance_m_q16);
        if (ahead_m_q16 > -FIXED_Q16(3, 1) && ahead_m_q16 < least_m_q16) {
            least_m_q16 = ahead_m_q16;
            nearest = &field->racers[seat];
        }
    }
    return nearest;
}

void ram(rig_driver *driver, car_controls *controls)
{
    const racer *own = rig_car(driver), *target = target_of(driver);
    if (own->start_ticks > 0 || own->flags & RACER_OFF_TRACK || target == own ||
        car_speed_m_s_q16(&own->car) < car_speed_m_s_q16(&target->car) - FIXED_ONE_Q16)
        return;
    controls->steer = stage_steer_to(road_of(driver), own, target->place.offset_m_q16, 3);
    controls->throttle = car_speed_m_s_q16(&own->car) > FIXED_Q16(25, 1) ? 255 : 170;
    controls->brake = 0;
    car_shift_automatically(&own->car, controls);
}

void keep_to_the_middle(rig_driver *driver, car_controls *controls)
{
    const racer *own = rig_car(driver);
    if (own->start_ticks > 0)
        return;
    *controls = (car_controls){
        .steer = stage_steer_to(road_of(driver), own, 0, 3),
        .gear = 1,
        .throttle = car_speed_m_s_q16(&own->car) >> 16 < driver->top_speed_m_s ? 120 : 0};
    car_shift_automatically(&own->car, controls);
}

void start(rig *self, const rig_driver *driver)
{
    RIG_UNTIL(self, 60,
              rig_is_in(driver, SESSION_RACE, ROOM_RUNNING) && rig_car(driver)->start_ticks == 0);
}

void shunt(rig *self, rig_driver *red, rig_driver *blue)
{
    long before = strtol(rig_sql(self, "select count(*) from incidents"), NULL, 10);
    red->meddle = blue->meddle = keep_to_the_middle;
    red->top_speed_m_s = 18;
    blue->top_speed_m_s = 8;
    put(blue, 45, 8);
    put(red, 15, 18);
    RIG_UNTIL(self, 5, gap_m(red, blue) < 4);
    red->top_speed_m_s = 5;
    RIG_UNTIL(self, 15, strtol(rig_sql(self, "select count(*) from incidents"), NULL, 10) > before);
}
