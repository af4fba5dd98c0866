/* The game's actions, the keys and parts that they are bound to, and the names of all of those. */
#include "client-sdk/pc/input.h"

#define PAD_BUTTON(name)                                                                           \
    {                                                                                              \
        .kind = PART_PAD_BUTTON, .index = SDL_CONTROLLER_BUTTON_##name                             \
    }
#define PAD_AXIS(name, end)                                                                        \
    {                                                                                              \
        .kind = PART_PAD_AXIS, .index = SDL_CONTROLLER_AXIS_##name, .full = (end)                  \
    }

static const struct {
    const char *name, *label;
    binding standard;
} actions[ACTIONS] = {
    {"left", "Steer left", {{SDL_SCANCODE_LEFT, SDL_SCANCODE_A}, PAD_AXIS(LEFTX, -32767)}},
    {"right", "Steer right", {{SDL_SCANCODE_RIGHT, SDL_SCANCODE_D}, PAD_AXIS(LEFTX, 32767)}},
    {"throttle", "Throttle", {{SDL_SCANCODE_UP, SDL_SCANCODE_W}, PAD_AXIS(TRIGGERRIGHT, 32767)}},
    {"brake", "Brake", {{SDL_SCANCODE_DOWN, SDL_SCANCODE_S}, PAD_AXIS(TRIGGERLEFT, 32767)}},
    {"shift_up", "Gear up", {{SDL_SCANCODE_X, SDL_SCANCODE_E}, PAD_BUTTON(RIGHTSHOULDER)}},
    {"shift_down", "Gear down", {{SDL_SCANCODE_Z, SDL_SCANCODE_Q}, PAD_BUTTON(LEFTSHOULDER)}},
    {"reset", "Back on the road", {{SDL_SCANCODE_R}, PAD_BUTTON(X)}},
    {"restart", "Restart the lap", {{SDL_SCANCODE_BACKSPACE}, PAD_BUTTON(BACK)}},
    {"camera", "Camera", {{SDL_SCANCODE_C}, PAD_BUTTON(Y)}},
    {"look_back", "Look back", {{SDL_SCANCODE_B}, PAD_BUTTON(RIGHTSTICK)}},
    {"standings", "Standings", {{SDL_SCANCODE_TAB}, PAD_BUTTON(LEFTSTICK)}},
    {"chat", "Chat", {{SDL_SCANCODE_T}, {.kind = PART_NONE}}},
    {"line", "Racing line", {{SDL_SCANCODE_L}, PAD_BUTTON(DPAD_UP)}},
    {"pit", "Pit menu", {{SDL_SCANCODE_P}, PAD_BUTTON(DPAD_LEFT)}},
    {"pit_row", "Pit menu: next row", {{SDL_SCANCODE_N}, PAD_BUTTON(DPAD_DOWN)}},
    {"pit_change", "Pit menu: change", {{SDL_SCANCODE_M}, PAD_BUTTON(DPAD_RIGHT)}},
};

const char *input_action_name(action which)
{
    return actions[which].name;
}

const char *input_action_label(action which)
{
    return actions[which].label;
}

void input_default_bindings(binding bindings[ACTIONS])
{
    for (action which = 0; which < ACTIONS; which++)
        bindings[which] = actions[which].standard;
}

/* Keys are bound by their place, so that WASD is a cluster on any layout, but named by their cap.
 */
static input_name name_of_key(SDL_Scancode key)
{
    input_name name = {""};
    if (key == SDL_SCANCODE_UNKNOWN)
        return name;
    const char *cap = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
    SDL_strlcpy(name.text, cap[0] ? cap : SDL_GetScancodeName(key), sizeof name.text);
    if (!name.text[0])
        SDL_snprintf(name.text, sizeof name.text, "Key %d", (int)key);
    return name;
}

static input_name name_of_part(const device_part *part)
{
    static const char *const axes[] = {"Left stick",  "Left stick",   "Right stick",
                                       "Right stick", "Left trigger", "Right trigger"};
    static const char *const buttons[] = {"Pad A",
                                          "Pad B",
                                          "Pad X",
                                          "Pad Y",
                                          "Back",
                                          "Guide",
                                          "Start",
                                          "Left stick press",
                                          "Right stick press",
                                          "Left shoulder",
                                          "Right shoulder",
                                          "D-pad up",
                                          "D-pad down",
                                          "D-pad left",
                                          "D-pad right"};
    input_name name = {""};
    size_t index = (size_t)part->index;
    if (part->kind == PART_PAD_AXIS && index < SDL_arraysize(axes))
        SDL_strlcpy(name.text, axes[index], sizeof name.text);
    else if (part->kind == PART_PAD_BUTTON && index < SDL_arraysize(buttons))
        SDL_strlcpy(name.text, buttons[index], sizeof name.text);
    else if (part->kind != PART_NONE)
        SDL_snprintf(name.text, sizeof name.text, "%s %d",
                     part->kind == PART_AXIS ? "Axis" : "Button", part->index + 1);
    return name;
}

input_name input_name_of(const input *self, action which)
{
    const binding *bound = &self->bindings[which];
    SDL_Scancode key = bound->keys[0] ? bound->keys[0] : bound->keys[1];
    if (self->in_hand == INPUT_TOUCH)
        return (input_name){""};
    return bound->part.kind != PART_NONE && (self->in_hand == INPUT_PAD || !key)
               ? name_of_part(&bound->part)
               : name_of_key(key);
}

void input_describe(const binding *bound, char *text, size_t text_bytes)
{
    const input_name names[] = {name_of_key(bound->keys[0]), name_of_key(bound->keys[1]),
                                name_of_part(&bound->part)};
    text[0] = '\0';
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        SDL_strlcat(text, text[0] && names[i].text[0] ? ", " : "", text_bytes);
        SDL_strlcat(text, names[i].text, text_bytes);
    }
}

void input_bind_key(binding bindings[ACTIONS], action which, int place, SDL_Scancode key)
{
    for (int i = 0; i < 2 * ACTIONS; i++) {
        if (bindings[i / 2].keys[i % 2] == key)
            bindings[i / 2].keys[i % 2] = SDL_SCANCODE_UNKNOWN;
    }
    bindings[which].keys[place] = key;
}

void input_bind_part(binding bindings[ACTIONS], action which, device_part part)
{
    for (binding *other = bindings; other < bindings + ACTIONS; other++) {
        if (other->part.kind == part.kind && other->part.index == part.index &&
            (other->part.full > other->part.rest) == (part.full > part.rest) &&
            memcmp(&other->part.device, &part.device, sizeof part.device) == 0)
            other->part.kind = PART_NONE;
    }
    bindings[which].part = part;
}
