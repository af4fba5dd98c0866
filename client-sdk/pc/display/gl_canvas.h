/* Draws a canvas with OpenGL, in one call, as paint.c does in software. */
#ifndef CLIENT_SDK_PC_DISPLAY_GL_CANVAS_H
#define CLIENT_SDK_PC_DISPLAY_GL_CANVAS_H

#include "client-sdk/pc/display/gl.h"
#include "client-sdk/pc/display/lettering.h"

typedef struct {
    const gl_api *gl;
    lettering *letters;
    GLuint program;
    GLint size_at;
    gl_vertices vertices;
    struct gl_canvas_vertex *staged;
    size_t staged_count, staged_room;
} gl_canvas;

/* Release it even if this fails. */
bool gl_canvas_init(gl_canvas *self, const gl_api *gl);
void gl_canvas_release(gl_canvas *self);
void gl_canvas_draw(gl_canvas *self, const chicane_canvas *canvas, float pixels_per_unit, int width,
                    int height);

#endif
