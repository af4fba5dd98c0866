/* What a car cannot know for itself: its tow, and the pit order that stands. Each is settled some
 * ticks before it applies, so a client hears it in time to step its own car exactly. */
#ifndef COMMON_RACE_RADIO_H
#define COMMON_RACE_RADIO_H

#include "common/race/field.h"

#define RADIO_PERIOD_TICKS 8 /* A word lasts this long. */
#define RADIO_PERIODS 4      /* The one under way, and those settled after it. */

/* It starts as all zeros. */
typedef struct {
    uint16_t
        orders[FIELD_SEATS]; /* Write a pit_order_word here. It is spent at the lane's entry. */
    uint16_t words[FIELD_SEATS][RADIO_PERIODS];
} race_radio;

/* Before the step of `tick`: sets the `radio` of each present car's controls. */
void radio_tell(race_radio *radio, const race_field *field, uint32_t tick,
                car_controls controls[FIELD_SEATS]);

/* The word for that many periods after the one that holds `tick`, the last that was told. */
static inline uint16_t radio_word(const race_radio *radio, uint32_t seat, uint32_t tick,
                                  uint32_t later)
{
    return radio->words[seat][(tick / RADIO_PERIOD_TICKS + later) % RADIO_PERIODS];
}

#endif
