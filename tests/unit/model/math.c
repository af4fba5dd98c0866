#include "common/math/angle.h"
#include "common/math/bits.h"
#include "common/math/fixed.h"
#include "common/math/random.h"
#include "tests/support/suite.h"

#include <math.h>

/* Every size of number is as likely as every other. */
static uint64_t any_size(uint32_t *seed)
{
    uint64_t high = random_next(seed);
    uint64_t wide = high << 32 | random_next(seed);
    return wide >> random_below(seed, 64);
}

START_TEST(division_rounds_toward_zero_and_saturates)
{
    ck_assert_int_eq(fixed_div(-7, 2), -3);
    ck_assert_int_eq(fixed_div_q16(3, -2), -98304);
    ck_assert_int_eq(fixed_mul_div(2000000000, 2000000000, 2100000000), 1904761904);
    ck_assert_int_eq(fixed_div(INT64_MIN, -1), INT32_MAX);
    ck_assert_int_eq(fixed_div(-5, 0), -INT32_MAX);
}
END_TEST

START_TEST(a_square_root_is_the_largest_that_fits)
{
    uint32_t seed = 1;
    int wrong = 0;
    for (uint64_t i = 0; i < 200000; i++) {
        uint64_t value = i < 5000 ? i : any_size(&seed);
        uint64_t root = fixed_sqrt(value);
        wrong += root * root > value || value - root * root > 2 * root;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(fixed_sqrt(UINT64_MAX), UINT32_MAX);
    ck_assert_int_eq(fixed_length(-3 * 65536, 4 * 65536), 5 * 65536);
    ck_assert_int_eq(fixed_length(INT32_MIN, INT32_MIN), INT32_MAX);
}
END_TEST

START_TEST(sine_and_direction_are_within_one_unit_at_every_angle)
{
    double worst_sine = 0;
    int32_t worst_turn = 0;
    for (int32_t i = 0; i < 65536; i++) {
        double radians = i * M_PI / 32768;
        worst_sine = fmax(worst_sine, fabs(angle_sin_q16((uint16_t)i) - 65536 * sin(radians)));
        uint16_t found = angle_of((int32_t)(2e9 * sin(radians)), (int32_t)(2e9 * cos(radians)));
        worst_turn = fixed_max(worst_turn, fixed_abs(angle_turn((uint16_t)i, found)));
    }
    ck_assert_double_le(worst_sine, 1);
    ck_assert_int_le(worst_turn, 1);
    ck_assert_int_eq(angle_cos_q16(0), 65536);
    ck_assert_int_eq(angle_of(1, 1), 8192);
    ck_assert_int_eq(angle_of(INT32_MIN, 0), 49152);
}
END_TEST

START_TEST(golomb_codes_have_the_textbook_bits)
{
    uint8_t bytes[2];
    bit_writer writer = bits_writer(bytes, sizeof bytes);
    bits_put_golomb(&writer, 0, 0);  /* 1 */
    bits_put_golomb(&writer, 4, 0);  /* 00101 */
    bits_put_signed(&writer, -3, 2); /* 01001 */
    ck_assert_uint_eq(bits_finish(&writer), 2);
    ck_assert_mem_eq(bytes, "\x95\x20", 2);
}
END_TEST

START_TEST(any_value_survives_any_order_and_width)
{
    uint32_t seed = 2;
    int wrong = 0;
    for (int i = 0; i < 100000; i++) {
        uint32_t value = i % 50 ? (uint32_t)any_size(&seed) : UINT32_MAX - random_below(&seed, 9);
        uint32_t order = random_below(&seed, 17);
        uint32_t width = random_below(&seed, 33);
        uint8_t bytes[16];
        bit_writer writer = bits_writer(bytes, sizeof bytes);
        bits_put(&writer, value, width);
        bits_put_golomb(&writer, value, order);
        bit_reader reader = bits_reader(bytes, bits_finish(&writer));
        wrong += bits_get(&reader, width) != (value & ((1ULL << width) - 1));
        wrong += bits_get_golomb(&reader, order) != value || !bits_at_end(&reader);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(running_off_the_end_fails_without_harm)
{
    uint8_t bytes[9] = {0};
    bit_reader reader = bits_reader(bytes, sizeof bytes);
    ck_assert_uint_eq(bits_get_golomb(&reader, 0), 0);
    ck_assert(reader.failed);
    bit_writer writer = bits_writer(bytes, 1);
    bits_put(&writer, UINT32_MAX, 9);
    ck_assert_uint_eq(bits_finish(&writer), 0);
    ck_assert_uint_eq(bytes[1], 0);
}
END_TEST

SUITE(math, division_rounds_toward_zero_and_saturates, a_square_root_is_the_largest_that_fits,
      sine_and_direction_are_within_one_unit_at_every_angle, golomb_codes_have_the_textbook_bits,
      any_value_survives_any_order_and_width, running_off_the_end_fails_without_harm)
