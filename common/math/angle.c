#include "common/math/angle.h"

#include "common/math/fixed.h"

/* Both polynomials are least-squares fits of odd powers over [0, 1]. */

int32_t angle_sin_q16(uint16_t angle)
{
    int32_t folded = angle & (ANGLE_HALF_TURN - 1);
    if (folded > ANGLE_QUARTER_TURN)
        folded = ANGLE_HALF_TURN - folded;
    int32_t square_q28 = folded * folded;
    int32_t sum_q28 = 21322894 + fixed_mul(-1163099, square_q28, 28);
    sum_q28 = -173380491 + fixed_mul(sum_q28, square_q28, 28);
    sum_q28 = 421655995 + fixed_mul(sum_q28, square_q28, 28);
    int32_t sine_q16 = (fixed_mul(sum_q28, folded, 25) + 1) >> 1;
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
