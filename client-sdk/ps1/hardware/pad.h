/* The controller in port 1: a digital pad, an analogue pad or stick, or a neGcon. */
#ifndef CLIENT_SDK_PS1_HARDWARE_PAD_H
#define CLIENT_SDK_PS1_HARDWARE_PAD_H

#include <stdint.h>

enum {
    PAD_SELECT = 1 << 0,
    PAD_START = 1 << 3,
    PAD_UP = 1 << 4,
    PAD_RIGHT = 1 << 5,
    PAD_DOWN = 1 << 6,
    PAD_LEFT = 1 << 7,
    PAD_L2 = 1 << 8,
    PAD_R2 = 1 << 9,
    PAD_L1 = 1 << 10,
    PAD_R1 = 1 << 11,
    PAD_TRIANGLE = 1 << 12,
    PAD_CIRCLE = 1 << 13,
    PAD_CROSS = 1 << 14,
    PAD_SQUARE = 1 << 15,
};

typedef enum { PAD_ABSENT, PAD_DIGITAL, PAD_ANALOGUE, PAD_NEGCON } pad_kind;

typedef struct {
    pad_kind kind;
    uint16_t held, pressed; /* Down now; gone down since the read before. */
    int16_t steer;          /* -32767 (left) to 32767; 0 in the dead zone and on a digital pad. */
    uint8_t throttle,
        brake; /* The right stick or a neGcon's I and II; otherwise Cross and Square. */
} pad_state;

enum {
    PAD_ID_NEGCON = 0x23,
    PAD_ID_DIGITAL = 0x41,
    PAD_ID_GREEN_MODE = 0x53,
    PAD_ID_ANALOGUE = 0x73
};
enum { PAD_REPLY_ID = 1, PAD_REPLY_BUTTONS = 3, PAD_REPLY_AXES = 5, PAD_REPLY_BYTES = 9 };

/* Leaves `pressed` at zero. */
pad_state pad_interpret(const uint8_t reply[PAD_REPLY_BYTES]);

void pad_open(void);
/* Updates `pad`, which starts as all zeros. Takes up to half a millisecond. */
void pad_read(pad_state *pad);

#endif
