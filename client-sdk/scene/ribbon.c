#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/world.h"
#include "common/math/fixed.h"

#define LINE_M_Q8 56
#define WALL_THICKNESS_M_Q8 80
#define CORNER_BEND 2200 /* 12 degrees in a chunk. */

static const uint32_t tarmac[2] = {CHICANE_RGB(92, 95, 106), CHICANE_RGB(87, 90, 101)};

/* The vertices of one rib on one side, from the middle of the road outwards. */
typedef struct {
    int line, edge, kerb, verge, foot, top, back, bank;
    bool sheer; /* The bank has no room to slope. */
    bool open;  /* The barrier here would stand across another stretch of road. */
} rib_side;

bool ribbon_is_outside(const survey *land, int index, road_side side)
{
    int32_t sign = side == ROAD_LEFT ? 1 : -1;
    return sign * survey_chunk(land, index)->bend > CORNER_BEND ||
           sign * survey_chunk(land, index - 1)->bend > CORNER_BEND;
}

static bool has_kerb(const chunk_site *site, road_side side)
{
    const road_sample *samples = site->land->road->samples;
    uint32_t end = survey_end_sample(site->land, site->index);
    bool found = false;
    for (uint32_t i = survey_first_sample(site->index); i < end; i += 2)
        found |= samples[i].kerb[side];
    return found;
}

/* Samples from one rib to the next. */
static uint32_t rib_step(const chunk_site *site)
{
    const survey *land = site->land;
    const road_sample *samples = land->road->samples;
    uint32_t first = survey_first_sample(site->index), end = survey_end_sample(land, site->index);
    if (land->fine)
        return site->level == LEVEL_NEAR ? 1 : site->level == LEVEL_MIDDLE ? 2 : 4;
    uint16_t halfway = samples[(first + end) / 2].heading;
    int32_t turning = fixed_abs((int16_t)(halfway - samples[first].heading)) +
                      fixed_abs((int16_t)(samples[end].heading - halfway));
    return (turning > (site->level == LEVEL_NEAR ? 3000 : 4500) ? 2U : 4U) << site->level;
}

int32_t ribbon_bank_drop_m_q8(const survey *land, const road_sample *at)
{
    if (land->fine)
        return RIBBON_BANK_M * 256 / 3;
    return land->hilly ? fixed_clamp((at->y_m_q16 >> 8) - land->low_y_m * 256, 0, 120 * 256) : 0;
}

/* A bank stops short of a road that it would bury, and over one it is the side of a bridge. */
static void add_bank(mesh_builder *mesh, const chunk_site *site, const road_sample *at, int sign,
                     int32_t barrier_m_q8, rib_side *rib)
{
    bool fine = site->land->fine;
    int32_t width_m_q8 = RIBBON_BANK_M * 256, drop_m_q8 = ribbon_bank_drop_m_q8(site->land, at);
    int32_t inward_per_m_q16 = sign * at->curvature_per_m_q16;
    if (inward_per_m_q16 > 0 && !fine)
        width_m_q8 = fixed_clamp((1 << 24) / inward_per_m_q16 - barrier_m_q8, 0, width_m_q8);
    int32_t step_m_q8 = fine ? 3 * 256 : 13 * 256;
    for (int32_t out_m_q8 = 0; site->strangers.count && out_m_q8 <= width_m_q8;
         out_m_q8 += step_m_q8) {
        chicane_vec3 spot = survey_beside(at, sign * (barrier_m_q8 + out_m_q8), -out_m_q8 / 3);
        clearance room = survey_clearance(site->land, &site->strangers, spot, 3);
        if (room.beyond_m_q4 >= 3 * 16 || (fine && room.y_m_q16 > spot.y + 65536))
            continue;
        width_m_q8 = fixed_max(out_m_q8 - step_m_q8, 0);
        if (out_m_q8 == 0 && room.beyond_m_q4 < 0)
            drop_m_q8 = 256;
    }
    rib->sheer = fine && width_m_q8 < step_m_q8;
    rib->bank =
        mesh_world_point(mesh, survey_beside(at, sign * (barrier_m_q8 + width_m_q8), -drop_m_q8));
}

static rib_side add_rib_side(mesh_builder *mesh, const chunk_site *site, const road_sample *at,
                             road_side side, bool kerbed, int32_t barrier)
{
    bool fine = site->land->fine;
    int sign = side == ROAD_LEFT ? -1 : 1;
    int32_t edge = at->edge_m_q8[side];
    chicane_vec3 foot = survey_beside(at, sign * barrier, 0);
    rib_side rib;
    rib.line = rib.kerb = rib.edge = mesh_world_point(mesh, survey_beside(at, sign * edge, 0));
    if (fine || (site->level == LEVEL_NEAR && !kerbed))
        rib.line = mesh_world_point(mesh, survey_beside(at, sign * (edge - LINE_M_Q8), 0));
    if (fine || kerbed)
        rib.kerb = mesh_world_point(
            mesh, survey_beside(at, sign * fixed_min(edge + ROAD_KERB_M_Q8, barrier), 0));
    rib.verge = rib.kerb;
    if (fine)
        rib.verge = mesh_world_point(
            mesh, survey_beside(at, sign * fixed_min(edge + 3 * ROAD_KERB_M_Q8, barrier), 0));
    rib.foot = mesh_world_point(mesh, foot);
    rib.back = rib.top =
        mesh_world_point(mesh, survey_beside(at, sign * barrier, RIBBON_WALL_HEIGHT_M_Q8));
    if (fine)
        rib.back = mesh_world_point(mesh, survey_beside(at, sign * (barrier + WALL_THICKNESS_M_Q8),
                                                        RIBBON_WALL_HEIGHT_M_Q8));
    rib.bank = rib.foot;
    rib.sheer = rib.open = false;
    if (fine || site->land->hilly)
        add_bank(mesh, site, at, sign, barrier, &rib);
    if (fine && site->strangers.count) {
        clearance room = survey_clearance(site->land, &site->strangers, foot, 0);
        rib.open = room.beyond_m_q4 < -24 && fixed_abs(room.y_m_q16 - foot.y) < 3 * 65536;
    }
    return rib;
}

/* A strip between two ribs, given from the inside outwards, and facing up or in. */
static void strip(mesh_builder *mesh, road_side side, int inner, int outer, int next_inner,
                  int next_outer, uint32_t style)
{
    if (inner == outer)
        return;
    if (side == ROAD_LEFT)
        mesh_quad(mesh, inner, outer, next_outer, next_inner, style);
    else
        mesh_quad(mesh, outer, inner, next_inner, next_outer, style);
}

static uint32_t wall_colour(const chunk_site *site, bool outside, uint32_t band)
{
    if (site->index < 4 || site->index >= site->land->chunk_count - 5)
        return band & 1 ? PALETTE_WHITE : PALETTE_BLUE;
    if (outside)
        return band & 1 ? PALETTE_WHITE : PALETTE_RED;
    return band & 1 ? CHICANE_RGB(206, 212, 222) : CHICANE_RGB(176, 184, 198);
}

/* The stretch between two ribs. */
typedef struct {
    const road_sample *at;
    uint32_t stripe, band; /* They count ribs, and stretches of 8 m or more. */
    int32_t light_q8;      /* Slopes facing the sun are brighter, which shows the hills. */
} stretch;

static void add_side(mesh_builder *mesh, const chunk_site *site, const stretch *part,
                     road_side side, bool outside, const rib_side *a, const rib_side *b)
{
    bool fine = site->land->fine;
    uint32_t ground = MESH_GROUND | (fine ? MESH_TWO_SIDED : 0), paved = fine ? MESH_MARK : ground;
    const land_colours *colours = &palette_lands[site->land->scenery];
    uint32_t verge = ground | colour_scaled(colours->verge[part->band & 1], part->light_q8);
    uint32_t kerb = paved | (part->stripe & 1 ? PALETTE_WHITE : PALETTE_RED);
    strip(mesh, side, a->line, a->edge, b->line, b->edge, paved | PALETTE_WHITE);
    strip(mesh, side, a->edge, a->kerb, b->edge, b->kerb, part->at->kerb[side] ? kerb : verge);
    strip(mesh, side, a->kerb, a->verge, b->kerb, b->verge, verge);
    strip(mesh, side, a->verge, a->foot, b->verge, b->foot,
          fine && outside ? ground | colours->trap[part->band & 1] : verge);
    if (a->open || b->open)
        return;
    /* The sun is in the south-west, and this wall faces across the road. */
    int32_t facing_q14 = (part->at->rib_x_q14 + part->at->rib_z_q14) * (side ? 1 : -1);
    uint32_t wall = wall_colour(site, outside, outside && !fine ? part->stripe : part->band);
    strip(mesh, side, a->foot, a->top, b->foot, b->top,
          MESH_TWO_SIDED | colour_scaled(wall, 216 + (facing_q14 * 26 >> 14)));
    strip(mesh, side, a->top, a->back, b->top, b->back, wall);
    strip(mesh, side, a->foot, a->bank, b->foot, b->bank,
          ground |
              colour_scaled(a->sheer || b->sheer ? CHICANE_RGB(150, 154, 164) : colours->ground,
                            part->light_q8 - (part->band & 1 ? 6 : 0)));
}

void ribbon_paint(mesh_builder *mesh, const chunk_site *site, int32_t from_m_q16, int32_t to_m_q16,
                  int32_t left_m_q16, int32_t right_m_q16, uint32_t colour)
{
    int first = mesh->vertex_count;
    for (int corner = 0; corner < 4; corner++) {
        road_point at = road_point_at(site->land->road, (corner + 1) & 2 ? to_m_q16 : from_m_q16,
                                      corner & 2 ? right_m_q16 : left_m_q16);
        mesh_world_point(mesh, (chicane_vec3){at.x_m_q16, at.y_m_q16 + 1024, at.z_m_q16});
    }
    mesh_quad(mesh, first, first + 1, first + 2, first + 3, MESH_MARK | colour);
}

static void add_start_line(mesh_builder *mesh, const chunk_site *site)
{
    const road_sample *at = site->land->road->samples;
    int32_t left_m_q16 = -at->edge_m_q8[ROAD_LEFT] * 256;
    int32_t columns = site->land->fine ? 20 : 8, rows = site->land->fine ? 3 : 2;
    int32_t side_m_q16 = (at->edge_m_q8[ROAD_RIGHT] * 256 - left_m_q16) / columns;
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = row & 1; column < columns; column += 2)
            ribbon_paint(mesh, site, row * side_m_q16, (row + 1) * side_m_q16,
                         left_m_q16 + column * side_m_q16, left_m_q16 + (column + 1) * side_m_q16,
                         PALETTE_WHITE);
    }
}

static void add_grid(mesh_builder *mesh, const chunk_site *site)
{
    const int32_t metre = 65536, line = metre / 6, half = metre * 5 / 4;
    for (uint32_t slot = 0; slot < ROAD_GRID_SLOTS; slot++) {
        road_place place = road_grid_place(site->land->road, slot);
        if (place.sample / CHUNK_SAMPLES != site->index)
            continue;
        int32_t front = place.distance_m_q16 + 3 * metre, middle = place.offset_m_q16;
        ribbon_paint(mesh, site, front, front + line, middle - half, middle + half, PALETTE_WHITE);
        ribbon_paint(mesh, site, front - metre, front, middle - half, middle - half + line,
                     PALETTE_WHITE);
        ribbon_paint(mesh, site, front - metre, front, middle + half - line, middle + half,
                     PALETTE_WHITE);
    }
}

void ribbon_build(mesh_builder *mesh, const chunk_site *site)
{
    const survey *land = site->land;
    const road_sample *samples = land->road->samples;
    uint32_t step = rib_step(site), end = survey_end_sample(land, site->index);
    uint32_t i = survey_first_sample(site->index);
    bool kerbed[2], outside[2];
    rib_side ribs[2];
    for (road_side side = ROAD_LEFT; side <= ROAD_RIGHT; side++) {
        kerbed[side] = site->level != LEVEL_FAR && has_kerb(site, side);
        outside[side] = ribbon_is_outside(land, site->index, side);
        ribs[side] = add_rib_side(mesh, site, &samples[i], side, kerbed[side],
                                  survey_barrier_m_q8(land, &samples[i], side));
    }
    for (; i < end; i += step) {
        const road_sample *at = &samples[i], *reached = &samples[i + step < end ? i + step : end];
        const road_sample *next = reached;
        /* The GTE rounds each mesh's place on its own, so chunks overlap to hide the join. */
        road_sample beyond;
        if (!land->fine && i + step >= end) {
            beyond = *next;
            beyond.x_m_q16 += next->forward_x_q14;
            beyond.y_m_q16 += next->slope_q14;
            beyond.z_m_q16 += next->forward_z_q14;
            next = &beyond;
        }
        stretch part = {at, i / step, i / (step > 4 ? step : 4),
                        256 + (at->slope_q14 * (at->forward_x_q14 + at->forward_z_q14) >> 21)};
        int lines[2] = {ribs[ROAD_LEFT].line, ribs[ROAD_RIGHT].line};
        for (road_side side = ROAD_LEFT; side <= ROAD_RIGHT; side++) {
            rib_side ahead = add_rib_side(mesh, site, next, side, kerbed[side],
                                          survey_barrier_m_q8(land, reached, side));
            add_side(mesh, site, &part, side, outside[side], &ribs[side], &ahead);
            ribs[side] = ahead;
        }
        mesh_quad(mesh, lines[ROAD_LEFT], ribs[ROAD_LEFT].line, ribs[ROAD_RIGHT].line,
                  lines[ROAD_RIGHT],
                  (land->fine ? MESH_MARK | MESH_TWO_SIDED : MESH_GROUND) |
                      colour_scaled(tarmac[part.band & 1], part.light_q8));
    }
    if (land->has_pits)
        pits_build(mesh, site, step);
    if (site->index == 0 && site->level <= (land->fine ? LEVEL_MIDDLE : LEVEL_NEAR))
        add_start_line(mesh, site);
    if (land->fine && site->level == LEVEL_NEAR && site->index >= land->chunk_count - 6)
        add_grid(mesh, site);
}
