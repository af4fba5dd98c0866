#include "client-sdk/scene/car_shapes.h"

/* Six points, or four without the waist, clockwise from behind. */
static int section_ring(mesh_builder *mesh, const car_section *at, int mirror, bool waist)
{
    int first = mesh->vertex_count, step = waist ? 1 : 2;
    for (int i = 0; i < 3; i += step)
        mesh_point(mesh, mirror * at->x - at->half_width[i], at->y[i], at->z);
    for (int i = 2; i >= 0; i -= step)
        mesh_point(mesh, mirror * at->x + at->half_width[i], at->y[i], at->z);
    return first;
}

void car_loft(mesh_builder *mesh, const car_section *sections, int count, int mirror, uint32_t nose,
              uint32_t tail)
{
    bool waist = sections->half_width[1] != 0;
    int sides = waist ? 6 : 4, ring = section_ring(mesh, sections, mirror, waist);
    mesh_cap(mesh, ring, sides, false, nose);
    for (const car_section *at = sections; at < sections + count - 1; at++) {
        int next = section_ring(mesh, at + 1, mirror, waist);
        for (int i = 0; i < sides - 1; i++) {
            uint32_t style = i == 0 || i == sides - 2 ? at->side
                             : i == sides / 2 - 1     ? at->top
                                                      : at->shoulder;
            mesh_quad(mesh, ring + i, ring + i + 1, next + i + 1, next + i, style);
        }
        ring = next;
    }
    mesh_cap(mesh, ring, sides, true, tail);
}

void car_blade(mesh_builder *mesh, int32_t half_span, int32_t front_y, int32_t front_z,
               int32_t back_y, int32_t back_z, uint32_t top, uint32_t underside)
{
    int first = mesh_point(mesh, -half_span, front_y, front_z);
    mesh_point(mesh, half_span, front_y, front_z);
    mesh_point(mesh, half_span, back_y, back_z);
    mesh_point(mesh, -half_span, back_y, back_z);
    mesh_cap(mesh, first, 4, true, top);
    mesh_cap(mesh, first, 4, false, underside);
}

void car_fin(mesh_builder *mesh, int32_t x, const int16_t corners[4][2], uint32_t style)
{
    int first = mesh->vertex_count;
    for (int i = 0; i < 4; i++)
        mesh_point(mesh, x, corners[i][0], corners[i][1]);
    mesh_cap(mesh, first, 4, true, style | MESH_TWO_SIDED);
}
