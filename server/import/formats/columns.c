#include "server/import/formats/columns.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAME_BYTES 48

static const char *const spellings[COLUMN_KINDS] = {
    [COLUMN_X] = " x east easting posx xpos positionx xcoord ",
    [COLUMN_Y] = " y north northing posy ypos positiony ycoord ",
    [COLUMN_Z] = " z posz zpos positionz zcoord ",
    [COLUMN_LONGITUDE] = " lon long lng longitude gpslon gpslong gpslongitude ",
    [COLUMN_LATITUDE] = " lat latitude gpslat gpslatitude ",
    [COLUMN_HEIGHT] = " height h ele elev elevation alt altitude gpsaltitude ",
    [COLUMN_WIDTH] = " width w wtr trackwidth roadwidth ",
    [COLUMN_WIDTH_LEFT] = " wtrleft widthleft leftwidth wleft left trackwidthleft ",
    [COLUMN_WIDTH_RIGHT] = " wtrright widthright rightwidth wright right trackwidthright ",
    [COLUMN_RUNOFF] = " runoff ",
    [COLUMN_RUNOFF_LEFT] = " runoffleft leftrunoff ",
    [COLUMN_RUNOFF_RIGHT] = " runoffright rightrunoff ",
};

static const struct {
    const char *suffix;
    double scale;
} units[] = {{"", 1},       {"m", 1},       {"metres", 1},   {"meters", 1},
             {"deg", 1},    {"degrees", 1}, {"km", 1000},    {"cm", 0.01},
             {"mm", 0.001}, {"ft", 0.3048}, {"feet", 0.3048}};

column_kind column_named(const char *name, double *scale)
{
    char letters[NAME_BYTES] = "", word[NAME_BYTES + 2];
    size_t length = 0;
    for (; *name && length + 1 < sizeof letters; name++)
        if (isalnum((unsigned char)*name))
            letters[length++] = (char)tolower((unsigned char)*name);
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++) {
        size_t suffix_length = strlen(units[unit].suffix);
        if (length <= suffix_length ||
            strcmp(letters + length - suffix_length, units[unit].suffix) != 0)
            continue;
        snprintf(word, sizeof word, " %.*s ", (int)(length - suffix_length), letters);
        *scale = units[unit].scale;
        for (column_kind kind = COLUMN_X; kind < COLUMN_UNCLEAR; kind++)
            if (strstr(spellings[kind], word))
                return kind;
    }
    if (strstr(letters, "width") || strstr(letters, "runoff") || strncmp(letters, "wtr", 3) == 0)
        return COLUMN_UNCLEAR;
    return COLUMN_OTHER;
}
