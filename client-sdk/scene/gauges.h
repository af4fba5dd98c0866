/* The part of the HUD that classic racing lacks: class, tyres, fuel, damage, tow and the pits. */
#ifndef CLIENT_SDK_SCENE_GAUGES_H
#define CLIENT_SDK_SCENE_GAUGES_H

#include <chicane/canvas.h>
#include <chicane/strategy.h>

#define GAUGES_UNLIT CHICANE_RGB(52, 60, 80)

/* A panel that grows up from `bottom`, and a plate while the car is in the lane. */
void gauges_draw(chicane_canvas *canvas, const chicane_race *race, int car, int x, int bottom,
                 int width);

bool gauges_has_classes(const chicane_race *race);
uint32_t gauges_class_colour(chicane_car_kind kind);
uint32_t gauges_tyre_colour(chicane_tyres tyres);

#endif
