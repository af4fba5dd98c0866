/* What a console and its bridge say to each other, in the frames of common/wire/serial.h.
 *
 * The bridge numbers each connection that it makes to the server. The console keeps calling with
 * the number that it is using, and messages pass only while the two agree. So whichever end
 * restarts, neither mixes the messages of two connections. */
#ifndef CLIENT_SDK_BRIDGE_DIALOGUE_H
#define CLIENT_SDK_BRIDGE_DIALOGUE_H

#include <chicane/reason.h>

#include "common/wire/serial.h"

#define DIALOGUE_VERSION 1
#define DIALOGUE_NO_CONNECTION 0
#define DIALOGUE_CALL_EVERY_US 200000

enum { DIALOGUE_CALL = 1, DIALOGUE_STATUS = 2, DIALOGUE_MESSAGE = 3 };

/* The speeds that a console tries. Its divisors reach each within 0.7%. */
#define DIALOGUE_BAUDS 115200, 230400, 460800

/* A call has the first three fields, and a status all but `wanted`. */
typedef struct {
    uint8_t version;
    uint32_t connection;
    bool wanted;           /* The console has a client that would use a connection. */
    bool taken;            /* A console has used this connection, so no other may start on it. */
    chicane_reason reason; /* Why the last attempt to connect failed. */
    char driver[CHICANE_NAME_BYTES];
    char server[CHICANE_TITLE_BYTES];
} dialogue_note;

#define DIALOGUE_NOTE_BYTES (7 + CHICANE_NAME_BYTES + CHICANE_TITLE_BYTES)

size_t dialogue_write(uint8_t kind, const dialogue_note *note,
                      uint8_t payload[DIALOGUE_NOTE_BYTES]);
/* Of another version's note, only the version is read. False if the frame is no note. */
bool dialogue_read(const serial_frame *frame, dialogue_note *note);

#endif
