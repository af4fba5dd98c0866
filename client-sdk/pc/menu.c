#include "client-sdk/pc/menu.h"

#define RIGHT (MENU_LEFT + MENU_WIDTH)
#define FINGER_ROW_HEIGHT 24
#define CHIP_HEIGHT 16
#define CHIP_MARGIN 5    /* A press this far outside a chip still counts. */
#define NUMBER_WIDTH 140 /* Of a value, with its two arrows. */

/* As on a phone that lies on its side. */
static bool is_short(const chicane_canvas *canvas)
{
    return canvas->height < 360;
}

static int row_height(const menu *self)
{
    if (is_short(self->canvas))
        return FINGER_ROW_HEIGHT;
    return self->canvas->width < 400 ? FINGER_ROW_HEIGHT + 6 : self->large ? 27 : 16;
}

int menu_foot(const menu *self)
{
    return self->canvas->height - (is_short(self->canvas) ? 38 : 44);
}

static void draw_kerb(chicane_canvas *canvas, int y, int width)
{
    for (int stripe = 0; (stripe + 1) * 16 <= width; stripe++)
        chicane_canvas_slant(canvas, MENU_LEFT + stripe * 16, y, 15, 4, 1,
                             stripe & 1 ? CHICANE_WHITE : CHICANE_RED);
}

bool menu_clicked(menu *self, SDL_Rect area)
{
    if (self->command.verb != MENU_CLICK || !SDL_PointInRect(&self->command.pointer, &area))
        return false;
    self->command.verb = MENU_NOTHING;
    return true;
}

bool menu_chip(menu *self, int right, int y, const char *label)
{
    int width = chicane_text_width(label) + 14, x = right - width;
    chicane_canvas_slant(self->canvas, x - 1, y, width, CHIP_HEIGHT, 2, CHICANE_RGB(56, 68, 96));
    chicane_canvas_text(self->canvas, x + 7, y + 4, 1, CHICANE_LEFT, CHICANE_WHITE, label);
    return menu_clicked(self, (SDL_Rect){x - CHIP_MARGIN, y - CHIP_MARGIN, width + 2 * CHIP_MARGIN,
                                         CHIP_HEIGHT + 2 * CHIP_MARGIN});
}

static void draw_title(menu *self, const char *title)
{
    chicane_canvas *canvas = self->canvas;
    int size = is_short(canvas) ? 2 : 3, y = is_short(canvas) ? 9 : 22;
    int under = y + CHICANE_CAPITAL_HEIGHT * size;
    chicane_canvas_text_within(canvas, MENU_LEFT, y, size, CHICANE_LEFT, CHICANE_WHITE, title,
                               MENU_WIDTH - 44);
    if (menu_chip(self, RIGHT + 6, under - CHIP_HEIGHT + 1, "Back"))
        self->command.verb = MENU_BACK;
    draw_kerb(canvas, under + 4 * size - 4, 112);
    self->y = under + 9 * size - 4;
}

void menu_begin(menu *self, const char *title)
{
    chicane_canvas *canvas = self->canvas;
    self->large = !title;
    self->editing = false;
    self->row_count = self->shown_count = 0;
    self->hint = self->by_touch ? "" : "Arrows choose, Enter accepts, Escape goes back.";
    chicane_canvas_slant(canvas, -60, 0, RIGHT + (title ? 72 : 36), canvas->height, 30,
                         CHICANE_CLEAR(CHICANE_INK, title ? 28 : 48));
    if (title) {
        draw_title(self, title);
        return;
    }
    int y = is_short(canvas) ? 33 : 48;
    chicane_canvas_text(canvas, MENU_LEFT, y, 6, CHICANE_LEFT, CHICANE_WHITE, "CHICANE");
    draw_kerb(canvas, y + 52, 240);
    self->y = y + (is_short(canvas) ? 63 : 80);
}

/* Returns the y below it. */
static int draw_wrapped(chicane_canvas *canvas, int y, int width, uint32_t colour, const char *text)
{
    for (; *text; y += 11) {
        char line[256];
        size_t length = SDL_min(chicane_text_fitting(text, width), sizeof line - 1);
        size_t word_end = length;
        while (word_end > 0 && text[word_end] && text[word_end] != ' ')
            word_end--;
        length = SDL_utf8strlcpy(line, text, (word_end ? word_end : length) + 1);
        chicane_canvas_text(canvas, MENU_LEFT, y, 1, CHICANE_LEFT, colour, line);
        text += length + (text[length] == ' ');
    }
    return y;
}

/* The selection is moved too, so that it stays in sight. */
static void scroll_to(menu *self, int first)
{
    self->first_shown = SDL_max(SDL_min(first, self->row_count - 1), 0);
    self->selected = SDL_clamp(self->selected, self->first_shown,
                               self->first_shown + SDL_max(self->shown_count - 1, 0));
}

void menu_end(menu *self)
{
    int below = self->row_count - self->first_shown - self->shown_count;
    bool scrolls = self->shown_count < self->row_count;
    int y = menu_foot(self) + (is_short(self->canvas) ? 4 : 8);
    draw_wrapped(self->canvas, y, MENU_WIDTH - (scrolls ? 40 : 0), CHICANE_GREY, self->hint);
    if (scrolls && menu_chip(self, RIGHT + 6, y + 2, below > 0 ? "More" : "Top"))
        scroll_to(self, below > 0 ? self->first_shown + SDL_min(below, self->shown_count) : 0);
    else if (self->command.verb == MENU_SCROLL)
        scroll_to(self, self->first_shown + SDL_min(self->command.rows, below));

    int count = SDL_max(self->row_count, 1);
    int step = (self->command.verb == MENU_DOWN) - (self->command.verb == MENU_UP);
    self->selected = (SDL_min(self->selected, count - 1) + step + count) % count;
    self->first_shown = SDL_clamp(
        self->first_shown, self->selected + 1 - SDL_max(self->shown_count, 1), self->selected);
}

void menu_gap(menu *self)
{
    if (self->row_count >= self->first_shown)
        self->y += is_short(self->canvas) ? 2 : 6;
}

void menu_note(menu *self, uint32_t colour, const char *text)
{
    if (self->row_count >= self->first_shown && self->y + 16 <= menu_foot(self))
        self->y = draw_wrapped(self->canvas, self->y + 4, MENU_WIDTH, colour, text) + 1;
}

void menu_hint(menu *self, const char *text)
{
    if (self->selected == self->row_count - 1)
        self->hint = text;
}

typedef struct {
    menu_verb verb; /* What was done to it. */
    bool shown, selected;
    int text_y;
} row_result;

static row_result row(menu *self, const char *label, const char *value)
{
    chicane_canvas *canvas = self->canvas;
    int index = self->row_count++, y = self->y, size = self->large ? 2 : 1;
    int height = row_height(self), width = self->large ? 216 : MENU_WIDTH;
    bool shown = index >= self->first_shown && y + height <= menu_foot(self);
    menu_verb verb = self->command.verb;
    if (verb == MENU_POINT || verb == MENU_CLICK) {
        if (shown && SDL_PointInRect(&self->command.pointer, &(SDL_Rect){0, y, RIGHT + 8, height}))
            self->selected = index;
        else
            verb = MENU_NOTHING;
    }
    bool selected = index == self->selected;
    row_result result = {selected ? verb : MENU_NOTHING, shown, selected,
                         y + (height - 1 - CHICANE_CAPITAL_HEIGHT * size) / 2};
    if (!shown)
        return result;
    self->y += height;
    self->shown_count++;
    if (selected)
        chicane_canvas_slant(canvas, MENU_LEFT - 9, y, width + 15, height - 1, height / 6,
                             CHICANE_YELLOW);
    int used = chicane_canvas_text_within(canvas, MENU_LEFT, result.text_y, size, CHICANE_LEFT,
                                          selected ? CHICANE_INK : CHICANE_WHITE, label,
                                          value ? width / 2 : width);
    if (value)
        chicane_canvas_text_within(canvas, MENU_LEFT + width, result.text_y, size, CHICANE_RIGHT,
                                   selected ? CHICANE_INK : CHICANE_GREY, value, width - used - 8);
    return result;
}

bool menu_button(menu *self, const char *label, const char *value)
{
    menu_verb verb = row(self, label, value).verb;
    return verb == MENU_ACCEPT || verb == MENU_CLICK;
}

bool menu_number(menu *self, const char *label, int *value, int least, int most, int step,
                 const char *shown)
{
    row_result done = row(self, label, NULL);
    int left = RIGHT - NUMBER_WIDTH, middle = left + NUMBER_WIDTH / 2;
    if (done.shown) {
        char number[16];
        SDL_snprintf(number, sizeof number, "%d", *value);
        uint32_t colour = done.selected ? CHICANE_INK : CHICANE_GREY;
        chicane_canvas_text(self->canvas, left, done.text_y, 1, CHICANE_LEFT, colour, "<");
        chicane_canvas_text_within(self->canvas, middle, done.text_y, 1, CHICANE_CENTRE, colour,
                                   shown ? shown : number, NUMBER_WIDTH - 16);
        chicane_canvas_text(self->canvas, RIGHT, done.text_y, 1, CHICANE_RIGHT, colour, ">");
    }
    /* A click on the label only selects, so that a finger can ask for the hint. */
    if (done.verb == MENU_CLICK && self->command.pointer.x >= left - 3 * CHIP_MARGIN)
        done.verb = self->command.pointer.x < left + NUMBER_WIDTH / 3 ? MENU_LESS : MENU_MORE;
    if (done.verb == MENU_LESS)
        *value = *value == least ? most : SDL_max(*value - step, least);
    else if (done.verb == MENU_MORE || done.verb == MENU_ACCEPT)
        *value = *value >= most ? least : SDL_min(*value + step, most);
    else
        return false;
    return true;
}

bool menu_switch(menu *self, const char *label, int *value)
{
    menu_verb verb = row(self, label, *value ? "On" : "Off").verb;
    bool flipped =
        verb == MENU_ACCEPT || verb == MENU_CLICK || verb == MENU_LESS || verb == MENU_MORE;
    *value ^= flipped;
    return flipped;
}

void menu_edit(const menu_command *command, char *text, size_t text_bytes)
{
    size_t length = strlen(text);
    if (command->verb == MENU_TYPE) {
        SDL_utf8strlcpy(text + length, command->typed, text_bytes - length);
    } else if (command->verb == MENU_ERASE) {
        while (length > 0 && (text[--length] & 0xC0) == 0x80)
            ;
        text[length] = '\0';
    }
}

const char *menu_tail(const char *text, int width)
{
    while (chicane_text_width(text) > width || (*text & 0xC0) == 0x80)
        text++;
    return text;
}

bool menu_text(menu *self, const char *label, char *text, size_t text_bytes)
{
    bool selected = self->row_count == self->selected;
    self->editing |= selected;
    if (selected)
        menu_edit(&self->command, text, text_bytes);
    char shown[CHICANE_TEXT_BYTES];
    SDL_snprintf(shown, sizeof shown, "%s%s",
                 menu_tail(text, MENU_WIDTH - chicane_text_width(label) - 16),
                 selected || !text[0] ? "_" : "");
    return row(self, label, shown).verb == MENU_ACCEPT;
}
