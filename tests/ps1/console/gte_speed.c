/* Hundredths of a cycle a call, on the coprocessor and in portable C, less the loop around it. */
#include "common/math/random.h"
#include "tests/ps1/console/report.h"
#include "tests/ps1/console/twin.h"

#define CALLS 1000
#define INPUTS 16

static gte_matrix matrices[INPUTS + 1], result;

#define CYCLES(statement)                                                                          \
    ({                                                                                             \
        uint32_t start = chicane_ps1_cycles();                                                     \
        for (unsigned call = 0; call < CALLS; call++) {                                            \
            const gte_matrix *in = &matrices[call % INPUTS];                                       \
            statement;                                                                             \
        }                                                                                          \
        chicane_ps1_cycles() - start;                                                              \
    })

#define COMPARE(function, ...)                                                                     \
    do {                                                                                           \
        report(#function " gte", (CYCLES(function(__VA_ARGS__)) - loop) * 100 / CALLS);            \
        report(#function " c", (CYCLES(twin_##function(__VA_ARGS__)) - loop) * 100 / CALLS);       \
    } while (0)

int main(void)
{
    uint32_t seed = 1;
    for (unsigned i = 0; i < 3 * (INPUTS + 1); i++) {
        gte_vector *row = &matrices[i / 3].rows[i % 3];
        row->x = random_between(&seed, -GTE_ONE, GTE_ONE);
        row->y = random_between(&seed, -GTE_ONE, GTE_ONE);
        row->z = random_between(&seed, -GTE_ONE, GTE_ONE);
    }
    uint32_t loop = CYCLES(__asm__ volatile("" : : "r"(in)));
    COMPARE(gte_matrix_by_vector, in, in[1].rows, result.rows);
    COMPARE(gte_cross, in[0].rows, in[1].rows, result.rows);
    COMPARE(gte_matrix_product, in, in + 1, &result);
    return report_end();
}
