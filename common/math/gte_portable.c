/* What the GTE's MVMVA, OP and LZCR compute, in C. */
#include "common/math/fixed.h"
#include "common/math/gte.h"

#include <stddef.h>

static int64_t product(int32_t a, int32_t b)
{
    return (int64_t)(int16_t)a * (int16_t)b;
}

static int32_t transform_row(const gte_vector *row, const gte_vector *vector, int32_t offset)
{
    int64_t sum =
        product(row->x, vector->x) + product(row->y, vector->y) + product(row->z, vector->z);
    return fixed_clamp((int32_t)(offset + (sum >> 12)), INT16_MIN, INT16_MAX);
}

void gte_transform(const gte_matrix *matrix, const gte_vector *vector, const gte_vector *offset,
                   gte_vector *out)
{
    gte_vector start = offset ? *offset : (gte_vector){0, 0, 0};
    gte_vector result = {transform_row(&matrix->rows[0], vector, start.x),
                         transform_row(&matrix->rows[1], vector, start.y),
                         transform_row(&matrix->rows[2], vector, start.z)};
    *out = result;
}

void gte_matrix_by_vector(const gte_matrix *matrix, const gte_vector *vector, gte_vector *out)
{
    gte_transform(matrix, vector, NULL, out);
}

void gte_matrix_product(const gte_matrix *first, const gte_matrix *then, gte_matrix *out)
{
    gte_matrix columns;
    gte_matrix_from_columns(&first->rows[0], &first->rows[1], &first->rows[2], &columns);
    for (int i = 0; i < 3; i++)
        gte_transform(then, &columns.rows[i], NULL, &columns.rows[i]);
    gte_matrix_from_columns(&columns.rows[0], &columns.rows[1], &columns.rows[2], out);
}

void gte_cross(const gte_vector *a, const gte_vector *b, gte_vector *out)
{
    gte_vector result = {(int32_t)((product(a->y, b->z) - product(a->z, b->y)) >> 12),
                         (int32_t)((product(a->z, b->x) - product(a->x, b->z)) >> 12),
                         (int32_t)((product(a->x, b->y) - product(a->y, b->x)) >> 12)};
    *out = result;
}

int32_t gte_inverse_sqrt_seed(int32_t value)
{
    int32_t sign_bits = fixed_leading_zeros((uint32_t)(value < 0 ? ~value : value));
    return 1 << (5 + sign_bits) / 2;
}
