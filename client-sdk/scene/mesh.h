/* Building meshes. A builder that runs out of room drops the faces that do not fit. */
#ifndef CLIENT_SDK_SCENE_MESH_H
#define CLIENT_SDK_SCENE_MESH_H

#include <chicane/scene.h>

#define MESH_GROUND ((uint32_t)CHICANE_LAYER_GROUND << 24)
#define MESH_MARK ((uint32_t)CHICANE_LAYER_MARK << 24)
#define MESH_SHADOW ((uint32_t)CHICANE_LAYER_SHADOW << 24)
#define MESH_TWO_SIDED CHICANE_FACE_TWO_SIDED
/* For the builder only: shade the colour by the way the face turns. */
#define MESH_LIT 0x80000000U
#define MESH_NO_FACE 0x40000000U

/* A lit, painted face takes one of this many paints, from dark to light. */
#define MESH_SHADES 8

typedef struct {
    chicane_vertex *vertices;
    chicane_face *faces;
    int vertex_count, vertex_limit, face_count, face_limit;
    int unit_shift;
    bool overhead_light; /* For what turns, and so cannot be lit from one side. */
    chicane_vec3 origin_m_q16;

    /* From a model's millimetres to vertex units: see mesh_place. */
    chicane_vec3 place;
    int32_t cos_q16, sin_q16, rise_q16;
} mesh_builder;

typedef struct {
    int32_t left, right, bottom, top, back, front; /* In a model's millimetres. */
} mesh_extent;

/* Starts a mesh in the builder's arrays, with a model placed at its origin. */
void mesh_begin(mesh_builder *mesh, int unit_shift, chicane_vec3 origin_m_q16);
chicane_mesh mesh_finish(const mesh_builder *mesh);
/* Puts the model's origin at a point of the world, with its z along `yaw`. 256 is life size. */
void mesh_place(mesh_builder *mesh, chicane_vec3 at_m_q16, uint16_t yaw, int32_t size_q8);

/* Each returns the index of the first vertex that it adds. */
int mesh_vertex(mesh_builder *mesh, int32_t x, int32_t y, int32_t z);
int mesh_world_point(mesh_builder *mesh, chicane_vec3 at_m_q16);
int mesh_point(mesh_builder *mesh, int32_t x_mm, int32_t y_mm, int32_t z_mm);
/* A level ring, clockwise from above. */
int mesh_ring(mesh_builder *mesh, int sides, int32_t x_mm, int32_t y_mm, int32_t z_mm,
              int32_t radius_mm, uint16_t twist);
/* The same for the four corners of an extent's ground plan, from the left of its back. */
int mesh_rectangle(mesh_builder *mesh, const mesh_extent *extent, int32_t y_mm);

void mesh_quad(mesh_builder *mesh, int a, int b, int c, int d, uint32_t style);
/* Joins two rings, which run clockwise as seen from beyond the second. */
void mesh_tube(mesh_builder *mesh, int first, int second, int sides, uint32_t style);
/* Joins a ring to a point, from which it runs clockwise. */
void mesh_cone(mesh_builder *mesh, int ring, int tip, int sides, uint32_t style);
/* Closes a ring, on the side from which it runs clockwise or on the other. */
void mesh_cap(mesh_builder *mesh, int ring, int sides, bool clockwise, uint32_t style);
/* It has no bottom unless it is off the ground. */
void mesh_box(mesh_builder *mesh, mesh_extent extent, uint32_t style);
/* An upright rectangle at `z_mm`, seen from lower z. */
void mesh_panel(mesh_builder *mesh, int32_t left_mm, int32_t right_mm, int32_t bottom_mm,
                int32_t top_mm, int32_t z_mm, uint32_t style);
/* Lettering, centred on a point and seen likewise. */
void mesh_text(mesh_builder *mesh, const char *text, int32_t x_mm, int32_t y_mm, int32_t z_mm,
               int32_t pixel_mm, uint32_t style);

/* Scales the colour, by 256ths, and keeps the flags. */
uint32_t colour_scaled(uint32_t style, int32_t light_q8);
uint32_t colour_between(uint32_t from, uint32_t to, uint32_t part_q8);
/* The light that a paint's shade stands for. */
int32_t mesh_shade_light_q8(int shade);

#endif
