/* A racer as bytes and as a checksum. */
#include "common/car/engine.h"
#include "common/car/forces.h"
#include "common/math/bits.h"
#include "common/math/random.h"
#include "common/race/marshal.h"
#include "common/race/pit.h"

#include <string.h>

#define PLACE_SLACK_M_Q16 FIXED_Q16(8, 1)
#define MAX_SPLIT_MS ((1 << 24) - 1)
#define MAX_WAIT_TICKS 1023

/* The words of the format, in order, each with its least and greatest value. Stored proofs and old
 * clients rely on this list, whatever the struct holds and in whichever order. A CELL is a place's
 * sample and fraction as one word. */
/* clang-format off */
#define RACER_FORMAT(FIELD, CELL) \
    FIELD(car.x_m_q16, -INT32_MAX, INT32_MAX) \
    FIELD(car.z_m_q16, -INT32_MAX, INT32_MAX) \
    FIELD(car.velocity_x_m_s_q16, -CAR_MAX_SPEED_M_S_Q16, CAR_MAX_SPEED_M_S_Q16) \
    FIELD(car.velocity_z_m_s_q16, -CAR_MAX_SPEED_M_S_Q16, CAR_MAX_SPEED_M_S_Q16) \
    FIELD(car.yaw_q16, INT32_MIN, INT32_MAX) \
    FIELD(car.yaw_rate_rad_s_q16, -CAR_MAX_YAW_RATE_RAD_S_Q16, CAR_MAX_YAW_RATE_RAD_S_Q16) \
    FIELD(car.height_m_q16, 0, CAR_MAX_HEIGHT_M_Q16) \
    FIELD(car.climb_m_s_q16, -CAR_MAX_CLIMB_M_S_Q16, CAR_MAX_CLIMB_M_S_Q16) \
    FIELD(car.accel_x_m_s2_q8, -INT16_MAX, INT16_MAX) \
    FIELD(car.accel_z_m_s2_q8, -INT16_MAX, INT16_MAX) \
    FIELD(car.pitch_load_q8, -255 * FORCE_GRIP_UNIT, 255 * FORCE_GRIP_UNIT) \
    FIELD(car.skid_ticks[CAR_FRONT], 0, FORCE_SKID_TICKS) \
    FIELD(car.skid_ticks[CAR_REAR], 0, FORCE_SKID_TICKS) \
    FIELD(car.engine, CAR_ENGINE_OFF, CAR_CLUTCH_SLIPPING) \
    FIELD(car.revs_q8, 0, ENGINE_MAX_REVS_Q8) \
    FIELD(car.gear, CONTROL_REVERSE, CONTROL_TOP_GEAR) \
    FIELD(car.shift_ticks, 0, ENGINE_SHIFT_TICKS) \
    FIELD(car.steer, -CONTROL_MAX_STEER, CONTROL_MAX_STEER) \
    FIELD(car.braking, 0, 1) \
    FIELD(car.surface, CAR_ON_TARMAC, CAR_ON_GRASS) \
    FIELD(car.bump, 0, 7) \
    FIELD(car.random, INT32_MIN, INT32_MAX) \
    FIELD(car.setup.front_wing, 0, CAR_MAX_WING) \
    FIELD(car.setup.rear_wing, 0, CAR_MAX_WING) \
    FIELD(place.distance_m_q16, 0, INT32_MAX) \
    FIELD(place.offset_m_q16, -FIXED_Q16(255, 1), FIXED_Q16(255, 1)) \
    CELL(place, 0, (ROAD_MAX_SAMPLES << 16) - 1) \
    FIELD(flags, 0, RACER_ALL_FLAGS) \
    FIELD(start_ticks, 0, INT32_MAX) \
    FIELD(intangible_ticks, 0, MAX_WAIT_TICKS) \
    FIELD(reset_ticks, 0, MAX_WAIT_TICKS) \
    FIELD(backward_m_q16, 0, MARSHAL_WRONG_WAY_M_Q16) \
    FIELD(lap.completed, 0, MARSHAL_MAX_LAPS) \
    FIELD(lap.time_q12, 0, MARSHAL_MAX_TIME_Q12) \
    FIELD(lap.sector, 0, ROAD_SECTORS - 1) \
    FIELD(lap.split_ms[0], 0, MAX_SPLIT_MS) \
    FIELD(lap.split_ms[1], 0, MAX_SPLIT_MS) \
    FIELD(lap.laps_behind, 0, MARSHAL_MAX_LAPS) \
    FIELD(lap.faults, 0, LAP_ALL_FAULTS) \
    FIELD(lap.taint_ticks, 0, LAP_RUN_UP_TICKS + 1) \
    FIELD(excursion.progress_m_q16, -INT32_MAX, INT32_MAX) \
    FIELD(excursion.legal_m_q8, -MARSHAL_MAX_COUNT, MARSHAL_MAX_COUNT) \
    FIELD(excursion.driven_m_q8, 0, MARSHAL_MAX_COUNT) \
    FIELD(excursion.ticks, 0, MARSHAL_MAX_COUNT)

/* These follow, after a 1 bit, for any car but a Revs in classic racing. */
#define STRATEGY_FORMAT(FIELD) \
    FIELD(car.setup.kind, 0, CAR_KINDS - 1) \
    FIELD(condition.rules, 0, RULES_MAX_WORD) \
    FIELD(condition.tyres, TYRES_NONE, TYRES_HARD) \
    FIELD(condition.wear, 0, CONDITION_WHOLE) \
    FIELD(condition.fuel, 0, CONDITION_WHOLE) \
    FIELD(condition.damage[CAR_FRONT], 0, CONDITION_WHOLE) \
    FIELD(condition.damage[CAR_REAR], 0, CONDITION_WHOLE) \
    FIELD(condition.tyre_m_q8, 0, CONDITION_MAX_M_Q8) \
    FIELD(condition.tow, 0, TOW_STRONGEST) \
    FIELD(pit.phase, PIT_ON_TRACK, PIT_LEAVING) \
    FIELD(pit.box, 0, PIT_BOXES - 1) \
    FIELD(pit.order, 0, (1 << PIT_ORDER_BITS) - 1) \
    FIELD(pit.speed_m_s_q16, 0, CAR_MAX_SPEED_M_S_Q16) \
    FIELD(pit.aside_m_q16, -FIXED_Q16(127, 1), FIXED_Q16(127, 1)) \
    FIELD(pit.wait_ticks, 0, PIT_MAX_TICKS) \
    FIELD(pit.stopped_ticks, 0, PIT_MAX_TICKS) \
    FIELD(pit.lane_ticks, 0, PIT_MAX_TICKS) \
    FIELD(pit.stops, 0, PIT_MAX_STOPS) \
    FIELD(pit.stint_from_lap, 0, MARSHAL_MAX_LAPS)
/* clang-format on */

typedef struct {
    int32_t low, high;
} word_range;

/* A word is one bit if zero, and otherwise that bit and as many as its range needs. */
#define RANGE_OF(member, low, high) {low, high},
static const word_range ranges[] = {RACER_FORMAT(RANGE_OF, RANGE_OF) STRATEGY_FORMAT(RANGE_OF)};
#define RACER_WORDS (sizeof ranges / sizeof *ranges)

#define CLASSIC_WORDS (sizeof((word_range[]) { RACER_FORMAT(RANGE_OF, RANGE_OF) }) / sizeof *ranges)

static bool is_classic(const racer *self)
{
    return self->car.setup.kind == CAR_REVS && !self->condition.rules;
}

static void to_words(const racer *self, uint32_t words[RACER_WORDS])
{
#define PUT_FIELD(member, low, high) *words++ = (uint32_t)self->member;
#define PUT_CELL(member, low, high)                                                                \
    *words++ = (uint32_t)self->member.sample << 16 | self->member.fraction_q16;
    RACER_FORMAT(PUT_FIELD, PUT_CELL)
    if (is_classic(self))
        return;
    STRATEGY_FORMAT(PUT_FIELD)
}

static racer from_words(const uint32_t words[RACER_WORDS])
{
    racer made = {0};
#define TAKE_FIELD(member, low, high) made.member = (__typeof__(made.member))*words++;
#define TAKE_CELL(member, low, high)                                                               \
    made.member.sample = (uint16_t)(*words >> 16);                                                 \
    made.member.fraction_q16 = (uint16_t)*words++;
    RACER_FORMAT(TAKE_FIELD, TAKE_CELL)
    STRATEGY_FORMAT(TAKE_FIELD)
    made.car.setup = condition_trimmed(&made.condition, made.car.setup);
    return made;
}

static uint32_t span_of(const word_range *range)
{
    return (uint32_t)range->high - (uint32_t)range->low;
}

static uint32_t width_of(const word_range *range)
{
    return 32 - (uint32_t)fixed_leading_zeros(span_of(range));
}

/* A sum of terms that do not wait for each other, each one-to-one in its word. */
static OUT_OF_LINE uint32_t sum_of(const uint32_t *words, size_t count)
{
    uint32_t sum = 0;
    uint32_t salt = 0;
    for (size_t i = 0; i < count; i++) {
        salt += 0x9E3779B9U;
        uint32_t term = (words[i] ^ words[i] >> 15 ^ salt) * 0x85EBCA6BU;
        sum += term ^ term >> 13;
    }
    return sum;
}

uint32_t racer_checksum(const racer *self)
{
    uint32_t words[RACER_WORDS];
    to_words(self, words);
    return random_mix(is_classic(self) ? sum_of(words, CLASSIC_WORDS) : sum_of(words, RACER_WORDS));
}

size_t racer_write(const racer *self, uint8_t wire[RACER_MAX_WIRE_BYTES])
{
    uint32_t words[RACER_WORDS];
    to_words(self, words);
    bit_writer writer = bits_writer(wire, RACER_MAX_WIRE_BYTES);
    for (size_t i = 0; i < (is_classic(self) ? CLASSIC_WORDS : RACER_WORDS); i++) {
        if (i == CLASSIC_WORDS)
            bits_put(&writer, 1, 1);
        bits_put(&writer, words[i] != 0, 1);
        if (words[i] != 0)
            bits_put(&writer, words[i] - (uint32_t)ranges[i].low, width_of(&ranges[i]));
    }
    return bits_finish(&writer);
}

static bool is_on_road(const racer *self, const track_road *road)
{
    const road_place *place = &self->place;
    if (place->sample >= road->sample_count || place->distance_m_q16 >= road->length_m_q16)
        return false;
    int32_t into_cell_m_q16 = place->distance_m_q16 - place->sample * road->spacing_m_q16;
    int32_t barrier_m_q16 = road_barrier_m_q16(road, place, road_side_of(place));
    if (racer_is_in_pit_lane(self)) {
        int32_t into_lane_m_q16 =
            road_gap_m_q16(road, road->pit.entry_m_q16, place->distance_m_q16);
        if (!self->condition.rules || into_lane_m_q16 < 0 ||
            into_lane_m_q16 >= road->pit.length_m_q16)
            return false;
        barrier_m_q16 = fixed_max(barrier_m_q16, fixed_abs(road->pit.box_offset_m_q16));
    }
    if (into_cell_m_q16 < 0 || into_cell_m_q16 > road->spacing_m_q16 ||
        fixed_abs(place->offset_m_q16) > barrier_m_q16 + PLACE_SLACK_M_Q16)
        return false;
    road_point point = road_point_of(road, place);
    return fixed_length(fixed_saturate((int64_t)point.x_m_q16 - self->car.x_m_q16),
                        fixed_saturate((int64_t)point.z_m_q16 - self->car.z_m_q16)) <
           PLACE_SLACK_M_Q16;
}

/* A lap ranks only if its car is under no rule, so such a car must have no trim and no stop. */
static bool has_rules_in_secret(const racer *self)
{
    static const racer classic;
    return !self->condition.rules &&
           (memcmp(&self->condition, &classic.condition, sizeof classic.condition) != 0 ||
            memcmp(&self->pit, &classic.pit, sizeof classic.pit) != 0);
}

bool racer_read(racer *self, const track_road *road, const uint8_t *wire, size_t wire_bytes)
{
    uint32_t words[RACER_WORDS] = {0};
    bit_reader reader = bits_reader(wire, wire_bytes);
    for (size_t i = 0; i < RACER_WORDS; i++) {
        if (i == CLASSIC_WORDS && bits_at_end(&reader))
            break;
        if (i == CLASSIC_WORDS && !bits_get(&reader, 1))
            return false;
        if (!bits_get(&reader, 1))
            continue;
        uint32_t above_low = bits_get(&reader, width_of(&ranges[i]));
        if (above_low > span_of(&ranges[i]))
            return false;
        words[i] = above_low + (uint32_t)ranges[i].low;
    }
    racer found = from_words(words);
    if (!bits_at_end(&reader) || !is_on_road(&found, road) || has_rules_in_secret(&found))
        return false;
    *self = found;
    return true;
}
