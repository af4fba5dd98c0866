/* Integer arithmetic that gives the same bits on every processor and needs no libgcc.
 * Signed right shifts are taken to round down, as they do in GCC and Clang. */
#ifndef COMMON_MATH_FIXED_H
#define COMMON_MATH_FIXED_H

#include "common/math/inlining.h"

#include <stdint.h>

#ifdef ON_PLAYSTATION
#include "common/math/gte_ps1.h"
#endif

#define FIXED_ONE_Q16 65536
/* A constant fraction in Q16, worked out by the compiler: FIXED_Q16(15, 10) is 1.5. */
#define FIXED_Q16(numerator, denominator) ((int32_t)((int64_t)(numerator)*65536 / (denominator)))

static inline int32_t fixed_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t fixed_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t fixed_clamp(int32_t value, int32_t low, int32_t high)
{
    return fixed_min(fixed_max(value, low), high);
}

/* |value|, for every value. */
static inline uint32_t fixed_magnitude(int32_t value)
{
    return value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
}

/* |value|, for every value but INT32_MIN, which stays as it is. */
static inline int32_t fixed_abs(int32_t value)
{
    return (int32_t)fixed_magnitude(value);
}

/* Clamps to +-INT32_MAX, so that the result can be negated. */
static inline int32_t fixed_saturate(int64_t value)
{
    int32_t low = (int32_t)value;
    if (__builtin_expect(low == value && low != INT32_MIN, 1))
        return low;
    return value < 0 ? -INT32_MAX : INT32_MAX;
}

static inline int64_t fixed_product(int32_t a, int32_t b)
{
#ifdef ON_PLAYSTATION
    /* GCC may make three multiplications of this, or dozens of shifts and adds for a constant. */
    uint32_t low, high;
    __asm__("mult %2, %3; mflo %0; mfhi %1" : "=r"(low), "=r"(high) : "r"(a), "r"(b) : "hi", "lo");
    return (int64_t)((uint64_t)high << 32 | low);
#else
    return (int64_t)a * b;
#endif
}

/* a * b >> shift through 64 bits, rounding down. A result beyond 32 bits wraps. */
static inline int32_t fixed_mul(int32_t a, int32_t b, int shift)
{
    return (int32_t)(fixed_product(a, b) >> shift);
}

static inline int32_t fixed_mul_q16(int32_t a, int32_t b)
{
    return fixed_mul(a, b, 16);
}

/* (ax * bx + az * bz) >> shift, rounded down once. */
static inline int32_t fixed_dot(int32_t ax, int32_t az, int32_t bx, int32_t bz, int shift)
{
    return (int32_t)((fixed_product(ax, bx) + fixed_product(az, bz)) >> shift);
}

/* 32 for zero. */
static inline int32_t fixed_leading_zeros(uint32_t value)
{
#if defined ON_PLAYSTATION
    return value >> 31 ? 0 : gte_sign_bits((int32_t)value);
#elif defined __mips__ /* MIPS-I has no such instruction. */
    if (value == 0)
        return 32;
    int32_t zeros = 0;
#pragma GCC unroll 5
    for (int32_t step = 16; step > 0; step >>= 1) {
        if (value >> (32 - step) == 0) {
            zeros += step;
            value <<= step;
        }
    }
    return zeros;
#else
    return value ? __builtin_clz(value) : 32;
#endif
}

/* Rounds down. A quotient beyond 32 bits, or a zero divisor, gives UINT32_MAX. */
uint32_t fixed_div_unsigned(uint64_t dividend, uint32_t divisor);
/* Rounds toward zero and saturates at +-INT32_MAX, as does a zero divisor. */
int32_t fixed_div(int64_t dividend, int32_t divisor);

static inline int32_t fixed_div_q16(int32_t a, int32_t b)
{
    return fixed_div((int64_t)a * FIXED_ONE_Q16, b);
}

/* a * b / c through 64 bits. */
static inline int32_t fixed_mul_div(int32_t a, int32_t b, int32_t c)
{
    return fixed_div(fixed_product(a, b), c);
}

/* Rounds down. The root of a Q32 value is in Q16. */
uint32_t fixed_sqrt(uint64_t value);
/* The length of (x, z) in their own unit, rounded down and saturated. */
int32_t fixed_length(int32_t x, int32_t z);

#endif
