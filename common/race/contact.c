#include "common/race/contact.h"

#include "common/car/rotation.h"

/* Every car has the same mass, so an impulse is a change of velocity. */
#define MASS_PER_INERTIA_Q16 FIXED_Q16(100, 163) /* Per square metre, as the tyres find it. */
#define REBOUND_Q16 FIXED_Q16(12, 10)            /* One plus the restitution. */
#define SLOWEST_IMPACT_M_S_Q16 FIXED_Q16(1, 4)   /* Below this, rounding could add energy. */
#define BARRIER_FRICTION_Q16 FIXED_Q16(4, 10)
#define MIN_EASING_M_Q16 FIXED_Q16(1, 512)
#define MAX_EASING_M_Q16 FIXED_Q16(1, 8)
#define ROUNDING_M_Q16 FIXED_Q16(1, 256)
#define NEAR_M_Q16 FIXED_Q16(1, 2)
#define SAME_LEVEL_M_Q16 FIXED_Q16(64, 1) /* Along the road; a crossover's loop is longer. */
#define FLAT_SHARPNESS 16 /* A face within 1/16 rad of another meets it flat, not by a corner. */

enum { ACROSS, ALONG };
static const int32_t half_size_m_q16[2] = {CAR_HALF_WIDTH_M_Q16, CAR_HALF_LENGTH_M_Q16};

typedef struct {
    car_vector axes[2];
} box;

/* Where two boxes meet: one face, seen from the car that it belongs to. */
typedef struct {
    int owner, axis;
    car_vector normal; /* Out of the face. */
    int32_t depth_m_q16;
} meeting;

static int32_t dot(car_vector a, car_vector b)
{
    return fixed_dot(a.x, a.z, b.x, b.z, 16);
}

static car_vector times(car_vector vector, int32_t factor_q16)
{
    return (car_vector){fixed_mul_q16(vector.x, factor_q16), fixed_mul_q16(vector.z, factor_q16)};
}

static car_vector plus(car_vector a, car_vector b)
{
    return (car_vector){a.x + b.x, a.z + b.z};
}

static car_vector opposite(car_vector vector)
{
    return (car_vector){-vector.x, -vector.z};
}

static car_vector to_the_right(car_vector vector)
{
    return (car_vector){vector.z, -vector.x};
}

static car_vector velocity_of(const contact_body *body)
{
    return (car_vector){body->velocity_x_m_s_q16, body->velocity_z_m_s_q16};
}

static box box_of(uint16_t yaw)
{
    car_vector forward = {angle_sin_q16(yaw), angle_cos_q16(yaw)};
    return (box){{[ACROSS] = to_the_right(forward), [ALONG] = forward}};
}

static int32_t extent_m_q16(const box *shape, car_vector direction)
{
    return fixed_dot(fixed_abs(dot(shape->axes[ACROSS], direction)),
                     fixed_abs(dot(shape->axes[ALONG], direction)), CAR_HALF_WIDTH_M_Q16,
                     CAR_HALF_LENGTH_M_Q16, 16);
}

int32_t contact_extent_m_q16(uint16_t turn)
{
    box shape = box_of(turn);
    return extent_m_q16(&shape, (car_vector){0, FIXED_ONE_Q16});
}

/* The middle of the corner or face that leads in `direction`, and half its breadth. */
static car_vector leading_point(const box *shape, car_vector direction, int32_t *half_m_q16)
{
    car_vector point = {0, 0};
    *half_m_q16 = 0;
    for (int axis = ACROSS; axis <= ALONG; axis++) {
        int32_t lead_q16 = fixed_clamp(FLAT_SHARPNESS * dot(shape->axes[axis], direction),
                                       -FIXED_ONE_Q16, FIXED_ONE_Q16);
        int32_t out_m_q16 = fixed_mul_q16(half_size_m_q16[axis], lead_q16);
        point = plus(point, times(shape->axes[axis], out_m_q16));
        *half_m_q16 += half_size_m_q16[axis] - fixed_abs(out_m_q16);
    }
    return point;
}

static bool within(const track_road *road, const contact_body *a, const contact_body *b,
                   int32_t m_q16)
{
    int64_t east = (int64_t)b->x_m_q16 - a->x_m_q16;
    int64_t north = (int64_t)b->z_m_q16 - a->z_m_q16;
    return east < m_q16 && east > -m_q16 && north < m_q16 && north > -m_q16 &&
           fixed_abs(road_gap_m_q16(road, a->distance_m_q16, b->distance_m_q16)) < SAME_LEVEL_M_Q16;
}

static car_vector from_to(const contact_body *from, const contact_body *to)
{
    return (car_vector){to->x_m_q16 - from->x_m_q16, to->z_m_q16 - from->z_m_q16};
}

/* The separating-axis test. It picks the face that was least overlapped a tick ago, because a fast
 * car can bury its nose deeper than its width in one tick. */
static bool find_meeting(const contact_body *const bodies[2], const box shapes[2],
                         int32_t margin_m_q16, meeting *found)
{
    int32_t least_m_q16 = INT32_MAX;
    for (int owner = 0; owner < 2; owner++) {
        car_vector apart = from_to(bodies[owner], bodies[!owner]);
        car_vector closing =
            plus(velocity_of(bodies[owner]), opposite(velocity_of(bodies[!owner])));
        for (int axis = ACROSS; axis <= ALONG; axis++) {
            car_vector normal = shapes[owner].axes[axis];
            if (dot(apart, normal) < 0)
                normal = opposite(normal);
            int32_t depth_m_q16 =
                half_size_m_q16[axis] + extent_m_q16(&shapes[!owner], normal) - dot(apart, normal);
            if (depth_m_q16 <= -margin_m_q16)
                return false;
            int32_t before_m_q16 = depth_m_q16 - dot(closing, normal) / TICKS_PER_SECOND;
            if (before_m_q16 < least_m_q16) {
                least_m_q16 = before_m_q16;
                *found = (meeting){owner, axis, normal, depth_m_q16};
            }
        }
    }
    return true;
}

/* How far along the owner's face the other car presses. */
static int32_t pressed_at_m_q16(const meeting *met, const box *other, car_vector apart)
{
    int32_t half_m_q16;
    car_vector point = plus(apart, leading_point(other, opposite(met->normal), &half_m_q16));
    int32_t middle_m_q16 = dot(point, to_the_right(met->normal));
    int32_t end_m_q16 = half_size_m_q16[!met->axis];
    return (fixed_clamp(middle_m_q16 - half_m_q16, -end_m_q16, end_m_q16) +
            fixed_clamp(middle_m_q16 + half_m_q16, -end_m_q16, end_m_q16)) /
           2;
}

/* How easily a car yields to a push: 1 through its centre, and more off centre, where it also
 * spins. The arm is how far to the left of the centre the push passes; a positive one turns the car
 * right. */
static int32_t give_q16(int32_t arm_m_q16)
{
    return FIXED_ONE_Q16 + fixed_mul_q16(fixed_mul_q16(arm_m_q16, arm_m_q16), MASS_PER_INERTIA_Q16);
}

static int32_t speed_at_arm(const contact_body *body, car_vector direction, int32_t arm_m_q16)
{
    return dot(velocity_of(body), direction) + fixed_mul_q16(body->yaw_rate_rad_s_q16, arm_m_q16);
}

static int32_t impulse_for(int32_t closing_m_s_q16, int32_t total_give_q16)
{
    if (closing_m_s_q16 < SLOWEST_IMPACT_M_S_Q16)
        return 0;
    return fixed_mul_div(closing_m_s_q16, REBOUND_Q16, total_give_q16);
}

static int32_t spin_from(int32_t impulse, int32_t arm_m_q16)
{
    return fixed_mul_q16(impulse, fixed_mul_q16(arm_m_q16, MASS_PER_INERTIA_Q16));
}

/* Orders two bodies by their state alone, so that the result is the same whichever is passed
 * first. */
static int compare_bodies(const contact_body *a, const contact_body *b)
{
    const int32_t keys[][2] = {{a->x_m_q16, b->x_m_q16},
                               {a->z_m_q16, b->z_m_q16},
                               {a->yaw, b->yaw},
                               {a->velocity_x_m_s_q16, b->velocity_x_m_s_q16},
                               {a->velocity_z_m_s_q16, b->velocity_z_m_s_q16},
                               {a->yaw_rate_rad_s_q16, b->yaw_rate_rad_s_q16}};
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static bool collide(const contact_body *const bodies[2], contact_push *const pushes[2])
{
    const box shapes[2] = {box_of(bodies[0]->yaw), box_of(bodies[1]->yaw)};
    meeting met = {0};
    if (!find_meeting(bodies, shapes, 0, &met))
        return false;
    const contact_body *owner = bodies[met.owner];
    const contact_body *other = bodies[!met.owner];
    car_vector apart = from_to(owner, other);
    int32_t owner_arm = -pressed_at_m_q16(&met, &shapes[!met.owner], apart);
    int32_t other_arm = owner_arm + dot(apart, to_the_right(met.normal));
    int32_t impulse = impulse_for(speed_at_arm(owner, met.normal, owner_arm) -
                                      speed_at_arm(other, met.normal, other_arm),
                                  give_q16(owner_arm) + give_q16(other_arm));
    car_vector kick = times(met.normal, impulse);
    car_vector ease =
        times(met.normal, fixed_clamp(met.depth_m_q16 / 3, MIN_EASING_M_Q16, MAX_EASING_M_Q16));
    *pushes[met.owner] =
        (contact_push){-kick.x, -kick.z, -spin_from(impulse, owner_arm), -ease.x, -ease.z};
    *pushes[!met.owner] =
        (contact_push){kick.x, kick.z, spin_from(impulse, other_arm), ease.x, ease.z};
    return true;
}

bool contact_between(const track_road *road, const contact_body *a, const contact_body *b,
                     contact_push *on_a, contact_push *on_b)
{
    if (!within(road, a, b, CONTACT_REACH_M_Q16))
        return false;
    int order = compare_bodies(a, b);
    if (order == 0) /* Nothing tells which way to part them. */
        return false;
    const contact_body *const bodies[2] = {order < 0 ? a : b, order < 0 ? b : a};
    contact_push *const pushes[2] = {order < 0 ? on_a : on_b, order < 0 ? on_b : on_a};
    return collide(bodies, pushes);
}

/* An angle in radians is never less than its sine. */
bool contact_is_clear(int32_t east_m_q16, int32_t north_m_q16, uint16_t yaw, uint16_t other_yaw)
{
    const box shape = box_of(yaw);
    const car_vector apart = {east_m_q16, north_m_q16};
    int32_t askew = fixed_abs(angle_turn(yaw, other_yaw));
    return fixed_abs(dot(apart, shape.axes[ACROSS])) >
               2 * CAR_HALF_WIDTH_M_Q16 + ROUNDING_M_Q16 +
                   askew * (CAR_HALF_LENGTH_M_Q16 / ANGLE_PER_RADIAN + 1) ||
           fixed_abs(dot(apart, shape.axes[ALONG])) >
               2 * CAR_HALF_LENGTH_M_Q16 + ROUNDING_M_Q16 +
                   askew * (CAR_HALF_WIDTH_M_Q16 / ANGLE_PER_RADIAN + 1);
}

void contact_add(contact_push *total, const contact_push *push, int32_t shares)
{
    total->velocity_x_m_s_q16 += push->velocity_x_m_s_q16 / shares;
    total->velocity_z_m_s_q16 += push->velocity_z_m_s_q16 / shares;
    total->yaw_rate_rad_s_q16 += push->yaw_rate_rad_s_q16 / shares;
    total->x_m_q16 += push->x_m_q16 / shares;
    total->z_m_q16 += push->z_m_q16 / shares;
}

bool contact_is_near(const track_road *road, const contact_body *a, const contact_body *b)
{
    if (!within(road, a, b, CONTACT_REACH_M_Q16 + 2 * NEAR_M_Q16))
        return false;
    const contact_body *const bodies[2] = {a, b};
    const box shapes[2] = {box_of(a->yaw), box_of(b->yaw)};
    meeting met;
    return find_meeting(bodies, shapes, NEAR_M_Q16, &met);
}

contact_push contact_with_wall(const contact_body *body, const road_wall *wall)
{
    car_vector normal = {wall->normal_x_q14 * 4, wall->normal_z_q14 * 4};
    car_vector along = to_the_right(normal);
    box shape = box_of(body->yaw);
    int32_t half_m_q16;
    /* A barrier gives and spreads the blow: with the whole arm, any brush would be a spin. */
    int32_t arm_m_q16 = -dot(leading_point(&shape, opposite(normal), &half_m_q16), along) / 3;
    int32_t impulse = impulse_for(-speed_at_arm(body, normal, arm_m_q16), give_q16(arm_m_q16));
    int32_t friction = fixed_mul_q16(impulse, BARRIER_FRICTION_Q16);
    int32_t scrape = fixed_clamp(-dot(velocity_of(body), along), -friction, friction);
    car_vector kick = plus(times(normal, impulse), times(along, scrape));
    return (contact_push){kick.x, kick.z, spin_from(impulse, arm_m_q16), wall->push_x_m_q16,
                          wall->push_z_m_q16};
}
