/* Makes lines even and smooth. */
#ifndef SERVER_IMPORT_GEOMETRY_CURVE_H
#define SERVER_IMPORT_GEOMETRY_CURVE_H

#include "server/import/geometry/line.h"

/* A smooth curve through the points, about `step_m` apart, that keeps within `bulge_m` of the
 * straight lines between them. No two neighbours of `path` coincide. */
line curve_through(const line *path, bool closed, double step_m, double bulge_m);

/* Spaces a dense closed line evenly, about `step_m` apart, starting `start_m` along it. */
void curve_respace(line *path, double step_m, double start_m);

/* Averages one field over about `spread` points each way. Unlike a plain blur, it leaves a steady
 * bend or crest where it is. */
void curve_smooth(line *path, int field, double spread, bool closed);

/* Irons wobbles out of an even, closed line, but moves it little more than `tolerance_m`. */
void curve_iron(line *path, double tolerance_m);

/* Opens out the bends of a closed line, spaced 1 m, that are tighter than `radius_m`. Returns the
 * index of a point where it could not, or -1. */
ptrdiff_t curve_ease(line *path, double radius_m);

#endif
