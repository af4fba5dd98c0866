/* Models of what a scenery puts round a track, built like those in props.h. */
#ifndef CLIENT_SDK_SCENE_SURROUNDINGS_H
#define CLIENT_SDK_SCENE_SURROUNDINGS_H

#include "client-sdk/scene/props.h"
#include "common/track/scenery.h"

/* A tree, or in the desert a palm, a cactus or a rock. `is_hardy` picks conifers, or no palms. */
void surroundings_plant(mesh_builder *mesh, prop_style style, scenery_id scenery, bool is_hardy);
/* Flats that face the road, with the ground plan of a stand. */
void surroundings_terrace(mesh_builder *mesh, prop_style style);
/* A block about its middle, at most SURROUNDINGS_TOWER_M across; high detail only. */
void surroundings_tower(mesh_builder *mesh, prop_style style, int32_t storeys);
#define SURROUNDINGS_TOWER_M 26

#endif
