/* What the readers of GPX, KML and OSM share. */
#ifndef SERVER_IMPORT_FORMATS_XML_H
#define SERVER_IMPORT_FORMATS_XML_H

#include "server/import/network/drawing.h"

/* Names come without their prefix. */
typedef struct {
    const char *name, *parent;
    const char **attributes; /* When it opens. */
    char *text;              /* When it closes: what follows its last child, trimmed. */
    size_t line;             /* Where it opens. */
} xml_element;

/* Each hook is given `state_bytes` of its own, which start as zeros. False stops the reading. */
typedef struct {
    const char *root;
    size_t state_bytes;
    bool (*open)(void *state, drawing *map, const xml_element *element);
    bool (*close)(void *state, drawing *map, const xml_element *element);
    /* Ends with drawing_finish, and frees what the state holds. */
    bool (*finish)(void *state, drawing *map, bool read);
} xml_format;

extern const xml_format gpx_format, kml_format, osm_format;

bool xml_is(const char *name, const char *wanted);
/* "" if it has none. */
const char *xml_attribute(const xml_element *element, const char *name);
/* From its attributes lat and lon. */
bool xml_read_point(const xml_element *element, line_point *point, const complaint *to);

#endif
