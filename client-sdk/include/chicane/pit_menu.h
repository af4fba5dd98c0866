/* A pit menu that is worked while driving, with three buttons or a pointer. */
#ifndef CHICANE_PIT_MENU_H
#define CHICANE_PIT_MENU_H

#include <chicane/canvas.h>
#include <chicane/strategy.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero it to begin with. */
typedef struct {
    bool open;
    bool large; /* Yours to set: rows that a finger can hit. */
    uint8_t row;
    chicane_pit_order order; /* Not given until the menu is closed. */
} chicane_pit_menu;

/* Whether the own car can be called in now. If not, the menu shuts itself. */
bool chicane_pit_menu_is_offered(const chicane_race *race);
/* Opens on the order that stands, or else the crew's advice. If it is open, gives the order. */
void chicane_pit_menu_toggle(chicane_pit_menu *menu, chicane_race *race);
/* Each of these goes round. */
void chicane_pit_menu_next_row(chicane_pit_menu *menu, const chicane_race *race);
void chicane_pit_menu_change(chicane_pit_menu *menu, const chicane_race *race);
/* Changes the row at a point of the canvas, or on the last gives the order. False if it misses. */
bool chicane_pit_menu_click(chicane_pit_menu *menu, chicane_race *race,
                            const chicane_canvas *canvas, int x, int y);
/* Call it every frame, after the HUD. `buttons` names those for next row, change and toggle, and
 * may be NULL. */
void chicane_pit_menu_draw(chicane_pit_menu *menu, chicane_canvas *canvas, const chicane_race *race,
                           const char *const buttons[3]);

#ifdef __cplusplus
}
#endif

#endif
