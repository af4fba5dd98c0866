/* A seeded generator whose whole state is one word, any value of which is good. Not for secrets. */
#ifndef COMMON_MATH_RANDOM_H
#define COMMON_MATH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* A one-to-one scramble (MurmurHash3's finaliser): also for deriving seeds and checksums. */
static inline uint32_t random_mix(uint32_t value)
{
    value = (value ^ value >> 16) * 0x85EBCA6BU;
    value = (value ^ value >> 13) * 0xC2B2AE35U;
    return value ^ value >> 16;
}

/* FNV-1a, going on from `hash`: any one changed byte changes it. */
static inline uint32_t random_hash_bytes(uint32_t hash, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ bytes[i]) * 0x01000193U;
    return hash;
}

static inline uint32_t random_next(uint32_t *state)
{
    *state += 0x9E3779B9U;
    return random_mix(*state);
}

/* 0 to limit - 1. */
static inline uint32_t random_below(uint32_t *state, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_next(state) * limit >> 32);
}

/* low to high, both included; less than the whole 32-bit range. */
static inline int32_t random_between(uint32_t *state, int32_t low, int32_t high)
{
    return (int32_t)((uint32_t)low + random_below(state, (uint32_t)high - (uint32_t)low + 1));
}

#endif
