/* A race's replay: chunks, one after another. Each chunk holds the whole field as it began, and
 * then every control and every change of seat, so it plays without the others. Whatever whole
 * chunks were saved, joined in order, are a replay.
 *
 * In each tick:
 *     replay_record(&recorder, &field, controls, tick);
 *     field_step(&field, controls);
 *     if (replay_chunk_is_due(&recorder) || the race is over)
 *         size = replay_take_chunk(&recorder, &field), then copy the memory;
 */
#ifndef COMMON_RACE_REPLAY_H
#define COMMON_RACE_REPLAY_H

#include "common/race/field.h"
#include "common/race/tape.h"

#define REPLAY_CHUNK_TICKS (10 * TICKS_PER_SECOND)
#define REPLAY_MAX_CHUNK_BYTES 49152 /* Twenty cars use about 10 kB. */

typedef struct {
    bit_writer writer;
    uint32_t first_tick, ticks;
    tape_coder coders[FIELD_SEATS];
} replay_recorder;

void replay_recorder_init(replay_recorder *recorder, uint8_t memory[REPLAY_MAX_CHUNK_BYTES]);
/* Just before field_step, with its controls. `tick` is any count that goes up by one a step. */
void replay_record(replay_recorder *recorder, const race_field *field,
                   const car_controls controls[FIELD_SEATS], uint32_t tick);
bool replay_chunk_is_due(const replay_recorder *recorder);
/* Ends the chunk, at any time between steps. Returns its size; 0 if no tick was recorded. */
size_t replay_take_chunk(replay_recorder *recorder, const race_field *field);

typedef enum {
    REPLAY_OK,
    REPLAY_OTHER_MODEL,
    REPLAY_MALFORMED,
    REPLAY_DIVERGED /* Its controls do not drive the race that was recorded. */
} replay_status;

const char *replay_status_text(replay_status status);

/* About 11 kB. It borrows the road and the bytes, and may be copied to mark a place. */
typedef struct {
    race_field field;     /* With the reports of the last step. */
    uint32_t first_tick;  /* The recorder's `tick` for the replay's first step. */
    uint32_t tick, ticks; /* Steps taken, and steps in all. */
    replay_status status;
    const uint8_t *replay;
    size_t replay_bytes, chunk_at;
    uint32_t chunk_ticks_left;
    bool seats_are_read; /* Those of the coming step. */
    bit_reader reader;
    tape_coder coders[FIELD_SEATS];
} replay_player;

/* Takes bytes from anywhere. */
replay_status replay_open(replay_player *player, const track_road *road, const uint8_t *replay,
                          size_t replay_bytes);
/* Drives one tick. False at the end, or once `status` is not REPLAY_OK. A replay that plays from
 * its start to its end with REPLAY_OK is verified. */
bool replay_step(replay_player *player);
/* To where `tick` steps have been taken (or the end), driving at most one chunk. */
replay_status replay_seek(replay_player *player, uint32_t tick);

#endif
