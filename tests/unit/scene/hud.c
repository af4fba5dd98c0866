#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/hud.h>
#include <chicane/pilot.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static chicane_canvas canvas;

static bool shows(const char *text)
{
    for (unsigned i = 0; i < canvas.shape_count; i++) {
        if (canvas.shapes[i].kind == CHICANE_SHAPE_TEXT && strstr(canvas.shapes[i].text, text))
            return true;
    }
    return false;
}

static bool text_is_on_the_canvas(void)
{
    bool inside = true;
    for (const chicane_shape *at = canvas.shapes; at < canvas.shapes + canvas.shape_count; at++) {
        if (at->kind == CHICANE_SHAPE_TEXT)
            inside &=
                at->points[0].x >= 0 && at->points[0].y >= 0 &&
                at->points[0].x + chicane_text_width(at->text) * at->size <=
                    canvas.width * canvas.scale &&
                at->points[0].y + CHICANE_CAPITAL_HEIGHT * at->size <= canvas.height * canvas.scale;
    }
    return inside;
}

START_TEST(every_glyph_is_distinct_and_within_its_width)
{
    uint8_t glyphs['~' + 1][CHICANE_GLYPH_ROWS];
    for (int character = ' '; character <= '~'; character++) {
        chicane_glyph_pixels((char)character, glyphs[character]);
        for (int row = 0; row < CHICANE_GLYPH_ROWS; row++)
            ck_assert_int_eq(glyphs[character][row] >> (chicane_glyph_advance((char)character) - 1),
                             0);
        /* The nought and the letter O are alike, as on a timing screen. */
        for (int other = ' '; other < character; other++)
            ck_assert_msg(character == 'O' ||
                              memcmp(glyphs[other], glyphs[character], CHICANE_GLYPH_ROWS) != 0,
                          "%c looks like %c", character, other);
    }
    static const uint8_t letter_t[CHICANE_GLYPH_ROWS] = {31, 4, 4, 4, 4, 4, 4};
    ck_assert_mem_eq(glyphs['T'], letter_t, sizeof letter_t);
}
END_TEST

START_TEST(names_in_any_script_become_printable)
{
    chicane_canvas_begin(&canvas, 320, 240, 1);
    chicane_canvas_text(&canvas, 0, 0, 1, CHICANE_LEFT, 0, "Čé Łż 車\x01\xC3");
    ck_assert_str_eq(canvas.shapes[0].text, "Ce Lz ?\??");
    ck_assert_int_eq(chicane_canvas_text_within(&canvas, 50, 0, 2, CHICANE_RIGHT, 0, "HHHH", 30),
                     22);
    ck_assert_str_eq(canvas.shapes[1].text, "HH");
    ck_assert_int_eq(canvas.shapes[1].points[0].x, 28);
}
END_TEST

START_TEST(greek_and_cyrillic_are_spelt_in_latin_and_kept_as_given)
{
    static const char *const names[][2] = {{"Щукин Юрий", "Shukin Yuriy"},
                                           {"Їжак Љуба", "Yizhak Ljuba"},
                                           {"Θεόδωρος Ψάλτης", "Theodoros Psaltis"},
                                           {"Nguyễn Ștefan", "Nguyen Stefan"},
                                           {"Қайрат Әли", "Qayrat Ali"},
                                           {"Zoe\xCC\x88", "Zoe"},
                                           {"plain", "plain"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        chicane_canvas_begin(&canvas, 320, 240, 1);
        int width = chicane_canvas_text(&canvas, 0, 0, 1, CHICANE_LEFT, 0, names[i][0]);
        ck_assert_str_eq(canvas.shapes[0].text, names[i][1]);
        ck_assert_str_eq(chicane_shape_utf8(&canvas.shapes[0]), names[i][0]);
        ck_assert_int_eq(width, chicane_text_width(names[i][0]));
        ck_assert_int_ge(width, chicane_text_width(names[i][1]));
    }
    /* Each of these letters takes 6, and the last needs no space after it. */
    ck_assert_uint_eq(chicane_text_fitting("Анна", 17), 6);
    ck_assert_uint_eq(chicane_text_fitting("Анна", 16), 4);
    chicane_canvas_text_within(&canvas, 0, 0, 1, CHICANE_LEFT, 0, "Анна", 16);
    ck_assert_str_eq(chicane_shape_utf8(&canvas.shapes[1]), "Ан");
}
END_TEST

START_TEST(a_full_canvas_leaves_things_out)
{
    chicane_canvas_begin(&canvas, 320, 240, 1);
    for (int i = 0; i < 2 * CHICANE_CANVAS_SHAPES; i++) {
        chicane_canvas_text(&canvas, 0, 0, 1, CHICANE_LEFT, 0, "thirty letters or thereabouts");
        chicane_canvas_box(&canvas, 0, 0, 1, 1, 0);
    }
    ck_assert_uint_eq(canvas.shape_count, CHICANE_CANVAS_SHAPES);
    ck_assert_uint_le(canvas.text_bytes, CHICANE_CANVAS_TEXT_BYTES);
}
END_TEST

START_TEST(the_hud_shows_the_race_and_fits_a_console_and_a_monitor)
{
    static const int sizes[][3] = {{320, 240, 1}, {480, 360, 4}, {840, 360, 4}};
    test_course *track = test_course_oval(150, 50);
    outing race = outing_start(track, CHICANE_MAX_CARS - 1, 3);
    chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
    outing_step(&race, 60 * 50);
    chicane_dials dials = outing_dials(&race);
    char last[CHICANE_TIME_BYTES], speed[12];
    ck_assert_uint_gt(dials.last_lap_ms, 0);
    chicane_format_time(dials.last_lap_ms, last);
    snprintf(speed, sizeof speed, "%.0f", outing_pose(&race).speed_m_s_q16 * 3.6 / CHICANE_METRE);
    chicane_event chat = {.type = CHICANE_EVENT_CHAT, .car = CHICANE_NO_CAR, .name = "blue"};
    memset(chat.text, 'W', sizeof chat.text - 1);

    chicane_scene *scene = outing_scene(CHICANE_DETAIL_LOW);
    const chicane_frame *frame = chicane_scene_build(
        scene, race.race, &(chicane_view){.car = race.car, .width = 4, .height = 3});
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        chicane_hud hud = {0};
        chicane_view view = {.car = race.car};
        chicane_hud_event(&hud, race.race, &chat);
        chicane_canvas_begin(&canvas, sizes[i][0], sizes[i][1], sizes[i][2]);
        chicane_hud_draw(&hud, &canvas, race.race, &view, frame, 0);
        ck_assert(shows(last) && shows(speed) && shows("/32") && shows("red") && shows("blue: W"));
        ck_assert(shows("NO SIGNAL"));
        chicane_hud_standings(&canvas, race.race, race.car);
        ck_assert_uint_lt(canvas.shape_count, CHICANE_CANVAS_SHAPES);
        ck_assert(text_is_on_the_canvas());

        for (; view.now_us < 9000000; view.now_us += 100000) {
            chicane_canvas_begin(&canvas, sizes[i][0], sizes[i][1], sizes[i][2]);
            chicane_hud_draw(&hud, &canvas, race.race, &view, frame, 4);
        }
        ck_assert(!shows("blue: W") && !shows("NO SIGNAL"));
    }
    free(scene);
    outing_end(&race);
    test_course_free(track);
}
END_TEST

SUITE(hud, every_glyph_is_distinct_and_within_its_width, names_in_any_script_become_printable,
      greek_and_cyrillic_are_spelt_in_latin_and_kept_as_given, a_full_canvas_leaves_things_out,
      the_hud_shows_the_race_and_fits_a_console_and_a_monitor)
