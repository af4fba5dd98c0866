/* Sets text in the embedded TrueType face. Glyphs are drawn once, into a sheet of coverage that
 * either renderer copies from. */
#ifndef CLIENT_SDK_PC_DISPLAY_LETTERING_H
#define CLIENT_SDK_PC_DISPLAY_LETTERING_H

#include <chicane/canvas.h>

#define LETTERING_SHEET_SIDE 2048 /* The largest texture that every WebGL 2 has. */

typedef struct lettering lettering;

/* A glyph: where it goes on the picture, and where it is on the sheet. */
typedef struct {
    int x, y, width, height;
    int sheet_x, sheet_y;
} lettering_stamp;

typedef struct {
    const char *rest;
    float x, pixel; /* `pixel` is one of the canvas's typeface, in the picture's. */
    int baseline_y, narrowing;
    bool leaning;
} lettering_line;

lettering *lettering_create(void);
void lettering_destroy(lettering *self);
/* Stamps last until the next call of this. */
void lettering_begin_frame(lettering *self);
lettering_line lettering_lay_out(const lettering *self, const chicane_canvas *canvas,
                                 const chicane_shape *text, float pixels_per_unit);
/* Returns false at the line's end. */
bool lettering_next(lettering *self, lettering_line *line, lettering_stamp *stamp);
const uint8_t *lettering_sheet(const lettering *self);
/* Returns how many rows of the sheet, from `first_row`, have changed since it was last asked. */
int lettering_take_changes(lettering *self, int *first_row);

#endif
