#include "server/core/room/parts/guard.h"

#include "common/incidents/trace.h"
#include "common/math/angle.h"

enum {
    HOLD_TICKS = TICKS_PER_SECOND,
    PARKED_TICKS = 3 * TICKS_PER_SECOND / 2,
    LAUNCH_TICKS = 2 * TICKS_PER_SECOND, /* Everyone is parked at the start. */
    WAITING_TICKS_MAX = 8, /* In each, the model looks for a landing place 4 m further back. */
    PARKED_CM_S = 200,
    RACING_CM_S = 1500,
    RECOVERY_TICKS = 5 * TICKS_PER_SECOND,
    SIDEWAYS = ANGLE_QUARTER_TURN * 2 / 3,
    LENGTH_CM = 400,
    WIDTH_CM = 170,
    BRAKING_CM_S2 = 800,
    NUDGE_CM_S = 100 * CONDITION_HARMLESS_M_S_Q16 / FIXED_ONE_Q16,
    DROPPING_BACK_CM_S = 100,
    BRAKE = 200
};

void guard_hold(room_guard *guard, race_field *field, uint32_t seat, int32_t ticks)
{
    guard->held |= SEAT_BIT(seat);
    guard->cars[seat].held_until_ticks = ticks + HOLD_TICKS;
    field_set_intangible(field, seat, true);
}

static trace_moment moment_of(const race_field *field, uint32_t seat)
{
    return trace_moment_of(field->road, &field->racers[seat], &field->inputs[seat].controls);
}

static bool is_a_hazard(room_guard *guard, const race_field *field, uint32_t seat,
                        const trace_moment *now, int32_t ticks)
{
    int32_t *still_ticks = &guard->cars[seat].still_ticks;
    bool is_still = fixed_abs(now->along_cm_s) < PARKED_CM_S && ticks > LAUNCH_TICKS &&
                    !racer_is_in_pit_lane(&field->racers[seat]);
    *still_ticks = is_still ? fixed_min(*still_ticks + GUARD_REVIEW_TICKS, PARKED_TICKS) : 0;
    return *still_ticks == PARKED_TICKS || now->along_cm_s < -PARKED_CM_S ||
           fixed_abs(now->turn) > ANGLE_QUARTER_TURN ||
           (fixed_abs(now->turn) > SIDEWAYS && trace_slip(now) > SIDEWAYS / 2);
}

/* A slow car stays intangible for longer, because it would still be in everyone's way. */
static bool is_back_at_speed(const room_guard *guard, uint32_t seat, const trace_moment *now,
                             int32_t ticks)
{
    return ticks > guard->cars[seat].held_until_ticks +
                       (now->along_cm_s < RACING_CM_S ? RECOVERY_TICKS : 0);
}

static bool has_gone_far_wrong(int32_t *wrong_way_m_q16, const trace_moment *now)
{
    int32_t back_m_q16 =
        -now->along_cm_s * (FIXED_ONE_Q16 / 100) / (TICKS_PER_SECOND / GUARD_REVIEW_TICKS);
    *wrong_way_m_q16 = fixed_max(*wrong_way_m_q16 + back_m_q16, 0);
    if (*wrong_way_m_q16 < FIXED_Q16(GUARD_WRONG_WAY_M, 1))
        return false;
    *wrong_way_m_q16 = 0;
    return true;
}

uint32_t guard_review(room_guard *guard, race_field *field, uint32_t seats, int32_t ticks)
{
    uint32_t strays = 0;
    guard->held &= seats;
    FOR_EACH_SEAT (seat, seats) {
        trace_moment now = moment_of(field, seat);
        if (is_a_hazard(guard, field, seat, &now, ticks)) {
            guard_hold(guard, field, seat, ticks - HOLD_TICKS);
        } else if (guard->held & SEAT_BIT(seat) && is_back_at_speed(guard, seat, &now, ticks)) {
            guard->held &= ~SEAT_BIT(seat);
            field_set_intangible(field, seat, false);
        }
        if (has_gone_far_wrong(&guard->cars[seat].wrong_way_m_q16, &now))
            strays |= SEAT_BIT(seat);
    }
    return strays;
}

/* On a crowded road the model may never find a clear place for a reset. The car is intangible when
 * it lands, so it needs none. */
static void land_anyway(room_guard *guard, race_field *field, uint32_t seat)
{
    int32_t *waiting_ticks = &guard->cars[seat].waiting_ticks;
    *waiting_ticks = field->racers[seat].reset_ticks == 1 ? *waiting_ticks + 1 : 0;
    if (*waiting_ticks <= WAITING_TICKS_MAX)
        return;
    field_let_land(field, seat);
    *waiting_ticks = 0;
}

static void slow_by(race_field *field, uint32_t seat, int32_t by_cm_s)
{
    const car_state *car = &field->racers[seat].car;
    int32_t speed_cm_s = fixed_max(trace_cm(car_speed_m_s_q16(car)) + 1, by_cm_s);
    field_nudge(field, seat,
                (contact_push){.velocity_x_m_s_q16 =
                                   -fixed_mul_div(car->velocity_x_m_s_q16, by_cm_s, speed_cm_s),
                               .velocity_z_m_s_q16 =
                                   -fixed_mul_div(car->velocity_z_m_s_q16, by_cm_s, speed_cm_s)});
}

static int32_t stopping_cm(int32_t speed_cm_s, int32_t slowing_cm_s2)
{
    return speed_cm_s * speed_cm_s / (2 * slowing_cm_s2);
}

/* Stops an intangible car from passing through a solid one. Returns whether it must brake. If it is
 * too late to brake, the car is also pushed back, too gently for damage. The solid car feels
 * nothing. */
static bool stay_behind(race_field *field, uint32_t seat, uint32_t solid)
{
    bool must_brake = false;
    trace_moment own = moment_of(field, seat);
    FOR_EACH_SEAT (other, own.along_cm_s > 0 ? solid : 0) {
        trace_moment ahead = moment_of(field, other);
        int32_t gap_cm =
            trace_cm(road_gap_m_q16(field->road, own.distance_m_q16, ahead.distance_m_q16));
        int32_t closing_cm_s = own.along_cm_s - fixed_max(ahead.along_cm_s, 0);
        if (gap_cm <= 0 || fixed_abs(own.offset_cm - ahead.offset_cm) > WIDTH_CM ||
            closing_cm_s < -DROPPING_BACK_CM_S)
            continue;
        int32_t braking_cm = stopping_cm(closing_cm_s, BRAKING_CM_S2);
        /* It is braked only when close, because from further back it may still steer round. */
        must_brake |= gap_cm < LENGTH_CM + fixed_min(braking_cm, 2 * LENGTH_CM);
        if (closing_cm_s > 0 && braking_cm > gap_cm / 2 &&
            gap_cm < LENGTH_CM / 2 + stopping_cm(closing_cm_s, NUDGE_CM_S * TICKS_PER_SECOND)) {
            slow_by(field, seat, fixed_min(closing_cm_s, NUDGE_CM_S));
            return true;
        }
    }
    return must_brake;
}

uint32_t guard_keep_order(room_guard *guard, race_field *field, uint32_t seats, bool is_race,
                          car_controls controls[FIELD_SEATS])
{
    uint32_t solid = 0, braked = 0;
    FOR_EACH_SEAT (seat, seats)
        solid |= (uint32_t)racer_is_solid(&field->racers[seat]) << seat;
    FOR_EACH_SEAT (seat, seats & ~solid) {
        land_anyway(guard, field, seat);
        if (is_race && !racer_is_in_pit_lane(&field->racers[seat]) &&
            stay_behind(field, seat, solid)) {
            braked |= SEAT_BIT(seat);
            controls[seat].brake = (uint8_t)fixed_max(controls[seat].brake, BRAKE);
        }
    }
    return braked;
}
