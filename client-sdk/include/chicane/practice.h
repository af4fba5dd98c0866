/* Driving against pilots with no server. Like the client, it uses no heap and no clock. */
#ifndef CHICANE_PRACTICE_H
#define CHICANE_PRACTICE_H

#include <chicane/strategy.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_practice chicane_practice;

typedef struct {
    chicane_course course; /* For instance from chicane_builtin_course. */
    const char *name;      /* The player's. */
    uint8_t rivals;        /* Up to CHICANE_MAX_CARS - 1. */
    uint8_t skill;         /* Of the best rival, 0 to CHICANE_MAX_SKILL. */
    uint16_t laps;         /* A race from the back of the grid; 0 is endless practice. */
    uint8_t front_wing, rear_wing;
    bool contact;
    uint32_t seed;
} chicane_practice_config;

size_t chicane_practice_bytes(uint32_t max_course_m);
/* Copies what it needs. Initialise the same memory again to start over. */
chicane_status chicane_practice_init(void *memory, size_t memory_bytes,
                                     const chicane_practice_config *config,
                                     chicane_practice **practice);
/* Before the first step: sets the rules, and places every car afresh. Rivals share the cars that
 * the rules allow, and the own car is as chicane_race_set_car and _set_start have chosen.
 * CHICANE_ERR_STATE if it is too late, or the rules need a pit lane that the course lacks. */
chicane_status chicane_practice_set_rules(chicane_practice *practice, const chicane_rules *rules);
chicane_race *chicane_practice_race(chicane_practice *practice);
/* Steps every car up to `now_us`. A gap of over a quarter of a second between calls counts as a
 * pause, so to pause, stop calling. */
void chicane_practice_update(chicane_practice *practice, uint32_t now_us);
/* Steps every car by `ticks`, with no regard to any clock. Poses are then exactly those of the last
 * tick. The same configuration and controls give the same race, however the ticks are divided. */
void chicane_practice_step(chicane_practice *practice, uint32_t ticks);

#ifdef __cplusplus
}
#endif

#endif
