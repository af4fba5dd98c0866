#include "client-sdk/ps1/draw/draw.h"

#include "common/math/fixed.h"

#define FIRST_CHARACTER ' '
#define CHARACTERS 96
/* Each glyph has a cell of 8 by 16 four-bit pixels, so that one row of it is one word. */
#define CELL_WIDTH 8
#define CELL_HEIGHT 16
#define CELLS_PER_ROW 32
#define GLYPH_WIDTH 5
#define PALETTE_Y 255
#define PALETTE ((PALETTE_Y << 6 | GPU_TEXTURE_X / 16) << 16)
/* Colour 0 is clear, and colour 1 is white that may be blended. */
#define CLEAR_AND_WHITE 0xffff0000u

static uint8_t glyphs[CHARACTERS][CHICANE_GLYPH_ROWS];
/* A glyph's place in the texture, as the GPU takes it, with its advance in the high half. */
static uint32_t cells[CHARACTERS];

void draw_load_font(void)
{
    for (int index = 0; index < CHARACTERS; index++) {
        char character = (char)(FIRST_CHARACTER + index);
        uint8_t *rows = glyphs[index];
        uint32_t cell[CELL_HEIGHT] = {0};
        chicane_glyph_pixels(character, rows);
        for (int y = 0; y < CHICANE_GLYPH_ROWS; y++)
            for (int x = 0; x < GLYPH_WIDTH; x++)
                cell[y] |= (uint32_t)(rows[y] >> x & 1) << 4 * x;
        int left = index % CELLS_PER_ROW * CELL_WIDTH, top = index / CELLS_PER_ROW * CELL_HEIGHT;
        gpu_upload(GPU_TEXTURE_X + left / 4, top, CELL_WIDTH / 4, CELL_HEIGHT, cell);
        cells[index] = (uint32_t)(chicane_glyph_advance(character) << 16 | top << 8 | left);
    }
    static const uint32_t palette[8] = {CLEAR_AND_WHITE};
    gpu_upload(GPU_TEXTURE_X, PALETTE_Y, 16, 1, palette);
}

static uint32_t point_xy(chicane_point point)
{
    return gpu_xy(point.x, point.y);
}

static uint32_t command_colour(uint32_t colour)
{
    return (colour & 0xffffff) | (colour >> 24 ? GPU_HALF_CLEAR : 0);
}

static inline void add_box(gpu_run *gpu, uint32_t colour, int x, int y, int width, int height)
{
    uint32_t *words = width > 0 && height > 0 ? gpu_write(gpu, 3) : NULL;
    if (!words)
        return;
    words[0] = GPU_BOX | colour;
    words[1] = gpu_xy(x, y);
    words[2] = gpu_xy(width, height);
}

static void add_quad(gpu_run *gpu, uint32_t colour, const chicane_point corners[4])
{
    uint32_t *words = gpu_write(gpu, 5);
    if (!words)
        return;
    words[0] = GPU_QUAD | colour;
    words[1] = point_xy(corners[0]);
    words[2] = point_xy(corners[1]);
    words[3] = point_xy(corners[3]);
    words[4] = point_xy(corners[2]);
}

/* Thickness is lines side by side, across whichever way the line runs less. */
static void add_line(gpu_run *gpu, uint32_t colour, chicane_point from, chicane_point to, int size)
{
    bool steep = size > 1 && fixed_abs(to.y - from.y) > fixed_abs(to.x - from.x);
    for (int offset = -size / 2, end = offset + (size > 1 ? size : 1); offset < end; offset++) {
        uint32_t *words = gpu_write(gpu, 3);
        if (!words)
            return;
        int dx = steep ? offset : 0, dy = steep ? 0 : offset;
        words[0] = GPU_LINE | colour;
        words[1] = gpu_xy(from.x + dx, from.y + dy);
        words[2] = gpu_xy(to.x + dx, to.y + dy);
    }
}

/* A band across the middle, then pairs of rows, each as wide as the circle is there. */
static inline void add_dot(gpu_run *gpu, uint32_t colour, chicane_point centre, int size)
{
    int left = centre.x - size / 2, top = centre.y - size / 2;
    int row = 0;
    for (int inset = size > 3 ? size / 2 : 0; inset > 0;) {
        int dx = size - 2 * inset + 1, dy = size - 2 * row - 1;
        if (dx * dx + dy * dy <= size * size) {
            inset--;
            continue;
        }
        add_box(gpu, colour, left + inset, top + row, size - 2 * inset, 1);
        add_box(gpu, colour, left + inset, top + size - 1 - row, size - 2 * inset, 1);
        row++;
    }
    add_box(gpu, colour, left, top + row, size, size - 2 * row);
}

/* A stretched texture is sampled half a texel off, so large glyphs are a box for each run of
 * pixels. */
static void add_large_glyph(gpu_run *gpu, uint32_t colour, int x, int y, int size,
                            const uint8_t *rows)
{
    for (int row = 0, height; row < CHICANE_GLYPH_ROWS; row += height) {
        unsigned pixels = rows[row];
        for (height = 1; row + height < CHICANE_GLYPH_ROWS && rows[row + height] == pixels;)
            height++;
        for (int column = 0; pixels >> column != 0; column++) {
            int first = column;
            while (pixels >> column & 1)
                column++;
            add_box(gpu, colour, x + first * size, y + row * size, (column - first) * size,
                    height * size);
        }
    }
}

static OUT_OF_LINE gpu_run add_large_text(gpu_run run, uint32_t colour, const chicane_shape *shape)
{
    int x = shape->points[0].x, y = shape->points[0].y, size = shape->size;
    for (const char *text = shape->text; *text != '\0'; text++) {
        int index = *text - FIRST_CHARACTER;
        add_large_glyph(&run, colour, x, y, size, glyphs[index]);
        x += (int)(cells[index] >> 16) * size;
    }
    return run;
}

static inline void add_text(gpu_run *gpu, uint32_t colour, const chicane_shape *shape)
{
    /* A texture is drawn at its own brightness by a colour of 128. */
    uint32_t command = GPU_SPRITE | (colour & GPU_HALF_CLEAR) | (colour >> 1 & 0x7f7f7f);
    int x = shape->points[0].x, y = shape->points[0].y;
    for (const char *text = shape->text; *text != '\0'; text++) {
        uint32_t cell = cells[*text - FIRST_CHARACTER];
        uint32_t *words = *text != ' ' ? gpu_write(gpu, 4) : NULL;
        if (words) {
            words[0] = command;
            words[1] = gpu_xy(x, y);
            words[2] = PALETTE | (cell & 0xffff);
            words[3] = gpu_xy(GLYPH_WIDTH, CHICANE_GLYPH_ROWS);
        }
        x += (int)(cell >> 16);
    }
}

void draw_canvas(gpu_frame *gpu, const chicane_canvas *canvas)
{
    gpu_run run = gpu_begin_front(gpu);
    const chicane_shape *end = canvas->shapes + canvas->shape_count;
    for (const chicane_shape *shape = canvas->shapes; shape < end; shape++) {
        const chicane_point *points = shape->points;
        uint32_t colour = command_colour(shape->colour);
        switch ((chicane_shape_kind)shape->kind) {
        case CHICANE_SHAPE_BOX:
            add_box(&run, colour, points[0].x, points[0].y, points[1].x - points[0].x,
                    points[1].y - points[0].y);
            break;
        case CHICANE_SHAPE_QUAD:
            add_quad(&run, colour, points);
            break;
        case CHICANE_SHAPE_LINE:
            add_line(&run, colour, points[0], points[1], shape->size);
            break;
        case CHICANE_SHAPE_DOT:
            add_dot(&run, colour, points[0], shape->size);
            break;
        case CHICANE_SHAPE_TEXT:
            if (shape->size > 1)
                run = add_large_text(run, colour, shape);
            else
                add_text(&run, colour, shape);
            break;
        }
    }
    gpu_end_front(gpu, run);
}
