/* Keys, pads, wheels and pedals, and what each is bound to. */
#ifndef CLIENT_SDK_PC_INPUT_H
#define CLIENT_SDK_PC_INPUT_H

#include <SDL.h>
#include <chicane/aids.h>

typedef enum {
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_THROTTLE,
    ACTION_BRAKE,
    ACTION_SHIFT_UP,
    ACTION_SHIFT_DOWN,
    ACTION_RESET,
    ACTION_RESTART,
    ACTION_CAMERA,
    ACTION_LOOK_BACK,
    ACTION_STANDINGS,
    ACTION_CHAT,
    ACTION_LINE,
    ACTION_PIT,
    ACTION_PIT_ROW,
    ACTION_PIT_CHANGE,
    ACTIONS
} action;

/* Pads have a standard layout. Wheels and pedals do not, so their parts go by number. */
typedef enum { PART_NONE, PART_PAD_BUTTON, PART_PAD_AXIS, PART_BUTTON, PART_AXIS } part_kind;

typedef struct {
    part_kind kind;
    int index;
    int rest, full;          /* An axis's readings. */
    SDL_JoystickGUID device; /* Unless it is a pad's. */
} device_part;

typedef struct {
    SDL_Scancode keys[2];
    device_part part;
} binding;

#define INPUT_MAX_DEVICES 8
#define INPUT_MAX_AXES 16

typedef struct {
    SDL_Joystick *stick;
    SDL_GameController *pad; /* If it is one. */
    int resting[INPUT_MAX_AXES];
} input_device;

/* What the player last used, which decides what hints name. A wheel counts as a pad. */
typedef enum { INPUT_KEYS, INPUT_MOUSE, INPUT_TOUCH, INPUT_PAD } input_kind;

typedef struct {
    char text[64];
} input_name;

typedef struct {
    input_kind in_hand;
    binding *bindings; /* ACTIONS of them. */
    input_device devices[INPUT_MAX_DEVICES];
    bool keys[SDL_NUM_SCANCODES];
    bool tapped[SDL_NUM_SCANCODES]; /* Since the last poll, however briefly. */
    float amounts[ACTIONS];         /* 0 to 1. */
    bool pressed[ACTIONS], digital[ACTIONS];

    bool capturing;
    action captured_action;
    device_part moving; /* The axis that is being shown its travel. */
} input;

const char *input_action_name(action which);  /* For the settings file. */
const char *input_action_label(action which); /* For people. */
void input_default_bindings(binding bindings[ACTIONS]);
/* These take the key or part from any other action that has it. `place` is 0, or 1 for the second
 * key. */
void input_bind_key(binding bindings[ACTIONS], action which, int place, SDL_Scancode key);
void input_bind_part(binding bindings[ACTIONS], action which, device_part part);
/* What is written on the key or button that does it, on the player's own keyboard; "" for none. */
input_name input_name_of(const input *self, action which);
/* All that is bound to an action. */
void input_describe(const binding *bound, char *text, size_t text_bytes);

void input_close(input *self);
/* Returns true if the event went to a capture, and so means nothing else. */
bool input_event(input *self, const SDL_Event *event);
/* Once a frame, after the events. */
void input_poll(input *self);
/* `pressed` lasts until this, so that each press is acted on once. */
void input_forget_presses(input *self);
/* Binds the next key or button pressed, or axis moved and let go. Escape cancels. */
void input_capture(input *self, action which);
/* Without `assisted` steering, a wheel's angle is proportional to the front wheels'. */
chicane_input input_driving(const input *self, bool assisted);

#endif
