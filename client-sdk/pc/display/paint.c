#include "client-sdk/pc/display/paint.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>
#include <math.h>

#define BEND_STEPS 5
#define STROKE_RADIUS 0.56F /* In pixels of the typeface. */
#define ITALIC_FROM_SIZE 3
#define ITALIC_LEAN 0.18F

typedef struct {
    float x, y;
} point;

typedef struct {
    int left, top, right, bottom;
} area;

typedef struct {
    const picture *target;
    uint32_t colour, opacity_q8;
} brush;

static area within(area wanted, int width, int height)
{
    return (area){SDL_max(wanted.left, 0), SDL_max(wanted.top, 0), SDL_min(wanted.right, width),
                  SDL_min(wanted.bottom, height)};
}

static area around(point from, point to, float radius, int width, int height)
{
    return within((area){(int)(SDL_min(from.x, to.x) - radius - 1),
                         (int)(SDL_min(from.y, to.y) - radius - 1),
                         (int)(SDL_max(from.x, to.x) + radius + 2),
                         (int)(SDL_max(from.y, to.y) + radius + 2)},
                  width, height);
}

static inline void dab(const brush *ink, int x, int y, uint32_t cover_q8)
{
    uint32_t *at = &ink->target->pixels[y * ink->target->stride + x];
    if (cover_q8)
        *at = picture_blend(*at, ink->colour, cover_q8 * ink->opacity_q8 >> 8);
}

/* `inside` is how far a pixel's centre is within an edge. */
static inline uint32_t cover_q8(float inside)
{
    return (uint32_t)(256 * SDL_clamp(inside + 0.5F, 0, 1));
}

static inline float distance_to_line(int x, int y, point from, point to)
{
    float px = (float)x + 0.5F - from.x, py = (float)y + 0.5F - from.y;
    float dx = to.x - from.x, dy = to.y - from.y;
    float along = (px * dx + py * dy) / (dx * dx + dy * dy + 1e-9F);
    along = SDL_clamp(along, 0, 1);
    px -= along * dx;
    py -= along * dy;
    return sqrtf(px * px + py * py);
}

static void paint_line(const brush *ink, point from, point to, float radius)
{
    area box = around(from, to, radius, ink->target->width, ink->target->height);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++)
            dab(ink, x, y, cover_q8(radius - distance_to_line(x, y, from, to)));
    }
}

static void paint_span(const brush *ink, int y, int left, int right)
{
    typedef uint32_t words __attribute__((vector_size(16), aligned(4), may_alias));
    typedef uint16_t halves __attribute__((vector_size(16)));
    uint32_t *row = ink->target->pixels + y * ink->target->stride;
    uint16_t rest_q8 = (uint16_t)(256 - ink->opacity_q8);
    uint32_t over = picture_blend(0, ink->colour, ink->opacity_q8);
    for (; left + 4 <= right; left += 4) {
        words *four = (words *)(row + left);
        words red_blue = (words)((halves)(*four & 0xFF00FF) * rest_q8 >> 8);
        words green = (words)((halves)(*four >> 8 & 0xFF) * rest_q8 & 0xFF00);
        *four = red_blue + green + over;
    }
    for (; left < right; left++)
        row[left] = picture_blend(row[left], 0, ink->opacity_q8) + over;
}

/* Its edges snap to pixels, which keeps them crisp. */
static void paint_box(const brush *ink, point from, point to)
{
    area box = within(
        (area){(int)lroundf(from.x), (int)lroundf(from.y), (int)lroundf(to.x), (int)lroundf(to.y)},
        ink->target->width, ink->target->height);
    for (int y = box.top; y < box.bottom; y++)
        paint_span(ink, y, box.left, box.right);
}

static void paint_quad(const brush *ink, const point corners[4])
{
    float top = corners[0].y, bottom = top;
    for (int i = 1; i < 4; i++) {
        top = SDL_min(top, corners[i].y);
        bottom = SDL_max(bottom, corners[i].y);
    }
    int end = SDL_min((int)lroundf(bottom), ink->target->height);
    for (int y = SDL_max((int)lroundf(top), 0); y < end; y++) {
        float left = 0, right = (float)ink->target->width - 1;
        for (int i = 0; i < 4; i++) {
            point from = corners[i], to = corners[(i + 1) % 4];
            if (from.y == to.y)
                continue;
            float x = from.x + ((float)y + 0.5F - from.y) * (to.x - from.x) / (to.y - from.y);
            left = to.y < from.y ? SDL_max(left, x) : left;
            right = to.y > from.y ? SDL_min(right, x) : right;
        }
        if (left >= right)
            continue;
        dab(ink, (int)left, y, cover_q8(floorf(left) + 0.5F - left));
        paint_span(ink, y, (int)left + 1, (int)right);
        dab(ink, (int)right, y, cover_q8(right - floorf(right) - 0.5F));
    }
}

static void stroke_glyph(paint_glyph *glyph, point from, point to, float radius)
{
    area box = around(from, to, radius, glyph->width, glyph->height);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            uint32_t cover = cover_q8(radius - distance_to_line(x, y, from, to)) * 255 / 256;
            uint8_t *at = &glyph->cover[y * glyph->width + x];
            *at = (uint8_t)SDL_max(*at, cover);
        }
    }
}

static void draw_glyph(paint_glyph *glyph, char character, float pixel, float lean)
{
    glyph->margin = (int)pixel + 1;
    glyph->width = (int)(5 * pixel) + 2 * glyph->margin + 1;
    glyph->height = (int)(CHICANE_GLYPH_ROWS * pixel) + 2 * glyph->margin + 1;
    glyph->cover = memory_zeroed((size_t)glyph->width * (size_t)glyph->height);
    chicane_glyph_point points[CHICANE_GLYPH_POINTS];
    unsigned count = chicane_glyph_strokes(character, points);
    point from = {0, 0}, bend = from;
    for (unsigned i = 0; i < count; i++) {
        float x = (float)points[i].x + 0.5F + lean * (3 - (float)points[i].y);
        point to = {(float)glyph->margin + x * pixel,
                    (float)glyph->margin + ((float)points[i].y + 0.5F) * pixel};
        if (points[i].pen == CHICANE_PEN_BEND) {
            bend = to;
            continue;
        }
        if (points[i].pen == CHICANE_PEN_MOVE)
            from = bend = to;
        point last = from;
        for (int step = 1; step <= BEND_STEPS; step++) {
            float t = (float)step / BEND_STEPS, u = 1 - t;
            point next = {u * u * from.x + 2 * u * t * bend.x + t * t * to.x,
                          u * u * from.y + 2 * u * t * bend.y + t * t * to.y};
            stroke_glyph(glyph, last, next, STROKE_RADIUS * pixel);
            last = next;
        }
        from = bend = to;
    }
}

static void paint_text(painter *self, const brush *ink, point at, int size, float pixel,
                       const char *text)
{
    for (; *text; at.x += (float)chicane_glyph_advance(*text++) * pixel) {
        paint_glyph *glyph = &self->glyphs[size % PAINT_TEXT_SIZES][*text & 127];
        if (!glyph->cover)
            draw_glyph(glyph, *text, pixel, size >= ITALIC_FROM_SIZE ? ITALIC_LEAN : 0);
        int left = (int)lroundf(at.x) - glyph->margin, top = (int)lroundf(at.y) - glyph->margin;
        area box = within((area){left, top, left + glyph->width, top + glyph->height},
                          ink->target->width, ink->target->height);
        for (int y = box.top; y < box.bottom; y++) {
            for (int x = box.left; x < box.right; x++) {
                uint32_t cover = glyph->cover[(y - top) * glyph->width + x - left];
                dab(ink, x, y, cover + (cover >> 7));
            }
        }
    }
}

void paint_release(painter *self)
{
    for (int size = 0; size < PAINT_TEXT_SIZES; size++) {
        for (int character = 0; character < 128; character++)
            free(self->glyphs[size][character].cover);
    }
    memset(self, 0, sizeof *self);
}

void paint_canvas(painter *self, const chicane_canvas *canvas, const picture *target,
                  float pixels_per_unit)
{
    if (self->pixels_per_unit != pixels_per_unit)
        paint_release(self);
    self->pixels_per_unit = pixels_per_unit;
    for (unsigned index = 0; index < canvas->shape_count; index++) {
        const chicane_shape *shape = &canvas->shapes[index];
        brush ink = {target, shape->colour & 0xFFFFFF, 256 - (shape->colour >> 24)};
        float size = (float)shape->size * pixels_per_unit;
        point at[4];
        for (int i = 0; i < 4; i++)
            at[i] = (point){(float)shape->points[i].x * pixels_per_unit,
                            (float)shape->points[i].y * pixels_per_unit};
        if (shape->kind == CHICANE_SHAPE_BOX)
            paint_box(&ink, at[0], at[1]);
        else if (shape->kind == CHICANE_SHAPE_QUAD)
            paint_quad(&ink, at);
        else if (shape->kind == CHICANE_SHAPE_TEXT)
            paint_text(self, &ink, at[0], shape->size / canvas->scale, size, shape->text);
        else
            paint_line(&ink, at[0], at[shape->kind == CHICANE_SHAPE_LINE], size / 2);
    }
}
