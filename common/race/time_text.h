/* Lap and race times as people read them. */
#ifndef COMMON_RACE_TIME_TEXT_H
#define COMMON_RACE_TIME_TEXT_H

#include <stdint.h>

#define TIME_TEXT_SIZE 16

typedef enum {
    TIME_SHORTEST, /* 9.876, 1:23.456, 1:02:03.456 */
    TIME_MINUTES   /* 0:09.876, 1:23.456, 62:03.456 */
} time_style;

void time_text(uint32_t time_ms, time_style style, char text[TIME_TEXT_SIZE]);

#endif
