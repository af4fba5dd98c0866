/* Keeps the scene's meshes on the GPU, and sends one again only when it has changed. */
#ifndef CLIENT_SDK_PC_DISPLAY_GL_MESHES_H
#define CLIENT_SDK_PC_DISPLAY_GL_MESHES_H

#include "client-sdk/pc/display/gl.h"
#include <chicane/scene.h>

/* Its vertices' attributes are the position, and then their face's middle, normal and style. */
typedef struct {
    gl_vertices vertices;
    GLsizei solid_count, count; /* Of vertices. Shadows come after the solid faces. */
    GLsizei paint_count;
} gl_mesh;

typedef struct gl_meshes gl_meshes;

gl_meshes *gl_meshes_create(const gl_api *gl);
void gl_meshes_destroy(gl_meshes *self);
/* Meshes are taken to stay as they are from one call of this to the next. */
void gl_meshes_begin_frame(gl_meshes *self);
const gl_mesh *gl_meshes_find(gl_meshes *self, const chicane_mesh *mesh);

#endif
