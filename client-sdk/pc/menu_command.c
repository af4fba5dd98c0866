#include "client-sdk/pc/menu_command.h"

#define DRAG_PER_ROW 20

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

static menu_command moved(menu_gesture *gesture, SDL_Point pointer)
{
    /* A window that opens under a resting pointer is told that it has moved. */
    bool resting =
        !gesture->found || (pointer.x == gesture->last.x && pointer.y == gesture->last.y);
    gesture->found = true;
    gesture->last = pointer;
    if (resting)
        return (menu_command){0};
    int rows = gesture->held ? (gesture->from_y - pointer.y) / DRAG_PER_ROW : 0;
    gesture->from_y -= rows * DRAG_PER_ROW;
    gesture->dragged |= rows != 0;
    return (menu_command){
        .verb = gesture->dragged ? MENU_SCROLL : MENU_POINT, .pointer = pointer, .rows = rows};
}

static menu_command clicked(menu_gesture *gesture, const SDL_MouseButtonEvent *button,
                            SDL_Point pointer)
{
    bool down = button->type == SDL_MOUSEBUTTONDOWN;
    if (button->button != SDL_BUTTON_LEFT)
        return (menu_command){.verb = down ? MENU_BACK : MENU_NOTHING};
    bool click = !down && gesture->held && !gesture->dragged;
    *gesture = (menu_gesture){.held = down, .found = true, .last = pointer, .from_y = pointer.y};
    return (menu_command){.verb = click  ? MENU_CLICK
                                  : down ? MENU_POINT
                                         : MENU_NOTHING,
                          .pointer = pointer};
}

menu_command menu_command_of(const SDL_Event *event, const display *view, menu_gesture *gesture)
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
        return moved(gesture, display_pointer(view, event->motion.x, event->motion.y));
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        return clicked(gesture, &event->button,
                       display_pointer(view, event->button.x, event->button.y));
    } else if (event->type == SDL_MOUSEWHEEL && event->wheel.y) {
        command.verb = event->wheel.y > 0 ? MENU_UP : MENU_DOWN;
    }
    return command;
}
