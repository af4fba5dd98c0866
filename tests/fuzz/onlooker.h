/* Reads everything that a game could of a race, and checks the promises that its headers make. */
#ifndef TESTS_FUZZ_ONLOOKER_H
#define TESTS_FUZZ_ONLOOKER_H

#include <chicane/aids.h>
#include <chicane/hud.h>
#include <chicane/scene.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static inline void onlooker_require(bool holds)
{
    if (!holds)
        abort();
}

static inline void onlooker_read_text(const char *text, size_t capacity)
{
    onlooker_require(strnlen(text, capacity) < capacity);
    for (const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text; *at;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t bytes = utf8proc_iterate(at, -1, &point);
        onlooker_require(bytes > 0 && utf8proc_category(point) != UTF8PROC_CATEGORY_CC);
        at += bytes;
    }
}

static inline void onlooker_read_race(chicane_race *race)
{
    for (int car = CHICANE_NO_CAR; car <= CHICANE_GHOST; car++) {
        chicane_pose pose;
        chicane_dials dials;
        if (chicane_race_pose(race, car, &pose))
            onlooker_require(pose.speed_m_s_q16 >= 0 && pose.along_m_q16 >= 0 &&
                             pose.along_m_q16 <=
                                 chicane_track_length_m_q16(chicane_race_track(race)));
        if (chicane_race_dials(race, car, &dials))
            onlooker_require(dials.sector < CHICANE_SECTORS && dials.rpm <= CHICANE_MAX_RPM);
    }
    for (unsigned i = 0; i < chicane_race_standing_count(race); i++) {
        const chicane_standing *row = chicane_race_standing(race, i);
        onlooker_require(row->position == i + 1 &&
                         chicane_race_car_standing(race, row->car) == row &&
                         row->status <= CHICANE_DISQUALIFIED);
        onlooker_read_text(row->name, sizeof row->name);
    }
    chicane_session session;
    chicane_race_session(race, &session);
    onlooker_require(session.lights <= CHICANE_START_LIGHTS && session.kind <= CHICANE_RACE &&
                     session.phase <= CHICANE_PHASE_RESULTS && session.flag <= CHICANE_FLAG_BLACK);
    onlooker_read_text(session.room, sizeof session.room);
    onlooker_read_text(session.track, sizeof session.track);
    for (chicane_event event; chicane_race_next_event(race, &event);) {
        onlooker_require(event.car >= CHICANE_NO_CAR && event.car <= CHICANE_GHOST);
        onlooker_read_text(event.name, sizeof event.name);
        onlooker_read_text(event.text, sizeof event.text);
    }
}

/* Builds the picture that a console would draw. `choice` picks the camera and the car. */
static inline void onlooker_draw_race(chicane_race *race, unsigned choice)
{
    static chicane_scene *scene;
    static chicane_canvas canvas;
    size_t bytes = chicane_scene_bytes(CHICANE_DETAIL_LOW);
    if (!scene)
        onlooker_require(chicane_scene_init(malloc(bytes), bytes, CHICANE_DETAIL_LOW, &scene) ==
                         CHICANE_OK);
    const chicane_view view = {.camera = (chicane_camera)(choice % CHICANE_CAMERAS),
                               .car = (int)(choice / CHICANE_CAMERAS % 4),
                               .width = 320,
                               .height = 240};
    const chicane_frame *frame = chicane_scene_build(scene, race, &view);
    chicane_hud hud = {0};
    chicane_canvas_begin(&canvas, view.width, view.height, 1);
    chicane_hud_draw(&hud, &canvas, race, &view, frame, 4);
    chicane_hud_standings(&canvas, race, view.car);
}

#endif
