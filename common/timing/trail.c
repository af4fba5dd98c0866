#include "common/timing/trail.h"

#include "common/car/car.h"
#include "common/math/fixed.h"

#define STEP_US (TRAIL_STEP_TICKS * 1000000 / TICKS_PER_SECOND)
/* For ground that the trail does not cover, such as the grid behind the pole. */
#define ASSUMED_M_S_Q8 (30 * 256)
#define LONGEST_ASSUMED_US 1500000000

/* 0 is the newest. */
static uint32_t mark_at(const leader_trail *trail, uint32_t age)
{
    return trail->marks_m_q8[(trail->next - 1 - age) % TRAIL_MARKS];
}

static int32_t beyond_m_q8(uint32_t a_m_q8, uint32_t b_m_q8)
{
    return (int32_t)(a_m_q8 - b_m_q8);
}

static void add_mark(leader_trail *trail, uint32_t at_m_q8)
{
    while (trail->count > 0 && beyond_m_q8(mark_at(trail, 0), at_m_q8) >= 0) {
        trail->count--;
        trail->next--;
    }
    trail->marks_m_q8[trail->next++ % TRAIL_MARKS] = at_m_q8;
    trail->count += trail->count < TRAIL_MARKS;
}

void trail_mark(leader_trail *trail, uint32_t before_m_q8, uint32_t now_m_q8)
{
    add_mark(trail, before_m_q8);
    add_mark(trail, now_m_q8);
    trail_move_front(trail, now_m_q8, 0);
}

void trail_move_front(leader_trail *trail, uint32_t now_m_q8, uint32_t ticks_since_mark)
{
    trail->front_m_q8 = now_m_q8;
    trail->front_ticks = ticks_since_mark;
}

static uint32_t share_us(int32_t whole_us, uint32_t near_m_q8, uint32_t far_m_q8, uint32_t at_m_q8)
{
    int32_t behind_m_q8 = beyond_m_q8(near_m_q8, at_m_q8);
    if (behind_m_q8 <= 0)
        return 0;
    return (uint32_t)fixed_mul_div(whole_us, behind_m_q8, beyond_m_q8(near_m_q8, far_m_q8));
}

uint32_t trail_lag_us(const leader_trail *trail, uint32_t at_m_q8)
{
    if (trail->count == 0)
        return 0;
    uint32_t front_us = trail->front_ticks * STEP_US / TRAIL_STEP_TICKS;
    if (beyond_m_q8(at_m_q8, mark_at(trail, 0)) >= 0)
        return share_us((int32_t)front_us, trail->front_m_q8, mark_at(trail, 0), at_m_q8);

    /* Finds the oldest mark that is beyond the spot. Most cars are near, so look there first. */
    uint32_t beyond = 0, passed = 1;
    for (; passed < trail->count && beyond_m_q8(mark_at(trail, passed), at_m_q8) > 0; passed *= 2)
        beyond = passed;
    passed = passed < trail->count ? passed : trail->count;
    while (passed - beyond > 1) {
        uint32_t middle = (beyond + passed) / 2;
        if (beyond_m_q8(mark_at(trail, middle), at_m_q8) > 0)
            beyond = middle;
        else
            passed = middle;
    }
    uint32_t near_m_q8 = mark_at(trail, beyond), near_us = front_us + beyond * STEP_US;
    if (passed < trail->count)
        return near_us + share_us(STEP_US, near_m_q8, mark_at(trail, passed), at_m_q8);
    int32_t assumed_us = fixed_mul_div(beyond_m_q8(near_m_q8, at_m_q8), 1000000, ASSUMED_M_S_Q8);
    return near_us + (uint32_t)fixed_min(assumed_us, LONGEST_ASSUMED_US);
}
