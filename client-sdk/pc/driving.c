/* The screens of a race under way: driving or watching, chat, and the menu over it. */
#include "client-sdk/pc/game.h"

#define SEEK_MS 5000U
#define SLOWEST_PERCENT 25U
#define FASTEST_PERCENT 1600U

/* Between the map and the dashboard. */
static void draw_caption(game *self, int above_bottom, const char *text)
{
    chicane_canvas *canvas = &self->view.canvas;
    int width = chicane_text_width(text), y = canvas->height - above_bottom;
    chicane_canvas_slant(canvas, (canvas->width - width) / 2 - 24, y - 4, width + 14, 15, 3,
                         CHICANE_PANEL);
    chicane_canvas_text(canvas, canvas->width / 2 - 16, y, 1, CHICANE_CENTRE, CHICANE_WHITE, text);
}

static const char *key_for(const game *self, action which)
{
    const SDL_Scancode *keys = self->chosen.bindings[which].keys;
    return SDL_GetScancodeName(keys[0] ? keys[0] : keys[1]);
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

static void draw_progress(game *self)
{
    chicane_canvas *canvas = &self->view.canvas;
    const chicane_replay *replay = self->playing.replay;
    uint32_t position_ms = chicane_replay_position_ms(replay),
             length_ms = chicane_replay_length_ms(replay);
    char position[CHICANE_TIME_BYTES], length[CHICANE_TIME_BYTES], text[96];
    chicane_format_time(position_ms, position);
    chicane_format_time(length_ms, length);
    int left = 110, width = canvas->width - 250, y = canvas->height - 34;
    chicane_canvas_box(canvas, left, y, width, 24, CHICANE_PANEL);
    chicane_canvas_box(canvas, left + 4, y + 16, width - 8, 4, CHICANE_CLEAR(CHICANE_GREY, 128));
    chicane_canvas_box(canvas, left + 4, y + 16,
                       (int)((double)position_ms / SDL_max(length_ms, 1) * (width - 8)), 4,
                       CHICANE_YELLOW);
    SDL_snprintf(text, sizeof text, "%s / %s", position, length);
    chicane_canvas_text(canvas, left + 4, y + 5, 1, CHICANE_LEFT, CHICANE_WHITE, text);
    SDL_snprintf(text, sizeof text, "x%g", chicane_replay_speed(replay) / 100.0);
    chicane_canvas_text(canvas, left + width - 4, y + 5, 1, CHICANE_RIGHT, CHICANE_YELLOW,
                        chicane_replay_speed(replay) ? text : "PAUSED");
}

static void watch_replay(game *self)
{
    chicane_replay *replay = self->playing.replay;
    const menu_command *command = &self->list.command;
    uint32_t position_ms = chicane_replay_position_ms(replay);
    unsigned speed = chicane_replay_speed(replay);
    char typed = command->typed[0];
    if (command->verb == MENU_LESS)
        chicane_replay_seek(replay, position_ms - SDL_min(position_ms, SEEK_MS));
    else if (command->verb == MENU_MORE)
        chicane_replay_seek(replay, position_ms + SEEK_MS);
    else if (typed >= '0' && typed <= '9')
        chicane_replay_seek(replay,
                            chicane_replay_length_ms(replay) / 10 * (uint32_t)(typed - '0'));
    else if (command->verb == MENU_ACCEPT || typed == ' ')
        chicane_replay_set_speed(replay, speed ? 0 : 100);
    else if (typed == '+' || typed == '=')
        chicane_replay_set_speed(replay, SDL_clamp(speed * 2, SLOWEST_PERCENT, FASTEST_PERCENT));
    else if (typed == '-')
        chicane_replay_set_speed(replay, SDL_max(speed / 2, SLOWEST_PERCENT));
    draw_progress(self);
    if (self->tips_left_ms > 0 || speed == 0)
        draw_caption(self, 47, "Space pause  Left/Right seek  +/- speed  Up/Down car");
}

static void watch(game *self)
{
    menu_verb verb = self->list.command.verb;
    follow_next(self, (verb == MENU_DOWN) - (verb == MENU_UP));
    if (self->playing.replay) {
        watch_replay(self);
        return;
    }
    const chicane_standing *followed =
        chicane_race_car_standing(self->playing.race, self->followed);
    char text[96];
    SDL_snprintf(text, sizeof text, "Watching %s    Up/Down car", followed ? followed->name : "");
    draw_caption(self, 21, followed ? text : "Nobody is driving");
}

static void drive(game *self)
{
    chicane_dials dials;
    if (!chicane_race_dials(self->playing.race, self->followed, &dials))
        return;
    if (self->controls.pressed[ACTION_RESTART])
        chicane_race_restart_lap(self->playing.race);
    char text[256];
    if (self->tips_left_ms > 0) {
        SDL_snprintf(text, sizeof text, "%s go   %s brake   %s/%s steer   %s camera",
                     key_for(self, ACTION_THROTTLE), key_for(self, ACTION_BRAKE),
                     key_for(self, ACTION_LEFT), key_for(self, ACTION_RIGHT),
                     key_for(self, ACTION_CAMERA));
        draw_caption(self, 21, text);
    } else if (dials.wrong_way ||
               (dials.surface == CHICANE_GRASS && dials.forward_m_s_q16 < 3 * CHICANE_METRE)) {
        SDL_snprintf(text, sizeof text, "%s puts you back on the road",
                     key_for(self, ACTION_RESET));
        draw_caption(self, 21, text);
    }
    chicane_canvas *canvas = &self->view.canvas;
    if (self->aids.slowing) {
        chicane_canvas_box(canvas, canvas->width - 126, canvas->height - 69, 60, 12, CHICANE_RED);
        chicane_canvas_text(canvas, canvas->width - 96, canvas->height - 66, 1, CHICANE_CENTRE,
                            CHICANE_WHITE, "BRAKE AID");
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
    if (over && self->playing.practice)
        draw_caption(self, 12, "Enter races again    Esc menu");
    if (controls->pressed[ACTION_CAMERA])
        self->chosen.camera = (self->chosen.camera + 1) % CHICANE_CAMERAS;

    if (over && self->playing.practice && self->list.command.verb == MENU_ACCEPT)
        game_start_offline(self);
    else if (controls->pressed[ACTION_CHAT] && self->playing.udp)
        game_show(self, SCREEN_CHAT);
    else if (game_back_to(self, SCREEN_PAUSE))
        self->selections[SCREEN_PAUSE] = 0;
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
    if (command->verb != MENU_ACCEPT && command->verb != MENU_BACK)
        return;
    if (command->verb == MENU_ACCEPT && self->chat[0]) {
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
    if (menu_button(list, "Chat", key_for(self, ACTION_CHAT)))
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
        menu_button(list, "Restart the lap", key_for(self, ACTION_RESTART))) {
        chicane_race_restart_lap(race);
        game_show(self, SCREEN_RACE);
    }
    if (self->playing.practice && session.kind == CHICANE_RACE &&
        menu_button(list, "Restart the race", NULL))
        game_start_offline(self);
    if (self->playing.udp)
        online_rows(self, driving);
    menu_gap(list);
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
