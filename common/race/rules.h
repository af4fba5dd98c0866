/* The rules of strategy that a car runs under, and what it can be told while it does. Both are
 * packed, since they are sent and stored as they are. */
#ifndef COMMON_RACE_RULES_H
#define COMMON_RACE_RULES_H

#include "common/math/fixed.h"

#include <stdbool.h>

#define RULES_MAX_RATE 20
#define RULES_MAX_STOPS 7
#define RULES_MAX_WORD 0x7FFF

/* All zeros is classic racing: the standard conditions under which laps rank. */
typedef struct {
    uint8_t slipstream, damage; /* 0 or 1 */
    uint8_t tyre_wear, fuel;    /* 0 is off; otherwise times the natural rate. */
    uint8_t pit_stops;          /* Required in a race. */
} race_rules;

static inline uint32_t rules_word(race_rules rules)
{
    return (uint32_t)(rules.slipstream | rules.damage << 1 | rules.tyre_wear << 2 |
                      rules.fuel << 7 | rules.pit_stops << 12);
}

/* Any word is safe. */
static inline race_rules rules_of_word(uint32_t word)
{
    return (race_rules){.slipstream = word & 1,
                        .damage = word >> 1 & 1,
                        .tyre_wear = word >> 2 & 31,
                        .fuel = word >> 7 & 31,
                        .pit_stops = word >> 12 & RULES_MAX_STOPS};
}

static inline bool rules_open_the_pits(race_rules rules)
{
    return rules.damage || rules.tyre_wear || rules.fuel || rules.pit_stops;
}

typedef enum { TYRES_NONE, TYRES_SOFT, TYRES_MEDIUM, TYRES_HARD } tyre_compound;
typedef enum { PIT_STAY_OUT, PIT_STOP, PIT_DRIVE_THROUGH } pit_call;

#define PIT_ORDER_BITS 12

typedef struct {
    uint8_t call;         /* pit_call */
    uint8_t tyres;        /* tyre_compound; TYRES_NONE keeps the set. */
    uint8_t repair;       /* 0 or 1 */
    uint8_t fuel_percent; /* To fill to. */
} pit_order;

static inline uint16_t pit_order_word(pit_order order)
{
    return (uint16_t)(order.call | order.tyres << 2 | order.repair << 4 | order.fuel_percent << 5);
}

/* Any word is safe. */
static inline pit_order pit_order_of_word(uint32_t word)
{
    return (pit_order){.call = (uint8_t)((word & 3) % 3),
                       .tyres = word >> 2 & 3,
                       .repair = word >> 4 & 1,
                       .fuel_percent = (uint8_t)fixed_min((int32_t)(word >> 5 & 127), 100)};
}

/* car_controls.radio is the tow, with a pit order's word above it. */
#define TOW_BITS 3
#define TOW_STRONGEST 7
#define RADIO_BITS (TOW_BITS + PIT_ORDER_BITS)

#endif
