/* A lap's proof: the racer as the lap began, and the input applied in every tick of it.
 *
 * After each step, in this order:
 *     proof_record(&recorder, &field.inputs[seat]);
 *     if (events & RACER_LAP_DONE)    size = proof_finish(&recorder, self), then copy the memory;
 *     if (events & RACER_LAP_STARTED) proof_begin(&recorder, self);
 */
#ifndef COMMON_RACE_PROOF_H
#define COMMON_RACE_PROOF_H

#include "common/race/tape.h"

/* Holds LAP_MAX_TICKS of a noisy wheel and pedals. A usual lap touches only the first 4 to 8 kB. */
#define PROOF_MAX_BYTES 131072

#define PROOF_STAGE_BYTES 32

typedef struct {
    uint8_t *memory;
    uint32_t memory_bytes, used_bytes;
    uint32_t ticks;
    tape_coder coder;
    bool recording;
    /* The latest bits wait here: on a busy server, touching `memory` is a cache and TLB miss. */
    uint8_t pending, pending_bits, staged_bytes;
    uint8_t stage[PROOF_STAGE_BYTES + TAPE_MAX_TICK_BYTES];
} proof_recorder;

void proof_recorder_init(proof_recorder *recorder, uint8_t *memory, size_t memory_bytes);
void proof_begin(proof_recorder *recorder, const racer *start);
/* Does nothing between proof_finish or proof_abandon and the next proof_begin. */
void proof_record(proof_recorder *recorder, const racer_input *applied);
void proof_abandon(proof_recorder *recorder);
/* The proof's size, at the start of the memory. 0 if it was abandoned or outgrew the memory or
 * LAP_MAX_TICKS: such a lap still counts, but belongs on no board. */
size_t proof_finish(proof_recorder *recorder, const racer *end);

typedef enum {
    PROOF_OK,
    PROOF_OTHER_MODEL,
    PROOF_MALFORMED,
    PROOF_BAD_START, /* It does not begin at the line or on the grid. */
    PROOF_DIVERGED   /* Its controls do not drive the lap that was recorded. */
} proof_status;

const char *proof_status_text(proof_status status);

/* A proof's inputs alone, which need no road. */
typedef struct {
    bit_reader reader;
    tape_coder coder;
    uint32_t ticks_left;
} proof_inputs;

proof_status proof_inputs_open(proof_inputs *inputs, const uint8_t *proof, size_t proof_bytes);
/* False at the end, or at bits that are no input. */
bool proof_inputs_next(proof_inputs *inputs, racer_input *input);

/* A ghost. It borrows the road and the bytes. To seek, keep copies of it and step on from one. */
typedef struct {
    racer racer;
    racer_input input;   /* Of the last step... */
    racer_report report; /* ...and after the final one, `report.lap` is the lap. */
    uint32_t tick, ticks;
    proof_status status;
    const track_road *road;
    const uint8_t *proof;
    size_t proof_bytes;
    proof_inputs inputs;
} proof_player;

/* Takes bytes from anywhere. */
proof_status proof_open(proof_player *player, const track_road *road, const uint8_t *proof,
                        size_t proof_bytes);
/* Drives one tick. False, with nothing driven, once the lap is over or `status` is not PROOF_OK. */
bool proof_step(proof_player *player);

/* Re-drives the whole lap. The caller compares `lap` with what was claimed. */
proof_status proof_verify(const track_road *road, const uint8_t *proof, size_t proof_bytes,
                          lap_result *lap);

/* Whether most of a lap was driven by replaying another's controls, even with noise on the steering
 * or a correction. It needs no road, and usually clears an honest lap within its first seconds. */
bool proof_is_copy(const uint8_t *suspect, size_t suspect_bytes, const uint8_t *original,
                   size_t original_bytes);

#endif
