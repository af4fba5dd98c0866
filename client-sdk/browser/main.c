/* The game in a web page, which calls it for each frame. */
#include "client-sdk/browser/page.h"

#include "client-sdk/pc/launch.h"

#include <unistd.h>

/* Nothing is drawn for this long while connecting. A near server lets us in by then, which saves
 * setting up the race that runs behind the menus. */
#define UNSHOWN_CONNECTING_US 600000U

/* clang-format off */
EM_JS(bool, is_fullscreen, (void), { return !!document.fullscreenElement; })
EM_JS(void, ask_fullscreen, (bool wanted), { Module.askFullscreen(wanted); })
/* clang-format on */

static game *self;
static char server[CHICANE_ADDRESS_BYTES], fault[GAME_WHY_BYTES];
static uint32_t joined_us;
static bool was_fullscreen;

const char *page_open(const char *first_name)
{
    setenv("XDG_DATA_HOME", "/", 1); /* files.js keeps /chicane, and lends files in /tmp. */
    chdir("/tmp");
    SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#canvas");
    /* Without a GPU, WebGL would be a slow way to show what the game has drawn itself. */
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    self = launch_create(&(options){.name = first_name, .camera = -1, .renderer = -1});
    SDL_strlcpy(self->name, self->chosen.name, sizeof self->name);
    self->in_page = true;
    self->chosen.fullscreen = false;
    return launch_start(self) ? "" : self->why;
}

void page_set_server(const char *address)
{
    SDL_strlcpy(server, address, sizeof server);
}

const char *page_name(void)
{
    return self->name;
}

void page_set_name(const char *name, bool remember)
{
    SDL_strlcpy(self->name, name, sizeof self->name);
    if (remember)
        SDL_strlcpy(self->chosen.name, name, sizeof self->chosen.name);
}

static void connect_to_server(bool join)
{
    SDL_strlcpy(self->online.address, server, sizeof self->online.address);
    /* Pinning the key would add nothing: whoever could pose as the server could also have changed
     * the game that it sent. */
    self->given.accept_new_key = true;
    lobby_connect(self, join);
}

void page_join(const char *room, bool spectate, bool autopilot)
{
    SDL_strlcpy(self->online.room, room, sizeof self->online.room);
    self->online.spectate = spectate;
    self->given.autopilot = autopilot;
    joined_us = chicane_now_us();
    connect_to_server(true);
}

void page_note_fleet(bool is_in_fleet)
{
    self->page_has_fleet = is_in_fleet;
}

const char *page_replay(const char *path, unsigned at_ms)
{
    if (!source_replay(&self->playing, path, self->why, sizeof self->why))
        return self->why;
    chicane_replay_seek(self->playing.replay, at_ms);
    game_take_race(self);
    game_show(self, SCREEN_RACE);
    return "";
}

void page_drop(const char *path)
{
    offline_open_file(self, path);
}

/* The whole page fills the screen, touch buttons and all, and the browser may end that itself. */
static void follow_fullscreen(void)
{
    if (self->chosen.fullscreen != was_fullscreen)
        ask_fullscreen(self->chosen.fullscreen);
    else
        self->chosen.fullscreen = is_fullscreen();
    was_fullscreen = self->chosen.fullscreen;
}

static page_mode mode(void)
{
    if (self->quitting)
        return PAGE_QUIT;
    if (self->showing != SCREEN_RACE)
        return self->list.editing ? PAGE_TYPING : PAGE_MENU;
    return chicane_race_own_car(self->playing.race) != CHICANE_NO_CAR ? PAGE_DRIVING
                                                                      : PAGE_WATCHING;
}

page_mode page_frame(void)
{
    if (self->showing == SCREEN_CONNECTING) {
        game_run_unseen(self);
        lobby_enter_room(self);
    }
    if (self->showing == SCREEN_CONNECTING && self->now_us - joined_us < UNSHOWN_CONNECTING_US)
        return mode();
    if (!game_step(self)) {
        SDL_snprintf(self->why, sizeof self->why, "cannot draw: %s", SDL_GetError());
        self->failed = self->quitting = true;
    }
    if (self->showing == SCREEN_SERVERS)
        connect_to_server(false);
    follow_fullscreen();
    return mode();
}

void page_keep_up(bool hidden)
{
    if (hidden) {
        /* As behind a menu, the car slows to a stop. */
        memset(self->controls.amounts, 0, sizeof self->controls.amounts);
        self->controls.amounts[ACTION_BRAKE] = 1.0F / 3;
        sound_follow(&self->audio, NULL, CHICANE_NO_CAR, NULL, 0);
    }
    game_run_unseen(self);
}

const char *page_fault(void)
{
    return fault;
}

void page_leave(void)
{
    SDL_strlcpy(fault, self->failed ? self->why : "", sizeof fault);
    self->quitting = self->failed = false;
    SDL_strlcpy(self->name, self->chosen.name, sizeof self->name);
    game_leave(self);
    SDL_ResetKeyboard(); /* The key that quit is let go where SDL cannot see it. */
    sound_follow(&self->audio, NULL, CHICANE_NO_CAR, NULL, 0);
}

void page_save(void)
{
    launch_save(self); /* Into memory, which cannot fail. */
}

const char *page_export_key(const char *name, const char *path)
{
    return chicane_key_export(name, path, fault, sizeof fault) == CHICANE_OK ? "" : fault;
}

const char *page_import_key(const char *name, const char *path)
{
    return chicane_key_import(name, path, fault, sizeof fault) == CHICANE_OK ? "" : fault;
}

/* Tells the game that a finger is in use. Each key press below ends with this, or the game would
 * show its hints for a keyboard. */
void page_note_finger(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_FINGERDOWN});
}

static void push_key(SDL_Keysym key, bool down)
{
    SDL_PushEvent(&(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym = key}});
    page_note_finger();
}

void page_hold(const char *action_name, bool down)
{
    for (action which = 0; which < ACTIONS; which++) {
        const SDL_Scancode *keys = self->chosen.bindings[which].keys;
        if (strcmp(action_name, input_action_name(which)) == 0)
            push_key((SDL_Keysym){.scancode = keys[0] ? keys[0] : keys[1]}, down);
    }
}

void page_tap_key(const char *key_name)
{
    SDL_Keysym key = {.sym = SDL_GetKeyFromName(key_name)};
    push_key(key, true);
    push_key(key, false);
}

void page_type(const char *letter)
{
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, letter, sizeof event.text.text);
    SDL_PushEvent(&event);
}
