#include "common/math/random.h"
#include "common/track/shipped.h"
#include "tests/unit/tracks/imports.h"

#define RING_KNOTS 8

typedef struct {
    course_knot knots[RING_KNOTS];
    course_station width[2], runoff;
    uint32_t width_count;
} plan;

/* Clockwise from the west point. */
static plan ring(double radius_m)
{
    plan made = {.width = {{48, 100}, {40, 1}}, .width_count = 2, .runoff = {80, 1}};
    for (int index = 0; index < RING_KNOTS; index++) {
        double angle = 2 * M_PI * index / RING_KNOTS;
        made.knots[index] = (course_knot){.x_m_q8 = (int32_t)lround(-256 * radius_m * cos(angle)),
                                          .z_m_q8 = (int32_t)lround(256 * radius_m * sin(angle)),
                                          .heading = (uint16_t)(index * 65536 / RING_KNOTS),
                                          .handle_q9 = {177, 177}};
    }
    return made;
}

static size_t encode(const plan *made, uint8_t wire[COURSE_MAX_WIRE_BYTES])
{
    const course_profile width = {made->width, made->width_count}, runoff = {&made->runoff, 1};
    return course_encode(made->knots, RING_KNOTS, (course_profile[]){width, width, runoff, runoff},
                         wire);
}

static const char *fault_of(const uint8_t *wire, size_t wire_bytes)
{
    course decoded;
    const char *why = "";
    course_decode(&decoded, wire, wire_bytes, &why);
    return why;
}

static void expect_fault(const plan *made, const char *cause)
{
    uint8_t wire[COURSE_MAX_WIRE_BYTES];
    const char *why = fault_of(wire, encode(made, wire));
    ck_assert_msg(strstr(why, cause), "said \"%s\", not \"%s\"", why, cause);
}

START_TEST(knots_come_back_and_a_ring_has_its_circumference)
{
    plan made = ring(100);
    made.knots[3].y_m_q8 = 700;
    made.knots[3].slope_q14 = -300;
    uint8_t wire[COURSE_MAX_WIRE_BYTES];
    const size_t wire_bytes = encode(&made, wire);
    ck_assert_uint_eq(wire_bytes, 24 + RING_KNOTS * 12 + 6 * 2);

    course decoded;
    const char *why;
    ck_assert(course_decode(&decoded, wire, wire_bytes, &why));
    ck_assert_double_eq_tol(METRES(decoded.length_m_q16), 628.3, 0.2);
    course_knot knot = course_first_knot(&decoded);
    for (uint32_t index = 0; index < RING_KNOTS; index++) {
        const course_knot *expected = &made.knots[index];
        ck_assert(knot.x_m_q8 == expected->x_m_q8 && knot.y_m_q8 == expected->y_m_q8 &&
                  knot.z_m_q8 == expected->z_m_q8 && knot.heading == expected->heading &&
                  knot.slope_q14 == expected->slope_q14);
        course_next_knot(&decoded, index, &knot);
    }
}
END_TEST

START_TEST(each_impossible_shape_is_refused_by_name)
{
    plan made = ring(30);
    expect_fault(&made, "shorter than 200 m");
    made = ring(125);
    expect_fault(&made, "too short or too long");
    made = ring(3);
    expect_fault(&made, "too tight");
    made = ring(100);
    made.knots[2].heading += 30000;
    expect_fault(&made, "kink");
    made = ring(100);
    made.knots[2].y_m_q8 = 60 * 256;
    expect_fault(&made, "too steep");
    made = ring(100);
    made.width[1].value_m_q3 = 19;
    expect_fault(&made, "too narrow");
    made = ring(100);
    made.width_count = 0;
    expect_fault(&made, "no width");
    made = ring(35);
    made.width[0].step_m = 230;
    expect_fault(&made, "do not fit its length");
    made = ring(100);
    for (int index = 0; index < RING_KNOTS; index++)
        made.knots[index].x_m_q8 += 16000 * 256;
    expect_fault(&made, "too far");
}
END_TEST

START_TEST(damaged_bytes_are_refused)
{
    const plan made = ring(100);
    uint8_t wire[COURSE_MAX_WIRE_BYTES] = {0};
    const size_t wire_bytes = encode(&made, wire);
    for (size_t bytes = 0; bytes < wire_bytes + 3; bytes++)
        ck_assert_int_eq(*fault_of(wire, bytes) == '\0', bytes == wire_bytes);
    wire[24 + 4]++;
    ck_assert_str_eq(fault_of(wire, wire_bytes), "the course does not close");
    wire[0] = 2;
    ck_assert_str_eq(fault_of(wire, wire_bytes), "the course is in an unknown format");
}
END_TEST

START_TEST(a_header_alone_is_refused)
{
    const uint8_t header[24] = {1};
    ck_assert_str_eq(fault_of(header, sizeof header), "the course has no pieces");
}
END_TEST

START_TEST(whatever_is_accepted_has_a_corridor)
{
    const shipped_course *club = &shipped_courses[0];
    uint32_t state = 1, accepted = 0;
    for (int round = 0; round < 1500; round++) {
        uint8_t wire[COURSE_MAX_WIRE_BYTES];
        memcpy(wire, club->wire, club->wire_bytes);
        for (int change = 0; change < 3; change++)
            wire[random_below(&state, club->wire_bytes)] = (uint8_t)random_next(&state);
        if (*fault_of(wire, club->wire_bytes))
            continue;
        accepted++;
        test_course *made = test_course_from_wire(wire, club->wire_bytes);
        for (uint32_t index = 0; index < made->road.sample_count; index++) {
            const road_sample *at = &made->road.samples[index];
            for (int side = 0; side < 2; side++)
                EXPECT(at->edge_m_q8[side] > 256 && at->barrier_m_q8[side] > at->edge_m_q8[side],
                       "round %d", round);
        }
        test_course_free(made);
    }
    ck_assert_uint_gt(accepted, 30);
}
END_TEST

SUITE(course, knots_come_back_and_a_ring_has_its_circumference,
      each_impossible_shape_is_refused_by_name, damaged_bytes_are_refused,
      a_header_alone_is_refused, whatever_is_accepted_has_a_corridor)
