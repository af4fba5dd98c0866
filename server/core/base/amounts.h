/* Lengths of time and of races as people type them, in the configuration and in commands. */
#ifndef SERVER_CORE_BASE_AMOUNTS_H
#define SERVER_CORE_BASE_AMOUNTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t seconds, laps;
} amount;

/* Adds up terms such as "90s", "1h 30min", "1.5 hours" or "12 laps". False for anything else, a
 * number with no unit included (but for 0). */
bool amount_parse(const char *text, amount *parsed);

#endif
