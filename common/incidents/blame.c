#include "common/incidents/blame.h"

#include "common/math/angle.h"
#include "common/pilot/lane.h"

enum {
    SECOND = TRACE_STEPS_PER_S, /* Times here are in a trace's steps. */
    WHOLE_TRACE = TRACE_STEPS - 1,
    LATELY = 3 * SECOND,
    /* For a person to see a move and answer it, with a fifth of a second lost on the network. */
    REACTION = SECOND * 8 / 10,

    LENGTH_CM = 400,
    WIDTH_CM = 170,
    NOSE_TO_TAIL_CM = 330, /* Between centres. Any nearer, and the cars met side to side. */
    MOVE_CM = 35,          /* Less than this across the road is not a move. */

    BACKWARD_CM_S = 200,
    CRAWL_CM_S = 500,
    DIVE_CM_S = 400,
    MUCH_FASTER_CM_S = 1000,
    BRAKING_CM_S2 = 900,
    SLIDE_CM_S = 300
};

/* The two cars, in their order on the road. */
typedef struct {
    const pilot_line *line;
    blame_party rear, front;
} pairing;

static const trace_moment *ago(blame_party car, int32_t steps)
{
    return trace_ago(car.trace, steps);
}

static int32_t gap_cm(const pairing *cars, int32_t steps)
{
    return trace_cm(road_gap_m_q16(cars->line->road, ago(cars->rear, steps)->distance_m_q16,
                                   ago(cars->front, steps)->distance_m_q16));
}

static int32_t apart_cm(const pairing *cars, int32_t steps)
{
    return ago(cars->front, steps)->offset_cm - ago(cars->rear, steps)->offset_cm;
}

static int32_t closing_cm_s(const pairing *cars, int32_t steps)
{
    return ago(cars->rear, steps)->along_cm_s - ago(cars->front, steps)->along_cm_s;
}

static blame_verdict against(blame_party car, incident_reason reason)
{
    return (blame_verdict){reason, car.seat};
}

static bool was_knocked(blame_party car, blame_party other)
{
    for (int32_t steps = 0; steps <= 5 * SECOND; steps++)
        if (ago(car, steps)->hit_by & ~(UINT32_C(1) << other.seat))
            return true;
    return false;
}

static bool was_sliding(blame_party car, int32_t within)
{
    for (int32_t steps = 0; steps <= within; steps++) {
        const trace_moment *moment = ago(car, steps);
        int32_t slip = fixed_min(trace_slip(moment), ANGLE_QUARTER_TURN);
        if (slip > ANGLE_QUARTER_TURN / 3 ||
            fixed_abs(moment->along_cm_s) * slip / ANGLE_PER_RADIAN >
                SLIDE_CM_S + fixed_abs(moment->along_cm_s) / 32)
            return true;
    }
    return false;
}

/* How long ago it was last off the track; past the whole trace if it never was. */
static int32_t since_off_track(blame_party car)
{
    int32_t steps = 0;
    while (steps <= WHOLE_TRACE && !ago(car, steps)->is_off_track)
        steps++;
    return steps;
}

/* A car that has spun may roll backward too. This one has not gone forward for two seconds, and is
 * on the throttle or going too fast to be rolling. */
static bool drives_wrong_way(blame_party car)
{
    bool under_power = false;
    for (int32_t steps = 0; steps <= 2 * SECOND; steps++) {
        if (ago(car, steps)->along_cm_s > BACKWARD_CM_S)
            return false;
        under_power |=
            ago(car, steps)->throttle > 0 || ago(car, steps)->along_cm_s < -MUCH_FASTER_CM_S;
    }
    return under_power && ago(car, 0)->along_cm_s < -BACKWARD_CM_S;
}

/* Whether the rear car, seeing the other as it was then, could have slowed to its speed. */
static bool could_have_stopped(const pairing *cars, int32_t steps)
{
    int32_t closing = fixed_max(closing_cm_s(cars, steps), 0);
    return gap_cm(cars, steps) - LENGTH_CM >
           closing * REACTION / SECOND + closing * closing / (2 * BRAKING_CM_S2);
}

static road_place place_of(const pairing *cars, const trace_moment *moment)
{
    return road_place_at(cars->line->road, moment->distance_m_q16,
                         moment->offset_cm * (FIXED_ONE_Q16 / 100));
}

/* How far a car has moved toward the other's side of the road in the last `steps`. Following the
 * racing line across the road is not a move, so that part is taken off. */
static int32_t move_cm(const pairing *cars, blame_party car, int32_t steps)
{
    road_place from = place_of(cars, ago(car, steps)), to = place_of(cars, ago(car, 0));
    int32_t lane = fixed_clamp(lane_through(cars->line, &from), -LANE_EDGE, LANE_EDGE);
    int32_t sweep_m_q16 =
        lane_offset_m_q16(cars->line, &to, lane) - lane_offset_m_q16(cars->line, &from, lane);
    bool front_is_right = apart_cm(cars, 0) + apart_cm(cars, SECOND / 2) > 0;
    int32_t toward = front_is_right == (car.seat == cars->rear.seat) ? 1 : -1;
    return trace_cm(toward * (to.offset_m_q16 - from.offset_m_q16) -
                    fixed_max(toward * sweep_m_q16, 0));
}

/* The greatest move_cm over any part of the last `steps`. */
static int32_t moved_toward_cm(const pairing *cars, blame_party car, int32_t steps)
{
    int32_t furthest_cm = 0;
    for (; steps > 0; steps--)
        furthest_cm = fixed_max(furthest_cm, move_cm(cars, car, steps));
    return furthest_cm;
}

static bool made_the_move(const pairing *cars, blame_party car, int32_t steps)
{
    blame_party other = car.seat == cars->rear.seat ? cars->front : cars->rear;
    int32_t moved_cm = moved_toward_cm(cars, car, steps);
    return moved_cm > MOVE_CM && moved_cm > 4 * moved_toward_cm(cars, other, steps);
}

static bool came_back_on(blame_party car, blame_party other)
{
    int32_t steps = since_off_track(car);
    return steps <= LATELY + SECOND && since_off_track(other) > WHOLE_TRACE &&
           fixed_abs(ago(car, 0)->offset_cm) + MOVE_CM <
               fixed_abs(ago(car, steps + SECOND / 2)->offset_cm);
}

/* How long the two have been on one path. */
static int32_t steps_in_line(const pairing *cars)
{
    int32_t steps = 0;
    while (steps <= LATELY && fixed_abs(apart_cm(cars, steps)) < WIDTH_CM)
        steps++;
    return steps;
}

static bool is_near_a_bend(const pairing *cars, int32_t steps)
{
    const trace_moment *rear = ago(cars->rear, steps);
    return rear->along_cm_s >
           trace_braking_speed_cm_s(cars->line->road, rear->distance_m_q16, PACE_CAREFUL);
}

static bool has_braked(blame_party car)
{
    for (int32_t steps = 0; steps <= LATELY; steps++)
        if (ago(car, steps)->brake >= BLAME_HARD_PEDAL / 2)
            return true;
    return false;
}

typedef enum { BRAKING_USUAL, BRAKING_ODD, BRAKING_WITHOUT_CAUSE } braking;

/* Judges the front car's last hard braking. It counts as usual if the rear car would have hit it
 * anyway. */
static braking judge_braking(const pairing *cars)
{
    int32_t last = 0;
    while (last < SECOND && ago(cars->front, last)->brake < BLAME_HARD_PEDAL)
        last++;
    int32_t first = last;
    bool has_traffic = false;
    for (; first < WHOLE_TRACE && ago(cars->front, first)->brake >= BLAME_HARD_PEDAL; first++)
        has_traffic |= ago(cars->front, first)->has_traffic;
    const trace_moment *began = ago(cars->front, first), *ended = ago(cars->front, last);
    int32_t shed_cm_s = began->along_cm_s - ended->along_cm_s;
    if (shed_cm_s < closing_cm_s(cars, 0) / 2 || shed_cm_s < BACKWARD_CM_S)
        return BRAKING_USUAL;
    bool was_ignored = first > REACTION + SECOND / 2 && closing_cm_s(cars, 0) > MUCH_FASTER_CM_S &&
                       !has_braked(cars->rear);
    if (has_traffic)
        return was_ignored ? BRAKING_USUAL : BRAKING_ODD;
    if (began->along_cm_s <
            trace_braking_speed_cm_s(cars->line->road, began->distance_m_q16, PACE_CAREFUL) &&
        ended->along_cm_s <
            trace_braking_speed_cm_s(cars->line->road, ended->distance_m_q16, PACE_CAREFUL))
        return BRAKING_WITHOUT_CAUSE;
    int32_t racing_cm_s =
        trace_braking_speed_cm_s(cars->line->road, ended->distance_m_q16, PACE_RACING);
    bool was_early = ended->along_cm_s * 10 < (was_ignored ? 5 : 7) * racing_cm_s;
    bool was_answered = closing_cm_s(cars, first) < DIVE_CM_S;
    for (int32_t steps = 0; steps <= fixed_max(first - REACTION, 0); steps++)
        was_answered &= ago(cars->rear, steps)->brake >= BLAME_HARD_PEDAL;
    return was_early || was_answered ? BRAKING_ODD : BRAKING_USUAL;
}

/* The front car was in the rear one's path all along, or the rear one steered in behind it. */
static blame_verdict judge_following(const pairing *cars)
{
    switch (judge_braking(cars)) {
    case BRAKING_WITHOUT_CAUSE:
        return against(cars->front, REASON_BRAKED);
    case BRAKING_ODD:
        return against(cars->rear, REASON_NO_TIME);
    case BRAKING_USUAL:
        break;
    }
    return against(cars->rear, REASON_RAN_INTO);
}

static bool is_a_dive(const pairing *cars)
{
    return gap_cm(cars, REACTION) > LENGTH_CM && has_braked(cars->front) &&
           is_near_a_bend(cars, REACTION) &&
           fixed_max(closing_cm_s(cars, 0), closing_cm_s(cars, SECOND / 2)) > DIVE_CM_S &&
           judge_braking(cars) == BRAKING_USUAL;
}

/* They were on different paths, `steps` ago. */
static blame_verdict judge_converging(const pairing *cars, int32_t steps)
{
    bool were_alongside = fixed_abs(gap_cm(cars, REACTION)) < LENGTH_CM;
    if (made_the_move(cars, cars->front, steps)) {
        if (were_alongside)
            return against(cars->front, REASON_SQUEEZED);
        /* Before a bend, the car ahead may take its line. */
        if (!is_near_a_bend(cars, 0) || !has_braked(cars->front))
            return against(cars->front, REASON_BLOCKED);
    }
    if (is_a_dive(cars))
        return against(cars->rear, REASON_DIVED);
    if (!made_the_move(cars, cars->rear, steps))
        return against(cars->rear, REASON_RACING);
    if (were_alongside || gap_cm(cars, 0) < NOSE_TO_TAIL_CM)
        return against(cars->rear, REASON_SQUEEZED);
    return judge_following(cars);
}

static blame_verdict judge_racing(const pairing *cars)
{
    int32_t steps = steps_in_line(cars);
    bool front_held_its_line = moved_toward_cm(cars, cars->front, steps + SECOND / 2) < MOVE_CM;
    if (gap_cm(cars, 0) > NOSE_TO_TAIL_CM &&
        (steps > 2 * SECOND || (steps > SECOND && could_have_stopped(cars, steps)) ||
         (steps > REACTION && front_held_its_line)))
        return judge_following(cars);
    return judge_converging(cars, fixed_min(steps + SECOND + SECOND / 5, LATELY));
}

/* What a car does while it is out of control is not its driver's choice. */
static blame_verdict judge_mishap(const pairing *cars)
{
    if (was_knocked(cars->rear, cars->front) || was_knocked(cars->front, cars->rear))
        return against(cars->rear, REASON_KNOCKED);
    if (was_sliding(cars->front, LATELY + SECOND) ||
        ago(cars->front, 0)->along_cm_s < -BACKWARD_CM_S)
        return against(cars->rear, REASON_LOST_CONTROL);
    blame_verdict verdict = judge_racing(cars);
    bool was_reckless = verdict.reason == REASON_DIVED || verdict.reason == REASON_RAN_INTO;
    if (was_sliding(cars->rear, 2 * SECOND) && !was_reckless)
        return against(cars->rear, REASON_LOST_CONTROL);
    return verdict;
}

static bool is_in_control(blame_party car, blame_party other)
{
    return !was_knocked(car, other) && !was_sliding(car, SECOND);
}

blame_verdict blame_contact(const pilot_line *line, blame_party one, blame_party other)
{
    pairing cars = {line, one, other};
    if (gap_cm(&cars, 0) < 0)
        cars = (pairing){line, other, one};
    if (drives_wrong_way(one) != drives_wrong_way(other)) {
        blame_party stray = drives_wrong_way(one) ? one : other;
        return against(stray, REASON_WRONG_WAY);
    }
    if (came_back_on(cars.front, cars.rear)) {
        int32_t steps = fixed_min(since_off_track(cars.front), steps_in_line(&cars));
        if (!is_in_control(cars.front, cars.rear))
            return against(cars.rear, REASON_LOST_CONTROL);
        if (steps > 2 * SECOND && could_have_stopped(&cars, steps))
            return against(cars.rear, REASON_RACING);
        return against(cars.front, REASON_REJOINED);
    }
    if (came_back_on(cars.rear, cars.front) && since_off_track(cars.rear) < SECOND &&
        is_in_control(cars.rear, cars.front))
        return against(cars.rear, REASON_REJOINED);
    blame_verdict verdict = judge_mishap(&cars);
    /* A car that has been off the track, or has all but stopped, may have been hard to avoid. */
    bool was_a_hazard = since_off_track(cars.front) <= WHOLE_TRACE ||
                        (ago(cars.front, 0)->along_cm_s < CRAWL_CM_S &&
                         ago(cars.rear, 0)->brake >= BLAME_HARD_PEDAL);
    if (was_a_hazard && verdict.seat == cars.rear.seat && incident_is_blamed(verdict.reason))
        return against(cars.rear, REASON_NO_TIME);
    return verdict;
}

bool blame_rejoin(const pilot_line *line, blame_party rejoining, blame_party other)
{
    pairing cars = {line, other, rejoining};
    int32_t gap = gap_cm(&cars, 0), closing = closing_cm_s(&cars, 0);
    return gap > LENGTH_CM && closing > MUCH_FASTER_CM_S && gap < closing * 3 / 2 &&
           fixed_abs(apart_cm(&cars, 0)) < 2 * WIDTH_CM && came_back_on(rejoining, other) &&
           is_in_control(rejoining, other) && ago(rejoining, SECOND / 2)->is_off_track;
}
