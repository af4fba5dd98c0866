/* Lines of points in metres: what every stage of the importer takes and gives. */
#ifndef SERVER_IMPORT_GEOMETRY_LINE_H
#define SERVER_IMPORT_GEOMETRY_LINE_H

#include "common/track/course.h"

#include <math.h>

/* The profiles follow the height, in course_profile_id's order. NAN stands for "not given". */
typedef enum {
    LINE_X,
    LINE_Z,
    LINE_HEIGHT,
    LINE_WIDTH,
    LINE_RUNOFF = LINE_WIDTH + 2,
    LINE_FIELDS = LINE_RUNOFF + 2
} line_field;

typedef struct {
    double at[LINE_FIELDS];
    size_t origin; /* The line, or the position, in the file that it came from. */
} line_point;

typedef struct {
    line_point *points;
    ptrdiff_t count, capacity;
} line;

typedef struct {
    double x, z;
} vector;

/* Zeroed memory. The importer's needs are bounded by its limits; without that much, it aborts. */
void *line_allocate(ptrdiff_t count, size_t item_bytes);
/* Makes room in an array for the item after its first `count`. */
void *line_grow(void *items, ptrdiff_t count, ptrdiff_t *capacity, size_t item_bytes);

line_point line_blank_point(size_t origin);
void line_add(line *path, line_point point);
line line_copy(const line *path);
void line_free(line *path);
/* Frees `path` and gives it the points of `with`. */
void line_replace(line *path, line with);
void line_reverse(line *path);
double line_length_m(const line *path, bool closed);
/* Of a closed line; positive if it runs clockwise. */
double line_area_m2(const line *path);
/* Its south-west and north-east corners. */
void line_bounds(const line *path, vector corners[2]);
/* From a point to the nearest place on a step, which lies `fraction` of the way along it. */
double line_gap_to_step_m(const line_point *point, const line_point *from, const line_point *to,
                          double *fraction);
/* The index of the first point that is nearest to `place`. */
ptrdiff_t line_nearest(const line *path, const line_point *place);
double line_median_step_m(const line *path);
/* Drops each point nearer than `least_m` to the last one kept. */
void line_thin(line *path, double least_m);
line_point line_between(const line_point *from, const line_point *to, double fraction);
/* Reorders `values`. */
double line_median(double *values, ptrdiff_t count);

/* Any index, taken round a closed line. */
static inline ptrdiff_t line_wrap(ptrdiff_t index, ptrdiff_t count)
{
    if (index >= 0 && index < count)
        return index;
    return count > 0 ? (index % count + count) % count : 0;
}

static inline line_point *line_at(const line *path, ptrdiff_t index)
{
    return &path->points[line_wrap(index, path->count)];
}

/* How many steps apart two indexes of a closed line are, by the shorter way. */
static inline ptrdiff_t line_steps_apart(const line *path, ptrdiff_t a, ptrdiff_t b)
{
    ptrdiff_t ahead = line_wrap(a - b, path->count);
    return ahead < path->count - ahead ? ahead : path->count - ahead;
}

static inline vector vector_between(const line_point *from, const line_point *to)
{
    return (vector){to->at[LINE_X] - from->at[LINE_X], to->at[LINE_Z] - from->at[LINE_Z]};
}

static inline double vector_dot(vector a, vector b)
{
    return a.x * b.x + a.z * b.z;
}

/* Positive if `b` points to the right of `a`. */
static inline double vector_cross(vector a, vector b)
{
    return a.z * b.x - a.x * b.z;
}

static inline double vector_length(vector a)
{
    return sqrt(vector_dot(a, a));
}

static inline vector vector_unit(vector a)
{
    double length = vector_length(a);
    return length > 0 ? (vector){a.x / length, a.z / length} : (vector){0, 1};
}

static inline double vector_turn_rad(vector from, vector to)
{
    return atan2(vector_cross(from, to), vector_dot(from, to));
}

static inline double line_gap_m(const line_point *from, const line_point *to)
{
    return vector_length(vector_between(from, to));
}

/* How far a closed line turns to the right at one of its points. */
static inline double line_turn_rad(const line *path, ptrdiff_t index)
{
    const line_point *at = line_at(path, index);
    return vector_turn_rad(vector_between(line_at(path, index - 1), at),
                           vector_between(at, line_at(path, index + 1)));
}

/* Of an evenly spaced, closed line. */
static inline vector line_direction(const line *path, ptrdiff_t index)
{
    return vector_unit(vector_between(line_at(path, index - 1), line_at(path, index + 1)));
}

static inline void line_move(line_point *point, vector along, double times)
{
    point->at[LINE_X] += along.x * times;
    point->at[LINE_Z] += along.z * times;
}

static inline double clamped(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
