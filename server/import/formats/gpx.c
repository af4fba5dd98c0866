/* Tracks and routes in GPX. */
#include "server/import/source.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

#define MAX_DEPTH 64
#define HEIGHT_BYTES 64

typedef struct {
    import_source *source;
    const complaint *to;
    XML_Parser parser;
    int depth, point_depth; /* `point_depth` is 0 outside a point. */
    line_point point;
    bool has_track, in_height, failed;
    char height[HEIGHT_BYTES];
    size_t height_bytes;
} reader;

static bool is_named(const char *name, const char *local)
{
    const char *colon = strrchr(name, ':');
    return strcasecmp(colon ? colon + 1 : name, local) == 0;
}

static void stop_unless(reader *self, bool succeeded)
{
    if (!succeeded) {
        self->failed = true;
        XML_StopParser(self->parser, XML_FALSE);
    }
}

static bool read_attribute(reader *self, const char **attributes, const char *name, int field)
{
    for (; *attributes; attributes += 2)
        if (is_named(attributes[0], name))
            return number_read(attributes[1], strlen(attributes[1]), &self->point.at[field],
                               NULL) ||
                   complain(self->to, self->point.origin, "%s=\"%.40s\" is not a number", name,
                            attributes[1]);
    return complain(self->to, self->point.origin, "a point has no %s", name);
}

static void open_element(void *context, const char *name, const char **attributes)
{
    reader *self = context;
    const size_t line_number = XML_GetCurrentLineNumber(self->parser);
    if (++self->depth == 1 && !is_named(name, "gpx")) {
        stop_unless(self, complain(self->to, line_number, "this is <%.40s>, not GPX", name));
    } else if (self->depth > MAX_DEPTH) {
        stop_unless(self, complain(self->to, line_number, "nested more than %d deep", MAX_DEPTH));
    } else if (self->point_depth) {
        self->in_height = self->depth == self->point_depth + 1 && is_named(name, "ele");
        self->height_bytes = 0;
    } else if (is_named(name, "trkpt") || (is_named(name, "rtept") && !self->has_track)) {
        if (is_named(name, "trkpt") && !self->has_track) {
            self->has_track = true; /* Where it went says more than where it was meant to. */
            self->source->points.count = 0;
        }
        self->point_depth = self->depth;
        self->point = line_blank_point(line_number);
        stop_unless(self, read_attribute(self, attributes, "lat", LINE_Z) &&
                              read_attribute(self, attributes, "lon", LINE_X));
    }
}

static void take_text(void *context, const char *text, int bytes)
{
    reader *self = context;
    for (int index = 0; self->in_height && index < bytes; index++)
        if (self->height_bytes < HEIGHT_BYTES && !strchr(" \t\r\n", text[index]))
            self->height[self->height_bytes++] = text[index];
}

static void close_element(void *context, const char *name)
{
    (void)name;
    reader *self = context;
    if (self->failed)
        return;
    if (self->in_height && self->height_bytes > 0 &&
        !number_read(self->height, self->height_bytes, &self->point.at[LINE_HEIGHT], NULL))
        stop_unless(self, complain(self->to, XML_GetCurrentLineNumber(self->parser),
                                   "the height \"%.*s\" is not a number", (int)self->height_bytes,
                                   self->height));
    self->in_height = false;
    if (self->depth-- == self->point_depth) {
        self->point_depth = 0;
        stop_unless(self, source_add(self->source, self->point, self->to));
    }
}

bool source_read_gpx(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    /* Only names and numbers matter, and Latin-1 takes any bytes, whatever the file declares. */
    reader self = {.source = source, .to = to, .parser = XML_ParserCreate("ISO-8859-1")};
    if (!self.parser)
        return complain(to, 0, "out of memory");
    source->in_degrees = true;
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, open_element, close_element);
    XML_SetCharacterDataHandler(self.parser, take_text);
    bool read = XML_Parse(self.parser, text, (int)bytes, XML_TRUE) == XML_STATUS_OK;
    if (!read && !self.failed)
        complain(to, XML_GetCurrentLineNumber(self.parser), "not valid XML: %s",
                 XML_ErrorString(XML_GetErrorCode(self.parser)));
    XML_ParserFree(self.parser);
    if (read && source->points.count == 0)
        return complain(to, 0, "no track or route points (waypoints have no order)");
    return read;
}
