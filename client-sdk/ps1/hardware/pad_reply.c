/* What a controller's reply means. It touches no hardware, so the host's tests run it too. */
#include "client-sdk/ps1/hardware/pad.h"

#include <stddef.h>

enum { AXIS_RIGHT_Y = 1, AXIS_LEFT_X = 2 };
enum { NEGCON_TWIST, NEGCON_I, NEGCON_II, NEGCON_L };
/* Sticks rest well off centre as they wear; a neGcon's twist does not. */
enum { STICK_DEAD_ZONE = 20, TWIST_DEAD_ZONE = 4 };

/* -32767 to 32767, rising from zero at the edge of the dead zone. */
static int16_t axis(uint8_t raw, int dead_zone)
{
    int beyond = (raw < 128 ? 127 - raw : raw - 128) - dead_zone;
    int size = beyond > 0 ? beyond * 32767 / (127 - dead_zone) : 0;
    return (int16_t)(raw < 128 ? -size : size);
}

/* With its light green, a Dual Analog pad poses as the flight stick, and moves five buttons. */
static uint16_t from_green_mode(uint16_t sent)
{
    static const uint16_t from_bit_8[] = {PAD_L2, PAD_L1,     PAD_SQUARE, PAD_TRIANGLE,
                                          PAD_R1, PAD_CIRCLE, PAD_CROSS,  PAD_R2};
    uint16_t held = sent & UINT8_MAX;
    for (size_t i = 0; i < sizeof from_bit_8 / sizeof *from_bit_8; i++)
        held |= sent >> (8 + i) & 1 ? from_bit_8[i] : 0;
    return held;
}

pad_state pad_interpret(const uint8_t reply[PAD_REPLY_BYTES])
{
    const uint8_t *axes = reply + PAD_REPLY_AXES, *buttons = reply + PAD_REPLY_BUTTONS;
    pad_state pad = {.held = (uint16_t) ~(buttons[0] | buttons[1] << 8)};
    if (reply[PAD_REPLY_ID] == PAD_ID_GREEN_MODE)
        pad.held = from_green_mode(pad.held);
    pad.throttle = pad.held & PAD_CROSS ? UINT8_MAX : 0;
    pad.brake = pad.held & PAD_SQUARE ? UINT8_MAX : 0;
    switch (reply[PAD_REPLY_ID]) {
    case PAD_ID_DIGITAL:
        pad.kind = PAD_DIGITAL;
        return pad;
    case PAD_ID_GREEN_MODE:
    case PAD_ID_ANALOGUE: {
        int pulled = axis(axes[AXIS_RIGHT_Y], STICK_DEAD_ZONE) / 128;
        pad.kind = PAD_ANALOGUE;
        pad.steer = axis(axes[AXIS_LEFT_X], STICK_DEAD_ZONE);
        pad.throttle |= (uint8_t)(pulled < 0 ? -pulled : 0);
        pad.brake |= (uint8_t)(pulled > 0 ? pulled : 0);
        return pad;
    }
    case PAD_ID_NEGCON:
        pad.kind = PAD_NEGCON;
        pad.steer = axis(axes[NEGCON_TWIST], TWIST_DEAD_ZONE);
        pad.throttle = axes[NEGCON_I];
        pad.brake = axes[NEGCON_II];
        /* Its analogue buttons sit where Cross and L1 do, and menus and gears need those. */
        pad.held |= (axes[NEGCON_I] > 127 ? PAD_CROSS : 0) | (axes[NEGCON_L] > 127 ? PAD_L1 : 0);
        return pad;
    default:
        return (pad_state){.kind = PAD_ABSENT};
    }
}
