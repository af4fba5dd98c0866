/* Reads the keyboard and the devices, and captures what is to be bound. */
#include "client-sdk/pc/input.h"

#include <math.h>

#define PAD_DEAD_ZONE 0.12F
#define PEDAL_DEAD_ZONE 0.03F
#define CAPTURE_TRAVEL 6000

static void close_device(input_device *device)
{
    if (device->pad)
        SDL_GameControllerClose(device->pad);
    else if (device->stick)
        SDL_JoystickClose(device->stick);
    *device = (input_device){0};
}

void input_close(input *self)
{
    for (int i = 0; i < INPUT_MAX_DEVICES; i++)
        close_device(&self->devices[i]);
}

/* With a null `stick`, finds a free place. */
static input_device *find_device(input *self, const SDL_Joystick *stick)
{
    for (int i = 0; i < INPUT_MAX_DEVICES; i++) {
        if (self->devices[i].stick == stick)
            return &self->devices[i];
    }
    return NULL;
}

static void open_device(input *self, int index)
{
    input_device *device = find_device(self, NULL);
    if (!device)
        return;
    bool pad =
        SDL_IsGameController(index) && SDL_JoystickGetDeviceType(index) != SDL_JOYSTICK_TYPE_WHEEL;
    device->pad = pad ? SDL_GameControllerOpen(index) : NULL;
    device->stick =
        device->pad ? SDL_GameControllerGetJoystick(device->pad) : SDL_JoystickOpen(index);
}

static int read_axis(const input_device *device, int axis)
{
    return device->pad ? SDL_GameControllerGetAxis(device->pad, axis)
                       : SDL_JoystickGetAxis(device->stick, axis);
}

static int axis_count(const input_device *device)
{
    int count = device->pad ? SDL_CONTROLLER_AXIS_MAX : SDL_JoystickNumAxes(device->stick);
    return SDL_min(count, INPUT_MAX_AXES);
}

static bool has_part(const input_device *device, const device_part *part)
{
    if (!device->stick || part->kind == PART_NONE)
        return false;
    if (part->kind == PART_PAD_BUTTON || part->kind == PART_PAD_AXIS)
        return device->pad;
    SDL_JoystickGUID guid = SDL_JoystickGetGUID(device->stick);
    return !device->pad && memcmp(&guid, &part->device, sizeof guid) == 0;
}

static float read_part(const input_device *device, const device_part *part)
{
    if (part->kind == PART_PAD_BUTTON)
        return SDL_GameControllerGetButton(device->pad, part->index);
    if (part->kind == PART_BUTTON)
        return SDL_JoystickGetButton(device->stick, part->index);
    if (part->full == part->rest)
        return 0;
    float amount =
        (float)(read_axis(device, part->index) - part->rest) / (float)(part->full - part->rest);
    /* A wheel, which rests in the middle, needs no dead zone. */
    float dead = device->pad ? PAD_DEAD_ZONE : part->rest ? PEDAL_DEAD_ZONE : 0;
    amount = (amount - dead) / (0.98F - dead);
    return SDL_clamp(amount, 0, 1);
}

void input_capture(input *self, action which)
{
    self->capturing = true;
    self->captured_action = which;
    self->moving.kind = PART_NONE;
    for (input_device *device = self->devices; device < self->devices + INPUT_MAX_DEVICES;
         device++) {
        for (int axis = 0; device->stick && axis < axis_count(device); axis++)
            device->resting[axis] = read_axis(device, axis);
    }
}

static void bind_key(input *self, SDL_Scancode key)
{
    self->capturing = false;
    if (key != SDL_SCANCODE_ESCAPE)
        input_bind_key(self->bindings, self->captured_action, 0, key);
}

static void bind_part(input *self, device_part part)
{
    self->capturing = false;
    input_bind_part(self->bindings, self->captured_action, part);
}

/* An axis is bound when it comes back; the furthest that it went is then its full travel. */
static void watch_axes(input *self, const input_device *device)
{
    device_part *moving = &self->moving;
    for (int axis = 0; moving->kind == PART_NONE && axis < axis_count(device); axis++) {
        int rest = device->resting[axis];
        if (abs(read_axis(device, axis) - rest) < CAPTURE_TRAVEL)
            continue;
        *moving = (device_part){.kind = device->pad ? PART_PAD_AXIS : PART_AXIS, .index = axis};
        moving->full = moving->rest = abs(rest) < CAPTURE_TRAVEL ? 0 : rest;
        if (!device->pad)
            moving->device = SDL_JoystickGetGUID(device->stick);
    }
    if (!has_part(device, moving))
        return;
    int travel = read_axis(device, moving->index) - moving->rest;
    if (abs(travel) > abs(moving->full - moving->rest))
        moving->full = moving->rest + travel;
    else if (abs(travel) < abs(moving->full - moving->rest) / 3)
        bind_part(self, *moving);
}

static bool capture_event(input *self, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN) {
        if (!event->key.repeat)
            bind_key(self, event->key.keysym.scancode);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        self->capturing = false;
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        bind_part(self, (device_part){.kind = PART_PAD_BUTTON, .index = event->cbutton.button});
    } else if (event->type == SDL_JOYBUTTONDOWN) {
        SDL_Joystick *stick = SDL_JoystickFromInstanceID(event->jbutton.which);
        if (stick && !SDL_GameControllerFromInstanceID(event->jbutton.which))
            bind_part(self, (device_part){.kind = PART_BUTTON,
                                          .index = event->jbutton.button,
                                          .device = SDL_JoystickGetGUID(stick)});
    }
    return event->type != SDL_QUIT;
}

static void press_key(input *self, SDL_Scancode key)
{
    self->keys[key] = self->tapped[key] = true;
    for (action which = 0; key && which < ACTIONS; which++)
        self->pressed[which] |=
            self->bindings[which].keys[0] == key || self->bindings[which].keys[1] == key;
}

/* Notes what the player is using. SDL reports a touch as a mouse too, which is ignored. */
static void note_hand(input *self, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN && !event->key.repeat)
        self->in_hand = INPUT_KEYS;
    else if (event->type == SDL_CONTROLLERBUTTONDOWN)
        self->in_hand = INPUT_PAD;
    else if (event->type == SDL_FINGERDOWN)
        self->in_hand = INPUT_TOUCH;
    else if ((event->type == SDL_MOUSEMOTION || event->type == SDL_MOUSEBUTTONDOWN) &&
             self->in_hand != INPUT_TOUCH)
        self->in_hand = INPUT_MOUSE;
}

bool input_event(input *self, const SDL_Event *event)
{
    if (event->type == SDL_JOYDEVICEADDED) {
        open_device(self, event->jdevice.which);
    } else if (event->type == SDL_JOYDEVICEREMOVED) {
        input_device *device = find_device(self, SDL_JoystickFromInstanceID(event->jdevice.which));
        if (device)
            close_device(device);
    } else if (event->type == SDL_KEYUP) {
        self->keys[event->key.keysym.scancode] = false;
    } else if (self->capturing) {
        return capture_event(self, event);
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press_key(self, event->key.keysym.scancode);
    }
    note_hand(self, event);
    return false;
}

static void poll_action(input *self, action which)
{
    const binding *bound = &self->bindings[which];
    bool tapped = false, held = false;
    for (int i = 0; i < 2; i++) {
        tapped |= bound->keys[i] && self->tapped[bound->keys[i]];
        held |= bound->keys[i] && self->keys[bound->keys[i]];
    }
    float amount = held || tapped ? 1.0F : 0.0F;
    for (const input_device *device = self->devices; device < self->devices + INPUT_MAX_DEVICES;
         device++) {
        if (has_part(device, &bound->part))
            amount = fmaxf(amount, read_part(device, &bound->part));
    }
    self->pressed[which] |= !held && !tapped && amount > 0.5F && self->amounts[which] <= 0.5F;
    if (!held && !tapped && amount > 0.5F)
        self->in_hand = INPUT_PAD;
    self->digital[which] =
        held || tapped || bound->part.kind == PART_PAD_BUTTON || bound->part.kind == PART_BUTTON;
    self->amounts[which] = amount;
}

void input_poll(input *self)
{
    for (int i = 0; i < INPUT_MAX_DEVICES && self->capturing; i++) {
        if (self->devices[i].stick)
            watch_axes(self, &self->devices[i]);
    }
    for (action which = 0; which < ACTIONS; which++)
        poll_action(self, which);
    memset(self->tapped, 0, sizeof self->tapped);
}

void input_forget_presses(input *self)
{
    memset(self->pressed, 0, sizeof self->pressed);
}

chicane_input input_driving(const input *self, bool assisted)
{
    const float *amounts = self->amounts;
    float steer = (self->digital[ACTION_RIGHT] ? 0 : amounts[ACTION_RIGHT]) -
                  (self->digital[ACTION_LEFT] ? 0 : amounts[ACTION_LEFT]);
    /* The model squares the steering, so a wheel's reading is rooted to keep it linear. Its full
     * travel gives half of the lock, which is plenty. */
    if (!assisted && self->bindings[ACTION_LEFT].part.kind == PART_AXIS)
        steer = copysignf(sqrtf(fabsf(steer) / 2), steer);
    return (chicane_input){
        .left = self->digital[ACTION_LEFT] && amounts[ACTION_LEFT] > 0.5F,
        .right = self->digital[ACTION_RIGHT] && amounts[ACTION_RIGHT] > 0.5F,
        .steer = (int16_t)(steer * CHICANE_FULL_LOCK),
        .throttle = (uint8_t)(amounts[ACTION_THROTTLE] * CHICANE_FULL_PEDAL),
        .brake = (uint8_t)(amounts[ACTION_BRAKE] * CHICANE_FULL_PEDAL),
        .shift_up = amounts[ACTION_SHIFT_UP] > 0.5F,
        .shift_down = amounts[ACTION_SHIFT_DOWN] > 0.5F,
        .reset = amounts[ACTION_RESET] > 0.5F,
    };
}
