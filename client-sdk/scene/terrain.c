#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/surroundings.h"
#include "client-sdk/scene/world.h"
#include "common/math/fixed.h"
#include "common/math/random.h"

#define CELLS 8
#define CELL_M (TERRAIN_TILE_M / CELLS)
#define CELL_DIAGONAL_M 46
/* No road further than this from a point holds the land down there. */
#define INFLUENCE_M 160
#define MAX_TREES_IN_CELL 2

static int32_t lattice_q8(uint32_t seed, int32_t x, int32_t z)
{
    return (int32_t)(random_mix(seed + (uint32_t)x * 7919U + (uint32_t)z * 104729U) & 255);
}

/* Smooth, from 0 to 255, with features 1 << shift metres across. */
static int32_t noise_q8(uint32_t seed, int32_t x_m, int32_t z_m, int shift)
{
    int32_t x = x_m >> shift, z = z_m >> shift, mask = (1 << shift) - 1;
    int32_t u = (x_m & mask) * 256 >> shift, v = (z_m & mask) * 256 >> shift;
    u = u * u * (768 - 2 * u) >> 16;
    v = v * v * (768 - 2 * v) >> 16;
    int32_t south = lattice_q8(seed, x, z) * (256 - u) + lattice_q8(seed, x + 1, z) * u;
    int32_t north = lattice_q8(seed, x, z + 1) * (256 - u) + lattice_q8(seed, x + 1, z + 1) * u;
    return (south * (256 - v) + north * v) >> 16;
}

/* The land follows the road's height near it, and rises into hills away from it. */
static int32_t free_height_m_q8(const survey *land, int32_t x_m, int32_t z_m)
{
    int32_t nearest_m2 = INT32_MAX;
    for (const chunk *at = land->chunks; at < land->chunks + land->chunk_count; at++)
        nearest_m2 = fixed_min(nearest_m2, (at->x_m - x_m) * (at->x_m - x_m) +
                                               (at->z_m - z_m) * (at->z_m - z_m) + 256);
    int64_t sum = 0;
    int32_t weights = 0;
    for (int i = 0; i < land->chunk_count; i++) {
        const chunk *at = &land->chunks[i];
        int32_t apart_m2 = (at->x_m - x_m) * (at->x_m - x_m) + (at->z_m - z_m) * (at->z_m - z_m);
        int32_t weight = fixed_mul_div(nearest_m2, 1024, apart_m2 + 256);
        weight = weight * weight >> 4;
        sum += (int64_t)weight * (at->y_m * 256 + 128);
        weights += weight;
    }
    int32_t away_m = (int32_t)fixed_sqrt((uint32_t)nearest_m2);
    int32_t rise_m =
        fixed_clamp((away_m - 70) / 4, 0, 85) * fixed_clamp(1100 - away_m, 0, 400) / 400;
    int32_t hills_q8 =
        noise_q8(land->seed, x_m, z_m, 9) * noise_q8(land->seed + 1, x_m, z_m, 8) >> 8;
    hills_q8 += noise_q8(land->seed + 2, x_m, z_m, 6) / 10;
    if (land->scenery != SCENERY_COUNTRY)
        rise_m /= land->scenery == SCENERY_CITY ? 4 : 2;
    return fixed_div(sum, weights) + rise_m * hills_q8;
}

/* A triangle whose corners are all under the plane of a piece of road cannot come through it. */
static int32_t height_m_q8(const survey *land, const neighbours *near, int32_t x_m, int32_t z_m)
{
    int32_t height = free_height_m_q8(land, x_m, z_m);
    for (int i = 0; i < near->count; i++) {
        uint32_t end = survey_end_sample(land, near->chunks[i]);
        for (uint32_t sample = survey_first_sample(near->chunks[i]); sample < end; sample += 4) {
            const road_sample *at = &land->road->samples[sample];
            int32_t x = x_m - (at->x_m_q16 >> 16), z = z_m - (at->z_m_q16 >> 16);
            if (x * x + z * z > INFLUENCE_M * INFLUENCE_M)
                continue;
            int32_t barrier_m = fixed_max(survey_barrier_m_q8(land, at, ROAD_LEFT),
                                          survey_barrier_m_q8(land, at, ROAD_RIGHT)) >>
                                8;
            int32_t spare_m = fixed_max(fixed_length(x, z) - barrier_m - CELL_DIAGONAL_M, 0);
            int32_t along_m = (x * at->forward_x_q14 + z * at->forward_z_q14) >> 14;
            int32_t plane_m_q8 = (at->y_m_q16 >> 8) + (along_m * at->slope_q14 >> 6);
            height = fixed_min(height, plane_m_q8 - 160 + spare_m * (64 + 2 * spare_m));
        }
    }
    return height;
}

typedef struct {
    const survey *land;
    neighbours near;
    int32_t west_m, south_m;
    int32_t heights_m_q8[CELLS + 1][CELLS + 1];
} tile;

static void add_trees(mesh_builder *mesh, const tile *patch, int column, int row, bool close)
{
    const survey *land = patch->land;
    int32_t x_m = patch->west_m + column * CELL_M, z_m = patch->south_m + row * CELL_M;
    uint32_t seed = random_mix(land->seed + (uint32_t)x_m * 31U + (uint32_t)z_m * 65599U);
    int32_t count =
        (noise_q8(land->seed + 3, x_m, z_m, 7) - 150 + random_between(&seed, 0, 30)) / 24;
    bool is_hardy =
        noise_q8(land->seed + 4, x_m, z_m, 8) > (land->scenery == SCENERY_DESERT ? 60 : 100);
    if (land->scenery == SCENERY_DESERT && is_hardy)
        count = random_between(&seed, 0, 7) == 0;
    const int32_t most = land->scenery == SCENERY_COUNTRY ? MAX_TREES_IN_CELL : 1;
    for (int32_t tree = 0; tree < fixed_min(count, most); tree++) {
        int32_t u = random_between(&seed, 0, CELL_M), v = random_between(&seed, 0, CELL_M);
        uint32_t variety = random_next(&seed);
        int32_t origin = patch->heights_m_q8[column][row];
        int32_t across = patch->heights_m_q8[column + 1][row + 1];
        int32_t corner = patch->heights_m_q8[column + (u > v)][row + (u <= v)];
        int32_t y_m_q8 =
            origin +
            ((corner - origin) * fixed_max(u, v) + (across - corner) * fixed_min(u, v)) / CELL_M;
        chicane_vec3 spot = {(x_m + u) * 65536, y_m_q8 * 256, (z_m + v) * 65536};
        if (survey_clearance(land, &patch->near, spot, CHUNK_SURROUND_M).beyond_m_q4 <
            CHUNK_SURROUND_M * 16)
            continue;
        mesh_place(mesh, spot, (uint16_t)(variety >> 16), 300 + (int32_t)(variety >> 8 & 127));
        surroundings_plant(mesh, (prop_style){true, close, variety}, land->scenery, is_hardy);
    }
}

/* False where the town has a square or a park, or where the road is too near. */
static bool add_tower(mesh_builder *mesh, const tile *patch, int column, int row, bool close)
{
    const survey *land = patch->land;
    int32_t x_m = patch->west_m + column * CELL_M + CELL_M / 2;
    int32_t z_m = patch->south_m + row * CELL_M + CELL_M / 2;
    uint32_t variety = random_mix(land->seed + (uint32_t)x_m * 37U + (uint32_t)z_m * 65599U);
    int32_t y_m_q8 =
        (patch->heights_m_q8[column][row] + patch->heights_m_q8[column + 1][row + 1]) / 2;
    chicane_vec3 spot = {x_m * 65536, y_m_q8 * 256, z_m * 65536};
    const int32_t room_m = CHUNK_SURROUND_M + SURROUNDINGS_TOWER_M / 2;
    if (variety >> 29 < 3 || noise_q8(land->seed + 3, x_m, z_m, 7) > 185 ||
        survey_clearance(land, &patch->near, spot, room_m).beyond_m_q4 < room_m * 16)
        return false;
    int32_t downtown = fixed_max(noise_q8(land->seed + 4, x_m, z_m, 8) - 90, 0);
    mesh_place(mesh, spot, 0, 256);
    surroundings_tower(mesh, (prop_style){true, close, variety},
                       3 + (int32_t)(variety >> 12 & 3) +
                           (downtown * (int32_t)(variety >> 16 & 31) >> 8));
    return true;
}

static uint32_t field_colour(const tile *patch, int column, int row, uint32_t half)
{
    int32_t x_m = patch->west_m + column * CELL_M, z_m = patch->south_m + row * CELL_M;
    uint32_t seed = patch->land->seed;
    uint32_t dry_q8 = (uint32_t)fixed_max(noise_q8(seed + 5, x_m, z_m, 7) - 90, 0);
    const land_colours *colours = &palette_lands[patch->land->scenery];
    uint32_t colour = colour_between(colours->ground, colours->patches, dry_q8);
    return colour_scaled(colour, 234 + lattice_q8(seed + half, x_m, z_m) / 24);
}

void terrain_build(mesh_builder *mesh, const survey *land, int32_t tile_x, int32_t tile_z,
                   detail_level level)
{
    tile patch;
    patch.land = land;
    patch.west_m = tile_x * TERRAIN_TILE_M;
    patch.south_m = tile_z * TERRAIN_TILE_M;
    int32_t x_m = patch.west_m + TERRAIN_TILE_M / 2, z_m = patch.south_m + TERRAIN_TILE_M / 2;
    survey_neighbours(land, x_m, z_m, TERRAIN_TILE_M / 2 + INFLUENCE_M, &patch.near);
    mesh_begin(
        mesh, 6,
        (chicane_vec3){x_m * 65536, (free_height_m_q8(land, x_m, z_m) >> 8) * 65536, z_m * 65536});
    for (int column = 0; column <= CELLS; column++) {
        for (int row = 0; row <= CELLS; row++) {
            x_m = patch.west_m + column * CELL_M;
            z_m = patch.south_m + row * CELL_M;
            int32_t y_m_q8 = height_m_q8(land, &patch.near, x_m, z_m);
            patch.heights_m_q8[column][row] = y_m_q8;
            mesh_world_point(mesh, (chicane_vec3){x_m * 65536, y_m_q8 * 256, z_m * 65536});
        }
    }
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        int column = cell / CELLS, row = cell % CELLS;
        int west = column * (CELLS + 1) + row, east = west + CELLS + 1;
        mesh_quad(mesh, west, west + 1, east + 1, east + 1,
                  MESH_LIT | MESH_GROUND | field_colour(&patch, column, row, 0));
        mesh_quad(mesh, west, east + 1, east, east,
                  MESH_LIT | MESH_GROUND | field_colour(&patch, column, row, 1));
    }
    for (int cell = 0; level != LEVEL_FAR && cell < CELLS * CELLS; cell++)
        if (land->scenery != SCENERY_CITY ||
            !add_tower(mesh, &patch, cell / CELLS, cell % CELLS, level == LEVEL_NEAR))
            add_trees(mesh, &patch, cell / CELLS, cell % CELLS, level == LEVEL_NEAR);
}
