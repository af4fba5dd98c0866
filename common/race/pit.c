#include "common/race/pit.h"

#include "common/car/ability.h"
#include "common/math/angle.h"

#define ENTRY_BRAKING_M_S2 20
#define BOX_BRAKING_M_S2 12
#define PULLING_AWAY_M_S2 9
#define MERGING_TICKS (5 * TICKS_PER_SECOND)
#define SWERVE_M_Q16 FIXED_Q16(12, 1) /* Into a box, and out of it. */
#define HEADING_BASE_M_Q16 FIXED_Q16(1, 2)

void pit_watch_entry(racer *self, const track_road *road, int32_t from_m_q16, uint16_t radio,
                     racer_report *report)
{
    const pit_lane *lane = &road->pit;
    pit_order order = pit_order_of_word(radio >> TOW_BITS);
    self->pit.wait_ticks = self->intangible_ticks ? fixed_max(self->pit.wait_ticks - 1, 0) : 0;
    if (self->intangible_ticks == 0)
        self->pit.phase = PIT_ON_TRACK;
    if (order.call == PIT_STAY_OUT || lane->length_m_q16 == 0 || self->start_ticks > 0 ||
        self->reset_ticks > 0 || !rules_open_the_pits(racer_rules(self)))
        return;
    int32_t to_entry_m_q16 = road_gap_m_q16(road, from_m_q16, lane->entry_m_q16);
    int32_t moved_m_q16 = road_gap_m_q16(road, from_m_q16, self->place.distance_m_q16);
    if (to_entry_m_q16 <= 0 || to_entry_m_q16 > moved_m_q16)
        return;
    racer_pit *pit = &self->pit;
    pit->phase = order.call == PIT_STOP ? PIT_ARRIVING : PIT_LEAVING;
    pit->order = pit_order_word(order);
    pit->speed_m_s_q16 = fixed_clamp(racer_along_m_s_q16(self, road), 0, CAR_MAX_SPEED_M_S_Q16);
    pit->aside_m_q16 = self->place.offset_m_q16 - lane->entry_offset_m_q16;
    pit->lane_ticks = pit->stopped_ticks = 0;
    self->intangible_ticks = 1;
    self->condition.tow = 0;
    report->events |= RACER_PIT_ENTERED;
}

static int32_t box_m_q16(const racer_pit *pit, const pit_lane *lane)
{
    return lane->first_box_m_q16 + pit->box * lane->box_pitch_m_q16;
}

static bool is_a_stop(const racer_pit *pit)
{
    return pit_order_of_word(pit->order).call == PIT_STOP;
}

static int32_t next_speed_m_s_q16(const racer_pit *pit, const pit_lane *lane, int32_t into_m_q16)
{
    int32_t speed_m_s_q16 = pit->speed_m_s_q16, limit_m_s_q16 = lane->limit_m_s_q16;
    if (speed_m_s_q16 > limit_m_s_q16) {
        /* Harder than usual if that is what it takes to be at the limit by the end of the ramp. */
        int32_t ticks_left = fixed_max(lane->limit_m_q16 - into_m_q16, 0) /
                             ((speed_m_s_q16 + limit_m_s_q16) / (2 * TICKS_PER_SECOND));
        int32_t loss_m_s_q16 = fixed_max((speed_m_s_q16 - limit_m_s_q16) / fixed_max(ticks_left, 1),
                                         FIXED_Q16(ENTRY_BRAKING_M_S2, TICKS_PER_SECOND));
        return fixed_max(speed_m_s_q16 - loss_m_s_q16, limit_m_s_q16);
    }
    speed_m_s_q16 =
        fixed_min(speed_m_s_q16 + FIXED_Q16(PULLING_AWAY_M_S2, TICKS_PER_SECOND), limit_m_s_q16);
    if (pit->phase != PIT_ARRIVING)
        return speed_m_s_q16;
    uint32_t left_m_q16 = (uint32_t)fixed_max(box_m_q16(pit, lane) - into_m_q16, 0);
    return fixed_min(speed_m_s_q16,
                     (int32_t)fixed_sqrt((uint64_t)left_m_q16 * (2 * BOX_BRAKING_M_S2 << 16)));
}

static road_place place_in_lane(const racer_pit *pit, const track_road *road, int32_t into_m_q16)
{
    const pit_lane *lane = &road->pit;
    int32_t offset_m_q16 =
        pit_lane_offset_m_q16(lane, into_m_q16) +
        pit_lane_ease(pit->aside_m_q16, 0, into_m_q16, lane->limit_m_q16 * 2 / 3);
    if (is_a_stop(pit))
        offset_m_q16 += pit_lane_ease(lane->box_offset_m_q16 - lane->lane_offset_m_q16, 0,
                                      fixed_abs(into_m_q16 - box_m_q16(pit, lane)), SWERVE_M_Q16);
    return road_place_at(road, road_advance(road, lane->entry_m_q16, into_m_q16), offset_m_q16);
}

static int32_t within(int32_t value, int32_t limit)
{
    return fixed_clamp(value, -limit, limit);
}

/* Gives the car the motion and the engine that would have brought it there. */
static void carry_to(racer *self, const track_road *road, int32_t into_m_q16)
{
    car_state *car = &self->car;
    road_place behind = place_in_lane(&self->pit, road, into_m_q16 - HEADING_BASE_M_Q16);
    self->place = place_in_lane(&self->pit, road, into_m_q16);
    road_point from = road_point_of(road, &behind), to = road_point_of(road, &self->place);
    const int32_t speed_m_s_q16 = self->pit.speed_m_s_q16;
    const int32_t per_s_q16 = fixed_div_q16(speed_m_s_q16, HEADING_BASE_M_Q16);
    const int32_t east_m_q16 = to.x_m_q16 - from.x_m_q16, north_m_q16 = to.z_m_q16 - from.z_m_q16;
    int32_t gear = car_best_gear(car->setup, speed_m_s_q16);
    *car = (car_state){
        .x_m_q16 = to.x_m_q16,
        .z_m_q16 = to.z_m_q16,
        .velocity_x_m_s_q16 = within(fixed_mul_q16(east_m_q16, per_s_q16), CAR_MAX_SPEED_M_S_Q16),
        .velocity_z_m_s_q16 = within(fixed_mul_q16(north_m_q16, per_s_q16), CAR_MAX_SPEED_M_S_Q16),
        .yaw_q16 = (uint32_t)angle_of(east_m_q16, north_m_q16) << 16,
        .engine = CAR_ENGINE_ON,
        .revs_q8 = fixed_max(car_revs_at(car->setup, gear, speed_m_s_q16), CAR_IDLE_REVS) << 8,
        .gear = gear,
        .random = car->random,
        .setup = car->setup};
}

/* It stays intangible until the field finds it clear. A client cannot foresee when that will be, so
 * for a while it is not slowed as other intangible cars are. */
static void hand_back(racer *self, racer_report *report)
{
    racer_pit *pit = &self->pit;
    pit->phase = PIT_MERGING;
    pit->wait_ticks = MERGING_TICKS;
    pit->speed_m_s_q16 = pit->aside_m_q16 = 0;
    if (!is_a_stop(pit)) {
        report->events |= RACER_DROVE_THROUGH;
        return;
    }
    pit->stops = fixed_min(pit->stops + 1, PIT_MAX_STOPS);
    pit->stint_from_lap = self->lap.completed;
    report->events |= RACER_PIT_STOP_DONE;
}

OUT_OF_LINE void pit_step(racer *self, const track_road *road, racer_report *report)
{
    const pit_lane *lane = &road->pit;
    racer_pit *pit = &self->pit;
    pit->lane_ticks = fixed_min(pit->lane_ticks + 1, PIT_MAX_TICKS);
    if (pit->phase == PIT_STOPPED) {
        pit->wait_ticks = fixed_max(pit->wait_ticks - 1, 0);
        pit->phase = pit->wait_ticks ? PIT_STOPPED : PIT_LEAVING;
        return;
    }
    int32_t into_m_q16 = road_gap_m_q16(road, lane->entry_m_q16, self->place.distance_m_q16);
    int32_t before_m_s_q16 = pit->speed_m_s_q16;
    pit->speed_m_s_q16 = next_speed_m_s_q16(pit, lane, into_m_q16);
    into_m_q16 += pit->speed_m_s_q16 / TICKS_PER_SECOND;
    if (pit->phase == PIT_ARRIVING && into_m_q16 >= box_m_q16(pit, lane)) {
        pit->phase = PIT_STOPPED;
        pit->speed_m_s_q16 = 0;
        pit->stopped_ticks = pit->wait_ticks =
            condition_service(&self->condition, pit_order_of_word(pit->order));
    }
    carry_to(self, road, into_m_q16);
    self->car.braking = pit->speed_m_s_q16 < before_m_s_q16;
    if (into_m_q16 >= lane->length_m_q16 && pit->phase == PIT_LEAVING)
        hand_back(self, report);
}
