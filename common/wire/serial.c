#include "common/wire/serial.h"

#define CRC_BYTES 4
#define CRC_START UINT32_MAX
/* What the register holds after any bytes followed by their own CRC. */
#define CRC_RESIDUE 0xdebb20e3u
/* A COBS code counts itself and the bytes up to the next zero. This one stands for no zero. */
#define FULL_RUN 255

/* The CRC-32 of Ethernet and zlib, four bits at a time. */
static uint32_t crc_add(uint32_t crc, uint8_t byte)
{
    static const uint32_t of_nibble[16] = {
        0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
        0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
        0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
    };
    crc ^= byte;
    crc = crc >> 4 ^ of_nibble[crc & 15];
    return crc >> 4 ^ of_nibble[crc & 15];
}

uint32_t serial_crc(const uint8_t *bytes, size_t count)
{
    uint32_t crc = CRC_START;
    for (size_t i = 0; i < count; i++)
        crc = crc_add(crc, bytes[i]);
    return ~crc;
}

typedef struct {
    uint8_t *code, *next;
    uint32_t crc;
} stuffer;

static inline void stuff(stuffer *out, uint8_t byte)
{
    out->crc = crc_add(out->crc, byte);
    if (byte != 0)
        *out->next++ = byte;
    if (byte == 0 || out->next - out->code == FULL_RUN) {
        *out->code = (uint8_t)(out->next - out->code);
        out->code = out->next++;
    }
}

size_t serial_encode(uint8_t kind, const uint8_t *payload, size_t payload_bytes, uint8_t *line)
{
    line[0] = 0;
    stuffer out = {.code = line + 1, .next = line + 2, .crc = CRC_START};
    stuff(&out, kind);
    for (size_t i = 0; i < payload_bytes; i++)
        stuff(&out, payload[i]);
    uint32_t crc = ~out.crc;
    for (unsigned i = 0; i < CRC_BYTES; i++)
        stuff(&out, (uint8_t)(crc >> 8 * i));
    *out.code = (uint8_t)(out.next - out.code);
    *out.next++ = 0;
    return (size_t)(out.next - line);
}

/* Decodes in place. */
static bool unstuff(uint8_t *bytes, size_t count, serial_frame *frame)
{
    uint32_t crc = CRC_START;
    size_t from = 0, to = 0;
    while (from < count) {
        size_t code = bytes[from++];
        size_t run_end = from + code - 1;
        if (run_end > count)
            return false;
        while (from < run_end) {
            uint8_t byte = bytes[from++];
            bytes[to++] = byte;
            crc = crc_add(crc, byte);
        }
        if (code != FULL_RUN && from < count) {
            bytes[to++] = 0;
            crc = crc_add(crc, 0);
        }
    }
    if (to < 1 + CRC_BYTES || to > 1 + SERIAL_MAX_PAYLOAD_BYTES + CRC_BYTES || crc != CRC_RESIDUE)
        return false;
    *frame = (serial_frame){bytes[0], bytes + 1, to - 1 - CRC_BYTES};
    return true;
}

bool serial_read(serial_reader *reader, const uint8_t **line, const uint8_t *end,
                 serial_frame *frame)
{
    const uint8_t *next = *line;
    size_t held = reader->held_bytes;
    bool found = false;
    while (next < end && !found) {
        uint8_t byte = *next++;
        if (byte != 0) {
            /* What fills the buffer is longer than any frame, and so is refused at its end. */
            if (held < sizeof reader->held)
                reader->held[held++] = byte;
        } else if (held > 0) {
            found = held < sizeof reader->held && unstuff(reader->held, held, frame);
            reader->damaged_frames += !found;
            held = 0;
        }
    }
    reader->held_bytes = held;
    *line = next;
    return found;
}
