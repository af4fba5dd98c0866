/* Plays an exported lap or race by driving it again. It uses no heap and no clock. */
#ifndef CHICANE_REPLAY_H
#define CHICANE_REPLAY_H

#include <chicane/race.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_replay chicane_replay;

/* Enough for any file. */
size_t chicane_replay_bytes(void);
/* `file` is not copied: keep it for as long as the replay. Playing starts at the first update.
 * `why` gets the cause of a failure. The signature is left to chicane_recording_is_intact. */
chicane_status chicane_replay_init(void *memory, size_t memory_bytes, const uint8_t *file,
                                   size_t file_bytes, chicane_replay **replay, char *why,
                                   size_t why_bytes);
/* It has no own car: follow any in the standings. A lap's only car is 0. */
chicane_race *chicane_replay_race(chicane_replay *replay);
/* Plays on by the time since the last update, and stops at the end. */
void chicane_replay_update(chicane_replay *replay, uint32_t now_us);

uint32_t chicane_replay_length_ms(const chicane_replay *replay);
uint32_t chicane_replay_position_ms(const chicane_replay *replay);
/* Forwards or backwards; past the end means the end. What is skipped gives no events. */
void chicane_replay_seek(chicane_replay *replay, uint32_t position_ms);
/* 100 is real time, 0 pauses, and 1600 is the most. */
void chicane_replay_set_speed(chicane_replay *replay, unsigned percent);
unsigned chicane_replay_speed(const chicane_replay *replay);

#ifdef __cplusplus
}
#endif

#endif
