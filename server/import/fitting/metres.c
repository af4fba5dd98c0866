/* A source's points as a line in metres. */
#include "server/import/source.h"

#define EARTH_RADIUS_M 6378137.0 /* WGS 84. */
#define EARTH_ECCENTRICITY_SQUARED 6.69437999014e-3
#define RADIANS_PER_DEGREE (M_PI / 180)
#define STRAY_FIX_M 40.0

/* Earth-centred, turned so that the origin's meridian has no `east`. */
typedef struct {
    double out, east, up;
} earth_place;

static earth_place on_earth(const line_point *point, const line_point *origin)
{
    double latitude = point->at[LINE_Z] * RADIANS_PER_DEGREE, sine = sin(latitude);
    double longitude = (point->at[LINE_X] - origin->at[LINE_X]) * RADIANS_PER_DEGREE;
    double normal_m = EARTH_RADIUS_M / sqrt(1 - EARTH_ECCENTRICITY_SQUARED * sine * sine);
    double from_axis_m = normal_m * cos(latitude);
    return (earth_place){from_axis_m * cos(longitude), from_axis_m * sin(longitude),
                         normal_m * (1 - EARTH_ECCENTRICITY_SQUARED) * sine};
}

/* Onto the plane that touches the Earth there. */
void source_project(const import_source *source, line *path, const line_point *origin)
{
    const double scale = source->options.scale > 0 ? source->options.scale : 1;
    const earth_place centre = on_earth(origin, origin);
    const double sine = sin(origin->at[LINE_Z] * RADIANS_PER_DEGREE);
    const double cosine = cos(origin->at[LINE_Z] * RADIANS_PER_DEGREE);
    for (line_point *point = path->points; point < path->points + path->count; point++) {
        earth_place place = on_earth(point, origin);
        point->at[LINE_X] = scale * place.east;
        point->at[LINE_Z] =
            scale * ((place.up - centre.up) * cosine - (place.out - centre.out) * sine);
    }
}

/* A receiver's glitch: one fix far from two neighbours that are close to each other. */
static void drop_stray_fixes(line *path)
{
    ptrdiff_t kept = 1;
    for (ptrdiff_t index = 1, next = 1; index < path->count; index++) {
        const line_point *last = &path->points[kept - 1], *point = &path->points[index];
        /* Loggers repeat a fix until the next one comes. */
        while (next <= index || (next < path->count && line_gap_m(point, &path->points[next]) == 0))
            next++;
        if (next == path->count || path->count < 100 ||
            fmin(line_gap_m(last, point), line_gap_m(point, &path->points[next])) <
                STRAY_FIX_M + 2 * line_gap_m(last, &path->points[next]))
            path->points[kept++] = *point;
    }
    path->count = kept;
}

/* A value that only some points give changes evenly between them, and round the ends. */
static void fill_gaps(line *path, int field)
{
    ptrdiff_t first = 0;
    while (first < path->count && isnan(path->points[first].at[field]))
        first++;
    if (first == path->count)
        return;
    ptrdiff_t known = first;
    double span_m = 0;
    for (ptrdiff_t index = first + 1; index <= first + path->count; index++) {
        const double from = line_at(path, known)->at[field], to = line_at(path, index)->at[field];
        span_m += line_gap_m(line_at(path, index - 1), line_at(path, index));
        if (isnan(to))
            continue;
        double along_m = 0;
        for (ptrdiff_t gap = known + 1; gap < index; gap++) {
            along_m += line_gap_m(line_at(path, gap - 1), line_at(path, gap));
            line_at(path, gap)->at[field] =
                from + (span_m > 0 ? (to - from) * along_m / span_m : 0);
        }
        known = index;
        span_m = 0;
    }
}

/* Receivers write 0, 0 until they know where they are. */
static bool is_missing_fix(const import_source *source, const line_point *point)
{
    const line_point *middle = &source->points.points[source->points.count / 2];
    return source->in_degrees && point->at[LINE_X] == 0 && point->at[LINE_Z] == 0 &&
           fabs(middle->at[LINE_X]) + fabs(middle->at[LINE_Z]) > 1;
}

source_metres source_in_metres(const import_source *source)
{
    line_point origin = {0};
    line path = {0};
    for (ptrdiff_t index = 0; index < source->points.count; index++) {
        const line_point *point = &source->points.points[index];
        if (!is_missing_fix(source, point))
            line_add(&path, *point);
    }
    if (source->in_degrees && path.count > 0) {
        origin = path.points[path.count / 2]; /* In a log, this one is on the track. */
        source_project(source, &path, &origin);
        drop_stray_fixes(&path);
    }
    for (int field = LINE_HEIGHT; field < LINE_FIELDS; field++)
        fill_gaps(&path, field);
    return (source_metres){path, origin, source->points.count - path.count};
}
