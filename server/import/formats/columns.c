#include "server/import/formats/columns.h"

#include "server/import/formats/word.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const spellings[COLUMN_KINDS] = {
    [COLUMN_X] = " x east easting posx xpos positionx xcoord ",
    [COLUMN_Y] = " y north northing posy ypos positiony ycoord ",
    [COLUMN_Z] = " z posz zpos positionz zcoord ",
    [COLUMN_LONGITUDE] = " lon long lng longitude gpslon gpslong gpslongitude positionlong ",
    [COLUMN_LATITUDE] = " lat latitude gpslat gpslatitude positionlat ",
    [COLUMN_HEIGHT] = " height h ele elev elevation alt altitude gpsaltitude ",
    [COLUMN_WIDTH] = " width w wtr trackwidth roadwidth ",
    [COLUMN_WIDTH_LEFT] = " wtrleft widthleft leftwidth wleft left trackwidthleft ",
    [COLUMN_WIDTH_RIGHT] = " wtrright widthright rightwidth wright right trackwidthright ",
    [COLUMN_RUNOFF] = " runoff ",
    [COLUMN_RUNOFF_LEFT] = " runoffleft leftrunoff ",
    [COLUMN_RUNOFF_RIGHT] = " runoffright rightrunoff ",
};

static const struct {
    const char *words;
    double scale;
    bool is_angle;
} units[] = {
    {" m metre metres meter meters masl mamsl ", 1, false},
    {" km ", 1000, false},
    {" cm ", 0.01, false},
    {" mm ", 0.001, false},
    {" ft feet foot ", 0.3048, false},
    {" yd yards ", 0.9144, false},
    {" deg degree degrees dd decimal decimaldegrees wgs84 ", 1, true},
    {" rad radians ", 180 / M_PI, true},
    {" min minutes arcmin ", 1 / 60.0, true},
    {" semicircles ", 180 / 2147483648.0, true},
};

static double scale_of(column_kind kind, const word *unit)
{
    const bool is_angle = kind == COLUMN_LONGITUDE || kind == COLUMN_LATITUDE;
    for (size_t index = 0; index < sizeof units / sizeof *units; index++)
        /* Mapping programs call degrees x and y, and put a stray "m" beside anything. */
        if (word_is(unit, units[index].words) &&
            (units[index].is_angle == is_angle || units[index].scale == 1))
            return units[index].scale;
    return 0;
}

double column_unit(column_kind kind, const char *text)
{
    const word unit = word_of(text);
    return scale_of(kind, &unit);
}

/* Loggers add a channel's source after a star, or its range after a second bar. */
static word bare_name(const char *name)
{
    char kept[2 * WORD_BYTES];
    const char *bar = strchr(name, '|');
    const size_t bytes = bar ? (size_t)(bar - name) + 1 + strcspn(bar + 1, "|")
                             : (*name == '*') + strcspn(name + (*name == '*'), "*");
    snprintf(kept, sizeof kept, "%.*s", (int)bytes, name);
    return word_of(kept);
}

column column_named(const char *name)
{
    const word whole = bare_name(name);
    word stem = whole;
    for (size_t length = strlen(whole.letters); length > 0; stem.letters[--length] = '\0') {
        const word unit = word_of(whole.letters + length);
        for (column_kind kind = COLUMN_X; kind < COLUMN_UNCLEAR; kind++)
            if (word_is(&stem, spellings[kind]) && (!unit.letters[0] || scale_of(kind, &unit) > 0))
                return (column){kind, scale_of(kind, &unit)};
    }
    const bool is_about_road =
        word_holds(&whole, " width runoff ") || strncmp(whole.letters, "wtr", 3) == 0;
    return (column){is_about_road && !word_holds(&whole, " pulse inj bandwidth ") ? COLUMN_UNCLEAR
                                                                                  : COLUMN_OTHER,
                    0};
}
