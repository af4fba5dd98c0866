#include "server/gateway/chunks.h"

#include "server/gateway/network_order.h"

/* From RFC 9260. An item is a chunk or a parameter, which begin alike. */
enum { PACKET_HEADER_BYTES = 12, ITEM_HEADER_BYTES = 4, LENGTH_AT = 2, INIT_HEADER_BYTES = 20 };
enum { BLOCK_COUNT_AT = 12, SACK_HEADER_BYTES = 16, BLOCK_BYTES = 4 };
enum { INIT = 1, INIT_ACK = 2, SACK = 3 };

/* Where the item at `at` ends, padding included, or 0 if its length is wrong. */
static size_t item_end(const uint8_t *packet, size_t bytes, size_t at, size_t least_bytes)
{
    if (bytes - at < least_bytes)
        return 0;
    size_t length = get_16(packet + at + LENGTH_AT);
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

static size_t numbers_spanned(const uint8_t *sack)
{
    size_t length = get_16(sack + LENGTH_AT), spanned = 0;
    size_t blocks_end = SACK_HEADER_BYTES + BLOCK_BYTES * get_16(sack + BLOCK_COUNT_AT);
    for (size_t at = SACK_HEADER_BYTES; at < blocks_end && at + BLOCK_BYTES <= length;
         at += BLOCK_BYTES) {
        size_t first = get_16(sack + at), last = get_16(sack + at + 2);
        spanned += first <= last ? last - first + 1 : 0;
    }
    return spanned;
}

bool chunks_are_sound(const uint8_t *packet, size_t bytes)
{
    size_t at = PACKET_HEADER_BYTES, spanned = 0;
    while (at < bytes) {
        uint8_t type = packet[at];
        if (type == INIT || type == INIT_ACK)
            return at == PACKET_HEADER_BYTES && is_whole_init(packet, bytes);
        size_t end =
            item_end(packet, bytes, at, type == SACK ? SACK_HEADER_BYTES : ITEM_HEADER_BYTES);
        if (!end)
            return false;
        if (type == SACK)
            spanned += numbers_spanned(packet + at);
        at = end;
    }
    return at > PACKET_HEADER_BYTES && spanned <= CHUNKS_MOST_SPANNED;
}
