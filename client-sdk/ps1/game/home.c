/* The screens that need no server. */
#include <chicane/pilot.h>

#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
/* Offline, the console drives every car itself. */
#define MOST_RIVALS 11

static const struct {
    const char *name;
    uint8_t skill;
} skills[] = {{"gentle", 20}, {"keen", 55}, {"fast", 80}, {"merciless", CHICANE_MAX_SKILL}};
static const uint16_t distances_laps[] = {0, 3, 5, 10};
static const struct {
    const char *name;
    chicane_rules rules;
} rule_books[] = {
    {"classic", {0}},
    {"slipstream", {.slipstream = true}},
    {"pit stops", {.slipstream = true, .tyre_wear = 6, .fuel = 6, .damage = true, .pit_stops = 1}},
    {"stops and classes",
     {.cars = (1 << CHICANE_CAR_KINDS) - 1,
      .slipstream = true,
      .tyre_wear = 6,
      .fuel = 6,
      .damage = true,
      .pit_stops = 1}}};

/* Every built-in circuit has a pit lane. */
static void apply_rules(game *self)
{
    chicane_rules rules = rule_books[self->settings.rules].rules;
    rules.cars |= (uint8_t)(1 << self->settings.car);
    driving_choose_car(self, chicane_practice_race(self->practice));
    chicane_practice_set_rules(self->practice, &rules);
}

static void start_offline(game *self, chicane_practice_config *config, bool playing)
{
    chicane_builtin_course(self->settings.course, &config->course);
    config->front_wing = (uint8_t)self->settings.front_wing;
    config->rear_wing = (uint8_t)self->settings.rear_wing;
    config->contact = true;
    config->seed = self->now_us;
    chicane_practice_init(self->practice_memory.bytes, self->practice_memory.count, config,
                          &self->practice);
    chicane_race_set_livery(chicane_practice_race(self->practice), self->settings.colour,
                            self->settings.number);
    if (playing)
        apply_rules(self);
    game_show(self, chicane_practice_race(self->practice), playing);
}

/* Alone, since the circling camera would pass through other cars. */
void home_start_demonstration(game *self)
{
    chicane_practice_config config = {.name = "Pilot"};
    start_offline(self, &config, false);
    chicane_pilot_engage(self->race, CHICANE_MAX_SKILL, config.seed);
}

void home_start_practice(game *self)
{
    chicane_practice_config config = {.name = "You",
                                      .rivals = (uint8_t)self->settings.rivals,
                                      .skill = skills[self->settings.skill].skill,
                                      .laps = distances_laps[self->settings.distance]};
    start_offline(self, &config, true);
}

static void list_tracks(game *self)
{
    chicane_course course;
    unsigned count = 0;
    while (chicane_builtin_course(count, &course))
        count++;
    chicane_builtin_course(self->settings.course, &course);
    menu_choice(&self->menu, "Circuit", course.name, &self->settings.course, count);
}

void screen_practice(game *self)
{
    menu *list = &self->menu;
    game_settings *settings = &self->settings;
    unsigned laps = distances_laps[settings->distance];
    menu_begin(list, "Practice", 200);
    if (menu_row(list, "Drive", NULL))
        home_start_practice(self);
    list_tracks(self);
    menu_choice(list, "Distance", laps ? TEXT("%u laps", laps) : "endless", &settings->distance,
                COUNT(distances_laps));
    menu_choice(list, "Rivals", TEXT("%u", settings->rivals), &settings->rivals, MOST_RIVALS + 1);
    menu_choice(list, "Their pace", skills[settings->skill].name, &settings->skill, COUNT(skills));
    menu_choice(list, "Rules", rule_books[settings->rules].name, &settings->rules,
                COUNT(rule_books));
    driving_list_car(self);
    driving_list_wings(self);
    driving_list_livery(self);
    menu_hint(list, PAD_CROSS, "Choose");
    if (menu_button(list, PAD_CIRCLE, "Back"))
        self->screen = screen_home;
}

void home_list_aids(game *self)
{
    static const struct {
        const char *name;
        unsigned flag;
    } aids[] = {{"Automatic gears", CHICANE_AID_GEARS},
                {"Steering aid", CHICANE_AID_STEERING},
                {"Braking aid", CHICANE_AID_BRAKING},
                {"Traction aid", CHICANE_AID_TRACTION},
                {"Rescue", CHICANE_AID_RESCUE}};
    for (unsigned i = 0; i < COUNT(aids); i++) {
        bool on = self->aids.enabled & aids[i].flag;
        if (menu_switch(&self->menu, aids[i].name, &on))
            self->aids.enabled ^= aids[i].flag;
    }
}

static void screen_options(game *self)
{
    menu *list = &self->menu;
    unsigned miles = self->hud.miles, pal = self->settings.pal;
    menu_begin(list, "Options", 200);
    menu_switch(list, "Autopilot", &self->settings.autopilot);
    home_list_aids(self);
    menu_choice(list, "Speed in", miles ? "mph" : "km/h", &miles, 2);
    menu_choice(list, "Television", pal ? "PAL, 50 Hz" : "NTSC, 60 Hz", &pal, 2);
    self->hud.miles = miles;
    self->settings.pal = pal;
    menu_hint(list, PAD_CROSS, "Change");
    if (menu_button(list, PAD_CIRCLE, "Back"))
        self->screen = screen_home;
}

void screen_home(game *self)
{
    menu *list = &self->menu;
    menu_begin_home(list, "Home");
    if (menu_row(list, "Race online", NULL))
        online_begin(self);
    if (menu_row(list, "Practice", NULL))
        self->screen = screen_practice;
    if (menu_row(list, "Options", NULL))
        self->screen = screen_options;
    menu_hint(list, PAD_CROSS, self->pad.kind == PAD_ABSENT ? "Plug a pad into port 1" : "Choose");

    const chicane_cable_status *cable = chicane_cable_report(self->cable);
    bool heard = cable->state != CHICANE_CABLE_SILENT;
    menu_status(list, heard ? CHICANE_GREEN : CHICANE_GREY,
                heard ? TEXT("Bridge at %u baud", cable->baud) : "No cable");
}
