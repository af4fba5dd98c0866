/* The input as bytes from a serial line, and then as the contents of an intact frame. */
#include "common/wire/serial.h"

#include <stdlib.h>
#include <string.h>

#include "client-sdk/bridge/dialogue.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_note(const serial_frame *frame)
{
    dialogue_note note;
    if (dialogue_read(frame, &note) &&
        (strlen(note.driver) >= sizeof note.driver || strlen(note.server) >= sizeof note.server))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    serial_reader reader = {0};
    serial_frame frame;
    for (const uint8_t *next = data; serial_read(&reader, &next, data + size, &frame);)
        read_note(&frame);
    if (size == 0 || size - 1 > SERIAL_MAX_PAYLOAD_BYTES)
        return 0;

    /* Whatever the noise left in the reader, the next frame gets through. */
    uint8_t *line = malloc(SERIAL_LINE_BYTES(size - 1));
    const uint8_t *next = line, *end = line + serial_encode(data[0], data + 1, size - 1, line);
    bool found;
    do
        found = serial_read(&reader, &next, end, &frame);
    while (next < end);
    if (!found || frame.kind != data[0] || frame.payload_bytes != size - 1 ||
        memcmp(frame.payload, data + 1, size - 1) != 0)
        abort();
    read_note(&(serial_frame){data[0], data + 1, size - 1});
    free(line);
    return 0;
}
