/* Menus for a pad. A screen lists its rows afresh every frame, and each call both draws a row and
 * says what the player did to it. */
#ifndef CLIENT_SDK_PS1_GAME_MENU_H
#define CLIENT_SDK_PS1_GAME_MENU_H

#include <chicane/canvas.h>

#include "client-sdk/ps1/hardware/pad.h"

/* Clear of the edges that a television hides. */
#define MENU_LEFT 20
#define MENU_RIGHT 300

typedef struct {
    chicane_canvas *canvas;
    uint16_t pressed; /* With held directions repeating. */
    uint32_t repeat_us;
    const char *title;
    int selected, first_shown, rows, last_rows;
    int y, width, hint_x;
} menu;

/* Once a frame, before any screen. */
void menu_take_input(menu *self, const pad_state *pad, uint32_t now_us);
/* Whether one of these buttons was pressed, which no later call then sees. */
bool menu_take(menu *self, uint16_t buttons);

/* Names the screen. `title` must be a constant: a different one starts from the first row. */
void menu_enter(menu *self, const char *title);
/* Enters a screen with a heading, and rows of that width. */
void menu_begin(menu *self, const char *title, int width);
/* The same under the game's name, in place of a heading. */
void menu_begin_home(menu *self, const char *title);
/* True when chosen. `value` may be NULL. */
bool menu_row(menu *self, const char *label, const char *value);
/* Left and right move `*value` round from 0 to count - 1. True if they did. */
bool menu_choice(menu *self, const char *label, const char *shown, unsigned *value, unsigned count);
bool menu_switch(menu *self, const char *label, bool *on);
/* A bar from 0 to `most`, which does not wrap. */
void menu_slider(menu *self, const char *label, unsigned *value, unsigned most);
/* Whether the row just listed is the selected one. */
bool menu_on_row(const menu *self);
/* Text on a panel, broken into lines. */
void menu_paragraph(menu *self, uint32_t colour, const char *text);
/* A moving strip that shows that the console is waiting, not frozen. */
void menu_busy(menu *self, uint32_t now_us);
/* Names what a button does, at the foot of the screen. True when it is pressed. */
bool menu_button(menu *self, uint16_t button, const char *action);
/* The same for Cross, leaving the press to the rows. */
void menu_hint(menu *self, uint16_t button, const char *action);
/* In what the hints have left of the foot. */
void menu_status(menu *self, uint32_t colour, const char *text);

#endif
