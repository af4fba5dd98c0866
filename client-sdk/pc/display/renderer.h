/* What it takes to draw the game. Each frame is begun, given its scenes and then its canvas, and
 * shown. A call that fails leaves the cause in SDL_GetError. */
#ifndef CLIENT_SDK_PC_DISPLAY_RENDERER_H
#define CLIENT_SDK_PC_DISPLAY_RENDERER_H

#include "client-sdk/pc/display/picture.h"
#include <SDL.h>
#include <chicane/canvas.h>

typedef struct renderer renderer;

struct renderer {
    /* The picture is stretched to the window when it is shown. */
    bool (*begin)(renderer *self, int width, int height);
    /* Fills every pixel of `area`, which is within the picture. */
    void (*draw_scene)(renderer *self, const chicane_frame *frame, SDL_Rect area, bool mirrored);
    void (*draw_canvas)(renderer *self, const chicane_canvas *canvas, float pixels_per_unit);
    void (*show)(renderer *self);
    /* Copies the last picture into one of the same size. */
    void (*read)(renderer *self, const picture *copy);
    void (*destroy)(renderer *self);
};

renderer *renderer_software(SDL_Window *window);
/* Draws with the window's current context, whose functions `find` gives as SDL_GL_GetProcAddress
 * does. */
renderer *renderer_opengl(SDL_Window *window, void *(*find)(const char *name));

#endif
