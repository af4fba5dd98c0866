#include "common/math/angle.h"

#include "common/math/fixed.h"

/* Both polynomials are least-squares fits of odd powers over [0, 1]. */

/* A macro, so that the compiler can fill a table with it too. */
#define TIMES(a, b, shift) ((int32_t)((int64_t)(a) * (int64_t)(b) >> (shift)))
#define SINE_TERM(constant, rest, angle) ((constant) + TIMES(rest, (angle) * (angle), 28))
#define SINE_OVER_ANGLE_Q28(angle)                                                                 \
    SINE_TERM(421655995, SINE_TERM(-173380491, SINE_TERM(21322894, -1163099, angle), angle), angle)
#define QUADRANT_SINE_Q16(angle) ((TIMES(SINE_OVER_ANGLE_Q28(angle), angle, 25) + 1) >> 1)

#ifdef ON_PLAYSTATION

/* Four multiplications cost the console five times as much as a table of 32 kB. It holds what the
 * sine has over a straight line, since 65536 would not fit. */
#define BULGE(angle) (QUADRANT_SINE_Q16(angle) - 4 * (angle))
#define HEX_1(p)                                                                                   \
    BULGE(p##0), BULGE(p##1), BULGE(p##2), BULGE(p##3), BULGE(p##4), BULGE(p##5), BULGE(p##6),     \
        BULGE(p##7), BULGE(p##8), BULGE(p##9), BULGE(p##a), BULGE(p##b), BULGE(p##c), BULGE(p##d), \
        BULGE(p##e), BULGE(p##f)
#define HEX_2(p)                                                                                   \
    HEX_1(p##0), HEX_1(p##1), HEX_1(p##2), HEX_1(p##3), HEX_1(p##4), HEX_1(p##5), HEX_1(p##6),     \
        HEX_1(p##7), HEX_1(p##8), HEX_1(p##9), HEX_1(p##a), HEX_1(p##b), HEX_1(p##c), HEX_1(p##d), \
        HEX_1(p##e), HEX_1(p##f)
#define HEX_3(p)                                                                                   \
    HEX_2(p##0), HEX_2(p##1), HEX_2(p##2), HEX_2(p##3), HEX_2(p##4), HEX_2(p##5), HEX_2(p##6),     \
        HEX_2(p##7), HEX_2(p##8), HEX_2(p##9), HEX_2(p##a), HEX_2(p##b), HEX_2(p##c), HEX_2(p##d), \
        HEX_2(p##e), HEX_2(p##f)
static const uint16_t bulges[ANGLE_QUARTER_TURN + 1] = {HEX_3(0x0), HEX_3(0x1), HEX_3(0x2),
                                                        HEX_3(0x3)};

static int32_t quadrant_sine_q16(int32_t angle)
{
    return 4 * angle + bulges[angle];
}

#else

static int32_t quadrant_sine_q16(int32_t angle)
{
    return QUADRANT_SINE_Q16(angle);
}

#endif

int32_t angle_sin_q16(uint16_t angle)
{
    int32_t folded = angle & (ANGLE_HALF_TURN - 1);
    if (folded > ANGLE_QUARTER_TURN)
        folded = ANGLE_HALF_TURN - folded;
    int32_t sine_q16 = quadrant_sine_q16(folded);
    return angle & ANGLE_HALF_TURN ? -sine_q16 : sine_q16;
}

/* For small <= large, and large > 0. */
static int32_t first_octant(uint32_t small, uint32_t large)
{
    int32_t spare_bits = 16 - fixed_leading_zeros(large);
    if (spare_bits > 0) {
        small >>= spare_bits;
        large >>= spare_bits;
    }
    int32_t ratio_q16 = (int32_t)(((small << 16) + large / 2) / large);
    int32_t square_q16 = fixed_mul_q16(ratio_q16, ratio_q16);
    int32_t sum_q12 = -3597197 + fixed_mul_q16(872381, square_q16);
    sum_q12 = 7666206 + fixed_mul_q16(sum_q12, square_q16);
    sum_q12 = -14103018 + fixed_mul_q16(sum_q12, square_q16);
    sum_q12 = 42716478 + fixed_mul_q16(sum_q12, square_q16);
    return (fixed_mul_q16(sum_q12, ratio_q16) + 2048) >> 12;
}

uint16_t angle_of(int32_t x, int32_t z)
{
    uint32_t across = fixed_magnitude(x);
    uint32_t along = fixed_magnitude(z);
    if (across == 0 && along == 0)
        return 0;
    int32_t angle = across <= along ? first_octant(across, along)
                                    : ANGLE_QUARTER_TURN - first_octant(along, across);
    if (z < 0)
        angle = ANGLE_HALF_TURN - angle;
    return (uint16_t)(x < 0 ? -angle : angle);
}
