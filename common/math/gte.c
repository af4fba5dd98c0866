#include "common/math/gte.h"

#include "common/math/fixed.h"

#define NEWTON_ROUNDS 4

/* Unlike the GTE's own products, this rounds toward zero. */
static int32_t multiply(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b / GTE_ONE);
}

static int32_t divide(int32_t a, int32_t b)
{
    return fixed_div((int64_t)a * GTE_ONE, b);
}

static gte_vector scaled(const gte_vector *vector, int32_t factor)
{
    return (gte_vector){multiply(vector->x, factor), multiply(vector->y, factor),
                        multiply(vector->z, factor)};
}

static gte_vector difference(const gte_vector *a, const gte_vector *b)
{
    return (gte_vector){(int32_t)((int64_t)a->x - b->x), (int32_t)((int64_t)a->y - b->y),
                        (int32_t)((int64_t)a->z - b->z)};
}

void gte_matrix_by_vector_xy(const gte_matrix *matrix, const gte_vector *vector, int32_t *x,
                             int32_t *y)
{
    gte_vector result;
    gte_matrix_by_vector(matrix, vector, &result);
    *x = result.x;
    *y = result.y;
}

int32_t gte_matrix_by_vector_z(const gte_matrix *matrix, const gte_vector *vector)
{
    gte_vector result;
    gte_matrix_by_vector(matrix, vector, &result);
    return result.z;
}

void gte_matrix_from_columns(const gte_vector *first, const gte_vector *second,
                             const gte_vector *third, gte_matrix *out)
{
    gte_matrix result = {{{first->x, second->x, third->x},
                          {first->y, second->y, third->y},
                          {first->z, second->z, third->z}}};
    *out = result;
}

static int32_t inverse_sqrt(int32_t square)
{
    int32_t inverse = gte_inverse_sqrt_seed(square);
    if (square <= GTE_ONE) {
        for (int round = 0; round < NEWTON_ROUNDS; round++) {
            int32_t error = multiply(multiply(square, inverse), inverse);
            inverse = multiply(inverse, 3 * GTE_ONE / 2 - error / 2);
        }
        return inverse;
    }
    int32_t root = divide(GTE_ONE, inverse);
    int32_t quotient = divide(square, root);
    while (fixed_abs(quotient - root) > 1) {
        root = (root + quotient) / 2;
        quotient = divide(square, root);
    }
    return divide(GTE_ONE, root);
}

void gte_normalise(gte_vector *vector)
{
    int32_t square = (int32_t)((int64_t)multiply(vector->x, vector->x) +
                               multiply(vector->y, vector->y) + multiply(vector->z, vector->z));
    *vector = square <= 1 ? (gte_vector){0, 0, GTE_ONE} : scaled(vector, inverse_sqrt(square));
}

void gte_normalise_fast(gte_vector *vector)
{
    gte_normalise(vector);
}

void gte_cubic(const gte_vector points[4], int32_t t, gte_vector *out)
{
    int32_t u = GTE_ONE - t;
    int32_t u_squared = multiply(u, u);
    int32_t t_squared = multiply(t, t);
    gte_vector weights = {multiply(u_squared, u), 3 * multiply(u_squared, t),
                          3 * multiply(u, t_squared)};
    gte_vector last = scaled(&points[3], multiply(t_squared, t));
    gte_matrix matrix;
    gte_matrix_from_columns(&points[0], &points[1], &points[2], &matrix);
    gte_transform(&matrix, &weights, &last, out);
}

void gte_cubic_derivative(const gte_vector points[4], int32_t t, gte_vector *out)
{
    int32_t u = GTE_ONE - t;
    gte_vector weights = {multiply(u, u), 2 * multiply(u, t), multiply(t, t)};
    gte_vector legs[3];
    for (int i = 0; i < 3; i++)
        legs[i] = difference(&points[i + 1], &points[i]);
    gte_matrix matrix;
    gte_matrix_from_columns(&legs[0], &legs[1], &legs[2], &matrix);
    gte_matrix_by_vector(&matrix, &weights, out);
}
