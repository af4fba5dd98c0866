#include "client-sdk/core/online/rivals.h"

#include "common/math/angle.h"

#define METRE_Q4 16
/* Past this a guess is worse than a car that waits for news. */
#define LONGEST_GUESS_Q8 (50 * TICK_Q8)
#define BLEND_US 40000
#define US_PER_TICK_Q8 65
#define DRAWING_LIFE_Q8 (15 * TICK_Q8)
#define COURSE_STEP 64
#define REACH_M 5
#define NEAR_TICKS 4
#define NEARBY_TICKS 20
#define TICKS_SQUARED_PER_SWERVE_M 144 /* Two cars can close at 50 m/s^2. */
#define PILOT_ALONGSIDE_M 12
#define PILOT_CLOSING_M_S 10
#define PILOT_BRAKING_M_S2 7
#define LEVELS_APART_M_Q16 FIXED_Q16(25, 10)
#define FOLLOW_M_Q16 FIXED_Q16(40, 1)
#define ASTRAY_M_Q16 FIXED_Q16(8, 1)
#define STEER_STEPS 7

void rivals_clear(rivals *self)
{
    self->frame = NULL;
    self->nudged = self->spotted = self->drawn = 0;
}

void rivals_take_frame(rivals *self, const cars_frame *frame, unsigned own_seat, bool contact)
{
    self->frame = frame;
    self->own_seat = own_seat;
    self->contact = contact;
    self->near_ticks = self->nearby_ticks = 0;
    self->revision++;
}

void rivals_forget_contact(rivals *self)
{
    self->revision += self->nudged != 0;
    self->nudged = 0;
}

static uint32_t apart(int32_t a, int32_t b)
{
    return fixed_magnitude((int32_t)((uint32_t)a - (uint32_t)b));
}

/* Never more than the true distance. */
static int32_t rough_distance_m(const cars_car *a, const cars_car *b)
{
    return fixed_max(fixed_abs(a->x_m_q4 - b->x_m_q4), fixed_abs(a->z_m_q4 - b->z_m_q4)) / METRE_Q4;
}

static int32_t courses_apart(const cars_car *a, const cars_car *b)
{
    return fixed_abs(
        angle_turn((uint16_t)(a->course * COURSE_STEP), (uint16_t)(b->course * COURSE_STEP)));
}

static uint32_t solid_rivals(const rivals *self)
{
    uint32_t own = 1U << self->own_seat, solid = 0;
    for (uint32_t left = self->frame->seats & own ? self->frame->seats ^ own : 0; left;) {
        uint32_t seat = field_next_seat(&left);
        if (!(self->frame->cars[seat].flags & CARS_INTANGIBLE))
            solid |= 1U << seat;
    }
    return solid;
}

/* From the frame alone: those of `seats` that could touch the own car within a time. */
static OUT_OF_LINE uint32_t within_reach(const rivals *self, uint32_t seats, int32_t horizon_ticks)
{
    if (!seats)
        return 0;
    const cars_car own = self->frame->cars[self->own_seat];
    int32_t swerve_m = horizon_ticks * horizon_ticks / TICKS_SQUARED_PER_SWERVE_M;
    uint32_t near = 0;
    FOR_EACH_SEAT (seat, seats) {
        const cars_car *car = &self->frame->cars[seat];
        int32_t closing_m_s_q2 = fixed_abs(car->speed_m_s_q2 - own.speed_m_s_q2) +
                                 own.speed_m_s_q2 * courses_apart(&own, car) / ANGLE_PER_RADIAN;
        if (rough_distance_m(&own, car) <=
            REACH_M + swerve_m + closing_m_s_q2 * horizon_ticks / (4 * TICKS_PER_SECOND))
            near |= 1U << seat;
    }
    return near;
}

/* A rollback asks every few ticks, so most of the field is ruled out once, for longer. */
static OUT_OF_LINE void find_near(rivals *self, int32_t horizon_ticks)
{
    if (horizon_ticks > self->nearby_ticks) {
        self->nearby_ticks = horizon_ticks + NEARBY_TICKS;
        self->nearby = within_reach(self, solid_rivals(self), self->nearby_ticks);
    }
    self->near_ticks = horizon_ticks;
    self->near = within_reach(self, self->nearby, horizon_ticks);
}

static int32_t since_q8(uint32_t tick, rivals_time when)
{
    int32_t ticks = fixed_clamp((int32_t)(when.tick - tick), -UINT16_MAX, UINT16_MAX);
    return fixed_clamp(ticks * TICK_Q8 - when.lag_q8, -LONGEST_GUESS_Q8, LONGEST_GUESS_Q8);
}

static int32_t moved(int32_t position_m_q16, int32_t by_m_q16)
{
    return (int32_t)((uint32_t)position_m_q16 + (uint32_t)by_m_q16);
}

static int32_t within_speed(int32_t speed_m_s_q16)
{
    return fixed_clamp(speed_m_s_q16, -CAR_MAX_SPEED_M_S_Q16, CAR_MAX_SPEED_M_S_Q16);
}

static rival_nudge nudge_at(const rivals *self, unsigned seat, rivals_time when)
{
    if (!(self->nudged >> seat & 1))
        return (rival_nudge){.tick = when.tick};
    rival_nudge nudge = self->nudges[seat];
    int32_t elapsed_q8 = since_q8(nudge.tick, when);
    nudge.x_m_q16 = moved(nudge.x_m_q16, poses_travel_m_q16(nudge.velocity_x_m_s_q16, elapsed_q8));
    nudge.z_m_q16 = moved(nudge.z_m_q16, poses_travel_m_q16(nudge.velocity_z_m_s_q16, elapsed_q8));
    nudge.tick = when.tick;
    return nudge;
}

static OUT_OF_LINE cars_motion disturbed(const rivals *self, unsigned seat, rivals_time when,
                                         cars_motion motion)
{
    rival_nudge nudge = nudge_at(self, seat, when);
    motion.x_m_q16 = moved(motion.x_m_q16, nudge.x_m_q16);
    motion.z_m_q16 = moved(motion.z_m_q16, nudge.z_m_q16);
    motion.vx_m_s_q16 = within_speed(moved(motion.vx_m_s_q16, nudge.velocity_x_m_s_q16));
    motion.vz_m_s_q16 = within_speed(moved(motion.vz_m_s_q16, nudge.velocity_z_m_s_q16));
    motion.speed_m_s_q16 = fixed_length(motion.vx_m_s_q16, motion.vz_m_s_q16);
    return motion;
}

/* `age_q8` is the time from the frame to `when`. */
static cars_motion motion_at(const rivals *self, unsigned seat, rivals_time when, int32_t age_q8)
{
    cars_motion motion;
    cars_extrapolate(&self->frame->cars[seat], age_q8, &motion);
    if (self->nudged >> seat & 1 || motion.speed_m_s_q16 > CAR_MAX_SPEED_M_S_Q16)
        return disturbed(self, seat, when, motion);
    return motion;
}

static int32_t turn_rad_s_q16(const cars_car *car)
{
    return fixed_clamp(car->turn_rad_s_q5 * 2048, -CAR_MAX_YAW_RATE_RAD_S_Q16,
                       CAR_MAX_YAW_RATE_RAD_S_Q16);
}

static void add_nudge(rivals *self, unsigned seat, uint32_t tick, const contact_push *push)
{
    rival_nudge nudge = nudge_at(self, seat, (rivals_time){tick, 0});
    nudge.x_m_q16 = moved(nudge.x_m_q16, push->x_m_q16);
    nudge.z_m_q16 = moved(nudge.z_m_q16, push->z_m_q16);
    nudge.velocity_x_m_s_q16 = within_speed(nudge.velocity_x_m_s_q16 + push->velocity_x_m_s_q16);
    nudge.velocity_z_m_s_q16 = within_speed(nudge.velocity_z_m_s_q16 + push->velocity_z_m_s_q16);
    self->nudges[seat] = nudge;
    self->nudged |= 1U << seat;
    self->revision++;
}

static OUT_OF_LINE bool collide(rivals *self, const track_road *road, const racer *own,
                                unsigned seat, uint32_t tick, int32_t age_q8, contact_push *push)
{
    cars_motion motion = motion_at(self, seat, (rivals_time){tick, 0}, age_q8);
    if (apart(motion.y_m_q16, road_height_m_q16(road, &own->place)) >= LEVELS_APART_M_Q16)
        return false;
    const contact_body mine = racer_body(own);
    const contact_body other = {.x_m_q16 = motion.x_m_q16,
                                .z_m_q16 = motion.z_m_q16,
                                .velocity_x_m_s_q16 = motion.vx_m_s_q16,
                                .velocity_z_m_s_q16 = motion.vz_m_s_q16,
                                .yaw_rate_rad_s_q16 = turn_rad_s_q16(&self->frame->cars[seat]),
                                .distance_m_q16 = mine.distance_m_q16,
                                .yaw = motion.yaw};
    contact_push on_own, on_other;
    if (!contact_between(road, &mine, &other, &on_own, &on_other))
        return false;
    contact_add(push, &on_own, 1);
    add_nudge(self, seat, tick, &on_other);
    return true;
}

IN_ONE_PIECE int rivals_push(rivals *self, const track_road *road, const racer *own, uint32_t tick,
                             contact_push *push)
{
    int touched = CHICANE_NO_CAR;
    if (!self->frame || !self->contact || !racer_is_solid(own))
        return touched;
    int32_t age_q8 = since_q8(self->frame->tick, (rivals_time){tick, 0});
    if (age_q8 >= LONGEST_GUESS_Q8)
        return touched;
    if (fixed_abs(age_q8) >= self->near_ticks * TICK_Q8)
        find_near(self, fixed_abs(age_q8) / TICK_Q8 + NEAR_TICKS);
    FOR_EACH_SEAT (seat, self->near) {
        cars_motion motion = motion_at(self, seat, (rivals_time){tick, 0}, age_q8);
        if (apart(motion.x_m_q16, own->car.x_m_q16) < CONTACT_REACH_M_Q16 &&
            apart(motion.z_m_q16, own->car.z_m_q16) < CONTACT_REACH_M_Q16 &&
            !contact_is_clear(moved(motion.x_m_q16, -own->car.x_m_q16),
                              moved(motion.z_m_q16, -own->car.z_m_q16), car_yaw(&own->car),
                              motion.yaw) &&
            collide(self, road, own, seat, tick, age_q8, push))
            touched = (int)seat;
    }
    return touched;
}

static bool is_at(const track_road *road, const road_place *place, chicane_vec3 at_m_q16)
{
    road_point point = road_point_of(road, place);
    int32_t barrier_m_q16 = road_barrier_m_q16(road, place, road_side_of(place));
    return fixed_magnitude(place->offset_m_q16) < (uint32_t)(barrier_m_q16 + ASTRAY_M_Q16) &&
           apart(point.x_m_q16, at_m_q16.x) < ASTRAY_M_Q16 &&
           apart(point.z_m_q16, at_m_q16.z) < ASTRAY_M_Q16 &&
           apart(point.y_m_q16, at_m_q16.y) < LEVELS_APART_M_Q16;
}

/* Searching the whole lap is the last resort: a console cannot afford it every frame. */
static OUT_OF_LINE road_place search(const track_road *road, chicane_vec3 at_m_q16, uint16_t yaw,
                                     uint32_t near_sample)
{
    road_place place = road_follow(road, near_sample, at_m_q16.x, at_m_q16.z);
    return is_at(road, &place, at_m_q16) ? place : road_find(road, at_m_q16.x, at_m_q16.z, yaw);
}

static road_place locate(rivals *self, const track_road *road, unsigned seat, chicane_vec3 at_m_q16,
                         uint16_t yaw, uint32_t near_sample)
{
    rival_spot *spot = &self->spots[seat];
    road_place place;
    if ((self->spotted >> seat & 1) && apart(spot->x_m_q16, at_m_q16.x) < FOLLOW_M_Q16 &&
        apart(spot->z_m_q16, at_m_q16.z) < FOLLOW_M_Q16) {
        place = road_follow(road, spot->sample, at_m_q16.x, at_m_q16.z);
        /* It can be followed on to the wrong level only by being put there: that shows by height.
         */
        if (apart(road_height_m_q16(road, &place), at_m_q16.y) > 2 * LEVELS_APART_M_Q16)
            place = road_find(road, at_m_q16.x, at_m_q16.z, yaw);
    } else {
        place = search(road, at_m_q16, yaw, near_sample);
        self->spotted |= 1U << seat;
    }
    *spot = (rival_spot){at_m_q16.x, at_m_q16.z, place.sample};
    return place;
}

/* When news moves a car, it carries on from where it was being drawn, and is eased across. */
static void blend(rival_drawing *drawing, bool revised, uint32_t elapsed_q8,
                  const cars_motion *motion)
{
    pose_error *error = &drawing->error;
    const chicane_pose *last = &drawing->pose;
    if (revised) {
        int32_t step_q8 = (int32_t)elapsed_q8;
        int32_t turned = fixed_mul_q16(poses_travel_m_q16(drawing->yaw_rate_rad_s_q16, step_q8),
                                       ANGLE_PER_RADIAN);
        error->x_m_q16 = (int32_t)((uint32_t)last->position_m_q16.x - (uint32_t)motion->x_m_q16 +
                                   (uint32_t)poses_travel_m_q16(last->velocity_m_s_q16.x, step_q8));
        error->z_m_q16 = (int32_t)((uint32_t)last->position_m_q16.z - (uint32_t)motion->z_m_q16 +
                                   (uint32_t)poses_travel_m_q16(last->velocity_m_s_q16.z, step_q8));
        error->yaw = angle_turn(motion->yaw, (uint16_t)(last->yaw + turned));
        if (poses_is_jump(error->x_m_q16, error->z_m_q16))
            *error = (pose_error){0};
    }
    poses_fade(error, elapsed_q8 * US_PER_TICK_Q8, BLEND_US);
}

static uint8_t flags_of(const cars_car *car)
{
    return (uint8_t)((car->flags & CARS_BRAKING ? CHICANE_CAR_BRAKING : 0) |
                     (car->flags & CARS_SLIDING ? CHICANE_CAR_SKIDDING : 0) |
                     (car->flags & CARS_OFF_ROAD ? CHICANE_CAR_OFF_ROAD : 0) |
                     (car->flags & CARS_INTANGIBLE ? CHICANE_CAR_INTANGIBLE : 0));
}

/* Brings the drawings of `seats` up to `when`, but for what depends on the road. Returns those that
 * were not there already. */
static IN_ONE_PIECE uint32_t move_drawings(rivals *self, uint32_t seats, rivals_time when)
{
    const uint32_t time_q8 = when.tick * TICK_Q8 - (uint32_t)when.lag_q8;
    const int32_t age_q8 = since_q8(self->frame->tick, when);
    uint32_t changed = 0;
    FOR_EACH_SEAT (seat, seats) {
        rival_drawing *drawing = &self->drawings[seat];
        uint32_t elapsed_q8 = self->drawn >> seat & 1 ? time_q8 - drawing->time_q8 : UINT32_MAX;
        bool revised = drawing->revision != self->revision;
        if (elapsed_q8 == 0 && !revised)
            continue;
        changed |= 1U << seat;
        drawing->time_q8 = time_q8;
        drawing->revision = self->revision;
        cars_motion motion = motion_at(self, seat, when, age_q8);
        if (elapsed_q8 < DRAWING_LIFE_Q8)
            blend(drawing, revised, elapsed_q8, &motion);
        else
            drawing->error = (pose_error){0};
        const cars_car *car = &self->frame->cars[seat];
        chicane_pose *pose = &drawing->pose;
        pose->position_m_q16 =
            (chicane_vec3){moved(motion.x_m_q16, drawing->error.x_m_q16), motion.y_m_q16,
                           moved(motion.z_m_q16, drawing->error.z_m_q16)};
        pose->velocity_m_s_q16 = (chicane_vec3){motion.vx_m_s_q16, 0, motion.vz_m_s_q16};
        pose->speed_m_s_q16 = motion.speed_m_s_q16;
        pose->yaw = (uint16_t)(motion.yaw + drawing->error.yaw);
        pose->steer = (int16_t)(fixed_clamp(car->steer, -STEER_STEPS, STEER_STEPS) *
                                (CHICANE_FULL_LOCK / STEER_STEPS));
        pose->flags = flags_of(car);
        drawing->yaw_rate_rad_s_q16 = turn_rad_s_q16(car);
    }
    self->drawn |= changed;
    return changed;
}

static IN_ONE_PIECE void settle_drawings(rivals *self, const track_road *road, uint32_t seats,
                                         uint32_t near_sample)
{
    FOR_EACH_SEAT (seat, seats) {
        rival_drawing *drawing = &self->drawings[seat];
        chicane_pose *pose = &drawing->pose;
        road_place place = locate(self, road, seat, pose->position_m_q16, pose->yaw, near_sample);
        poses_settle(pose, road, &place, drawing->yaw_rate_rad_s_q16);
    }
}

/* In two passes, each of which fits in a console's instruction cache. */
uint32_t rivals_draw(rivals *self, const track_road *road, uint32_t seats, rivals_time when,
                     uint32_t near_sample)
{
    seats &= self->frame ? self->frame->seats : 0;
    if (seats)
        settle_drawings(self, road, move_drawings(self, seats, when), near_sample);
    return seats;
}

/* A pilot minds the cars beside it, and those ahead that it may have to brake for. */
static bool matters_to_pilot(const cars_car *own, const road_sample *at, const cars_car *car)
{
    int32_t distance_m = rough_distance_m(own, car);
    if (distance_m < PILOT_ALONGSIDE_M)
        return true;
    bool same_way = courses_apart(own, car) < ANGLE_QUARTER_TURN / 2;
    if (same_way && fixed_dot(car->x_m_q4 - own->x_m_q4, car->z_m_q4 - own->z_m_q4,
                              at->forward_x_q14, at->forward_z_q14, 14) < 0)
        return false;
    int32_t own_m_s = own->speed_m_s_q2 / 4 + PILOT_CLOSING_M_S, its_m_s = car->speed_m_s_q2 / 4;
    return distance_m < PILOT_ALONGSIDE_M + own_m_s / 4 +
                            (own_m_s * own_m_s - its_m_s * its_m_s) / (2 * PILOT_BRAKING_M_S2);
}

IN_ONE_PIECE size_t rivals_around(rivals *self, const track_road *road, const racer *own,
                                  uint32_t tick, const car_stint stints[CARS_SEATS],
                                  pilot_rival around[CARS_SEATS])
{
    const rivals_time when = {tick, 0};
    size_t count = 0;
    if (!self->frame || !self->contact)
        return 0;
    for (uint32_t left = solid_rivals(self); left;) {
        uint32_t seat = field_next_seat(&left);
        const cars_car *cars = self->frame->cars;
        if (!matters_to_pilot(&cars[self->own_seat], &road->samples[own->place.sample],
                              &cars[seat]))
            continue;
        cars_motion motion = motion_at(self, seat, when, since_q8(self->frame->tick, when));
        road_place place =
            locate(self, road, seat, (chicane_vec3){motion.x_m_q16, motion.y_m_q16, motion.z_m_q16},
                   motion.yaw, own->place.sample);
        const road_sample *at = &road->samples[place.sample];
        around[count++] = (pilot_rival){place.distance_m_q16, place.offset_m_q16,
                                        fixed_dot(motion.vx_m_s_q16, motion.vz_m_s_q16,
                                                  at->forward_x_q14, at->forward_z_q14, 14),
                                        stints[seat].kind};
    }
    return count;
}
