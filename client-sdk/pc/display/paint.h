/* Paints a canvas onto a picture, with smooth edges at any size. */
#ifndef CLIENT_SDK_PC_DISPLAY_PAINT_H
#define CLIENT_SDK_PC_DISPLAY_PAINT_H

#include "client-sdk/pc/display/lettering.h"
#include "client-sdk/pc/display/picture.h"

void paint_canvas(lettering *letters, const chicane_canvas *canvas, const picture *target,
                  float pixels_per_unit);

#endif
