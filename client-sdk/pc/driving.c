/* The screens of a race under way: driving or watching, chat, and the menu over it. */
#include "client-sdk/pc/game.h"

/* The HUD's map and dashboard take this much of the bottom corners. */
#define MAP_WIDTH 104
#define DASHBOARD_WIDTH 136
#define CORNERS_HEIGHT 76
#define CAPTION_LEAST_WIDTH 200
/* The table of results leaves only a strip free, at the foot of the picture. */
#define UNDER_TABLE_HEIGHT 22

/* The lowest place for something: between the corners if it fits there, or else above them. */
static SDL_Rect at_foot(const chicane_canvas *canvas, int width, int height)
{
    int between = canvas->width - MAP_WIDTH - DASHBOARD_WIDTH;
    if (width <= between)
        return (SDL_Rect){MAP_WIDTH + (between - width) / 2, canvas->height - 10 - height, width,
                          height};
    return (SDL_Rect){(canvas->width - width) / 2, canvas->height - CORNERS_HEIGHT - height, width,
                      height};
}

void game_caption(game *self, int line, const char *text)
{
    chicane_canvas *canvas = &self->view.canvas;
    if (self->hud.table)
        return;
    int width = SDL_min(chicane_text_width(text), canvas->width - 24);
    SDL_Rect box = at_foot(canvas, SDL_max(width + 14, CAPTION_LEAST_WIDTH), 15);
    int middle = box.x + box.w / 2, y = box.y - line * 26;
    /* On an upright phone the HUD's messages are at the foot, so this goes in the sky. */
    if (canvas->height > canvas->width)
        y = canvas->height / 4 + 48;
    chicane_canvas_slant(canvas, middle - width / 2 - 8, y, width + 14, box.h, 3, CHICANE_PANEL);
    chicane_canvas_text_within(canvas, middle, y + 4, 1, CHICANE_CENTRE, CHICANE_WHITE, text,
                               width);
}

SDL_Rect game_under_times(const game *self)
{
    const chicane_canvas *canvas = &self->view.canvas;
    bool roomy = canvas->width >= 400;
    int width = roomy ? 102 : 78;
    return (SDL_Rect){canvas->width - 10 - width, roomy ? 84 : 66, width, 23};
}

static void follow_next(game *self, int step)
{
    chicane_race *race = self->playing.race;
    const chicane_standing *now = chicane_race_car_standing(race, self->followed);
    int count = (int)chicane_race_standing_count(race);
    if (now && step)
        self->followed =
            chicane_race_standing(race, (unsigned)((now->position - 1 + step + count) % count))
                ->car;
}

bool game_chip(game *self, int line, const char *label)
{
    SDL_Rect above = game_under_times(self);
    /* Chips that would reach the dashboard start a second column. */
    int lines = SDL_max((self->view.canvas.height - CORNERS_HEIGHT - above.y - above.h) / 26, 3);
    above.x -= line / lines * 72;
    line %= lines;
    return !self->hud.table &&
           (self->controls.in_hand == INPUT_MOUSE || self->controls.in_hand == INPUT_TOUCH) &&
           menu_chip(&self->list, above.x + above.w, above.y + above.h + 6 + line * 26, label);
}

static SDL_Rect replay_bar(const game *self)
{
    const chicane_canvas *canvas = &self->view.canvas;
    if (self->hud.table)
        return (SDL_Rect){10, canvas->height - UNDER_TABLE_HEIGHT + 4, canvas->width / 2 + 20, 12};
    int width = canvas->width - MAP_WIDTH - DASHBOARD_WIDTH - 10;
    return at_foot(canvas, SDL_max(width, CAPTION_LEAST_WIDTH), 24);
}

static void watch(game *self)
{
    if (self->playing.udp &&
        chicane_client_state(source_client(&self->playing)) != CHICANE_IN_ROOM) {
        game_caption(self, 0, "Joining the room again...");
        return;
    }
    menu_verb verb = self->list.command.verb;
    follow_next(self, (game_chip(self, 1, "Next car") || verb == MENU_DOWN) - (verb == MENU_UP));
    if (self->playing.replay) {
        review_replay(self, replay_bar(self));
        return;
    }
    const chicane_standing *followed =
        chicane_race_car_standing(self->playing.race, self->followed);
    char text[96];
    SDL_snprintf(text, sizeof text, "Watching %s%s", followed ? followed->name : "",
                 self->controls.in_hand == INPUT_TOUCH ? "" : "    Up/Down car");
    game_caption(self, 0, followed ? text : "Nobody is driving");
}

static void drive(game *self)
{
    chicane_dials dials;
    if (!chicane_race_dials(self->playing.race, self->followed, &dials))
        return;
    if (self->controls.pressed[ACTION_RESTART])
        chicane_race_restart_lap(self->playing.race);
    self->chosen.racing_line ^= self->controls.pressed[ACTION_LINE];
    coach_draw(self, &dials);
    garage_pit_menu(self);
    chicane_canvas *canvas = &self->view.canvas;
    if (self->aids.slowing) {
        bool roomy = canvas->width >= 400;
        int x = canvas->width - (roomy ? 126 : 102), y = canvas->height - (roomy ? 69 : 62);
        chicane_canvas_box(canvas, x, y, 60, 12, CHICANE_RED);
        chicane_canvas_text(canvas, x + 30, y + 3, 1, CHICANE_CENTRE, CHICANE_WHITE, "BRAKE AID");
    }
}

void screen_race(game *self)
{
    chicane_race *race = self->playing.race;
    const input *controls = &self->controls;
    if (chicane_race_own_car(race) == CHICANE_NO_CAR)
        watch(self);
    else if (!self->hud.table)
        drive(self);
    chicane_session session;
    chicane_race_session(race, &session);
    bool over = session.phase == CHICANE_PHASE_RESULTS;
    self->hud.table = over != (controls->amounts[ACTION_STANDINGS] > 0.5F);
    if (controls->pressed[ACTION_CAMERA])
        self->chosen.camera = (self->chosen.camera + 1) % CHICANE_CAMERAS;

    menu *list = &self->list;
    int middle = list->canvas->width / 2, foot = list->canvas->height - UNDER_TABLE_HEIGHT;
    bool again =
        over && self->playing.practice &&
        (menu_chip(list, middle + 20, foot, list->by_touch ? "Race again" : "Race again (Enter)") ||
         list->command.verb == MENU_ACCEPT);
    bool pause = self->hud.table
                     ? menu_chip(list, middle + 110, foot, list->by_touch ? "Menu" : "Menu (Esc)")
                     : game_chip(self, 0, "Menu");
    if (again) {
        offline_start(self);
    } else if (controls->pressed[ACTION_CHAT] && self->playing.udp) {
        game_show(self, SCREEN_CHAT);
    } else if (pause || list->command.verb == MENU_BACK) {
        game_show(self, SCREEN_PAUSE);
        self->selections[SCREEN_PAUSE] = 0;
    }
}

void screen_chat(game *self)
{
    chicane_canvas *canvas = &self->view.canvas;
    const menu_command *command = &self->list.command;
    menu_edit(command, self->chat, sizeof self->chat);
    char shown[CHICANE_TEXT_BYTES + 8];
    SDL_snprintf(shown, sizeof shown, "Say: %s_", menu_tail(self->chat, 260));
    int left = canvas->width / 2 - 150, y = canvas->height * 2 / 5;
    chicane_canvas_box(canvas, left, y, 300, 17, CHICANE_CLEAR(CHICANE_INK, 24));
    chicane_canvas_box(canvas, left, y, 2, 17, CHICANE_YELLOW);
    chicane_canvas_text(canvas, left + 7, y + 5, 1, CHICANE_LEFT, CHICANE_WHITE, shown);
    bool send = menu_chip(&self->list, left + 300, y + 22, "Send") || command->verb == MENU_ACCEPT;
    if (!menu_chip(&self->list, left + 250, y + 22, "Cancel") && !send &&
        command->verb != MENU_BACK)
        return;
    if (send && self->chat[0]) {
        chicane_status status = chicane_client_chat(source_client(&self->playing), self->chat);
        if (status != CHICANE_OK)
            chicane_hud_say(&self->hud, CHICANE_RED, chicane_status_text(status));
    }
    self->chat[0] = '\0';
    game_show(self, SCREEN_RACE);
}

static void online_rows(game *self, bool driving)
{
    menu *list = &self->list;
    chicane_client *client = source_client(&self->playing);
    if (menu_button(list, "Leaderboard", NULL)) {
        self->online.first_rank = 1;
        chicane_client_request_board(client, 1);
        game_show(self, SCREEN_BOARD);
    }
    bool haunted = chicane_race_car_standing(self->playing.race, CHICANE_GHOST);
    if (driving &&
        menu_button(list, haunted ? "Send the ghost away" : "Race the record's ghost", NULL)) {
        if (haunted)
            chicane_client_dismiss_ghost(client);
        else
            chicane_client_request_ghost(client, CHICANE_RECORD_LAP);
        game_show(self, SCREEN_RACE);
    }
    if (menu_button(list, driving ? "Spectate" : "Take a car", NULL)) {
        self->online.spectate = driving;
        chicane_client_spectate(client, driving);
        game_show(self, SCREEN_RACE);
    }
    if (menu_button(list, "Chat", input_name_of(&self->controls, ACTION_CHAT).text))
        game_show(self, SCREEN_CHAT);
    if (menu_button(list, "Change room", NULL))
        game_show(self, SCREEN_ROOMS);
}

void screen_pause(game *self)
{
    menu *list = &self->list;
    chicane_race *race = self->playing.race;
    chicane_session session;
    chicane_race_session(race, &session);
    bool driving = chicane_race_own_car(race) != CHICANE_NO_CAR;
    menu_begin(list, self->playing.udp ? "MENU" : "PAUSED");
    if (menu_button(list, "Resume", NULL))
        game_show(self, SCREEN_RACE);
    if (driving && session.kind != CHICANE_RACE &&
        menu_button(list, "Restart the lap", input_name_of(&self->controls, ACTION_RESTART).text)) {
        chicane_race_restart_lap(race);
        game_show(self, SCREEN_RACE);
    }
    if (self->playing.practice && session.kind == CHICANE_RACE &&
        menu_button(list, "Restart the race", NULL))
        offline_start(self);
    if (self->playing.udp)
        online_rows(self, driving);
    menu_gap(list);
    if (driving) {
        menu_switch(list, "Racing line", &self->chosen.racing_line);
        menu_hint(list, "Arrows on the road, which turn red where you must brake.");
    }
    if (driving && menu_button(list, "Car", NULL))
        game_show(self, SCREEN_CAR);
    if (menu_button(list, "Options", NULL))
        game_show(self, SCREEN_OPTIONS);
    menu_gap(list);
    bool leave = menu_button(list, "Leave", NULL);
    self->quitting |= menu_button(list, "Quit", NULL);
    menu_end(list);
    if (leave)
        game_leave(self);
    game_back_to(self, SCREEN_RACE);
}
