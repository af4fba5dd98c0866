/* Dates and times of day in named zones. */
#ifndef SERVER_CONFIG_TIMES_H
#define SERVER_CONFIG_TIMES_H

#include <stdint.h>
#include <time.h>

typedef struct {
    struct tm local;
    char zone[80]; /* As the TZ variable takes it. */
} config_time;

/* Reads "2027-01-08 20:00 Europe/London". Returns NULL, or what is wrong. A time that the zone's
 * clocks skip or show twice is refused. */
const char *config_time_parse(const char *text, config_time *parsed);

/* Fills `unix_s` with the same time of day on `count` dates, `step_days` apart. */
void config_time_repeat(const config_time *first, int step_days, int64_t *unix_s, size_t count);

#endif
