/* The numbers in STUN and SCTP packets, which need not be aligned in memory. */
#ifndef SERVER_GATEWAY_BIG_ENDIAN_H
#define SERVER_GATEWAY_BIG_ENDIAN_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t get_16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static inline uint32_t get_32(const uint8_t *at)
{
    return get_16(at) << 16 | get_16(at + 2);
}

static inline void put_16(uint8_t *at, size_t value)
{
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void put_32(uint8_t *at, uint32_t value)
{
    put_16(at, value >> 16);
    put_16(at + 2, value);
}

#endif
