#include "server/import/source.h"

#include "server/core/base/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *word;
    import_direction direction;
} directions[] = {
    {"as-drawn", IMPORT_AS_DRAWN},
    {"reverse", IMPORT_REVERSED},
    {"clockwise", IMPORT_CLOCKWISE},
    {"anticlockwise", IMPORT_ANTICLOCKWISE},
    {"counterclockwise", IMPORT_ANTICLOCKWISE},
};

static bool read_metres(const char *text, double least_m, double most_m, double *metres)
{
    size_t bytes = strlen(text);
    double value;
    char mark;
    if (!number_read(text, bytes - (bytes && text[bytes - 1] == 'm'), &value, &mark))
        return false;
    bool may_be_thousands = mark == ',' && strspn(strrchr(text, ',') + 1, "0123456789") == 3;
    if (may_be_thousands || value < least_m || value > most_m)
        return false;
    *metres = value;
    return true;
}

static const char *set_direction(import_options *options, const char *value)
{
    for (size_t index = 0; index < sizeof directions / sizeof *directions; index++) {
        if (strcasecmp(value, directions[index].word) == 0) {
            options->direction = directions[index].direction;
            return NULL;
        }
    }
    return "use clockwise, anticlockwise, reverse or as-drawn";
}

static const char *set_option(import_options *options, const char *key, const char *value)
{
    if (strcmp(key, "direction") == 0)
        return set_direction(options, value);
    if (strcmp(key, "width") == 0)
        return read_metres(value, 2 * SOURCE_MIN_HALF_WIDTH_M, 2 * SOURCE_MAX_HALF_WIDTH_M,
                           &options->width_m)
                   ? NULL
                   : "give the road's whole width, from 5 to 60 metres";
    if (strcmp(key, "start") == 0)
        return read_metres(value, -COURSE_MAX_LENGTH_M, COURSE_MAX_LENGTH_M, &options->start_m)
                   ? NULL
                   : "give the metres to move the start line by, such as 1250 or -40";
    if (strcmp(key, "name") != 0)
        return "no such track option";
    const char *fault = name_fault(value);
    if (!fault)
        snprintf(options->name, sizeof options->name, "%s", value);
    return fault;
}

bool import_option_set(import_options *options, const char *key, const char *value, char *why,
                       size_t why_bytes)
{
    const char *fault = set_option(options, key, value);
    if (fault) {
        char shown[48];
        text_copy_printable(shown, sizeof shown, value);
        snprintf(why, why_bytes, "%s \"%s\": %s", key, shown, fault);
    }
    return !fault;
}
