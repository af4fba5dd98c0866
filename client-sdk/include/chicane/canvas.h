/* Flat shapes and text, listed back to front for a renderer to paint, and the typeface. The HUD is
 * made of these, and menus can be. */
#ifndef CHICANE_CANVAS_H
#define CHICANE_CANVAS_H

#include <chicane/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A colour's top byte is its transparency: 0 is solid. A console may treat any other as a half. */
#define CHICANE_CLEAR(colour, transparency) ((colour) | (uint32_t)(transparency) << 24)

#define CHICANE_WHITE CHICANE_RGB(255, 255, 255)
#define CHICANE_GREY CHICANE_RGB(168, 180, 200)
#define CHICANE_INK CHICANE_RGB(10, 16, 32)
#define CHICANE_YELLOW CHICANE_RGB(255, 208, 40)
#define CHICANE_RED CHICANE_RGB(240, 56, 48)
#define CHICANE_GREEN CHICANE_RGB(72, 224, 112)
#define CHICANE_BLUE CHICANE_RGB(56, 136, 255)
#define CHICANE_PANEL CHICANE_CLEAR(CHICANE_INK, 72)

typedef struct {
    int16_t x, y; /* From the top left. */
} chicane_point;

typedef enum {
    CHICANE_SHAPE_BOX,  /* From points[0] up to, but not including, points[1]. */
    CHICANE_SHAPE_QUAD, /* Convex and clockwise. */
    CHICANE_SHAPE_LINE, /* From points[0] to points[1], `size` thick. */
    CHICANE_SHAPE_DOT,  /* Round points[0], `size` across. */
    CHICANE_SHAPE_TEXT  /* points[0] is the top left of the capitals; `size` is a glyph's pixel. */
} chicane_shape_kind;

typedef struct {
    uint8_t kind;
    uint8_t size;
    uint32_t colour;
    chicane_point points[4];
    const char *text; /* Printable ASCII. See also chicane_shape_utf8. */
} chicane_shape;

#define CHICANE_CANVAS_SHAPES 512
#define CHICANE_CANVAS_TEXT_BYTES 4096

/* Layouts are in pixels of the typeface, and each is `scale` units of the shapes. A console has 320
 * by 240 at a scale of 1; a larger scale lets a sharp renderer place things finely. What does not
 * fit in the lists is left out. */
typedef struct {
    int width, height; /* In pixels of the typeface. */
    int scale;         /* 1 to 16. */
    unsigned shape_count, text_bytes;
    chicane_shape shapes[CHICANE_CANVAS_SHAPES];
    char text[CHICANE_CANVAS_TEXT_BYTES];
} chicane_canvas;

typedef enum { CHICANE_LEFT, CHICANE_CENTRE, CHICANE_RIGHT } chicane_align;

/* Empties the canvas. */
void chicane_canvas_begin(chicane_canvas *canvas, int width, int height, int scale);
/* Adds a shape whose points and size, in units, are for you to fill in. NULL if it is full. */
chicane_shape *chicane_canvas_add(chicane_canvas *canvas, chicane_shape_kind kind, uint32_t colour);
void chicane_canvas_box(chicane_canvas *canvas, int x, int y, int width, int height,
                        uint32_t colour);
/* A box whose top leans `lean` to the right. */
void chicane_canvas_slant(chicane_canvas *canvas, int x, int y, int width, int height, int lean,
                          uint32_t colour);
void chicane_canvas_dot(chicane_canvas *canvas, int x, int y, int diameter, uint32_t colour);
/* Copies UTF-8 text, `size` times as large as the typeface, and returns its width. In the shape's
 * `text`, Latin letters lose their accents, Greek and Cyrillic are spelt in Latin letters, and
 * other scripts are question marks. */
int chicane_canvas_text(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                        uint32_t colour, const char *text);
/* The same, cut short to `max_width`. */
int chicane_canvas_text_within(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                               uint32_t colour, const char *text, int max_width);
/* The width of UTF-8 text at size 1. */
int chicane_text_width(const char *text);
/* How many bytes of UTF-8 text fit in a width at size 1. It splits no character. */
size_t chicane_text_fitting(const char *text, int max_width);

/* For a renderer with a typeface of its own: a text shape's text as it was given. Fit it into
 * points[1].x units, unless that is 0, and place it there by the chicane_align in points[1].y. */
const char *chicane_shape_utf8(const chicane_shape *shape);
/* Moves past one character, which is not the terminator, and returns its code point, or U+FFFD. */
uint32_t chicane_text_take(const char **text);

#define CHICANE_CAPITAL_HEIGHT 7
#define CHICANE_GLYPH_ROWS 9 /* With descenders. */
#define CHICANE_GLYPH_POINTS 32

typedef enum {
    CHICANE_PEN_MOVE,
    CHICANE_PEN_LINE,
    CHICANE_PEN_BEND /* Not on the stroke: the corner that the next line curves towards. */
} chicane_pen;

/* Glyphs are strokes between pixel centres, to be drawn about a pixel thick at any size. */
typedef struct {
    uint8_t pen, x, y;
} chicane_glyph_point;

/* How far a character moves the pen on, with the pixel of space that follows it. */
int chicane_glyph_advance(char character);
/* Returns the number of points. */
unsigned chicane_glyph_strokes(char character, chicane_glyph_point points[CHICANE_GLYPH_POINTS]);
/* The same glyph as a bitmap, at most 5 wide; bit 0 is the left. Make a texture of these once. */
void chicane_glyph_pixels(char character, uint8_t rows[CHICANE_GLYPH_ROWS]);

#ifdef __cplusplus
}
#endif

#endif
