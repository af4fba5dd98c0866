/* A team-mate's push, on a track with a long straight before the line. */
#include <math.h>
#include <stdio.h>

#include "common/car/ability.h"
#include "common/math/angle.h"
#include "tests/support/scratch.h"
#include "tests/unit/league/rig.h"

enum { STRAIGHT_M = 1200, RADIUS_M = 60 };

/* The line is half way along the first straight. */
static void write_oval(const char *path)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int side = 1; side >= -1; side -= 2) {
        for (int z = 0; z < STRAIGHT_M / 2; z += 10)
            fprintf(file, "%d,%d\n", -side * RADIUS_M, side * z);
        for (int step = 0; step < 20; step++)
            fprintf(file, "%.2f,%.2f\n", -side * RADIUS_M * cos(step * M_PI / 20),
                    side * (STRAIGHT_M / 2.0 + RADIUS_M * sin(step * M_PI / 20)));
        for (int z = STRAIGHT_M / 2; z > 0; z -= 10)
            fprintf(file, "%d,%d\n", side * RADIUS_M, side * z);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void put_on_the_straight(rig_driver *driver, int32_t before_line_m_q16, int32_t speed_m_s)
{
    room_parts *room = rig_room(driver);
    const track_road *road = &room->track->road;
    racer placed;
    racer_init_at(&placed, road, road_place_at(road, road->length_m_q16 - before_line_m_q16, 0),
                  CAR_DEFAULT_SETUP, 1);
    placed.intangible_ticks = 0;
    placed.car.velocity_x_m_s_q16 = speed_m_s * angle_sin_q16(car_yaw(&placed.car));
    placed.car.velocity_z_m_s_q16 = speed_m_s * angle_cos_q16(car_yaw(&placed.car));
    placed.car.gear = car_best_gear(CAR_DEFAULT_SETUP, speed_m_s << 16);
    field_place(&room->cars.field, (uint32_t)driver->seat, 0, &placed);
}

START_TEST(a_lap_begun_with_speed_from_a_push_is_valid_but_on_no_board)
{
    char path[PATH_MAX], ini[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/oval.csv", test_scratch_folder());
    write_oval(path);
    snprintf(ini, sizeof ini, "[room a]\ntracks = %s\nrace_control = advice\n", path);
    rig *self = rig_open(ini);
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    rig_run(self, 1);
    put_on_the_straight(red, FIXED_Q16(450, 1), 50);
    put_on_the_straight(blue, FIXED_Q16(4542, 10), 58);
    blue->top_speed_m_s = 1;
    RIG_UNTIL(self, 1, rig_car(red)->lap.taint_ticks > 0);
    RIG_UNTIL(self, 10, rig_car(red)->flags & RACER_TIMING);
    rig_drop(blue, true);
    ck_assert_uint_eq(rig_car(red)->lap.faults, 0); /* The model has forgotten it. */
    RIG_UNTIL(self, 200, red->laps == 2);
    ck_assert_str_eq(rig_sql(self, "select valid, on_board from lap_times order by lap_id"),
                     "1|0;1|1");
    rig_close(self);
}
END_TEST

SUITE(pushing, a_lap_begun_with_speed_from_a_push_is_valid_but_on_no_board)
