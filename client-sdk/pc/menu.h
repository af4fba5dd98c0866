/* Menus that are described afresh in each pass: a call draws a row, and says what was done to it.
 * On a small canvas the rows are tall enough for a finger. */
#ifndef CLIENT_SDK_PC_MENU_H
#define CLIENT_SDK_PC_MENU_H

#include "client-sdk/pc/menu_command.h"

#define MENU_LEFT 28
#define MENU_WIDTH 264

typedef struct {
    chicane_canvas *canvas;
    menu_command command; /* The one that this pass acts on. */
    int selected, first_shown;
    int row_count, shown_count, y;
    bool large;
    bool by_touch;
    bool editing;     /* The selected row takes text. */
    const char *hint; /* For the foot of the menu. */
} menu;

/* Without a title it shows the game's name, over large rows. A title has a Back button, which turns
 * a click into MENU_BACK. */
void menu_begin(menu *self, const char *title);
void menu_end(menu *self);
/* The y at which rows end and the hint begins. */
int menu_foot(const menu *self);
void menu_gap(menu *self);
/* Words that cannot be selected, wrapped to the menu's width. */
void menu_note(menu *self, uint32_t colour, const char *text);
/* Explains the last row, while it is selected. */
void menu_hint(menu *self, const char *text);

/* For a pointer alone, anywhere on the canvas. Each returns true on a click, and uses it up. */
bool menu_clicked(menu *self, SDL_Rect area);
bool menu_chip(menu *self, int right, int y, const char *label);

/* `value` may be NULL. */
bool menu_button(menu *self, const char *label, const char *value);
/* These return true when they change the value. If `shown` is NULL, the number itself is shown. */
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
