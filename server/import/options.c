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

static bool read_between(const char *text, size_t bytes, double least, double most, double *out)
{
    double value;
    char mark;
    if (!number_read(text, bytes, &value, &mark))
        return false;
    bool may_be_thousands = mark == ',' && strspn(strrchr(text, ',') + 1, "0123456789") == 3;
    if (may_be_thousands || value < least || value > most)
        return false;
    *out = value;
    return true;
}

static bool read_metres(const char *text, double least_m, double most_m, double *metres)
{
    const size_t bytes = strlen(text);
    return read_between(text, bytes - (bytes && text[bytes - 1] == 'm'), least_m, most_m, metres);
}

static const char *set_scenery(import_options *options, const char *value)
{
    for (scenery_id scenery = SCENERY_COUNTRY; scenery < SCENERIES; scenery++) {
        if (strcasecmp(value, scenery_name(scenery)) == 0) {
            options->scenery = scenery;
            options->has_scenery = true;
            return NULL;
        }
    }
    return "use country, city or desert";
}

static const char *set_layout(import_options *options, const char *value)
{
    text_copy_printable(options->layout, sizeof options->layout, value);
    return options->layout[0] ? NULL
                              : "give a layout's number, its name, or a length such as 4574m";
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
    if (strcmp(key, "scenery") == 0)
        return set_scenery(options, value);
    if (strcmp(key, "layout") == 0)
        return set_layout(options, value);
    if (strcmp(key, "scale") == 0)
        return read_between(value, strlen(value), 1e-6, 1e6, &options->scale)
                   ? NULL
                   : "give the metres in one of the file's units, such as 0.1 or 0.9144";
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
