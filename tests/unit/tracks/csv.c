#include "tests/unit/tracks/imports.h"

#define POINTS 60

/* An ellipse. In `row`, X, Y, R and L stand for a point's values, with `mark` as decimal mark. */
static char *ellipse(const char *head, const char *row, char mark, const char *foot)
{
    draft file;
    draft_open(&file);
    fputs(head, file.out);
    for (int index = 0; index < POINTS; index++) {
        const double angle = 2 * M_PI * index / POINTS;
        const double values[] = {1500 + 140 * cos(angle), 80 * sin(angle), 4.25, 7.5};
        for (const char *at = row; *at; at++) {
            const char *names = "XYRL", *name = strchr(names, *at);
            char number[32] = {*at};
            if (name) {
                snprintf(number, sizeof number, "%.2f", values[name - names]);
                number[strlen(number) - 3] = mark;
            }
            fputs(number, file.out);
        }
    }
    fputs(foot, file.out);
    return draft_close(&file);
}

#define CLEAN_HEAD "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"

static test_course *ellipse_course(const char *head, const char *row)
{
    char *text = ellipse(head, row, '.', "");
    test_course *made = imported(text, NULL, NULL);
    free(text);
    return made;
}

START_TEST(every_way_of_saving_a_file_gives_the_same_course)
{
    static const struct {
        const char *head, *row, *foot;
        char mark;
    } forms[] = {
        {"", "X,Y,R,L\n", "", '.'},
        {"x_m;y_m;w_tr_right_m;w_tr_left_m\n", "X;Y;R;L\n", "", ','},
        {"", "X;Y;R;L\n", "", ','},
        {"x_m\ty_m\tw_tr_right_m\tw_tr_left_m\n", "X\tY\tR\tL\n", "", '.'},
        {"# x_m  y_m  w_tr_right_m  w_tr_left_m\n", "  X   Y R L\n", "", '.'},
        {"\xEF\xBB\xBFx_m,y_m,w_tr_right_m,w_tr_left_m\r\n", "X,Y,R,L\r\n", "", '.'},
        {"x_m,y_m,w_tr_right_m,w_tr_left_m\r", "X,Y,R,L\r", "", '.'},
        {"\"x_m\",\"y_m\",\"w_tr_right_m\",\"w_tr_left_m\"\n", "\"X\",\"Y\",\"R\",\"L\"\n", "",
         ','},
        {"Our circuit, 2024,,,\n,,,\n" CLEAN_HEAD, "X, Y, R, L\n\n,,,\n", "# end\n", '.'},
        {"Note,Width left (m),Y (m),X (m),Width right (m)\n", "\"a,\nb\",L,Y,X,R\n", "", '.'},
        {CLEAN_HEAD "m,m,m,m\n", "X,Y,R,L,\n", "", '.'},
        {CLEAN_HEAD, "X,Y,R,L\nX,Y,R,L\n", "", '.'},
        {CLEAN_HEAD, "X,Y,R,L\n", "\"1,640.00\",0,4.25,7.5", '.'},
    };
    test_course *clean = ellipse_course(CLEAN_HEAD, "X,Y,R,L\n");
    for (size_t index = 0; index < COUNT(forms); index++) {
        char *text =
            ellipse(forms[index].head, forms[index].row, forms[index].mark, forms[index].foot);
        expect_same_course(text, clean);
        free(text);
    }
    test_course_free(clean);
}
END_TEST

START_TEST(windows_unicode_text_is_read)
{
    char *text = ellipse(CLEAN_HEAD, "X,Y,R,L\n", '.', ""), why[256];
    const size_t bytes = 2 + 2 * strlen(text);
    char *wide = calloc(bytes, 1);
    wide[0] = '\xFF';
    wide[1] = '\xFE';
    for (size_t index = 0; text[index]; index++)
        wide[2 + 2 * index] = text[index];
    import_source *sources[] = {import_read_text("a", text, strlen(text), NULL, why, sizeof why),
                                import_read_text("b", wide, bytes, NULL, why, sizeof why)};
    uint8_t digests[2][COURSE_DIGEST_BYTES];
    for (int index = 0; index < 2; index++) {
        ck_assert_ptr_nonnull(sources[index]);
        import_source_digest(sources[index], digests[index]);
        import_source_free(sources[index]);
    }
    ck_assert_mem_eq(digests[0], digests[1], COURSE_DIGEST_BYTES);
    free(wide);
    free(text);
}
END_TEST

START_TEST(columns_land_on_the_side_and_in_the_unit_that_they_name)
{
    static const struct {
        const char *head, *row;
        double left_m, right_m, left_barrier_m, length_m;
    } forms[] = {
        {CLEAN_HEAD, "X,Y,R,L\n", 7.5, 4.25, 17.5, 704},
        {"", "X,Y\n", 6, 6, 16, 704},
        {"x,z,width,runoff_left_m\n", "X,Y,9,3\n", 4.5, 4.5, 7.5, 704},
        {"x_ft,y_ft,runoff_m\n", "X,Y,2\n", 6, 6, 8, 214.6},
    };
    for (size_t index = 0; index < COUNT(forms); index++) {
        test_course *made = ellipse_course(forms[index].head, forms[index].row);
        const road_sample *at = made->road.samples;
        ck_assert_double_eq(at->edge_m_q8[ROAD_LEFT] / 256.0, forms[index].left_m);
        ck_assert_double_eq(at->edge_m_q8[ROAD_RIGHT] / 256.0, forms[index].right_m);
        ck_assert_double_eq(at->barrier_m_q8[ROAD_LEFT] / 256.0, forms[index].left_barrier_m);
        ck_assert_double_eq_tol(length_m(made), forms[index].length_m, 1);
        ck_assert_int_eq(turns_of(made), -1);
        test_course_free(made);
    }
}
END_TEST

START_TEST(what_is_wrong_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"just some words\n", "no points"},
        {"x,y\n0,0\n\n90,abc\n", "line 4: \"abc\" in column 2 is not a number"},
        {"x,y\r\n0,0\r\nnan,inf\r\n", "line 3: \"nan\""},
        {"x,y\n0,0\n1e999,0\n", "line 3: \"1e999\""},
        {"x,y\n0,0\n90,\n", "line 3: column 2 is empty"},
        {"x,y\n0,0\n1,5,2,5\n", "line 3: 4 values"},
        {"x,y\n0,0\n\"90,0\n5,5\n", "line 3: a quotation mark"},
        {"x;y\n0,5;0\n1.234;0\n", "line 3: \"1.234\" is ambiguous"},
        {"x,y\n0,0\n#DIV/0!,5\n", "line 3: \"#DIV/0!\""},
        {"x,y\nabc,def\n0,0\n", "line 2: \"abc\""},
        {"x,y,w_tr_right_m\n0,0,5\n", "no width for the left side"},
        {"x,y,X\n0,0,0\n", "line 1: column \"X\" repeats"},
        {"x,y,half_width\n0,0,5\n", "line 1: column \"half_width\" is not understood"},
        {"a,b\n0,0\n", "line 1: the header names neither"},
        {"0,0,5\n", "line 1: 3 columns need a header"},
        {"50.431,5.97\n50.433,5.97\n50.433,5.98\n50.431,5.98\n", "look like degrees"},
        {"lat,lon\n95,0\n", "line 2: longitude 0, latitude 95"},
        {"x,y,width\n0,0,-3\n", "line 2: -1.5 cannot be a width"},
        {"x,y,width\n0,0,70\n", "past the limit of 30 m a side"},
        {"x,y\n0,0\n100,0\n100,0\n100,90\n", "too few points: 3"},
        {"x,y\n0,0\n100,0\n200,0\n300,5\n400,0\n", "line 6: an open line"},
        {"x,y\n0,0\n30,0\n30,30\n0,30\n", "120 m long"},
        {"x,y\n0,0\n9000,0\n9000,9000\n0,9000\n", "36.0 km long, past the limit of 30 km"},
        {"x,y\n0,0\n300,0\n900,0\n301,1\n300,300\n0,300\n", "line 4: the line doubles back"},
    };
    for (size_t index = 0; index < COUNT(cases); index++)
        expect_refusal(cases[index][0], cases[index][1]);
}
END_TEST

START_TEST(a_message_cannot_steer_a_terminal)
{
    expect_refusal("x,y\n0,0\n1,\x1b[2J\n", "\"[2J\" in column 2");
}
END_TEST

START_TEST(files_past_the_limit_or_missing_are_refused)
{
    char why[256];
    ck_assert_ptr_null(import_read_file("/dev/zero", NULL, why, sizeof why));
    ck_assert_str_eq(why, "/dev/zero: larger than the limit of 64 MB");
    ck_assert_ptr_null(import_read_file("absent.csv", NULL, why, sizeof why));
    ck_assert_str_eq(why, "absent.csv: No such file or directory");
    ck_assert_ptr_null(import_read_file(".", NULL, why, sizeof why));
    ck_assert_str_eq(why, ".: Is a directory");
}
END_TEST

SUITE(csv, every_way_of_saving_a_file_gives_the_same_course, windows_unicode_text_is_read,
      columns_land_on_the_side_and_in_the_unit_that_they_name, what_is_wrong_is_named_with_its_line,
      a_message_cannot_steer_a_terminal, files_past_the_limit_or_missing_are_refused)
