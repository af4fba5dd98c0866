/* The head-up display: speed, gear, revs, times, gap, order, map, lights, flags, names, cars
 * alongside, link quality and messages. */
#ifndef CHICANE_HUD_H
#define CHICANE_HUD_H

#include <chicane/canvas.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_MAP_POINTS 160

/* A track's outline. Zero it to begin with. */
typedef struct {
    uint32_t track_id;
    unsigned point_count;
    int32_t centre_x_m, centre_z_m, span_m;
    int16_t points[CHICANE_MAP_POINTS][2]; /* -2048 to 2048 across the span. */
} chicane_map;

/* Draws a track in a square, with the frame's cars if `frame` is not NULL, and marks out `car`. */
void chicane_map_draw(chicane_map *map, chicane_canvas *canvas, const chicane_track *track,
                      const chicane_frame *frame, int car, int x, int y, int size);
/* The same for a race's track, with each car in the colour that its driver chose. */
void chicane_map_draw_race(chicane_map *map, chicane_canvas *canvas, const chicane_race *race,
                           const chicane_frame *frame, int car, int x, int y, int size);

#define CHICANE_HUD_MESSAGES 4
#define CHICANE_HUD_MESSAGE_BYTES 320

typedef struct {
    char text[CHICANE_HUD_MESSAGE_BYTES];
    uint32_t colour;
    int32_t left_ms;
} chicane_hud_message;

/* Zero it to begin with, and on joining another race. */
typedef struct {
    bool miles; /* Yours to set: miles an hour, not kilometres. */
    bool table; /* Likewise: chicane_hud_standings takes the place of all but the messages. */
    uint32_t drawn_us;
    chicane_hud_message banner, detail;
    chicane_hud_message messages[CHICANE_HUD_MESSAGES];
    chicane_map map;
} chicane_hud;

#define CHICANE_NO_LINK (-1)

/* Pass every event: lap times, faults, ranks, penalties and chat are then shown for a while. */
void chicane_hud_event(chicane_hud *hud, const chicane_race *race, const chicane_event *event);
/* Shows a line of your own among the messages. */
void chicane_hud_say(chicane_hud *hud, uint32_t colour, const char *text);
/* The same, in the middle of the picture, under the time of a lap. */
void chicane_hud_announce(chicane_hud *hud, uint32_t colour, const char *text);
/* Adds to a canvas of at least 320 by 240. `view` and `frame` are the scene's, and `link_quality`
 * is from chicane_link_stats, or CHICANE_NO_LINK. */
void chicane_hud_draw(chicane_hud *hud, chicane_canvas *canvas, chicane_race *race,
                      const chicane_view *view, const chicane_frame *frame, int link_quality);
/* The order as a table, with times and gaps, in the middle of the canvas: for results. */
void chicane_hud_standings(chicane_canvas *canvas, const chicane_race *race, int car);

#ifdef __cplusplus
}
#endif

#endif
