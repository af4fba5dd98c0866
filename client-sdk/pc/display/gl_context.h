/* Gets a context of OpenGL 3.3 core or, in a browser, WebGL 2. With `needs_gpu` it refuses a driver
 * that only imitates one, which the software renderer outruns several times over. A failure leaves
 * its cause in SDL_GetError. */
#ifndef CLIENT_SDK_PC_DISPLAY_GL_CONTEXT_H
#define CLIENT_SDK_PC_DISPLAY_GL_CONTEXT_H

#include <SDL.h>
#include <stdbool.h>

/* Comes before the window is made. */
bool gl_context_prepare(bool needs_gpu);
SDL_GLContext gl_context_create(SDL_Window *window, bool needs_gpu);
/* `driver` is what GL_RENDERER says. */
bool gl_context_is_imitation(const char *driver);

#endif
