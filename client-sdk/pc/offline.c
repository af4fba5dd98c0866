/* Racing with no server: its menu, its start, and the demonstration behind the first menus. */
#include "client-sdk/pc/course_finder.h"
#include "client-sdk/pc/game.h"
#include "client-sdk/pc/targets.h"

#include <chicane/pilot.h>

#define DEMO_RIVALS 11
#define TIMES_WIDTH 104
#define LARGEST_MAP 140

static const known_course *chosen_course(game *self)
{
    if (self->chosen.track >= self->courses.count)
        self->chosen.track = 0;
    return &self->courses.known[self->chosen.track];
}

static chicane_practice_config config_of(game *self)
{
    const settings *chosen = &self->chosen;
    return (chicane_practice_config){.course = chosen_course(self)->course,
                                     .name = self->name,
                                     .rivals = (uint8_t)chosen->rivals,
                                     .skill = (uint8_t)chosen->skill,
                                     .laps = (uint16_t)chosen->laps,
                                     .front_wing = (uint8_t)chosen->front_wing,
                                     .rear_wing = (uint8_t)chosen->rear_wing,
                                     .contact = true,
                                     .seed = self->now_us};
}

void offline_start(game *self)
{
    chicane_practice_config config = config_of(self);
    if (!source_practise(&self->playing, &config, self->why, sizeof self->why)) {
        game_fail(self);
        return;
    }
    chicane_race_set_scenery(self->playing.race, chosen_course(self)->scenery);
    self->course = self->chosen.track;
    game_take_race(self);
    game_show(self, SCREEN_RACE);
}

chicane_race *offline_demo(game *self)
{
    if (self->demo.race)
        return self->demo.race;
    chicane_practice_config config = config_of(self);
    config.rivals = DEMO_RIVALS;
    config.skill = CHICANE_MAX_SKILL * 3 / 4;
    config.laps = UINT16_MAX;
    char why[GAME_WHY_BYTES];
    if (!source_practise(&self->demo, &config, why, sizeof why))
        return NULL;
    chicane_race_set_scenery(self->demo.race, chosen_course(self)->scenery);
    chicane_pilot_engage(self->demo.race, CHICANE_MAX_SKILL, 1);
    return self->demo.race;
}

void offline_open_file(game *self, const char *path)
{
    if (self->playing.race) {
        chicane_hud_say(&self->hud, CHICANE_YELLOW, "Leave this race to open a course");
        return;
    }
    game_show(self, SCREEN_OFFLINE);
    self->why[0] = '\0';
    int index = course_find(&self->courses, path, self->why, sizeof self->why);
    if (index >= 0)
        self->chosen.track = index;
    source_close(&self->demo);
}

static void draw_time(chicane_canvas *canvas, int y, uint32_t colour, const char *name,
                      const char *time)
{
    int right = MENU_LEFT + MENU_WIDTH;
    chicane_canvas_text(canvas, right - TIMES_WIDTH, y, 1, CHICANE_LEFT, colour, name);
    chicane_canvas_text(canvas, right, y, 1, CHICANE_RIGHT, colour, time);
}

/* Its map, and beside that its length and times. Targets that have been met get a dot. */
static void draw_course(game *self, chicane_race *race)
{
    menu *list = &self->list;
    const chicane_track *track = chicane_race_track(race);
    int y = list->y + 7, room = menu_foot(list) - y;
    if (room < 11 * (TARGETS + 2) - 4)
        return;
    chicane_map_draw(&self->hud.map, list->canvas, track, NULL, CHICANE_NO_CAR, MENU_LEFT, y,
                     SDL_min(room, LARGEST_MAP));
    char text[32];
    SDL_snprintf(text, sizeof text, "%.2f km", chicane_track_length_m_q16(track) / 65536e3);
    draw_time(list->canvas, y, CHICANE_GREY, "Length", text);
    uint32_t best_ms = chosen_course(self)->best_ms, pilot_ms = chicane_pilot_lap_ms(race);
    chicane_format_time(best_ms, text);
    draw_time(list->canvas, y += 11, CHICANE_WHITE, "Your best", best_ms ? text : "none");
    for (int i = 0; pilot_ms && i < TARGETS; i++) {
        target level = target_at(i, pilot_ms);
        draw_time(list->canvas, y += 11, level.colour, level.name, level.time);
        if (i < targets_met(best_ms, pilot_ms))
            chicane_canvas_dot(list->canvas, MENU_LEFT + MENU_WIDTH - TIMES_WIDTH - 7, y + 3, 6,
                               level.colour);
    }
}

void screen_offline(game *self)
{
    menu *list = &self->list;
    settings *chosen = &self->chosen;
    chicane_race *demo = offline_demo(self);
    char label[CHICANE_TITLE_BYTES];
    courses_label(&self->courses, (int)(chosen_course(self) - self->courses.known), label);

    menu_begin(list, "OFFLINE");
    bool start = menu_button(list, "Start", NULL);
    menu_gap(list);
    bool moved = menu_number(list, "Circuit", &chosen->track, 0, self->courses.count - 1, 1, label);
    menu_hint(list, "Every circuit that you race online is kept here.");
    menu_number(list, "Laps", &chosen->laps, 0, SETTINGS_MAX_LAPS, 1,
                chosen->laps ? NULL : "Practice");
    menu_number(list, "Rivals", &chosen->rivals, 0, CHICANE_MAX_CARS - 1, 1, NULL);
    menu_number(list, "Their skill", &chosen->skill, 0, CHICANE_MAX_SKILL, 10, NULL);
    if (self->why[0])
        menu_note(list, CHICANE_YELLOW, self->why);
    if (demo)
        draw_course(self, demo);
    menu_end(list);
    if (moved) {
        source_close(&self->demo);
        self->why[0] = '\0';
    }
    if (start)
        offline_start(self);
    game_back_to(self, SCREEN_MAIN);
}
