#include "tests/unit/tracks/atlas.h"

/* At 45 degrees north. */
#define METRES_A_DEGREE_EAST 78846.8
#define METRES_A_DEGREE_NORTH 111131.7

/* The text before, between and after two values. */
typedef const char *wrapping[3];

atlas_line *atlas_begin_line(atlas *map, const char *tags)
{
    EXPECT(map->count < ATLAS_MAX_LINES, "too many lines");
    map->lines[map->count] = (atlas_line){.tags = tags};
    return &map->lines[map->count++];
}

void atlas_add(atlas_line *path, spot point)
{
    EXPECT(path->count < ATLAS_MAX_POINTS, "too many points");
    path->points[path->count++] = point;
}

void atlas_reverse(atlas_line *path)
{
    const atlas_line before = *path;
    for (int index = 0; index < path->count; index++)
        path->points[index] = before.points[path->count - 1 - index];
}

static void put_spot(FILE *out, spot at, const wrapping text, double east_scale, double north_scale)
{
    fprintf(out, "%s%.7f%s%.7f%s", text[0], east_scale * (9 + at.x / METRES_A_DEGREE_EAST), text[1],
            north_scale * (45 + at.z / METRES_A_DEGREE_NORTH), text[2]);
}

static void put_points(FILE *out, const atlas_line *path, const wrapping text,
                       const char *separator)
{
    for (int index = 0; index < path->count; index++) {
        fputs(index ? separator : "", out);
        put_spot(out, path->points[index], text, 1, 1);
    }
}

static void put_tags(FILE *out, const char *tags, const wrapping text)
{
    while (*tags) {
        const int key_bytes = (int)strcspn(tags, "="), bytes = (int)strcspn(tags, "\n");
        fprintf(out, "%s%.*s%s%.*s%s", text[0], key_bytes, tags, text[1], bytes - key_bytes - 1,
                tags + key_bytes + 1, text[2]);
        tags += bytes + (tags[bytes] != '\0');
    }
}

static void put_geojson(FILE *out, const atlas *map)
{
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", out);
    for (const atlas_line *at = map->lines; at < map->lines + map->count; at++) {
        fprintf(out, "%s{\"type\":\"Feature\",\"properties\":{", at > map->lines ? "," : "");
        put_tags(out, at->tags, (wrapping){"\"", "\":\"", "\","});
        fputs("\"ref\":1},\"geometry\":{\"type\":\"LineString\",\"coordinates\":[", out);
        put_points(out, at, (wrapping){"[", ",", "]"}, ",");
        fputs("]}}", out);
    }
    fputs("]}", out);
}

static void put_gpx(FILE *out, const atlas *map)
{
    fputs("<gpx>", out);
    for (const atlas_line *at = map->lines; at < map->lines + map->count; at++) {
        fprintf(out, "<trk><desc>%s</desc><trkseg>", at->tags);
        put_points(out, at, (wrapping){"<trkpt lon='", "' lat='", "'/>"}, "\n");
        fputs("</trkseg></trk>", out);
    }
    fputs("</gpx>", out);
}

static void put_kml(FILE *out, const atlas *map)
{
    fputs("<kml><Document>", out);
    for (const atlas_line *at = map->lines; at < map->lines + map->count; at++) {
        fputs("<Placemark><LineString><coordinates>", out);
        put_points(out, at, (wrapping){"", ",", ",0"}, " ");
        fputs("</coordinates></LineString><ExtendedData>", out);
        put_tags(out, at->tags, (wrapping){"<Data name='", "'><value>", "</value></Data>"});
        fputs("</ExtendedData></Placemark>\n", out);
    }
    fputs("</Document></kml>", out);
}

/* The nodes come last, as from Overpass. */
static void put_osm(FILE *out, const atlas *map)
{
    fputs("<osm>", out);
    bool has_roles = false;
    for (int index = 0; index < map->count; index++) {
        const atlas_line *at = &map->lines[index];
        const bool is_member = strncmp(at->tags, "role=", 5) == 0;
        fprintf(out, "<way id='%d'>", index + 1);
        for (int point = 0; point < at->count; point++)
            fprintf(out, "<nd ref='%d'/>", index * ATLAS_MAX_POINTS + point + 1);
        put_tags(out, is_member ? "" : at->tags, (wrapping){"<tag k='", "' v='", "'/>"});
        fputs("</way>\n", out);
        has_roles |= is_member;
    }
    fputs("<relation id='1'>", out);
    for (int index = 0; index < map->count; index++)
        if (strncmp(map->lines[index].tags, "role=", 5) == 0)
            fprintf(out, "<member type='way' ref='%d' role='%s'/>", index + 1,
                    map->lines[index].tags + 5);
    fprintf(out, "<tag k='type' v='%s'/></relation>\n", has_roles ? "circuit" : "site");
    for (int index = 0; index < map->count; index++) {
        for (int point = 0; point < map->lines[index].count; point++) {
            fprintf(out, "<node id='%d'", index * ATLAS_MAX_POINTS + point + 1);
            put_spot(out, map->lines[index].points[point], (wrapping){" lon='", "' lat='", "'/>\n"},
                     1, 1);
        }
    }
    fputs("</osm>", out);
}

static void put_csv(FILE *out, const atlas *map)
{
    fputs("lon,lat\n", out);
    put_points(out, map->lines, (wrapping){"", ",", "\n"}, "");
}

static void put_vbo(FILE *out, const atlas *map)
{
    fputs("[column names]\r\nsats long lat\r\n\r\n[data]\r\n", out);
    for (int index = 0; index < map->lines->count; index++)
        put_spot(out, map->lines->points[index], (wrapping){"009 ", " +", " \r\n"}, -60, 60);
}

test_course *atlas_import(const atlas *map, atlas_format format, const import_options *options,
                          import_report *report, char why[IMPORT_WHY_BYTES])
{
    static void (*const writers[ATLAS_FORMATS])(FILE *, const atlas *) = {
        put_geojson, put_gpx, put_kml, put_kml, put_osm, put_csv, put_vbo};
    draft file;
    draft_open(&file);
    writers[format](file.out, map);
    char *text = draft_close(&file);
    size_t bytes = file.bytes;
    char *packed = format == ATLAS_KMZ ? zipped("doc.kml", text, file.bytes, &bytes) : NULL;
    test_course *made = imported_or_not(packed ? packed : text, bytes, options, report, why);
    free(packed);
    free(text);
    return made;
}
