/* Decides what stands beside each chunk. The choices depend only on the course and its scenery, so
 * that every level of detail, and every player, sees the same. */
#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/surroundings.h"
#include "client-sdk/scene/world.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"
#include "common/math/random.h"

#define STRAIGHT_BEND 1100 /* 6 degrees in a chunk. */
#define SLOW_CORNER_BEND 5500

static prop_style style_of(const chunk_site *site, uint32_t variety)
{
    detail_level close = site->land->fine ? LEVEL_MIDDLE : LEVEL_NEAR;
    return (prop_style){site->land->fine, site->level <= close, variety};
}

static int sign_of(road_side side)
{
    return side == ROAD_LEFT ? -1 : 1;
}

static chicane_vec3 behind_barrier(const chunk_site *site, const road_sample *at, road_side side,
                                   int32_t out_m)
{
    return survey_beside(
        at, sign_of(side) * (survey_barrier_m_q8(site->land, at, side) + out_m * 256), 0);
}

static bool is_clear(const chunk_site *site, chicane_vec3 spot, int32_t margin_m)
{
    /* Beside a straight, only another stretch of road can be in the way. */
    bool straight =
        !site->land->fine && fixed_abs(survey_chunk(site->land, site->index - 1)->bend) +
                                     fixed_abs(survey_chunk(site->land, site->index)->bend) +
                                     fixed_abs(survey_chunk(site->land, site->index + 1)->bend) <
                                 ANGLE_QUARTER_TURN / 2;
    const neighbours *roads = straight ? &site->strangers : &site->near;
    return survey_clearance(site->land, roads, spot, margin_m).beyond_m_q4 >= margin_m * 16;
}

/* Places the model behind a barrier, facing the traffic, if there is room for it. */
static bool place_sign(mesh_builder *mesh, const chunk_site *site, const road_sample *at,
                       road_side side, int32_t half_width_m, int32_t turn)
{
    chicane_vec3 spot = behind_barrier(site, at, side, half_width_m + 1);
    if (!is_clear(site, spot, half_width_m))
        return false;
    mesh_place(mesh, spot, (uint16_t)(at->heading + sign_of(side) * turn), 256);
    return true;
}

static bool place_building(mesh_builder *mesh, const chunk_site *site, const road_sample *at,
                           road_side side)
{
    chicane_vec3 front = behind_barrier(site, at, side, 4),
                 back = behind_barrier(site, at, side, 16);
    for (int corner = 0; corner < 4; corner++) {
        chicane_vec3 spot = corner & 1 ? back : front;
        int32_t along_m = (corner & 2 ? 1 : -1) * PROP_BUILDING_HALF_MM / 1000;
        spot.x += at->forward_x_q14 * 4 * along_m;
        spot.z += at->forward_z_q14 * 4 * along_m;
        if (!is_clear(site, spot, 1))
            return false;
    }
    mesh_place(mesh, front, (uint16_t)(at->heading + sign_of(side) * ANGLE_QUARTER_TURN), 256);
    return true;
}

static bool is_straight(const survey *land, int index)
{
    return fixed_abs(survey_chunk(land, index)->bend) < STRAIGHT_BEND;
}

/* The turn of a slow corner that starts at this chunk after a straight, or else 0. */
static int32_t corner_after_straight(const survey *land, int index)
{
    if (is_straight(land, index))
        return 0;
    for (int before = 1; before <= 5; before++) {
        if (!is_straight(land, index - before))
            return 0;
    }
    int32_t bend = survey_chunk(land, index)->bend, next = survey_chunk(land, index + 1)->bend;
    return fixed_abs(bend) + fixed_abs(next) > SLOW_CORNER_BEND ? bend : 0;
}

static void add_braking_boards(mesh_builder *mesh, const chunk_site *site, uint32_t samples)
{
    const track_road *road = site->land->road;
    int32_t per_50_m = (50 << 16) / road->spacing_m_q16;
    for (int ahead = 1; ahead <= 5; ahead++) {
        int32_t bend = corner_after_straight(site->land, site->index + ahead);
        for (int fifties = 1; bend && fifties <= 3; fifties++) {
            int32_t into = ahead * CHUNK_SAMPLES + CHUNK_SAMPLES / 4 - fifties * per_50_m;
            if (into < 0 || into >= (int32_t)samples)
                continue;
            const road_sample *at =
                &road->samples[survey_first_sample(site->index) + (uint32_t)into];
            if (place_sign(mesh, site, at, bend > 0 ? ROAD_LEFT : ROAD_RIGHT, 0, 0))
                prop_braking_board(mesh, style_of(site, 0), fifties);
        }
    }
}

static void add_span(mesh_builder *mesh, const chunk_site *site, const road_sample *at,
                     uint32_t variety)
{
    mesh_place(mesh, survey_beside(at, 0, 0), at->heading, 256);
    int32_t left_mm = -survey_barrier_m_q8(site->land, at, ROAD_LEFT) * 1000 / 256 - 800;
    int32_t right_mm = survey_barrier_m_q8(site->land, at, ROAD_RIGHT) * 1000 / 256 + 800;
    if (site->index == 0)
        prop_gantry(mesh, style_of(site, variety), left_mm, right_mm);
    else if (is_clear(site, behind_barrier(site, at, ROAD_LEFT, 2), 1) &&
             is_clear(site, behind_barrier(site, at, ROAD_RIGHT, 2), 1))
        prop_bridge(mesh, style_of(site, variety), left_mm, right_mm);
}

static void add_trees(mesh_builder *mesh, const chunk_site *site, const road_sample *first,
                      uint32_t samples, road_side side, uint32_t seed)
{
    bool fine = site->land->fine;
    /* Woods last for several chunks. */
    uint32_t wood = random_mix(site->land->seed + (uint32_t)(site->index / 5) * 2 + side);
    uint32_t count = fine ? wood % 4 : site->level == LEVEL_FAR ? wood & 1 : 1 + (wood & 1);
    if (!fine && site->land->scenery != SCENERY_COUNTRY)
        count = site->level != LEVEL_FAR;
    for (uint32_t tree = 0; tree < count; tree++) {
        const road_sample *at = first + random_below(&seed, samples);
        int32_t out_m = random_between(&seed, 6, fine ? 20 : 12);
        uint32_t variety = random_next(&seed);
        chicane_vec3 spot = behind_barrier(site, at, side, out_m);
        if (!is_clear(site, spot, 5))
            continue;
        spot.y -= fine ? 65536
                       : fixed_min(ribbon_bank_drop_m_q8(site->land, at) * out_m / RIBBON_BANK_M,
                                   3 * 256) *
                             256;
        mesh_place(mesh, spot, (uint16_t)(fine ? variety >> 16 : at->heading),
                   210 + (int32_t)(variety >> 8 & 127));
        surroundings_plant(mesh, style_of(site, variety), site->land->scenery,
                           (wood >> 8 & 3) + (variety >> 4 & 3) > 2);
    }
}

static void add_side(mesh_builder *mesh, const chunk_site *site, uint32_t samples, road_side side)
{
    const survey *land = site->land;
    const road_sample *first = &land->road->samples[survey_first_sample(site->index)];
    const road_sample *middle = first + samples / 2;
    uint32_t dice = random_mix(land->seed + (uint32_t)site->index * 2 + side);
    bool at_start = site->index < 3 || site->index >= land->chunk_count - 5;
    bool outside = ribbon_is_outside(land, site->index, side);
    bool detailed = land->fine && site->level != LEVEL_FAR;
    int32_t bend = survey_chunk(land, site->index)->bend;

    if (detailed && at_start && place_sign(mesh, site, first, side, 0, 0))
        prop_flagpole(mesh, style_of(site, dice >> 8));
    for (uint32_t i = 2; detailed && outside && fixed_abs(bend) > SLOW_CORNER_BEND && i < samples;
         i += 6) {
        if (place_sign(mesh, site, first + i, side, 1, ANGLE_QUARTER_TURN / 2))
            prop_chevrons(mesh, style_of(site, 0), -sign_of(side));
    }
    /* With no terrain, a building beside a high road would stand on air. */
    bool grounded = land->fine || ribbon_bank_drop_m_q8(land, middle) < 8 * 256;
    bool by_lane = land->has_pits && side == land->pit_side &&
                   survey_pit_span(land, middle).inner_m_q8 >= middle->barrier_m_q8[side];
    if (samples > 12 && (at_start || by_lane || (outside && grounded && dice % 4 == 0)) &&
        place_building(mesh, site, middle, side)) {
        prop_style style = style_of(site, at_start ? (uint32_t)site->index : dice >> 8);
        if (land->has_pits ? by_lane : at_start && side == ROAD_RIGHT) {
            prop_pits(mesh, style);
        } else {
            style.close = site->level <= (land->fine ? LEVEL_NEAR : LEVEL_MIDDLE);
            prop_stand(mesh, style);
        }
    } else if (dice % 6 == 1 && !outside && !at_start &&
               place_sign(mesh, site, middle, side, 4, ANGLE_QUARTER_TURN / 3)) {
        prop_hoarding(mesh, style_of(site, dice >> 8));
    } else if (land->scenery == SCENERY_CITY && !at_start && samples > 12 && grounded &&
               dice % 5 != 2 && (land->fine || site->level != LEVEL_FAR || dice & 64) &&
               place_building(mesh, site, middle, side)) {
        surroundings_terrace(mesh, style_of(site, dice >> 8));
    } else if (!at_start) {
        add_trees(mesh, site, first, samples, side, dice);
    }
}

static void add_pit_sign(mesh_builder *mesh, const chunk_site *site)
{
    const track_road *road = site->land->road;
    int32_t entry = road->pit.entry_m_q16 / road->spacing_m_q16;
    if (entry / CHUNK_SAMPLES != site->index ||
        !place_sign(mesh, site, &road->samples[entry], site->land->pit_side, 2, 0))
        return;
    if (site->land->fine)
        mesh_text(mesh, "PIT", 0, 2200, -40, 200, PALETTE_DARK);
    mesh_panel(mesh, -2200, 2200, 0, 3400, 0, MESH_TWO_SIDED | PALETTE_YELLOW);
}

void trackside_build(mesh_builder *mesh, const chunk_site *site)
{
    const survey *land = site->land;
    uint32_t first = survey_first_sample(site->index);
    uint32_t samples = survey_end_sample(land, site->index) - first;
    if (site->index == 0 || (site->index % 23 == 14 && site->index < land->chunk_count - 8))
        add_span(mesh, site, &land->road->samples[first], (uint32_t)site->index / 23 + 1);
    if (site->level != LEVEL_FAR)
        add_braking_boards(mesh, site, samples);
    if (land->has_pits)
        add_pit_sign(mesh, site);
    add_side(mesh, site, samples, ROAD_LEFT);
    add_side(mesh, site, samples, ROAD_RIGHT);
}
