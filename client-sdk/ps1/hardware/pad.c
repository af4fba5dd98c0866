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
static bool poll(uint8_t reply[PAD_REPLY_BYTES])
{
    static const uint8_t request[PAD_REPLY_BYTES] = {0x01, 0x42};
    PAD_CONTROL = SELECTED;
    (void)PAD_DATA; /* Empties the receiver, which in mednafen also arms it. */
    for (uint32_t start = chicane_ps1_cycles(); chicane_ps1_cycles() - start < SELECT_CYCLES;)
        continue;
    for (unsigned i = 0, length = PAD_REPLY_BYTES; i < length; i++) {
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
        if (i == PAD_REPLY_ID && reply[i] == PAD_ID_DIGITAL)
            length = PAD_REPLY_AXES;
    }
    return true;
}

void pad_read(pad_state *pad)
{
    uint8_t reply[PAD_REPLY_BYTES] = {0};
    bool answered = poll(reply);
    PAD_CONTROL = 0;
    uint16_t held_before = pad->held;
    *pad = answered ? pad_interpret(reply) : (pad_state){.kind = PAD_ABSENT};
    pad->pressed = (uint16_t)(pad->held & ~held_before);
}
