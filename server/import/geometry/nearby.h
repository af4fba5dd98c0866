/* Finds the points of a line that are near a place, through a hashed grid. */
#ifndef SERVER_IMPORT_GEOMETRY_NEARBY_H
#define SERVER_IMPORT_GEOMETRY_NEARBY_H

#include "server/import/geometry/line.h"

/* A cell gives only its latest points, so that a heap of them cannot make a search slow. */
#define NEARBY_PER_CELL 128
#define NEARBY_MOST (9 * NEARBY_PER_CELL)

typedef struct {
    const line *path;
    double reach_m;
    size_t bucket_mask;
    int32_t *latest, *earlier; /* By bucket and by point: an index plus one. */
} nearby;

nearby nearby_create(const line *path, double reach_m);
void nearby_add(nearby *grid, ptrdiff_t index);
/* Created with every `stride`th point added. */
nearby nearby_of(const line *path, double reach_m, ptrdiff_t stride);
/* The indexes of added points within the reach; returns how many. */
int nearby_find(const nearby *grid, const line_point *place, int32_t found[NEARBY_MOST]);
void nearby_free(nearby *grid);

#endif
