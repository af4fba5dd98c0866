#include <chicane/canvas.h>

/* The plain letter for each of U+00C0 to U+017F. */
static const char unaccented[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy"
                                 "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                                 "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";

/* Takes one UTF-8 character, which is not the terminator. */
static inline char take_character(const char **text)
{
    const uint8_t *at = (const uint8_t *)*text;
    unsigned lead = *at++;
    char character = (char)(lead >= ' ' && lead <= '~' ? lead : '?');
    if (lead >= 0x80) {
        if (lead >= 0xC3 && lead <= 0xC5 && (*at & 0xC0) == 0x80)
            character = unaccented[(lead - 0xC3) * 64 + (*at & 63U)];
        while ((*at & 0xC0) == 0x80)
            at++;
    }
    *text = (const char *)at;
    return character;
}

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

int chicane_canvas_text_within(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                               uint32_t colour, const char *text, int max_width)
{
    char *start = canvas->text + canvas->text_bytes, *end = start;
    const char *limit = canvas->text + CHICANE_CANVAS_TEXT_BYTES - 1;
    int width = -size;
    while (*text && end < limit) {
        char character = take_character(&text);
        int wider = width + chicane_glyph_advance(character) * size;
        if (wider > max_width)
            break;
        width = wider;
        *end++ = character;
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
    return width;
}

int chicane_canvas_text(chicane_canvas *canvas, int x, int y, int size, chicane_align align,
                        uint32_t colour, const char *text)
{
    return chicane_canvas_text_within(canvas, x, y, size, align, colour, text, canvas->width);
}

int chicane_text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += chicane_glyph_advance(take_character(&text));
    return width ? width - 1 : 0;
}
