#include "client-sdk/scene/car_model.h"

static const struct {
    const char *name;
    uint32_t body, trim;
} colours[CHICANE_COLOURS] = {
    {"Red", CHICANE_RGB(232, 32, 36), CHICANE_RGB(250, 250, 250)},
    {"Blue", CHICANE_RGB(28, 96, 236), CHICANE_RGB(255, 214, 32)},
    {"Yellow", CHICANE_RGB(255, 204, 16), CHICANE_RGB(24, 40, 110)},
    {"Green", CHICANE_RGB(16, 168, 88), CHICANE_RGB(250, 250, 250)},
    {"White", CHICANE_RGB(246, 246, 250), CHICANE_RGB(236, 44, 40)},
    {"Orange", CHICANE_RGB(255, 124, 16), CHICANE_RGB(40, 44, 60)},
    {"Cyan", CHICANE_RGB(56, 200, 236), CHICANE_RGB(255, 128, 32)},
    {"Purple", CHICANE_RGB(148, 64, 220), CHICANE_RGB(250, 250, 250)},
    {"Pink", CHICANE_RGB(255, 112, 176), CHICANE_RGB(250, 250, 250)},
    {"Black", CHICANE_RGB(52, 54, 66), CHICANE_RGB(240, 192, 72)},
    {"Lime", CHICANE_RGB(160, 224, 32), CHICANE_RGB(40, 44, 60)},
    {"Navy", CHICANE_RGB(28, 48, 140), CHICANE_RGB(250, 250, 250)},
    {"Silver", CHICANE_RGB(184, 192, 204), CHICANE_RGB(0, 190, 176)},
    {"Maroon", CHICANE_RGB(148, 20, 52), CHICANE_RGB(240, 200, 96)},
    {"Teal", CHICANE_RGB(0, 176, 164), CHICANE_RGB(255, 226, 64)},
    {"Forest", CHICANE_RGB(12, 100, 60), CHICANE_RGB(255, 214, 32)},
};

const char *chicane_colour_text(unsigned colour)
{
    return colour >= 1 && colour <= CHICANE_COLOURS ? colours[colour - 1].name : "Any";
}

/* Unless their drivers choose, cars come in teams of two, 16 seats apart, which differ in their
 * trim and helmets. */
uint32_t chicane_car_colour(int car)
{
    return car == CHICANE_GHOST ? CHICANE_RGB(200, 236, 255) : colours[car & 15].body;
}

static uint32_t body_colour(int car, unsigned chosen)
{
    return chosen ? colours[chosen - 1].body : chicane_car_colour(car);
}

uint32_t chicane_race_car_colour(const chicane_race *race, int car)
{
    return body_colour(car, chicane_race_livery(race, car).colour);
}

void car_model_paints(int car, unsigned chosen, uint32_t paints[CAR_PAINTS])
{
    uint32_t parts[3] = {body_colour(car, chosen),
                         colours[chosen ? (int)chosen - 1 : (car + car / 16 * 5) & 15].trim,
                         colours[(car * 3 + 2 + car / 16) & 7].body};
    for (int paint = 0; paint < CAR_PAINT_LAMP; paint++)
        paints[paint] =
            colour_scaled(parts[paint / MESH_SHADES], mesh_shade_light_q8(paint % MESH_SHADES));
}
