/* The limits and small conversions that both ends of a connection share. */
#ifndef COMMON_WIRE_WIRE_H
#define COMMON_WIRE_WIRE_H

#include "proto/wire.pb-c.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Clients predict with the driving model, so this must also rise whenever MODEL_VERSION does. */
#define WIRE_VERSION 1
#define WIRE_DATAGRAM_BYTES 1200
#define WIRE_MESSAGE_BYTES 1176
/* A server reads a message this long without waiting for a tick. */
#define WIRE_PROMPT_MESSAGE_BYTES 80
#define WIRE_REQUEST_BYTES 512
#define WIRE_EVENT_BYTES 131072
/* Either end gives up after this long without a message. */
#define WIRE_TIMEOUT_MS 15000
/* Ticks between a room's snapshots. A client may ask for every second one, or fewer. */
#define WIRE_SNAPSHOT_TICKS 3
/* A snapshot's `waited` counts half ticks. */
#define WIRE_WAITED_PER_TICK 2
#define WIRE_MOST_WAITED 7U

#define WIRE_SHORT_BITS 14
#define WIRE_SHORT_MASK ((1u << WIRE_SHORT_BITS) - 1)

/* a - b, for ticks, milliseconds and stream offsets, all of which wrap. */
static inline int32_t wire_after(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b);
}

/* The tick nearest to `near_tick` that ends in the low 14 bits of `short_tick`. */
static inline uint32_t wire_tick_near(uint32_t short_tick, uint32_t near_tick)
{
    uint32_t earliest_tick = near_tick - (WIRE_SHORT_MASK + 1) / 2;
    return earliest_tick + ((short_tick - earliest_tick) & WIRE_SHORT_MASK);
}

/* A few lower-case words for a log or a screen, such as "the server is full". */
const char *wire_closing_text(Chicane__Closing closing);

#define WIRE_CLOSING_BYTES 2
/* A message that only closes, which is the same from either end: a client's goodbye, or a failed
 * handshake as a bridge passes it on. Returns its size. */
size_t wire_write_closing(Chicane__Closing closing, uint8_t message[WIRE_CLOSING_BYTES]);

#endif
