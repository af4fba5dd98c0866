/* Who is to be penalised for going the wrong way. The model reports any car that goes back, but one
 * that was knocked back, or is rolling back from a spin, has done no wrong. */
#ifndef COMMON_TIMING_WRONG_WAY_H
#define COMMON_TIMING_WRONG_WAY_H

#include "common/timing/timekeeper.h"

/* Once a tick. Returns a mask of the cars that have just offended. */
uint32_t wrong_way_watch(timekeeper *keeper, const race_field *field);

#endif
