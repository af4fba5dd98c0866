#include "client-sdk/pc/display/lettering.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>
#include <math.h>
#include <stb_truetype.h>

#define ITALIC_FROM_SIZE 3
#define ITALIC_LEAN 0.18F
/* Layouts are measured in the canvas's typeface. Text that is wider in this one is narrowed to fit,
 * in steps, so that there are few kinds of each glyph. */
#define NARROWING_STEP (1.0F / 32)
#define MOST_NARROWING 16
#define WIDENING 1.06F /* Brings this face's digits to the canvas's width. */
/* Small glyphs are drawn at several offsets within a pixel, which keeps their spacing even. */
#define PHASES 4
#define PHASED_BELOW_PIXELS 4
#define FLATNESS_PIXELS 0.35F
#define SLOT_BITS 13
#define SLOTS (1 << SLOT_BITS)

static const unsigned char typeface[] = {
#include "client-sdk/pc/display/typeface.inc"
};

typedef struct {
    uint64_t key;          /* 0 if empty. */
    lettering_stamp stamp; /* Placed from the pen. */
    float advance;
} drawn_glyph;

struct lettering {
    stbtt_fontinfo face;
    float pixels_per_face_unit; /* Of the canvas's typeface. */
    int glyph_count;
    int shelf_x, shelf_y, used_rows; /* The sheet fills in shelves, from the top. */
    int first_changed_row;
    drawn_glyph glyphs[SLOTS];
    uint8_t sheet[LETTERING_SHEET_SIDE * LETTERING_SHEET_SIDE];
};

lettering *lettering_create(void)
{
    lettering *self = memory_zeroed(sizeof *self);
    int capital_height;
    stbtt_InitFont(&self->face, typeface, 0);
    stbtt_GetCodepointBox(&self->face, 'H', NULL, NULL, NULL, &capital_height);
    self->pixels_per_face_unit = (float)CHICANE_CAPITAL_HEIGHT / (float)capital_height;
    return self;
}

void lettering_destroy(lettering *self)
{
    free(self);
}

void lettering_begin_frame(lettering *self)
{
    if (self->used_rows < LETTERING_SHEET_SIDE / 2 && self->glyph_count < SLOTS / 2)
        return;
    memset(self->glyphs, 0, sizeof self->glyphs);
    self->glyph_count = self->shelf_x = self->shelf_y = self->used_rows = 0;
    self->first_changed_row = 0;
}

static int glyph_of(const lettering *self, uint32_t code)
{
    int glyph = stbtt_FindGlyphIndex(&self->face, (int)code);
    return glyph ? glyph : stbtt_FindGlyphIndex(&self->face, '?');
}

/* In pixels of the canvas's typeface. */
static float advance_of(const lettering *self, int glyph)
{
    int advance;
    stbtt_GetGlyphHMetrics(&self->face, glyph, &advance, NULL);
    return (float)advance * self->pixels_per_face_unit;
}

static float stretch_of(int narrowing)
{
    return WIDENING * (1 - (float)narrowing * NARROWING_STEP);
}

lettering_line lettering_lay_out(const lettering *self, const chicane_canvas *canvas,
                                 const chicane_shape *text, float pixels_per_unit)
{
    lettering_line line = {.rest = chicane_shape_utf8(text),
                           .pixel = (float)text->size * pixels_per_unit,
                           .leaning = text->size >= ITALIC_FROM_SIZE * canvas->scale};
    float width = 0;
    for (const char *rest = line.rest; *rest;)
        width += advance_of(self, glyph_of(self, chicane_text_take(&rest))) * line.pixel;
    /* This face's advances include half a pixel of space at each end. */
    float room = text->points[1].x ? (float)text->points[1].x * pixels_per_unit + line.pixel
                                   : width * WIDENING;
    while (line.narrowing < MOST_NARROWING &&
           width * stretch_of(line.narrowing) > room + line.pixel / 2)
        line.narrowing++;
    float spare = room - width * stretch_of(line.narrowing);
    line.x = (float)text->points[0].x * pixels_per_unit - line.pixel / 2 +
             spare * (float)text->points[1].y / 2;
    line.baseline_y = (int)lroundf((float)text->points[0].y * pixels_per_unit +
                                   CHICANE_CAPITAL_HEIGHT * line.pixel);
    return line;
}

static bool find_room(lettering *self, lettering_stamp *stamp)
{
    if (self->shelf_x + stamp->width > LETTERING_SHEET_SIDE) {
        self->shelf_x = 0;
        self->shelf_y = self->used_rows;
    }
    if (stamp->width > LETTERING_SHEET_SIDE || self->shelf_y + stamp->height > LETTERING_SHEET_SIDE)
        return false;
    stamp->sheet_x = self->shelf_x;
    stamp->sheet_y = self->shelf_y;
    self->shelf_x += stamp->width;
    self->used_rows = SDL_max(self->used_rows, self->shelf_y + stamp->height);
    self->first_changed_row = SDL_min(self->first_changed_row, self->shelf_y);
    return true;
}

/* A glyph with no outline, or for which the sheet has no room, gets an empty stamp. */
static lettering_stamp draw_glyph(lettering *self, const lettering_line *line, int glyph, int phase)
{
    /* Capitals are a whole number of pixels high, so that their tops are as crisp as their feet. */
    float scale_y = self->pixels_per_face_unit * roundf(CHICANE_CAPITAL_HEIGHT * line->pixel) /
                    CHICANE_CAPITAL_HEIGHT;
    float scale_x = self->pixels_per_face_unit * line->pixel * stretch_of(line->narrowing);
    float lean = line->leaning ? ITALIC_LEAN : 0, shift = (float)phase / PHASES;
    float middle = CHICANE_CAPITAL_HEIGHT / self->pixels_per_face_unit / 2;
    int left, top, right, bottom;
    stbtt_GetGlyphBitmapBoxSubpixel(&self->face, glyph, scale_x, scale_y, shift, 0, &left, &top,
                                    &right, &bottom);
    int overhang = (int)ceilf(lean * CHICANE_CAPITAL_HEIGHT * line->pixel * WIDENING);
    lettering_stamp stamp = {left - overhang, top, right - left + 2 * overhang, bottom - top, 0, 0};
    if (top == bottom || !find_room(self, &stamp))
        return (lettering_stamp){0};

    stbtt_vertex *outline;
    int count = stbtt_GetGlyphShape(&self->face, glyph, &outline);
    for (stbtt_vertex *at = outline; at < outline + count; at++) {
        at->x = (short)(at->x + lroundf(lean * ((float)at->y - middle)));
        at->cx = (short)(at->cx + lroundf(lean * ((float)at->cy - middle)));
    }
    stbtt__bitmap place = {stamp.width, stamp.height, LETTERING_SHEET_SIDE,
                           &self->sheet[stamp.sheet_y * LETTERING_SHEET_SIDE + stamp.sheet_x]};
    stbtt_Rasterize(&place, FLATNESS_PIXELS, outline, count, scale_x, scale_y, shift, 0, stamp.x,
                    stamp.y, 1, NULL);
    stbtt_FreeShape(&self->face, outline);
    return stamp;
}

/* NULL if one frame has asked for thousands of different glyphs. */
static const drawn_glyph *drawn(lettering *self, const lettering_line *line, uint32_t code,
                                int phase)
{
    uint64_t key = (uint64_t)(line->pixel * 256) << 40 | (uint64_t)line->narrowing << 35 |
                   (uint64_t)phase << 33 | (uint64_t)line->leaning << 32 | code;
    size_t slot = (size_t)(key * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS));
    for (; self->glyphs[slot].key; slot = (slot + 1) % SLOTS) {
        if (self->glyphs[slot].key == key)
            return &self->glyphs[slot];
    }
    if (self->glyph_count == SLOTS - 1)
        return NULL;
    self->glyph_count++;
    int glyph = glyph_of(self, code);
    self->glyphs[slot] =
        (drawn_glyph){key, draw_glyph(self, line, glyph, phase), advance_of(self, glyph)};
    return &self->glyphs[slot];
}

bool lettering_next(lettering *self, lettering_line *line, lettering_stamp *stamp)
{
    if (!*line->rest)
        return false;
    float x = line->x + (line->pixel < PHASED_BELOW_PIXELS ? 0.5F / PHASES : 0.5F);
    int phase = line->pixel < PHASED_BELOW_PIXELS ? (int)floorf(x * PHASES) & (PHASES - 1) : 0;
    const drawn_glyph *glyph = drawn(self, line, chicane_text_take(&line->rest), phase);
    if (!glyph)
        return false;
    *stamp = glyph->stamp;
    stamp->x += (int)floorf(x);
    stamp->y += line->baseline_y;
    line->x += glyph->advance * line->pixel * stretch_of(line->narrowing);
    return true;
}

const uint8_t *lettering_sheet(const lettering *self)
{
    return self->sheet;
}

int lettering_take_changes(lettering *self, int *first_row)
{
    *first_row = self->first_changed_row;
    self->first_changed_row = LETTERING_SHEET_SIDE;
    return SDL_max(self->used_rows - *first_row, 0);
}
