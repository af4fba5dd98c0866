#ifndef CLIENT_SDK_PC_DISPLAY_RENDER_H
#define CLIENT_SDK_PC_DISPLAY_RENDER_H

#include "client-sdk/pc/display/raster.h"
#include <chicane/scene.h>

/* Projects a frame's draws and fills every pixel of the picture. */
void render_frame(raster *filler, const chicane_frame *frame, const picture *target, bool mirrored);

#endif
