/* Fills flat polygons with a depth buffer and four samples a pixel, on every processor core. With
 * no textures this is fast enough to need no graphics driver, and looks the same everywhere. */
#ifndef CLIENT_SDK_PC_DISPLAY_RASTER_H
#define CLIENT_SDK_PC_DISPLAY_RASTER_H

#include "client-sdk/pc/display/picture.h"
#include <stdbool.h>

#define RASTER_MAX_CORNERS 5

typedef struct raster raster;

typedef struct {
    float x, y;
} raster_point;

/* The inverse of depth is `origin` + `per_x` * x + `per_y` * y; the greater is in front. */
typedef struct {
    float origin, per_x, per_y;
} raster_plane;

typedef struct {
    float horizon_y;
    uint32_t sky_colour, horizon_colour, ground_colour;
} raster_sky;

raster *raster_create(void);
void raster_destroy(raster *self);

void raster_begin(raster *self, const picture *target, raster_sky sky);
/* Convex and clockwise. Polygons that share an edge leave no sample out and cover none twice. A
 * `faint` one is blended, after all the others. */
void raster_add(raster *self, const raster_point *corners, int count, raster_plane plane,
                uint32_t colour, bool faint);
void raster_finish(raster *self);

#endif
