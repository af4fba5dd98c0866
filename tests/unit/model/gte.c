#include "common/math/gte.h"
#include "tests/support/suite.h"

static void expect_vector(gte_vector got, int32_t x, int32_t y, int32_t z)
{
    ck_assert_msg(got.x == x && got.y == y && got.z == z, "(%d, %d, %d) is not (%d, %d, %d)", got.x,
                  got.y, got.z, x, y, z);
}

static gte_vector normalised(int32_t x, int32_t y, int32_t z)
{
    gte_vector vector = {x, y, z};
    gte_vector fast = vector;
    gte_normalise(&vector);
    gte_normalise_fast(&fast);
    expect_vector(fast, vector.x, vector.y, vector.z);
    return vector;
}

START_TEST(products_round_down_once_wrap_their_inputs_and_saturate)
{
    gte_matrix matrix = {{{2048, 2048, 0}, {-1, 0, 0}, {0, 0, 32767}}};
    gte_vector vector = {65536 + 1, 1, 32767};
    int32_t x;
    int32_t y;
    gte_matrix_by_vector_xy(&matrix, &vector, &x, &y);
    expect_vector((gte_vector){x, y, gte_matrix_by_vector_z(&matrix, &vector)}, 1, -1, 32767);
    gte_matrix_by_vector(&matrix, &vector, &vector);
    expect_vector(vector, 1, -1, 32767);
}
END_TEST

START_TEST(a_matrix_product_applies_its_first_argument_first)
{
    gte_matrix double_x = {{{8192, 0, 0}, {0, 4096, 0}, {0, 0, 4096}}};
    gte_matrix x_to_y = {{{0, -4096, 0}, {4096, 0, 0}, {0, 0, 4096}}};
    gte_matrix_product(&double_x, &x_to_y, &x_to_y);
    expect_vector(x_to_y.rows[0], 0, -4096, 0);
    expect_vector(x_to_y.rows[1], 8192, 0, 0);
}
END_TEST

START_TEST(a_cross_product_does_not_saturate)
{
    gte_vector a = {28672, 0, 0};
    gte_cross(&a, &(gte_vector){0, 28672, 4096}, &a);
    expect_vector(a, 0, -7 * 4096, 49 * 4096);
}
END_TEST

START_TEST(normalising_has_the_consoles_rounding)
{
    ck_assert_int_eq(gte_inverse_sqrt_seed(4096), 4096);
    ck_assert_int_eq(gte_inverse_sqrt_seed(-1), 1 << 18);
    expect_vector(normalised(12288, 16384, 0), 2457, 3276, 0);
    expect_vector(normalised(1000, -2000, 3000), 1094, -2189, 3284);
    expect_vector(normalised(110, 0, 0), 5001, 0, 0);
    expect_vector(normalised(90, 0, 0), 0, 0, 4096);
    expect_vector(normalised(409600, 0, 0), 4000, 0, 0);
}
END_TEST

START_TEST(a_cubic_joins_its_ends_and_its_derivative_is_a_third)
{
    const gte_vector points[4] = {{0, 8, 0}, {4096, 8, 0}, {8192, 8, 4096}, {8192, 8, 8192}};
    gte_vector out;
    gte_cubic(points, 0, &out);
    expect_vector(out, 0, 8, 0);
    gte_cubic(points, 2048, &out);
    expect_vector(out, 5632, 8, 2560);
    gte_cubic(points, 4096, &out);
    expect_vector(out, 8192, 8, 8192);
    gte_cubic_derivative(points, 2048, &out);
    expect_vector(out, 3072, 0, 3072);
}
END_TEST

SUITE(gte, products_round_down_once_wrap_their_inputs_and_saturate,
      a_matrix_product_applies_its_first_argument_first, a_cross_product_does_not_saturate,
      normalising_has_the_consoles_rounding, a_cubic_joins_its_ends_and_its_derivative_is_a_third)
