#include "common/track/course.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"
#include "common/track/piece.h"

#include <string.h>

#define FORMAT_VERSION 1
#define FLAG_HEIGHT 1
/* So that any two positions can be subtracted in Q16. */
#define MAX_COORDINATE_M_Q8 (16000 * 256)
#define MAX_CHORD_ANGLE (65536 / 6)

/* Little-endian. The header is followed by the knots, and then each profile's stations. */
enum {
    AT_VERSION = 0,
    AT_FLAGS = 1,
    AT_KNOT_COUNT = 2,
    AT_STATION_COUNTS = 4,
    AT_FIRST_X = 12,
    AT_FIRST_Y = 16,
    AT_FIRST_Z = 20,
    HEADER_BYTES = 24
};
enum {
    KNOT_HEADING = 0,
    KNOT_HANDLES = 2,
    KNOT_STEP_X = 4,
    KNOT_STEP_Z = 6,
    LEVEL_KNOT_BYTES = 8,
    KNOT_STEP_Y = 8,
    KNOT_SLOPE = 10,
    KNOT_BYTES = 12
};

static uint16_t get_16(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static int32_t get_32(const uint8_t *at)
{
    return (int32_t)(get_16(at) | (uint32_t)get_16(at + 2) << 16);
}

static void put_16(uint8_t *at, int32_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static void put_32(uint8_t *at, int32_t value)
{
    put_16(at, value);
    put_16(at + 2, value >> 16);
}

static size_t knot_offset(bool has_height, uint32_t index)
{
    return HEADER_BYTES + (size_t)index * (has_height ? KNOT_BYTES : LEVEL_KNOT_BYTES);
}

static void read_direction(const course *source, uint32_t index, course_knot *knot)
{
    const uint8_t *at = source->wire + knot_offset(source->has_height, index);
    knot->heading = get_16(at + KNOT_HEADING);
    knot->slope_q14 = (int16_t)(source->has_height ? get_16(at + KNOT_SLOPE) : 0);
    memcpy(knot->handle_q9, at + KNOT_HANDLES, sizeof knot->handle_q9);
}

course_knot course_first_knot(const course *source)
{
    course_knot knot = {.x_m_q8 = get_32(source->wire + AT_FIRST_X),
                        .y_m_q8 = get_32(source->wire + AT_FIRST_Y),
                        .z_m_q8 = get_32(source->wire + AT_FIRST_Z)};
    read_direction(source, 0, &knot);
    return knot;
}

void course_next_knot(const course *source, uint32_t index, course_knot *knot)
{
    const uint8_t *at = source->wire + knot_offset(source->has_height, index);
    knot->x_m_q8 += (int16_t)get_16(at + KNOT_STEP_X);
    knot->z_m_q8 += (int16_t)get_16(at + KNOT_STEP_Z);
    if (source->has_height)
        knot->y_m_q8 += (int16_t)get_16(at + KNOT_STEP_Y);
    read_direction(source, index + 1 == source->knot_count ? 0 : index + 1, knot);
}

static const char *read_layout(course *out, const uint8_t *wire, size_t wire_bytes)
{
    if (wire_bytes < HEADER_BYTES || wire_bytes > COURSE_MAX_WIRE_BYTES)
        return "the course has an impossible size";
    if (wire[AT_VERSION] != FORMAT_VERSION || (wire[AT_FLAGS] & ~FLAG_HEIGHT))
        return "the course is in an unknown format";
    *out = (course){.wire = wire,
                    .wire_bytes = (uint32_t)wire_bytes,
                    .knot_count = get_16(wire + AT_KNOT_COUNT),
                    .has_height = wire[AT_FLAGS] & FLAG_HEIGHT};
    if (out->knot_count == 0)
        return "the course has no pieces";
    if (out->knot_count > COURSE_MAX_KNOTS)
        return "the course has too many pieces";
    size_t used = knot_offset(out->has_height, out->knot_count);
    for (size_t id = 0; id < COURSE_PROFILES; id++) {
        uint32_t count = get_16(wire + AT_STATION_COUNTS + 2 * id);
        if (used > wire_bytes)
            break;
        out->profiles[id] = (course_profile){(const course_station *)(wire + used), count};
        used += count * sizeof(course_station);
    }
    return used == wire_bytes ? NULL : "the course's size does not match its contents";
}

static bool is_in_the_world(const course_knot *knot)
{
    return fixed_magnitude(knot->x_m_q8) <= MAX_COORDINATE_M_Q8 &&
           fixed_magnitude(knot->y_m_q8) <= MAX_COORDINATE_M_Q8 &&
           fixed_magnitude(knot->z_m_q8) <= MAX_COORDINATE_M_Q8;
}

/* What passes has no cusp and no loop, and stays inside the GTE's range. */
static const char *check_chord(const course_knot *from, const course_knot *to)
{
    int32_t x_m_q8 = to->x_m_q8 - from->x_m_q8, z_m_q8 = to->z_m_q8 - from->z_m_q8;
    int32_t chord_m_q8 = fixed_length(x_m_q8, z_m_q8);
    uint16_t heading = angle_of(x_m_q8, z_m_q8);
    if (chord_m_q8 < COURSE_MIN_CHORD_M * 256 || chord_m_q8 > COURSE_MAX_CHORD_M * 256)
        return "a piece of the course is too short or too long";
    if (fixed_abs(angle_turn(heading, from->heading)) > MAX_CHORD_ANGLE ||
        fixed_abs(angle_turn(heading, to->heading)) > MAX_CHORD_ANGLE ||
        from->handle_q9[0] < COURSE_MIN_HANDLE_Q9 || from->handle_q9[1] < COURSE_MIN_HANDLE_Q9)
        return "a piece of the course has a kink";
    if (fixed_abs(from->slope_q14) > COURSE_MAX_SLOPE_Q14 ||
        fixed_abs(to->slope_q14) > COURSE_MAX_SLOPE_Q14 ||
        fixed_abs(to->y_m_q8 - from->y_m_q8) > fixed_mul(chord_m_q8, COURSE_MAX_SLOPE_Q14, 14))
        return "the course is too steep";
    return NULL;
}

static bool bends_too_tightly(const course_piece *piece)
{
    gte_vector last, next;
    gte_cubic_derivative(piece->points_m_q9, 0, &last);
    for (int32_t step = 0; step < PIECE_STEPS; step++, last = next) {
        gte_cubic_derivative(piece->points_m_q9, (step + 1) * PIECE_STEP_T, &next);
        /* The turn's tangent, across over along, is held to the step's length over the radius. */
        int32_t across = fixed_abs(fixed_dot(last.z, -last.x, next.x, next.z, 0));
        int32_t along = fixed_dot(last.x, last.z, next.x, next.z, 0);
        if ((int64_t)across * COURSE_MIN_RADIUS_M * FIXED_ONE_Q16 >=
            (int64_t)along * piece->step_m_q16[step])
            return true;
    }
    return false;
}

static const char *check_chain(course *out)
{
    const course_knot first = course_first_knot(out);
    course_knot from = first, to = first;
    for (uint32_t index = 0; index < out->knot_count; index++, from = to) {
        if (!is_in_the_world(&from))
            return "the course is too far from the origin";
        course_next_knot(out, index, &to);
        const char *fault = check_chord(&from, &to);
        if (fault)
            return fault;
        course_piece piece;
        piece_between(&from, &to, &piece);
        if (bends_too_tightly(&piece))
            return "the course has a bend too tight to drive";
        out->length_m_q16 += piece.length_m_q16;
        if (out->length_m_q16 > COURSE_MAX_LENGTH_M * FIXED_ONE_Q16)
            return "the course is longer than 30 km";
    }
    if (to.x_m_q8 != first.x_m_q8 || to.y_m_q8 != first.y_m_q8 || to.z_m_q8 != first.z_m_q8)
        return "the course does not close";
    if (out->length_m_q16 < COURSE_MIN_LENGTH_M * FIXED_ONE_Q16)
        return "the course is shorter than 200 m";
    return NULL;
}

static const char *check_profile(const course_profile *profile, uint8_t least_m_q3,
                                 int32_t length_m)
{
    if (profile->count == 0)
        return "the course has no width";
    int32_t at_m = 0;
    for (uint32_t index = 0; index < profile->count; index++) {
        const course_station *station = &profile->stations[index];
        if (station->value_m_q3 < least_m_q3)
            return "the course is too narrow";
        if (station->step_m == 0 || at_m >= length_m)
            return "the course's widths do not fit its length";
        at_m += station->step_m;
    }
    return NULL;
}

bool course_decode(course *out, const uint8_t *wire, size_t wire_bytes, const char **why)
{
    const char *fault = read_layout(out, wire, wire_bytes);
    if (!fault)
        fault = check_chain(out);
    for (int id = 0; id < COURSE_PROFILES && !fault; id++) {
        uint8_t least = id < COURSE_RUNOFF_LEFT ? COURSE_MIN_WIDTH_M_Q3 : COURSE_MIN_RUNOFF_M_Q3;
        fault = check_profile(&out->profiles[id], least, out->length_m_q16 >> 16);
    }
    if (fault)
        *why = fault;
    return !fault;
}

size_t course_encode(const course_knot *knots, uint32_t knot_count,
                     const course_profile profiles[COURSE_PROFILES],
                     uint8_t wire[COURSE_MAX_WIRE_BYTES])
{
    if (knot_count == 0 || knot_count > COURSE_MAX_KNOTS)
        return 0;
    bool has_height = false;
    for (uint32_t index = 0; index < knot_count; index++)
        has_height |= knots[index].y_m_q8 != knots[0].y_m_q8 || knots[index].slope_q14 != 0;

    wire[AT_VERSION] = FORMAT_VERSION;
    wire[AT_FLAGS] = has_height ? FLAG_HEIGHT : 0;
    put_16(wire + AT_KNOT_COUNT, (int32_t)knot_count);
    put_32(wire + AT_FIRST_X, knots[0].x_m_q8);
    put_32(wire + AT_FIRST_Y, knots[0].y_m_q8);
    put_32(wire + AT_FIRST_Z, knots[0].z_m_q8);
    for (uint32_t index = 0; index < knot_count; index++) {
        const course_knot *from = &knots[index], *to = index + 1 == knot_count ? knots : from + 1;
        uint8_t *at = wire + knot_offset(has_height, index);
        put_16(at + KNOT_HEADING, from->heading);
        memcpy(at + KNOT_HANDLES, from->handle_q9, sizeof from->handle_q9);
        put_16(at + KNOT_STEP_X, to->x_m_q8 - from->x_m_q8);
        put_16(at + KNOT_STEP_Z, to->z_m_q8 - from->z_m_q8);
        if (has_height) {
            put_16(at + KNOT_STEP_Y, to->y_m_q8 - from->y_m_q8);
            put_16(at + KNOT_SLOPE, from->slope_q14);
        }
    }
    size_t used = knot_offset(has_height, knot_count);
    for (size_t id = 0; id < COURSE_PROFILES; id++) {
        if (profiles[id].count > (COURSE_MAX_WIRE_BYTES - used) / sizeof(course_station))
            return 0;
        size_t bytes = profiles[id].count * sizeof(course_station);
        put_16(wire + AT_STATION_COUNTS + 2 * id, (int32_t)profiles[id].count);
        memcpy(wire + used, profiles[id].stations, bytes);
        used += bytes;
    }
    return used;
}
