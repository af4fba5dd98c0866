/* Models of what stands round a track. Each is built where the mesh's model is placed, and faces
 * lower z. `fine` is for high detail, and `close` adds what shows only from nearby. */
#ifndef CLIENT_SDK_SCENE_PROPS_H
#define CLIENT_SDK_SCENE_PROPS_H

#include "client-sdk/scene/mesh.h"

typedef struct {
    bool fine, close;
    uint32_t variety; /* Any number: it picks colours and shapes. */
} prop_style;

#define PROP_BUILDING_HALF_MM 14000
#define PROP_BUILDING_DEPTH_MM 12000

/* What lies under the ground holds a prop up on a bank; without a depth buffer it would show. */
static inline int32_t prop_footing_mm(prop_style style)
{
    return style.fine ? -6000 : 0;
}

void prop_stand(mesh_builder *mesh, prop_style style);
void prop_pits(mesh_builder *mesh, prop_style style);
void prop_hoarding(mesh_builder *mesh, prop_style style);
/* `fifties` is the distance to the corner, 1 to 3. */
void prop_braking_board(mesh_builder *mesh, prop_style style, int fifties);
/* Points to the right, or with a `direction` of -1 to the left. */
void prop_chevrons(mesh_builder *mesh, prop_style style, int direction);
void prop_flagpole(mesh_builder *mesh, prop_style style);
/* These span the road, between legs at two offsets. */
void prop_gantry(mesh_builder *mesh, prop_style style, int32_t left_mm, int32_t right_mm);
void prop_bridge(mesh_builder *mesh, prop_style style, int32_t left_mm, int32_t right_mm);

#endif
