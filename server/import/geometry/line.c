#include "server/import/geometry/line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (!memory) {
        perror("cannot import a track");
        abort();
    }
    return memory;
}

void *line_allocate(ptrdiff_t count, size_t item_bytes)
{
    return or_abort(calloc((size_t)count + 1, item_bytes));
}

line_point line_blank_point(size_t origin)
{
    line_point point = {.origin = origin};
    for (int field = 0; field < LINE_FIELDS; field++)
        point.at[field] = NAN;
    return point;
}

void *line_grow(void *items, ptrdiff_t count, ptrdiff_t *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 256;
    return or_abort(reallocarray(items, (size_t)*capacity, item_bytes));
}

void line_add(line *path, line_point point)
{
    path->points = line_grow(path->points, path->count, &path->capacity, sizeof point);
    path->points[path->count++] = point;
}

line line_copy(const line *path)
{
    line copy = {line_allocate(path->count, sizeof *path->points), path->count, path->count};
    memcpy(copy.points, path->points, (size_t)path->count * sizeof *path->points);
    return copy;
}

void line_free(line *path)
{
    line_replace(path, (line){0});
}

void line_replace(line *path, line with)
{
    free(path->points);
    *path = with;
}

void line_reverse(line *path)
{
    for (ptrdiff_t low = 0, high = path->count - 1; low < high; low++, high--) {
        line_point kept = path->points[low];
        path->points[low] = path->points[high];
        path->points[high] = kept;
    }
}

double line_length_m(const line *path, bool closed)
{
    double length_m = 0;
    for (ptrdiff_t index = closed ? 0 : 1; index < path->count; index++)
        length_m += line_gap_m(line_at(path, index - 1), &path->points[index]);
    return length_m;
}

double line_area_m2(const line *path)
{
    double twice_m2 = 0;
    for (ptrdiff_t index = 1; index + 1 < path->count; index++)
        twice_m2 += vector_cross(vector_between(path->points, &path->points[index]),
                                 vector_between(path->points, &path->points[index + 1]));
    return twice_m2 / 2;
}

void line_bounds(const line *path, vector corners[2])
{
    corners[0] = (vector){INFINITY, INFINITY};
    corners[1] = (vector){-INFINITY, -INFINITY};
    for (const line_point *at = path->points; at < path->points + path->count; at++) {
        corners[0] =
            (vector){fmin(corners[0].x, at->at[LINE_X]), fmin(corners[0].z, at->at[LINE_Z])};
        corners[1] =
            (vector){fmax(corners[1].x, at->at[LINE_X]), fmax(corners[1].z, at->at[LINE_Z])};
    }
}

double line_gap_to_step_m(const line_point *point, const line_point *from, const line_point *to,
                          double *fraction)
{
    const vector step = vector_between(from, to), away = vector_between(from, point);
    const double length_m2 = vector_dot(step, step);
    *fraction = length_m2 > 0 ? clamped(vector_dot(step, away) / length_m2, 0, 1) : 0;
    return vector_length((vector){away.x - step.x * *fraction, away.z - step.z * *fraction});
}

ptrdiff_t line_nearest(const line *path, const line_point *place)
{
    ptrdiff_t nearest = 0;
    for (ptrdiff_t index = 0; index < path->count; index++)
        if (line_gap_m(place, &path->points[index]) < line_gap_m(place, &path->points[nearest]))
            nearest = index;
    return nearest;
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double line_median(double *values, ptrdiff_t count)
{
    if (count <= 0)
        return 0;
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double line_median_step_m(const line *path)
{
    double *steps_m = line_allocate(path->count, sizeof *steps_m);
    for (ptrdiff_t index = 1; index < path->count; index++)
        steps_m[index - 1] = line_gap_m(&path->points[index - 1], &path->points[index]);
    double median_m = line_median(steps_m, path->count - 1);
    free(steps_m);
    return median_m;
}

void line_thin(line *path, double least_m)
{
    ptrdiff_t kept = 0;
    for (ptrdiff_t index = 0; index < path->count; index++)
        if (kept == 0 || line_gap_m(&path->points[kept - 1], &path->points[index]) >= least_m)
            path->points[kept++] = path->points[index];
    path->count = kept;
}

line_point line_between(const line_point *from, const line_point *to, double fraction)
{
    line_point point = {.origin = fraction < 0.5 ? from->origin : to->origin};
    for (int field = 0; field < LINE_FIELDS; field++)
        point.at[field] = from->at[field] + (to->at[field] - from->at[field]) * fraction;
    return point;
}
