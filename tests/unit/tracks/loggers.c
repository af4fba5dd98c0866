/* CSV as loggers and people's notes leave it. */
#include "tests/unit/tracks/imports.h"

#define POINTS 40

/* A clockwise ring on a slope. In `row`, @ is the latitude, & the longitude, and ^ and ~ the height
 * in metres and in feet. `extra` follows the tenth point and the twentieth. */
static char *logged(const char *head, const char *row, const char *extra)
{
    draft file;
    draft_open(&file);
    fputs(head, file.out);
    for (int index = 0; index < POINTS; index++) {
        const double angle = 2 * M_PI * index / POINTS, feet = round(300 + 30 * sin(angle));
        const double values[] = {45 + 0.002 * cos(angle), 9 + 0.003 * sin(angle), feet * 0.3048,
                                 feet};
        for (const char *at = row, *names = "@&^~"; *at; at++) {
            if (strchr(names, *at))
                fprintf(file.out, "%.7f", values[strchr(names, *at) - names]);
            else
                fputc(*at, file.out);
        }
        fputs(index == 9 || index == 19 ? extra : "", file.out);
    }
    return draft_close(&file);
}

#define HEAD "lat,lon,alt,note\n"
#define ROW "@,&,^,\n"

START_TEST(headers_notes_and_comments_cost_no_point_and_other_rows_are_reported)
{
    static const struct {
        const char *head, *row, *extra, *left_out;
    } forms[] = {
        {"Made by a timer\nFormat,3\nTitle,\"A, "
         "B\"\n\ntime,altitude,latitude,longitude,speed,speed\n"
         "unix time,m,deg,deg,m/s,m/s\n,100: gps,100: gps,100: gps,calc,200: obd\n",
         "1,^,@,&,3,3\n", "", ""},
        {"# End Point: 51.9, 13.6  @ -1.00 deg\n\"Latitude\",\"Longitude\",\"Altitude (ft)\","
         "\"Altitude (m)\"\n",
         "@,&,1,^\n", "# Lap 1: 00:01:02.3\n", ""},
        {"\"Time\",\"GPS Latitude\",\"GPS Longitude\",\"GPS Altitude\",\"Pulse Width\"\n"
         "\"s\",\"\u00b0\",\"\u00b0\",\"ft\",\"ms\"\n\"1\",\"2\",\"3\",\"4\",\"5\"\n",
         "0,@,&,~,2\n", "", ""},
        {"Latitude (deg) *gps,Longitude (deg) *gps,Altitude (m) *gps\n", "@,&,^\n", "", ""},
        {"\"Latitude\"|\"Degrees\"|-180|180|10,\"Longitude\"|\"Degrees\"|-180|180|10,"
         "\"Altitude\"|\"ft\"|0|4000|10\n",
         "@,&,~\n", "", ""},
        {"Laps\n61.2,60.9\n" HEAD, ROW, "", "1 row of numbers above the header (line 2)"},
        {"lat,lon\n44.1,8.2\n\n" HEAD, ROW, "", "1 row of numbers above the header (line 2)"},
        {"\"Our\" track\n" HEAD, ROW, "# turn 1, \"La Source\" hairpin\n", ""},
        {HEAD, ROW, "# the so-called, \"kink\n", ""},
        {HEAD, "@,&,^,\"Eau Rouge\" flat\n", "", ""},
        {HEAD, "@,&,^,\"flat out\n", "", ""},
        {"note,lat,lon,alt\n", "6\" kerb,\"@\",&,^\n", "", ""},
        {HEAD, ROW, HEAD, ""},
        {HEAD, ROW, ",,90,no fix\n", "2 rows with no position (from line 12)"},
        {HEAD, ROW, "NaN,NaN,90,\n", "2 rows with no position (from line 12)"},
        {HEAD, ROW, "#45.1,9.1,90,\n", "2 rows commented out (from line 12)"},
    };
    char *text = logged(HEAD, ROW, "");
    test_course *clean = imported(text, NULL, NULL);
    free(text);
    for (size_t index = 0; index < COUNT(forms); index++) {
        import_report report;
        text = logged(forms[index].head, forms[index].row, forms[index].extra);
        test_course *made = imported(text, NULL, &report);
        ck_assert_msg(
            report.points == POINTS && strcmp(report.left_out, forms[index].left_out) == 0 &&
                memcmp(made->digest, clean->digest, sizeof made->digest) == 0,
            "form %zu: %zu points, and left out \"%s\"", index, report.points, report.left_out);
        test_course_free(made);
        free(text);
    }
    test_course_free(clean);
}
END_TEST

START_TEST(a_hemisphere_in_its_own_column_is_a_sign)
{
    static const char *const rows[][2] = {{"@,S,&,E\n", "-@,,&,\n"},
                                          {"@,North,&,West\n", "@,,-&,\n"},
                                          {"-@,S,&,E\n", "-@,,&,\n"},
                                          {"@,,&,W\n", "@,,&,\n"}};
    for (size_t index = 0; index < COUNT(rows); index++) {
        test_course *made[2];
        for (int form = 0; form < 2; form++) {
            char *text = logged("LATITUDE,N/S,LONGITUDE,E/W\n", rows[index][form], "");
            made[form] = imported(text, NULL, NULL);
            free(text);
        }
        ck_assert_mem_eq(made[0]->digest, made[1]->digest, COURSE_DIGEST_BYTES);
        test_course_free(made[0]);
        test_course_free(made[1]);
    }
}
END_TEST

START_TEST(what_could_be_read_two_ways_is_refused)
{
    static const char *const cases[][2] = {
        {"x,y,note\n0,0,\"\n0,90,\n90,90,\"\n90,0,\n",
         "line 2: a quotation mark here is closed only"},
        {"x,y,alt\nm,m,fathoms\n0,0,0\n", "line 2: the unit \"fathoms\" of column \"alt\""},
        {"x,y\nin,in\n0,0\n", "line 2: the unit \"in\""},
        {"x_m,y_m\nft,ft\n0,0\n", "line 2: the unit \"ft\" is not that in the name"},
        {"0,0\n0,90\n0,180\n90,180\n90,90\nx,y\n90,0\n", "line 6: this header has points above it"},
    };
    for (size_t index = 0; index < COUNT(cases); index++)
        expect_refusal(cases[index][0], cases[index][1]);
}
END_TEST

START_TEST(the_scale_multiplies_every_length)
{
    test_course *metres =
        imported("x,y,z,width\n0,0,0,9\n0,300,8,9\n200,300,8,9\n200,0,0,9\n", NULL, NULL);
    test_course *scaled =
        imported("x,y,z,width\n0,0,0,72\n0,2400,64,72\n1600,2400,64,72\n1600,0,0,72\n",
                 &(import_options){.scale = 0.125}, NULL);
    ck_assert_mem_eq(scaled->digest, metres->digest, COURSE_DIGEST_BYTES);
    char *text = logged(HEAD, ROW, "");
    test_course *ring = imported(text, NULL, NULL);
    test_course *doubled = imported(text, &(import_options){.scale = 2}, NULL);
    ck_assert_double_eq_tol(length_m(doubled), 2 * length_m(ring), 2);
    test_course_free(metres);
    test_course_free(scaled);
    test_course_free(ring);
    test_course_free(doubled);
    free(text);
}
END_TEST

SUITE(loggers, headers_notes_and_comments_cost_no_point_and_other_rows_are_reported,
      a_hemisphere_in_its_own_column_is_a_sign, what_could_be_read_two_ways_is_refused,
      the_scale_multiplies_every_length)
