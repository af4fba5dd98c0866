/* Vector maths with the numerics of the PlayStation's geometry coprocessor (the GTE), after the
 * GteMath interface of PSYQo. Every processor gives the same bits.
 *
 * Values have 12 fraction bits. The GTE reads only the low 16 bits of an input, so inputs *wrap*
 * outside [-8, 8), and matrix products saturate there. Outputs may alias inputs. */
#ifndef COMMON_MATH_GTE_H
#define COMMON_MATH_GTE_H

#include <stdint.h>

#ifdef ON_PLAYSTATION
#include "common/math/gte_ps1.h"
#endif

#define GTE_ONE 4096

typedef struct {
    int32_t x, y, z;
} gte_vector;

typedef struct {
    gte_vector rows[3];
} gte_matrix;

/* The hardware's part: gte_portable.c has these in C, and gte_ps1.c on the coprocessor. */

/* out = saturate(offset + (matrix * vector >> 12)). The sum has 32 bits; `offset` may be NULL. */
void gte_transform(const gte_matrix *matrix, const gte_vector *vector, const gte_vector *offset,
                   gte_vector *out);
void gte_matrix_by_vector(const gte_matrix *matrix, const gte_vector *vector, gte_vector *out);
/* out = then * first: the transform that applies `first`, and then `then`. */
void gte_matrix_product(const gte_matrix *first, const gte_matrix *then, gte_matrix *out);
/* Rounds down and does not saturate. */
#ifndef ON_PLAYSTATION
void gte_cross(const gte_vector *a, const gte_vector *b, gte_vector *out);
#else
/* Inline, since a call would add a tenth. OP takes its first vector from the rotation matrix's
 * diagonal. The caller's next instructions run while `z` is on its way. */
static inline void gte_cross(const gte_vector *a, const gte_vector *b, gte_vector *out)
{
    const volatile gte_vector *left = a, *right = b; /* Keeps the loads together. */
    int32_t ax = left->x, ay = left->y, az = left->z, bx = right->x, by = right->y, z = right->z;
    GTE_ASM("ctc2 %3, $0; ctc2 %4, $2; ctc2 %5, $4; mtc2 %6, $9; mtc2 %7, $10; mtc2 %2, $11;"
            "nop; nop; cop2 %8; mfc2 %2, $27; swc2 $25, %0; swc2 $26, %1",
            : "=R"(out->x), "=R"(out->y), "+&r"(z)
            : "r"(ax), "r"(ay), "r"(az), "r"(bx), "r"(by), "i"(GTE_OP));
    out->z = z;
}
#endif
/* A power of two near 1 / sqrt(value), from the count of leading sign bits. */
int32_t gte_inverse_sqrt_seed(int32_t value);

/* Built on those, in gte.c. */

void gte_matrix_by_vector_xy(const gte_matrix *matrix, const gte_vector *vector, int32_t *x,
                             int32_t *y);
int32_t gte_matrix_by_vector_z(const gte_matrix *matrix, const gte_vector *vector);
void gte_matrix_from_columns(const gte_vector *first, const gte_vector *second,
                             const gte_vector *third, gte_matrix *out);

/* Within 0.5% for lengths of 0.25 to 8, 1.5% up to 64, and poor outside that. A vector too short
 * to have a direction becomes (0, 0, 1); past a length of 724 its square overflows. */
void gte_normalise(gte_vector *vector);
/* The same result: PSYQo has both names. */
void gte_normalise_fast(gte_vector *vector);

/* The cubic Bezier with control points `points`, at t from 0 to GTE_ONE. */
void gte_cubic(const gte_vector points[4], int32_t t, gte_vector *out);
/* A *third* of its derivative. */
void gte_cubic_derivative(const gte_vector points[4], int32_t t, gte_vector *out);

#endif
