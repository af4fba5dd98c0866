/* The pilot's line as a row of arrows ahead of the own car, red where it must have slowed. */
#include "client-sdk/core/view/inside.h"
#include "client-sdk/scene/stage.h"
#include "common/math/angle.h"
#include "common/pilot/lane.h"

#define SAMPLES_PER_ARROW 2
#define ARROWS 44
#define LOW_DETAIL_ARROWS 12
#define ABOVE_ROAD_M_Q8 10
/* People need more in hand than the pilot does. */
#define PACE_Q8 236
#define LIFT_MARGIN_M_S_Q8 (4 * 256)

void racing_line_build_arrow(mesh_builder *mesh)
{
    mesh_begin(mesh, 8, (chicane_vec3){0, 0, 0});
    int tip = mesh_point(mesh, 0, 0, 1800), notch = mesh_point(mesh, 0, 0, -1000);
    int left = mesh_point(mesh, -600, 0, -1800), right = mesh_point(mesh, 600, 0, 1000);
    int right_back = mesh_point(mesh, 600, 0, -1800), left_front = mesh_point(mesh, -600, 0, 1000);
    mesh_quad(mesh, tip, right, right_back, notch, MESH_MARK | CHICANE_FACE_PAINTED);
    mesh_quad(mesh, tip, notch, left, left_front, MESH_MARK | CHICANE_FACE_PAINTED);
}

static const uint32_t *paint_for(int32_t spare_m_s_q8)
{
    static const uint32_t go = CHICANE_LINE_GO, lift = CHICANE_LINE_LIFT,
                          brake = CHICANE_LINE_BRAKE;
    return spare_m_s_q8 < 0 ? &brake : spare_m_s_q8 < LIFT_MARGIN_M_S_Q8 ? &lift : &go;
}

static void add_arrow(chicane_scene *scene, const pilot_line *line, const racer *own,
                      uint32_t sample)
{
    const road_sample *at = &line->road->samples[sample];
    const line_node *node = &line->nodes[sample];
    chicane_vec3 place = survey_beside(at, node->offset_m_q16 >> 8, ABOVE_ROAD_M_Q8);
    if (!camera_sees(&scene->bounds, stage_offset_m_q4(scene, place), 2 * 16))
        return;
    chicane_draw *draw = stage_add(scene, &scene->arrow, place, 2 * 16);
    if (!draw)
        return;
    int32_t safe_m_s_q8 = lane_speed_m_s_q8(line, sample, 0, own->car.setup) * PACE_Q8 >> 8;
    draw->paints = paint_for(safe_m_s_q8 - (car_speed_m_s_q16(&own->car) >> 8));
    draw->yaw = node->heading;
    draw->pitch = (int16_t)angle_of(at->slope_q14, 1 << 14);
    draw->flags |= CHICANE_DRAW_TURNED;
}

void stage_add_racing_line(chicane_scene *scene, chicane_race *race)
{
    const racer *own = race_own_racer(race);
    if (!own)
        return;
    const pilot_line *line = race_line(race);
    uint32_t count = line->road->sample_count;
    uint32_t reach = SAMPLES_PER_ARROW * (scene->land.fine ? ARROWS : LOW_DETAIL_ARROWS);
    for (uint32_t ahead = 1; ahead <= reach; ahead++) {
        /* Each arrow keeps to its own sample, so the line lies still as the car moves. */
        uint32_t sample = (own->place.sample + ahead) % count;
        if (sample % SAMPLES_PER_ARROW == 1)
            add_arrow(scene, line, own, sample);
    }
}

void chicane_scene_show_line(chicane_scene *scene, bool shown)
{
    scene->line_shown = shown;
}
