/* The game's state, shared by its screens. */
#ifndef CLIENT_SDK_PC_GAME_H
#define CLIENT_SDK_PC_GAME_H

#include "client-sdk/pc/courses.h"
#include "client-sdk/pc/display/display.h"
#include "client-sdk/pc/menu.h"
#include "client-sdk/pc/options.h"
#include "client-sdk/pc/scout.h"
#include "client-sdk/pc/settings.h"
#include "client-sdk/pc/sound.h"
#include "client-sdk/pc/source.h"
#include <chicane/hud.h>
#include <chicane/pit_menu.h>

#define GAME_MAX_SERVERS 16
#define GAME_WHY_BYTES 512
#define GAME_MAX_OVERRIDES 12

typedef enum {
    SCREEN_MAIN,
    SCREEN_OFFLINE,
    SCREEN_RULES,
    SCREEN_SERVERS,
    SCREEN_CONNECTING,
    SCREEN_ROOMS,
    SCREEN_FLEET,
    SCREEN_FAILURE,
    SCREEN_RACE,
    SCREEN_CHAT,
    SCREEN_PAUSE,
    SCREEN_BOARD,
    SCREEN_DRIVER,
    SCREEN_CAR,
    SCREEN_OPTIONS,
    SCREEN_CONTROLS,
    SCREENS
} screen;

/* The server and room that the player is choosing, or has joined. */
typedef struct {
    char address[CHICANE_ADDRESS_BYTES];
    char room[CHICANE_TITLE_BYTES], password[CHICANE_TITLE_BYTES], enrol_code[CHICANE_TITLE_BYTES];
    int spectate;
    chicane_finder *finder;
    uint32_t asked_us;
    chicane_server_info servers[GAME_MAX_SERVERS];
    int server_count;
    scout fleet;
    screen before_fleet;
    uint32_t first_rank; /* Of the leaderboard's page. */
} lobby;

/* What the player has shown that they know, in this run. */
typedef struct {
    bool accelerated, steered, card_read;
    uint32_t accelerated_us;
} coach;

/* How a replay is being looked at. */
typedef struct {
    bool has_begun, is_camera_free, was_dragging;
    uint32_t linked_ms;      /* Where it was opened. */
    chicane_incident chosen; /* Its `kind` is NULL if none has been. */
    chicane_free_camera camera;
    uint32_t moved_us;
    SDL_Point dragged_to;
} replay_review;

/* A setting that a command-line option has changed. Unless the player changes it again, the
 * settings file keeps the value from before. */
typedef struct {
    int *setting;
    int given, before;
} setting_override;

typedef struct {
    options given;
    settings chosen, saved;
    setting_override overrides[GAME_MAX_OVERRIDES];
    int override_count;
    char name[CHICANE_NAME_BYTES]; /* The one in use, which --name may have given. */
    display view;
    input controls;
    sound audio;
    menu list;
    menu_gesture gesture;
    screen showing;
    int selections[SCREENS];
    uint32_t now_us;
    bool quitting, failed;
    bool in_page;        /* A web page looks after full screen and key files. */
    bool page_has_fleet; /* And after the choice of server. */

    source playing, demo; /* The demonstration runs behind the first menus. */
    chicane_scene *scene;
    chicane_hud hud;
    chicane_pit_menu pit;
    chicane_aids aids;
    int followed;
    int32_t tips_left_ms; /* Of a replay's keys. */
    replay_review review;
    coach lessons;
    course_list courses;
    int course; /* The index of the one being raced, or -1. */
    lobby online;
    char why[GAME_WHY_BYTES]; /* What a screen has to report. */
    char chat[CHICANE_TEXT_BYTES];
    char key_path[CHICANE_TEXT_BYTES];
} game;

void game_show(game *self, screen next);
/* Shows `why`; or, where nobody is there to read it, prints it and quits. */
void game_fail(game *self);
/* Hands a newly opened race to the player. */
void game_take_race(game *self);
void game_leave(game *self);
/* One frame. Returns false, with SDL's error set, if it cannot be drawn. */
bool game_step(game *self);
/* Runs an online race without drawing it, as in a hidden tab. */
void game_run_unseen(game *self);

void offline_start(game *self);
/* The race behind the first menus, on the chosen course. NULL if it cannot be run. */
chicane_race *offline_demo(game *self);
/* Chooses the course in a file that was dropped on the window. */
void offline_open_file(game *self, const char *path);

/* Rows for the model of car, and what it sets out with. */
void garage_rows(game *self);
void garage_prepare(const game *self, chicane_race *race);
chicane_rules garage_rules(const game *self);
/* Whether the own car's laps compare with targets and personal bests. */
bool garage_is_classic(const chicane_race *race);
void garage_pit_menu(game *self);

void coach_draw(game *self, const chicane_dials *dials);
/* Keeps and announces a personal best. */
void coach_event(game *self, const chicane_event *event);
/* A line of advice at the foot of a race. `line` counts upwards from 0. */
void game_caption(game *self, int line, const char *text);
/* A button under the times, shown only while a mouse or a finger is in use. */
bool game_chip(game *self, int line, const char *label);
/* A replay's controls, with its progress in `bar`. */
void review_replay(game *self, SDL_Rect bar);
/* The free place under the HUD's times. */
SDL_Rect game_under_times(const game *self);

/* With `join`, goes straight to the lobby's room; otherwise lists the rooms. */
void lobby_connect(game *self, bool join);
/* Shows the race, if the server has just let us in. */
void lobby_enter_room(game *self);
void lobby_event(game *self, const chicane_event *event);
/* Rows that offer a fleet's other servers: the best of them if it is nearer, or if the driver
 * `must_move`. Returns true, having gone there, if one was chosen. */
bool fleet_rows(game *self, bool must_move);
/* True every two seconds, for a screen that keeps asking the server for news. */
bool lobby_time_to_ask(game *self);

/* Each lays a screen out on the canvas, and acts on the menu's command. */
void screen_main(game *self);
void screen_offline(game *self);
void screen_rules(game *self);
void screen_servers(game *self);
void screen_connecting(game *self);
void screen_rooms(game *self);
void screen_fleet(game *self);
void screen_failure(game *self);
void screen_race(game *self);
void screen_chat(game *self);
void screen_pause(game *self);
void screen_board(game *self);
void screen_driver(game *self);
void screen_car(game *self);
void screen_options(game *self);
void screen_controls(game *self);

/* Returns true, having gone there, if the player asked to go back. */
bool game_back_to(game *self, screen previous);
/* The menu that the screens of settings are opened from. */
screen game_home(const game *self);

#endif
