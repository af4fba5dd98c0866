/* Paints a canvas onto a picture, with smooth edges at any size. */
#ifndef CLIENT_SDK_PC_DISPLAY_PAINT_H
#define CLIENT_SDK_PC_DISPLAY_PAINT_H

#include "client-sdk/pc/display/picture.h"
#include <chicane/canvas.h>

#define PAINT_TEXT_SIZES 8

typedef struct {
    int width, height, margin;
    uint8_t *cover;
} paint_glyph;

/* Keeps glyphs at the sizes in use. Zero it to begin with. */
typedef struct {
    float pixels_per_unit;
    paint_glyph glyphs[PAINT_TEXT_SIZES][128];
} painter;

void paint_canvas(painter *self, const chicane_canvas *canvas, const picture *target,
                  float pixels_per_unit);
void paint_release(painter *self);

#endif
