/* The console game: its state, and its screens. */
#ifndef CLIENT_SDK_PS1_GAME_GAME_H
#define CLIENT_SDK_PS1_GAME_GAME_H

#include <chicane/aids.h>
#include <chicane/cable.h>
#include <chicane/hud.h>
#include <chicane/pit_menu.h>
#include <chicane/practice.h>

#include "client-sdk/ps1/game/menu.h"
#include "client-sdk/ps1/game/sound.h"

#define GAME_SECRET_BYTES 33
/* The offline tracks are those built into the SDK, none of which is longer. */
#define GAME_PRACTICE_COURSE_M 6000

typedef struct game game;
/* Takes this frame's presses and draws on the canvas. It sets game->screen to move on. */
typedef void game_screen(game *self);

typedef struct {
    void *bytes;
    size_t count;
} game_memory;

typedef struct {
    unsigned front_wing, rear_wing;
    unsigned colour, number;
    unsigned car, tyres, fuel_tenths; /* The last two are for the start; 0 is the crew's choice. */
    unsigned camera;
    unsigned course, rivals, skill, distance, rules; /* For practice. */
    bool autopilot, pal;
} game_settings;

/* What the player is asking a server for. */
typedef struct {
    char room[CHICANE_TITLE_BYTES];
    char password[GAME_SECRET_BYTES], code[GAME_SECRET_BYTES];
    bool spectate;
    char *typing; /* One of the two secrets. */
    unsigned key;
    uint32_t asked_us;
} game_request;

/* The HUD as it still lies at the start of the canvas's lists. */
typedef struct {
    uint32_t frame_number, cycles;
    unsigned shape_count, text_bytes;
} game_last_hud;

struct game {
    game_screen *screen;
    uint32_t now_us, frame_number;
    pad_state pad;
    menu menu;
    game_settings settings;
    game_request request;

    game_memory client_memory, practice_memory;
    chicane_cable *cable;
    chicane_client *client;     /* NULL unless online. */
    chicane_practice *practice; /* The player's, or the demonstration behind the menus. */
    bool playing;               /* `race` is the player's. */
    chicane_race *race;         /* The one on the screen. */
    int watched_car;            /* When the player has none. */

    chicane_aids aids;
    chicane_scene *scene;
    chicane_view view;
    const chicane_frame *frame;
    chicane_hud hud;
    game_last_hud last_hud;
    chicane_pit_menu pit;
    chicane_canvas canvas;
    sound sound;
};

/* Puts a race on the screen: the player's, with the pad and the HUD, or a demonstration. */
void game_show(game *self, chicane_race *race, bool playing);
void game_apply_settings(game *self);

/* home.c */
game_screen screen_home;
void home_start_demonstration(game *self);
void home_start_practice(game *self);
game_screen screen_practice;
void home_list_aids(game *self);

/* online.c */
void online_begin(game *self);
void online_end(game *self);
void online_take_event(game *self, const chicane_event *event);
void online_join(game *self);
void online_leave_room(game *self);
game_screen screen_rooms;

/* refusal.c */
game_screen screen_refused;
/* What the player can do about it; may be empty. */
const char *refusal_advice(chicane_reason reason);

/* keyboard.c: edits request.typing, then joins. */
game_screen screen_keyboard;

/* driving.c */
game_screen screen_driving;
/* Gives the pad to the car, or lets it brake while a menu is open. */
void driving_take_pad(game *self);
void driving_list_wings(game *self);
void driving_list_livery(game *self);
void driving_list_car(game *self);
/* Tells a race of the car and what it sets out with. */
void driving_choose_car(const game *self, chicane_race *race);

/* journal.c: a line on the BIOS terminal for each thing worth knowing when there is no picture. */
void journal_event(const game *self, const chicane_event *event);
void journal_frame(const game *self);

#endif
