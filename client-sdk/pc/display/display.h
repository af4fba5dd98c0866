/* The window, and all that it takes to get a scene and a canvas into it. */
#ifndef CLIENT_SDK_PC_DISPLAY_DISPLAY_H
#define CLIENT_SDK_PC_DISPLAY_DISPLAY_H

#include "client-sdk/pc/display/renderer.h"

typedef enum {
    DISPLAY_AUTOMATIC, /* OpenGL where a GPU does the work. */
    DISPLAY_OPENGL,
    DISPLAY_SOFTWARE,
    DISPLAY_METHODS
} display_method;

typedef struct {
    SDL_Window *window;
    SDL_GLContext context; /* NULL with the software renderer. */
    renderer *drawing;
    int width, height; /* Of the picture. */
    float zoom;        /* The picture's pixels to each of the canvas's. */
    uint64_t due_ticks;
    chicane_canvas canvas;
} display;

const char *display_method_text(display_method method);
/* Where OpenGL cannot be had, it draws in software. On failure SDL_GetError has the cause. Close it
 * either way. */
bool display_open(display *self, int width, int height, display_method method);
void display_close(display *self);
/* Fits the picture to the window, or to half its size, and empties the canvas. */
bool display_begin(display *self, bool half_size);
/* Builds and draws a view of a race, whose size it fills in. It takes the whole picture or, given a
 * `mirror`, is flipped into that part of the canvas. */
const chicane_frame *display_scene(display *self, chicane_scene *scene, chicane_race *race,
                                   chicane_view *view, const SDL_Rect *mirror);
/* Paints the canvas, shows the picture and waits for the next to be due. */
void display_finish(display *self);
/* From a mouse event's place to the canvas's. */
SDL_Point display_pointer(const display *self, int x, int y);
bool display_save(const display *self, const char *path);

#endif
