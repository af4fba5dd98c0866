#include "client-sdk/pc/display/gl.h"

#ifdef __EMSCRIPTEN__
#define SHADER_HEADING "#version 300 es\nprecision highp float;\nprecision highp int;\n"
#else
#define SHADER_HEADING "#version 330 core\n"
#endif

bool gl_load(gl_api *gl, void *(*find)(const char *name))
{
#define GL_ENTRY(name) {"gl" #name, offsetof(gl_api, name)},
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {GL_CALLS(GL_ENTRY)};
    for (size_t i = 0; i < SDL_arraysize(entries); i++) {
        void *function = find(entries[i].name);
        if (!function) {
            SDL_SetError("the driver has no %s", entries[i].name);
            return false;
        }
        memcpy((char *)gl + entries[i].offset, &function, sizeof function);
    }
    return true;
}

static void attach(const gl_api *gl, GLuint program, GLenum stage, const char *source)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 2, (const GLchar *[]){SHADER_HEADING, source}, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

GLuint gl_program(const gl_api *gl, const char *vertex_source, const char *fragment_source)
{
    GLuint program = gl->CreateProgram();
    GLint linked = 0;
    attach(gl, program, GL_VERTEX_SHADER, vertex_source);
    attach(gl, program, GL_FRAGMENT_SHADER, fragment_source);
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[512] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    SDL_SetError("the driver refused a shader: %s", log);
    return 0;
}

gl_vertices gl_vertices_create(const gl_api *gl, const gl_attribute *attributes,
                               size_t vertex_bytes)
{
    gl_vertices made = {0, 0};
    gl->GenVertexArrays(1, &made.array);
    gl->GenBuffers(1, &made.buffer);
    gl->BindVertexArray(made.array);
    gl->BindBuffer(GL_ARRAY_BUFFER, made.buffer);
    for (GLuint i = 0; attributes[i].count; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
        const void *offset = (const void *)attributes[i].offset;
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, attributes[i].count, attributes[i].type, GL_FALSE,
                                (GLsizei)vertex_bytes, offset);
    }
    return made;
}
