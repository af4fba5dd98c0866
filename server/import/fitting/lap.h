/* Finds the one lap in a drawing or a GPS log. */
#ifndef SERVER_IMPORT_FITTING_LAP_H
#define SERVER_IMPORT_FITTING_LAP_H

#include "server/import/source.h"

typedef struct {
    line points;       /* Closed, with no closing point and no two neighbours together. */
    double noise_m;    /* The scatter of the file's points; 0 for a drawing. */
    double step_m;     /* Their usual spacing. */
    double laps;       /* How many the file holds. */
    line_point origin; /* In degrees: where the points' 0, 0 is. */
    ptrdiff_t bad_fixes;
} lap;

bool lap_extract(const import_source *source, lap *out, const complaint *to);
/* How many laps some of a source's points make by themselves: 0 if they do not close. */
double lap_count(const import_source *source, ptrdiff_t first, ptrdiff_t last);

#endif
