/* The builders of everything that stands still. */
#ifndef CLIENT_SDK_SCENE_WORLD_H
#define CLIENT_SDK_SCENE_WORLD_H

#include "client-sdk/scene/mesh.h"
#include "client-sdk/scene/survey.h"

/* One chunk while it is built. */
typedef struct {
    const survey *land;
    int index;
    detail_level level;
    neighbours near, strangers;
} chunk_site;

/* Tarmac, paint, kerbs, verges, barriers and banks. */
void ribbon_build(mesh_builder *mesh, const chunk_site *site);
#define RIBBON_WALL_HEIGHT_M_Q8 240
/* Paint on the tarmac, between two distances and two offsets. */
void ribbon_paint(mesh_builder *mesh, const chunk_site *site, int32_t from_m_q16, int32_t to_m_q16,
                  int32_t left_m_q16, int32_t right_m_q16, uint32_t colour);
/* The ribbon's share of the pit lane, on ribs that are `step` samples apart. */
void pits_build(mesh_builder *mesh, const chunk_site *site, uint32_t step);
/* What stands beside and over the road. Painted faces are the start lights, one paint each. */
void trackside_build(mesh_builder *mesh, const chunk_site *site);

/* Banks fall away outside the barriers. With no terrain to meet, they go down to the lowest road,
 * so that no hill hangs in the sky. */
#define RIBBON_BANK_M (CHUNK_SURROUND_M - 2)
int32_t ribbon_bank_drop_m_q8(const survey *land, const road_sample *at);

/* Whether a side of a chunk is the outside of a corner, or of the way out of one. */
bool ribbon_is_outside(const survey *land, int index, road_side side);

#define TERRAIN_TILE_M 256

/* The land round the road, with its woods or its blocks; high detail only. Tile (0, 0) has a corner
 * at the world's origin. This begins the mesh. */
void terrain_build(mesh_builder *mesh, const survey *land, int32_t tile_x, int32_t tile_z,
                   detail_level level);

#define BACKDROP_SECTORS 8

/* Clouds and the skyline, for the eighth of the horizon that starts at a yaw of `sector` eighths.
 * This begins the mesh. */
void backdrop_build(mesh_builder *mesh, int sector, const survey *land);

#endif
