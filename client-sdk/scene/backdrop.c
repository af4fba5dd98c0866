#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/world.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"
#include "common/math/random.h"

#define RADIUS 16000
#define SECTOR_ANGLE (65536 / BACKDROP_SECTORS)
#define FOOT (-30)

static int sky_point(mesh_builder *mesh, int32_t yaw, int32_t height)
{
    return mesh_vertex(mesh, fixed_mul_q16(angle_sin_q16((uint16_t)yaw), RADIUS), height,
                       fixed_mul_q16(angle_cos_q16((uint16_t)yaw), RADIUS));
}

/* The same at both ends of the horizon, and on both sides of a join between sectors. */
static int32_t ridge_height(uint32_t seed, int32_t yaw, int32_t low, int32_t high)
{
    uint16_t angle = (uint16_t)yaw;
    int32_t swell_q8 = 168 + (angle_sin_q16((uint16_t)(angle * 3U + seed)) * 88 >> 16);
    uint32_t state = seed + angle;
    return random_between(&state, low, high) * swell_q8 >> 8;
}

/* Flat underneath, with a shaded belly. */
static void add_cloud(mesh_builder *mesh, int32_t yaw, uint32_t *seed, bool fine)
{
    int32_t height = random_between(seed, 2300, 6400), half = random_between(seed, 600, 1300);
    int32_t puffs = fine ? 8 : 3;
    for (int32_t i = 0; i <= puffs; i++) {
        int32_t across = yaw - half + 2 * half * i / puffs;
        int32_t arch = angle_sin_q16((uint16_t)(ANGLE_HALF_TURN * i / puffs)) * half >> 16;
        int top = sky_point(mesh, across, height + arch * random_between(seed, 40, 85) / 128);
        sky_point(mesh, across, height);
        if (i > 0)
            mesh_quad(mesh, top - (fine ? 3 : 2), top, top + 1, top - (fine ? 2 : 1),
                      CHICANE_RGB(252, 253, 255));
        if (!fine)
            continue;
        sky_point(mesh, across, height - fixed_min(arch / 4, half / 8));
        if (i > 0)
            mesh_quad(mesh, top - 2, top + 1, top + 2, top - 1, CHICANE_RGB(208, 224, 246));
    }
}

static void add_mountains(mesh_builder *mesh, int32_t from, uint32_t seed, bool fine)
{
    int32_t step = SECTOR_ANGLE / (fine ? 4 : 2);
    for (int32_t yaw = from; yaw < from + SECTOR_ANGLE; yaw += step) {
        int32_t summit = yaw + step / 3 + ridge_height(seed + 1, yaw, 0, step / 3);
        int32_t height = ridge_height(seed, summit, 1300, 2300);
        int32_t heights[2] = {ridge_height(seed, yaw, 600, 1100),
                              ridge_height(seed, yaw + step, 600, 1100)};
        int peak = sky_point(mesh, summit, height);
        int spur = sky_point(mesh, summit + step / 6, FOOT);
        for (int side = 0; side < 2; side++) {
            int32_t edge = yaw + side * step;
            int saddle = sky_point(mesh, edge, heights[side]);
            mesh_quad(mesh, saddle, peak, spur, sky_point(mesh, edge, FOOT),
                      MESH_TWO_SIDED |
                          (side ? CHICANE_RGB(122, 156, 208) : CHICANE_RGB(144, 176, 220)));
            if (!fine || height < 1500)
                continue;
            int snow = sky_point(mesh, summit + (edge - summit) / 3,
                                 height + (heights[side] - height) / 3);
            int tongue = sky_point(mesh, summit + step / 24, height * 3 / 4);
            mesh_quad(mesh, peak, snow, tongue, tongue,
                      MESH_TWO_SIDED |
                          (side ? CHICANE_RGB(204, 220, 244) : CHICANE_RGB(244, 248, 255)));
        }
    }
}

/* Flat tops, with one side in the sun. */
static void add_mesas(mesh_builder *mesh, int32_t from, uint32_t *seed, bool fine)
{
    int32_t step = SECTOR_ANGLE / 2;
    for (int32_t yaw = from; yaw < from + SECTOR_ANGLE; yaw += step) {
        int32_t height = random_between(seed, 650, 1350), slope = height * 2 / 3;
        int32_t left = yaw + slope + random_between(seed, 0, step / 4);
        int32_t right = yaw + step - slope - random_between(seed, 0, step / 4);
        int32_t edge = left + (right - left) * 2 / 3;
        int top = sky_point(mesh, edge, height), foot = sky_point(mesh, edge + slope / 2, FOOT);
        for (int side = 0; side < 2; side++) {
            int corner = sky_point(mesh, side ? right : left, height - height / 16);
            mesh_quad(mesh, corner, top, foot,
                      sky_point(mesh, side ? right + slope : left - slope, FOOT),
                      MESH_TWO_SIDED | colour_scaled(CHICANE_RGB(222, 160, 132),
                                                     (side ? 226 : 256) - (fine ? 0 : 20)));
        }
    }
}

static void add_skyline(mesh_builder *mesh, int32_t from, uint32_t *seed, bool fine)
{
    static const uint32_t shades[4] = {CHICANE_RGB(150, 172, 204), CHICANE_RGB(170, 188, 214),
                                       CHICANE_RGB(136, 158, 194), CHICANE_RGB(186, 198, 216)};
    int32_t step = SECTOR_ANGLE / (fine ? 32 : 4);
    for (int32_t yaw = from; yaw + step <= from + SECTOR_ANGLE; yaw += step) {
        int32_t height = random_between(seed, 20, 42);
        height *= height;
        int first = sky_point(mesh, yaw, FOOT);
        sky_point(mesh, yaw, height);
        sky_point(mesh, yaw + step + 4, height);
        sky_point(mesh, yaw + step + 4, FOOT);
        mesh_quad(mesh, first, first + 1, first + 2, first + 3, shades[random_next(seed) & 3]);
    }
}

static void add_foothills(mesh_builder *mesh, int32_t from, uint32_t seed, bool fine,
                          uint32_t colour)
{
    int32_t step = SECTOR_ANGLE / (fine ? 8 : 2);
    for (int32_t yaw = from; yaw <= from + SECTOR_ANGLE; yaw += step) {
        int top = sky_point(mesh, yaw, ridge_height(seed + 20000, yaw, fine ? 380 : 250, 620));
        sky_point(mesh, yaw, FOOT);
        if (yaw > from)
            mesh_quad(mesh, top - 2, top, top + 1, top - 1, colour);
    }
}

void backdrop_build(mesh_builder *mesh, int sector, const survey *land)
{
    const uint32_t seed = land->seed;
    const bool fine = land->fine;
    int32_t from = sector * SECTOR_ANGLE;
    int32_t clouds =
        land->scenery == SCENERY_DESERT ? 0 : fine + (land->scenery == SCENERY_COUNTRY);
    uint32_t state = random_mix(seed + (uint32_t)sector);
    mesh_begin(mesh, 4, (chicane_vec3){0, 0, 0});
    for (int32_t cloud = 0; cloud < clouds; cloud++)
        add_cloud(mesh, from + 1300 + cloud * 3600 + random_between(&state, 0, 1900), &state, fine);
    if (land->scenery == SCENERY_CITY) {
        add_skyline(mesh, from, &state, fine);
    } else if (land->scenery == SCENERY_DESERT) {
        add_mesas(mesh, from, &state, fine);
        add_foothills(mesh, from, seed, fine, CHICANE_RGB(232, 202, 156));
    } else {
        add_mountains(mesh, from, seed, fine);
        add_foothills(mesh, from, seed, fine,
                      fine ? CHICANE_RGB(138, 184, 190) : CHICANE_RGB(84, 148, 120));
    }
}
