/* The first menu, and those that change settings. */
#include "client-sdk/pc/game.h"

static void link_to(game *self, const char *label, screen target, const char *hint)
{
    if (menu_button(&self->list, label, NULL))
        game_show(self, target);
    menu_hint(&self->list, hint);
}

void screen_main(game *self)
{
    menu *list = &self->list;
    menu_begin(list, NULL);
    link_to(self, "Race online", SCREEN_SERVERS, "Join a server, and get on its leaderboard.");
    link_to(self, "Race offline", SCREEN_OFFLINE, "Against the computer, with no server.");
    link_to(self, "Driver", SCREEN_DRIVER, "Your name, and the key that proves it.");
    link_to(self, "Car", SCREEN_CAR, "Model, wings, tyres and driving aids.");
    link_to(self, "Options", SCREEN_OPTIONS, "Controls, picture and sound.");
    self->quitting |= menu_button(list, "Quit", NULL);
    menu_end(list);
    chicane_canvas *canvas = list->canvas;
    int width = chicane_text_width(self->name);
    chicane_canvas_slant(canvas, canvas->width - width - 28, 12, width + 40, 15, 3, CHICANE_PANEL);
    chicane_canvas_text(canvas, canvas->width - 16, 16, 1, CHICANE_RIGHT, CHICANE_WHITE,
                        self->name);
}

static void move_key(game *self, bool exporting)
{
    char why[GAME_WHY_BYTES];
    chicane_status status = (exporting ? chicane_key_export : chicane_key_import)(
        self->name, self->key_path, why, sizeof why);
    SDL_strlcpy(self->why,
                status != CHICANE_OK ? why
                : exporting          ? "Saved. Whoever has that file can drive as you."
                                     : "This name now uses that key.",
                sizeof self->why);
}

static void key_rows(game *self)
{
    menu *list = &self->list;
    menu_note(list, CHICANE_GREY,
              "Servers know you by a key that is kept for this name. To drive as yourself on "
              "another machine, export it here and import it there.");
    menu_text(list, "File", self->key_path, sizeof self->key_path);
    if (menu_button(list, "Export the key", NULL))
        move_key(self, true);
    if (menu_button(list, "Import a key", NULL))
        move_key(self, false);
    menu_note(list, CHICANE_YELLOW, self->why);
}

void screen_driver(game *self)
{
    menu *list = &self->list;
    char typed[CHICANE_NAME_BYTES];
    SDL_strlcpy(typed, self->name, sizeof typed);
    menu_begin(list, "DRIVER");
    bool done = menu_text(list, "Name", self->name, sizeof self->name);
    if (strcmp(typed, self->name) != 0 && self->name[0])
        SDL_strlcpy(self->chosen.name, self->name, sizeof self->chosen.name);
    menu_hint(list, "A server keeps a name for the first driver who saves a lap under it.");
    menu_gap(list);
    if (!self->in_page)
        key_rows(self);
    else if (menu_button(list, "Save or load this name's key", NULL))
        self->quitting = true;
    menu_end(list);
    if (done || list->command.verb == MENU_BACK) {
        if (!self->name[0])
            SDL_strlcpy(self->name, self->chosen.name, sizeof self->name);
        game_show(self, SCREEN_MAIN);
    }
}

static void aid_switch(game *self, const char *label, int *chosen, unsigned aid)
{
    if (self->playing.race && chicane_race_banned_aids(self->playing.race) & aid)
        menu_button(&self->list, label, "Banned here");
    else
        menu_switch(&self->list, label, chosen);
}

void screen_car(game *self)
{
    menu *list = &self->list;
    settings *chosen = &self->chosen;
    menu_begin(list, "CAR");
    bool changed =
        menu_number(list, "Front wing", &chosen->front_wing, 0, CHICANE_MAX_WING, 1, NULL);
    menu_hint(list, "More wing turns in harder. It takes effect at the next restart or session.");
    changed |= menu_number(list, "Rear wing", &chosen->rear_wing, 0, CHICANE_MAX_WING, 1, NULL);
    menu_hint(list, "More wing holds the tail in fast bends, and costs top speed.");
    if (changed && self->playing.race)
        chicane_race_set_wings(self->playing.race, (unsigned)chosen->front_wing,
                               (unsigned)chosen->rear_wing);
    garage_rows(self);
    menu_gap(list);
    aid_switch(self, "Automatic gears", &chosen->automatic_gears, CHICANE_AID_GEARS);
    menu_hint(list, "To reverse, hold the brake at rest.");
    aid_switch(self, "Steering aid", &chosen->steering_aid, CHICANE_AID_STEERING);
    menu_hint(list, "Keeps the steering within the tyres' grip. Turn it off for a wheel.");
    aid_switch(self, "Braking aid", &chosen->braking_aid, CHICANE_AID_BRAKING);
    menu_hint(list, "Slows for bends and stops the wheels locking. You will be faster without it, "
                    "once you know the circuit.");
    aid_switch(self, "Traction aid", &chosen->traction_aid, CHICANE_AID_TRACTION);
    menu_hint(list, "Eases the throttle before the rear wheels spin.");
    aid_switch(self, "Rescue", &chosen->rescue_aid, CHICANE_AID_RESCUE);
    menu_hint(list, "Steers you off the grass, and puts you back on the road when you are stuck.");
    menu_gap(list);
    menu_number(list, "Colour", &chosen->colour, 0, CHICANE_COLOURS, 1,
                chicane_colour_text((unsigned)chosen->colour));
    menu_hint(list, "Everyone sees it on your car, the map and the standings.");
    menu_number(list, "Number", &chosen->number, 0, CHICANE_MAX_NUMBER, 1,
                chosen->number ? NULL : "None");
    menu_hint(list, "Everyone sees it on your car and the standings.");
    menu_end(list);
    game_back_to(self, game_home(self));
}

void screen_options(game *self)
{
    menu *list = &self->list;
    settings *chosen = &self->chosen;
    menu_begin(list, "OPTIONS");
    link_to(self, "Controls", SCREEN_CONTROLS, "Keys, pad, wheel and pedals.");
    menu_gap(list);
    menu_number(list, "Camera", &chosen->camera, 0, CHICANE_CAMERAS - 1, 1,
                chicane_camera_text((chicane_camera)chosen->camera));
    menu_switch(list, "Racing line", &chosen->racing_line);
    menu_hint(list, "Arrows on the road, which turn red where you must brake.");
    menu_switch(list, "Mirror", &chosen->mirror);
    menu_switch(list, "Record's ghost", &chosen->ghost);
    menu_hint(list, "On joining a room without contact, race the fastest lap on its board.");
    menu_number(list, "Speed", &chosen->miles, 0, 1, 1, chosen->miles ? "mph" : "km/h");
    menu_gap(list);
    menu_number(list, "Volume", &chosen->volume, 0, SETTINGS_MAX_VOLUME, 1, NULL);
    menu_switch(list, "Full screen", &chosen->fullscreen);
    menu_hint(list, "F11 does this at any time.");
    menu_number(list, "Resolution", &chosen->half_size, 0, 1, 1,
                chosen->half_size ? "Half" : "Full");
    menu_hint(list, "Half is for a slow machine with a large screen.");
    menu_number(list, "Renderer", &chosen->renderer, 0, DISPLAY_METHODS - 1, 1,
                display_method_text((display_method)chosen->renderer));
    menu_hint(list, self->view.context ? "OpenGL is in use. A change acts from the next start."
                                       : "Software is in use. A change acts from the next start.");
    menu_end(list);
    game_back_to(self, game_home(self));
}

void screen_controls(game *self)
{
    menu *list = &self->list;
    input *controls = &self->controls;
    menu_begin(list, "CONTROLS");
    for (action which = 0; which < ACTIONS; which++) {
        char bound[96] = "Press or move...";
        if (!controls->capturing || controls->captured_action != which)
            input_describe(&self->chosen.bindings[which], bound, sizeof bound);
        int y = list->y;
        if (menu_button(list, input_action_label(which), bound))
            input_capture(controls, which);
        if (list->y > y)
            chicane_canvas_box(list->canvas, 4, (y + list->y) / 2 - 3,
                               (int)(controls->amounts[which] * 12), 5, CHICANE_GREEN);
    }
    menu_gap(list);
    if (menu_button(list, "Back to the defaults", NULL))
        input_default_bindings(self->chosen.bindings);
    if (controls->capturing)
        list->hint = "Press a key or button. Or move a wheel or pedal as far as should count as "
                     "full, and bring it back. Escape cancels.";
    menu_end(list);
    game_back_to(self, SCREEN_OPTIONS);
}
