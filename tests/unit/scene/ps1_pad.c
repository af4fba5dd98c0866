/* The replies of the console's controllers. Buttons are sent as 0 while they are down. */
#include "client-sdk/ps1/hardware/pad.h"
#include "tests/support/suite.h"

static pad_state with_bit_down(uint8_t id, int bit)
{
    unsigned sent = ~(1U << bit);
    return pad_interpret((const uint8_t[PAD_REPLY_BYTES]){
        0xFF, id, 0x5A, (uint8_t)sent, (uint8_t)(sent >> 8), 0x80, 0x80, 0x80, 0x80});
}

START_TEST(a_pad_with_a_green_light_has_its_own_layout)
{
    ck_assert_uint_eq(with_bit_down(0x53, 9).held, PAD_L1);
    ck_assert_uint_eq(with_bit_down(0x53, 10).held, PAD_SQUARE);
    ck_assert_uint_eq(with_bit_down(0x53, 11).held, PAD_TRIANGLE);
    ck_assert_uint_eq(with_bit_down(0x53, 12).held, PAD_R1);
    ck_assert_uint_eq(with_bit_down(0x53, 15).held, PAD_R2);
    static const int unmoved[] = {0, 3, 4, 5, 6, 7, 8, 13, 14};
    for (size_t i = 0; i < sizeof unmoved / sizeof *unmoved; i++)
        ck_assert_uint_eq(with_bit_down(0x53, unmoved[i]).held, 1U << unmoved[i]);
    ck_assert_uint_eq(with_bit_down(0x53, 10).brake, 255);
    ck_assert_uint_eq(with_bit_down(0x53, 15).brake, 0);
}
END_TEST

START_TEST(other_pads_keep_the_standard_layout)
{
    ck_assert_uint_eq(with_bit_down(0x73, 10).held, PAD_L1);
    ck_assert_uint_eq(with_bit_down(0x73, 15).brake, 255);
    ck_assert_uint_eq(with_bit_down(0x41, 14).throttle, 255);
    ck_assert_int_eq(with_bit_down(0x12, 14).kind, PAD_ABSENT);
}
END_TEST

SUITE(ps1_pad, a_pad_with_a_green_light_has_its_own_layout, other_pads_keep_the_standard_layout)
