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

#define CHICANE_MAX_INCIDENTS 2048

typedef struct {
    uint32_t position_ms; /* In the replay. */
    uint32_t at_ms;       /* From the race's start, as the server gives it. */
    const char *kind;     /* "contact", "spin" or "rejoin". */
    const char *reason;   /* If a car is blamed, it reads on from that driver's name. */
    int car, other;       /* A spin's `other` is CHICANE_NO_CAR. */
    bool is_blamed;       /* Whether `car` was at fault, before any stewards' review. */
    uint32_t impact_mm_s;
} chicane_incident;

/* Judges this much more of a race, as its server would, without moving the replay. Returns whether
 * any is left: call it once a frame, or once with UINT32_MAX. */
bool chicane_replay_find_incidents(chicane_replay *replay, uint32_t race_ms);
unsigned chicane_replay_incident_count(const chicane_replay *replay);
/* Those found so far, in order of time; NULL past the last. It lasts until the next search. */
const chicane_incident *chicane_replay_incident(const chicane_replay *replay, unsigned index);

#ifdef __cplusplus
}
#endif

#endif
