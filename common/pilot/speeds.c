#include "common/pilot/speeds.h"

#include "common/car/ability.h"

enum {
    TOP_SPEED_M_S = 90,
    LEAST_SPEED_M_S = 5,
    /* The rest of the grip is left for corrections. */
    CORNERING_SHARE_Q8 = 232,
    BRAKING_SHARE_Q8 = 196,
    OFF_LINE_TIGHTENING_Q8 = 300
};

/* By whole metres a second. */
typedef struct {
    int32_t tightest_per_m_q24[TOP_SPEED_M_S + 1];
    int32_t braking_m_s2_q16[TOP_SPEED_M_S + 1];
    int32_t drag_m_s2_q16[TOP_SPEED_M_S + 1];
} ability;

static void tabulate(ability *can, int32_t wing)
{
    car_setup setup = CAR_WINGS(wing, wing);
    for (int32_t speed = LEAST_SPEED_M_S; speed <= TOP_SPEED_M_S; speed++) {
        int32_t speed_q16 = speed * FIXED_ONE_Q16;
        can->tightest_per_m_q24[speed] =
            car_grip_m_s2_q16(setup, speed_q16) * CORNERING_SHARE_Q8 / (speed * speed);
        can->braking_m_s2_q16[speed] =
            fixed_mul(car_braking_m_s2_q16(setup, speed_q16), BRAKING_SHARE_Q8, 8);
        can->drag_m_s2_q16[speed] = car_drag_m_s2_q16(setup, speed_q16);
    }
}

/* The fastest way round a bend, if that is under `speed_m_s_q8`. */
static int32_t held_to_bend_m_s_q8(const ability *can, int32_t bend_per_m_q24, int32_t speed_m_s_q8)
{
    const int32_t *tightest = can->tightest_per_m_q24;
    int32_t whole = fixed_min(speed_m_s_q8 >> 8, TOP_SPEED_M_S - 1);
    if (bend_per_m_q24 <= tightest[whole + 1])
        return fixed_min(speed_m_s_q8, TOP_SPEED_M_S * 256);
    while (tightest[whole] < bend_per_m_q24) {
        if (whole == LEAST_SPEED_M_S)
            return LEAST_SPEED_M_S * 256;
        whole--;
    }
    int32_t part_q8 =
        (tightest[whole] - bend_per_m_q24) * 256 / (tightest[whole] - tightest[whole + 1]);
    return fixed_min(speed_m_s_q8, whole * 256 + part_q8);
}

/* How fast the car may be one step before it must be down to `speed_m_s_q8`. */
static int32_t before_braking_m_s_q8(const ability *can, const road_sample *at,
                                     int32_t bend_per_m_q24, int32_t step_m_q8,
                                     int32_t speed_m_s_q8)
{
    int32_t whole = speed_m_s_q8 >> 8;
    int32_t cornering_q8 = bend_per_m_q24 / (can->tightest_per_m_q24[whole] >> 8);
    int32_t slowing_m_s2_q16 =
        fixed_mul(can->braking_m_s2_q16[whole], speeds_spare_grip_q8(cornering_q8), 8) +
        can->drag_m_s2_q16[whole] + speeds_climb_m_s2_q16(at);
    int32_t gain_m_s_q8 = (fixed_max(slowing_m_s2_q16, 0) >> 8) * step_m_q8 / speed_m_s_q8;
    /* The step is begun faster than it ends, so it takes less time than that assumed. */
    return speed_m_s_q8 + gain_m_s_q8 -
           gain_m_s_q8 * gain_m_s_q8 / (2 * speed_m_s_q8 + gain_m_s_q8);
}

static int32_t bend_per_m_q24(const road_sample *at, const line_node *node, line_plan plan)
{
    int32_t bend = fixed_abs(node->curvature_per_m_q24);
    if (plan == LINE_OFF_LINE)
        return fixed_max(bend, fixed_abs(at->curvature_per_m_q16) * OFF_LINE_TIGHTENING_Q8);
    return bend;
}

static void plan_backward(const track_road *road, line_node *nodes, line_plan plan, int32_t wing)
{
    ability can;
    tabulate(&can, wing);
    int32_t speed_m_s_q8 = TOP_SPEED_M_S * 256;
    /* The second time round carries the first bend's braking back over the start line. */
    for (int lap = 0; lap < 2; lap++) {
        for (uint32_t i = road->sample_count; i-- > 0;) {
            const road_sample *at = &road->samples[i];
            int32_t bend = bend_per_m_q24(at, &nodes[i], plan);
            speed_m_s_q8 = held_to_bend_m_s_q8(
                &can, bend,
                before_braking_m_s_q8(&can, at, bend, nodes[i].step_m_q8, speed_m_s_q8));
            if (nodes[i].speed_m_s_q8[plan] == speed_m_s_q8)
                return;
            nodes[i].speed_m_s_q8[plan] = (uint16_t)speed_m_s_q8;
        }
    }
}

void speeds_plan(const track_road *road, line_node *nodes)
{
    plan_backward(road, nodes, LINE_NO_WING, 0);
    plan_backward(road, nodes, LINE_HALF_WING, CAR_MAX_WING / 2);
    plan_backward(road, nodes, LINE_FULL_WING, CAR_MAX_WING);
    plan_backward(road, nodes, LINE_OFF_LINE, CAR_MAX_WING / 2);
}
