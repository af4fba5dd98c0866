/* The race itself, and the menus over it. */
#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"
#include "client-sdk/ps1/hardware/gpu.h"

static game_screen screen_paused;

void driving_take_pad(game *self)
{
    const pad_state *pad = &self->pad;
    if (self->screen != screen_driving) {
        /* Half a pedal stops the car without asking the gearbox for reverse. */
        self->aids.input = (chicane_input){.brake = CHICANE_FULL_PEDAL / 2};
        return;
    }
    self->aids.input = (chicane_input){.left = pad->held & PAD_LEFT,
                                       .right = pad->held & PAD_RIGHT,
                                       .steer = (int16_t)(pad->steer / 64),
                                       .throttle = pad->throttle,
                                       .brake = pad->brake,
                                       .shift_up = pad->held & PAD_R1,
                                       .shift_down = pad->held & PAD_L1,
                                       .reset = pad->held & PAD_CIRCLE};
}

void driving_list_wings(game *self)
{
    menu_slider(&self->menu, "Front wing", &self->settings.front_wing, CHICANE_MAX_WING);
    menu_slider(&self->menu, "Rear wing", &self->settings.rear_wing, CHICANE_MAX_WING);
}

void driving_list_livery(game *self)
{
    game_settings *settings = &self->settings;
    menu_choice(&self->menu, "Colour", chicane_colour_text(settings->colour), &settings->colour,
                CHICANE_COLOURS + 1);
    menu_choice(&self->menu, "Number", settings->number ? TEXT("%u", settings->number) : "None",
                &settings->number, CHICANE_MAX_NUMBER + 1);
}

void driving_list_car(game *self)
{
    game_settings *settings = &self->settings;
    menu_choice(&self->menu, "Car", chicane_car_kind_name(settings->car), &settings->car,
                CHICANE_CAR_KINDS);
    menu_choice(&self->menu, "Starting tyres",
                settings->tyres ? chicane_tyres_name(settings->tyres) : "crew's choice",
                &settings->tyres, CHICANE_HARD + 1);
    menu_choice(&self->menu, "Starting fuel",
                settings->fuel_tenths ? TEXT("%u%s", settings->fuel_tenths * 10, "%")
                                      : "crew's choice",
                &settings->fuel_tenths, 11);
}

void driving_choose_car(const game *self, chicane_race *race)
{
    chicane_race_set_car(race, self->settings.car);
    chicane_race_set_start(race, self->settings.tyres, self->settings.fuel_tenths * 10);
}

static void screen_setup(game *self)
{
    menu *list = &self->menu;
    menu_begin(list, "Car", 200);
    driving_list_wings(self);
    home_list_aids(self);
    if (menu_switch(list, "Autopilot", &self->settings.autopilot))
        game_apply_settings(self);
    menu_paragraph(list, CHICANE_GREY,
                   "New wings restart a practice lap; in a race they wait for the next session.");
    if (menu_button(list, PAD_CIRCLE, "Back")) {
        chicane_race_set_wings(self->race, self->settings.front_wing, self->settings.rear_wing);
        self->screen = screen_paused;
    }
}

static void list_board_row(game *self, const chicane_board_row *row)
{
    if (menu_row(&self->menu,
                 TEXT("%u  %s%s", row->rank, row->driver, row->autopilot ? " (pilot)" : ""),
                 TEXT("%t", row->lap_ms))) {
        chicane_client_request_ghost(self->client, row->lap_id);
        self->screen = screen_driving;
    }
}

static void screen_board(game *self)
{
    menu *list = &self->menu;
    const chicane_board *board = chicane_client_board(self->client);
    menu_begin(list, "Leaderboard", MENU_RIGHT - MENU_LEFT);
    for (unsigned i = 0; i < board->row_count; i++)
        list_board_row(self, &board->rows[i]);
    if (board->own.rank != 0)
        menu_paragraph(list, CHICANE_GREEN,
                       TEXT("Your best is %t, number %u.", board->own.lap_ms, board->own.rank));
    else
        menu_paragraph(list, CHICANE_GREY,
                       board->busy ? "The server is busy." : "You have no time here yet.");
    if (board->row_count > 0)
        menu_hint(list, PAD_CROSS, "Race this ghost");
    if (menu_button(list, PAD_CIRCLE, "Back"))
        self->screen = screen_paused;
}

static void screen_paused(game *self)
{
    menu *list = &self->menu;
    menu_begin(list, self->client ? "Menu" : "Paused", 150);
    menu_hint(list, PAD_CROSS, "Choose");
    bool back = menu_button(list, PAD_CIRCLE, "Back");
    if (menu_row(list, "Carry on", NULL) || back)
        self->screen = screen_driving;
    if (menu_row(list, self->client ? "Restart the lap" : "Start again", NULL)) {
        self->screen = screen_driving;
        if (self->client)
            chicane_race_restart_lap(self->race);
        else
            home_start_practice(self);
    }
    if (menu_row(list, "Wings and aids", NULL))
        self->screen = screen_setup;
    if (self->client && menu_row(list, "Leaderboard", NULL)) {
        chicane_client_request_board(self->client, 1);
        self->screen = screen_board;
    }
    if (!menu_row(list, "Leave", NULL))
        return;
    if (self->client) {
        online_leave_room(self);
    } else {
        home_start_demonstration(self);
        self->screen = screen_home;
    }
}

/* A spectator steps through the running order with left and right. */
static void choose_watched_car(game *self)
{
    int count = (int)chicane_race_standing_count(self->race);
    const chicane_standing *watched = chicane_race_car_standing(self->race, self->watched_car);
    int step = menu_take(&self->menu, PAD_RIGHT) - menu_take(&self->menu, PAD_LEFT);
    if (count > 0 && (!watched || step != 0)) {
        int index = watched ? (watched->position - 1 + step + count) % count : 0;
        self->watched_car = chicane_race_standing(self->race, (unsigned)index)->car;
    }
}

static void show_warning(chicane_canvas *canvas, const char *text)
{
    chicane_canvas_box(canvas, 0, 96, canvas->width, 24, CHICANE_INK);
    chicane_canvas_text(canvas, canvas->width / 2, 101, 2, CHICANE_CENTRE, CHICANE_YELLOW, text);
}

static void work_pit_menu(game *self)
{
    /* A neGcon has no R2. */
    bool twists = self->pad.kind == PAD_NEGCON;
    const char *const buttons[] = {"Down", "Up", twists ? "Start" : "R2"};
    if (menu_take(&self->menu, !twists ? PAD_R2 : self->pit.open ? PAD_START : PAD_DOWN))
        chicane_pit_menu_toggle(&self->pit, self->race);
    if (!self->pit.open)
        return;
    if (menu_take(&self->menu, PAD_DOWN))
        chicane_pit_menu_next_row(&self->pit, self->race);
    if (menu_take(&self->menu, PAD_UP))
        chicane_pit_menu_change(&self->pit, self->race);
    chicane_pit_menu_draw(&self->pit, &self->canvas, self->race, buttons);
}

/* Laying the HUD out and painting it take half as long again as laying it out. When that would miss
 * the vertical blank, and hold the whole picture for a frame, only the HUD is held. */
static void draw_hud(game *self, int quality)
{
    game_last_hud *last = &self->last_hud;
    int32_t left = gpu_cycles_left(), cost = (int32_t)last->cycles;
    if (last->frame_number + 1 == self->frame_number && left > cost / 2 && left < 2 * cost) {
        self->canvas.shape_count = last->shape_count;
        self->canvas.text_bytes = last->text_bytes;
        return;
    }
    chicane_hud_draw(&self->hud, &self->canvas, self->race, &self->view, self->frame, quality);
    *last = (game_last_hud){self->frame_number, (uint32_t)(left - gpu_cycles_left()),
                            self->canvas.shape_count, self->canvas.text_bytes};
}

void screen_driving(game *self)
{
    menu_enter(&self->menu, "Driving");
    if (chicane_race_own_car(self->race) == CHICANE_NO_CAR)
        choose_watched_car(self);
    if (menu_take(&self->menu, PAD_TRIANGLE))
        self->settings.camera = (self->settings.camera + 1) % CHICANE_CAMERAS;

    int quality = CHICANE_NO_LINK;
    if (self->client) {
        chicane_link_stats stats;
        chicane_client_stats(self->client, &stats);
        quality = stats.quality;
    }
    chicane_session session;
    chicane_race_session(self->race, &session);
    self->hud.table = session.phase == CHICANE_PHASE_RESULTS || (self->pad.held & PAD_SELECT);
    draw_hud(self, quality);
    work_pit_menu(self);

    if (self->client && chicane_cable_report(self->cable)->state == CHICANE_CABLE_SILENT)
        show_warning(&self->canvas, "No cable");
    else if (self->client && chicane_client_state(self->client) == CHICANE_CONNECTING)
        show_warning(&self->canvas, "Reconnecting");
    else if (quality == 0)
        show_warning(&self->canvas, "Waiting for the server");
    if (menu_take(&self->menu, PAD_START))
        self->screen = screen_paused;
}
