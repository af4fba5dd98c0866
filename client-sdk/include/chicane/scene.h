/* A race as flat-shaded polygons, for any renderer. It uses no heap and no floating point.
 *
 * Each frame, chicane_scene_build lists what the camera may see as *draws*: a mesh, and where to
 * put it. Paint the sky, then project and fill the faces, then draw <chicane/hud.h> on top.
 *
 * View space has x right, y up and z ahead. A point there lands on a picture of w by h pixels at
 *     (w / 2 + f * x / z, h / 2 - f * y / z),   where f = h * focal_q12 / 4096.
 * Faces may cross the camera's plane: clipping is the renderer's job. */
#ifndef CHICANE_SCENE_H
#define CHICANE_SCENE_H

#include <chicane/race.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colours are 0x00BBGGRR. */
#define CHICANE_RGB(red, green, blue)                                                              \
    ((uint32_t)(red) | (uint32_t)(green) << 8 | (uint32_t)(blue) << 16)

/* Laid out as the PlayStation's GTE loads it. Arrays of them are 4-byte aligned. */
typedef struct {
    int16_t x, y, z, unused;
} chicane_vertex;

/* With a depth buffer, pull marks and shadows slightly nearer than the ground that they lie on.
 * With an ordering table, sort as noted here, in metres of view depth. */
typedef enum {
    CHICANE_LAYER_SOLID,  /* By the mean of its corners. */
    CHICANE_LAYER_GROUND, /* By its farthest corner, plus 4. */
    CHICANE_LAYER_MARK,   /* By its farthest corner, plus 3. */
    CHICANE_LAYER_SHADOW  /* By the mean, plus 3. Blend it half and half with what is there. */
} chicane_layer;

#define CHICANE_FACE_LAYER(style) ((chicane_layer)((style) >> 24 & 3))
#define CHICANE_FACE_TWO_SIDED 0x04000000U
#define CHICANE_FACE_PAINTED 0x08000000U /* The colour is the draw's paints[style & 255]. */

/* Corners run clockwise on the picture when the face is seen from the front; skip it otherwise,
 * unless it is two-sided. A triangle repeats its third corner. A quad may be slightly twisted. */
typedef struct {
    uint16_t corners[4];
    uint32_t style; /* A colour, with the layer and CHICANE_FACE_* flags in the top byte. */
} chicane_face;

/* No mesh has more, at low and at high detail. */
#define CHICANE_LOW_MESH_VERTICES 256
#define CHICANE_MESH_VERTICES 4096

typedef struct {
    const chicane_vertex *vertices;
    const chicane_face *faces;
    uint16_t vertex_count, face_count;
    uint8_t unit_shift; /* A metre is 1 << unit_shift vertex units. */
} chicane_mesh;

enum {
    CHICANE_DRAW_BACKDROP = 1 << 0, /* Infinitely far. These come first: paint them in order. */
    CHICANE_DRAW_FAINT = 1 << 1,    /* A ghost: blend it half and half. */
    CHICANE_DRAW_TURNED = 1 << 2,   /* Its angles are not all zero. */
    CHICANE_DRAW_NEAR = 1 << 3      /* Without this, every vertex is over 8 m ahead. */
};

typedef struct {
    const chicane_mesh *mesh;
    const uint32_t *paints;
    chicane_vec3 offset_m_q16; /* From the camera to the mesh's origin, in the world's axes. */
    uint16_t yaw;              /* Roll applies first, then pitch, then yaw. */
    int16_t pitch, roll;
    uint8_t flags; /* CHICANE_DRAW_*. */
    uint8_t haze;  /* How far to blend the whole draw to the horizon's colour, out of 256. */
} chicane_draw;

typedef struct {
    int16_t rows[3][3]; /* 4096 is 1. */
} chicane_rotation;

typedef struct {
    int car;
    chicane_pose pose;
} chicane_placing;

/* Where a car is seen, for a name above it. */
typedef struct {
    int car;
    chicane_vec3 view_m_q8;
} chicane_label;

typedef struct {
    chicane_vec3 eye_m_q16;
    uint16_t yaw;
    int16_t pitch; /* Positive looks up. The camera never rolls. */
    int32_t focal_q12;
    chicane_rotation rotation; /* From the world's axes to view space. */
    int32_t far_m;             /* Nothing is drawn past this, and haze is complete here. */

    /* The sky runs from `horizon_colour` up to `sky_colour`, half a picture's height above the
     * horizon. Below the horizon is `ground_colour`. */
    int32_t horizon_q12; /* Down from the picture's middle, in picture heights. */
    uint32_t sky_colour, horizon_colour, ground_colour;

    const chicane_draw *draws;
    unsigned draw_count;
    const chicane_label *labels; /* The nearest few rivals in sight. */
    unsigned label_count;
    /* Every car, by seat, then the ghost. A pose is dear on a console, so each is asked for once.
     */
    const chicane_placing *cars;
    unsigned car_count;
} chicane_frame;

typedef enum {
    CHICANE_CAMERA_CHASE,
    CHICANE_CAMERA_COCKPIT,
    CHICANE_CAMERA_TRACKSIDE,
    CHICANE_CAMERA_HELICOPTER,
    CHICANE_CAMERAS,                       /* Those above are worth cycling through. */
    CHICANE_CAMERA_REAR = CHICANE_CAMERAS, /* Looks back from the car; flip it for a mirror. */
    CHICANE_CAMERA_ORBIT                   /* Circles the car, for a menu. */
} chicane_camera;

const char *chicane_camera_text(chicane_camera camera);

typedef struct {
    chicane_camera camera;
    int car;                /* To follow. With no such car, the camera watches the start line. */
    uint16_t width, height; /* Of the picture; only their ratio matters. */
    uint32_t now_us;
} chicane_view;

typedef enum {
    CHICANE_DETAIL_LOW, /* For a console: some hundreds of faces, all within the GTE's range. */
    CHICANE_DETAIL_HIGH /* For a depth buffer: tens of thousands, with terrain. */
} chicane_detail;

typedef struct chicane_scene chicane_scene;

size_t chicane_scene_bytes(chicane_detail detail);
chicane_status chicane_scene_init(void *memory, size_t memory_bytes, chicane_detail detail,
                                  chicane_scene **scene);
/* The frame lasts until the next call. With no track yet, it holds only the sky. Meshes of the road
 * are made as it comes into sight, a few in each call at low detail, and kept. */
const chicane_frame *chicane_scene_build(chicane_scene *scene, chicane_race *race,
                                         const chicane_view *view);

/* An eye that looks at the followed car from anywhere around it. */
#define CHICANE_MAX_ELEVATION 12700 /* About 70 degrees. */
typedef struct {
    uint16_t yaw;      /* The way that it looks. */
    int16_t elevation; /* From 0, which is level with the car. */
    int32_t range_m_q16;
} chicane_free_camera;
/* In later frames it takes the place of CHICANE_CAMERA_HELICOPTER. NULL ends that. */
void chicane_scene_free_camera(chicane_scene *scene, const chicane_free_camera *camera);

/* Lays the racing line on the road ahead of the own car, in later frames. An arrow's colour says
 * whether the car's present speed is safe there, barely so, or too fast. */
void chicane_scene_show_line(chicane_scene *scene, bool shown);
#define CHICANE_LINE_GO CHICANE_RGB(56, 208, 104)
#define CHICANE_LINE_LIFT CHICANE_RGB(255, 200, 40)
#define CHICANE_LINE_BRAKE CHICANE_RGB(248, 48, 40)

/* NULL for an empty seat. */
const chicane_pose *chicane_frame_pose(const chicane_frame *frame, int car);

/* For a renderer in integers: view = (rotation * vertex >> 12) + translation, in the mesh's units.
 * Unless the draw is CHICANE_DRAW_TURNED, the rotation is the frame's. */
void chicane_draw_transform(const chicane_frame *frame, const chicane_draw *draw,
                            chicane_rotation *rotation, chicane_vec3 *translation);

/* The main colour of a seat's car, unless its driver has chosen one. */
uint32_t chicane_car_colour(int car);
/* The main colour that the car has in this race. */
uint32_t chicane_race_car_colour(const chicane_race *race, int car);
/* The name of a chicane_livery's colour: "Red", or "Any" for 0. */
const char *chicane_colour_text(unsigned colour);

#ifdef __cplusplus
}
#endif

#endif
