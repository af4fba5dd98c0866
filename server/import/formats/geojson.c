/* Lines in GeoJSON (RFC 7946). */
#include "server/import/formats/formats.h"
#include "server/import/network/drawing.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

#define MAX_JSON_VALUES (5 * IMPORT_MAX_POINTS) /* Each costs Jansson some 100 bytes. */

static bool read_coordinate(const json_t *value, double *out)
{
    if (json_is_string(value))
        return number_read(json_string_value(value), json_string_length(value), out, NULL);
    *out = json_number_value(value);
    return json_is_number(value);
}

static bool read_line(drawing *map, const json_t *positions, const strand_tags *tags)
{
    const line *points = &map->source->points;
    if (!json_is_array(positions))
        return complain(map->to, 0, "a line's \"coordinates\" is missing or is not a list");
    const ptrdiff_t first = points->count;
    for (size_t index = 0; index < json_array_size(positions); index++) {
        const json_t *position = json_array_get(positions, index);
        const json_t *height = json_array_get(position, 2);
        line_point point = line_blank_point((size_t)points->count + 1);
        if (!read_coordinate(json_array_get(position, 0), &point.at[LINE_X]) ||
            !read_coordinate(json_array_get(position, 1), &point.at[LINE_Z]) ||
            (height && !json_is_null(height) && !read_coordinate(height, &point.at[LINE_HEIGHT])))
            return complain(map->to, point.origin,
                            "not a number: expected [longitude, latitude] and perhaps a height");
        if (!source_add(map->source, point, map->to))
            return false;
    }
    return drawing_add(map, first, tags);
}

/* Its outer ring, unless it is empty. */
static bool read_polygon(drawing *map, const json_t *rings, const strand_tags *tags)
{
    return (json_is_array(rings) && json_array_size(rings) == 0) ||
           read_line(map, json_array_get(rings, 0), tags);
}

static void read_tags(strand_tags *tags, json_t *properties)
{
    const char *key;
    json_t *value;
    json_object_foreach(properties, key, value)
    {
        if (strcmp(key, "other_tags") == 0 && json_is_string(value))
            tags_add_list(tags, json_string_value(value));
        else if (json_is_string(value))
            tags_add(tags, key, json_string_value(value));
        else if (json_is_true(value) || json_number_value(value) != 0)
            tags_add(tags, key, json_number_value(value) < 0 ? "-1" : "yes");
    }
}

/* Overpass turbo and osmtogeojson list the relations that a line is in. */
static void read_roles(strand_tags *tags, const json_t *relations)
{
    for (size_t index = 0; index < json_array_size(relations); index++) {
        const json_t *relation = json_array_get(relations, index);
        const char *role = json_string_value(json_object_get(relation, "role"));
        strand_tags of_relation = {0};
        read_tags(&of_relation, json_object_get(relation, "reltags"));
        if (role && tags_make_a_lap(&of_relation))
            tags_add(tags, "role", role);
    }
}

static strand_tags tags_of(const json_t *feature)
{
    json_t *properties = json_object_get(feature, "properties");
    strand_tags tags = {0};
    read_tags(&tags, properties);
    read_tags(&tags, json_object_get(properties, "tags"));
    read_roles(&tags, json_object_get(properties, "@relations"));
    read_roles(&tags, json_object_get(properties, "relations"));
    return tags;
}

static bool has_type(const json_t *object, const char *type)
{
    const char *given = json_string_value(json_object_get(object, "type"));
    return given && strcasecmp(given, type) == 0;
}

/* Jansson limits the nesting. */
static bool read_object(drawing *map, const json_t *object, const strand_tags *tags)
{
    const json_t *coordinates = json_object_get(object, "coordinates");
    if (has_type(object, "Feature")) {
        const strand_tags own = tags_of(object);
        return read_object(map, json_object_get(object, "geometry"), &own);
    }
    if (has_type(object, "LineString"))
        return read_line(map, coordinates, tags);
    if (has_type(object, "Polygon"))
        return read_polygon(map, coordinates, tags);
    const bool are_lines = has_type(object, "MultiLineString");
    const bool are_polygons = has_type(object, "MultiPolygon");
    if (!are_lines && !are_polygons && !has_type(object, "MultiPoint") &&
        json_is_array(json_array_get(coordinates, 0))) {
        const char *type = json_string_value(json_object_get(object, "type"));
        return complain(map->to, (size_t)map->source->points.count + 1,
                        "\"%.40s\" is no type of geometry, such as LineString", type ? type : "");
    }
    const json_t *members =
        are_lines || are_polygons
            ? coordinates
            : json_object_get(object,
                              has_type(object, "GeometryCollection") ? "geometries" : "features");
    for (size_t index = 0; index < json_array_size(members); index++) {
        const json_t *member = json_array_get(members, index);
        if (!(are_lines      ? read_line(map, member, tags)
              : are_polygons ? read_polygon(map, member, tags)
                             : read_object(map, member, tags)))
            return false;
    }
    return true;
}

static bool has_too_many_values(const char *text, size_t bytes)
{
    size_t values = 0;
    for (size_t index = 0; index < bytes; index++)
        values += text[index] == ',' || text[index] == '[' || text[index] == '{';
    return values > MAX_JSON_VALUES;
}

static const char *foreign_json(const json_t *root)
{
    if (has_type(root, "Topology"))
        return "TopoJSON";
    if (json_object_get(root, "type"))
        return NULL;
    return json_object_get(root, "elements")           ? "Overpass JSON"
           : json_object_get(root, "spatialReference") ? "Esri JSON"
           : json_object_get(root, "features")         ? NULL
                                                       : "JSON, but not GeoJSON";
}

bool format_read_geojson(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    if (has_too_many_values(text, bytes))
        return complain(to, 0, "more than the limit of %d JSON values", MAX_JSON_VALUES);
    json_error_t error;
    json_t *root = json_loadb(text, bytes, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!root)
        return complain(to, (size_t)(error.line > 0 ? error.line : 0),
                        "not valid JSON at column %d: %s", error.column, error.text);
    source->origin_word = "position";
    drawing map = drawing_begin(source, to);
    const char *foreign = foreign_json(root);
    const bool read =
        foreign ? foreign_refuse(to, foreign) : read_object(&map, root, &(strand_tags){0});
    json_decref(root);
    return drawing_finish(&map, read, "no LineString, MultiLineString or Polygon with any points");
}
