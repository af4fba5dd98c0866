/* The `controls` of a client's message: a run of ticks' controls, newest first, as differences. */
#ifndef COMMON_WIRE_INPUTS_H
#define COMMON_WIRE_INPUTS_H

#include "common/car/controls.h"

#include <stddef.h>

#define INPUTS_MAX 32
#define INPUTS_MAX_BYTES 256
/* Repeats stop at this size, which keeps a datagram within 50 bytes. */
#define INPUTS_REPEAT_BYTES 18

/* Codes the first `fresh` of `count` controls, and as many more as INPUTS_REPEAT_BYTES allows.
 * Needs 1 <= count <= INPUTS_MAX. Returns the size. */
size_t inputs_encode(const car_controls *newest_first, uint32_t count, uint32_t fresh,
                     uint8_t out[INPUTS_MAX_BYTES]);

/* Decodes at most `wanted` controls and returns how many, or 0 if they are malformed. */
uint32_t inputs_decode(const uint8_t *data, size_t bytes, uint32_t wanted,
                       car_controls newest_first[INPUTS_MAX]);

#endif
