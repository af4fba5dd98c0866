/* Tracks and routes in GPX. */
#include "server/import/formats/xml.h"

#include <string.h>

typedef struct {
    strand_tags tags;
    ptrdiff_t first; /* Of the segment or route being read. */
    line_point point;
    bool has_track, in_point;
} gpx;

static bool is_point(const gpx *self, const char *name)
{
    return xml_is(name, "trkpt") || (xml_is(name, "rtept") && !self->has_track);
}

static bool is_path(const char *name)
{
    return xml_is(name, "trk") || xml_is(name, "rte");
}

static bool open_element(void *state, drawing *map, const xml_element *element)
{
    gpx *self = state;
    if (is_path(element->name))
        self->tags = (strand_tags){0};
    if (self->in_point || !is_point(self, element->name))
        return true;
    if (xml_is(element->name, "trkpt") && !self->has_track) {
        self->has_track = true; /* A recorded track replaces any planned route. */
        map->source->points.count = self->first = 0;
        map->count = 0;
        map->is_timed = false;
    }
    self->in_point = true;
    return xml_read_point(element, &self->point, map->to);
}

static bool close_in_point(gpx *self, drawing *map, const xml_element *element)
{
    if (is_point(self, element->name)) {
        self->in_point = false;
        return source_add(map->source, self->point, map->to);
    }
    if (!is_point(self, element->parent))
        return true;
    map->is_timed |= xml_is(element->name, "time");
    return !xml_is(element->name, "ele") || !*element->text || map->source->options.is_flat ||
           number_read(element->text, strlen(element->text), &self->point.at[LINE_HEIGHT], NULL) ||
           complain(map->to, element->line, "the height \"%.40s\" is not a number", element->text);
}

static bool close_element(void *state, drawing *map, const xml_element *element)
{
    gpx *self = state;
    if (self->in_point)
        return close_in_point(self, map, element);
    if (is_path(element->name) || xml_is(element->name, "trkseg") || !*element->parent) {
        const ptrdiff_t first = self->first;
        self->first = map->source->points.count;
        return drawing_add(map, first, &self->tags);
    }
    /* Exports from OpenStreetMap put a line's tags in its description. */
    if (is_path(element->parent) && (xml_is(element->name, "desc") || xml_is(element->name, "cmt")))
        tags_add_list(&self->tags, element->text);
    else if (is_path(element->parent))
        tags_add(&self->tags, element->name, element->text);
    return true;
}

static bool finish(void *state, drawing *map, bool read)
{
    const gpx *self = state;
    /* Some loggers give every fix a segment of its own. */
    if (read && map->count == 0)
        read = drawing_add(map, 0, &self->tags);
    return drawing_finish(map, read,
                          "no track or route of two or more points (waypoints have no order)");
}

const xml_format gpx_format = {"gpx", sizeof(gpx), open_element, close_element, finish};
