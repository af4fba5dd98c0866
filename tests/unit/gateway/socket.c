#include <string.h>

#include "common/wire/wire.h"
#include "server/gateway/websocket.h"
#include "tests/gateway/forge.h"
#include "tests/support/suite.h"

static struct {
    size_t frames_left, messages, last_bytes;
    uint8_t last[WIRE_DATAGRAM_BYTES];
} heard;
static uint8_t payload[2 * WIRE_DATAGRAM_BYTES] = "a datagram";

static bool allow_frame(void *context)
{
    (void)context;
    return heard.frames_left > 0 && heard.frames_left--;
}

static void keep_message(void *context, websocket_kind kind, const uint8_t *data, size_t bytes)
{
    (void)context;
    ck_assert(kind == WEBSOCKET_BINARY && bytes <= sizeof heard.last);
    heard.messages++;
    heard.last_bytes = bytes;
    memcpy(heard.last, data, bytes);
}

static websocket *open_socket(size_t allowed_frames)
{
    heard.frames_left = allowed_frames;
    heard.messages = 0;
    return websocket_create((websocket_hooks){NULL, allow_frame, keep_message});
}

/* A byte at a time, which is the hardest way for it to come. */
static bool say(websocket *socket, uint8_t first_byte, size_t bytes)
{
    uint8_t frame[FRAME_HEADER_BYTES + sizeof payload];
    size_t frame_bytes = forge_frame(frame, first_byte, payload, bytes);
    for (size_t i = 0; i < frame_bytes; i++)
        if (!websocket_receive(socket, frame + i, 1))
            return false;
    return true;
}

static void assert_closed_with(websocket *socket, unsigned code)
{
    size_t bytes;
    const uint8_t *frame = websocket_unwritten(socket, &bytes);
    ck_assert(bytes == 4 && frame[0] == (FRAME_FINAL | FRAME_CLOSE));
    ck_assert_uint_eq((unsigned)frame[2] << 8 | frame[3], code);
    websocket_destroy(socket);
}

START_TEST(a_message_is_one_datagram_and_no_longer_even_in_pieces)
{
    websocket *socket = open_socket(SIZE_MAX);
    ck_assert(say(socket, FRAME_FINAL | FRAME_BINARY, WIRE_DATAGRAM_BYTES));
    ck_assert(heard.last_bytes == WIRE_DATAGRAM_BYTES &&
              !memcmp(heard.last, payload, sizeof heard.last));
    ck_assert(say(socket, FRAME_BINARY, 600) && say(socket, FRAME_FINAL, 600));
    ck_assert(say(socket, FRAME_FINAL | FRAME_BINARY, 0));
    ck_assert(say(socket, FRAME_BINARY, 600) && !say(socket, FRAME_FINAL, 601));
    ck_assert_uint_eq(heard.messages, 2);
    assert_closed_with(socket, 1009);
}
END_TEST

START_TEST(frames_of_every_kind_count_towards_the_limit)
{
    websocket *socket = open_socket(3);
    ck_assert(say(socket, FRAME_BINARY, 1) && say(socket, 0, 0) && say(socket, 0, 0));
    ck_assert(!say(socket, FRAME_FINAL, 1));
    ck_assert_uint_eq(heard.messages, 0);
    assert_closed_with(socket, 1008);
}
END_TEST

START_TEST(a_peer_that_does_not_read_loses_datagrams_and_cannot_pile_up_pongs)
{
    websocket *socket = open_socket(SIZE_MAX);
    for (int i = 0; i < 100; i++)
        websocket_send(socket, WEBSOCKET_BINARY, payload, 1000);
    size_t bytes;
    websocket_unwritten(socket, &bytes);
    ck_assert_uint_eq(bytes, 11 * (4 + 1000));
    websocket_wrote(socket, 4 + 1000);
    ck_assert_mem_eq(websocket_unwritten(socket, &bytes),
                     "\x82\x7E\x03\xE8"
                     "a datagram",
                     14);
    int pings = 0;
    while (say(socket, FRAME_FINAL | FRAME_PING, 125))
        ck_assert_int_lt(++pings, 20);
    websocket_destroy(socket);
}
END_TEST

SUITE(websocket, a_message_is_one_datagram_and_no_longer_even_in_pieces,
      frames_of_every_kind_count_towards_the_limit,
      a_peer_that_does_not_read_loses_datagrams_and_cannot_pile_up_pongs)
