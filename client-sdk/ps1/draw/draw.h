/* Turns the SDK's scene and canvas into GPU packets. */
#ifndef CLIENT_SDK_PS1_DRAW_DRAW_H
#define CLIENT_SDK_PS1_DRAW_DRAW_H

#include <chicane/canvas.h>

#include "client-sdk/ps1/hardware/gpu.h"

/* Covers the whole picture. */
void draw_scene(gpu_frame *gpu, const chicane_frame *frame);

/* Puts the typeface in video memory, once. */
void draw_load_font(void);
void draw_canvas(gpu_frame *gpu, const chicane_canvas *canvas);

#endif
