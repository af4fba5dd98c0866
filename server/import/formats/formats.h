/* A reader for each format. Each fills in a source's points, or complains and returns false. */
#ifndef SERVER_IMPORT_FORMATS_FORMATS_H
#define SERVER_IMPORT_FORMATS_FORMATS_H

#include "server/import/source.h"

#define FORMATS_READ "CSV, GeoJSON, GPX, KML, KMZ, OSM XML or VBO"

/* Tells the format from the content. */
bool format_read_any(import_source *source, const char *data, size_t bytes, const complaint *to);

/* The text is UTF-8 or an 8-bit superset of ASCII, with no byte-order mark. */
bool format_read_csv(import_source *source, const char *text, size_t bytes, const complaint *to);
bool format_read_geojson(import_source *source, const char *text, size_t bytes,
                         const complaint *to);
bool format_is_vbo(const char *text, size_t bytes);
bool format_read_vbo(import_source *source, const char *text, size_t bytes, const complaint *to);
/* GPX, KML or OSM. With no `encoding`, the file's own declaration holds. */
bool format_read_xml(import_source *source, const char *text, size_t bytes, const char *encoding,
                     const complaint *to);
bool format_read_kmz(import_source *source, const char *data, size_t bytes, const complaint *to);

/* What a file that cannot be read is, as in "a Garmin FIT file"; NULL if that is not known. */
const char *foreign_by_content(const char *data, size_t bytes);
const char *foreign_by_extension(const char *path);
const char *foreign_by_xml_root(const char *element);
/* Always false. */
bool foreign_refuse(const complaint *to, const char *what);

#endif
