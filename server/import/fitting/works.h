/* The earthworks: gives a centre line, spaced 1 m, its heights, bridges, widths and run-off. */
#ifndef SERVER_IMPORT_FITTING_WORKS_H
#define SERVER_IMPORT_FITTING_WORKS_H

#include "server/import/source.h"

#define WORKS_MAX_BRIDGES 32
#define WORKS_HALF_WIDTH_M 6.0

typedef struct {
    ptrdiff_t at[2]; /* The two points that cross. */
    ptrdiff_t reach; /* For this far either side of them, one road is over the other. */
} bridge;

typedef struct {
    bridge list[WORKS_MAX_BRIDGES];
    int count;
} bridges;

/* Smooths heights over `spread_m`, and parts the levels wherever the line crosses itself. */
bool works_heights(line *centre, double spread_m, bridges *found, const complaint *to);

/* Narrows run-off, and widths too if `may_narrow`, until no two stretches overlap. */
void works_clearances(line *centre, const bridges *crossings, bool may_narrow);

#endif
