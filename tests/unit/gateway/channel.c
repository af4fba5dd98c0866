#include <string.h>
#include <usrsctp.h>

#include "server/gateway/chunks.h"
#include "server/gateway/network_order.h"
#include "server/gateway/stun.h"
#include "tests/gateway/forge.h"
#include "tests/gateway/pair.h"
#include "tests/support/suite.h"

static const uint8_t datagram[WIRE_DATAGRAM_BYTES + 1];

START_TEST(a_check_needs_the_password_and_every_one_of_its_bytes)
{
    uint8_t packet[FORGED_STUN_BYTES];
    size_t bytes = forge_stun(packet, "server", "sesame");
    stun_request request;
    ck_assert(stun_read(packet, bytes, &request));
    ck_assert(request.user_bytes == 6 && memcmp(request.user, "server", 6) == 0);
    ck_assert(stun_is_signed(&request, "sesame") && !stun_is_signed(&request, "sesamf"));
    for (size_t i = 0; i < bytes; i++) {
        ck_assert(!stun_read(packet, i, &request));
        packet[i] ^= 1;
        ck_assert(!stun_read(packet, bytes, &request) || !stun_is_signed(&request, "sesame"));
        packet[i] ^= 1;
    }
}
END_TEST

START_TEST(a_check_is_answered_with_the_masked_address_and_no_more_bytes_than_it_had)
{
    uint8_t packet[FORGED_STUN_BYTES], answer[STUN_ANSWER_BYTES];
    size_t bytes = forge_stun(packet, "a user of the length of an offer", "sesame");
    stun_request request;
    server_peer from = {.port = 0x1234};
    ck_assert(stun_read(packet, bytes, &request) && address_from_text(&from.address, "192.0.2.1"));
    ck_assert_uint_eq(stun_answer(&request, &from, "sesame", answer), 64);
    ck_assert_mem_eq(answer, "\x01\x01\x00\x2C", 4);
    ck_assert_mem_eq(answer + 20, "\x00\x20\x00\x08\x00\x01\x33\x26\xE1\x12\xA6\x43", 12);
    ck_assert(address_from_text(&from.address, "2001:db8::1"));
    ck_assert_uint_eq(stun_answer(&request, &from, "sesame", answer), STUN_ANSWER_BYTES);
    ck_assert_uint_eq(answer[43], 1 ^ 12);
    ck_assert_uint_le(STUN_ANSWER_BYTES, bytes);
}
END_TEST

START_TEST(a_hello_without_its_cookie_gets_one_shorter_packet)
{
    channel_pair *pair = pair_open();
    size_t hello_bytes = pair->browser_end.packets[0].bytes;
    pair_carry(pair);
    ck_assert(data_channel_tend(pair->server));
    ck_assert_uint_eq(pair->server_end.packet_count, 1);
    ck_assert_uint_lt(pair->server_end.packets[0].bytes, hello_bytes);
    pair_close(pair);
}
END_TEST

START_TEST(a_hello_is_answered_again_if_the_answer_was_lost)
{
    channel_pair *pair = pair_open();
    pair_carry(pair);
    pair->server_end.packet_count = 0;
    pair->browser_end.packet_count = 1;
    pair_settle(pair);
    ck_assert_ptr_nonnull(pair->browser.messages);
    pair_close(pair);
}
END_TEST

START_TEST(the_longest_datagram_passes_both_ways_and_a_longer_one_ends_the_channel)
{
    channel_pair *pair = pair_open();
    pair_settle(pair);
    data_channel_send(pair->server, datagram, WIRE_DATAGRAM_BYTES);
    for (size_t i = 0; i < pair->server_end.packet_count; i++)
        ck_assert_uint_le(pair->server_end.packets[i].bytes, 1280 - 48);
    association_send(pair->browser.messages, datagram, WIRE_DATAGRAM_BYTES);
    pair_settle(pair);
    ck_assert_uint_eq(pair->server_end.last_message_bytes, WIRE_DATAGRAM_BYTES);
    ck_assert_uint_eq(pair->browser_end.last_message_bytes, WIRE_DATAGRAM_BYTES);
    ck_assert(!pair->has_ended);
    association_send(pair->browser.messages, datagram, WIRE_DATAGRAM_BYTES + 1);
    pair_settle(pair);
    ck_assert(pair->has_ended && pair->server_end.message_count == 1);
    pair_close(pair);
}
END_TEST

START_TEST(a_lost_datagram_holds_up_no_other_and_is_never_repeated)
{
    channel_pair *pair = pair_open();
    pair_settle(pair);
    for (size_t i = 1; i <= 100; i++) {
        data_channel_send(pair->server, datagram, i);
        if (i % 10 == 0)
            pair->server_end.packet_count = 0;
        pair_settle(pair);
        ck_assert_uint_eq(pair->browser_end.last_message_bytes, i % 10 ? i : i - 1);
        associations_advance(50);
        pair_settle(pair);
    }
    associations_advance(5000);
    pair_settle(pair);
    ck_assert_uint_eq(pair->browser_end.message_count, 90);
    pair_close(pair);
}
END_TEST

START_TEST(a_browser_that_closes_its_channel_ends_it)
{
    channel_pair *pair = pair_open();
    pair_settle(pair);
    association_destroy(pair->browser.messages);
    pair->browser.messages = NULL;
    pair_settle(pair);
    ck_assert(pair->has_ended);
    pair_close(pair);
}
END_TEST

START_TEST(packets_pass_a_peer_that_checks_their_checksums)
{
    channel_pair *pair = pair_open();
    usrsctp_disable_crc32c_offload();
    pair_settle(pair);
    data_channel_send(pair->server, datagram, 7);
    pair_settle(pair);
    ck_assert_uint_eq(pair->browser_end.last_message_bytes, 7);
    usrsctp_enable_crc32c_offload();
    pair_close(pair);
}
END_TEST

START_TEST(forged_records_do_not_end_a_channel)
{
    channel_pair *pair = pair_open();
    pair_settle(pair);
    for (uint8_t content = 20; content < 26; content++) {
        for (uint8_t epoch = 0; epoch < 2; epoch++) {
            uint8_t forged[13 + 40] = {content, 0xFE, 0xFD, 0, epoch, [9] = 9, [12] = 40, 2, 40};
            ck_assert(data_channel_receive(pair->server, forged, sizeof forged));
        }
    }
    association_send(pair->browser.messages, datagram, 7);
    pair_settle(pair);
    ck_assert_uint_eq(pair->server_end.last_message_bytes, 7);
    pair_close(pair);
}
END_TEST

/* Between ports 5000: an INIT whose 32 bytes end in parameters of 5 and 4. */
static const uint8_t an_init[] = {0x13, 0x88, 0x13, 0x88, [12] = 1, 0, 0, 32, 0,    0, 0, 1,
                                  0,    1,    0,    0,    0,        1, 0, 1,  0,    0, 0, 1,
                                  0x80, 8,    0,    5,    0xC0,     0, 0, 0,  0xC0, 0, 0, 4};

START_TEST(every_length_in_an_init_must_fit_and_nothing_may_share_its_packet)
{
    uint8_t packet[sizeof an_init + 4] = {0};
    memcpy(packet, an_init, sizeof an_init);
    for (uint8_t type = 1; type <= 2; type++) {
        packet[12] = type;
        for (size_t bytes = 0; bytes <= sizeof packet; bytes++)
            ck_assert(chunks_are_sound(packet, bytes) == (bytes == sizeof an_init));
        for (uint8_t length = 0; length < 16; length++) {
            packet[35] = length;
            ck_assert(chunks_are_sound(packet, sizeof an_init) == (length >= 5 && length <= 12));
        }
        packet[35] = an_init[35];
    }
    packet[sizeof packet - 1] = 4;
    ck_assert(!chunks_are_sound(packet, sizeof packet));
    memcpy(packet + 16, an_init + 12, sizeof an_init - 12);
    packet[12] = 11;
    packet[15] = 4;
    ck_assert(chunks_are_sound(packet, 16) && !chunks_are_sound(packet, sizeof packet));
}
END_TEST

START_TEST(the_gap_blocks_of_a_packet_may_span_only_so_many_numbers)
{
    /* Two SACKs, of one block each from number 1. The first reports a duplicate too. */
    uint8_t packet[56] = {[12] = 3,    [15] = 24, [25] = 1,  [27] = 1, [29] = 1,
                          [34] = 0xFF, [36] = 3,  [39] = 20, [49] = 1, [53] = 1};
    put_16(packet + 30, CHUNKS_MOST_SPANNED - 10);
    put_16(packet + 54, 10);
    ck_assert(chunks_are_sound(packet, sizeof packet));
    put_16(packet + 54, 11);
    ck_assert(!chunks_are_sound(packet, sizeof packet));
    put_16(packet + 30, UINT16_MAX);
    ck_assert(!chunks_are_sound(packet, 36));
}
END_TEST

START_TEST(an_init_with_a_parameter_of_no_length_is_dropped)
{
    channel_pair *pair = pair_open();
    pair_settle(pair);
    uint8_t packet[sizeof an_init];
    memcpy(packet, an_init, sizeof packet);
    packet[sizeof packet - 1] = 0;
    ck_assert_int_eq(gnutls_record_send(pair->browser.session, packet, sizeof packet),
                     sizeof packet);
    association_send(pair->browser.messages, datagram, 7);
    pair_settle(pair);
    ck_assert_uint_eq(pair->server_end.last_message_bytes, 7);
    pair_close(pair);
}
END_TEST

SUITE(data_channel, a_check_needs_the_password_and_every_one_of_its_bytes,
      a_check_is_answered_with_the_masked_address_and_no_more_bytes_than_it_had,
      a_hello_without_its_cookie_gets_one_shorter_packet,
      a_hello_is_answered_again_if_the_answer_was_lost,
      the_longest_datagram_passes_both_ways_and_a_longer_one_ends_the_channel,
      a_lost_datagram_holds_up_no_other_and_is_never_repeated,
      a_browser_that_closes_its_channel_ends_it, packets_pass_a_peer_that_checks_their_checksums,
      forged_records_do_not_end_a_channel,
      every_length_in_an_init_must_fit_and_nothing_may_share_its_packet,
      the_gap_blocks_of_a_packet_may_span_only_so_many_numbers,
      an_init_with_a_parameter_of_no_length_is_dropped)
