/* How a driver has chosen that the car should look. It has no bearing on the race. */
#ifndef COMMON_RACE_LIVERY_H
#define COMMON_RACE_LIVERY_H

#include <stdint.h>

#define LIVERY_COLOURS 16
#define LIVERY_MAX_NUMBER 99

/* Each counts from 1, and is 0 where none was chosen. */
typedef struct {
    uint8_t colour, number;
} car_livery;

typedef struct {
    const char *name;
    uint32_t rgb; /* 0xRRGGBB */
} livery_paint;
/* Colour 1 first. */
extern const livery_paint livery_paints[LIVERY_COLOURS];
uint8_t livery_nearest_colour(uint32_t rgb);

/* Takes values from anywhere: one that is out of range is no choice. */
static inline car_livery livery_of(uint32_t colour, uint32_t number)
{
    return (car_livery){(uint8_t)(colour <= LIVERY_COLOURS ? colour : 0),
                        (uint8_t)(number <= LIVERY_MAX_NUMBER ? number : 0)};
}

#endif
