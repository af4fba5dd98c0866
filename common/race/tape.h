/* One car's inputs, tick after tick, in a few bits each: the body of proofs and replays.
 * The layout is in docs/proofs.md. */
#ifndef COMMON_RACE_TAPE_H
#define COMMON_RACE_TAPE_H

#include "common/math/bits.h"
#include "common/race/racer.h"

#define TAPE_MAX_CONTROL_BYTES 16 /* For a tick without a push. */
#define TAPE_MAX_TICK_BYTES 52

typedef struct {
    int16_t last;
    int16_t smooth_q4;
    uint16_t last_error, smooth_error; /* How well each has been predicting. */
} tape_channel;

/* What writer and reader both remember. It starts as all zeros. */
typedef struct {
    tape_channel steer, throttle, brake;
    int8_t gear;
    uint8_t flags;
    uint16_t radio;
} tape_coder;

/* The controls must be in range (controls_clamped). `push` may be NULL. */
void tape_put(tape_coder *coder, bit_writer *writer, const car_controls *controls,
              const contact_push *push);
/* Bad bits set reader->failed. */
void tape_get(tape_coder *coder, bit_reader *reader, racer_input *input);

#endif
