/* How closely a fitted course follows the points that it came from. */
#ifndef SERVER_IMPORT_FITTING_MEASURE_H
#define SERVER_IMPORT_FITTING_MEASURE_H

#include "server/import/geometry/line.h"
#include "server/import/import.h"

/* `points` are in the course's own frame and direction. Fills in the two errors. */
void measure_fit(const line *points, const import_track *track, import_report *report);

/* A track's road as a line, with its heights, widths and run-off. */
line measure_road(const import_track *track);

#endif
