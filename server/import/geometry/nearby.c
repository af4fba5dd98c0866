#include "server/import/geometry/nearby.h"

#include <stdlib.h>

/* Neighbouring cells never share a bucket, so no point is found twice. */
static size_t bucket_of(const nearby *grid, const line_point *place, int east, int north)
{
    size_t column = (size_t)((int64_t)floor(place->at[LINE_X] / grid->reach_m) + east);
    size_t row = (size_t)((int64_t)floor(place->at[LINE_Z] / grid->reach_m) + north);
    return (column + row * 2654435761U) & grid->bucket_mask;
}

nearby nearby_create(const line *path, double reach_m)
{
    ptrdiff_t buckets = 1024;
    while (buckets < path->count)
        buckets *= 2;
    return (nearby){path, reach_m, (size_t)buckets - 1, line_allocate(buckets, sizeof(int32_t)),
                    line_allocate(path->count, sizeof(int32_t))};
}

void nearby_add(nearby *grid, ptrdiff_t index)
{
    int32_t *latest = &grid->latest[bucket_of(grid, &grid->path->points[index], 0, 0)];
    grid->earlier[index] = *latest;
    *latest = (int32_t)index + 1;
}

nearby nearby_of(const line *path, double reach_m, ptrdiff_t stride)
{
    nearby grid = nearby_create(path, reach_m);
    for (ptrdiff_t index = 0; index < path->count; index += stride)
        nearby_add(&grid, index);
    return grid;
}

int nearby_find(const nearby *grid, const line_point *place, int32_t found[NEARBY_MOST])
{
    int count = 0;
    for (int cell = 0; cell < 9; cell++) {
        int32_t entry = grid->latest[bucket_of(grid, place, cell % 3 - 1, cell / 3 - 1)];
        for (int seen = 0; entry && seen < NEARBY_PER_CELL; seen++) {
            vector away = vector_between(place, &grid->path->points[entry - 1]);
            if (vector_dot(away, away) <= grid->reach_m * grid->reach_m)
                found[count++] = entry - 1;
            entry = grid->earlier[entry - 1];
        }
    }
    return count;
}

void nearby_free(nearby *grid)
{
    free(grid->latest);
    free(grid->earlier);
}
