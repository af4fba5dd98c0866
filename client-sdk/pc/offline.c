/* Racing with no server: its menu, its start, and the demonstration behind the first menus. */
#include "client-sdk/pc/course_finder.h"
#include "client-sdk/pc/game.h"
#include "client-sdk/pc/targets.h"

#include <chicane/pilot.h>

#define DEMO_RIVALS 11
#define TIMES (TARGETS + 2)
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
    garage_prepare(self, self->playing.race);
    chicane_rules rules = garage_rules(self);
    if (chicane_practice_set_rules(self->playing.practice, &rules) != CHICANE_OK) {
        source_close(&self->playing);
        game_show(self, SCREEN_OFFLINE);
        SDL_strlcpy(self->why,
                    "This circuit has no room for a pit lane. Under Rules, turn off tyre wear, "
                    "fuel use, damage and stops.",
                    sizeof self->why);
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
    chicane_race_set_car(self->demo.race, (chicane_car_kind)self->chosen.car);
    chicane_practice_set_rules(self->demo.practice,
                               &(chicane_rules){.cars = (uint8_t)(1 << self->chosen.car)});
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

/* In one column, or in two where there are too few `rows`. Returns its top left. */
static SDL_Point draw_time(const menu *list, int index, int rows, uint32_t colour, const char *name,
                           const char *time)
{
    bool on_left = rows < TIMES && index < rows;
    SDL_Point at = {MENU_LEFT + (on_left ? 0 : MENU_WIDTH - TIMES_WIDTH),
                    list->y + 7 + index % rows * 11};
    chicane_canvas_text(list->canvas, at.x, at.y, 1, CHICANE_LEFT, colour, name);
    chicane_canvas_text(list->canvas, at.x + TIMES_WIDTH, at.y, 1, CHICANE_RIGHT, colour, time);
    return at;
}

/* Its length and times, with its map if that fits. Targets that have been met get a dot. */
static void draw_course(game *self, chicane_race *race)
{
    menu *list = &self->list;
    const chicane_track *track = chicane_race_track(race);
    int y = list->y + 7, room = menu_foot(list) - y;
    int rows = room < 11 * TIMES - 4 ? TIMES / 2 : TIMES;
    if (room < 11 * rows - 4)
        return;
    if (rows == TIMES)
        chicane_map_draw(&self->hud.map, list->canvas, track, NULL, CHICANE_NO_CAR, MENU_LEFT, y,
                         SDL_min(room, LARGEST_MAP));
    char text[32];
    SDL_snprintf(text, sizeof text, "%.2f km", chicane_track_length_m_q16(track) / 65536e3);
    draw_time(list, 0, rows, CHICANE_GREY, "Length", text);
    if (!garage_is_classic(race))
        return;
    uint32_t best_ms = chosen_course(self)->best_ms, pilot_ms = chicane_pilot_lap_ms(race);
    chicane_format_time(best_ms, text);
    draw_time(list, 1, rows, CHICANE_WHITE, "Your best", best_ms ? text : "none");
    for (int i = 0; pilot_ms && i < TARGETS; i++) {
        target level = target_at(i, pilot_ms);
        SDL_Point at = draw_time(list, 2 + i, rows, level.colour, level.name, level.time);
        if (i < targets_met(best_ms, pilot_ms))
            chicane_canvas_dot(list->canvas, at.x - 7, at.y + 3, 6, level.colour);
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
    chicane_rules rules = garage_rules(self);
    bool plain = !chosen->classes && !rules.slipstream && !rules.tyre_wear && !rules.fuel &&
                 !rules.damage && !rules.pit_stops;
    if (menu_button(list, "Rules", plain ? "Classic" : "Your own"))
        game_show(self, SCREEN_RULES);
    menu_hint(list, "Cars, slipstream, tyres, fuel, damage and pit stops.");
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
