/* Frames waiting for the serial line. They are let out no faster than the line carries them, so
 * that they wait here, where a stale one can still be dropped, and not in a driver's buffer. */
#ifndef CLIENT_SDK_BRIDGE_OUTBOX_H
#define CLIENT_SDK_BRIDGE_OUTBOX_H

#include "common/wire/serial.h"

/* Under a second at 115,200 baud. The server sends again whatever does not fit. */
#define OUTBOX_FRAMES 32
#define OUTBOX_BYTES 8192

typedef struct {
    uint8_t kind;
    bool perishable;
    size_t payload_bytes;
    uint8_t payload[SERIAL_MAX_PAYLOAD_BYTES];
} outbox_frame;

/* Set `baud`, and the rest to zero. */
typedef struct {
    uint32_t baud;
    uint64_t line_free_us;
    uint64_t dropped;
    unsigned count;
    outbox_frame frames[OUTBOX_FRAMES];
} outbox;

/* Drops the waiting frames of this kind: all of them, or the perishable. */
void outbox_drop(outbox *box, uint8_t kind, bool only_perishable);
/* A frame that does not fit is dropped. */
void outbox_add(outbox *box, const serial_frame *frame, bool perishable);
/* When the next frame may leave; UINT64_MAX if none waits. */
uint64_t outbox_due_us(const outbox *box);
/* Encodes the next frame if it is due, and returns its size or 0. */
size_t outbox_take(outbox *box, uint64_t now_us, uint8_t line[SERIAL_MAX_LINE_BYTES]);

#endif
