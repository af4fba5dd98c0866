/* Gives each GTE function and its portable twin the same seeded inputs, and counts differences. */
#include <string.h>

#include "common/math/gte_ps1.h"
#include "common/math/random.h"
#include "tests/ps1/console/interrupts.h"
#include "tests/ps1/console/report.h"
#include "tests/ps1/console/twin.h"

#define ROUNDS 10000

/* Everything that a function may read or write, so that one comparison also finds stray writes. */
typedef struct {
    gte_matrix first, second, matrix_out;
    gte_vector points[4], vector_out;
    int32_t t, x, y;
} values;

static int32_t random_value(uint32_t *seed, uint32_t range)
{
    static const int32_t edges[] = {0,      1,     -1,     GTE_ONE, -GTE_ONE,  32767,
                                    -32768, 32768, -32769, 65536,   INT32_MAX, INT32_MIN};
    switch (range) {
    case 0:
        return random_between(seed, -GTE_ONE, GTE_ONE);
    case 1:
        return random_between(seed, INT16_MIN, INT16_MAX);
    case 2:
        return (int32_t)random_next(seed) >> random_below(seed, 32);
    default:
        return edges[random_below(seed, sizeof edges / sizeof *edges)];
    }
}

static void fill(gte_vector *vectors, unsigned count, uint32_t *seed, uint32_t range)
{
    for (unsigned i = 0; i < count; i++) {
        vectors[i].x = random_value(seed, range);
        vectors[i].y = random_value(seed, range);
        vectors[i].z = random_value(seed, range);
    }
}

/* Normalising is defined for lengths up to 724. */
static gte_vector *shortened(gte_vector *vector)
{
    *vector = (gte_vector){vector->x % (400 * GTE_ONE), vector->y % (400 * GTE_ONE),
                           vector->z % (400 * GTE_ONE)};
    return vector;
}

/* Each case is a name and a statement, in which CALL(f) is f or its twin and `v` the values. */
#define EACH_CASE(X)                                                                               \
    X(matrix_by_vector, CALL(gte_matrix_by_vector)(&v->first, v->points, &v->vector_out))          \
    X(matrix_by_vector_in_place, CALL(gte_matrix_by_vector)(&v->first, v->points, v->points))      \
    X(matrix_by_vector_xy, CALL(gte_matrix_by_vector_xy)(&v->first, v->points, &v->x, &v->y))      \
    X(matrix_by_vector_z, v->x = CALL(gte_matrix_by_vector_z)(&v->first, v->points))               \
    X(transform, CALL(gte_transform)(&v->first, v->points, v->points + 1, &v->vector_out))         \
    X(from_columns,                                                                                \
      CALL(gte_matrix_from_columns)(v->points, v->points + 1, v->points + 2, &v->matrix_out))      \
    X(product, CALL(gte_matrix_product)(&v->first, &v->second, &v->matrix_out))                    \
    X(product_onto_first, CALL(gte_matrix_product)(&v->first, &v->second, &v->first))              \
    X(product_onto_second, CALL(gte_matrix_product)(&v->first, &v->second, &v->second))            \
    X(cross, CALL(gte_cross)(v->points, v->points + 1, &v->vector_out))                            \
    X(cross_in_place, CALL(gte_cross)(v->points, v->points + 1, v->points))                        \
    X(inverse_sqrt_seed, v->x = CALL(gte_inverse_sqrt_seed)(v->points[0].x))                       \
    X(normalise, CALL(gte_normalise)(shortened(v->points)))                                        \
    X(normalise_fast, CALL(gte_normalise_fast)(shortened(v->points)))                              \
    X(cubic, CALL(gte_cubic)(v->points, v->t, &v->vector_out))                                     \
    X(cubic_derivative, CALL(gte_cubic_derivative)(v->points, v->t, &v->vector_out))

#define CALL(function) (twin ? twin_##function : (function))
#define DEFINE(name, statement)                                                                    \
    static void name(values *v, int twin)                                                          \
    {                                                                                              \
        statement;                                                                                 \
    }
EACH_CASE(DEFINE)

#define LIST(name, statement) {"differences " #name, name},
static const struct {
    const char *name;
    void (*run)(values *v, int twin);
} cases[] = {EACH_CASE(LIST)};
#define CASES (sizeof cases / sizeof *cases)

/* By words: memcmp would take most of the run. */
static int same(const values *a, const values *b)
{
    const int32_t *left = (const int32_t *)a, *right = (const int32_t *)b;
    int32_t different = 0;
    for (size_t i = 0; i < sizeof *a / sizeof *left; i++)
        different |= left[i] ^ right[i];
    return different == 0;
}

/* Whether a vertex is still placed as before the call, as gte_ps1.h promises for all but cross. */
static int keeps_rotation(void (*run)(values *v, int twin), values v)
{
    uint32_t placed[2][3];
    GTE_SET_CONTROL(GTE_ROTATION, 0x01000f00);
    GTE_SET_CONTROL(GTE_ROTATION + 1, 0x02000300);
    GTE_SET_CONTROL(GTE_ROTATION + 2, 0x04000e00);
    GTE_SET_CONTROL(GTE_ROTATION + 3, 0x05000600);
    GTE_SET_CONTROL(GTE_ROTATION + 4, 0x0d00);
    GTE_SET(GTE_VXY0, 0x10002000);
    GTE_SET(GTE_VZ0, 0x3000);
    for (int pass = 0; pass < 2; pass++) {
        GTE_RUN(GTE_ROTATION_BY_V0_PLUS_TRANSLATION);
        GTE_STORE(GTE_MAC1, placed[pass][0]);
        GTE_STORE(GTE_MAC2, placed[pass][1]);
        GTE_STORE(GTE_MAC3, placed[pass][2]);
        run(&v, 0);
    }
    return memcmp(placed[0], placed[1], sizeof placed[0]) == 0;
}

int main(void)
{
    static uint32_t differences[CASES];
    static values input;
    interrupt_often(true);
    uint32_t seed = 1, rounds = 0, rotations_lost = 0;
    for (; rounds < ROUNDS; rounds++) {
        fill(input.first.rows, 3, &seed, rounds % 4);
        fill(input.second.rows, 3, &seed, rounds / 4 % 4);
        fill(input.points, 4, &seed, rounds / 16 % 4);
        input.t = random_between(&seed, 0, GTE_ONE);
        for (unsigned i = 0; i < CASES; i++) {
            values hardware = input, portable = input;
            cases[i].run(&hardware, 0);
            cases[i].run(&portable, 1);
            differences[i] += !same(&hardware, &portable);
        }
    }
    interrupt_often(false);
    for (unsigned i = 0; i < CASES; i++) {
        report(cases[i].name, differences[i]);
        if (cases[i].run != cross && cases[i].run != cross_in_place)
            rotations_lost += !keeps_rotation(cases[i].run, input);
    }
    report("rounds", rounds);
    report("interrupts", interrupts_taken);
    report("rotations_lost", rotations_lost);
    report("rotations_lost_by_cross", !keeps_rotation(cross, input));
    return report_end();
}
