/* The cars, at each level of detail. The origin is on the ground under the centre of mass,
 * with z forward. */
#ifndef CLIENT_SDK_SCENE_CAR_MODEL_H
#define CLIENT_SDK_SCENE_CAR_MODEL_H

#include "client-sdk/scene/mesh.h"
#include <chicane/strategy.h>

#define CAR_MODEL_FRONT_AXLE_MM 1600
#define CAR_MODEL_REAR_AXLE_MM (-1070)
#define CAR_MODEL_FRONT_TRACK_MM 760 /* From the middle to each wheel's. */
#define CAR_MODEL_REAR_TRACK_MM 720
#define CAR_MODEL_FRONT_RADIUS_MM 300
#define CAR_MODEL_REAR_RADIUS_MM 330
#define CAR_MODEL_HANDWHEEL_Y_MM 610
#define CAR_MODEL_HANDWHEEL_Z_MM 440

typedef enum {
    CAR_PART_BODY,    /* Without the front wheels, nor at high detail the rear. */
    CAR_PART_COCKPIT, /* What its driver sees of it. */
    CAR_PART_FRONT_WHEEL,
    CAR_PART_REAR_WHEEL,
    CAR_PART_HANDWHEEL,
    CAR_PART_PLAIN, /* Whole cars, for ever greater distances. */
    CAR_PART_ROUGH,
    CAR_PART_SPECK,
    CAR_PARTS
} car_part;

/* Shades of the body, the trim and the helmet, and then the brake light. */
#define CAR_PAINT_LAMP (3 * MESH_SHADES)
#define CAR_PAINTS (CAR_PAINT_LAMP + 1)

void car_model_begin(mesh_builder *mesh, car_part part, bool fine);
/* The single-seater. */
void car_model_build(mesh_builder *mesh, car_part part, bool fine);
/* The other kinds. False for a part that they share with it. */
bool closed_car_build(mesh_builder *mesh, chicane_car_kind kind, car_part part, bool fine);
/* Plates that bear a number, to be drawn in the body's place. They need no more room than this. */
#define CAR_NUMBER_FACES(fine)                                                                     \
    ((fine) ? 3 * (2 * CAR_DIGIT_STROKES + 1) : 2 * CAR_DIGIT_STROKES + 1)
#define CAR_DIGIT_STROKES 15
void car_model_number(mesh_builder *mesh, chicane_car_kind kind, unsigned number, bool fine);
/* `chosen` is the colour of a chicane_livery. */
void car_model_paints(int car, unsigned chosen, uint32_t paints[CAR_PAINTS]);

#endif
