/* The window, and all that it takes to get a scene and a canvas into it. */
#ifndef CLIENT_SDK_PC_DISPLAY_H
#define CLIENT_SDK_PC_DISPLAY_H

#include "client-sdk/pc/paint.h"
#include "client-sdk/pc/raster.h"
#include <SDL.h>

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    picture screen;
    float zoom; /* The picture's pixels to each of the canvas's. */
    uint64_t due_ticks;
    raster *filler;
    painter paint;
    chicane_canvas canvas;
} display;

/* On failure SDL_GetError has the cause. Close it either way. */
bool display_open(display *self, int width, int height);
void display_close(display *self);
/* Fits the picture to the window, or to half its size, and empties the canvas. */
bool display_begin(display *self, bool half_size);
/* Paints the canvas, shows the picture and waits for the next to be due. */
void display_finish(display *self);
/* From a mouse event's place to the canvas's. */
SDL_Point display_pointer(const display *self, int x, int y);
bool display_save(const display *self, const char *path);

#endif
