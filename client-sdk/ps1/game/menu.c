#include "client-sdk/ps1/game/menu.h"

#include <chicane/ps1.h>
#include <string.h>

#include "client-sdk/ps1/game/text.h"

#define DIRECTIONS (PAD_UP | PAD_DOWN | PAD_LEFT | PAD_RIGHT)
#define FIRST_REPEAT_US 350000
#define REPEAT_US 70000

#define ROW_HEIGHT 15
#define ROW_PITCH 17
#define ROWS_SHOWN 8
#define LINE_PITCH 11
#define PADDING 8
#define LEAN 4
#define FOOT_HEIGHT 28
#define SLIDER_WIDTH 80

void menu_take_input(menu *self, const pad_state *pad, uint32_t now_us)
{
    self->pressed = pad->pressed;
    if ((pad->pressed & DIRECTIONS) || !(pad->held & DIRECTIONS)) {
        self->repeat_us = now_us + FIRST_REPEAT_US;
    } else if ((int32_t)(now_us - self->repeat_us) >= 0) {
        self->repeat_us = now_us + REPEAT_US;
        self->pressed |= pad->held & DIRECTIONS;
    }
}

bool menu_take(menu *self, uint16_t buttons)
{
    bool pressed = (self->pressed & buttons) != 0;
    self->pressed &= (uint16_t)~buttons;
    return pressed;
}

void menu_enter(menu *self, const char *title)
{
    if (title != self->title) {
        self->selected = self->first_shown = self->rows = 0;
        chicane_ps1_print(TEXT("screen %s\n", title));
    }
    self->title = title;
}

static void begin(menu *self, const char *title, int y, int width)
{
    menu_enter(self, title);
    self->last_rows = self->rows;
    if (self->last_rows > 0) {
        int step = menu_take(self, PAD_DOWN) - menu_take(self, PAD_UP);
        self->selected = (self->selected + step + self->last_rows) % self->last_rows;
    }
    if (self->first_shown > self->selected)
        self->first_shown = self->selected;
    if (self->first_shown <= self->selected - ROWS_SHOWN)
        self->first_shown = self->selected - ROWS_SHOWN + 1;
    self->rows = 0;
    self->y = y;
    self->width = width;
    self->hint_x = MENU_LEFT;
    chicane_canvas *canvas = self->canvas;
    chicane_canvas_box(canvas, 0, canvas->height - FOOT_HEIGHT, canvas->width, FOOT_HEIGHT,
                       CHICANE_INK);
}

static void draw_banner(chicane_canvas *canvas, int y, int size, const char *text)
{
    int height = (CHICANE_CAPITAL_HEIGHT + 5) * size, lean = height / 4;
    int right = MENU_LEFT + chicane_text_width(text) * size + 2 * PADDING;
    chicane_canvas_slant(canvas, -lean, y, right + lean, height, lean, CHICANE_RED);
    /* A chequered tail. */
    int square = height / 4;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            chicane_canvas_slant(canvas, right + column * square + (3 - row) * lean / 4,
                                 y + row * square, square, square, lean / 4,
                                 (row + column) % 2 ? CHICANE_INK : CHICANE_WHITE);
    int top = y + 5 * size / 2;
    chicane_canvas_text(canvas, MENU_LEFT + 1, top + 1, size, CHICANE_LEFT, CHICANE_INK, text);
    chicane_canvas_text(canvas, MENU_LEFT, top, size, CHICANE_LEFT, CHICANE_WHITE, text);
}

void menu_begin(menu *self, const char *title, int width)
{
    chicane_canvas_box(self->canvas, 0, 0, self->canvas->width, self->canvas->height,
                       CHICANE_PANEL);
    begin(self, title, 48, width);
    draw_banner(self->canvas, 16, 2, title);
}

void menu_begin_home(menu *self, const char *title)
{
    begin(self, title, self->canvas->height - FOOT_HEIGHT - 3 * ROW_PITCH - PADDING, 110);
    draw_banner(self->canvas, 20, 4, "CHICANE");
}

bool menu_on_row(const menu *self)
{
    return self->rows - 1 == self->selected;
}

static bool row_is_shown(const menu *self)
{
    return self->rows > self->first_shown && self->rows <= self->first_shown + ROWS_SHOWN;
}

static void draw_row(menu *self, const char *label, const char *value)
{
    self->rows++;
    if (!row_is_shown(self))
        return;
    chicane_canvas *canvas = self->canvas;
    bool on = menu_on_row(self);
    int y = self->y + (ROW_HEIGHT - CHICANE_CAPITAL_HEIGHT) / 2, room = self->width - 2 * PADDING;
    chicane_canvas_slant(canvas, MENU_LEFT - LEAN / 2, self->y, self->width, ROW_HEIGHT, LEAN,
                         on ? CHICANE_YELLOW : CHICANE_INK);
    if (value)
        room -= PADDING + chicane_canvas_text_within(
                              canvas, MENU_LEFT + self->width - PADDING, y, 1, CHICANE_RIGHT,
                              on ? CHICANE_INK : CHICANE_GREY, value, room * 2 / 3);
    chicane_canvas_text_within(canvas, MENU_LEFT + PADDING, y, 1, CHICANE_LEFT,
                               on ? CHICANE_INK : CHICANE_WHITE, label, room);
    self->y += ROW_PITCH;
}

bool menu_row(menu *self, const char *label, const char *value)
{
    draw_row(self, label, value);
    return menu_on_row(self) && menu_take(self, PAD_CROSS | PAD_START);
}

bool menu_choice(menu *self, const char *label, const char *shown, unsigned *value, unsigned count)
{
    draw_row(self, label, self->rows == self->selected ? TEXT("< %s >", shown) : shown);
    if (!menu_on_row(self))
        return false;
    unsigned before = *value;
    *value = (*value + count + menu_take(self, PAD_RIGHT | PAD_CROSS) - menu_take(self, PAD_LEFT)) %
             count;
    return *value != before;
}

bool menu_switch(menu *self, const char *label, bool *on)
{
    unsigned value = *on;
    bool changed = menu_choice(self, label, *on ? "on" : "off", &value, 2);
    *on = value;
    return changed;
}

void menu_slider(menu *self, const char *label, unsigned *value, unsigned most)
{
    draw_row(self, label, TEXT("%u", *value));
    int x = MENU_LEFT + self->width - SLIDER_WIDTH - 4 * PADDING, y = self->y - ROW_PITCH + 5;
    if (row_is_shown(self)) {
        chicane_canvas_box(self->canvas, x, y, SLIDER_WIDTH, 5, CHICANE_RGB(64, 72, 96));
        chicane_canvas_box(self->canvas, x, y, (int)(*value * SLIDER_WIDTH / most), 5,
                           menu_on_row(self) ? CHICANE_RED : CHICANE_GREY);
    }
    if (menu_on_row(self) && menu_take(self, PAD_LEFT) && *value > 0)
        --*value;
    if (menu_on_row(self) && menu_take(self, PAD_RIGHT) && *value < most)
        ++*value;
}

/* Copies as many words as fit, or as much of one, and returns the rest of the text. */
static const char *take_line(const char *text, int width, text_line *line)
{
    size_t length = chicane_text_fitting(text, width);
    if (length >= sizeof line->text)
        length = sizeof line->text - 1;
    size_t at_space = length;
    while (at_space > 0 && text[at_space] != ' ')
        at_space--;
    if (text[length] != '\0' && at_space > 0)
        length = at_space;
    memcpy(line->text, text, length);
    line->text[length] = '\0';
    return text + length + (text[length] == ' ');
}

void menu_paragraph(menu *self, uint32_t colour, const char *text)
{
    chicane_shape *panel = chicane_canvas_add(self->canvas, CHICANE_SHAPE_BOX, CHICANE_INK);
    if (!panel)
        return;
    panel->points[0] = (chicane_point){MENU_LEFT, (int16_t)self->y};
    for (self->y += 6; *text != '\0'; self->y += LINE_PITCH) {
        text_line line;
        text = take_line(text, self->width - 2 * PADDING, &line);
        chicane_canvas_text(self->canvas, MENU_LEFT + PADDING, self->y, 1, CHICANE_LEFT, colour,
                            line.text);
    }
    panel->points[1] = (chicane_point){(int16_t)(MENU_LEFT + self->width), (int16_t)(self->y + 2)};
    self->y += 4;
}

void menu_busy(menu *self, uint32_t now_us)
{
    enum { KERBS = 14 };
    int pitch = self->width / KERBS, lit = (int)((now_us >> 16) % KERBS);
    for (int i = 0; i < KERBS; i++)
        chicane_canvas_slant(self->canvas, MENU_LEFT + i * pitch, self->y, pitch - 2, 4, 2,
                             (lit + KERBS - i) % KERBS < 3 ? CHICANE_YELLOW : CHICANE_INK);
    self->y += 6;
}

static void draw_stroke(chicane_canvas *canvas, uint32_t colour, int x0, int y0, int x1, int y1)
{
    chicane_shape *line = chicane_canvas_add(canvas, CHICANE_SHAPE_LINE, colour);
    if (!line)
        return;
    line->size = 1;
    line->points[0] = (chicane_point){(int16_t)x0, (int16_t)y0};
    line->points[1] = (chicane_point){(int16_t)x1, (int16_t)y1};
}

void menu_hint(menu *self, uint16_t button, const char *action)
{
    chicane_canvas *canvas = self->canvas;
    int x = self->hint_x, y = canvas->height - FOOT_HEIGHT + 6;
    if (button == PAD_CROSS) {
        draw_stroke(canvas, CHICANE_BLUE, x + 1, y, x + 7, y + 6);
        draw_stroke(canvas, CHICANE_BLUE, x + 1, y + 6, x + 7, y);
    } else if (button == PAD_CIRCLE) {
        chicane_canvas_dot(canvas, x + 4, y + 3, 9, CHICANE_RED);
        chicane_canvas_dot(canvas, x + 4, y + 3, 7, CHICANE_INK);
    } else {
        draw_stroke(canvas, CHICANE_GREEN, x, y + 6, x + 4, y - 1);
        draw_stroke(canvas, CHICANE_GREEN, x + 8, y + 6, x + 4, y - 1);
        draw_stroke(canvas, CHICANE_GREEN, x, y + 6, x + 8, y + 6);
    }
    self->hint_x +=
        24 + chicane_canvas_text(canvas, x + 13, y, 1, CHICANE_LEFT, CHICANE_WHITE, action);
}

bool menu_button(menu *self, uint16_t button, const char *action)
{
    menu_hint(self, button, action);
    return menu_take(self, button);
}

void menu_status(menu *self, uint32_t colour, const char *text)
{
    chicane_canvas_text_within(self->canvas, MENU_RIGHT, self->canvas->height - FOOT_HEIGHT + 6, 1,
                               CHICANE_RIGHT, colour, text, MENU_RIGHT - self->hint_x);
}
