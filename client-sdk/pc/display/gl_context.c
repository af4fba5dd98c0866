#include "client-sdk/pc/display/gl_context.h"

#include "client-sdk/pc/display/gl.h"

bool gl_context_is_imitation(const char *driver)
{
    static const char *const imitations[] = {"llvmpipe", "softpipe",     "SwiftShader",
                                             "Software", "Basic Render", "GDI Generic"};
    for (size_t i = 0; i < SDL_arraysize(imitations); i++) {
        if (strstr(driver, imitations[i]))
            return true;
    }
    return false;
}

static bool accept_driver(const char *driver, bool needs_gpu)
{
    if (!driver || !driver[0]) {
        SDL_SetError("there is no such driver");
        return false;
    }
    if (!needs_gpu || !gl_context_is_imitation(driver))
        return true;
    /* SDL would otherwise use the same slow driver to show the software renderer's picture. */
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetError("%s has no GPU", driver);
    return false;
}

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

/* A canvas keeps the first kind of context that it is given, so the driver's name is asked of a
 * spare canvas. */
/* clang-format off */
EM_JS(void, name_browser_driver, (char *name, int name_bytes), {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl)
        return;
    const unmasked = gl.getExtension("WEBGL_debug_renderer_info");
    stringToUTF8(gl.getParameter(unmasked ? unmasked.UNMASKED_RENDERER_WEBGL : gl.RENDERER), name,
                 name_bytes);
    const ending = gl.getExtension("WEBGL_lose_context");
    if (ending)
        ending.loseContext();
})
/* clang-format on */
#endif

bool gl_context_prepare(bool needs_gpu)
{
#ifdef __EMSCRIPTEN__
    char driver[256] = "";
    name_browser_driver(driver, sizeof driver);
    if (!accept_driver(driver, needs_gpu))
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
#else
    (void)needs_gpu;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
#endif
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* The window gets only the finished picture. */
    return true;
}

SDL_GLContext gl_context_create(SDL_Window *window, bool needs_gpu)
{
    SDL_GLContext context = SDL_GL_CreateContext(window);
    gl_api gl;
    if (!context)
        return NULL;
    if (!gl_load(&gl, SDL_GL_GetProcAddress) ||
        !accept_driver((const char *)gl.GetString(GL_RENDERER), needs_gpu)) {
        SDL_GL_DeleteContext(context);
        return NULL;
    }
#ifndef __EMSCRIPTEN__
    SDL_GL_SetSwapInterval(1);
#endif
    return context;
}
