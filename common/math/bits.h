/* Bit streams, most significant bit first, and Exp-Golomb codes.
 * Running off the end sets `failed` and is otherwise harmless, so check once, afterwards.
 * Both structs may be copied to mark a place and return to it. */
#ifndef COMMON_MATH_BITS_H
#define COMMON_MATH_BITS_H

#include "common/math/fixed.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BITS_SHORT_MAX 24 /* the most that one 32-bit word serves at any alignment */

typedef struct {
    uint8_t *bytes;
    size_t capacity_bytes;
    size_t used_bytes;
    uint32_t pending; /* its low `pending_bits`, fewer than 8, are not yet in `bytes` */
    uint32_t pending_bits;
    bool failed;
} bit_writer;

typedef struct {
    const uint8_t *bytes;
    size_t size_bytes;
    size_t position_bits;
    bool failed; /* out of bits, or a code too large for 32 bits; reads then give 0 */
} bit_reader;

static inline bit_writer bits_writer(uint8_t *bytes, size_t capacity_bytes)
{
    return (bit_writer){.bytes = bytes, .capacity_bytes = capacity_bytes};
}

static inline bit_reader bits_reader(const uint8_t *bytes, size_t size_bytes)
{
    return (bit_reader){.bytes = bytes, .size_bytes = size_bytes};
}

/* 0, -1, 1, -2... as 0, 1, 2, 3... */
static inline uint32_t bits_zigzag(int32_t value)
{
    return (uint32_t)value << 1 ^ (uint32_t)(value >> 31);
}

static inline int32_t bits_unzigzag(uint32_t value)
{
    return (int32_t)(value >> 1 ^ (0U - (value & 1)));
}

/* The slow paths of the functions below. */
void bits_put_long_golomb(bit_writer *writer, uint32_t value, uint32_t order);
uint32_t bits_get_long_golomb(bit_reader *reader, uint32_t order);
void bits_put_last_bytes(bit_writer *writer, uint32_t word, uint32_t count);
uint32_t bits_last_word(const bit_reader *reader);

/* It stores a whole word, of which only the finished bytes count: a loop over them would
 * mispredict. So bytes past `used_bytes`, within the capacity, are scratch. */
static inline void bits_put_short(bit_writer *writer, uint32_t value, uint32_t count)
{
    uint32_t pending = writer->pending << count | (value & ((1U << count) - 1));
    uint32_t pending_bits = writer->pending_bits + count;
    uint32_t word = pending << 1 << (31 - pending_bits);
    size_t used_bytes = writer->used_bytes;
    writer->pending = pending;
    writer->pending_bits = pending_bits % 8;
    if (used_bytes + 4 > writer->capacity_bytes) {
        bits_put_last_bytes(writer, word, pending_bits / 8);
        return;
    }
    uint8_t *at = writer->bytes + used_bytes;
    writer->used_bytes = used_bytes + pending_bits / 8;
    at[0] = (uint8_t)(word >> 24);
    at[1] = (uint8_t)(word >> 16);
    at[2] = (uint8_t)(word >> 8);
    at[3] = (uint8_t)word;
}

/* The low `count` bits of `value`, 0 to 32. */
static inline void bits_put(bit_writer *writer, uint32_t value, uint32_t count)
{
    if (count > BITS_SHORT_MAX) {
        bits_put_short(writer, value >> 16, count - 16);
        count = 16;
    }
    bits_put_short(writer, value, count);
}

/* Any value; `order` is 0 to 16. Values below 2^order take order + 1 bits, and each doubling
 * beyond takes two more. */
static inline void bits_put_golomb(bit_writer *writer, uint32_t value, uint32_t order)
{
    if (value >= 2048) {
        bits_put_long_golomb(writer, value, order);
        return;
    }
    uint32_t code = value + (1U << order);
    bits_put_short(writer, code, 63 - 2 * (uint32_t)fixed_leading_zeros(code) - order);
}

static inline void bits_put_signed(bit_writer *writer, int32_t value, uint32_t order)
{
    bits_put_golomb(writer, bits_zigzag(value), order);
}

static inline size_t bits_written(const bit_writer *writer)
{
    return writer->used_bytes * 8 + writer->pending_bits;
}

/* Pads to a whole byte with zeros. Returns the bytes written, or 0 if they did not fit. */
static inline size_t bits_finish(bit_writer *writer)
{
    bits_put_short(writer, 0, (8 - writer->pending_bits) & 7);
    return writer->failed ? 0 : writer->used_bytes;
}

static inline size_t bits_left(const bit_reader *reader)
{
    return reader->size_bytes * 8 - reader->position_bits;
}

/* The coming bits from the top of the word down: at least 25, with zeros past the end. */
static inline uint32_t bits_peek(const bit_reader *reader)
{
    size_t first = reader->position_bits / 8;
    if (first + 4 > reader->size_bytes)
        return bits_last_word(reader);
    const uint8_t *at = reader->bytes + first;
    uint32_t word = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    return word << reader->position_bits % 8;
}

/* Marks the stream as bad and ends it. Returns 0, as every later read will. */
static inline uint32_t bits_fail(bit_reader *reader)
{
    reader->failed = true;
    reader->position_bits = reader->size_bytes * 8;
    return 0;
}

static inline uint32_t bits_get_short(bit_reader *reader, uint32_t count)
{
    if (count > bits_left(reader))
        return bits_fail(reader);
    uint32_t value = bits_peek(reader) >> 1 >> (31 - count);
    reader->position_bits += count;
    return value;
}

/* It reads one byte, where bits_peek reads four. */
static inline uint32_t bits_get_one(bit_reader *reader)
{
    size_t position_bits = reader->position_bits;
    if (position_bits / 8 >= reader->size_bytes)
        return bits_fail(reader);
    reader->position_bits = position_bits + 1;
    return (uint32_t)reader->bytes[position_bits / 8] >> (7 - position_bits % 8) & 1;
}

/* 0 to 32 bits. */
static inline uint32_t bits_get(bit_reader *reader, uint32_t count)
{
    if (__builtin_constant_p(count) && count == 1)
        return bits_get_one(reader);
    if (count <= BITS_SHORT_MAX)
        return bits_get_short(reader, count);
    uint32_t high = bits_get_short(reader, count - 16);
    return high << 16 | bits_get_short(reader, 16);
}

static inline uint32_t bits_get_golomb(bit_reader *reader, uint32_t order)
{
    uint32_t word = bits_peek(reader);
    uint32_t count = 2 * (uint32_t)fixed_leading_zeros(word) + order + 1;
    if (count > BITS_SHORT_MAX || count > bits_left(reader))
        return bits_get_long_golomb(reader, order);
    reader->position_bits += count;
    return (word >> (32 - count)) - (1U << order);
}

static inline int32_t bits_get_signed(bit_reader *reader, uint32_t order)
{
    return bits_unzigzag(bits_get_golomb(reader, order));
}

/* Whether all was read well, and nothing but bits_finish's padding remains. */
static inline bool bits_at_end(const bit_reader *reader)
{
    return !reader->failed && bits_left(reader) < 8 && bits_peek(reader) == 0;
}

#endif
