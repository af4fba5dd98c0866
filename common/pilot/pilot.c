/* Steering and pedals: following the line, or as near it as the traffic allows. */
#include "common/pilot/pilot.h"

#include "common/car/ability.h"
#include "common/math/angle.h"
#include "common/math/random.h"
#include "common/pilot/lane.h"
#include "common/pilot/speeds.h"

enum {
    LOST_TURN = ANGLE_QUARTER_TURN * 2 / 3, /* From the road's direction. */
    LAUNCH_TICKS = 5 * TICKS_PER_SECOND,
    GIVE_UP_TICKS = 8 * TICKS_PER_SECOND,
    /* Per second: how fast an error of position, then of course, then of speed is taken out. */
    POSITION_GAIN_Q8 = 380,
    COURSE_GAIN_Q8 = 1100,
    SPEED_GAIN = 5,
    NURSING_PACE_Q8 = 250
};

#define TYRE_LAG_S_Q16 FIXED_Q16(94, 1000)
#define STEERING_LEAD_S_Q16 FIXED_Q16(13, 100)
#define CRAWL_M_S_Q16 FIXED_Q16(5, 1)
#define RECOVERY_M_S_Q16 FIXED_Q16(14, 1)
#define SIDESTEP_M_PER_TICK_Q16 FIXED_Q16(25, 10 * TICKS_PER_SECOND)

/* The car as the pilot feels it. */
typedef struct {
    int32_t speed_m_s_q16;
    int32_t divisor_m_s_q8; /* The speed, but never small. */
    int32_t rear_slide_m_s_q16;
    int32_t grip_m_s2_q16;
    uint16_t course;
    bool lost;
} feel;

void pilot_init(pilot *self, unsigned skill, uint32_t seed)
{
    int32_t lack = skill < PILOT_MAX_SKILL ? PILOT_MAX_SKILL - (int32_t)skill : 0;
    *self = (pilot){.ticks = random_below(&seed, TICKS_PER_SECOND),
                    .intent.top_speed_m_s_q16 = CAR_MAX_SPEED_M_S_Q16};
    self->pace_q8 = 256 - lack * random_between(&seed, 32, 40) / PILOT_MAX_SKILL;
    self->power_q8 = 256 - lack * random_between(&seed, 80, 100) / PILOT_MAX_SKILL;
}

static feel feel_of(const pilot_line *line, const racer *own)
{
    const car_state *car = &own->car;
    int32_t sin_q16 = angle_sin_q16(car_yaw(car)), cos_q16 = angle_cos_q16(car_yaw(car));
    int32_t x = car->velocity_x_m_s_q16, z = car->velocity_z_m_s_q16;
    feel now = {.speed_m_s_q16 = fixed_dot(x, z, sin_q16, cos_q16, 16)};
    int32_t forward_m_s_q16 = fixed_clamp(now.speed_m_s_q16, 0, CAR_MAX_SPEED_M_S_Q16);
    now.divisor_m_s_q8 = fixed_max(forward_m_s_q16, CRAWL_M_S_Q16) >> 8;
    now.rear_slide_m_s_q16 = fixed_dot(x, z, cos_q16, -sin_q16, 16) -
                             fixed_mul_q16(car->yaw_rate_rad_s_q16, CAR_WHEELBASE_M_Q16 * 2 / 5);
    now.grip_m_s2_q16 = car_grip_m_s2_q16(car->setup, forward_m_s_q16);
    if (car->surface == CAR_ON_GRASS)
        now.grip_m_s2_q16 = car_grip_m_s2_q16(car->setup, 0) * 2 / 5;
    now.course = now.speed_m_s_q16 > CRAWL_M_S_Q16 / 2 ? angle_of(x, z) : car_yaw(car);
    uint16_t road_heading = line->road->samples[own->place.sample].heading;
    now.lost = fixed_abs(angle_turn(road_heading, car_yaw(car))) > LOST_TURN;
    return now;
}

static road_place place_ahead(const track_road *road, const racer *own, int32_t by_m_q16)
{
    return road_place_at(road, road_advance(road, own->place.distance_m_q16, by_m_q16), 0);
}

/* Edges toward the intended lane, as far as the car is slow enough for it. */
static void change_lane(pilot *self, const pilot_line *line, const racer *own, const feel *now)
{
    int32_t wanted = self->intent.lane;
    if (wanted == self->lane)
        return;
    int32_t side = (self->lane ? self->lane : wanted) > 0 ? LANE_EDGE : -LANE_EDGE;
    int32_t width_m_q16 = fixed_abs(lane_offset_m_q16(line, &own->place, side) -
                                    lane_offset_m_q16(line, &own->place, 0));
    int32_t step = SIDESTEP_M_PER_TICK_Q16 * LANE_EDGE / fixed_max(width_m_q16, FIXED_Q16(3, 1));
    int32_t lane = fixed_clamp(wanted, self->lane - step, self->lane + step);
    if (fixed_abs(lane) < fixed_abs(self->lane) ||
        now->divisor_m_s_q8 < lane_speed_m_s_q8(line, own->place.sample, lane, own->car.setup))
        self->lane = lane;
}

static int32_t wanted_bend_per_m_q16(const pilot *self, const pilot_line *line, const racer *own,
                                     const feel *now)
{
    road_place soon =
        place_ahead(line->road, own, fixed_mul(now->divisor_m_s_q8, STEERING_LEAD_S_Q16, 8));
    int32_t error_m_q16 =
        fixed_clamp(lane_offset_m_q16(line, &own->place, self->lane) - own->place.offset_m_q16,
                    -FIXED_Q16(3, 1), FIXED_Q16(3, 1));
    int32_t approach_rad_q16 = error_m_q16 * POSITION_GAIN_Q8 / now->divisor_m_s_q8;
    int32_t off_course = angle_turn(now->course, lane_heading(line, &own->place, self->lane));
    int32_t off_course_rad_q16 = off_course * (FIXED_ONE_Q16 * 256 / ANGLE_PER_RADIAN) / 256;
    return lane_bend_per_m_q16(line, &soon, self->lane) +
           (approach_rad_q16 + off_course_rad_q16) * COURSE_GAIN_Q8 / now->divisor_m_s_q8;
}

/* The steering for a bend, with opposite lock if the tail is sliding. Very small changes are
 * skipped, because steady controls take fewer bytes to send and to store. */
static int16_t steer_for(int32_t bend_per_m_q16, int32_t tightest_per_m_q16, const car_state *car,
                         const feel *now)
{
    int32_t gripping_m_s_q16 = fixed_mul_q16(now->grip_m_s2_q16, TYRE_LAG_S_Q16);
    int32_t excess_m_s_q16 =
        now->rear_slide_m_s_q16 -
        fixed_clamp(now->rear_slide_m_s_q16, -gripping_m_s_q16, gripping_m_s_q16);
    int32_t angle_rad_q16 = fixed_mul_q16(bend_per_m_q16, CAR_WHEELBASE_M_Q16) +
                            excess_m_s_q16 * 16 / (now->divisor_m_s_q8 >> 4);
    int32_t unfelt_rad_q16 = fixed_mul_q16(tightest_per_m_q16, CAR_WHEELBASE_M_Q16) / 64;
    if (fixed_abs(angle_rad_q16 - controls_wheel_angle_rad_q16(car->steer)) < unfelt_rad_q16)
        return (int16_t)car->steer;
    return controls_steer_for(angle_rad_q16);
}

/* Worn tyres are nursed, since a slide wears them faster still. */
static int32_t pace_q8(const pilot *self, const racer *own)
{
    return own->condition.wear > CONDITION_CLIFF ? fixed_min(self->pace_q8, NURSING_PACE_Q8)
                                                 : self->pace_q8;
}

/* The planned speed a moment ahead. Aiming at that makes the pedals start braking where the plan
 * does. */
static int32_t wanted_speed_m_s_q16(const pilot *self, const pilot_line *line, const racer *own,
                                    const feel *now)
{
    road_place soon = place_ahead(line->road, own, now->divisor_m_s_q8 * 256 / SPEED_GAIN);
    int32_t lane = fixed_max(fixed_abs(self->lane), fixed_abs(self->intent.lane));
    car_setup setup = own->car.setup;
    int32_t speed_m_s_q8 =
        fixed_min(road_blend(&soon, lane_speed_m_s_q8(line, soon.sample, lane, setup),
                             lane_speed_m_s_q8(line, soon.sample + 1U, lane, setup)),
                  lane_speed_m_s_q8(line, own->place.sample + 1U, lane, setup));
    int32_t speed_m_s_q16 = fixed_max(speed_m_s_q8 * pace_q8(self, own), CRAWL_M_S_Q16 / 2);
    if (now->lost)
        speed_m_s_q16 = CRAWL_M_S_Q16 * 3 / 4;
    else if (own->car.surface == CAR_ON_GRASS)
        speed_m_s_q16 = fixed_min(speed_m_s_q16, RECOVERY_M_S_Q16);
    /* It may always creep: that is how it gets round a stopped car. */
    return fixed_min(speed_m_s_q16, fixed_max(self->intent.top_speed_m_s_q16,
                                              self->intent.passing ? CRAWL_M_S_Q16 / 2 : 0));
}

static uint8_t pedal_for(int32_t wanted_m_s2_q16, int32_t full_m_s2_q16, int32_t most)
{
    int32_t pedal = wanted_m_s2_q16 / fixed_max(full_m_s2_q16 >> 8, 1);
    return (uint8_t)fixed_clamp(pedal, 0, fixed_min(most, CONTROL_MAX_PEDAL));
}

static void work_pedals(const pilot *self, const pilot_line *line, const racer *own,
                        const feel *now, int32_t cornering_q8, car_controls *controls)
{
    const car_state *car = &own->car;
    int32_t speed_m_s_q16 = fixed_clamp(now->speed_m_s_q16, 0, CAR_MAX_SPEED_M_S_Q16);
    int32_t push_m_s2_q16 =
        (wanted_speed_m_s_q16(self, line, own, now) - speed_m_s_q16) * SPEED_GAIN +
        car_drag_m_s2_q16(car->setup, speed_m_s_q16) +
        speeds_climb_m_s2_q16(&line->road->samples[own->place.sample]);
    int32_t sliding_q8 = fixed_abs(now->rear_slide_m_s_q16) /
                         (fixed_mul_q16(now->grip_m_s2_q16, TYRE_LAG_S_Q16) >> 8);
    int32_t spare_q8 = speeds_spare_grip_q8(fixed_max(cornering_q8, sliding_q8) + 8);

    if (now->speed_m_s_q16 < -FIXED_ONE_Q16) {
        controls->brake = CONTROL_MAX_PEDAL;
    } else if (push_m_s2_q16 >= 0) {
        int32_t traction_m_s2_q16 = fixed_mul(now->grip_m_s2_q16, spare_q8 * 145, 16);
        controls->throttle =
            pedal_for(fixed_min(push_m_s2_q16, traction_m_s2_q16),
                      car_drive_m_s2_q16(car->setup, fixed_max(car->gear, 1),
                                         fixed_max(speed_m_s_q16, RECOVERY_M_S_Q16)),
                      self->power_q8);
    } else {
        /* Slowing unloads the rear, which is what limits braking into a bend. */
        controls->brake = pedal_for(-push_m_s2_q16, car_braking_m_s2_q16(car->setup, speed_m_s_q16),
                                    fixed_max(spare_q8 * 220 >> 8, 48));
    }
}

/* Asks for a reset when it has been getting nowhere for a while. */
static bool gives_up(pilot *self, const racer *own, const feel *now)
{
    bool stopped = now->speed_m_s_q16 < FIXED_ONE_Q16;
    bool queueing = self->intent.top_speed_m_s_q16 < CRAWL_M_S_Q16;
    if (own->reset_ticks > 0 || !(stopped || now->lost))
        self->stuck_ticks = 0;
    else
        self->stuck_ticks += stopped && !queueing ? 3 : 1;
    if (self->stuck_ticks < GIVE_UP_TICKS)
        return false;
    /* The press is held for a few ticks, in case one control is lost on its way. */
    if (self->stuck_ticks > GIVE_UP_TICKS + TICKS_PER_SECOND)
        self->stuck_ticks = 0;
    return true;
}

car_controls pilot_drive(pilot *self, const pilot_line *line, const racer *own)
{
    car_controls controls = {.gear = 1};
    self->ticks++;
    if (racer_is_in_pit_lane(own)) {
        self->lane = line->road->pit.lane_offset_m_q16 > 0 ? LANE_EDGE : -LANE_EDGE;
        self->launch_ticks = LAUNCH_TICKS / 2;
        self->stuck_ticks = 0;
    } else if (own->start_ticks > 0) {
        self->lane = fixed_clamp(lane_through(line, &own->place), -LANE_EDGE, LANE_EDGE);
        self->launch_ticks = LAUNCH_TICKS;
        controls.brake = CONTROL_MAX_PEDAL;
    } else {
        self->launch_ticks -= self->launch_ticks > 0;
        feel now = feel_of(line, own);
        change_lane(self, line, own, &now);
        int32_t squared_m2_s2_q8 = now.divisor_m_s_q8 * now.divisor_m_s_q8 >> 8;
        int32_t tightest_per_m_q16 = now.grip_m_s2_q16 * 250 / squared_m2_s2_q8;
        int32_t bend_per_m_q16 = fixed_clamp(wanted_bend_per_m_q16(self, line, own, &now),
                                             -tightest_per_m_q16, tightest_per_m_q16);
        controls.steer = steer_for(bend_per_m_q16, tightest_per_m_q16, &own->car, &now);
        int32_t cornering_q8 = now.speed_m_s_q16 < CRAWL_M_S_Q16
                                   ? 0
                                   : fixed_abs(bend_per_m_q16) * 250 / tightest_per_m_q16;
        work_pedals(self, line, own, &now, cornering_q8, &controls);
        if (gives_up(self, own, &now))
            controls.flags = CONTROL_RESET;
    }
    car_shift_automatically(&own->car, &controls);
    return controls;
}

bool pilot_flying_lap(const pilot_line *line, lap_result *lap)
{
    pilot driver;
    racer own;
    pilot_init(&driver, PILOT_MAX_SKILL, 0);
    racer_init_for_run_up(&own, line->road, 0, CAR_DEFAULT_SETUP, 0);
    for (int32_t tick = 0; tick < 3 * LAP_MAX_TICKS; tick++) {
        racer_input input = {.controls = pilot_drive(&driver, line, &own)};
        racer_report report;
        if (racer_step(&own, line->road, &input, &report) & RACER_LAP_DONE &&
            report.lap.number == 2) {
            *lap = report.lap;
            return true;
        }
    }
    return false;
}
