#include "client-sdk/pc/menu.h"

#define ROW_HEIGHT 16
#define LARGE_ROW_HEIGHT 27
#define FOOT_HEIGHT 44
#define RIGHT (MENU_LEFT + MENU_WIDTH)

static menu_verb verb_of_key(const SDL_KeyboardEvent *key)
{
    switch (key->keysym.sym) {
    case SDLK_UP:
        return MENU_UP;
    case SDLK_DOWN:
        return MENU_DOWN;
    case SDLK_LEFT:
        return MENU_LESS;
    case SDLK_RIGHT:
        return MENU_MORE;
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
        return key->repeat ? MENU_NOTHING : MENU_ACCEPT;
    case SDLK_ESCAPE:
        return key->repeat ? MENU_NOTHING : MENU_BACK;
    case SDLK_BACKSPACE:
        return MENU_ERASE;
    default:
        return MENU_NOTHING;
    }
}

static menu_command pasted(void)
{
    menu_command command = {.verb = MENU_TYPE};
    char *text = SDL_GetClipboardText();
    SDL_utf8strlcpy(command.typed, text, sizeof command.typed);
    SDL_free(text);
    command.typed[strcspn(command.typed, "\t\r\n")] = '\0';
    return command;
}

menu_command menu_command_of(const SDL_Event *event)
{
    static const menu_verb pad_verbs[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = MENU_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = MENU_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = MENU_LESS,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = MENU_MORE,
        [SDL_CONTROLLER_BUTTON_A] = MENU_ACCEPT,
        [SDL_CONTROLLER_BUTTON_B] = MENU_BACK,
        [SDL_CONTROLLER_BUTTON_START] = MENU_BACK};
    menu_command command = {0};
    if (event->type == SDL_KEYDOWN) {
        if (event->key.keysym.sym == SDLK_v && event->key.keysym.mod & (KMOD_CTRL | KMOD_GUI))
            return pasted();
        command.verb = verb_of_key(&event->key);
    } else if (event->type == SDL_TEXTINPUT) {
        command.verb = MENU_TYPE;
        SDL_strlcpy(command.typed, event->text.text, sizeof command.typed);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN &&
               event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX) {
        command.verb = pad_verbs[event->cbutton.button];
    } else if (event->type == SDL_MOUSEMOTION) {
        command.verb = MENU_POINT;
        command.pointer = (SDL_Point){event->motion.x, event->motion.y};
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        command.verb = event->button.button == SDL_BUTTON_LEFT ? MENU_CLICK : MENU_BACK;
        command.pointer = (SDL_Point){event->button.x, event->button.y};
    } else if (event->type == SDL_MOUSEWHEEL && event->wheel.y) {
        command.verb = event->wheel.y > 0 ? MENU_UP : MENU_DOWN;
    }
    return command;
}

static void draw_kerb(chicane_canvas *canvas, int y, int width)
{
    for (int stripe = 0; (stripe + 1) * 16 <= width; stripe++)
        chicane_canvas_slant(canvas, MENU_LEFT + stripe * 16, y, 15, 4, 1,
                             stripe & 1 ? CHICANE_WHITE : CHICANE_RED);
}

void menu_begin(menu *self, const char *title)
{
    chicane_canvas *canvas = self->canvas;
    self->large = !title;
    self->row_count = 0;
    self->hint = "Arrows choose, Enter accepts, Escape goes back.";
    chicane_canvas_slant(canvas, -60, 0, RIGHT + (title ? 72 : 36), canvas->height, 30,
                         CHICANE_CLEAR(CHICANE_INK, title ? 28 : 48));
    if (title) {
        chicane_canvas_text_within(canvas, MENU_LEFT, 22, 3, CHICANE_LEFT, CHICANE_WHITE, title,
                                   MENU_WIDTH);
        draw_kerb(canvas, 51, 112);
        self->y = 66;
    } else {
        chicane_canvas_text(canvas, MENU_LEFT, 48, 6, CHICANE_LEFT, CHICANE_WHITE, "CHICANE");
        draw_kerb(canvas, 100, 240);
        self->y = 128;
    }
}

/* Returns the y below it. */
static int draw_wrapped(chicane_canvas *canvas, int y, uint32_t colour, const char *text)
{
    for (; *text; y += 11) {
        char line[128];
        size_t length = SDL_utf8strlcpy(line, text, sizeof line);
        while (chicane_text_width(line) > MENU_WIDTH) {
            const char *space = strrchr(line, ' ');
            length = space && space > line ? (size_t)(space - line) : length - 1;
            line[length] = '\0';
        }
        chicane_canvas_text(canvas, MENU_LEFT, y, 1, CHICANE_LEFT, colour, line);
        text += length + (text[length] == ' ');
    }
    return y;
}

void menu_end(menu *self)
{
    draw_wrapped(self->canvas, self->canvas->height - FOOT_HEIGHT + 8, CHICANE_GREY, self->hint);
    int count = SDL_max(self->row_count, 1);
    int step = (self->command.verb == MENU_DOWN) - (self->command.verb == MENU_UP);
    self->selected = (SDL_min(self->selected, count - 1) + step + count) % count;
    self->first_shown = SDL_min(self->first_shown, self->selected);
}

void menu_gap(menu *self)
{
    self->y += 6;
}

void menu_note(menu *self, uint32_t colour, const char *text)
{
    if (self->y + ROW_HEIGHT <= self->canvas->height - FOOT_HEIGHT)
        self->y = draw_wrapped(self->canvas, self->y + 4, colour, text) + 1;
}

void menu_hint(menu *self, const char *text)
{
    if (self->selected == self->row_count - 1)
        self->hint = text;
}

/* Returns what was done to the row. The list scrolls to keep the selected one in sight. */
static menu_verb row(menu *self, const char *label, const char *value)
{
    chicane_canvas *canvas = self->canvas;
    int index = self->row_count++, y = self->y, size = self->large ? 2 : 1;
    int height = self->large ? LARGE_ROW_HEIGHT : ROW_HEIGHT,
        width = self->large ? 216 : MENU_WIDTH;
    if (index < self->first_shown || y + height > canvas->height - FOOT_HEIGHT) {
        self->first_shown += index == self->selected && index > self->first_shown;
        return MENU_NOTHING;
    }
    self->y += height;
    menu_verb verb = self->command.verb;
    if (verb == MENU_POINT || verb == MENU_CLICK) {
        if (!SDL_PointInRect(&self->command.pointer, &(SDL_Rect){0, y, RIGHT + 8, height}))
            verb = MENU_NOTHING;
        else
            self->selected = index;
    }
    bool selected = index == self->selected;
    if (selected)
        chicane_canvas_slant(canvas, MENU_LEFT - 9, y, width + 15, height - 1, height / 6,
                             CHICANE_YELLOW);
    int text_y = y + (height - 1 - CHICANE_CAPITAL_HEIGHT * size) / 2;
    int used = chicane_canvas_text_within(canvas, MENU_LEFT, text_y, size, CHICANE_LEFT,
                                          selected ? CHICANE_INK : CHICANE_WHITE, label,
                                          value ? width / 2 : width);
    if (value)
        chicane_canvas_text_within(canvas, MENU_LEFT + width, text_y, size, CHICANE_RIGHT,
                                   selected ? CHICANE_INK : CHICANE_GREY, value, width - used - 8);
    return selected ? verb : MENU_NOTHING;
}

bool menu_button(menu *self, const char *label, const char *value)
{
    menu_verb verb = row(self, label, value);
    return verb == MENU_ACCEPT || verb == MENU_CLICK;
}

bool menu_number(menu *self, const char *label, int *value, int least, int most, int step,
                 const char *shown)
{
    char number[16], text[96];
    SDL_snprintf(number, sizeof number, "%d", *value);
    SDL_snprintf(text, sizeof text, self->row_count == self->selected ? "< %s >" : "%s",
                 shown ? shown : number);
    menu_verb verb = row(self, label, text);
    if (verb == MENU_CLICK)
        verb =
            self->command.pointer.x < RIGHT - chicane_text_width(text) / 2 ? MENU_LESS : MENU_MORE;
    if (verb == MENU_LESS)
        *value = *value == least ? most : SDL_max(*value - step, least);
    else if (verb == MENU_MORE || verb == MENU_ACCEPT)
        *value = *value >= most ? least : SDL_min(*value + step, most);
    else
        return false;
    return true;
}

bool menu_switch(menu *self, const char *label, int *value)
{
    return menu_number(self, label, value, 0, 1, 1, *value ? "On" : "Off");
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
    if (selected)
        menu_edit(&self->command, text, text_bytes);
    char shown[CHICANE_TEXT_BYTES];
    SDL_snprintf(shown, sizeof shown, "%s%s",
                 menu_tail(text, MENU_WIDTH - chicane_text_width(label) - 16),
                 selected || !text[0] ? "_" : "");
    return row(self, label, shown) == MENU_ACCEPT;
}
