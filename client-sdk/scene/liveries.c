#include "client-sdk/scene/car_model.h"
#include "common/math/inlining.h"
#include "common/race/livery.h"

/* For each of livery_paints. */
static const uint32_t trims[CHICANE_COLOURS] = {
    CHICANE_RGB(250, 250, 250), CHICANE_RGB(255, 214, 32),  CHICANE_RGB(24, 40, 110),
    CHICANE_RGB(250, 250, 250), CHICANE_RGB(236, 44, 40),   CHICANE_RGB(40, 44, 60),
    CHICANE_RGB(255, 128, 32),  CHICANE_RGB(250, 250, 250), CHICANE_RGB(250, 250, 250),
    CHICANE_RGB(240, 192, 72),  CHICANE_RGB(40, 44, 60),    CHICANE_RGB(250, 250, 250),
    CHICANE_RGB(0, 190, 176),   CHICANE_RGB(240, 200, 96),  CHICANE_RGB(255, 226, 64),
    CHICANE_RGB(255, 214, 32)};

static uint32_t paint_at(int index)
{
    uint32_t rgb = livery_paints[index].rgb;
    return CHICANE_RGB(rgb >> 16, rgb >> 8 & 255, rgb & 255);
}

const char *chicane_colour_text(unsigned colour)
{
    return colour >= 1 && colour <= CHICANE_COLOURS ? livery_paints[colour - 1].name : "Any";
}

/* Unless their drivers choose, cars come in teams of two, 16 seats apart, which differ in their
 * trim and helmets. */
uint32_t chicane_car_colour(int car)
{
    return car == CHICANE_GHOST ? CHICANE_RGB(200, 236, 255) : paint_at(car & 15);
}

static uint32_t body_colour(int car, unsigned chosen)
{
    return chosen ? paint_at((int)chosen - 1) : chicane_car_colour(car);
}

uint32_t chicane_race_car_colour(const chicane_race *race, int car)
{
    return body_colour(car, chicane_race_livery(race, car).colour);
}

OUT_OF_LINE void car_model_paints(int car, unsigned chosen, uint32_t paints[CAR_PAINTS])
{
    uint32_t parts[3] = {body_colour(car, chosen),
                         trims[chosen ? (int)chosen - 1 : (car + car / 16 * 5) & 15],
                         paint_at((car * 3 + 2 + car / 16) & 7)};
    for (int paint = 0; paint < CAR_PAINT_LAMP; paint++)
        paints[paint] =
            colour_scaled(parts[paint / MESH_SHADES], mesh_shade_light_q8(paint % MESH_SHADES));
}
