#include "client-sdk/scene/car_model.h"

static const uint32_t liveries[][2] = {
    {CHICANE_RGB(232, 32, 36), CHICANE_RGB(250, 250, 250)},
    {CHICANE_RGB(28, 96, 236), CHICANE_RGB(255, 214, 32)},
    {CHICANE_RGB(255, 204, 16), CHICANE_RGB(24, 40, 110)},
    {CHICANE_RGB(16, 168, 88), CHICANE_RGB(250, 250, 250)},
    {CHICANE_RGB(246, 246, 250), CHICANE_RGB(236, 44, 40)},
    {CHICANE_RGB(255, 124, 16), CHICANE_RGB(40, 44, 60)},
    {CHICANE_RGB(56, 200, 236), CHICANE_RGB(255, 128, 32)},
    {CHICANE_RGB(148, 64, 220), CHICANE_RGB(250, 250, 250)},
    {CHICANE_RGB(255, 112, 176), CHICANE_RGB(250, 250, 250)},
    {CHICANE_RGB(52, 54, 66), CHICANE_RGB(240, 192, 72)},
    {CHICANE_RGB(160, 224, 32), CHICANE_RGB(40, 44, 60)},
    {CHICANE_RGB(28, 48, 140), CHICANE_RGB(250, 250, 250)},
    {CHICANE_RGB(184, 192, 204), CHICANE_RGB(0, 190, 176)},
    {CHICANE_RGB(148, 20, 52), CHICANE_RGB(240, 200, 96)},
    {CHICANE_RGB(0, 176, 164), CHICANE_RGB(255, 226, 64)},
    {CHICANE_RGB(12, 100, 60), CHICANE_RGB(255, 214, 32)},
};

/* Cars come in teams of two, 16 seats apart, which differ in their trim and helmets. */
uint32_t chicane_car_colour(int car)
{
    return car == CHICANE_GHOST ? CHICANE_RGB(200, 236, 255) : liveries[car & 15][0];
}

void car_model_paints(int car, uint32_t paints[CAR_PAINTS])
{
    uint32_t colours[3] = {chicane_car_colour(car), liveries[(car + car / 16 * 5) & 15][1],
                           liveries[(car * 3 + 2 + car / 16) & 7][0]};
    for (int paint = 0; paint < CAR_PAINT_LAMP; paint++)
        paints[paint] =
            colour_scaled(colours[paint / MESH_SHADES], mesh_shade_light_q8(paint % MESH_SHADES));
}
