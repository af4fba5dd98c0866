#include "common/math/fixed.h"

#if UINTPTR_MAX > UINT32_MAX

static uint32_t divide_wide(uint64_t dividend, uint32_t divisor)
{
    return (uint32_t)(dividend / divisor);
}

#else

/* One 16-bit digit of a long division by a divisor whose top bit is set (Knuth's algorithm D). */
static uint32_t next_digit(uint32_t *remainder, uint32_t brought_down, uint32_t divisor)
{
    uint32_t top = divisor >> 16;
    uint32_t digit = *remainder / top;
    uint32_t left = *remainder - digit * top;
    while (left <= UINT16_MAX &&
           (digit > UINT16_MAX || digit * (divisor & UINT16_MAX) > (left << 16 | brought_down))) {
        digit--;
        left += top;
    }
    *remainder = (*remainder << 16 | brought_down) - digit * divisor;
    return digit;
}

static uint32_t divide_wide(uint64_t dividend, uint32_t divisor)
{
    int32_t shift = fixed_leading_zeros(divisor);
    uint32_t low = (uint32_t)dividend << shift;
    uint32_t remainder = (uint32_t)(dividend >> 32) << shift;
    remainder |= (uint32_t)dividend >> 1 >> (31 - shift);
    uint32_t high_digit = next_digit(&remainder, low >> 16, divisor << shift);
    return high_digit << 16 | next_digit(&remainder, low & UINT16_MAX, divisor << shift);
}

#endif

OUT_OF_LINE uint32_t fixed_div_unsigned(uint64_t dividend, uint32_t divisor)
{
    uint32_t high = (uint32_t)(dividend >> 32);
    if (high >= divisor)
        return UINT32_MAX;
    return high == 0 ? (uint32_t)dividend / divisor : divide_wide(dividend, divisor);
}

OUT_OF_LINE int32_t fixed_div(int64_t dividend, int32_t divisor)
{
    uint64_t magnitude = dividend < 0 ? 0U - (uint64_t)dividend : (uint64_t)dividend;
    int32_t quotient = fixed_saturate(fixed_div_unsigned(magnitude, fixed_magnitude(divisor)));
    return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

/* For 2^30 or more. The first guess is within 5%, which two rounds of Newton's method bring to
 * within one, from above. */
static uint32_t root_of_word(uint32_t word)
{
    uint32_t root = 22000 + (word >> 20) * 11;
    root = (root + word / root) / 2;
    root = (root + word / root) / 2;
    return root - (root > UINT16_MAX || root * root > word);
}

/* The top half's root, then one step of long division (Zimmermann's square root). */
OUT_OF_LINE uint32_t fixed_sqrt(uint64_t value)
{
    if (value == 0)
        return 0;
    uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
    int32_t scale = 0;
    if (high == 0) {
        high = low;
        low = 0;
        scale = 16;
    }
    int32_t shift = fixed_leading_zeros(high) & ~1;
    high = high << shift | low >> 1 >> (31 - shift);
    low <<= shift;
    uint32_t top = root_of_word(high);
    uint32_t rest = ((high - top * top) << 15 | low >> 17) / top;
    uint32_t root = ((top << 16) + rest - (rest >> 16)) >> (scale + shift / 2);
    return root - ((uint64_t)root * root > value);
}

OUT_OF_LINE int32_t fixed_length(int32_t x, int32_t z)
{
    return fixed_saturate(
        fixed_sqrt((uint64_t)fixed_product(x, x) + (uint64_t)fixed_product(z, z)));
}
