/* A track's map. */
#ifndef SERVER_IMPORT_MAP_H
#define SERVER_IMPORT_MAP_H

#include "common/track/road.h"
#include "server/import/import.h"

#include <stdio.h>

/* An SVG, north up, with the start, the sectors, the direction and, if it has any, the hills. */
void map_write_svg(FILE *out, const char *name, const track_road *road);
/* The same, with the lines of `source` (may be NULL) that are no part of the lap. */
void map_write_import_svg(FILE *out, const char *name, const track_road *road,
                          const import_source *source, const import_report *report);
/* Whether a file that starts so was written by one of those. */
bool map_is_svg(const uint8_t *head, size_t head_bytes);

/* From the lowest point to the highest. */
double map_climb_m(const track_road *road);

#endif
