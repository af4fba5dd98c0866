#include "common/race/racer.h"

#include "common/math/angle.h"
#include "common/race/marshal.h"
#include "common/race/pit.h"

#define RUN_UP_M_Q16 FIXED_Q16(300, 1)
#define JUMP_START_THROTTLE 16 /* Above the noise of a pedal at rest. */
#define INTANGIBLE_MAX_M_S_Q16 FIXED_Q16(20, 1)
#define STOPPING_BRAKE 200
#define MAX_SHIFT_M_Q16 FIXED_Q16(2, 1)

#define RESET_WAIT_TICKS (2 * TICKS_PER_SECOND)
#define RESET_TICKS_PER_M_S 4 /* Slower than braking, so a reset never saves time. */
#define RESET_INTANGIBLE_TICKS (2 * TICKS_PER_SECOND)
#define RESET_BACK_M_Q16 FIXED_Q16(4, 1)
#define RESET_FROM_EDGE_M_Q16 FIXED_Q16(2, 1)

static void stand_at(racer *self, const track_road *road, road_place place, car_setup setup,
                     uint32_t seed)
{
    road_point point = road_point_of(road, &place);
    car_init(&self->car, setup, seed);
    self->car.x_m_q16 = point.x_m_q16;
    self->car.z_m_q16 = point.z_m_q16;
    self->car.yaw_q16 = (uint32_t)point.heading << 16;
    self->place = place;
}

static road_place on_tarmac(const track_road *road, road_place place)
{
    place.offset_m_q16 = fixed_clamp(
        place.offset_m_q16, RESET_FROM_EDGE_M_Q16 - road_edge_m_q16(road, &place, ROAD_LEFT),
        road_edge_m_q16(road, &place, ROAD_RIGHT) - RESET_FROM_EDGE_M_Q16);
    return place;
}

void racer_init_at(racer *self, const track_road *road, road_place place, car_setup setup,
                   uint32_t seed)
{
    *self = (racer){.intangible_ticks = 1, .lap.sector = ROAD_SECTORS - 1};
    stand_at(self, road, place, setup, seed);
}

void racer_init_for_run_up(racer *self, const track_road *road, uint32_t slot, car_setup setup,
                           uint32_t seed)
{
    road_place place = road_grid_place(road, slot % ROAD_GRID_SLOTS);
    int32_t back_m_q16 = fixed_min(RUN_UP_M_Q16, road->length_m_q16 / 4);
    place = road_place_at(road, road_advance(road, place.distance_m_q16, -back_m_q16),
                          place.offset_m_q16);
    racer_init_at(self, road, on_tarmac(road, place), setup, seed);
}

void racer_init_on_grid(racer *self, const track_road *road, uint32_t slot, car_setup setup,
                        uint32_t seed, int32_t start_ticks, bool held)
{
    *self = (racer){.flags = held ? RACER_HELD : 0,
                    .start_ticks = fixed_max(start_ticks, 1),
                    .lap.laps_behind = 1};
    stand_at(self, road, road_grid_place(road, slot % ROAD_GRID_SLOTS), setup, seed);
}

contact_body racer_body(const racer *self)
{
    const car_state *car = &self->car;
    return (contact_body){.x_m_q16 = car->x_m_q16,
                          .z_m_q16 = car->z_m_q16,
                          .velocity_x_m_s_q16 = car->velocity_x_m_s_q16,
                          .velocity_z_m_s_q16 = car->velocity_z_m_s_q16,
                          .yaw_rate_rad_s_q16 = car->yaw_rate_rad_s_q16,
                          .distance_m_q16 = self->place.distance_m_q16,
                          .yaw = car_yaw(car)};
}

/* How far back a reset puts the car: to behind where it left the track or asked for the reset,
 * unless it is further back already. */
static int32_t reset_back_m_q16(const racer *self, const track_road *road)
{
    return RESET_BACK_M_Q16 + fixed_clamp(self->excursion.progress_m_q16, 0,
                                          road->length_m_q16 - 2 * RESET_BACK_M_Q16);
}

road_place racer_reset_place(const racer *self, const track_road *road)
{
    int32_t distance_m_q16 =
        road_advance(road, self->place.distance_m_q16, -reset_back_m_q16(self, road));
    return on_tarmac(road, road_place_at(road, distance_m_q16, self->place.offset_m_q16));
}

static OUT_OF_LINE void put_back(racer *self, const track_road *road)
{
    marshal_move_back(self, reset_back_m_q16(self, road));
    stand_at(self, road, racer_reset_place(self, road), self->car.setup, self->car.random);
    self->excursion = (racer_excursion){0};
    self->reset_ticks = self->backward_m_q16 = 0;
    self->intangible_ticks = RESET_INTANGIBLE_TICKS;
    self->flags &= ~(uint32_t)RACER_GOING_WRONG_WAY;
}

static uint32_t run_reset(racer *self, const track_road *road, uint32_t flags, racer_report *report)
{
    bool pressed = (flags & CONTROL_RESET) && !(self->flags & RACER_RESET_PRESSED);
    self->flags &= ~(uint32_t)RACER_RESET_PRESSED;
    self->flags |= flags & CONTROL_RESET ? RACER_RESET_PRESSED : 0;
    if (self->reset_ticks == 0) {
        if (!pressed || self->start_ticks > 0)
            return 0;
        self->reset_ticks =
            RESET_WAIT_TICKS + RESET_TICKS_PER_M_S * (car_speed_m_s_q16(&self->car) >> 16);
    } else if (self->reset_ticks > 1) {
        self->reset_ticks--;
    } else if (flags & CONTROL_CROWDED) {
        self->excursion.progress_m_q16 = reset_back_m_q16(self, road); /* Try further back. */
    } else {
        put_back(self, road);
        report->events |= RACER_WAS_RESET;
    }
    return LAP_RESET;
}

/* Returns whether the car must brake. An intangible car is held to a low speed, so that it cannot
 * overtake by driving through others. */
static bool run_intangible(racer *self, uint32_t flags)
{
    if ((flags & CONTROL_ABSENT) || self->reset_ticks > 0) {
        self->intangible_ticks = fixed_max(self->intangible_ticks, 1);
        return true;
    }
    if (self->intangible_ticks > (flags & CONTROL_CROWDED ? 1 : 0))
        self->intangible_ticks--;
    return self->intangible_ticks > 0 && self->pit.wait_ticks == 0 &&
           car_speed_m_s_q16(&self->car) > INTANGIBLE_MAX_M_S_Q16;
}

static int32_t pushed(int32_t value, int32_t by, int32_t limit)
{
    return fixed_clamp(fixed_saturate((int64_t)value + by), -limit, limit);
}

static OUT_OF_LINE void apply_push(racer *self, const contact_push *push, racer_report *report)
{
    car_state *car = &self->car;
    condition_take_hit(&self->condition, car, push);
    car->velocity_x_m_s_q16 =
        pushed(car->velocity_x_m_s_q16, push->velocity_x_m_s_q16, CAR_MAX_SPEED_M_S_Q16);
    car->velocity_z_m_s_q16 =
        pushed(car->velocity_z_m_s_q16, push->velocity_z_m_s_q16, CAR_MAX_SPEED_M_S_Q16);
    car->yaw_rate_rad_s_q16 =
        pushed(car->yaw_rate_rad_s_q16, push->yaw_rate_rad_s_q16, CAR_MAX_YAW_RATE_RAD_S_Q16);
    car->x_m_q16 = pushed(car->x_m_q16, push->x_m_q16, INT32_MAX);
    car->z_m_q16 = pushed(car->z_m_q16, push->z_m_q16, INT32_MAX);
    report->impact_m_s_q16 = fixed_max(
        report->impact_m_s_q16, fixed_length(push->velocity_x_m_s_q16, push->velocity_z_m_s_q16));
}

static uint32_t meet_cars(racer *self, contact_push push, racer_report *report)
{
    push.x_m_q16 = fixed_clamp(push.x_m_q16, -MAX_SHIFT_M_Q16, MAX_SHIFT_M_Q16);
    push.z_m_q16 = fixed_clamp(push.z_m_q16, -MAX_SHIFT_M_Q16, MAX_SHIFT_M_Q16);
    apply_push(self, &push, report);
    report->events |= RACER_HIT_CAR;
    return LAP_CONTACT;
}

static void follow_road(racer *self, const track_road *road)
{
    self->place = road_follow(road, self->place.sample, self->car.x_m_q16, self->car.z_m_q16);
}

static OUT_OF_LINE uint32_t touch_barrier(racer *self, const track_road *road, racer_report *report)
{
    const road_place *place = &self->place;
    uint16_t turn =
        (uint16_t)(car_yaw(&self->car) - road_heading(road, place) + ANGLE_QUARTER_TURN);
    road_wall wall;
    if (!road_hits_wall(road, place, contact_extent_m_q16(turn), &wall))
        return 0;
    contact_body body = racer_body(self);
    contact_push push = contact_with_wall(&body, &wall);
    apply_push(self, &push, report);
    follow_road(self, road);
    report->events |= RACER_HIT_BARRIER;
    return LAP_BARRIER;
}

/* A barrier is a bound on the offset, not a thin wall, so no speed can carry a car through it. */
static uint32_t meet_barrier(racer *self, const track_road *road, racer_report *report)
{
    const road_place *place = &self->place;
    int32_t room_m_q16 =
        road_barrier_m_q16(road, place, road_side_of(place)) - CONTACT_REACH_M_Q16 / 2;
    return fixed_abs(place->offset_m_q16) < room_m_q16 ? 0 : touch_barrier(self, road, report);
}

static car_surface surface_under(const track_road *road, road_place place)
{
    if (road_beyond_edge_m_q16(road, &place) <= -CAR_HALF_TRACK_M_Q16)
        return CAR_ON_TARMAC;
    int32_t outward_m_q16 = place.offset_m_q16 < 0 ? -CAR_HALF_TRACK_M_Q16 : CAR_HALF_TRACK_M_Q16;
    road_place inner = place;
    inner.offset_m_q16 -= outward_m_q16;
    place.offset_m_q16 += outward_m_q16;
    if (road_surface_at(road, &inner) == ROAD_GRASS)
        return CAR_ON_GRASS;
    return road_surface_at(road, &place) == ROAD_GRASS ? CAR_HALF_ON_GRASS : CAR_ON_KERB;
}

static car_ground ground_under(const racer *self, const track_road *road)
{
    const road_sample *at = &road->samples[self->place.sample];
    /* The grid counts as level. Otherwise a car could roll on a slope, and be judged to have jumped
     * the start. */
    int32_t slope_q14 = self->start_ticks > 0 ? 0 : road_slope_q14(road, &self->place);
    return (car_ground){.surface = surface_under(road, self->place),
                        .rise_x_q14 = slope_q14 * at->forward_x_q14 >> 14,
                        .rise_z_q14 = slope_q14 * at->forward_z_q14 >> 14,
                        .crossing_m_s_q16 = racer_across_m_s_q16(self, road)};
}

/* Until it jumps the start a car stands quite still, so it cannot creep or be pushed into a fault.
 */
static uint32_t wait_for_start(racer *self, car_controls *controls, racer_report *report)
{
    if (self->lap.faults & LAP_JUMP_START)
        return 0;
    if (!(self->flags & RACER_HELD) && controls->throttle > JUMP_START_THROTTLE &&
        car_is_driven(&self->car, controls)) {
        report->events |= RACER_JUMPED_START;
        return LAP_JUMP_START;
    }
    controls->flags |= CONTROL_CLUTCH;
    self->car.velocity_x_m_s_q16 = self->car.velocity_z_m_s_q16 = 0;
    self->car.yaw_rate_rad_s_q16 = 0;
    return 0;
}

static bool is_out_of_fuel(const racer *self)
{
    return self->condition.fuel == 0 && racer_rules(self).fuel;
}

/* Returns the faults of the tick. */
static uint32_t drive(racer *self, const track_road *road, const racer_input *input,
                      racer_report *report)
{
    car_controls controls = input->controls;
    uint32_t faults = 0;
    bool must_stop = run_intangible(self, controls.flags);
    if (contact_is_push(&input->push))
        faults |= meet_cars(self, input->push, report);
    if (self->start_ticks > 0) {
        faults |= wait_for_start(self, &controls, report);
        must_stop |= self->lap.laps_behind == 0; /* A jump start gets no further than the line. */
    }
    if (must_stop) {
        controls.throttle = 0;
        controls.brake = STOPPING_BRAKE;
        controls.flags |= CONTROL_CLUTCH;
    }
    if (self->condition.rules && is_out_of_fuel(self) &&
        car_speed_m_s_q16(&self->car) > CONDITION_CRAWL_M_S_Q16)
        controls.throttle = 0;

    car_ground ground = ground_under(self, road);
    car_step(&self->car, &controls, &ground);
    follow_road(self, road);
    return faults | meet_barrier(self, road, report);
}

static OUT_OF_LINE void follow_rules(racer *self, const track_road *road,
                                     const car_controls *controls, int32_t from_m_q16,
                                     racer_report *report)
{
    if (!racer_is_in_pit_lane(self)) {
        condition_run(&self->condition, &self->car, controls);
        pit_watch_entry(self, road, from_m_q16, controls->radio, report);
    }
    self->car.setup = condition_trimmed(&self->condition, self->car.setup);
}

IN_ONE_PIECE uint32_t racer_step(racer *self, const track_road *road, const racer_input *input,
                                 racer_report *report)
{
    report->events = 0;
    report->impact_m_s_q16 = 0;
    bool is_in_lane = racer_is_in_pit_lane(self);
    uint32_t faults = is_in_lane ? 0 : run_reset(self, road, input->controls.flags, report);
    int32_t from_m_q16 = self->place.distance_m_q16;
    if (is_in_lane)
        pit_step(self, road, report);
    else
        faults |= drive(self, road, input, report);
    if (self->condition.rules)
        follow_rules(self, road, &input->controls, from_m_q16, report);
    marshal_judge(self, road, from_m_q16, faults, report);
    return report->events;
}
