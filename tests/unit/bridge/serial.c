#include "common/wire/serial.h"

#include <string.h>

#include "common/math/random.h"
#include "tests/support/suite.h"

static serial_reader reader;

static unsigned count_frames(const uint8_t *line, size_t bytes, serial_frame *last)
{
    unsigned frames = 0;
    for (const uint8_t *end = line + bytes; serial_read(&reader, &line, end, last);)
        frames++;
    return frames;
}

START_TEST(a_frame_is_cobs_of_kind_payload_and_crc32)
{
    /* "123456789" has the published check value CBF43926. */
    static const uint8_t expected[] = {0,   14,  '1', '2',  '3',  '4',  '5',  '6',
                                       '7', '8', '9', 0x26, 0x39, 0xf4, 0xcb, 0};
    uint8_t line[SERIAL_LINE_BYTES(8)];
    ck_assert_uint_eq(serial_encode('1', (const uint8_t *)"23456789", 8, line), sizeof expected);
    ck_assert_mem_eq(line, expected, sizeof expected);
}
END_TEST

START_TEST(every_size_comes_back_whatever_its_zeros_and_however_it_is_split)
{
    uint8_t payload[SERIAL_MAX_PAYLOAD_BYTES], line[SERIAL_MAX_LINE_BYTES];
    uint32_t seed = 1;
    for (size_t size = 0; size <= SERIAL_MAX_PAYLOAD_BYTES; size++) {
        for (uint32_t zeros_in_256 = 0; zeros_in_256 <= 256; zeros_in_256 = zeros_in_256 * 15 + 1) {
            for (size_t i = 0; i < size; i++)
                payload[i] = random_below(&seed, 256) < zeros_in_256 ? 0 : (uint8_t)(1 + i % 255);
            size_t bytes = serial_encode(7, payload, size, line);
            ck_assert_uint_le(bytes, SERIAL_LINE_BYTES(size));
            size_t split = random_below(&seed, (uint32_t)bytes);
            serial_frame frame;
            ck_assert_uint_eq(count_frames(line, split, &frame), 0);
            ck_assert_uint_eq(count_frames(line + split, bytes - split, &frame), 1);
            ck_assert(frame.kind == 7 && frame.payload_bytes == size &&
                      memcmp(frame.payload, payload, size) == 0);
        }
    }
}
END_TEST

START_TEST(any_damaged_byte_costs_only_its_own_frame)
{
    static const uint8_t payload[] = {1, 0, 2, 3, 0, 0, 4};
    uint8_t line[2 * SERIAL_LINE_BYTES(sizeof payload)];
    size_t bytes = serial_encode(1, payload, sizeof payload, line);
    serial_encode(2, payload, sizeof payload, line + bytes);
    for (size_t at = 0; at < bytes; at++) {
        for (int change = 1; change < 256; change++) {
            serial_frame frame;
            line[at] ^= (uint8_t)change;
            ck_assert(count_frames(line, 2 * bytes, &frame) == 1 && frame.kind == 2);
            line[at] ^= (uint8_t)change;
        }
    }
}
END_TEST

START_TEST(endless_noise_is_one_damaged_frame)
{
    static uint8_t line[20000];
    memset(line, 0x55, sizeof line);
    size_t bytes = 10000 + serial_encode(3, NULL, 0, line + 10000);
    serial_frame frame;
    reader.damaged_frames = 0;
    ck_assert_uint_eq(count_frames(line, bytes, &frame), 1);
    ck_assert_uint_eq(frame.kind, 3);
    ck_assert_uint_eq(reader.damaged_frames, 1);
}
END_TEST

SUITE(serial, a_frame_is_cobs_of_kind_payload_and_crc32,
      every_size_comes_back_whatever_its_zeros_and_however_it_is_split,
      any_damaged_byte_costs_only_its_own_frame, endless_noise_is_one_damaged_frame)
