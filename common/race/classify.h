/* The one rule that orders a race: live, after stewarding or a crash, and when a replay is checked.
 */
#ifndef COMMON_RACE_CLASSIFY_H
#define COMMON_RACE_CLASSIFY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The same numbers as Timing.Status on the wire. */
typedef enum {
    CLASSIFY_RUNNING,
    CLASSIFY_FINISHED,   /* Took the chequered flag, on the lead lap or not. */
    CLASSIFY_UNFINISHED, /* Still on the road when the race closed or the server stopped. */
    CLASSIFY_RETIRED,
    CLASSIFY_DISQUALIFIED,
} classify_status;

typedef struct {
    uint64_t total_us; /* From the start to the end of the last counted lap, without penalties. */
    uint32_t laps;     /* Counted laps. */
    uint32_t penalty_ms;
    uint32_t best_lap_ms; /* Of the valid laps, or 0. It has no bearing on the order. */
    int32_t lap_progress; /* How far into the next lap, in any unit. Zero unless running. */
    uint8_t grid;         /* From 1. */
    classify_status status;
} classify_entry;

/* Fills `order` with the indices of `entries` (at most 255), the winner's first: most laps, then
 * most progress, then least time with penalties, then the better grid slot. A retired car keeps
 * the place that its laps earned; disqualified cars come last. */
void classify_race(const classify_entry *entries, size_t count, uint8_t *order);

/* A time on the race's clock, from whole ticks since the start and a crossing's fraction. */
uint64_t classify_time_us(uint32_t ticks, uint32_t fraction_q12);
/* The time shown in results: to the nearest millisecond, with penalties. */
static inline uint32_t classify_total_ms(const classify_entry *entry)
{
    return (uint32_t)((entry->total_us + 500) / 1000) + entry->penalty_ms;
}

/* "running", "finished", "unfinished", "retired" or "disqualified". */
const char *classify_status_name(classify_status status);

#endif
