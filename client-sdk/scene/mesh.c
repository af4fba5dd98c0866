#include "client-sdk/scene/mesh.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"
#include <chicane/canvas.h>

#define DARKEST_Q8 140
#define SHADE_STEP_Q8 18

uint32_t colour_scaled(uint32_t style, int32_t light_q8)
{
    uint32_t scaled = style & 0xFF000000U;
    for (int shift = 0; shift < 24; shift += 8)
        scaled |= (uint32_t)fixed_min((int32_t)(style >> shift & 255) * light_q8 >> 8, 255)
                  << shift;
    return scaled;
}

uint32_t colour_between(uint32_t from, uint32_t to, uint32_t part_q8)
{
    uint32_t rest_q8 = 256 - part_q8;
    return (((from & 0xFF00FF) * rest_q8 + (to & 0xFF00FF) * part_q8) >> 8 & 0xFF00FF) |
           (((from & 0xFF00) * rest_q8 + (to & 0xFF00) * part_q8) >> 8 & 0xFF00);
}

int32_t mesh_shade_light_q8(int shade)
{
    return DARKEST_Q8 + shade * SHADE_STEP_Q8;
}

void mesh_begin(mesh_builder *mesh, int unit_shift, chicane_vec3 origin_m_q16)
{
    mesh->vertex_count = mesh->face_count = 0;
    mesh->unit_shift = unit_shift;
    mesh->origin_m_q16 = origin_m_q16;
    mesh_place(mesh, origin_m_q16, 0, 256);
}

chicane_mesh mesh_finish(const mesh_builder *mesh)
{
    return (chicane_mesh){mesh->vertices, mesh->faces,
                          (uint16_t)fixed_min(mesh->vertex_count, mesh->vertex_limit),
                          (uint16_t)mesh->face_count, (uint8_t)mesh->unit_shift};
}

static inline chicane_vec3 in_units(const mesh_builder *mesh, chicane_vec3 at_m_q16)
{
    int shift = 16 - mesh->unit_shift;
    return (chicane_vec3){(at_m_q16.x - mesh->origin_m_q16.x) >> shift,
                          (at_m_q16.y - mesh->origin_m_q16.y) >> shift,
                          (at_m_q16.z - mesh->origin_m_q16.z) >> shift};
}

void mesh_place(mesh_builder *mesh, chicane_vec3 at_m_q16, uint16_t yaw, int32_t size_q8)
{
    mesh->place = in_units(mesh, at_m_q16);
    mesh->rise_q16 = (size_q8 << (8 + mesh->unit_shift)) / 1000;
    mesh->cos_q16 = fixed_mul_q16(angle_cos_q16(yaw), mesh->rise_q16);
    mesh->sin_q16 = fixed_mul_q16(angle_sin_q16(yaw), mesh->rise_q16);
}

int mesh_vertex(mesh_builder *mesh, int32_t x, int32_t y, int32_t z)
{
    int index = mesh->vertex_count++;
    if (index < mesh->vertex_limit)
        mesh->vertices[index] = (chicane_vertex){(int16_t)x, (int16_t)y, (int16_t)z, 0};
    return index;
}

int mesh_world_point(mesh_builder *mesh, chicane_vec3 at_m_q16)
{
    chicane_vec3 at = in_units(mesh, at_m_q16);
    return mesh_vertex(mesh, at.x, at.y, at.z);
}

int mesh_point(mesh_builder *mesh, int32_t x_mm, int32_t y_mm, int32_t z_mm)
{
    return mesh_vertex(
        mesh, mesh->place.x + ((x_mm * mesh->cos_q16 + z_mm * mesh->sin_q16 + 32768) >> 16),
        mesh->place.y + ((y_mm * mesh->rise_q16 + 32768) >> 16),
        mesh->place.z + ((z_mm * mesh->cos_q16 - x_mm * mesh->sin_q16 + 32768) >> 16));
}

int mesh_ring(mesh_builder *mesh, int sides, int32_t x_mm, int32_t y_mm, int32_t z_mm,
              int32_t radius_mm, uint16_t twist)
{
    int first = mesh->vertex_count, step = 65536 / sides;
    for (int side = 0; side < sides; side++) {
        uint16_t angle = (uint16_t)(twist + side * step);
        mesh_point(mesh, x_mm + fixed_mul_q16(angle_sin_q16(angle), radius_mm), y_mm,
                   z_mm + fixed_mul_q16(angle_cos_q16(angle), radius_mm));
    }
    return first;
}

static int32_t light_on_q8(const mesh_builder *mesh, int a, int b, int c, int d)
{
    const chicane_vertex *at = mesh->vertices;
    int32_t ux = at[c].x - at[a].x, uy = at[c].y - at[a].y, uz = at[c].z - at[a].z;
    int32_t vx = at[d].x - at[b].x, vy = at[d].y - at[b].y, vz = at[d].z - at[b].z;
    int32_t x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    while ((fixed_abs(x) | fixed_abs(y) | fixed_abs(z)) >> 20) {
        x >>= 4;
        y >>= 4;
        z >>= 4;
    }
    /* Within 8% of the length, which is near enough for a shade. */
    int32_t longest = fixed_max(fixed_abs(x), fixed_max(fixed_abs(y), fixed_abs(z)));
    int32_t length = 1 + longest + (fixed_abs(x) + fixed_abs(y) + fixed_abs(z) - longest) * 5 / 16;
    if (mesh->overhead_light)
        return 196 + (66 * y - 8 * fixed_abs(z)) / length;
    return 184 + (36 * y + fixed_max(-52 * x + 52 * y - 40 * z, -20 * length)) / length;
}

void mesh_quad(mesh_builder *mesh, int a, int b, int c, int d, uint32_t style)
{
    if (mesh->vertex_count > mesh->vertex_limit || mesh->face_count == mesh->face_limit ||
        style & MESH_NO_FACE)
        return;
    if (style & MESH_LIT) {
        int32_t light_q8 = light_on_q8(mesh, a, b, c, d);
        int32_t shade = fixed_clamp((light_q8 - DARKEST_Q8) / SHADE_STEP_Q8, 0, MESH_SHADES - 1);
        style &= ~MESH_LIT;
        style =
            style & CHICANE_FACE_PAINTED ? style + (uint32_t)shade : colour_scaled(style, light_q8);
    }
    mesh->faces[mesh->face_count++] =
        (chicane_face){{(uint16_t)a, (uint16_t)b, (uint16_t)c, (uint16_t)d}, style};
}

void mesh_tube(mesh_builder *mesh, int first, int second, int sides, uint32_t style)
{
    for (int side = 0, last = sides - 1; side < sides; last = side++)
        mesh_quad(mesh, first + last, first + side, second + side, second + last, style);
}

void mesh_cone(mesh_builder *mesh, int ring, int tip, int sides, uint32_t style)
{
    for (int side = 0, last = sides - 1; side < sides; last = side++)
        mesh_quad(mesh, ring + last, ring + side, tip, tip, style);
}

void mesh_cap(mesh_builder *mesh, int ring, int sides, bool clockwise, uint32_t style)
{
    for (int low = ring, high = ring + sides - 1; high - low >= 2; low++, high--) {
        if (clockwise)
            mesh_quad(mesh, high, low, low + 1, high - 1, style);
        else
            mesh_quad(mesh, low, high, high - 1, low + 1, style);
    }
}

int mesh_rectangle(mesh_builder *mesh, const mesh_extent *extent, int32_t y_mm)
{
    int first = mesh_point(mesh, extent->left, y_mm, extent->back);
    mesh_point(mesh, extent->left, y_mm, extent->front);
    mesh_point(mesh, extent->right, y_mm, extent->front);
    mesh_point(mesh, extent->right, y_mm, extent->back);
    return first;
}

void mesh_box(mesh_builder *mesh, mesh_extent extent, uint32_t style)
{
    int bottom = mesh_rectangle(mesh, &extent, extent.bottom);
    int top = mesh_rectangle(mesh, &extent, extent.top);
    mesh_tube(mesh, bottom, top, 4, style);
    mesh_cap(mesh, top, 4, true, style);
    if (extent.bottom > 0)
        mesh_cap(mesh, bottom, 4, false, style);
}

void mesh_panel(mesh_builder *mesh, int32_t left_mm, int32_t right_mm, int32_t bottom_mm,
                int32_t top_mm, int32_t z_mm, uint32_t style)
{
    int first = mesh_point(mesh, left_mm, bottom_mm, z_mm);
    mesh_point(mesh, left_mm, top_mm, z_mm);
    mesh_point(mesh, right_mm, top_mm, z_mm);
    mesh_point(mesh, right_mm, bottom_mm, z_mm);
    mesh_quad(mesh, first, first + 1, first + 2, first + 3, style);
}

/* A bar from one point to another, which overshoots both by half its thickness. */
static void stroke(mesh_builder *mesh, const int32_t from_mm[2], const int32_t to_mm[2],
                   int32_t z_mm, int32_t half_mm, uint32_t style)
{
    int32_t x = to_mm[0] - from_mm[0], y = to_mm[1] - from_mm[1];
    int32_t length = fixed_max(fixed_length(x, y), 1);
    int32_t ax = x * half_mm / length, ay = y * half_mm / length;
    int32_t ox = x && y ? ax / 3 : ax, oy = x && y ? ay / 3 : ay;
    int first = mesh_point(mesh, from_mm[0] - ox - ay, from_mm[1] - oy + ax, z_mm);
    mesh_point(mesh, to_mm[0] + ox - ay, to_mm[1] + oy + ax, z_mm);
    mesh_point(mesh, to_mm[0] + ox + ay, to_mm[1] + oy - ax, z_mm);
    mesh_point(mesh, from_mm[0] - ox + ay, from_mm[1] - oy - ax, z_mm);
    mesh_quad(mesh, first, first + 1, first + 2, first + 3, style);
}

void mesh_text(mesh_builder *mesh, const char *text, int32_t x_mm, int32_t y_mm, int32_t z_mm,
               int32_t pixel_mm, uint32_t style)
{
    x_mm -= ((chicane_text_width(text) - 1) * pixel_mm) / 2;
    for (; *text; x_mm += chicane_glyph_advance(*text++) * pixel_mm) {
        chicane_glyph_point points[CHICANE_GLYPH_POINTS];
        unsigned count = chicane_glyph_strokes(*text, points);
        int32_t from_mm[2] = {0, 0};
        for (const chicane_glyph_point *at = points; at < points + count; at++) {
            if (at->pen == CHICANE_PEN_BEND)
                continue;
            int32_t to_mm[2] = {x_mm + at->x * pixel_mm, y_mm + (3 - at->y) * pixel_mm};
            if (at->pen == CHICANE_PEN_LINE)
                stroke(mesh, from_mm, to_mm, z_mm, pixel_mm * 9 / 16, style);
            from_mm[0] = to_mm[0];
            from_mm[1] = to_mm[1];
        }
    }
}
