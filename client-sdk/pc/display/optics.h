/* The geometry and light that both renderers work from. */
#ifndef CLIENT_SDK_PC_DISPLAY_OPTICS_H
#define CLIENT_SDK_PC_DISPLAY_OPTICS_H

#include <chicane/scene.h>
#include <math.h>

#define RADIANS_PER_ANGLE (6.28318531F / 65536)
#define NEAR_M 0.08F
/* Each layer is drawn this share of its depth nearer than the one that it lies on. */
#define LAYER_PULL 0.0015F
#define MOST_HAZE 0.86F
#define UNDERSIDE_COLOUR CHICANE_RGB(84, 88, 100) /* Ground seen from below is a bridge. */
#define TOWARDS_SUN ((vector){-0.55F, 0.72F, -0.42F})

typedef struct {
    float x, y, z;
} vector;

typedef struct {
    vector right, up, ahead;
} axes;

static inline float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector mix(vector a, float of_a, vector b, float of_b)
{
    return (vector){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

static inline vector seen_by(const axes *camera, vector world)
{
    return (vector){dot(world, camera->right), dot(world, camera->up), dot(world, camera->ahead)};
}

static inline axes axes_of(uint16_t yaw, int16_t pitch, int16_t roll)
{
    float sy = sinf((float)yaw * RADIANS_PER_ANGLE), cy = cosf((float)yaw * RADIANS_PER_ANGLE);
    float sp = sinf((float)pitch * RADIANS_PER_ANGLE), cp = cosf((float)pitch * RADIANS_PER_ANGLE);
    float sr = sinf((float)roll * RADIANS_PER_ANGLE), cr = cosf((float)roll * RADIANS_PER_ANGLE);
    vector right = {cy, 0, -sy}, up = {-sy * sp, cp, -cy * sp};
    return (axes){mix(right, cr, up, -sr), mix(right, sr, up, cr), {sy * cp, sp, cy * cp}};
}

static inline axes camera_of(const chicane_frame *frame, bool mirrored)
{
    axes camera = axes_of(frame->yaw, frame->pitch, 0);
    if (mirrored)
        camera.right = mix(camera.right, -1, camera.right, 0);
    return camera;
}

#endif
