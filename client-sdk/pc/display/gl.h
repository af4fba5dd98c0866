/* The part of OpenGL that the game uses, which 3.3 core and WebGL 2 have in common. It is found at
 * run time, so the game starts where there is none. */
#ifndef CLIENT_SDK_PC_DISPLAY_GL_H
#define CLIENT_SDK_PC_DISPLAY_GL_H

#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <stdbool.h>

/* clang-format off */
#define GL_CALLS(X) \
    X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) X(BindTexture) \
    X(BindVertexArray) X(BlendFunc) X(BlitFramebuffer) X(BufferData) \
    X(CheckFramebufferStatus) X(Clear) X(CompileShader) X(CreateProgram) X(CreateShader) \
    X(DeleteShader) X(DepthMask) X(Disable) X(DrawArrays) X(Enable) \
    X(EnableVertexAttribArray) X(FramebufferRenderbuffer) X(GenBuffers) X(GenFramebuffers) \
    X(GenRenderbuffers) X(GenTextures) X(GenVertexArrays) X(GetProgramInfoLog) \
    X(GetProgramiv) X(GetString) X(GetUniformLocation) X(LinkProgram) X(ReadPixels) \
    X(RenderbufferStorageMultisample) X(Scissor) X(ShaderSource) X(TexImage2D) X(TexParameteri) \
    X(TexSubImage2D) X(Uniform4fv) X(Uniform4iv) X(UniformMatrix3fv) X(UseProgram) \
    X(VertexAttribPointer) X(Viewport)
/* clang-format on */

typedef struct {
#define GL_MEMBER(name) __typeof__(gl##name) *(name);
    GL_CALLS(GL_MEMBER)
#undef GL_MEMBER
} gl_api;

/* One input of a vertex shader, which reads it as floats. */
typedef struct {
    GLint count;
    GLenum type;
    size_t offset;
} gl_attribute;

/* A buffer of vertices, and how to read them. */
typedef struct {
    GLuint array, buffer;
} gl_vertices;

/* These two leave the cause of a failure in SDL_GetError. */
bool gl_load(gl_api *gl, void *(*find)(const char *name));
/* The sources have no #version. Returns 0 on failure. */
GLuint gl_program(const gl_api *gl, const char *vertex_source, const char *fragment_source);
/* Attributes take the locations from 0, and end with one whose count is 0. */
gl_vertices gl_vertices_create(const gl_api *gl, const gl_attribute *attributes,
                               size_t vertex_bytes);

#endif
