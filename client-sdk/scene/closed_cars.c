/* The touring car and the prototype, whose bodies cover their wheels and drivers. */
#include "client-sdk/scene/car_model.h"
#include "client-sdk/scene/car_shapes.h"

#define GLASS (MESH_LIT | CHICANE_RGB(52, 76, 112))
/* A wheel's arch. Without a depth buffer it is also the wheel, which would show through. */
#define ARCH TYRE_WALL
#define BODY_SECTIONS 7
#define BONNET_SECTIONS 4
#define CABIN_SECTIONS 4
#define ROUGH_SECTIONS 4
#define TAIL_MM (-1880)

typedef struct {
    car_section body[BODY_SECTIONS], cabin[CABIN_SECTIONS], rough[ROUGH_SECTIONS];
    int16_t wing_half_span, wing_y, lamp_y;
} closed_car;

static const closed_car touring = {
    .body = {{2400, 0, {160, 420, 540}, {720, 760, 640}, BODY, BODY, TRIM},
             {1960, 0, {60, 620, 690}, {850, 860, 740}, ARCH, BODY, TRIM},
             {1240, 0, {60, 630, 730}, {850, 860, 750}, BODY, BODY, BODY},
             {700, 0, {130, 630, 750}, {850, 860, 760}, TRIM, BODY, NONE},
             {-700, 0, {60, 680, 790}, {850, 860, 760}, ARCH, BODY, NONE},
             {-1440, 0, {60, 680, 810}, {850, 860, 750}, BODY, BODY, BODY},
             {TAIL_MM, 0, {230, 660, 810}, {780, 820, 720}, NONE, NONE, NONE}},
    .cabin = {{700, 0, {750, 0, 755}, {760, 0, 750}, GLASS, NONE, GLASS},
              {130, 0, {765, 0, 1300}, {760, 0, 580}, GLASS, NONE, BODY},
              {-950, 0, {795, 0, 1290}, {760, 0, 580}, BODY, NONE, GLASS},
              {-1440, 0, {810, 0, 815}, {750, 0, 740}, NONE, NONE, NONE}},
    .rough = {{2400, 0, {60, 0, 540}, {800, 0, 700}, BODY, NONE, TRIM},
              {700, 0, {60, 0, 750}, {860, 0, 780}, BODY, NONE, GLASS},
              {-600, 0, {60, 0, 1320}, {860, 0, 600}, BODY, NONE, GLASS},
              {TAIL_MM, 0, {60, 0, 810}, {840, 0, 760}, NONE, NONE, NONE}},
    .wing_half_span = 660,
    .wing_y = 950,
    .lamp_y = 620};

static const closed_car prototype = {
    .body = {{2520, 0, {60, 110, 140}, {800, 820, 660}, BODY, BODY, TRIM},
             {1960, 0, {50, 610, 660}, {860, 870, 620}, ARCH, BODY, TRIM},
             {1240, 0, {50, 620, 670}, {860, 870, 620}, BODY, BODY, TRIM},
             {900, 0, {60, 470, 620}, {850, 860, 440}, TRIM, BODY, NONE},
             {-700, 0, {50, 670, 710}, {860, 870, 400}, ARCH, BODY, BODY},
             {-1440, 0, {50, 670, 700}, {860, 870, 400}, BODY, BODY, BODY},
             {TAIL_MM, 0, {220, 480, 520}, {840, 860, 400}, NONE, NONE, NONE}},
    .cabin = {{900, 0, {620, 0, 625}, {440, 0, 300}, GLASS, NONE, GLASS},
              {200, 0, {655, 0, 1030}, {430, 0, 260}, GLASS, NONE, TRIM},
              {-450, 0, {690, 0, 1030}, {410, 0, 220}, BODY, NONE, TRIM},
              {-1440, 0, {700, 0, 760}, {400, 0, 20}, NONE, NONE, NONE}},
    .rough = {{2520, 0, {50, 0, 140}, {820, 0, 760}, BODY, NONE, TRIM},
              {1000, 0, {50, 0, 640}, {870, 0, 780}, BODY, NONE, GLASS},
              {0, 0, {50, 0, 1000}, {870, 0, 300}, BODY, NONE, BODY},
              {TAIL_MM, 0, {50, 0, 540}, {860, 0, 820}, NONE, NONE, NONE}},
    .wing_half_span = 860,
    .wing_y = 1000,
    .lamp_y = 370};

static void wing(mesh_builder *mesh, const closed_car *car)
{
    const int16_t y = car->wing_y, foot = car->body[BODY_SECTIONS - 1].y[1];
    const int16_t plate[4][2] = {
        {foot, -1620}, {y, -1560}, {(int16_t)(y + 30), -1900}, {foot, TAIL_MM}};
    car_blade(mesh, car->wing_half_span, y - 170, -1640, y, -1890, TRIM, (TRIM & ~MESH_LIT) + 5);
    car_fin(mesh, -car->wing_half_span, plate, BODY);
    car_fin(mesh, car->wing_half_span, plate, BODY);
}

/* The bonnet with the dashboard at its back, the floor, the doors and the windscreen's pillars. */
static void cockpit(mesh_builder *mesh, const closed_car *car)
{
    const car_section *screen = &car->cabin[0], *roof = &car->cabin[1];
    const int16_t sill = screen->y[0];
    const int16_t door[4][2] = {{100, screen->z}, {sill, screen->z}, {sill, -200}, {100, -200}};
    car_loft(mesh, car->body, BONNET_SECTIONS, 1, NONE, CARBON);
    car_blade(mesh, 850, 170, screen->z, 170, -500, HOLLOW, NONE);
    for (int out = -1; out <= 1; out += 2) {
        car_fin(mesh, out * screen->half_width[0], door, CARBON);
        int foot = mesh_point(mesh, out * screen->half_width[0], sill, screen->z);
        mesh_point(mesh, out * roof->half_width[0], 1400, roof->z);
        mesh_point(mesh, out * (roof->half_width[0] + 30), 1400, roof->z - 30);
        mesh_point(mesh, out * screen->half_width[0], sill, screen->z - 90);
        mesh_cap(mesh, foot, 4, true, MESH_TWO_SIDED | HOLLOW);
    }
}

bool closed_car_build(mesh_builder *mesh, chicane_car_kind kind, car_part part, bool fine)
{
    const closed_car *car = kind == CHICANE_TOURING ? &touring : &prototype;
    if (part != CAR_PART_BODY && part != CAR_PART_COCKPIT && part != CAR_PART_PLAIN &&
        part != CAR_PART_ROUGH)
        return false;
    car_model_begin(mesh, part, fine);
    if (part == CAR_PART_COCKPIT) {
        cockpit(mesh, car);
        return true;
    }
    car_blade(mesh, 940, 15, 2480, 15, -1950, SHADOW, NONE);
    if (part == CAR_PART_ROUGH) {
        car_loft(mesh, car->rough, ROUGH_SECTIONS, 1, BODY, BODY);
        return true;
    }
    for (int32_t x = -570; x <= 570; x += 1140)
        mesh_panel(mesh, x - 170, x + 170, car->lamp_y - 50, car->lamp_y + 50, TAIL_MM - 30, LAMP);
    car_loft(mesh, car->body, BODY_SECTIONS, 1, CARBON, BODY);
    car_loft(mesh, car->cabin, CABIN_SECTIONS, 1, NONE, BODY);
    wing(mesh, car);
    return true;
}
