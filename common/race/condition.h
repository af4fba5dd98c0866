/* Tyres, fuel, damage and the tow: how they change as a racer is driven, and what they do to its
 * car. docs/driving-model.md gives the constants. */
#ifndef COMMON_RACE_CONDITION_H
#define COMMON_RACE_CONDITION_H

#include "common/race/contact.h"
#include "common/race/rules.h"

#define CONDITION_WHOLE (1 << 24) /* A full tank, a worn-out tyre, or a lost wing. */
#define CONDITION_CLIFF (CONDITION_WHOLE / 10 * 7)
#define CONDITION_MAX_M_Q8 (1 << 30)
#define CONDITION_CRAWL_M_S_Q16 FIXED_Q16(12, 1)   /* With an empty tank. */
#define CONDITION_HARMLESS_M_S_Q16 FIXED_Q16(3, 1) /* The hardest blow that does no damage. */
#define TYRE_FADE_Q12 330                          /* Grip lost evenly over a set's life. */

typedef struct {
    uint32_t rules; /* rules_word */
    int32_t tyres;  /* tyre_compound; TYRES_NONE without tyre wear. */
    int32_t wear, fuel, damage[2];
    int32_t tyre_m_q8; /* Driven on this set. */
    int32_t tow;
} car_condition;

typedef struct {
    const char *name;
    int32_t grip_q12; /* When new, over that of a car without tyre wear. */
    int32_t life_m;   /* At the natural rate, in usual racing. */
} tyre_spec;

extern const tyre_spec tyre_specs[TYRES_HARD + 1];

/* How far a full tank goes at full throttle. The fuel rule must be on. */
int32_t condition_tank_m(race_rules rules);
/* The same for what is in it. */
int32_t condition_range_m(const car_condition *self);

/* After each step on the road. */
void condition_run(car_condition *self, const car_state *car, const car_controls *controls);
void condition_take_hit(car_condition *self, const car_state *car, const contact_push *push);
/* Does the work, and returns how many ticks it takes. */
int32_t condition_service(car_condition *self, pit_order order);
/* The setup with its trim brought up to date. */
car_setup condition_trimmed(const car_condition *self, car_setup setup);

#endif
