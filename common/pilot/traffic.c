/* Following, passing and leaving room. */
#include "common/pilot/lane.h"
#include "common/pilot/pilot.h"

enum {
    LOOK_TICKS = 6,
    BRAKING_M_S2 = 7,
    /* Two cars in these lanes, one on each side, can take any bend together. */
    SIDE_BY_SIDE_LANE = LANE_EDGE * 2 / 5
};

#define SIGHT_M_Q16 FIXED_Q16(300, 1)
#define ALONGSIDE_M_Q16 FIXED_Q16(55, 10)  /* Between centres, along the road... */
#define IN_THE_WAY_M_Q16 FIXED_Q16(23, 10) /* ...and across it. */
#define BERTH_M_Q16 FIXED_Q16(29, 10)
#define WAKE_SIGHT_M_Q16 FIXED_Q16(80, 1)
#define PULL_OUT_M_Q16 FIXED_Q16(9, 1)
#define DRAFTING_M_S_Q16 FIXED_Q16(30, 1)
#define MIRROR_M_Q16 FIXED_Q16(25, 1)
#define HEADWAY_S_Q16 FIXED_Q16(18, 100)
#define MUCH_SLOWER_M_S_Q16 FIXED_Q16(10, 1)
#define CRAWLING_M_S_Q16 FIXED_Q16(4, 1)

typedef struct {
    const pilot_line *line;
    const racer *own;
    int32_t speed_m_s_q16;
    int32_t leftmost_lane, rightmost_lane; /* What the cars alongside leave free. */
    int32_t top_speed_m_s_q16;
    const pilot_rival *caught; /* The nearest car ahead that holds this one up. */
    int32_t caught_gap_m_q16;
    int32_t wake_lane, wake_gap_m_q16; /* Of the nearest car whose tow is worth having. */
} survey;

bool pilot_wants_to_look(const pilot *self)
{
    return self->ticks % LOOK_TICKS == 0;
}

/* The speed from which the car could still stay behind, were the rival to brake now. */
static int32_t following_speed_m_s_q16(int32_t gap_m_q16, int32_t own_m_s_q16,
                                       int32_t rival_m_s_q16)
{
    int32_t spare_m_q16 = gap_m_q16 - ALONGSIDE_M_Q16 - fixed_mul_q16(own_m_s_q16, HEADWAY_S_Q16);
    int32_t ahead_m_s_q16 = fixed_max(rival_m_s_q16, 0);
    int64_t squared = (int64_t)ahead_m_s_q16 * ahead_m_s_q16 +
                      (int64_t)spare_m_q16 * (2 * BRAKING_M_S2 * FIXED_ONE_Q16);
    return squared > 0 ? (int32_t)fixed_sqrt((uint64_t)squared) : 0;
}

static road_place place_of(const survey *seen, const pilot_rival *rival)
{
    return road_place_at(seen->line->road, rival->distance_m_q16, rival->offset_m_q16);
}

/* How far to that side (1 or -1) the lane must be to clear a rival. It may be past the edge. */
static int32_t clearing_lane(const survey *seen, const pilot_rival *rival, int32_t side)
{
    road_place beside = place_of(seen, rival);
    beside.offset_m_q16 += side * BERTH_M_Q16;
    int32_t lane = side * lane_through(seen->line, &beside);
    return rival->speed_m_s_q16 < CRAWLING_M_S_Q16 ? lane : fixed_max(lane, SIDE_BY_SIDE_LANE);
}

static void keep_to_one_side(survey *seen, const pilot_rival *rival, int32_t side)
{
    int32_t lane = fixed_min(clearing_lane(seen, rival, side), LANE_EDGE);
    if (side > 0)
        seen->leftmost_lane = fixed_max(seen->leftmost_lane, lane);
    else
        seen->rightmost_lane = fixed_min(seen->rightmost_lane, -lane);
}

static void hold_speed_to(survey *seen, int32_t speed_m_s_q16)
{
    seen->top_speed_m_s_q16 = fixed_min(seen->top_speed_m_s_q16, fixed_max(speed_m_s_q16, 0));
}

static void mind_car_alongside(survey *seen, const pilot_rival *rival, int32_t gap_m_q16)
{
    int32_t across_m_q16 = seen->own->place.offset_m_q16 - rival->offset_m_q16;
    if (gap_m_q16 < -2 * CAR_HALF_LENGTH_M_Q16 &&
        fixed_abs(across_m_q16) < 2 * CAR_HALF_WIDTH_M_Q16)
        return;
    keep_to_one_side(seen, rival, across_m_q16 >= 0 ? 1 : -1);
    /* Where two do not fit, the one behind gives way. */
    if (gap_m_q16 > 0 && fixed_abs(across_m_q16) < IN_THE_WAY_M_Q16)
        hold_speed_to(seen, rival->speed_m_s_q16 - CRAWLING_M_S_Q16 / 2);
}

/* Whether the rival gives a tow, and will not be braking for the next moment. */
static bool is_worth_drafting(const survey *seen, const pilot_rival *rival, int32_t gap_m_q16)
{
    const track_road *road = seen->line->road;
    const racer *own = seen->own;
    if (!racer_rules(own).slipstream || gap_m_q16 > WAKE_SIGHT_M_Q16 ||
        rival->speed_m_s_q16 < DRAFTING_M_S_Q16 || rival->kind != own->car.setup.kind ||
        seen->speed_m_s_q16 - rival->speed_m_s_q16 > MUCH_SLOWER_M_S_Q16 * 2 / 3)
        return false;
    road_place soon = road_place_at(
        road, road_advance(road, rival->distance_m_q16, rival->speed_m_s_q16 * 3 / 2), 0);
    return lane_speed_m_s_q8(seen->line, soon.sample, SIDE_BY_SIDE_LANE, own->car.setup) * 256 >
           seen->speed_m_s_q16;
}

/* The pilot stays in the rival's wake for as long as it can, and then pulls out with the speed that
 * it has gained. */
static void draft(survey *seen, const pilot *self, const pilot_rival *rival, int32_t gap_m_q16)
{
    road_place there = place_of(seen, rival);
    int32_t closing_m_s_q16 = fixed_max(seen->speed_m_s_q16 - rival->speed_m_s_q16, 0);
    int32_t spare_m_q16 = gap_m_q16 - PULL_OUT_M_Q16 - closing_m_s_q16 * 5 / 4;
    if (spare_m_q16 < (self->intent.passing ? ALONGSIDE_M_Q16 : 0)) {
        if (gap_m_q16 < seen->caught_gap_m_q16) {
            seen->caught = rival;
            seen->caught_gap_m_q16 = gap_m_q16;
        }
    } else if (gap_m_q16 < seen->wake_gap_m_q16) {
        seen->wake_lane =
            fixed_clamp(lane_through(seen->line, &there), -SIDE_BY_SIDE_LANE, SIDE_BY_SIDE_LANE);
        seen->wake_gap_m_q16 = gap_m_q16;
    }
    if (fixed_abs(seen->own->place.offset_m_q16 - rival->offset_m_q16) < IN_THE_WAY_M_Q16)
        hold_speed_to(seen, rival->speed_m_s_q16 + (gap_m_q16 - ALONGSIDE_M_Q16 * 5 / 4) * 3 / 2);
}

static void mind_car_ahead(survey *seen, const pilot *self, const pilot_rival *rival,
                           int32_t gap_m_q16)
{
    if (is_worth_drafting(seen, rival, gap_m_q16)) {
        draft(seen, self, rival, gap_m_q16);
        return;
    }
    /* Off the grid, a car that has begun to move is going faster by the time it could matter. */
    int32_t gaining_m_s_q16 =
        self->launch_ticks ? fixed_clamp(rival->speed_m_s_q16, 0, CRAWLING_M_S_Q16 / 2) : 0;
    int32_t following_m_s_q16 = following_speed_m_s_q16(gap_m_q16, seen->speed_m_s_q16,
                                                        rival->speed_m_s_q16 + gaining_m_s_q16);
    if (following_m_s_q16 > seen->speed_m_s_q16 + CRAWLING_M_S_Q16 * 2)
        return;
    /* Where this car will be by the time it gets there, if it keeps its lane and its error. */
    road_place there = place_of(seen, rival);
    const road_place *here = &seen->own->place;
    int32_t error_m_q16 = here->offset_m_q16 - lane_offset_m_q16(seen->line, here, self->lane);
    int32_t across_m_q16 = lane_offset_m_q16(seen->line, &there, self->lane) - there.offset_m_q16;
    bool in_the_way = fixed_abs(across_m_q16) < IN_THE_WAY_M_Q16 ||
                      fixed_abs(across_m_q16 + error_m_q16) < IN_THE_WAY_M_Q16;
    if (in_the_way)
        hold_speed_to(seen, following_m_s_q16);
    bool on_the_line =
        fixed_abs(lane_offset_m_q16(seen->line, &there, 0) - there.offset_m_q16) < BERTH_M_Q16;
    bool holds_up = following_m_s_q16 < seen->speed_m_s_q16 + CRAWLING_M_S_Q16 ||
                    rival->speed_m_s_q16 < seen->speed_m_s_q16 - MUCH_SLOWER_M_S_Q16;
    if ((in_the_way || on_the_line || self->intent.passing) && holds_up &&
        gap_m_q16 < seen->caught_gap_m_q16) {
        seen->caught = rival;
        seen->caught_gap_m_q16 = gap_m_q16;
    }
}

/* The pilot keeps to its own side of the road, and lifts once the faster car is alongside. */
static void let_faster_class_by(survey *seen, const pilot_rival *rival, int32_t gap_m_q16)
{
    const racer *own = seen->own;
    if (gap_m_q16 > 0 || gap_m_q16 < -MIRROR_M_Q16 || rival->speed_m_s_q16 < MUCH_SLOWER_M_S_Q16 ||
        car_specs[rival->kind].speed_class <= car_specs[own->car.setup.kind].speed_class)
        return;
    int32_t across_m_q16 = own->place.offset_m_q16 - rival->offset_m_q16;
    if (fixed_abs(across_m_q16) < CAR_HALF_WIDTH_M_Q16)
        return; /* It has not yet picked a side. */
    keep_to_one_side(seen, rival, across_m_q16 > 0 ? 1 : -1);
    if (gap_m_q16 > -ALONGSIDE_M_Q16 && fixed_abs(across_m_q16) >= IN_THE_WAY_M_Q16)
        hold_speed_to(seen, rival->speed_m_s_q16 - CRAWLING_M_S_Q16 / 2);
}

/* Leaving the line costs speed in bends, so a pass starts where the next second is flat out. */
static bool is_worth_passing(const survey *seen)
{
    const track_road *road = seen->line->road;
    const racer *own = seen->own;
    int32_t rival_m_s_q16 = fixed_max(seen->caught->speed_m_s_q16, 0);
    road_place soon =
        road_place_at(road, road_advance(road, seen->caught->distance_m_q16, rival_m_s_q16), 0);
    int32_t off_line_m_s_q8 =
        fixed_min(lane_speed_m_s_q8(seen->line, own->place.sample, LANE_EDGE, own->car.setup),
                  lane_speed_m_s_q8(seen->line, soon.sample, LANE_EDGE, own->car.setup));
    return off_line_m_s_q8 * 256 > rival_m_s_q16 + FIXED_ONE_Q16;
}

/* The side already chosen, else the nearer; 0 if the car fits on neither. */
static int32_t passing_side(const survey *seen, const pilot *self)
{
    int32_t right = clearing_lane(seen, seen->caught, 1),
            left = -clearing_lane(seen, seen->caught, -1);
    bool fits_right = right <= seen->rightmost_lane, fits_left = left >= seen->leftmost_lane;
    if (!fits_left || !fits_right)
        return fits_right - fits_left;
    if (self->intent.passing)
        return self->intent.passing;
    return right - self->lane <= self->lane - left ? 1 : -1;
}

void pilot_look(pilot *self, const pilot_line *line, const racer *own, const pilot_rival *rivals,
                size_t rival_count)
{
    survey seen = {.line = line,
                   .own = own,
                   .speed_m_s_q16 = racer_along_m_s_q16(own, line->road),
                   .leftmost_lane = -LANE_EDGE,
                   .rightmost_lane = LANE_EDGE,
                   .top_speed_m_s_q16 = CAR_MAX_SPEED_M_S_Q16,
                   .caught_gap_m_q16 = SIGHT_M_Q16,
                   .wake_gap_m_q16 = SIGHT_M_Q16};
    for (const pilot_rival *rival = rivals; rival < rivals + rival_count; rival++) {
        int32_t gap_m_q16 =
            road_gap_m_q16(line->road, own->place.distance_m_q16, rival->distance_m_q16);
        int32_t closing_m_s_q16 = seen.speed_m_s_q16 - rival->speed_m_s_q16;
        if (rival->kind != own->car.setup.kind)
            let_faster_class_by(&seen, rival, gap_m_q16);
        if (gap_m_q16 > ALONGSIDE_M_Q16 && gap_m_q16 < SIGHT_M_Q16)
            mind_car_ahead(&seen, self, rival, gap_m_q16);
        else if (gap_m_q16 <= ALONGSIDE_M_Q16 &&
                 gap_m_q16 > -ALONGSIDE_M_Q16 + fixed_min(closing_m_s_q16, 0))
            mind_car_alongside(&seen, rival, gap_m_q16);
    }

    bool launching =
        self->launch_ticks && seen.caught && seen.caught->speed_m_s_q16 > FIXED_ONE_Q16;
    int32_t passing =
        seen.caught && !launching && is_worth_passing(&seen) ? passing_side(&seen, self) : 0;
    if (passing)
        keep_to_one_side(&seen, seen.caught, passing);
    bool squeezed = seen.leftmost_lane > seen.rightmost_lane;
    self->intent =
        (pilot_intent){.lane = squeezed ? self->lane
                                        : fixed_clamp(self->launch_ticks ? self->lane
                                                      : passing          ? 0
                                                                         : seen.wake_lane,
                                                      seen.leftmost_lane, seen.rightmost_lane),
                       .top_speed_m_s_q16 = seen.top_speed_m_s_q16,
                       .passing = passing};
}

car_controls pilot_drive_in_field(pilot *self, const pilot_line *line, const race_field *field,
                                  uint32_t seat)
{
    const racer *own = &field->racers[seat];
    if (pilot_wants_to_look(self)) {
        pilot_rival rivals[FIELD_SEATS];
        size_t count = 0;
        for (uint32_t left = field->contact ? field->present & ~(1U << seat) : 0; left;) {
            const racer *other = &field->racers[field_next_seat(&left)];
            if (racer_is_solid(other))
                rivals[count++] =
                    (pilot_rival){other->place.distance_m_q16, other->place.offset_m_q16,
                                  racer_along_m_s_q16(other, line->road), other->car.setup.kind};
        }
        pilot_look(self, line, own, rivals, count);
    }
    return pilot_drive(self, line, own);
}
