#include "client-sdk/ps1/hardware/pad.h"

#include <chicane/ps1.h>
#include <stdbool.h>

#include "client-sdk/ps1/runtime/registers.h"

#define MODE_8_BITS 0x0d
#define BAUD_250_KHZ 0x88
#define SELECTED (SIO_SEND | SIO_DTR | SIO_INTERRUPT_ON_DSR)
#define SELECT_CYCLES 700
/* A pad acknowledges a byte within 100 us of its end. */
#define PATIENCE_CYCLES 4500

enum { ID_NEGCON = 0x23, ID_DIGITAL = 0x41, ID_STICK = 0x53, ID_ANALOGUE = 0x73 };
enum { REPLY_ID = 1, REPLY_BUTTONS = 3, REPLY_AXES = 5, REPLY_BYTES = 9 };
enum { AXIS_RIGHT_Y = 1, AXIS_LEFT_X = 2 };
enum { NEGCON_TWIST, NEGCON_I, NEGCON_II, NEGCON_L };
/* Sticks rest well off centre as they wear; a neGcon's twist does not. */
enum { STICK_DEAD_ZONE = 20, TWIST_DEAD_ZONE = 4 };

void pad_open(void)
{
    PAD_CONTROL = SIO_RESET;
    PAD_MODE = MODE_8_BITS;
    PAD_BAUD = BAUD_250_KHZ;
}

static bool is_acknowledged(void)
{
    return INTERRUPT_STATUS & INTERRUPT_PAD;
}

static bool has_byte(void)
{
    return PAD_STATUS & SIO_HAS_BYTE;
}

static bool is_released(void)
{
    return !(PAD_STATUS & SIO_DSR);
}

static bool wait_until(bool (*holds)(void))
{
    uint32_t start = chicane_ps1_cycles();
    while (!holds())
        if (chicane_ps1_cycles() - start > PATIENCE_CYCLES)
            return holds();
    return true;
}

/* Returns whether a whole reply came. Every byte but the last is acknowledged. */
static bool poll(uint8_t reply[REPLY_BYTES])
{
    static const uint8_t request[REPLY_BYTES] = {0x01, 0x42};
    PAD_CONTROL = SELECTED;
    (void)PAD_DATA; /* Empties the receiver, which in mednafen also arms it. */
    for (uint32_t start = chicane_ps1_cycles(); chicane_ps1_cycles() - start < SELECT_CYCLES;)
        continue;
    for (unsigned i = 0, length = REPLY_BYTES; i < length; i++) {
        /* While the last acknowledgement lasts, its interrupt cannot be cleared. */
        wait_until(is_released);
        PAD_CONTROL = SELECTED | SIO_ACKNOWLEDGE;
        INTERRUPT_STATUS = ~INTERRUPT_PAD;
        PAD_DATA = request[i];
        if (!wait_until(has_byte))
            return false;
        reply[i] = PAD_DATA;
        if (i + 1 < length && !wait_until(is_acknowledged))
            return false;
        if (i == REPLY_ID && reply[i] == ID_DIGITAL)
            length = REPLY_AXES;
    }
    return true;
}

/* -32767 to 32767, rising from zero at the edge of the dead zone. */
static int16_t axis(uint8_t raw, int dead_zone)
{
    int beyond = (raw < 128 ? 127 - raw : raw - 128) - dead_zone;
    int size = beyond > 0 ? beyond * 32767 / (127 - dead_zone) : 0;
    return (int16_t)(raw < 128 ? -size : size);
}

static pad_state interpret(const uint8_t reply[REPLY_BYTES])
{
    const uint8_t *axes = reply + REPLY_AXES;
    pad_state pad = {.held = (uint16_t) ~(reply[REPLY_BUTTONS] | reply[REPLY_BUTTONS + 1] << 8)};
    pad.throttle = pad.held & PAD_CROSS ? UINT8_MAX : 0;
    pad.brake = pad.held & PAD_SQUARE ? UINT8_MAX : 0;
    switch (reply[REPLY_ID]) {
    case ID_DIGITAL:
        pad.kind = PAD_DIGITAL;
        return pad;
    case ID_STICK:
    case ID_ANALOGUE: {
        int pulled = axis(axes[AXIS_RIGHT_Y], STICK_DEAD_ZONE) / 128;
        pad.kind = PAD_ANALOGUE;
        pad.steer = axis(axes[AXIS_LEFT_X], STICK_DEAD_ZONE);
        pad.throttle |= (uint8_t)(pulled < 0 ? -pulled : 0);
        pad.brake |= (uint8_t)(pulled > 0 ? pulled : 0);
        return pad;
    }
    case ID_NEGCON:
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

void pad_read(pad_state *pad)
{
    uint8_t reply[REPLY_BYTES] = {0};
    bool answered = poll(reply);
    PAD_CONTROL = 0;
    uint16_t held_before = pad->held;
    *pad = answered ? interpret(reply) : (pad_state){.kind = PAD_ABSENT};
    pad->pressed = (uint16_t)(pad->held & ~held_before);
}
