/* The 16-bit fields of STUN and SCTP, which may be at any address. */
#ifndef SERVER_GATEWAY_NETWORK_ORDER_H
#define SERVER_GATEWAY_NETWORK_ORDER_H

#include <stddef.h>
#include <stdint.h>

static inline size_t get_16(const uint8_t *at)
{
    return (size_t)at[0] << 8 | at[1];
}

static inline void put_16(uint8_t *at, size_t value)
{
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

#endif
