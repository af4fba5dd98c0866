/* gte_portable.c's functions on the coprocessor itself. Matrices go in the light matrix, which
 * leaves a renderer's rotation and translation alone.
 *
 * Nearly all the time goes on reading the inputs. Loads are quickest one straight after another,
 * and what follows the last runs in its shadow, so each function reads everything first. */
#include "common/math/gte_ps1.h"

#include "common/math/gte.h"

/* Volatile, so that the compiler keeps the loads together and in order. */
static inline gte_vector fetch(const volatile gte_vector *vector)
{
    int32_t x = vector->x, y = vector->y, z = vector->z;
    return (gte_vector){x, y, z};
}

typedef struct {
    uint32_t words[5];
} packed_matrix;

/* `lwl` at a word's second byte puts its low half in the high half of a register. */
static inline packed_matrix fetch_packed(const gte_matrix *matrix)
{
    packed_matrix packed;
    __asm__ volatile("lw %0, 0(%5); lw %1, 8(%5); lw %2, 16(%5); lw %3, 24(%5);"
                     "lwl %0, 5(%5); lwl %1, 13(%5); lwl %2, 21(%5); lwl %3, 29(%5); lw %4, 32(%5)"
                     : "=&r"(packed.words[0]), "=&r"(packed.words[1]), "=&r"(packed.words[2]),
                       "=&r"(packed.words[3]), "=&r"(packed.words[4])
                     : "r"(matrix), "m"(*matrix));
    return packed;
}

static inline void set_light_matrix(packed_matrix packed)
{
    GTE_SET_CONTROL(GTE_LIGHT, packed.words[0]);
    GTE_SET_CONTROL(GTE_LIGHT + 1, packed.words[1]);
    GTE_SET_CONTROL(GTE_LIGHT + 2, packed.words[2]);
    GTE_SET_CONTROL(GTE_LIGHT + 3, packed.words[3]);
    GTE_SET_CONTROL(GTE_LIGHT + 4, packed.words[4]);
}

static inline void store_saturated(int32_t *x, int32_t *y, int32_t *z)
{
    GTE_STORE(GTE_IR1, *x);
    GTE_STORE(GTE_IR2, *y);
    GTE_STORE(GTE_IR3, *z);
}

static inline void load(const gte_matrix *matrix, const gte_vector *vector)
{
    packed_matrix packed = fetch_packed(matrix);
    gte_vector in = fetch(vector);
    set_light_matrix(packed);
    GTE_SET_THREE(GTE_IR1, in.x, in.y, in.z);
}

void gte_matrix_by_vector(const gte_matrix *matrix, const gte_vector *vector, gte_vector *out)
{
    load(matrix, vector);
    GTE_RUN(GTE_LIGHT_BY_IR);
    store_saturated(&out->x, &out->y, &out->z);
}

void gte_transform(const gte_matrix *matrix, const gte_vector *vector, const gte_vector *offset,
                   gte_vector *out)
{
    gte_vector start = offset ? fetch(offset) : (gte_vector){0, 0, 0};
    GTE_SET_CONTROL(GTE_BACKGROUND, start.x);
    GTE_SET_CONTROL(GTE_BACKGROUND + 1, start.y);
    GTE_SET_CONTROL(GTE_BACKGROUND + 2, start.z);
    load(matrix, vector);
    GTE_RUN(GTE_LIGHT_BY_IR_PLUS_BACKGROUND);
    store_saturated(&out->x, &out->y, &out->z);
}

/* Each column is read while the coprocessor multiplies the one before. */
void gte_matrix_product(const gte_matrix *first, const gte_matrix *then, gte_matrix *out)
{
    const volatile gte_vector *in = first->rows;
    gte_vector *rows = out->rows;
    packed_matrix packed = fetch_packed(then);
    int32_t x = in[0].x, y = in[1].x, z = in[2].x;
    set_light_matrix(packed);
    GTE_SET_THREE(GTE_IR1, x, y, z);
    GTE_RUN(GTE_LIGHT_BY_IR);
    x = in[0].y, y = in[1].y, z = in[2].y;
    store_saturated(&rows[0].x, &rows[1].x, &rows[2].x);
    GTE_SET_THREE(GTE_IR1, x, y, z);
    GTE_RUN(GTE_LIGHT_BY_IR);
    x = in[0].z, y = in[1].z, z = in[2].z;
    store_saturated(&rows[0].y, &rows[1].y, &rows[2].y);
    GTE_SET_THREE(GTE_IR1, x, y, z);
    GTE_RUN(GTE_LIGHT_BY_IR);
    store_saturated(&rows[0].z, &rows[1].z, &rows[2].z);
}

int32_t gte_inverse_sqrt_seed(int32_t value)
{
    return 1 << (5 + gte_sign_bits(value)) / 2;
}
