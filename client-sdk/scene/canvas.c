#include "client-sdk/scene/letters.h"
#include <string.h>

static chicane_point point_at(const chicane_canvas *canvas, int x, int y)
{
    return (chicane_point){(int16_t)(x * canvas->scale), (int16_t)(y * canvas->scale)};
}

void chicane_canvas_begin(chicane_canvas *canvas, int width, int height, int scale)
{
    canvas->width = width;
    canvas->height = height;
    canvas->scale = scale;
    canvas->shape_count = 0;
    canvas->text_bytes = 0;
}

chicane_shape *chicane_canvas_add(chicane_canvas *canvas, chicane_shape_kind kind, uint32_t colour)
{
    if (canvas->shape_count == CHICANE_CANVAS_SHAPES)
        return NULL;
    chicane_shape *shape = &canvas->shapes[canvas->shape_count++];
    shape->kind = (uint8_t)kind;
    shape->colour = colour;
    if (kind == CHICANE_SHAPE_TEXT)
        shape->points[1] = shape->points[2] = (chicane_point){0, 0};
    return shape;
}

void chicane_canvas_box(chicane_canvas *canvas, int x, int y, int width, int height,
                        uint32_t colour)
{
    chicane_shape *shape = chicane_canvas_add(canvas, CHICANE_SHAPE_BOX, colour);
    if (!shape)
        return;
    shape->points[0] = point_at(canvas, x, y);
    shape->points[1] = point_at(canvas, x + width, y + height);
}

void chicane_canvas_slant(chicane_canvas *canvas, int x, int y, int width, int height, int lean,
                          uint32_t colour)
{
    chicane_shape *shape = chicane_canvas_add(canvas, CHICANE_SHAPE_QUAD, colour);
    if (!shape)
        return;
    shape->points[0] = point_at(canvas, x + lean, y);
    shape->points[1] = point_at(canvas, x + lean + width, y);
    shape->points[2] = point_at(canvas, x + width, y + height);
    shape->points[3] = point_at(canvas, x, y + height);
}

void chicane_canvas_dot(chicane_canvas *canvas, int x, int y, int diameter, uint32_t colour)
{
    chicane_shape *shape = chicane_canvas_add(canvas, CHICANE_SHAPE_DOT, colour);
    if (!shape)
        return;
    shape->points[0] = point_at(canvas, x, y);
    shape->size = (uint8_t)(diameter * canvas->scale);
}

/* Keeps the text as it was given, after its plain spelling, if there is room. */
static void keep_utf8(chicane_canvas *canvas, chicane_shape *shape, const char *text, size_t bytes)
{
    if (bytes >= CHICANE_CANVAS_TEXT_BYTES - canvas->text_bytes)
        return;
    char *copy = canvas->text + canvas->text_bytes;
    memcpy(copy, text, bytes);
    copy[bytes] = '\0';
    canvas->text_bytes += (unsigned)bytes + 1;
    shape->points[2].x = (int16_t)(copy - shape->text);
}

const char *chicane_shape_utf8(const chicane_shape *shape)
{
    return shape->text + shape->points[2].x;
}

int chicane_canvas_text_within(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                               uint32_t colour, const char *text, int max_width)
{
    char *start = canvas->text + canvas->text_bytes, *end = start;
    const char *limit = canvas->text + CHICANE_CANVAS_TEXT_BYTES - 2, *taken = text;
    int width = -size;
    unsigned bits = 0;
    while (*taken && end < limit) {
        const char *rest = taken;
        letter next = letter_take(&rest);
        if (width + next.advance * size > max_width)
            break;
        width += next.advance * size;
        bits |= (uint8_t)*taken;
        taken = rest;
        if (next.plain[0])
            *end++ = next.plain[0];
        if (next.plain[1])
            *end++ = next.plain[1];
    }
    chicane_shape *shape =
        end > start ? chicane_canvas_add(canvas, CHICANE_SHAPE_TEXT, colour) : NULL;
    if (!shape)
        return 0;
    *end++ = '\0';
    canvas->text_bytes = (unsigned)(end - canvas->text);
    shape->text = start;
    shape->size = (uint8_t)(size * canvas->scale);
    shape->points[0] = point_at(canvas, x, y);
    shape->points[0].x = (int16_t)(shape->points[0].x - width * canvas->scale * (int)align / 2);
    shape->points[1] = (chicane_point){(int16_t)(width * canvas->scale), (int16_t)align};
    if (bits >= 0x80)
        keep_utf8(canvas, shape, text, (size_t)(taken - text));
    return width;
}

int chicane_canvas_text(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                        uint32_t colour, const char *text)
{
    return chicane_canvas_text_within(canvas, x, y, size, align, colour, text, canvas->width);
}
