/* Every printable ASCII character on a grid, for passwords and enrolment codes. */
#include <string.h>

#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"

#define COLUMNS 16
#define KEY_WIDTH 17
#define KEY_HEIGHT 17

/* The last key is "done". */
static const char keys[] = "abcdefghijklmnopqrstuvwxyz012345"
                           "6789-_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                           " !\"#$%&'()*+,./:;<=>?@[\\]^`{|}~";
#define KEYS sizeof keys

static void draw_keys(game *self)
{
    int top = self->menu.y;
    chicane_canvas_box(&self->canvas, MENU_LEFT, top, MENU_RIGHT - MENU_LEFT,
                       (int)KEYS / COLUMNS * KEY_HEIGHT + 8, CHICANE_INK);
    for (unsigned key = 0; key < KEYS; key++) {
        int x = MENU_LEFT + 4 + (int)key % COLUMNS * KEY_WIDTH,
            y = top + 4 + (int)key / COLUMNS * KEY_HEIGHT;
        bool on = key == self->request.key, done = keys[key] == '\0';
        if (on)
            chicane_canvas_box(&self->canvas, x, y, KEY_WIDTH, KEY_HEIGHT, CHICANE_YELLOW);
        chicane_canvas_text(&self->canvas, x + KEY_WIDTH / 2 + 1, y + 5, 1, CHICANE_CENTRE,
                            on     ? CHICANE_INK
                            : done ? CHICANE_GREEN
                                   : CHICANE_WHITE,
                            done ? "OK" : (char[]){keys[key], '\0'});
    }
}

void screen_keyboard(game *self)
{
    menu *list = &self->menu;
    game_request *request = &self->request;
    char *typed = request->typing;
    size_t length = strlen(typed);
    menu_begin(list, typed == request->password ? "Password" : "Enrolment code",
               MENU_RIGHT - MENU_LEFT);
    int step = menu_take(list, PAD_RIGHT) - menu_take(list, PAD_LEFT) +
               COLUMNS * (menu_take(list, PAD_DOWN) - menu_take(list, PAD_UP));
    request->key = (request->key + KEYS + (unsigned)step) % KEYS;
    menu_paragraph(list, CHICANE_YELLOW, TEXT("%s_", typed));
    draw_keys(self);

    char key = keys[request->key];
    bool pressed = menu_button(list, PAD_CROSS, "Type");
    bool erase = menu_button(list, PAD_TRIANGLE, "Erase");
    bool back = menu_button(list, PAD_CIRCLE, "Back");
    menu_status(list, CHICANE_GREY, "Start: join");
    if (menu_take(list, PAD_START) || (pressed && key == '\0')) {
        online_join(self);
    } else if (pressed && length + 1 < GAME_SECRET_BYTES) {
        typed[length] = key;
        typed[length + 1] = '\0';
    } else if (erase && length > 0) {
        typed[length - 1] = '\0';
    } else if (back) {
        typed[0] = '\0';
        self->screen = screen_rooms;
    }
}
