/* What a key, a pad, a mouse or a finger asks of a menu. */
#ifndef CLIENT_SDK_PC_MENU_COMMAND_H
#define CLIENT_SDK_PC_MENU_COMMAND_H

#include "client-sdk/pc/display/display.h"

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
    MENU_CLICK,
    MENU_SCROLL
} menu_verb;

typedef struct {
    menu_verb verb;
    SDL_Point pointer; /* On the canvas. */
    int rows;          /* To scroll down by. */
    char typed[CHICANE_TEXT_BYTES];
} menu_command;

/* A press is a click if it is let go where it began; otherwise it drags the list. */
typedef struct {
    bool held, dragged;
    bool found; /* The pointer's place is known. */
    SDL_Point last;
    int from_y;
} menu_gesture;

menu_command menu_command_of(const SDL_Event *event, const display *view, menu_gesture *gesture);

#endif
