/* Draws a frame's sky and meshes with OpenGL, as render.c does in software. */
#ifndef CLIENT_SDK_PC_DISPLAY_GL_SCENE_H
#define CLIENT_SDK_PC_DISPLAY_GL_SCENE_H

#include "client-sdk/pc/display/gl_meshes.h"

typedef struct {
    const gl_api *gl;
    gl_meshes *meshes;
    gl_vertices sky_corners;
    GLuint sky_program, mesh_program;
    GLint sky_at, camera_at, view_at, model_at, place_at, paints_at; /* Uniforms. */
} gl_scene;

/* Release it even if this fails. */
bool gl_scene_init(gl_scene *self, const gl_api *gl);
void gl_scene_release(gl_scene *self);
void gl_scene_draw(gl_scene *self, const chicane_frame *frame, SDL_Rect area, bool mirrored);

#endif
