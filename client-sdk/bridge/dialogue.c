#include "client-sdk/bridge/dialogue.h"

#include <string.h>

enum { AT_VERSION = 0, AT_CONNECTION = 1, AT_FLAG = 5, CALL_BYTES = 6, AT_REASON = 6, AT_TEXTS };

static uint8_t *write_text(uint8_t *at, const char *text)
{
    size_t bytes = strlen(text) + 1;
    memcpy(at, text, bytes);
    return at + bytes;
}

size_t dialogue_write(uint8_t kind, const dialogue_note *note, uint8_t payload[DIALOGUE_NOTE_BYTES])
{
    payload[AT_VERSION] = note->version;
    for (unsigned i = 0; i < 4; i++)
        payload[AT_CONNECTION + i] = (uint8_t)(note->connection >> 8 * i);
    payload[AT_FLAG] = kind == DIALOGUE_CALL ? note->wanted : note->taken;
    if (kind == DIALOGUE_CALL)
        return CALL_BYTES;
    payload[AT_REASON] = (uint8_t)note->reason;
    return (size_t)(write_text(write_text(payload + AT_TEXTS, note->driver), note->server) -
                    payload);
}

static bool read_text(const serial_frame *frame, size_t *at, char *text, size_t capacity)
{
    for (size_t i = 0; i < capacity && *at < frame->payload_bytes; i++)
        if ((text[i] = (char)frame->payload[(*at)++]) == '\0')
            return true;
    return false;
}

bool dialogue_read(const serial_frame *frame, dialogue_note *note)
{
    const uint8_t *payload = frame->payload;
    if ((frame->kind != DIALOGUE_CALL && frame->kind != DIALOGUE_STATUS) ||
        frame->payload_bytes == 0)
        return false;
    *note = (dialogue_note){.version = payload[AT_VERSION]};
    if (note->version != DIALOGUE_VERSION)
        return true;
    if (frame->payload_bytes < (frame->kind == DIALOGUE_CALL ? CALL_BYTES : AT_TEXTS))
        return false;
    for (unsigned i = 0; i < 4; i++)
        note->connection |= (uint32_t)payload[AT_CONNECTION + i] << 8 * i;
    if (frame->kind == DIALOGUE_CALL) {
        note->wanted = payload[AT_FLAG] != 0;
        return true;
    }
    note->taken = payload[AT_FLAG] != 0;
    note->reason = payload[AT_REASON] < CHICANE_REASON_OTHER ? (chicane_reason)payload[AT_REASON]
                                                             : CHICANE_REASON_OTHER;
    size_t at = AT_TEXTS;
    return read_text(frame, &at, note->driver, sizeof note->driver) &&
           read_text(frame, &at, note->server, sizeof note->server);
}
