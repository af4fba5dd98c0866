/* Takes a receiver's noise, standstills and repeated points out of an open line. */
#ifndef SERVER_IMPORT_FITTING_NOISE_H
#define SERVER_IMPORT_FITTING_NOISE_H

#include "server/import/geometry/line.h"

#define NOISE_LEAST_STEP_M 1.5 /* Between the points that are left. */

/* Returns the scatter that it found: 0 for a drawing, whose points it does not move. */
double noise_remove(line *path);

#endif
