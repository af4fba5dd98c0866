/* KML, KMZ, OSM, VBO and course files, and formats that are not read. */
#include "common/track/course_file.h"
#include "server/import/map.h"
#include "tests/unit/tracks/imports.h"

/* A clockwise square with sides of 0.004 degrees, 1 degree north. */
#define KML_SQUARE                                                                                 \
    "<coordinates>0,1,300 0,1.004,300\n0.004, 1.004, 330 0.004,1,330 0,1,300</coordinates>"
#define KML(inside) "<kml><Placemark>" inside "</Placemark></kml>"
#define OSM_NODES                                                                                  \
    "<node id='1' lon='0' lat='1'/><node id='2' lon='0' lat='1.004'/>"                             \
    "<node id='3' lon='0.004' lat='1.004'/><node id='4' lon='0.004' lat='1'/>"
#define OSM_WAY "<nd ref='1'/><nd ref='2'/><nd ref='3'/><nd ref='4'/><nd ref='1'/>"
#define VBO_ROWS                                                                                   \
    "9 +60.00 -0.00 300\n9 +60.24 -0.00 300\n9 +60.24 -0.24 330\n9 +60.00 -0.24 330\n9 +60.00 "    \
    "-0.00 300\n"
#define VBO_HEAD "File created\n\n[header]\nsatellites\nlatitude\nlongitude\nheight\n\n"

static void expect_bytes_refused(const char *data, size_t bytes, const char *cause)
{
    char why[IMPORT_WHY_BYTES] = "";
    ck_assert_msg(!imported_or_not(data, bytes, NULL, NULL, why) && strstr(why, cause),
                  "said \"%s\", not \"%s\"", why, cause);
}

START_TEST(each_form_of_a_square_gives_the_course_that_geojson_does)
{
    static const char *const with_heights[] = {
        KML("<LineString>" KML_SQUARE "</LineString>"),
        KML("<Polygon><outerBoundaryIs><LinearRing>" KML_SQUARE "</LinearRing></outerBoundaryIs>"
            "<innerBoundaryIs><LinearRing><coordinates>5,5 6,6</coordinates></LinearRing>"
            "</innerBoundaryIs></Polygon>"),
        KML("<gx:Track><gx:coord>0 1 300</gx:coord><gx:coord>0 1.004 300</gx:coord>"
            "<gx:coord>0.004 1.004 330</gx:coord><gx:coord>0.004 1 330</gx:coord><gx:coord>0 1 "
            "300</gx:coord></gx:Track>"),
        "<?xml version='1.0' encoding='windows-1252'?>" KML(
            "<name>\x80 N\xFCrburg</name><LineString>" KML_SQUARE "</LineString>"),
        "<?xml version='1.0' encoding='Shift_JIS'?>" KML(
            "<name>\x97\xE9\x8E\xAD</name><LineString>" KML_SQUARE "</LineString>"),
        VBO_HEAD "[column names]\nsats lat long height\n\n[data]\n" VBO_ROWS,
        VBO_HEAD "[data]\n" VBO_ROWS "9 +60.0",
    };
    static const char *const level[] = {
        KML("<LineString>" KML_SQUARE "<altitudeMode>relativeToGround</altitudeMode></LineString>"),
        "<osm>" OSM_NODES "<way id='1'>" OSM_WAY "</way><way id='2' action='delete'>" OSM_WAY
        "<nd ref='3'/></way></osm>",
        "<osm><relation id='1'><member type='way' ref='1' role=''><nd lon='0' lat='1'/>"
        "<nd lon='0' lat='1.004'/><nd lon='.004' lat='1.004'/><nd lon='.004' lat='1'/>"
        "<nd lon='0' lat='1'/></member><tag k='type' v='circuit'/></relation></osm>",
    };
    const char *square = "{\"type\":\"LineString\",\"coordinates\":[[0,1,300],[0,1.004,300],"
                         "[0.004,1.004,330],[0.004,1,330],[0,1,300]]}";
    test_course *hilly = imported(square, NULL, NULL);
    test_course *flat = imported(square, &(import_options){.is_flat = true}, NULL);
    ck_assert(map_climb_m(&hilly->road) > 29 && map_climb_m(&flat->road) == 0);
    for (size_t index = 0; index < COUNT(with_heights); index++)
        expect_same_course(with_heights[index], hilly);
    for (size_t index = 0; index < COUNT(level); index++)
        expect_same_course(level[index], flat);
    test_course_free(hilly);
    test_course_free(flat);
}
END_TEST

START_TEST(a_maps_start_node_is_the_start_line)
{
    test_course *made = imported("<osm>" OSM_NODES "<way id='1'>" OSM_WAY "</way><relation id='1'>"
                                 "<member type='way' ref='1'/><member type='node' ref='3' "
                                 "role='start'/><tag k='type' v='circuit'/></relation></osm>",
                                 NULL, NULL);
    ck_assert(made->road.samples[0].x_m_q16 > Q16(200) && made->road.samples[0].z_m_q16 > Q16(200));
    ck_assert_int_eq(turns_of(made), 1);
    test_course_free(made);
}
END_TEST

START_TEST(what_cannot_be_read_is_named)
{
    static const char *const cases[][2] = {
        {KML("<LineString>\n<coordinates>0,1\n0,x</coordinates></LineString>"),
         "line 3: \"0,x\" is not"},
        {KML("<LineString><coordinates>0,5,1,5 2,5,3,5</coordinates></LineString>"),
         "is not longitude"},
        {KML("<Point><coordinates>0,1</coordinates></Point>"), "only pins"},
        {"<kml><NetworkLink/></kml>", "only links to another map"},
        {KML("<name>N\xFCrburg</name>"), "not in the encoding that it declares"},
        {"<osm><way id='1'>" OSM_WAY "</way></osm>", "no ways with their nodes"},
        {"<osm><way action='delete'><osm><x/></osm></way></osm>", "inside another"},
        {VBO_HEAD "[data]\n9 +60.00 -0.00 300\n9 +60\n" VBO_ROWS, "line 11: this row has too few"},
        {VBO_HEAD "[data]\n9 north -0.00 300\n", "line 10: \"north\" in column 2"},
        {"[header]\ntime\n[data]\n1\n", "no columns named lat and long"},
        {"<TrainingCenterDatabase/>", "a Garmin TCX file; a track must be CSV, GeoJSON"},
        {"<svg/>", "an SVG drawing"},
        {"<track/>", "XML that begins with <track>"},
        {"$GPRMC,120000,A,4500.0,N,01000.0,E,1,2\n", "an NMEA log"},
        {"\x0E\x10ghijkl.FIT", "a Garmin FIT file"},
        {"{\"type\":\"Topology\"}", "TopoJSON"},
        {"{\"elements\":[]}", "Overpass JSON"},
    };
    for (size_t index = 0; index < COUNT(cases); index++)
        expect_refusal(cases[index][0], cases[index][1]);
    size_t bytes;
    char *workbook = zipped("xl/workbook.xml", "<workbook/>", 11, &bytes);
    expect_bytes_refused(workbook, bytes, "an Excel workbook");
    expect_bytes_refused(workbook, bytes - 30, "a damaged KMZ or ZIP");
    free(workbook);
}
END_TEST

/* In the file's own header and in the archive's directory. */
static void state_size(char *archive, size_t bytes, uint32_t size)
{
    char *places[] = {archive + 22, (char *)memmem(archive, bytes, "PK\1\2", 4) + 24};
    for (int byte = 0; byte < 8; byte++)
        places[byte / 4][byte % 4] = (char)(size >> 8 * (byte % 4));
}

START_TEST(a_kmz_is_not_unpacked_past_the_limit_or_past_its_stated_size)
{
    static char blanks[100000];
    size_t bytes;
    char *archive = zipped("doc.kml", memset(blanks, ' ', sizeof blanks), sizeof blanks, &bytes);
    state_size(archive, bytes, IMPORT_MAX_FILE_BYTES + 1);
    expect_bytes_refused(archive, bytes, "unpacks to more than the limit of 64 MB");
    state_size(archive, bytes, 1000);
    expect_bytes_refused(archive, bytes, "does not match its size");
    free(archive);
}
END_TEST

START_TEST(a_course_file_comes_back_whole_or_not_at_all)
{
    static uint8_t file[COURSE_FILE_MAX_BYTES];
    test_course *club = test_course_load("club");
    course_file parts = {"Zandvoort", SCENERY_DESERT, club->course.wire, club->course.wire_bytes},
                read;
    const size_t bytes = course_file_write(&parts, file, sizeof file);
    ck_assert_uint_eq(bytes, 47 + parts.wire_bytes);
    ck_assert(course_file_read(&read, file, bytes) && read.scenery == SCENERY_DESERT);
    ck_assert_str_eq(read.name, "Zandvoort");
    ck_assert(read.wire_bytes == parts.wire_bytes &&
              !memcmp(read.wire, parts.wire, read.wire_bytes));
    expect_bytes_refused((const char *)file, bytes, "a course file");
    for (size_t at = 0; at < bytes; at++) {
        file[at] ^= 1;
        EXPECT(!course_file_read(&read, file, bytes), "byte %zu was changed", at);
        file[at] ^= 1;
        EXPECT(!course_file_read(&read, file, at), "it was cut at %zu", at);
    }
    ck_assert_uint_eq(course_file_write(&parts, file, bytes - 1), 0);
    test_course_free(club);
}
END_TEST

SUITE(formats, each_form_of_a_square_gives_the_course_that_geojson_does,
      a_maps_start_node_is_the_start_line, what_cannot_be_read_is_named,
      a_kmz_is_not_unpacked_past_the_limit_or_past_its_stated_size,
      a_course_file_comes_back_whole_or_not_at_all)
