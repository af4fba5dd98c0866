#include "server/config/times.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ZONE_FOLDER "/usr/share/zoneinfo/"
#define DAY_S 86400
#define EXAMPLE "write it like 2027-01-08 20:00 Europe/London"

/* The C library converts times only in the zone that TZ names, so this sets TZ and returns the old
 * zone. The variable is replaced but never removed, so other threads can still read the
 * environment. */
static const char *enter_zone(const char *zone)
{
    const char *before = getenv("TZ");
    setenv("TZ", zone, 1);
    tzset();
    return before ? before : ":/etc/localtime";
}

/* Returns how many instants show this local time: usually 1, but 0 or 2 where the clocks change.
 * `*unix_s` is the first of them or, for a skipped time, the instant that it would have been. */
static int find_instants(struct tm local, int64_t *unix_s)
{
    time_t as_utc = timegm(&local), previous = 0;
    int found = 0;
    for (int side = -1; side <= 1; side += 2) {
        struct tm shown;
        time_t nearby = as_utc + side * DAY_S;
        localtime_r(&nearby, &shown);
        time_t instant = as_utc - shown.tm_gmtoff;
        localtime_r(&instant, &shown);
        bool fits = instant + shown.tm_gmtoff == as_utc && instant != previous;
        if (side < 0 || (fits && found == 0))
            *unix_s = instant;
        found += fits;
        previous = instant;
    }
    return found;
}

void config_time_repeat(const config_time *first, int step_days, int64_t *unix_s, size_t count)
{
    const char *before = enter_zone(first->zone);
    struct tm local = first->local;
    for (size_t i = 0; i < count; i++, local.tm_mday += step_days)
        find_instants(local, &unix_s[i]);
    enter_zone(before);
}

/* An unknown zone would silently be taken for UTC. */
static bool zone_exists(const char *name)
{
    char path[sizeof ZONE_FOLDER + 64], magic[4] = "";
    if (strchr(name, '.') ||
        snprintf(path, sizeof path, ZONE_FOLDER "%s", name) >= (int)sizeof path)
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool is_zone = fread(magic, 4, 1, file) == 1 && memcmp(magic, "TZif", 4) == 0;
    fclose(file);
    return is_zone;
}

static const char *parse_zone(const char *text, config_time *parsed)
{
    if (!*text)
        return "has no time zone: add one such as Europe/London or UTC";
    if (strcasecmp(text, "UTC") == 0)
        text = "Z";
    struct tm offset = {0};
    const char *end = strptime(text, "%z", &offset);
    if (end && !*end) {
        long minutes = labs(offset.tm_gmtoff) / 60;
        snprintf(parsed->zone, sizeof parsed->zone, "UTC%c%ld:%ld",
                 offset.tm_gmtoff > 0 ? '-' : '+', minutes / 60, minutes % 60);
        return NULL;
    }
    /* Abbreviations are left out: people write EST or GMT in summer too. */
    if (!strchr(text, '/') || !zone_exists(text))
        return "has an unknown time zone: use a name such as America/New_York, or UTC";
    snprintf(parsed->zone, sizeof parsed->zone, ":" ZONE_FOLDER "%s", text);
    return NULL;
}

const char *config_time_parse(const char *text, config_time *parsed)
{
    static const char *const formats[] = {"%Y-%m-%d %T", "%Y-%m-%dT%T", "%Y-%m-%d %R",
                                          "%Y-%m-%dT%R"};
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < sizeof formats / sizeof *formats; i++) {
        *parsed = (config_time){0};
        rest = strptime(text, formats[i], &parsed->local);
    }
    if (!rest || parsed->local.tm_year < 100)
        return "is not a date and time: " EXAMPLE;
    struct tm normal = parsed->local;
    timegm(&normal);
    if (normal.tm_mday != parsed->local.tm_mday)
        return "is not a day of that month";
    const char *fault = parse_zone(rest + strspn(rest, " \t"), parsed);
    if (fault)
        return fault;

    int64_t unix_s;
    const char *before = enter_zone(parsed->zone);
    int instants = find_instants(parsed->local, &unix_s);
    enter_zone(before);
    return instants == 0   ? "is skipped when the clocks go forward"
           : instants == 2 ? "comes twice when the clocks go back: give it in UTC"
                           : NULL;
}
