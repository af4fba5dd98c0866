/* Where the picture is taken from, and what it can see. */
#ifndef CLIENT_SDK_SCENE_CAMERA_H
#define CLIENT_SDK_SCENE_CAMERA_H

#include "client-sdk/scene/survey.h"

/* What a camera that trails its car keeps from frame to frame. */
typedef struct {
    bool following;
    int car;
    uint32_t now_us;
    uint32_t yaw_q16;
    int32_t pitch_q8;
    chicane_free_camera free; /* Its range is 0 when it is not in use. */
} camera_memory;

/* The planes that bound the view: left, right and behind. Their normals point in. */
typedef struct {
    int32_t normals_q12[3][3];
} camera_bounds;

/* Sets the frame's eye, angles, focal length, rotation and horizon. `pose` may be NULL. */
void camera_aim(camera_memory *memory, const survey *land, const chicane_view *view,
                const chicane_pose *pose, chicane_frame *frame);
camera_bounds camera_bounds_of(const chicane_frame *frame, const chicane_view *view);

/* From a model's axes to the world's. */
chicane_rotation orientation_of(uint16_t yaw, int16_t pitch, int16_t roll);
/* In any unit, up to 2^17 of it. */
static inline int32_t rotation_row(const chicane_rotation *rotation, int row, chicane_vec3 vector)
{
    const int16_t *by = rotation->rows[row];
    return (by[0] * vector.x + by[1] * vector.y + by[2] * vector.z) >> 12;
}

/* How far an offset from the eye is inside one of the bounds; likewise in any unit. */
static inline int32_t camera_inside(const camera_bounds *bounds, int plane, chicane_vec3 offset)
{
    const int32_t *normal = bounds->normals_q12[plane];
    return (normal[0] * offset.x + normal[1] * offset.y + normal[2] * offset.z) >> 12;
}

static inline bool camera_sees(const camera_bounds *bounds, chicane_vec3 offset, int32_t radius)
{
    return camera_inside(bounds, 0, offset) > -radius &&
           camera_inside(bounds, 1, offset) > -radius && camera_inside(bounds, 2, offset) > -radius;
}

#endif
