/* Speed that a car was given by another's push. The model forgets a contact after five seconds, but
 * on a straight the speed lasts longer, and a lap that begins with it belongs on no board. */
#ifndef COMMON_RACE_SHOVE_H
#define COMMON_RACE_SHOVE_H

#include "common/race/racer.h"

/* All zeros to begin with. It need not be cleared when the car is put at rest somewhere else. */
typedef struct {
    int32_t gained_m_s_q16; /* How much faster the car may be than it could have been alone. */
    bool lap_began_with_it;
} shove;

/* Call it after each step, before anything reads the report. It adds LAP_RUN_UP to the report's
 * faults, at both ends of such a lap, and leaves the racer alone. */
void shove_watch(shove *self, const racer *stepped, const racer_input *applied,
                 racer_report *report);

#endif
