/* Centre lines in GeoJSON (RFC 7946). */
#include "server/import/source.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_PARTS 2000
#define MAX_JSON_VALUES (5 * IMPORT_MAX_POINTS) /* Each costs Jansson some 100 bytes. */
#define JOIN_M 30.0
#define METRES_PER_DEGREE 111200.0

/* A run of the source's points: one LineString, or a polygon's outer ring. */
typedef struct {
    ptrdiff_t first, last;
    bool used;
} part;

typedef struct {
    import_source *source;
    const complaint *to;
    part parts[MAX_PARTS];
    int part_count;
} drawing;

static bool read_coordinate(const json_t *value, double *out)
{
    if (json_is_string(value))
        return number_read(json_string_value(value), json_string_length(value), out, NULL);
    *out = json_number_value(value);
    return json_is_number(value);
}

static bool read_line(drawing *self, const json_t *positions)
{
    line *points = &self->source->points;
    if (!json_is_array(positions))
        return complain(self->to, 0, "a line's \"coordinates\" is missing or is not a list");
    if (self->part_count == MAX_PARTS)
        return complain(self->to, 0, "more than the limit of %d lines", MAX_PARTS);
    const ptrdiff_t first = points->count;
    for (size_t index = 0; index < json_array_size(positions); index++) {
        const json_t *position = json_array_get(positions, index);
        const json_t *height = json_array_get(position, 2);
        line_point point = line_blank_point((size_t)points->count + 1);
        if (!read_coordinate(json_array_get(position, 0), &point.at[LINE_X]) ||
            !read_coordinate(json_array_get(position, 1), &point.at[LINE_Z]) ||
            (height && !json_is_null(height) && !read_coordinate(height, &point.at[LINE_HEIGHT])))
            return complain(self->to, point.origin,
                            "not a number: expected [longitude, latitude] and perhaps a height");
        if (!source_add(self->source, point, self->to))
            return false;
    }
    if (points->count > first)
        self->parts[self->part_count++] = (part){first, points->count - 1, false};
    return true;
}

static bool has_type(const json_t *object, const char *type)
{
    const char *given = json_string_value(json_object_get(object, "type"));
    return given && strcasecmp(given, type) == 0;
}

/* Jansson limits the nesting. */
static bool read_object(drawing *self, const json_t *object)
{
    const json_t *coordinates = json_object_get(object, "coordinates");
    if (has_type(object, "Feature"))
        return read_object(self, json_object_get(object, "geometry"));
    if (has_type(object, "LineString"))
        return read_line(self, coordinates);
    if (has_type(object, "Polygon"))
        return read_line(self, json_array_get(coordinates, 0));
    const bool are_lines = has_type(object, "MultiLineString");
    const bool are_polygons = has_type(object, "MultiPolygon");
    const json_t *members =
        are_lines || are_polygons
            ? coordinates
            : json_object_get(object,
                              has_type(object, "GeometryCollection") ? "geometries" : "features");
    for (size_t index = 0; index < json_array_size(members); index++) {
        const json_t *member = json_array_get(members, index);
        if (!(are_lines      ? read_line(self, member)
              : are_polygons ? read_line(self, json_array_get(member, 0))
                             : read_object(self, member)))
            return false;
    }
    return true;
}

/* Good enough to tell which ends meet. */
static vector rough_step_m(const drawing *self, ptrdiff_t from, ptrdiff_t to)
{
    const line_point *points = self->source->points.points;
    vector degrees = vector_between(&points[from], &points[to]);
    double east_degrees = remainder(degrees.x, 360) * cos(points[from].at[LINE_Z] * M_PI / 180);
    return (vector){east_degrees * METRES_PER_DEGREE, degrees.z * METRES_PER_DEGREE};
}

static double rough_gap_m(const drawing *self, ptrdiff_t from, ptrdiff_t to)
{
    return vector_length(rough_step_m(self, from, to));
}

static double part_length_m(const drawing *self, const part *run)
{
    double length_m = 0;
    for (ptrdiff_t index = run->first; index < run->last; index++)
        length_m += rough_gap_m(self, index, index + 1);
    return length_m;
}

static part backwards(part run)
{
    return (part){run.last, run.first, run.used};
}

static ptrdiff_t one_towards(ptrdiff_t from, ptrdiff_t to)
{
    return from + (to > from) - (to < from);
}

/* The nearest unused part, either way round; at a fork, the one that carries straight on. */
static int find_next(const drawing *self, part after, part *next)
{
    vector heading = rough_step_m(self, one_towards(after.last, after.first), after.last);
    double least = INFINITY;
    int found = -1;
    for (int option = 0; option < 2 * self->part_count; option++) {
        part run = option % 2 ? backwards(self->parts[option / 2]) : self->parts[option / 2];
        if (run.used)
            continue;
        vector onward = rough_step_m(self, run.first, one_towards(run.first, run.last));
        double cost =
            rough_gap_m(self, after.last, run.first) + fabs(vector_turn_rad(heading, onward));
        if (cost < least) {
            least = cost;
            found = option / 2;
            *next = run;
        }
    }
    return found;
}

static int longest_part(const drawing *self)
{
    int longest = 0;
    double most_m = 0;
    for (int index = 0; index < self->part_count; index++) {
        double length_m = part_length_m(self, &self->parts[index]);
        if (length_m > most_m) {
            most_m = length_m;
            longest = index;
        }
    }
    return longest;
}

/* Joins parts end to end from the longest, until they close. What is left over, such as a pit
 * lane, is no part of the lap. The lap starts with, and runs the way of, its earliest part. */
static void join_parts(drawing *self)
{
    part chain[MAX_PARTS];
    int count = 0, index = longest_part(self), earliest = 0;
    for (part run = self->parts[index]; index >= 0;) {
        self->parts[index].used = true;
        chain[count] = run;
        if (run.first < chain[earliest].first)
            earliest = count;
        const part last = chain[count++];
        index = find_next(self, last, &run);
        double closing_m = rough_gap_m(self, last.last, chain[0].first);
        if (index >= 0 && closing_m < rough_gap_m(self, last.last, run.first) + 1 &&
            (count > 1 || closing_m < JOIN_M || rough_gap_m(self, last.last, run.first) > JOIN_M))
            break;
    }
    const bool runs_back = chain[earliest].first > chain[earliest].last;
    line joined = {0};
    for (int step = 0; step < count; step++) {
        part run = chain[line_wrap(runs_back ? earliest - step : earliest + step, count)];
        run = runs_back ? backwards(run) : run;
        for (; run.first != run.last; run.first = one_towards(run.first, run.last))
            line_add(&joined, self->source->points.points[run.first]);
        line_add(&joined, self->source->points.points[run.last]);
    }
    line_replace(&self->source->points, joined);
}

static bool has_too_many_values(const char *text, size_t bytes)
{
    size_t values = 0;
    for (size_t index = 0; index < bytes; index++)
        values += text[index] == ',' || text[index] == '[' || text[index] == '{';
    return values > MAX_JSON_VALUES;
}

bool source_read_geojson(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    if (has_too_many_values(text, bytes))
        return complain(to, 0, "more than the limit of %d JSON values", MAX_JSON_VALUES);
    json_error_t error;
    json_t *root = json_loadb(text, bytes, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!root)
        return complain(to, (size_t)(error.line > 0 ? error.line : 0),
                        "not valid JSON at column %d: %s", error.column, error.text);
    source->in_degrees = true;
    source->origin_word = "position";
    drawing self = {.source = source, .to = to};
    bool read = read_object(&self, root);
    json_decref(root);
    if (read && self.part_count == 0)
        return complain(to, 0, "no LineString, MultiLineString or Polygon with any points");
    if (read && self.part_count > 1)
        join_parts(&self);
    return read;
}
