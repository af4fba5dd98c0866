#include "client-sdk/scene/camera.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"
#include "common/math/gte.h"

#define CHUNKS_PER_POST 5
#define DEGREES(tenths) ((tenths)*65536 / 3600)

const char *chicane_camera_text(chicane_camera camera)
{
    static const char names[][11] = {"Chase",      "Cockpit", "Trackside",
                                     "Helicopter", "Rear",    "Orbit"};
    return names[camera <= CHICANE_CAMERA_ORBIT ? camera : 0];
}

static int32_t sin_q14(int32_t angle)
{
    return angle_sin_q16((uint16_t)angle) >> 2;
}

chicane_rotation orientation_of(uint16_t yaw, int16_t pitch, int16_t roll)
{
    int32_t sy = sin_q14(yaw), cy = sin_q14(yaw + ANGLE_QUARTER_TURN);
    int32_t sp = pitch ? sin_q14(pitch) : 0,
            cp = pitch ? sin_q14(pitch + ANGLE_QUARTER_TURN) : 16384;
    int32_t sr = roll ? sin_q14(roll) : 0, cr = roll ? sin_q14(roll + ANGLE_QUARTER_TURN) : 16384;
    int32_t up_x = -(sy * sp >> 14), up_z = -(cy * sp >> 14);
    return (chicane_rotation){{
        {(int16_t)((cy * cr - up_x * sr) >> 16), (int16_t)((cy * sr + up_x * cr) >> 16),
         (int16_t)(sy * cp >> 16)},
        {(int16_t)(-cp * sr >> 16), (int16_t)(cp * cr >> 16), (int16_t)(sp >> 2)},
        {(int16_t)((-sy * cr - up_z * sr) >> 16), (int16_t)((up_z * cr - sy * sr) >> 16),
         (int16_t)(cy * cp >> 16)},
    }};
}

static int32_t wide_row(const int16_t row[3], chicane_vec3 vector)
{
    return (int32_t)((fixed_product(row[0], vector.x) + fixed_product(row[1], vector.y) +
                      fixed_product(row[2], vector.z)) >>
                     12);
}

IN_ONE_PIECE void chicane_draw_transform(const chicane_frame *frame, const chicane_draw *draw,
                                         chicane_rotation *rotation, chicane_vec3 *translation)
{
    const chicane_vec3 offset = draw->offset_m_q16;
    const int16_t(*view)[3] = frame->rotation.rows;
    int shift = 16 - draw->mesh->unit_shift;
    *translation =
        (chicane_vec3){wide_row(view[0], offset) >> shift, wide_row(view[1], offset) >> shift,
                       wide_row(view[2], offset) >> shift};
    if (!(draw->flags & CHICANE_DRAW_TURNED)) {
        *rotation = frame->rotation;
        return;
    }
    /* The camera never rolls: its yaw comes off the model's, which leaves a turn about x. */
    *rotation = orientation_of((uint16_t)(draw->yaw - frame->yaw), draw->pitch, draw->roll);
    int32_t cos = view[1][1], sin = view[2][1];
    for (int column = 0; column < 3; column++) {
        int32_t y = rotation->rows[1][column], z = rotation->rows[2][column];
        rotation->rows[1][column] = (int16_t)((y * cos - z * sin) >> 12);
        rotation->rows[2][column] = (int16_t)((y * sin + z * cos) >> 12);
    }
}

/* Puts the eye behind and above a point, along a direction, and looks that way. */
static void stand_off(chicane_frame *frame, chicane_vec3 point, uint16_t yaw, int32_t pitch,
                      int32_t back_m_q16, int32_t up_m_q16, int32_t look_down)
{
    frame->eye_m_q16 = (chicane_vec3){point.x - fixed_mul_q16(angle_sin_q16(yaw), back_m_q16),
                                      point.y + up_m_q16 -
                                          fixed_mul_q16(angle_sin_q16((uint16_t)pitch), back_m_q16),
                                      point.z - fixed_mul_q16(angle_cos_q16(yaw), back_m_q16)};
    frame->yaw = yaw;
    frame->pitch = (int16_t)(pitch - look_down);
}

/* Eases towards the car's angles at a rate that does not depend on the frame rate. */
static void trail(camera_memory *memory, const chicane_view *view, const chicane_pose *pose)
{
    uint32_t elapsed_us = view->now_us - memory->now_us;
    int32_t lag_us = view->camera == CHICANE_CAMERA_HELICOPTER ? 600000 : 130000;
    int32_t turn = (int32_t)(((uint32_t)pose->yaw << 16) - memory->yaw_q16);
    int32_t part_q16 = 65536;
    if (memory->following && memory->car == view->car && elapsed_us < 500000)
        part_q16 = fixed_div_q16((int32_t)elapsed_us, (int32_t)elapsed_us + lag_us);
    memory->yaw_q16 += (uint32_t)fixed_mul_q16(turn, part_q16);
    memory->pitch_q8 += fixed_mul_q16(pose->pitch * 256 - memory->pitch_q8, part_q16);
    memory->following = true;
    memory->car = view->car;
    memory->now_us = view->now_us;
}

static void watch_from_post(const survey *land, const chicane_pose *pose, chicane_frame *frame)
{
    int index = road_place_at(land->road, pose->along_m_q16, 0).sample / CHUNK_SAMPLES;
    index = fixed_min(index - index % CHUNKS_PER_POST + 3, land->chunk_count - 1);
    const road_sample *at = &land->road->samples[survey_first_sample(index) + 1];
    road_side side = land->chunks[index].bend > 0 ? ROAD_LEFT : ROAD_RIGHT;
    int32_t offset_m_q8 = fixed_min(at->barrier_m_q8[side] - 256, at->edge_m_q8[side] + 6 * 256);
    frame->eye_m_q16 = survey_beside(at, side == ROAD_LEFT ? -offset_m_q8 : offset_m_q8, 1000);

    int32_t x = pose->position_m_q16.x - frame->eye_m_q16.x;
    int32_t z = pose->position_m_q16.z - frame->eye_m_q16.z, range_m_q16 = fixed_length(x, z);
    frame->yaw = angle_of(x, z);
    frame->pitch = (int16_t)angle_of(pose->position_m_q16.y + FIXED_Q16(1, 1) - frame->eye_m_q16.y,
                                     range_m_q16);
    frame->focal_q12 =
        fixed_clamp(range_m_q16 / 144, GTE_ONE * 3 / 2, (land->fine ? 6 : 2) * GTE_ONE);
}

static void look_freely(const chicane_free_camera *free, chicane_vec3 car, chicane_frame *frame)
{
    int32_t elevation = fixed_clamp(free->elevation, 0, CHICANE_MAX_ELEVATION);
    int32_t range_m_q16 = fixed_clamp(free->range_m_q16, 0, FIXED_Q16(500, 1));
    stand_off(
        frame, car, free->yaw, 0, fixed_mul_q16(angle_cos_q16((uint16_t)elevation), range_m_q16),
        FIXED_ONE_Q16 + fixed_mul_q16(angle_sin_q16((uint16_t)elevation), range_m_q16), elevation);
}

static void follow(camera_memory *memory, const survey *land, const chicane_view *view,
                   const chicane_pose *pose, chicane_frame *frame)
{
    chicane_vec3 car = pose->position_m_q16;
    if (view->camera != CHICANE_CAMERA_REAR)
        trail(memory, view, pose);
    uint16_t yaw = (uint16_t)(memory->yaw_q16 >> 16);
    int32_t pitch = memory->pitch_q8 >> 8;
    switch (view->camera) {
    case CHICANE_CAMERA_COCKPIT:
        stand_off(frame, car, pose->yaw, pose->pitch, FIXED_Q16(30, 100), FIXED_Q16(95, 100),
                  DEGREES(25));
        break;
    case CHICANE_CAMERA_TRACKSIDE:
        watch_from_post(land, pose, frame);
        break;
    case CHICANE_CAMERA_HELICOPTER:
        stand_off(frame, car, yaw, pitch / 2, FIXED_Q16(17, 1), FIXED_Q16(11, 1), DEGREES(190));
        break;
    case CHICANE_CAMERA_REAR:
        stand_off(frame, car, (uint16_t)(pose->yaw + ANGLE_HALF_TURN), -pose->pitch, 0,
                  FIXED_Q16(11, 10), 0);
        frame->focal_q12 = fixed_max(GTE_ONE * view->width * 2 / 3 / view->height, GTE_ONE);
        break;
    case CHICANE_CAMERA_ORBIT:
        /* Looking past the car leaves the left of the picture free for a menu. */
        stand_off(frame, car, (uint16_t)(yaw + 26000 + (view->now_us >> 10)), 0, FIXED_Q16(95, 10),
                  FIXED_Q16(27, 10), DEGREES(70));
        frame->yaw = (uint16_t)(frame->yaw - DEGREES(150));
        frame->focal_q12 = GTE_ONE * 5 / 4;
        break;
    default:
        stand_off(frame, car, yaw, pitch, FIXED_Q16(58, 10), FIXED_Q16(21, 10), DEGREES(60));
        /* The view widens a little with speed. */
        frame->focal_q12 = GTE_ONE * 17 / 16 - fixed_min(pose->speed_m_s_q16 >> 13, 560);
        break;
    }
}

void camera_aim(camera_memory *memory, const survey *land, const chicane_view *view,
                const chicane_pose *pose, chicane_frame *frame)
{
    frame->focal_q12 = GTE_ONE;
    if (pose && memory->free.range_m_q16 && view->camera == CHICANE_CAMERA_HELICOPTER) {
        look_freely(&memory->free, pose->position_m_q16, frame);
    } else if (pose) {
        follow(memory, land, view, pose, frame);
    } else if (land->road) {
        const road_sample *line = land->road->samples;
        stand_off(frame, survey_beside(line, 0, 0), line->heading, 0, FIXED_Q16(40, 1),
                  FIXED_Q16(5, 1), 0);
    } else {
        stand_off(frame, (chicane_vec3){0, 0, 0}, 0, 0, 0, 0, 0);
    }
    /* A tall picture keeps the breadth of view of one of 4 by 3. */
    if (view->width * 3 < view->height * 4)
        frame->focal_q12 = fixed_max(
            fixed_mul_div(frame->focal_q12, view->width * 3, view->height * 4), GTE_ONE / 8);
    frame->pitch = (int16_t)fixed_clamp(frame->pitch, -DEGREES(700), DEGREES(700));

    chicane_rotation to_world = orientation_of(frame->yaw, frame->pitch, 0);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            frame->rotation.rows[row][column] = to_world.rows[column][row];
    }
    frame->horizon_q12 =
        frame->focal_q12 * sin_q14(frame->pitch) / sin_q14(frame->pitch + ANGLE_QUARTER_TURN);
}

camera_bounds camera_bounds_of(const chicane_frame *frame, const chicane_view *view)
{
    uint16_t half_view = angle_of(view->width * (GTE_ONE / 2) / view->height, frame->focal_q12);
    int32_t sin = sin_q14(half_view), cos = sin_q14(half_view + ANGLE_QUARTER_TURN);
    camera_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        int32_t right = frame->rotation.rows[0][axis], ahead = frame->rotation.rows[2][axis];
        bounds.normals_q12[0][axis] = (ahead * sin + right * cos) >> 14;
        bounds.normals_q12[1][axis] = (ahead * sin - right * cos) >> 14;
        bounds.normals_q12[2][axis] = ahead;
    }
    return bounds;
}
