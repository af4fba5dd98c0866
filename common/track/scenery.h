/* What stands round a track. It is no part of the course, so it changes no digest and no lap. */
#ifndef COMMON_TRACK_SCENERY_H
#define COMMON_TRACK_SCENERY_H

#include <stdint.h>

/* The numbers are stored and sent. */
typedef enum { SCENERY_COUNTRY, SCENERY_CITY, SCENERY_DESERT, SCENERIES } scenery_id;

/* One that a later release adds is drawn as country. */
static inline scenery_id scenery_of(uint32_t number)
{
    return number < SCENERIES ? (scenery_id)number : SCENERY_COUNTRY;
}

static inline const char *scenery_name(scenery_id scenery)
{
    return scenery == SCENERY_CITY ? "city" : scenery == SCENERY_DESERT ? "desert" : "country";
}

#endif
