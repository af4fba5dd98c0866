#include "client-sdk/pc/display/paint.h"
#include "tests/support/suite.h"
#include <SDL.h>

#define WIDTH 320
#define HEIGHT 48
#define ZOOM 2
#define MARGIN 8

static chicane_canvas canvas;

typedef struct {
    uint32_t hash;
    int left, right; /* Of the ink, in pixels. */
} print;

static print print_of(lettering *letters, const char *text, float zoom)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    memset(pixels, 0, sizeof pixels);
    chicane_canvas_begin(&canvas, WIDTH / ZOOM, HEIGHT / ZOOM, 1);
    chicane_canvas_text(&canvas, MARGIN, MARGIN, 1, CHICANE_LEFT, CHICANE_WHITE, text);
    paint_canvas(letters, &canvas, &(picture){pixels, WIDTH, HEIGHT, WIDTH}, zoom);
    print made = {0, WIDTH, 0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        made.hash = made.hash * 31 + pixels[i];
        if (pixels[i]) {
            made.left = SDL_min(made.left, i % WIDTH);
            made.right = SDL_max(made.right, i % WIDTH + 1);
        }
    }
    return made;
}

START_TEST(every_letter_of_the_three_scripts_has_a_glyph_of_its_own)
{
    static const uint32_t ranges[][2] = {{0xC0, 0x1BF},   {0x218, 0x21B}, {0x391, 0x3A1},
                                         {0x3A3, 0x3CE},  {0x400, 0x45F}, {0x490, 0x4E9},
                                         {0x1EA0, 0x1EF9}};
    lettering *letters = lettering_create();
    uint32_t unknown = print_of(letters, "車", ZOOM).hash;
    for (size_t i = 0; i < SDL_arraysize(ranges); i++) {
        for (uint32_t code = ranges[i][0]; code <= ranges[i][1]; code++) {
            char two[] = {(char)(0xC0 | code >> 6), (char)(0x80 | (code & 63)), 0};
            char three[] = {(char)(0xE0 | code >> 12), (char)(0x80 | (code >> 6 & 63)), two[1], 0};
            print made = print_of(letters, code < 0x800 ? two : three, ZOOM);
            ck_assert_msg(made.right > made.left && made.hash != unknown, "U+%04X", code);
        }
    }
    ck_assert_uint_eq(print_of(letters, "?", ZOOM).hash, unknown);
    ck_assert_uint_ne(print_of(letters, "Zoë", ZOOM).hash, print_of(letters, "Zoe", ZOOM).hash);
    lettering_destroy(letters);
}
END_TEST

START_TEST(text_stays_in_the_room_that_it_was_given)
{
    static const char *const names[] = {"WWWWWWWW", "Emma Müller", "Дмитрий Мышкин",
                                        "Ωμέγα",    "Æøå œ ß",     "1:23.456"};
    lettering *letters = lettering_create();
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        print made = print_of(letters, names[i], ZOOM);
        int width = chicane_text_width(names[i]);
        ck_assert_int_ge(made.left, (MARGIN - 1) * ZOOM);
        ck_assert_int_le(made.right, (MARGIN + width + 1) * ZOOM);
        ck_assert_int_ge(made.right - made.left, width * ZOOM * 3 / 4);
    }
    lettering_destroy(letters);
}
END_TEST

/* As when a window is dragged larger. */
START_TEST(text_is_the_same_after_the_sheet_has_filled)
{
    lettering *letters = lettering_create();
    uint32_t first = print_of(letters, "Ζωή Юля", ZOOM).hash;
    for (int step = 0; step < 300; step++)
        print_of(letters, "ABCDEFGHIJKLMNOPQRSTUVW", 1 + (float)step / 40);
    ck_assert_uint_eq(print_of(letters, "Ζωή Юля", ZOOM).hash, first);
    lettering_destroy(letters);
}
END_TEST

SUITE(lettering, every_letter_of_the_three_scripts_has_a_glyph_of_its_own,
      text_stays_in_the_room_that_it_was_given, text_is_the_same_after_the_sheet_has_filled)
