#include "common/math/bits.h"

void bits_put_long_golomb(bit_writer *writer, uint32_t value, uint32_t order)
{
    order %= 32;
    /* The code's leading one is written apart, since it may be a 33rd bit. */
    uint32_t code = value + (1U << order);
    uint32_t tail_bits = order;
    while (tail_bits < 32 && (code < value || code >> tail_bits > 1))
        tail_bits++;
    bits_put(writer, 0, tail_bits - order);
    bits_put(writer, 1, 1);
    bits_put(writer, code, tail_bits);
}

uint32_t bits_get_long_golomb(bit_reader *reader, uint32_t order)
{
    order %= 32;
    uint32_t tail_bits = order;
    while (bits_get(reader, 1) == 0) {
        if (reader->failed || ++tail_bits > 32)
            return bits_fail(reader);
    }
    uint32_t tail = bits_get(reader, tail_bits);
    if (reader->failed || (tail_bits >= 32 && tail >= 1U << order))
        return bits_fail(reader);
    return tail + (tail_bits < 32 ? 1U << tail_bits : 0) - (1U << order);
}

uint32_t bits_last_word(const bit_reader *reader)
{
    size_t first = reader->position_bits / 8;
    uint32_t word = 0;
    for (size_t i = first; i < first + 4; i++)
        word = word << 8 | (i < reader->size_bytes ? reader->bytes[i] : 0U);
    return word << reader->position_bits % 8;
}

void bits_put_last_bytes(bit_writer *writer, uint32_t word, uint32_t count)
{
    for (; count > 0; count--, word <<= 8) {
        if (writer->used_bytes < writer->capacity_bytes)
            writer->bytes[writer->used_bytes++] = (uint8_t)(word >> 24);
        else
            writer->failed = true;
    }
}
