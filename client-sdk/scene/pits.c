/* The pit lane's tarmac, paint and wall. The survey has moved the barrier out round it. */
#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/world.h"
#include "common/math/fixed.h"

#define TARMAC CHICANE_RGB(108, 111, 122)
#define LIFT_M_Q8 2 /* Clear of the kerb that a ramp crosses. */
#define LINE_M_Q16 (65536 / 5)

typedef struct {
    int inner, outer, top;
    bool walled;
} pit_rib;

static pit_rib add_rib(mesh_builder *mesh, const survey *land, const road_sample *at)
{
    const int sign = land->pit_side == ROAD_LEFT ? -1 : 1;
    const int32_t edge = at->edge_m_q8[land->pit_side], wall = at->barrier_m_q8[land->pit_side];
    const pit_span span = survey_pit_span(land, at);
    pit_rib rib = {.walled = span.inner_m_q8 >= wall};
    int32_t inner = rib.walled ? wall : fixed_max(span.inner_m_q8, edge);
    rib.top = rib.inner = mesh_world_point(mesh, survey_beside(at, sign * inner, LIFT_M_Q8));
    rib.outer = mesh_world_point(
        mesh, survey_beside(at, sign * fixed_max(span.outer_m_q8, edge), LIFT_M_Q8));
    if (rib.walled)
        rib.top = mesh_world_point(mesh, survey_beside(at, sign * wall, RIBBON_WALL_HEIGHT_M_Q8));
    return rib;
}

/* A line across a strip, if it falls in this chunk. */
static void add_line(mesh_builder *mesh, const chunk_site *site, int32_t into_m_q16,
                     int32_t middle_m_q16, int32_t thickness_m_q16, uint32_t colour)
{
    const track_road *road = site->land->road;
    int32_t at_m_q16 = road_advance(road, road->pit.entry_m_q16, into_m_q16);
    if (at_m_q16 / road->spacing_m_q16 / CHUNK_SAMPLES == site->index)
        ribbon_paint(mesh, site, at_m_q16, road_advance(road, at_m_q16, thickness_m_q16),
                     middle_m_q16 - PIT_STRIP_M_Q16 / 2, middle_m_q16 + PIT_STRIP_M_Q16 / 2,
                     colour);
}

static void add_lines(mesh_builder *mesh, const chunk_site *site)
{
    const pit_lane *lane = &site->land->road->pit;
    add_line(mesh, site, lane->limit_m_q16, lane->lane_offset_m_q16, 4 * LINE_M_Q16, PALETTE_WHITE);
    add_line(mesh, site, lane->merge_m_q16, lane->lane_offset_m_q16, 4 * LINE_M_Q16, PALETTE_WHITE);
    /* On a short lane boxes overlap, and only a car's length is marked. */
    int32_t stride = fixed_max(5 * 65536 / lane->box_pitch_m_q16, 1);
    for (int32_t box = 0; box <= PIT_BOXES; box += stride)
        add_line(mesh, site, lane->first_box_m_q16 + box * lane->box_pitch_m_q16 - 5 * 65536 / 2,
                 lane->box_offset_m_q16, LINE_M_Q16, PALETTE_YELLOW);
}

void pits_build(mesh_builder *mesh, const chunk_site *site, uint32_t step)
{
    const survey *land = site->land;
    const road_sample *samples = land->road->samples;
    const uint32_t end = survey_end_sample(land, site->index);
    bool has_rib = false;
    pit_rib last = {0};
    for (uint32_t i = survey_first_sample(site->index); i < end + step; i += step) {
        const road_sample *at = &samples[i < end ? i : end];
        if (!survey_pit_span(land, at).outer_m_q8) {
            has_rib = false;
            continue;
        }
        pit_rib rib = add_rib(mesh, land, at);
        if (has_rib)
            mesh_quad(mesh, last.inner, last.outer, rib.outer, rib.inner,
                      MESH_MARK | MESH_TWO_SIDED | TARMAC);
        if (has_rib && last.walled && rib.walled)
            mesh_quad(mesh, last.inner, last.top, rib.top, rib.inner,
                      MESH_TWO_SIDED | ((i - 1) / (step > 4 ? step : 4) & 1 ? PALETTE_CONCRETE
                                                                            : PALETTE_YELLOW));
        last = rib;
        has_rib = true;
    }
    if (site->level == LEVEL_NEAR)
        add_lines(mesh, site);
}
