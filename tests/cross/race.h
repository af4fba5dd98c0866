/* A rough 20-car race whose hash must be the same on every processor. It needs no C library
 * beyond memcpy, memset and memcmp, so it runs on the console too. */
#ifndef TESTS_CROSS_RACE_H
#define TESTS_CROSS_RACE_H

#include <stdint.h>

#define CROSS_CARS 20

/* Counts are in car-ticks, laps apart. */
typedef struct {
    uint32_t hash;
    uint32_t car_ticks, laps, in_contact, on_grass, at_barrier, in_air, resets;
    uint32_t stops, towed, damaged;
} cross_totals;

/* Races for `ticks` on each shipped track. The hash covers every car's state after every tick,
 * its poses, the replay's bytes, and wide arithmetic. Uses 550 kB of static memory. */
cross_totals cross_race(uint32_t ticks);

/* The same with every kind of car and every rule of strategy. */
cross_totals cross_race_with_rules(uint32_t ticks);

#endif
