#include "client-sdk/scene/props.h"

#include "client-sdk/scene/palette.h"
#include "common/math/fixed.h"
#include "common/math/random.h"
#include <chicane/canvas.h>

#define STEEL (MESH_LIT | CHICANE_RGB(150, 158, 174))
#define CONCRETE (MESH_LIT | PALETTE_CONCRETE)
#define HALF PROP_BUILDING_HALF_MM
#define DEPTH PROP_BUILDING_DEPTH_MM

static const struct {
    char text[8];
    uint32_t ground, letters;
} adverts[8] = {
    {"CHICANE", PALETTE_RED, PALETTE_WHITE},  {"APEX", PALETTE_YELLOW, PALETTE_DARK},
    {"TORQUE", PALETTE_BLUE, PALETTE_WHITE},  {"OCTANE", PALETTE_WHITE, PALETTE_RED},
    {"SLICKS", PALETTE_DARK, PALETTE_YELLOW}, {"CAMBER", CHICANE_RGB(16, 140, 84), PALETTE_WHITE},
    {"REDLINE", PALETTE_WHITE, PALETTE_BLUE}, {"TURBO", CHICANE_RGB(255, 120, 24), PALETTE_WHITE},
};

static const uint32_t bright[8] = {
    PALETTE_RED,    PALETTE_BLUE,
    PALETTE_YELLOW, CHICANE_RGB(24, 168, 104),
    PALETTE_WHITE,  CHICANE_RGB(255, 128, 32),
    PALETTE_DARK,   CHICANE_RGB(96, 196, 240),
};

static void post(mesh_builder *mesh, prop_style style, int32_t x_mm, int32_t z_mm, int32_t half_mm,
                 int32_t top_mm, uint32_t colour)
{
    if (style.fine)
        mesh_box(mesh,
                 (mesh_extent){x_mm - half_mm, x_mm + half_mm, prop_footing_mm(style), top_mm,
                               z_mm - half_mm, z_mm + half_mm},
                 colour);
    else
        mesh_panel(mesh, x_mm - half_mm, x_mm + half_mm, 0, top_mm, z_mm,
                   (colour & ~MESH_LIT) | MESH_TWO_SIDED);
}

/* A sheet along x, from one (y, z) to another. */
static int sheet(mesh_builder *mesh, int32_t half_mm, int32_t y_mm, int32_t z_mm, int32_t far_y_mm,
                 int32_t far_z_mm, uint32_t style)
{
    int first = mesh_point(mesh, -half_mm, y_mm, z_mm);
    mesh_point(mesh, -half_mm, far_y_mm, far_z_mm);
    mesh_point(mesh, half_mm, far_y_mm, far_z_mm);
    mesh_point(mesh, half_mm, y_mm, z_mm);
    mesh_quad(mesh, first, first + 1, first + 2, first + 3, style);
    return first;
}

static void crowd(mesh_builder *mesh, uint32_t seed)
{
    static const uint32_t skin[4] = {CHICANE_RGB(240, 196, 160), CHICANE_RGB(200, 144, 104),
                                     CHICANE_RGB(132, 88, 60), CHICANE_RGB(232, 180, 140)};
    static const int16_t figure[8][2] = {{-330, 0},   {-290, 900},  {290, 900},  {330, 0},
                                         {-110, 920}, {-140, 1290}, {140, 1290}, {110, 920}};
    for (int32_t row = 0; row < 7; row++) {
        int32_t y = 2000 + row * 800, z = 300 + row * 1600;
        for (int32_t x = 600 - HALF; x < HALF - 600; x += random_between(&seed, 800, 1500)) {
            uint32_t look = random_next(&seed);
            /* Flat figures, half of them turned each way, so that some show from every side. */
            for (int corner = 0; corner < 8; corner++) {
                int32_t across = figure[corner][0];
                mesh_point(mesh, x + across, y + figure[corner][1],
                           z + (look & 16 ? across : -across));
            }
            mesh_cap(mesh, mesh->vertex_count - 8, 4, true, MESH_TWO_SIDED | bright[look & 7]);
            mesh_cap(mesh, mesh->vertex_count - 4, 4, true, MESH_TWO_SIDED | skin[look >> 8 & 3]);
        }
    }
}

/* Strips one above another, from (y, z) to (y, z), for a renderer that cannot sort what overlaps.
 */
static void bands(mesh_builder *mesh, const int32_t from_mm[2], const int32_t to_mm[2],
                  const uint32_t *colours, int32_t count)
{
    for (int32_t band = 0; band <= count; band++) {
        int32_t y = from_mm[0] + (to_mm[0] - from_mm[0]) * band / count;
        int32_t z = from_mm[1] + (to_mm[1] - from_mm[1]) * band / count;
        int left = mesh_point(mesh, -HALF, y, z);
        mesh_point(mesh, HALF, y, z);
        if (band > 0)
            mesh_quad(mesh, left - 2, left, left + 1, left - 1, colours[band - 1]);
    }
}

void prop_stand(mesh_builder *mesh, prop_style style)
{
    static const uint32_t rows[] = {PALETTE_YELLOW, PALETTE_BLUE, PALETTE_WHITE, PALETTE_RED,
                                    PALETTE_YELLOW};
    uint32_t colour = bright[style.variety & 1];
    bool striped = !style.fine && style.close;
    int seats = sheet(mesh, HALF, 1800, 0, 7800, DEPTH,
                      striped ? MESH_NO_FACE : CHICANE_RGB(136, 132, 160));
    if (striped)
        bands(mesh, (int32_t[]){1800, 0}, (int32_t[]){7800, DEPTH}, rows + (style.variety & 1), 4);
    int base =
        sheet(mesh, HALF, prop_footing_mm(style), 0, prop_footing_mm(style), DEPTH, MESH_NO_FACE);
    mesh_quad(mesh, base, seats, seats + 3, base + 3, MESH_LIT | PALETTE_WHITE);
    mesh_quad(mesh, base + 1, seats + 1, seats, base, CONCRETE);
    mesh_quad(mesh, base + 3, seats + 3, seats + 2, base + 2, CONCRETE);
    int roof = sheet(mesh, HALF, 11600, 0, 10400, DEPTH, style.fine ? MESH_NO_FACE : colour);
    mesh_quad(mesh, base + 2, roof + 2, roof + 1, base + 1, MESH_LIT | colour);
    mesh_quad(mesh, seats + 1, roof + 1, roof + 2, seats + 2, CHICANE_RGB(72, 78, 100));
    if (!style.fine) {
        mesh_cap(mesh, roof, 4, false, colour_scaled(colour, 200));
        return;
    }
    for (int32_t bay = 0; bay < 7; bay++) {
        int32_t left = -HALF + bay * (HALF * 2 / 7), right = left + HALF * 2 / 7;
        int first = mesh_point(mesh, left, 11600, 0);
        mesh_point(mesh, left, 10400, DEPTH);
        mesh_point(mesh, right, 10400, DEPTH);
        mesh_point(mesh, right, 11600, 0);
        uint32_t stripe = bay & 1 ? PALETTE_WHITE : colour;
        mesh_cap(mesh, first, 4, true, stripe);
        mesh_cap(mesh, first, 4, false, colour_scaled(stripe, 200));
        mesh_panel(mesh, left, right, 10900, 11600, 0, MESH_TWO_SIDED | stripe);
    }
    if (!style.close)
        return;
    for (int32_t x = 200 - HALF; x < HALF; x += HALF - 200)
        post(mesh, style, x, 3000, 130, 11250, STEEL);
    crowd(mesh, style.variety);
}

void prop_pits(mesh_builder *mesh, prop_style style)
{
    static const uint32_t storeys[] = {CHICANE_RGB(64, 68, 86), PALETTE_WHITE,
                                       CHICANE_RGB(56, 120, 188), PALETTE_RED};
    if (!style.fine) {
        int base = sheet(mesh, HALF, 0, 0, 0, DEPTH, MESH_NO_FACE);
        int roof = sheet(mesh, HALF, 7600, 0, 7600, DEPTH, PALETTE_RED);
        for (int side = 0; side < 3; side++)
            mesh_quad(mesh, base + side, base + side + 1, roof + side + 1, roof + side, CONCRETE);
        bands(mesh, (int32_t[]){0, 0}, (int32_t[]){7600, 0}, storeys, 4);
        return;
    }
    mesh_box(mesh, (mesh_extent){-HALF, HALF, prop_footing_mm(style), 7200, 0, DEPTH},
             MESH_LIT | PALETTE_WHITE);
    mesh_panel(mesh, 500 - HALF, HALF - 500, 4700, 6400, -50, CHICANE_RGB(56, 120, 188));
    mesh_box(mesh, (mesh_extent){-HALF - 300, HALF + 300, 7200, 7700, -1500, DEPTH + 300},
             MESH_LIT | PALETTE_RED);
    for (int32_t bay = 0; bay < 5; bay++) {
        int32_t left = 800 - HALF + bay * 5400;
        mesh_panel(mesh, left, left + 4600, -1000, 3100, -50, CHICANE_RGB(52, 56, 72));
        mesh_panel(mesh, left, left + 4600, 3250, 3950, -50,
                   bright[(style.variety + (uint32_t)bay) & 3]);
    }
}

static void advert(mesh_builder *mesh, prop_style style, int32_t x_mm, int32_t half_mm,
                   int32_t bottom_mm, int32_t top_mm, int32_t z_mm)
{
    uint32_t which = style.variety & 7;
    mesh_panel(mesh, x_mm - half_mm, x_mm + half_mm, bottom_mm, top_mm, z_mm,
               MESH_TWO_SIDED | adverts[which].ground);
    if (style.fine && style.close)
        mesh_text(mesh, adverts[which].text, x_mm, (bottom_mm + top_mm) / 2, z_mm - 40,
                  fixed_min((top_mm - bottom_mm) / 11,
                            half_mm * 2 / (chicane_text_width(adverts[which].text) + 6)),
                  adverts[which].letters);
}

void prop_hoarding(mesh_builder *mesh, prop_style style)
{
    advert(mesh, style, 0, 4500, 2000, 4800, 0);
    for (int32_t x = -3500; (style.close || style.fine) && x <= 3500; x += 7000)
        post(mesh, style, x, 150, 120, 2000, STEEL);
}

void prop_braking_board(mesh_builder *mesh, prop_style style, int fifties)
{
    static const char distances[3][4] = {"50", "100", "150"};
    if (style.fine) {
        mesh_panel(mesh, -1600, 1600, 1100, 3000, 0, MESH_TWO_SIDED | PALETTE_WHITE);
        mesh_text(mesh, distances[fifties - 1], 0, 2050, -40, 170, PALETTE_DARK);
        post(mesh, style, 0, 100, 70, 1100, STEEL);
        return;
    }
    /* Side by side, because one in front of another would not sort. */
    for (int32_t band = 0; band <= 2 * fifties; band++)
        mesh_panel(mesh, -900, 900, 900 + band * 330, 1230 + band * 330, 0,
                   band & 1 ? PALETTE_DARK : PALETTE_WHITE);
}

void prop_chevrons(mesh_builder *mesh, prop_style style, int direction)
{
    mesh_panel(mesh, -1700, 1700, 1100, 2500, 0, MESH_TWO_SIDED | PALETTE_DARK);
    post(mesh, style, 0, 100, 70, 1100, STEEL);
    for (int32_t x = -1400; x < 1000; x += 950) {
        for (int32_t y = 1250; y <= 2350; y += 1100) {
            int first = mesh_point(mesh, direction * x, y, -40);
            mesh_point(mesh, direction * (x + 400), y, -40);
            mesh_point(mesh, direction * (x + 900), 1800, -40);
            mesh_point(mesh, direction * (x + 500), 1800, -40);
            mesh_cap(mesh, first, 4, true, MESH_TWO_SIDED | PALETTE_YELLOW);
        }
    }
}

void prop_flagpole(mesh_builder *mesh, prop_style style)
{
    post(mesh, style, 0, 0, 55, 7000, MESH_LIT | PALETTE_WHITE);
    int flag = mesh_point(mesh, 0, 7000, 0);
    mesh_point(mesh, 1000, 6900, 200);
    mesh_point(mesh, 1000, 3600, 200);
    mesh_point(mesh, 0, 3200, 0);
    mesh_cap(mesh, flag, 4, true, MESH_TWO_SIDED | bright[style.variety % 6]);
}

static void span(mesh_builder *mesh, prop_style style, int32_t left_mm, int32_t right_mm,
                 uint32_t colour)
{
    post(mesh, style, left_mm, 0, 450, 6200, MESH_LIT | PALETTE_WHITE);
    post(mesh, style, right_mm, 0, 450, 6200, MESH_LIT | PALETTE_WHITE);
    if (style.fine)
        mesh_box(mesh, (mesh_extent){left_mm - 600, right_mm + 600, 6200, 8400, -600, 600},
                 MESH_LIT | colour);
}

void prop_bridge(mesh_builder *mesh, prop_style style, int32_t left_mm, int32_t right_mm)
{
    span(mesh, style, left_mm, right_mm, adverts[style.variety & 7].ground);
    advert(mesh, style, (left_mm + right_mm) / 2, (right_mm - left_mm) / 2 + 600, 6200, 8400,
           style.fine ? -640 : 0);
}

void prop_gantry(mesh_builder *mesh, prop_style style, int32_t left_mm, int32_t right_mm)
{
    style.variety = 0;
    prop_bridge(mesh, style, left_mm, right_mm);
    if (!style.close)
        return;
    for (int32_t light = 0; light < CHICANE_START_LIGHTS; light++) {
        int32_t x = (light - 2) * 1100;
        uint32_t lamp = CHICANE_FACE_PAINTED | (uint32_t)light;
        if (style.fine)
            mesh_box(mesh, (mesh_extent){x - 480, x + 480, 5200, 6200, -300, 300}, PALETTE_DARK);
        mesh_panel(mesh, x - 340, x + 340, 5360, 6040, -340, lamp);
    }
    for (int32_t square = 0; style.fine && square < 32; square++) {
        int32_t column = square / 4 % 4, row = square % 4;
        int32_t x = (square < 16 ? left_mm - 600 : right_mm - 1600) + column * 550;
        mesh_panel(mesh, x, x + 550, 6200 + row * 550, 6750 + row * 550, -680,
                   (row + column) & 1 ? PALETTE_WHITE : PALETTE_DARK);
    }
}
