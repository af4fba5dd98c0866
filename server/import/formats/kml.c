/* Paths, polygons and recorded tracks in KML. */
#include "server/import/formats/xml.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

typedef struct {
    strand_tags tags; /* The placemark's. They may follow its lines. */
    char key[IMPORT_LABEL_BYTES];
    int first_strand;
    ptrdiff_t first; /* Of the line being read. */
    bool in_hole, is_absolute, is_relative, has_link, has_pins;
} kml;

static bool is_line(const char *name)
{
    return xml_is(name, "LineString") || xml_is(name, "LinearRing") || xml_is(name, "Track");
}

static bool open_element(void *state, drawing *map, const xml_element *element)
{
    kml *self = state;
    if (xml_is(element->name, "Placemark")) {
        self->tags = (strand_tags){0};
        self->first_strand = map->count;
        self->is_absolute = self->is_relative = false;
    } else if (is_line(element->name)) {
        self->first = map->source->points.count;
    } else if (xml_is(element->name, "Data") || xml_is(element->name, "SimpleData")) {
        snprintf(self->key, sizeof self->key, "%s", xml_attribute(element, "name"));
    }
    self->in_hole |= xml_is(element->name, "innerBoundaryIs");
    self->has_link |= xml_is(element->name, "NetworkLink");
    self->has_pins |= xml_is(element->name, "Point");
    return true;
}

/* Reads "longitude,latitude,height", or the same with blanks between, and moves past it. */
static bool read_position(drawing *map, const char **text, bool has_commas, size_t line_number)
{
    line_point point = line_blank_point(line_number);
    const char *at = *text;
    int field = LINE_X;
    for (bool goes_on = true; goes_on; field++) {
        const size_t bytes = strcspn(at, "," BLANKS);
        if (field > LINE_HEIGHT || !number_read(at, bytes, &point.at[field], NULL))
            return complain(map->to, line_number,
                            "\"%.*s\" is not longitude,latitude and perhaps a height",
                            (int)fmin((double)(at - *text) + (double)bytes, 60), *text);
        at += bytes;
        const char *next = at + strspn(at, BLANKS);
        goes_on = *next == ',' || (*next && !has_commas);
        if (goes_on)
            at = next + (*next == ',') + strspn(next + (*next == ','), BLANKS);
    }
    *text = at;
    return field > LINE_Z ? source_add(map->source, point, map->to)
                          : complain(map->to, line_number, "a point needs two coordinates");
}

static bool read_coordinates(drawing *map, const xml_element *element)
{
    size_t line_number = element->line;
    for (const char *text = element->text; *text;) {
        if (strchr(BLANKS, *text))
            line_number += *text++ == '\n';
        else if (!read_position(map, &text, xml_is(element->name, "coordinates"), line_number))
            return false;
    }
    return true;
}

/* A line that lies on the ground has a height of 0 wherever none was looked up. A height above
 * the ground says nothing of hills. */
static void forget_false_heights(const kml *self, const drawing *map, const strand *part)
{
    for (ptrdiff_t index = part->first; index <= part->last; index++) {
        double *height_m = &map->source->points.points[index].at[LINE_HEIGHT];
        if (self->is_relative || (*height_m == 0 && !self->is_absolute))
            *height_m = NAN;
    }
}

static void close_placemark(const kml *self, const drawing *map)
{
    for (int index = self->first_strand; index < map->count; index++) {
        map->strands[index].tags = self->tags;
        forget_false_heights(self, map, &map->strands[index]);
    }
}

static bool close_element(void *state, drawing *map, const xml_element *element)
{
    kml *self = state;
    const char *name = element->name;
    if (is_line(element->parent) && (xml_is(name, "coordinates") || xml_is(name, "coord")))
        return self->in_hole || read_coordinates(map, element);
    if (is_line(name))
        return drawing_add(map, self->first, &self->tags);
    if (xml_is(name, "Placemark")) {
        close_placemark(self, map);
        self->first_strand = map->count;
    } else if (xml_is(name, "altitudeMode") && !xml_is(element->parent, "LookAt") &&
               !xml_is(element->parent, "Camera")) {
        self->is_absolute = xml_is(element->text, "absolute");
        self->is_relative = xml_is(element->text, "relativeToGround");
    } else if (xml_is(name, "innerBoundaryIs")) {
        self->in_hole = false;
    } else if (xml_is(name, "name") && xml_is(element->parent, "Placemark")) {
        tags_add(&self->tags, name, element->text);
    } else if (xml_is(name, "SimpleData") ||
               (xml_is(name, "value") && xml_is(element->parent, "Data"))) {
        if (xml_is(self->key, "other_tags"))
            tags_add_list(&self->tags, element->text);
        else
            tags_add(&self->tags, self->key, element->text);
    }
    return true;
}

static bool finish(void *state, drawing *map, bool read)
{
    const kml *self = state;
    return drawing_finish(map, read,
                          self->has_link   ? "it only links to another map: save that one's data"
                          : self->has_pins ? "only pins, which have no order: draw a path"
                                           : "no path, polygon or track with any points");
}

const xml_format kml_format = {"kml", sizeof(kml), open_element, close_element, finish};
