/* The styles and shapes that every kind of car is made of. */
#ifndef CLIENT_SDK_SCENE_CAR_SHAPES_H
#define CLIENT_SDK_SCENE_CAR_SHAPES_H

#include "client-sdk/scene/car_model.h"

#define BODY (MESH_LIT | CHICANE_FACE_PAINTED)
#define TRIM (BODY + MESH_SHADES)
#define HELMET (BODY + 2 * MESH_SHADES)
#define LAMP (CHICANE_FACE_PAINTED + CAR_PAINT_LAMP)
#define CARBON (MESH_LIT | CHICANE_RGB(46, 48, 58))
#define HOLLOW CHICANE_RGB(14, 14, 20)
#define TYRE (MESH_LIT | CHICANE_RGB(50, 50, 56))
#define TYRE_WALL CHICANE_RGB(28, 28, 33)
#define RIM CHICANE_RGB(196, 200, 210)
#define PLATE CHICANE_RGB(255, 255, 255)
#define SHADOW (MESH_SHADOW | CHICANE_RGB(4, 6, 16))
#define NONE MESH_NO_FACE

/* A cross-section, and the styles of the faces that lead from it to the next, further back. */
typedef struct {
    int16_t z, x;
    int16_t y[3], half_width[3]; /* Bottom, waist and top. */
    uint32_t side, shoulder, top;
} car_section;

/* A skin over the sections, with the styles of its two ends. `mirror` is 1 or -1. */
void car_loft(mesh_builder *mesh, const car_section *sections, int count, int mirror, uint32_t nose,
              uint32_t tail);
/* A sheet across the car, from its leading edge (y, z) to its trailing edge. */
void car_blade(mesh_builder *mesh, int32_t half_span, int32_t front_y, int32_t front_z,
               int32_t back_y, int32_t back_z, uint32_t top, uint32_t underside);
/* An upright sheet along the car, from four (y, z) corners. */
void car_fin(mesh_builder *mesh, int32_t x, const int16_t corners[4][2], uint32_t style);

#endif
