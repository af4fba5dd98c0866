#include "server/gateway/chunks.h"

/* From RFC 9260. A chunk and a parameter both have their length in their third and fourth bytes. */
enum { PACKET_HEADER_BYTES = 12, ITEM_HEADER_BYTES = 4, INIT_HEADER_BYTES = 20 };
enum { INIT = 1, INIT_ACK = 2 };

/* Where the chunk or parameter at `at` ends, padding included, or 0 if its length is wrong. */
static size_t item_end(const uint8_t *packet, size_t bytes, size_t at, size_t least_bytes)
{
    if (bytes - at < least_bytes)
        return 0;
    size_t length = (size_t)packet[at + 2] << 8 | packet[at + 3];
    return length < least_bytes || length > bytes - at ? 0 : at + (length + 3) / 4 * 4;
}

static bool is_whole_init(const uint8_t *packet, size_t bytes)
{
    if (item_end(packet, bytes, PACKET_HEADER_BYTES, INIT_HEADER_BYTES) < bytes)
        return false;
    size_t at = PACKET_HEADER_BYTES + INIT_HEADER_BYTES;
    while (at && at < bytes)
        at = item_end(packet, bytes, at, ITEM_HEADER_BYTES);
    return at != 0;
}

bool chunks_are_whole(const uint8_t *packet, size_t bytes)
{
    size_t at = PACKET_HEADER_BYTES;
    while (at && at < bytes) {
        if (packet[at] == INIT || packet[at] == INIT_ACK)
            return at == PACKET_HEADER_BYTES && is_whole_init(packet, bytes);
        at = item_end(packet, bytes, at, ITEM_HEADER_BYTES);
    }
    return at > PACKET_HEADER_BYTES;
}
