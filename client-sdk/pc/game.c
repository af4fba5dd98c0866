/* One frame: input, the race, the picture, the screen on top of it, and sound. */
#include "client-sdk/pc/launch.h"

#include <chicane/pilot.h>

#define MIRROR_LEAST_CANVAS 400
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
    [SCREEN_RULES] = screen_rules,     [SCREEN_FLEET] = screen_fleet,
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
    self->selections[SCREEN_FAILURE] = 0; /* Where a name or password is typed. */
    self->failed = self->quitting = self->given.seconds > 0 || self->given.autopilot;
}

static void wear_livery(const game *self, chicane_race *race)
{
    chicane_race_set_livery(race, (unsigned)self->chosen.colour, (unsigned)self->chosen.number);
}

void game_take_race(game *self)
{
    chicane_race *race = self->playing.race;
    self->hud = (chicane_hud){0};
    self->pit = (chicane_pit_menu){0};
    self->aids = (chicane_aids){0};
    self->followed = CHICANE_NO_CAR;
    self->tips_left_ms = 8000;
    self->review = (replay_review){0};
    if (self->playing.replay)
        return;
    chicane_race_set_wings(race, (unsigned)self->chosen.front_wing,
                           (unsigned)self->chosen.rear_wing);
    wear_livery(self, race);
    garage_prepare(self, race);
    chicane_race_set_driver(race, chicane_aids_drive, &self->aids);
    if (self->given.autopilot)
        chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
}

void game_leave(game *self)
{
    source_close(&self->playing);
    source_close(&self->demo);
    self->course = -1;
    game_show(self, SCREEN_MAIN);
}

static void run_screen(game *self, const menu_command *command)
{
    screen shown = self->showing;
    self->list.command = *command;
    self->list.selected = self->selections[shown];
    self->list.by_touch = self->controls.in_hand == INPUT_TOUCH;
    self->list.editing = shown == SCREEN_CHAT;
    screens[shown](self);
    if (self->showing != shown)
        self->list.first_shown = 0;
    self->selections[shown] = self->list.selected;
    input_forget_presses(&self->controls);
}

/* Runs the screen once for this command alone, and throws that drawing away. So commands act in
 * order, and several that come in one frame all act in that frame. */
static void obey(game *self, const menu_command *command)
{
    chicane_canvas *canvas = &self->view.canvas;
    run_screen(self, command);
    chicane_canvas_begin(canvas, canvas->width, canvas->height, canvas->scale);
}

static void read_events(game *self)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_DROPFILE) {
            offline_open_file(self, event.drop.file);
            SDL_free(event.drop.file);
        }
        if (input_event(&self->controls, &event))
            continue;
        self->quitting |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F11 && !event.key.repeat)
            self->chosen.fullscreen = !self->chosen.fullscreen;
        menu_command command = menu_command_of(&event, &self->view, &self->gesture);
        if (command.verb != MENU_NOTHING)
            obey(self, &command);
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
    self->aids.enabled = settings_aids(&self->chosen) &
                         ~(self->playing.race ? chicane_race_banned_aids(self->playing.race) : 0);
    chicane_input held = {.brake = CHICANE_FULL_PEDAL / 3};
    if (self->showing == SCREEN_RACE)
        held = input_driving(&self->controls, self->aids.enabled & CHICANE_AID_STEERING);
    self->aids.input = held;
    /* A server hears only the final choice, not each one that is scrolled past. */
    if (self->playing.race && (self->playing.practice || self->showing != SCREEN_CAR))
        wear_livery(self, self->playing.race);
    if (self->playing.race && !self->playing.replay && self->showing != SCREEN_CAR)
        garage_prepare(self, self->playing.race);
    source_update(&self->playing, self->now_us, self->showing != SCREEN_RACE);
    chicane_event event;
    while (self->playing.race && chicane_race_next_event(self->playing.race, &event)) {
        chicane_hud_event(&self->hud, self->playing.race, &event);
        sound_event(&self->audio, &event);
        if (event.type == CHICANE_EVENT_LAP_SAVED)
            report_lap(&event);
        coach_event(self, &event);
        if (self->playing.udp)
            lobby_event(self, &event);
    }
}

static chicane_view run_demo(game *self)
{
    if (!offline_demo(self))
        return (chicane_view){0};
    wear_livery(self, self->demo.race);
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
        chicane_race_standing_count(race) > 1 && self->view.canvas.width >= MIRROR_LEAST_CANVAS)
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
    chicane_scene_show_line(self->scene, live && self->chosen.racing_line);
    bool is_free = live && self->review.is_camera_free;
    chicane_scene_free_camera(self->scene, is_free ? &self->review.camera : NULL);
    view.camera = is_free ? CHICANE_CAMERA_HELICOPTER : view.camera;
    const chicane_frame *frame = display_scene(&self->view, self->scene, race, &view, NULL);

    bool still = self->playing.replay ? chicane_replay_speed(self->playing.replay) == 0
                                      : self->playing.practice && !racing;
    float volume = (float)self->chosen.volume / SETTINGS_MAX_VOLUME;
    /* Sound libraries can print a lot as they start. Waiting until we are let in keeps a refusal
     * easy to see. */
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
    if (fullscreen != self->chosen.fullscreen && !self->in_page)
        SDL_SetWindowFullscreen(self->view.window, fullscreen ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    bool pointing = self->showing != SCREEN_RACE || self->controls.in_hand == INPUT_MOUSE;
    if (SDL_ShowCursor(SDL_QUERY) != pointing)
        SDL_ShowCursor(pointing);
}

void game_run_unseen(game *self)
{
    self->now_us = chicane_now_us();
    if (self->playing.udp)
        run_race(self);
}

bool game_step(game *self)
{
    uint32_t now_us = chicane_now_us();
    if (self->showing == SCREEN_RACE && self->tips_left_ms > 0)
        self->tips_left_ms -= (int32_t)((now_us - self->now_us) / 1000);
    self->now_us = now_us;
    fit_window(self);
    if (!display_begin(&self->view, self->chosen.half_size))
        return false;
    screen before = self->showing;
    read_events(self);
    run_race(self);
    draw_world(self);
    run_screen(self, &(menu_command){0});
    display_finish(&self->view);
    /* Settings are saved often, because a tab can close at any time. The last save reports any
     * failure. */
    if (self->showing != before)
        launch_save(self);
    return true;
}
