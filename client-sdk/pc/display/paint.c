#include "client-sdk/pc/display/paint.h"

#include <SDL.h>
#include <math.h>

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

static void paint_text(lettering *letters, const brush *ink, lettering_line line)
{
    const uint8_t *sheet = lettering_sheet(letters);
    for (lettering_stamp at; lettering_next(letters, &line, &at);) {
        area box = within((area){at.x, at.y, at.x + at.width, at.y + at.height}, ink->target->width,
                          ink->target->height);
        for (int y = box.top; y < box.bottom; y++) {
            const uint8_t *row =
                &sheet[(at.sheet_y + y - at.y) * LETTERING_SHEET_SIDE + at.sheet_x];
            for (int x = box.left; x < box.right; x++)
                dab(ink, x, y, row[x - at.x] + (uint32_t)(row[x - at.x] >> 7));
        }
    }
}

void paint_canvas(lettering *letters, const chicane_canvas *canvas, const picture *target,
                  float pixels_per_unit)
{
    lettering_begin_frame(letters);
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
            paint_text(letters, &ink, lettering_lay_out(letters, canvas, shape, pixels_per_unit));
        else
            paint_line(&ink, at[0], at[shape->kind == CHICANE_SHAPE_LINE], size / 2);
    }
}
