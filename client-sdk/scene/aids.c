#include "client-sdk/core/view/inside.h"
#include "common/car/ability.h"
#include "common/math/angle.h"
#include "common/pilot/speeds.h"
#include "common/race/racer.h"
#include <chicane/aids.h>

#define WALKING_M_S_Q16 FIXED_Q16(1, 1)
#define TICKS_AT_REST_TO_REVERSE 20
/* Under a held button, the car crosses the road about this fast, or a little faster each moment. */
#define CROSSING_M_S_Q16 FIXED_Q16(5, 1)
#define LEAST_TURN_M_S2_Q16 FIXED_Q16(1, 4)
/* Shares of the tyres' limit, which leave some in hand. */
#define STEERING_GRIP_Q8 238
#define BEND_GRIP_Q8 200
#define PEDAL_GRIP_Q8 232
#define PLANNED_BRAKING_Q8 140
#define REJOIN_AHEAD_M_Q16 FIXED_Q16(10, 1)

/* The car as the aids see it in one tick. */
typedef struct {
    const track_road *road;
    const racer *own;
    unsigned aids; /* Those that are on, and allowed. */
    int32_t forward_m_s_q16, sideways_m_s_q16;
    int32_t speed_m_s_q16;   /* Forward, and never less than walking pace. */
    int32_t speed2_m2_s2_q8; /* Its square. */
    int32_t grip_m_s2_q16;
    int32_t crossing_m_s_q16; /* Towards the right of the road. */
    bool on_its_way;          /* Going roughly along the road, so that the road ahead matters. */
    int32_t turning_m_s2_q16; /* What the steering asks for. */
} situation;

static situation situation_of(const track_road *road, const racer *own)
{
    const car_state *car = &own->car;
    int32_t sin = angle_sin_q16(car_yaw(car)), cos = angle_cos_q16(car_yaw(car));
    situation now = {.road = road, .own = own};
    now.forward_m_s_q16 = fixed_dot(car->velocity_x_m_s_q16, car->velocity_z_m_s_q16, sin, cos, 16);
    now.sideways_m_s_q16 =
        fixed_dot(car->velocity_x_m_s_q16, car->velocity_z_m_s_q16, cos, -sin, 16);
    now.speed_m_s_q16 = fixed_clamp(now.forward_m_s_q16, WALKING_M_S_Q16, CAR_MAX_SPEED_M_S_Q16);
    now.speed2_m2_s2_q8 = fixed_mul(now.speed_m_s_q16, now.speed_m_s_q16, 24);
    now.grip_m_s2_q16 = car->surface == CAR_ON_GRASS
                            ? car_grip_m_s2_q16(car->setup, 0) * 15 / 32
                            : car_grip_m_s2_q16(car->setup, now.speed_m_s_q16);
    int32_t astray = angle_turn(road_heading(road, &own->place), car_yaw(car));
    now.crossing_m_s_q16 = fixed_mul_q16(now.speed_m_s_q16, angle_sin_q16((uint16_t)astray));
    now.on_its_way =
        now.forward_m_s_q16 > 5 * WALKING_M_S_Q16 && fixed_abs(astray) < ANGLE_QUARTER_TURN * 2 / 3;
    return now;
}

/* Averaged over a few samples, as a car's path is. `sample` may be up to a lap too great. */
static int32_t bend_per_m_q16(const track_road *road, uint32_t sample)
{
    uint32_t count = road->sample_count;
    uint32_t from = sample >= count ? sample - count : sample;
    uint32_t to = from + 4 >= count ? from + 4 - count : from + 4;
    int32_t turn = angle_turn(road->samples[from].heading, road->samples[to].heading);
    return (turn * 402 >> 8) * (int32_t)(road->samples_per_m_q32 >> 20) >> 12;
}

/* From the car to the tarmac's edge on the right (1) or the left (-1); negative beyond it. */
static int32_t room_m_q16(const situation *now, int32_t direction)
{
    const road_place *place = &now->own->place;
    return road_edge_m_q16(now->road, place, direction > 0 ? ROAD_RIGHT : ROAD_LEFT) -
           direction * place->offset_m_q16;
}

/* How hard a button held one way should turn the car: as the road does, plus enough to start
 * crossing it, and less as that edge comes near. It always turns, and never the other way. */
static int32_t button_turn_m_s2_q16(const situation *now, int32_t direction)
{
    if (!now->on_its_way)
        return now->grip_m_s2_q16;
    int32_t bend = direction * bend_per_m_q16(now->road, now->own->place.sample);
    int32_t following_m_s2_q16 = fixed_clamp(fixed_mul(bend, now->speed2_m2_s2_q8, 8),
                                             -now->grip_m_s2_q16, now->grip_m_s2_q16);
    int32_t wanted_m_s_q16 =
        fixed_clamp(room_m_q16(now, direction) - FIXED_Q16(1, 1), 0, CROSSING_M_S_Q16);
    return fixed_max(following_m_s2_q16 +
                         (wanted_m_s_q16 - direction * now->crossing_m_s_q16) * 5 / 2,
                     LEAST_TURN_M_S2_Q16 + wanted_m_s_q16 / 2);
}

/* Buttons wind the steering on in a sixth of a second, and let it off sooner. */
static int32_t wind_steering_q16(chicane_aids *aids, const situation *now)
{
    const chicane_input *input = &aids->input;
    int32_t wanted_q16 = (input->right - input->left) * FIXED_ONE_Q16;
    int32_t on_q16 = FIXED_ONE_Q16 / (now->aids & CHICANE_AID_STEERING ? 10 : 60);
    int32_t off_q16 = FIXED_ONE_Q16 / 6;
    aids->turn_q16 +=
        fixed_clamp(wanted_q16 - aids->turn_q16, aids->turn_q16 > 0 ? -off_q16 : -on_q16,
                    aids->turn_q16 < 0 ? off_q16 : on_q16);
    return aids->turn_q16;
}

/* The stick that heads for the middle of the road, a little further on. */
static int32_t stick_to_rejoin(const situation *now)
{
    const racer *own = now->own;
    int32_t ahead_m_q16 = REJOIN_AHEAD_M_Q16 + now->speed_m_s_q16 / 2;
    road_point aim = road_point_at(
        now->road, road_advance(now->road, own->place.distance_m_q16, ahead_m_q16), 0);
    int32_t turn = angle_turn(car_yaw(&own->car), angle_of(aim.x_m_q16 - own->car.x_m_q16,
                                                           aim.z_m_q16 - own->car.z_m_q16));
    return fixed_clamp(turn / 4, -CHICANE_FULL_LOCK, CHICANE_FULL_LOCK);
}

static int16_t steer(chicane_aids *aids, situation *now)
{
    int32_t turn_q16 = wind_steering_q16(aids, now);
    int32_t stick = fixed_clamp(aids->input.steer, -CHICANE_FULL_LOCK, CHICANE_FULL_LOCK);
    bool rejoining = now->aids & CHICANE_AID_RESCUE && !turn_q16 && !stick &&
                     now->own->car.surface == CAR_ON_GRASS && now->own->car.gear != CONTROL_REVERSE;
    if (rejoining)
        stick = stick_to_rejoin(now);
    else if (!(now->aids & CHICANE_AID_STEERING))
        return (int16_t)(turn_q16 ? turn_q16 * CHICANE_FULL_LOCK / FIXED_ONE_Q16 : stick);

    int32_t most_m_s2_q16 = now->grip_m_s2_q16 * STEERING_GRIP_Q8 >> 8;
    if (turn_q16)
        most_m_s2_q16 = fixed_min(most_m_s2_q16, button_turn_m_s2_q16(now, turn_q16 > 0 ? 1 : -1));
    else
        turn_q16 = stick * FIXED_ONE_Q16 / CHICANE_FULL_LOCK;
    int32_t most_rad_q16 =
        fixed_min(fixed_mul_div(most_m_s2_q16, CAR_WHEELBASE_M_Q16 >> 8, now->speed2_m2_s2_q8),
                  controls_wheel_angle_rad_q16(CONTROL_MAX_STEER));
    int32_t angle_rad_q16 = fixed_mul_q16(most_rad_q16, turn_q16);
    now->turning_m_s2_q16 =
        fixed_abs(angle_rad_q16) / (CAR_WHEELBASE_M_Q16 >> 8) * now->speed2_m2_s2_q8;
    /* In a slide, the wheels point where the car is going, as they would if let go. */
    if (now->own->car.skid_ticks[CAR_REAR] && now->forward_m_s_q16 > 5 * WALKING_M_S_Q16)
        angle_rad_q16 += fixed_div_q16(now->sideways_m_s_q16, now->speed_m_s_q16);
    return controls_steer_for(angle_rad_q16);
}

/* The deceleration, starting now, that would make every bend ahead. */
static int32_t braking_needed_m_s2_q8(const situation *now, int32_t planned_m_s2_q8)
{
    const track_road *road = now->road;
    int32_t speed2_q8 = now->speed2_m2_s2_q8;
    /* Grip grows with speed. A straight line in the square of the speed errs on the safe side. */
    int32_t slow_grip_q8 = car_grip_m_s2_q16(now->own->car.setup, 0) * BEND_GRIP_Q8 >> 16;
    int32_t fast_grip_q8 =
        car_grip_m_s2_q16(now->own->car.setup, now->speed_m_s_q16) * BEND_GRIP_Q8 >> 16;
    int32_t downforce_per_m_q16 = (fast_grip_q8 - slow_grip_q8) * 65536 / speed2_q8;
    int32_t flat_out_per_m_q16 = fast_grip_q8 * 65536 / speed2_q8;
    int32_t step_m_q8 = road->spacing_m_q16 >> 7, reach_m_q8 = speed2_q8 * 160 / planned_m_s2_q8;
    int32_t needed_q8 = 0;
    uint32_t sample = now->own->place.sample, last = sample + road->sample_count;
    for (int32_t ahead_m_q8 = 0; ahead_m_q8 <= reach_m_q8 && sample < last;
         ahead_m_q8 += step_m_q8, sample += 2) {
        int32_t bend = fixed_abs(bend_per_m_q16(road, sample));
        if (bend <= flat_out_per_m_q16 || bend <= downforce_per_m_q16)
            continue;
        int32_t bend_speed2_q8 = slow_grip_q8 * 65536 / (bend - downforce_per_m_q16);
        needed_q8 = fixed_max(needed_q8,
                              (speed2_q8 - bend_speed2_q8) * 128 / fixed_max(ahead_m_q8, 6 * 256));
    }
    return needed_q8;
}

/* The share of the grip that it would take to stop short of the edge that the car is heading for,
 * after a moment's delay. */
static int32_t running_wide_q8(const situation *now)
{
    int32_t direction = now->crossing_m_s_q16 > 0 ? 1 : -1,
            crossing_m_s_q8 = fixed_abs(now->crossing_m_s_q16) >> 8;
    int32_t room_m_q8 =
        fixed_max((room_m_q16(now, direction) >> 8) + 128 - crossing_m_s_q8 / 3, 128);
    int32_t bend = -direction * bend_per_m_q16(now->road, now->own->place.sample);
    int32_t needed_m_s2_q8 = crossing_m_s_q8 * crossing_m_s_q8 / (2 * room_m_q8) +
                             fixed_mul_q16(bend, now->speed2_m2_s2_q8);
    return needed_m_s2_q8 * 256 / (now->grip_m_s2_q16 >> 8);
}

/* What is left of the tyres' grip for the pedals, out of 256. */
static int32_t spare_grip_q8(const situation *now)
{
    int32_t turning_m_s2_q16 =
        fixed_abs(fixed_mul_q16(now->own->car.yaw_rate_rad_s_q16, now->speed_m_s_q16));
    int32_t used_q8 =
        fixed_max(turning_m_s2_q16, now->turning_m_s2_q16) / (now->grip_m_s2_q16 >> 8);
    return speeds_spare_grip_q8(fixed_min(used_q8 * 256 / PEDAL_GRIP_Q8, 240)) * PEDAL_GRIP_Q8 >> 8;
}

static void help_braking(chicane_aids *aids, const situation *now, car_controls *controls)
{
    if (now->on_its_way) {
        int32_t full_q8 = car_braking_m_s2_q16(now->own->car.setup, now->speed_m_s_q16 / 2) >> 8;
        int32_t slope_q8 = speeds_climb_m_s2_q16(&now->road->samples[now->own->place.sample]) >> 8;
        int32_t planned_q8 = fixed_max((full_q8 * PLANNED_BRAKING_Q8 >> 8) + slope_q8, 512);
        int32_t needed_q8 = braking_needed_m_s2_q8(now, planned_q8) * 256 / planned_q8;
        needed_q8 = fixed_max(needed_q8, running_wide_q8(now) * 3 / 4);
        /* The throttle fades from half of the planned braking, and the brake takes over. */
        controls->throttle = (uint8_t)fixed_clamp((192 - needed_q8) * 4, 0, controls->throttle);
        int32_t pedal = fixed_min((needed_q8 - 192) * 2, CONTROL_MAX_PEDAL);
        aids->slowing = pedal > controls->brake;
        controls->brake = (uint8_t)fixed_max(controls->brake, pedal);
    }
    controls->brake = (uint8_t)fixed_min(controls->brake, spare_grip_q8(now));
}

static void help_traction(const situation *now, car_controls *controls)
{
    const car_state *car = &now->own->car;
    /* A slipping clutch holds the engine near its best torque, whatever the speed. */
    int32_t speed_m_s_q16 =
        car->gear <= 1 ? fixed_max(now->speed_m_s_q16, FIXED_Q16(21, 1)) : now->speed_m_s_q16;
    int32_t load_q8 =
        car_drive_m_s2_q16(car->setup, fixed_max(car->gear, 1), speed_m_s_q16) * 5 / 3 >> 8;
    int32_t spare_q8 = (now->grip_m_s2_q16 >> 8) * spare_grip_q8(now) >> 8;
    int32_t most = spare_q8 * CONTROL_MAX_PEDAL / fixed_max(load_q8, 1);
    controls->throttle =
        (uint8_t)fixed_min(controls->throttle, car->skid_ticks[CAR_REAR] ? most / 2 : most);
}

/* Holding the brake at rest selects reverse, where the pedals change places. */
static void choose_direction(chicane_aids *aids, const situation *now, car_controls *controls)
{
    bool at_rest = fixed_abs(now->forward_m_s_q16) < WALKING_M_S_Q16;
    bool asking = controls->brake > 128 && !controls->throttle && now->own->start_ticks == 0;
    aids->rest_ticks =
        at_rest && asking ? (uint8_t)fixed_min(aids->rest_ticks + 1, TICKS_AT_REST_TO_REVERSE) : 0;
    if (aids->rest_ticks == TICKS_AT_REST_TO_REVERSE)
        controls->gear = CONTROL_REVERSE;
    else if (now->forward_m_s_q16 > -WALKING_M_S_Q16 && (controls->throttle || !at_rest))
        controls->gear = 1;
    if (controls->gear == CONTROL_REVERSE) {
        uint8_t brake = controls->throttle;
        controls->throttle = controls->brake / 3;
        controls->brake = brake;
    }
}

/* The driver picks the gear; the clutch and the starter still look after themselves. */
static void shift_by_hand(const chicane_aids *aids, const situation *now, car_controls *controls)
{
    int32_t gear = controls->gear + (aids->input.shift_up && !aids->was_up) -
                   (aids->input.shift_down && !aids->was_down);
    gear = fixed_clamp(gear, CONTROL_REVERSE, CONTROL_TOP_GEAR);
    controls->gear = (int8_t)gear;
    car_shift_automatically(&now->own->car, controls);
    controls->gear = (int8_t)gear;
}

void chicane_aids_drive(void *context, chicane_race *race, chicane_controls *controls)
{
    chicane_aids *aids = context;
    const racer *own = race_own_racer(race);
    const chicane_track *track = chicane_race_track(race);
    if (!own || !track)
        return;
    situation now = situation_of(road_of_track(track), own);
    now.aids = race_use_aids(race, aids->enabled);
    car_controls next = {.steer = steer(aids, &now),
                         .throttle = aids->input.throttle,
                         .brake = aids->input.brake,
                         .gear = controls->gear};
    aids->slowing = false;
    if (now.aids & CHICANE_AID_GEARS)
        choose_direction(aids, &now, &next);
    if (now.aids & CHICANE_AID_BRAKING)
        help_braking(aids, &now, &next);
    if (now.aids & CHICANE_AID_TRACTION && own->start_ticks == 0)
        help_traction(&now, &next);
    if (now.aids & CHICANE_AID_GEARS)
        car_shift_automatically(&own->car, &next);
    else
        shift_by_hand(aids, &now, &next);
    aids->was_up = aids->input.shift_up;
    aids->was_down = aids->input.shift_down;
    *controls = (chicane_controls){.steer = next.steer,
                                   .throttle = next.throttle,
                                   .brake = next.brake,
                                   .gear = next.gear,
                                   .clutch = next.flags & CONTROL_CLUTCH,
                                   .starter = next.flags & CONTROL_STARTER,
                                   .reset = aids->input.reset ||
                                            (now.aids & CHICANE_AID_RESCUE && race_is_stuck(race))};
}
