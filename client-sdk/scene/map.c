#include "client-sdk/core/view/inside.h"
#include "common/math/fixed.h"
#include <chicane/hud.h>

static void map_fit(chicane_map *map, const track_road *road)
{
    int32_t low_x = INT32_MAX, high_x = INT32_MIN, low_z = INT32_MAX, high_z = INT32_MIN;
    for (uint32_t i = 0; i < road->sample_count; i += 4) {
        int32_t x_m = road->samples[i].x_m_q16 >> 16, z_m = road->samples[i].z_m_q16 >> 16;
        low_x = fixed_min(low_x, x_m);
        high_x = fixed_max(high_x, x_m);
        low_z = fixed_min(low_z, z_m);
        high_z = fixed_max(high_z, z_m);
    }
    map->centre_x_m = (low_x + high_x) / 2;
    map->centre_z_m = (low_z + high_z) / 2;
    map->span_m = fixed_max(high_x - low_x, high_z - low_z) + 8;
}

static void map_place(const chicane_map *map, int32_t x_m_q16, int32_t z_m_q16, int16_t point[2])
{
    point[0] = (int16_t)(((x_m_q16 >> 4) - map->centre_x_m * 4096) / map->span_m);
    point[1] = (int16_t)((map->centre_z_m * 4096 - (z_m_q16 >> 4)) / map->span_m);
}

/* Spends the points where the road turns, so that straights cost one line. */
static void map_trace(chicane_map *map, const track_road *road, unsigned max_points)
{
    uint32_t stride = road->sample_count / 1024 + 1;
    for (int32_t tolerance = 256;; tolerance += tolerance / 2) {
        uint32_t i = 0, kept = 0;
        for (map->point_count = 0; i < road->sample_count; i += stride) {
            const road_sample *at = &road->samples[i];
            int32_t turn = fixed_abs((int16_t)(at->heading - road->samples[kept].heading));
            if (i > 0 && turn * (int32_t)((i - kept) / stride) < tolerance * 16)
                continue;
            if (map->point_count == max_points)
                break;
            map_place(map, at->x_m_q16, at->z_m_q16, map->points[map->point_count++]);
            kept = i;
        }
        if (i >= road->sample_count)
            return;
    }
}

typedef struct {
    int middle_x, middle_y, size; /* In the canvas's units. */
} map_square;

static inline chicane_point map_point(const map_square *square, const int16_t point[2])
{
    return (chicane_point){(int16_t)(square->middle_x + (point[0] * square->size >> 12)),
                           (int16_t)(square->middle_y + (point[1] * square->size >> 12))};
}

static void draw_outline(const chicane_map *map, chicane_canvas *canvas, const map_square *square,
                         int thickness, uint32_t colour)
{
    chicane_point from = map_point(square, map->points[map->point_count - 1]);
    for (unsigned i = 0; i < map->point_count; i++) {
        chicane_shape *line = chicane_canvas_add(canvas, CHICANE_SHAPE_LINE, colour);
        if (!line)
            return;
        line->size = (uint8_t)thickness;
        line->points[0] = from;
        line->points[1] = from = map_point(square, map->points[i]);
    }
}

static void draw_spot(chicane_canvas *canvas, const map_square *square, const int16_t point[2],
                      int diameter, uint32_t colour)
{
    chicane_shape *dot = chicane_canvas_add(canvas, CHICANE_SHAPE_DOT, colour);
    if (!dot)
        return;
    dot->size = (uint8_t)(diameter * canvas->scale);
    dot->points[0] = map_point(square, point);
}

/* With no race, cars have their seats' colours. */
static void draw_map(chicane_map *map, chicane_canvas *canvas, const chicane_track *track,
                     const chicane_race *race, const chicane_frame *frame, int car, int x, int y,
                     int size)
{
    if (!track)
        return;
    int scale = canvas->scale;
    bool fine = scale > 1;
    if (map->point_count == 0 || map->track_id != chicane_track_id(track)) {
        map->track_id = chicane_track_id(track);
        map_fit(map, road_of_track(track));
        map_trace(map, road_of_track(track), fine ? 112 : 40);
    }
    map_square square = {(2 * x + size) * scale / 2, (2 * y + size) * scale / 2, size * scale};
    if (fine)
        draw_outline(map, canvas, &square, 4 * scale, CHICANE_INK);
    draw_outline(map, canvas, &square, fine ? 2 * scale : 1, CHICANE_WHITE);
    draw_spot(canvas, &square, map->points[0], 2, CHICANE_RED);

    int16_t point[2];
    for (unsigned i = 0; frame && i < frame->car_count; i++) {
        const chicane_placing *other = &frame->cars[i];
        map_place(map, other->pose.position_m_q16.x, other->pose.position_m_q16.z, point);
        draw_spot(canvas, &square, point, fine ? 4 : 3,
                  race ? chicane_race_car_colour(race, other->car)
                       : chicane_car_colour(other->car));
    }
    const chicane_pose *pose = frame ? chicane_frame_pose(frame, car) : NULL;
    if (pose) {
        map_place(map, pose->position_m_q16.x, pose->position_m_q16.z, point);
        draw_spot(canvas, &square, point, fine ? 8 : 6, CHICANE_INK);
        draw_spot(canvas, &square, point, fine ? 6 : 4, CHICANE_YELLOW);
    }
}

void chicane_map_draw(chicane_map *map, chicane_canvas *canvas, const chicane_track *track,
                      const chicane_frame *frame, int car, int x, int y, int size)
{
    draw_map(map, canvas, track, NULL, frame, car, x, y, size);
}

void chicane_map_draw_race(chicane_map *map, chicane_canvas *canvas, const chicane_race *race,
                           const chicane_frame *frame, int car, int x, int y, int size)
{
    draw_map(map, canvas, chicane_race_track(race), race, frame, car, x, y, size);
}
