/* One frame: input, the race, the picture, the screen on top of it, and sound. */
#include "client-sdk/pc/game.h"

#include <chicane/pilot.h>

#define DEMO_RIVALS 11
#define MIRROR_WIDTH 150
#define MIRROR_HEIGHT 38
#define MIRROR_TOP 10

static void (*const screens[SCREENS])(game *) = {
    [SCREEN_MAIN] = screen_main,       [SCREEN_OFFLINE] = screen_offline,
    [SCREEN_SERVERS] = screen_servers, [SCREEN_CONNECTING] = screen_connecting,
    [SCREEN_ROOMS] = screen_rooms,     [SCREEN_FAILURE] = screen_failure,
    [SCREEN_RACE] = screen_race,       [SCREEN_CHAT] = screen_chat,
    [SCREEN_PAUSE] = screen_pause,     [SCREEN_BOARD] = screen_board,
    [SCREEN_DRIVER] = screen_driver,   [SCREEN_CAR] = screen_car,
    [SCREEN_OPTIONS] = screen_options, [SCREEN_CONTROLS] = screen_controls,
};

void game_show(game *self, screen next)
{
    if (next == SCREEN_MAIN || self->showing == SCREEN_MAIN || self->showing == SCREEN_PAUSE)
        self->why[0] = '\0';
    self->showing = next;
}

bool game_back_to(game *self, screen previous)
{
    if (self->list.command.verb == MENU_BACK)
        game_show(self, previous);
    return self->list.command.verb == MENU_BACK;
}

screen game_home(const game *self)
{
    return self->playing.race ? SCREEN_PAUSE : SCREEN_MAIN;
}

void game_fail(game *self)
{
    chicane_client *client = source_client(&self->playing);
    bool new_key = client && chicane_client_reason(client) == CHICANE_REASON_SERVER_KEY_CHANGED;
    fprintf(stderr, "chicane: %s%s\n", self->why,
            new_key ? " (if you expected that, use --accept-new-key)" : "");
    self->showing = SCREEN_FAILURE;
    self->failed = self->quitting = self->given.seconds > 0 || self->given.autopilot;
}

void game_take_race(game *self)
{
    chicane_race *race = self->playing.race;
    self->hud = (chicane_hud){0};
    self->aids = (chicane_aids){0};
    self->followed = CHICANE_NO_CAR;
    self->tips_left_ms = self->given.autopilot ? 0 : 8000;
    if (self->playing.replay)
        return;
    chicane_race_set_wings(race, (unsigned)self->chosen.front_wing,
                           (unsigned)self->chosen.rear_wing);
    chicane_race_set_driver(race, chicane_aids_drive, &self->aids);
    if (self->given.autopilot)
        chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
}

static chicane_practice_config offline_config(const game *self)
{
    const settings *chosen = &self->chosen;
    chicane_practice_config config = {.name = self->name,
                                      .rivals = (uint8_t)chosen->rivals,
                                      .skill = (uint8_t)chosen->skill,
                                      .laps = (uint16_t)chosen->laps,
                                      .front_wing = (uint8_t)chosen->front_wing,
                                      .rear_wing = (uint8_t)chosen->rear_wing,
                                      .contact = true,
                                      .seed = self->now_us};
    if (!chicane_builtin_course((unsigned)chosen->track, &config.course))
        chicane_builtin_course(0, &config.course);
    return config;
}

void game_start_offline(game *self)
{
    chicane_practice_config config = offline_config(self);
    if (!source_practise(&self->playing, &config, self->why, sizeof self->why)) {
        game_fail(self);
        return;
    }
    game_take_race(self);
    game_show(self, SCREEN_RACE);
}

void game_leave(game *self)
{
    source_close(&self->playing);
    game_show(self, SCREEN_MAIN);
}

/* Stops at the first command for a menu, so that keys pressed within one frame act in order. */
static void read_events(game *self)
{
    menu_command *command = &self->list.command;
    bool driving = self->showing == SCREEN_RACE;
    *command = (menu_command){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (input_event(&self->controls, &event))
            continue;
        self->quitting |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F11 && !event.key.repeat)
            self->chosen.fullscreen = !self->chosen.fullscreen;
        menu_command next = menu_command_of(&event);
        if (next.verb == MENU_NOTHING)
            continue;
        *command = next;
        command->pointer = display_pointer(&self->view, next.pointer.x, next.pointer.y);
        if (next.verb != MENU_POINT &&
            (!driving || self->followed != chicane_race_own_car(self->playing.race) ||
             next.verb == MENU_BACK || next.verb == MENU_TYPE))
            break;
    }
    input_poll(&self->controls);
}

static void report_lap(const chicane_event *event)
{
    char time[CHICANE_TIME_BYTES];
    chicane_format_time(event->time_ms, time);
    printf("lap %s saved%s", time, event->valid ? "" : ", not valid");
    if (event->rank)
        printf(", rank %u", (unsigned)event->rank);
    putchar('\n');
    fflush(stdout);
}

static void run_race(game *self)
{
    self->aids.enabled = settings_aids(&self->chosen);
    chicane_input held = {.brake = CHICANE_FULL_PEDAL / 3};
    if (self->showing == SCREEN_RACE)
        held = input_driving(&self->controls, self->chosen.steering_aid);
    self->aids.input = held;
    source_update(&self->playing, self->now_us, self->showing != SCREEN_RACE);
    chicane_event event;
    while (self->playing.race && chicane_race_next_event(self->playing.race, &event)) {
        chicane_hud_event(&self->hud, self->playing.race, &event);
        sound_event(&self->audio, &event);
        if (event.type == CHICANE_EVENT_LAP_SAVED)
            report_lap(&event);
        if (self->playing.udp)
            lobby_event(self, &event);
    }
}

static chicane_view run_demo(game *self)
{
    if (!self->demo.race) {
        chicane_practice_config config = offline_config(self);
        config.rivals = DEMO_RIVALS;
        config.skill = CHICANE_MAX_SKILL * 3 / 4;
        config.laps = UINT16_MAX;
        char why[GAME_WHY_BYTES];
        if (!source_practise(&self->demo, &config, why, sizeof why))
            return (chicane_view){0};
        chicane_pilot_engage(self->demo.race, CHICANE_MAX_SKILL, 1);
    }
    source_update(&self->demo, self->now_us, false);
    return (chicane_view){.camera = CHICANE_CAMERA_ORBIT,
                          .car = chicane_race_own_car(self->demo.race)};
}

static chicane_view race_view(game *self)
{
    chicane_race *race = self->playing.race;
    const chicane_standing *leader = chicane_race_standing(race, 0);
    if (chicane_race_own_car(race) != CHICANE_NO_CAR)
        self->followed = chicane_race_own_car(race);
    else if (leader && !chicane_race_car_standing(race, self->followed))
        self->followed = leader->car;
    bool looking_back =
        self->showing == SCREEN_RACE && self->controls.amounts[ACTION_LOOK_BACK] > 0.5F;
    return (chicane_view){.camera = looking_back ? CHICANE_CAMERA_REAR
                                                 : (chicane_camera)self->chosen.camera,
                          .car = self->followed};
}

static void draw_mirror(game *self)
{
    display *window = &self->view;
    int left = (window->canvas.width - MIRROR_WIDTH) / 2;
    chicane_view view = {
        .camera = CHICANE_CAMERA_REAR, .car = self->followed, .now_us = self->now_us};
    display_scene(window, self->scene, self->playing.race, &view,
                  &(SDL_Rect){left, MIRROR_TOP, MIRROR_WIDTH, MIRROR_HEIGHT});
    for (int side = 0; side < 2; side++) {
        chicane_canvas_box(&window->canvas, left - 1 + side * MIRROR_WIDTH, MIRROR_TOP, 2,
                           MIRROR_HEIGHT, CHICANE_INK);
        chicane_canvas_box(&window->canvas, left - 1, MIRROR_TOP - 1 + side * MIRROR_HEIGHT,
                           MIRROR_WIDTH + 2, 2, CHICANE_INK);
    }
}

static void draw_hud(game *self, const chicane_view *view, const chicane_frame *frame)
{
    chicane_race *race = self->playing.race;
    chicane_link_stats link;
    if (self->playing.udp)
        chicane_client_stats(source_client(&self->playing), &link);
    self->hud.miles = self->chosen.miles;
    chicane_hud_draw(&self->hud, &self->view.canvas, race, view, frame,
                     self->playing.udp ? link.quality : CHICANE_NO_LINK);
    if (self->chosen.mirror && !self->hud.table && view->camera <= CHICANE_CAMERA_COCKPIT &&
        chicane_race_standing_count(race) > 1)
        draw_mirror(self);
}

static void draw_world(game *self)
{
    bool live = self->playing.race && chicane_race_track(self->playing.race) &&
                self->showing >= SCREEN_RACE;
    bool racing = self->showing == SCREEN_RACE || self->showing == SCREEN_CHAT;
    chicane_view view = live ? race_view(self) : run_demo(self);
    chicane_race *race = live ? self->playing.race : self->demo.race;
    view.now_us = self->now_us;
    const chicane_frame *frame = display_scene(&self->view, self->scene, race, &view, NULL);

    bool still = self->playing.replay ? chicane_replay_speed(self->playing.replay) == 0
                                      : self->playing.practice && !racing;
    float volume = (float)self->chosen.volume / SETTINGS_MAX_VOLUME;
    /* Not before a server lets us in, so that a sound library's chatter cannot bury a refusal. */
    if (self->showing != SCREEN_CONNECTING && !self->quitting)
        sound_open(&self->audio);
    sound_follow(&self->audio, still ? NULL : race, view.car, frame,
                 volume * volume * (racing ? 1 : 0.3F));
    if (live && racing)
        draw_hud(self, &view, frame);
}

static void fit_window(const game *self)
{
    bool fullscreen = SDL_GetWindowFlags(self->view.window) & SDL_WINDOW_FULLSCREEN;
    if (fullscreen != self->chosen.fullscreen)
        SDL_SetWindowFullscreen(self->view.window, fullscreen ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    if (SDL_ShowCursor(SDL_QUERY) == (self->showing == SCREEN_RACE))
        SDL_ShowCursor(self->showing != SCREEN_RACE);
}

bool game_step(game *self)
{
    uint32_t now_us = chicane_now_us();
    if (self->showing == SCREEN_RACE && self->tips_left_ms > 0)
        self->tips_left_ms -= (int32_t)((now_us - self->now_us) / 1000);
    self->now_us = now_us;
    read_events(self);
    run_race(self);
    fit_window(self);
    if (!display_begin(&self->view, self->chosen.half_size))
        return false;
    draw_world(self);

    screen drawn = self->showing;
    self->list.canvas = &self->view.canvas;
    self->list.selected = self->selections[drawn];
    screens[drawn](self);
    self->selections[drawn] = self->list.selected;
    if (self->showing != drawn)
        self->list.first_shown = 0;
    display_finish(&self->view);
    return true;
}
