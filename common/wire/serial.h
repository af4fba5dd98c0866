/* Frames on a serial line that may damage, drop or invent bytes.
 *
 * A frame is a kind byte, a payload and the CRC-32 of both (lowest byte first), COBS-coded so that
 * it holds no zero, between two zeros. Whatever came before, the next zero starts afresh. */
#ifndef COMMON_WIRE_SERIAL_H
#define COMMON_WIRE_SERIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SERIAL_MAX_PAYLOAD_BYTES 1200
/* The most that a payload takes on the line: kind, CRC, COBS codes and both zeros. */
#define SERIAL_LINE_BYTES(payload_bytes) ((payload_bytes) + 8 + ((payload_bytes) + 5) / 254)
#define SERIAL_MAX_LINE_BYTES SERIAL_LINE_BYTES(SERIAL_MAX_PAYLOAD_BYTES)

typedef struct {
    uint8_t kind;
    const uint8_t *payload;
    size_t payload_bytes;
} serial_frame;

/* Starts as all zeros. */
typedef struct {
    uint32_t damaged_frames;
    size_t held_bytes;
    uint8_t held[SERIAL_MAX_LINE_BYTES];
} serial_reader;

/* Writes at most SERIAL_LINE_BYTES(payload_bytes) to `line` and returns how many. */
size_t serial_encode(uint8_t kind, const uint8_t *payload, size_t payload_bytes, uint8_t *line);

/* Advances `*line` to the end of the next intact frame and returns true, or to `end` and returns
 * false. The frame's payload lasts until the next call. */
bool serial_read(serial_reader *reader, const uint8_t **line, const uint8_t *end,
                 serial_frame *frame);

/* The frames' CRC-32, which is that of Ethernet and of STUN. */
uint32_t serial_crc(const uint8_t *bytes, size_t count);

#endif
