/* Menus that are described afresh in each frame: a call draws a row, and says what was done to it.
 * They take the keyboard, a pad or the mouse. */
#ifndef CLIENT_SDK_PC_MENU_H
#define CLIENT_SDK_PC_MENU_H

#include <SDL.h>
#include <chicane/canvas.h>

#define MENU_LEFT 28
#define MENU_WIDTH 264

typedef enum {
    MENU_NOTHING,
    MENU_UP,
    MENU_DOWN,
    MENU_LESS,
    MENU_MORE,
    MENU_ACCEPT,
    MENU_BACK,
    MENU_ERASE,
    MENU_TYPE,
    MENU_POINT,
    MENU_CLICK
} menu_verb;

typedef struct {
    menu_verb verb;
    SDL_Point pointer;
    char typed[CHICANE_TEXT_BYTES];
} menu_command;

typedef struct {
    chicane_canvas *canvas;
    menu_command command; /* At most one in a frame. */
    int selected, first_shown;
    int row_count, y;
    bool large;
    const char *hint; /* For the foot of the menu. */
} menu;

/* The pointer is left in the window's coordinates. */
menu_command menu_command_of(const SDL_Event *event);

/* Without a title it shows the game's name, over large rows. */
void menu_begin(menu *self, const char *title);
void menu_end(menu *self);
void menu_gap(menu *self);
/* Words that cannot be selected, wrapped to the menu's width. */
void menu_note(menu *self, uint32_t colour, const char *text);
/* Explains the last row, while it is selected. */
void menu_hint(menu *self, const char *text);

/* `value` may be NULL. */
bool menu_button(menu *self, const char *label, const char *value);
/* Each of these returns true when it changes the value. With no `shown`, the number is. */
bool menu_number(menu *self, const char *label, int *value, int least, int most, int step,
                 const char *shown);
bool menu_switch(menu *self, const char *label, int *value);
/* Returns true on Enter. */
bool menu_text(menu *self, const char *label, char *text, size_t text_bytes);
/* Applies the command to a text that is not a row. */
void menu_edit(const menu_command *command, char *text, size_t text_bytes);
/* The end of a text: as much as fits a width. */
const char *menu_tail(const char *text, int width);

#endif
