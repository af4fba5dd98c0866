/* Finds the one lap in a drawing or a GPS log. */
#ifndef SERVER_IMPORT_FITTING_LAP_H
#define SERVER_IMPORT_FITTING_LAP_H

#include "server/import/source.h"

typedef struct {
    line points;    /* Closed, with no closing point and no two neighbours together. */
    double noise_m; /* The scatter of the file's points; 0 for a drawing. */
    double step_m;  /* Their usual spacing. */
    double laps;    /* How many the file holds. */
} lap;

bool lap_extract(const import_source *source, lap *out, const complaint *to);

#endif
