/* The renderer for a GPU. It draws into buffers of its own, with the picture's top row first, and
 * turns the picture over as it copies it to the window. What it makes on the GPU goes with the
 * context. */
#include "client-sdk/pc/display/gl_canvas.h"
#include "client-sdk/pc/display/gl_scene.h"
#include "client-sdk/pc/display/renderer.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/html5.h>
#endif

#define SAMPLES 4

enum { SAMPLED_COLOUR, SAMPLED_DEPTH, FINISHED_COLOUR, STORES };

typedef struct {
    renderer calls;
    SDL_Window *window;
    gl_api gl;
    gl_scene scene;
    gl_canvas canvas;
    GLuint sampled, finished; /* Framebuffers. */
    GLuint stores[STORES];
    int width, height;
} opengl;

static bool set_up(opengl *self)
{
    const gl_api *gl = &self->gl;
    gl->GenFramebuffers(1, &self->sampled);
    gl->GenFramebuffers(1, &self->finished);
    gl->GenRenderbuffers(STORES, self->stores);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    self->width = self->height = 0;
    return gl_scene_init(&self->scene, gl) && gl_canvas_init(&self->canvas, gl);
}

static void release(opengl *self)
{
    gl_scene_release(&self->scene);
    gl_canvas_release(&self->canvas);
}

#ifdef __EMSCRIPTEN__
/* A browser may take the GPU away, as a phone does from a hidden tab, and gives it back empty. */
static EM_BOOL follow_context(int event, const void *unused, void *self)
{
    (void)unused;
    if (event == EMSCRIPTEN_EVENT_WEBGLCONTEXTRESTORED) {
        release(self);
        set_up(self);
    }
    return EM_TRUE;
}

/* NULL stops watching. */
static void watch_context(opengl *self)
{
    em_webgl_context_callback follow = self ? follow_context : NULL;
    emscripten_set_webglcontextlost_callback("#canvas", self, EM_FALSE, follow);
    emscripten_set_webglcontextrestored_callback("#canvas", self, EM_FALSE, follow);
}

static bool context_is_lost(void)
{
    return emscripten_is_webgl_context_lost(emscripten_webgl_get_current_context());
}
#else
static void watch_context(opengl *self)
{
    (void)self;
}

static bool context_is_lost(void)
{
    return false;
}
#endif

static void attach_store(const opengl *self, int store, GLenum attachment, GLenum format,
                         GLsizei samples)
{
    const gl_api *gl = &self->gl;
    gl->BindRenderbuffer(GL_RENDERBUFFER, self->stores[store]);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, self->width, self->height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, self->stores[store]);
}

static bool begin(renderer *base, int width, int height)
{
    opengl *self = (opengl *)base;
    const gl_api *gl = &self->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, self->sampled);
    if (width == self->width && height == self->height)
        return true;
    self->width = width;
    self->height = height;
    /* With no alpha, the window cannot be seen through. */
    gl->BindFramebuffer(GL_FRAMEBUFFER, self->finished);
    attach_store(self, FINISHED_COLOUR, GL_COLOR_ATTACHMENT0, GL_RGB8, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, self->sampled);
    attach_store(self, SAMPLED_COLOUR, GL_COLOR_ATTACHMENT0, GL_RGB8, SAMPLES);
    attach_store(self, SAMPLED_DEPTH, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, SAMPLES);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE || context_is_lost())
        return true;
    SDL_SetError("the GPU cannot hold a picture of %d by %d", width, height);
    return false;
}

static void draw_scene(renderer *base, const chicane_frame *frame, SDL_Rect area, bool mirrored)
{
    gl_scene_draw(&((opengl *)base)->scene, frame, area, mirrored);
}

static void draw_canvas(renderer *base, const chicane_canvas *canvas, float pixels_per_unit)
{
    opengl *self = (opengl *)base;
    gl_canvas_draw(&self->canvas, canvas, pixels_per_unit, self->width, self->height);
}

static void show(renderer *base)
{
    opengl *self = (opengl *)base;
    const gl_api *gl = &self->gl;
    int width, height;
    SDL_GL_GetDrawableSize(self->window, &width, &height);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, self->finished);
    gl->BlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height,
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, self->finished);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl->BlitFramebuffer(0, 0, self->width, self->height, 0, height, width, 0, GL_COLOR_BUFFER_BIT,
                        GL_LINEAR);
    SDL_GL_SwapWindow(self->window);
}

static void read_back(renderer *base, const picture *copy)
{
    opengl *self = (opengl *)base;
    self->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, self->finished);
    self->gl.ReadPixels(0, 0, copy->width, copy->height, GL_RGBA, GL_UNSIGNED_BYTE, copy->pixels);
    for (ptrdiff_t i = 0; i < copy->stride * copy->height; i++)
        copy->pixels[i] = SDL_SwapLE32(copy->pixels[i]) & 0xFFFFFF;
}

static void destroy(renderer *base)
{
    opengl *self = (opengl *)base;
    watch_context(NULL);
    release(self);
    free(self);
}

renderer *renderer_opengl(SDL_Window *window, void *(*find)(const char *name))
{
    opengl *self = memory_zeroed(sizeof *self);
    self->calls = (renderer){begin, draw_scene, draw_canvas, show, read_back, destroy};
    self->window = window;
    watch_context(self);
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    if (gl_load(&self->gl, find) && set_up(self) && begin(&self->calls, width, height))
        return &self->calls;
    destroy(&self->calls);
    return NULL;
}
