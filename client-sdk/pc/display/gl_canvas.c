#include "client-sdk/pc/display/gl_canvas.h"

#include "client-sdk/pc/memory.h"
#include <math.h>

/* A negative radius tells the shader that the shape is not a line. */
#define FILL_FLAT (-1)
#define FILL_GLYPH (-2)

typedef struct {
    SDL_FPoint from,
        to; /* A line's ends. For a glyph, `from` leads from the picture to the sheet. */
    float radius;
    uint32_t colour;
} filling;

typedef struct gl_canvas_vertex {
    SDL_FPoint at;
    filling fill;
} vertex;

static const gl_attribute attributes[] = {{2, GL_FLOAT, offsetof(vertex, at)},
                                          {4, GL_FLOAT, offsetof(vertex, fill.from)},
                                          {1, GL_FLOAT, offsetof(vertex, fill.radius)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(vertex, fill.colour)},
                                          {0}};

static const char vertex_source[] =
    "layout(location = 0) in vec2 at;\n"
    "layout(location = 1) in vec4 given_ends;\n"
    "layout(location = 2) in float given_radius;\n"
    "layout(location = 3) in vec4 given_ink;\n"
    "uniform vec4 size;\n"
    "out vec4 ends, ink;\n"
    "out float radius;\n"
    "void main() {\n"
    "    ends = given_ends;\n"
    "    radius = given_radius;\n"
    "    ink = vec4(given_ink.rgb / 255.0, 1.0 - given_ink.a / 256.0);\n"
    "    gl_Position = vec4(at / size.xy * 2.0 - 1.0, 0.0, 1.0);\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D sheet;\n"
    "in vec4 ends, ink;\n"
    "in float radius;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    float cover = 1.0;\n"
    "    if (radius < -1.5) {\n"
    "        cover = texelFetch(sheet, ivec2(gl_FragCoord.xy + ends.xy), 0).r;\n"
    "    } else if (radius > -0.5) {\n"
    "        vec2 here = gl_FragCoord.xy - ends.xy, line = ends.zw - ends.xy;\n"
    "        float along = clamp(dot(here, line) / (dot(line, line) + 1e-9), 0.0, 1.0);\n"
    "        cover = clamp(radius - length(here - along * line) + 0.5, 0.0, 1.0);\n"
    "    }\n"
    "    colour = vec4(ink.rgb, ink.a * cover);\n"
    "}\n";

bool gl_canvas_init(gl_canvas *self, const gl_api *gl)
{
    *self = (gl_canvas){.gl = gl, .letters = lettering_create()};
    self->program = gl_program(gl, vertex_source, fragment_source);
    if (!self->program)
        return false;
    self->size_at = gl->GetUniformLocation(self->program, "size");
    self->vertices = gl_vertices_create(gl, attributes, sizeof(vertex));
    /* The only texture, so it stays bound. */
    GLuint sheet = 0;
    gl->GenTextures(1, &sheet);
    gl->BindTexture(GL_TEXTURE_2D, sheet);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, LETTERING_SHEET_SIDE, LETTERING_SHEET_SIDE, 0, GL_RED,
                   GL_UNSIGNED_BYTE, lettering_sheet(self->letters));
    return true;
}

void gl_canvas_release(gl_canvas *self)
{
    lettering_destroy(self->letters);
    free(self->staged);
    *self = (gl_canvas){0};
}

static void add_quad(gl_canvas *self, const SDL_FPoint corners[4], filling fill)
{
    static const int order[] = {0, 1, 2, 0, 2, 3};
    self->staged = memory_grown(self->staged, &self->staged_room,
                                self->staged_count + SDL_arraysize(order), sizeof(vertex));
    for (size_t i = 0; i < SDL_arraysize(order); i++)
        self->staged[self->staged_count++] = (vertex){corners[order[i]], fill};
}

/* Its edges snap to pixels, which keeps them crisp. */
static void add_box(gl_canvas *self, SDL_FPoint from, SDL_FPoint to, filling fill)
{
    float left = roundf(from.x), top = roundf(from.y), right = roundf(to.x), bottom = roundf(to.y);
    if (left < right && top < bottom)
        add_quad(self, (SDL_FPoint[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}},
                 fill);
}

static void add_text(gl_canvas *self, lettering_line line, filling fill)
{
    fill.radius = FILL_GLYPH;
    for (lettering_stamp at; lettering_next(self->letters, &line, &at);) {
        fill.from = (SDL_FPoint){(float)(at.sheet_x - at.x), (float)(at.sheet_y - at.y)};
        add_box(self, (SDL_FPoint){(float)at.x, (float)at.y},
                (SDL_FPoint){(float)(at.x + at.width), (float)(at.y + at.height)}, fill);
    }
}

static void add_line(gl_canvas *self, SDL_FPoint from, SDL_FPoint to, float radius, uint32_t colour)
{
    float reach = radius + 1;
    add_box(self, (SDL_FPoint){SDL_min(from.x, to.x) - reach, SDL_min(from.y, to.y) - reach},
            (SDL_FPoint){SDL_max(from.x, to.x) + reach, SDL_max(from.y, to.y) + reach},
            (filling){from, to, radius, colour});
}

static void add_shape(gl_canvas *self, const chicane_canvas *canvas, const chicane_shape *shape,
                      float pixels_per_unit)
{
    filling flat = {.radius = FILL_FLAT, .colour = SDL_SwapLE32(shape->colour)};
    SDL_FPoint at[4];
    for (int i = 0; i < 4; i++)
        at[i] = (SDL_FPoint){(float)shape->points[i].x * pixels_per_unit,
                             (float)shape->points[i].y * pixels_per_unit};
    if (shape->kind == CHICANE_SHAPE_BOX) {
        add_box(self, at[0], at[1], flat);
    } else if (shape->kind == CHICANE_SHAPE_QUAD) {
        for (int i = 0; i < 4; i++)
            at[i].y = roundf(at[i].y);
        add_quad(self, at, flat);
    } else if (shape->kind == CHICANE_SHAPE_TEXT) {
        add_text(self, lettering_lay_out(self->letters, canvas, shape, pixels_per_unit), flat);
    } else {
        add_line(self, at[0], at[shape->kind == CHICANE_SHAPE_LINE],
                 (float)shape->size * pixels_per_unit / 2, flat.colour);
    }
}

void gl_canvas_draw(gl_canvas *self, const chicane_canvas *canvas, float pixels_per_unit, int width,
                    int height)
{
    const gl_api *gl = self->gl;
    self->staged_count = 0;
    lettering_begin_frame(self->letters);
    for (unsigned i = 0; i < canvas->shape_count; i++)
        add_shape(self, canvas, &canvas->shapes[i], pixels_per_unit);
    if (self->staged_count == 0)
        return;

    int first_row, rows = lettering_take_changes(self->letters, &first_row);
    if (rows)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row, LETTERING_SHEET_SIDE, rows, GL_RED,
                          GL_UNSIGNED_BYTE,
                          &lettering_sheet(self->letters)[first_row * LETTERING_SHEET_SIDE]);
    gl->Viewport(0, 0, width, height);
    gl->Enable(GL_BLEND);
    gl->UseProgram(self->program);
    gl->Uniform4fv(self->size_at, 1, (GLfloat[]){(float)width, (float)height, 0, 0});
    gl->BindVertexArray(self->vertices.array);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->vertices.buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->staged_count * sizeof(vertex)), self->staged,
                   GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)self->staged_count);
}
