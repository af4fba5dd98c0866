/* Every load from RAM takes about seven cycles whatever its width, so these move whole words. */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;
typedef uint32_t __attribute__((may_alias, aligned(1))) unaligned_word;

/* Also right for overlapping ranges when `to` is the lower. */
static void *copy_upwards(void *to, const void *from, size_t bytes)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    if ((((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
        for (; bytes >= 16; bytes -= 16, in += 16, out += 16) {
            const word *source = (const word *)in;
            word a = source[0], b = source[1], c = source[2], d = source[3];
            word *target = (word *)out;
            target[0] = a, target[1] = b, target[2] = c, target[3] = d;
        }
    }
    for (; bytes >= 4; bytes -= 4, in += 4, out += 4)
        *(unaligned_word *)out = *(const unaligned_word *)in;
    while (bytes--)
        *out++ = *in++;
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t bytes)
{
    return copy_upwards(to, from, bytes);
}

void *memmove(void *to, const void *from, size_t bytes)
{
    if ((uintptr_t)to - (uintptr_t)from >= bytes)
        return copy_upwards(to, from, bytes);
    uint8_t *out = to;
    const uint8_t *in = from;
    for (; bytes >= 4; bytes -= 4)
        *(unaligned_word *)(out + bytes - 4) = *(const unaligned_word *)(in + bytes - 4);
    while (bytes--)
        out[bytes] = in[bytes];
    return to;
}

void *memset(void *to, int value, size_t bytes)
{
    uint8_t *out = to;
    for (; bytes > 0 && ((uintptr_t)out & 3) != 0; bytes--)
        *out++ = (uint8_t)value;
    word four = (uint8_t)value * 0x01010101u;
    for (; bytes >= 16; bytes -= 16, out += 16) {
        word *target = (word *)out;
        target[0] = target[1] = target[2] = target[3] = four;
    }
    for (; bytes >= 4; bytes -= 4, out += 4)
        *(word *)out = four;
    while (bytes--)
        *out++ = (uint8_t)value;
    return to;
}

int memcmp(const void *left, const void *right, size_t bytes)
{
    const uint8_t *a = left, *b = right;
    for (; bytes > 0; bytes--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *bytes, int value, size_t count)
{
    for (const uint8_t *at = bytes; count > 0; count--, at++)
        if (*at == (uint8_t)value)
            return (void *)at;
    return NULL;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length] != '\0')
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    while (*left != '\0' && *left == *right)
        left++, right++;
    return (uint8_t)*left - (uint8_t)*right;
}
