#include "client-sdk/core/words.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_shown(uint32_t point)
{
    bool control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    bool reorders = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    return !control && !reorders && !surrogate && point <= 0x10FFFF;
}

/* The length of the character at `text`, or 0 if it may not be shown. */
static size_t shown_bytes(const uint8_t *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return is_shown(text[0]);
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    size_t bytes = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t point = text[0] & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3FU);
    }
    return point >= least[bytes] && is_shown(point) ? bytes : 0;
}

void words_copy(char *out, size_t out_bytes, const char *text)
{
    size_t used = 0;
    while (text && *text) {
        size_t shown = shown_bytes((const uint8_t *)text), bytes = shown ? shown : 1;
        if (used + bytes >= out_bytes)
            break;
        memcpy(out + used, shown ? text : "?", bytes);
        used += bytes;
        text += bytes;
    }
    out[used] = '\0';
}
