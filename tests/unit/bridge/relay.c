#include "client-sdk/bridge/relay.h"

#include "common/wire/brief.h"
#include "tests/support/suite.h"

#define MS 1000

static relay bridge;
static uint64_t now_us;
static struct {
    unsigned connects, sent;
    bool is_steady;
} server;
static struct {
    serial_reader reader;
    dialogue_note status;
    unsigned snapshots, pieces;
    uint32_t tick;
    size_t line_bytes;
} console;

static void count_sent(void *context, const uint8_t *message, size_t message_bytes)
{
    (void)context, (void)message, (void)message_bytes;
    server.sent++;
}

static void count_connect(void *context)
{
    (void)context;
    server.connects++;
}

static void ignore_news(void *context, const char *news)
{
    (void)context, (void)news;
}

static void console_hears(const serial_frame *frame)
{
    if (dialogue_read(frame, &console.status))
        return;
    Chicane__ServerMessage *message =
        chicane__server_message__unpack(NULL, frame->payload_bytes, frame->payload);
    brief_unfold(message);
    console.snapshots += message->has_tick != 0;
    console.pieces += message->has_stream != 0;
    console.tick = message->tick;
    chicane__server_message__free_unpacked(message, NULL);
}

static void pass_ms(unsigned ms)
{
    for (; ms > 0; ms--, now_us += MS) {
        uint8_t line[SERIAL_MAX_LINE_BYTES];
        for (size_t bytes; (bytes = relay_to_console(&bridge, now_us, line)) > 0;) {
            const uint8_t *next = line;
            serial_frame frame;
            ck_assert(serial_read(&console.reader, &next, line + bytes, &frame));
            console.line_bytes += bytes;
            console_hears(&frame);
        }
    }
}

static void console_says(uint8_t kind, const dialogue_note *note)
{
    uint8_t payload[DIALOGUE_NOTE_BYTES], line[SERIAL_MAX_LINE_BYTES];
    size_t bytes = serial_encode(kind, payload, dialogue_write(DIALOGUE_CALL, note, payload), line);
    relay_from_console(&bridge, line, bytes, now_us);
}

static void call(uint32_t connection, bool wanted)
{
    console_says(
        DIALOGUE_CALL,
        &(dialogue_note){.version = DIALOGUE_VERSION, .connection = connection, .wanted = wanted});
    pass_ms(10);
}

static void server_says(uint32_t tick, size_t bytes, bool reliable)
{
    static uint8_t filler[1100];
    uint8_t packed[SERIAL_MAX_PAYLOAD_BYTES];
    Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
    message.has_tick = tick != 0;
    message.tick = tick;
    message.has_stream = reliable;
    message.has_cars = !reliable;
    message.stream = message.cars = (ProtobufCBinaryData){bytes, filler};
    message.has_waited = message.has_checksum = server.is_steady;
    brief_fold(&message);
    relay_from_server(&bridge, packed, chicane__server_message__pack(&message, packed), now_us);
}

/* The bridge has connection 1, which no console has taken. */
static void start(void)
{
    server = (__typeof__(server)){0};
    console = (__typeof__(console)){0};
    now_us = 1000 * MS;
    /* From this seed the next number would be the one that means "none". */
    relay_init(&bridge, &(relay_hooks){NULL, count_sent, count_connect, ignore_news}, 115200,
               UINT32_MAX, "red", "localhost");
    relay_connected(&bridge, now_us);
}

START_TEST(messages_pass_only_once_both_ends_name_the_same_connection)
{
    start();
    call(77, true);
    console_says(DIALOGUE_MESSAGE, &console.status);
    server_says(1, 50, false);
    pass_ms(20);
    ck_assert(console.status.connection == 1 && !console.status.taken);
    ck_assert_str_eq(console.status.driver, "red");
    ck_assert(server.sent == 0 && console.snapshots == 0);

    call(1, true);
    console_says(DIALOGUE_MESSAGE, &console.status);
    server_says(2, 50, false);
    pass_ms(20);
    ck_assert(server.sent == 1 && console.snapshots == 1 && server.connects == 0);
}
END_TEST

START_TEST(a_restarted_console_gets_a_new_connection_and_none_of_the_old_ones_messages)
{
    start();
    call(1, true);
    for (int i = 0; i < 4; i++)
        server_says(0, 1000, true);
    call(DIALOGUE_NO_CONNECTION, true);
    call(DIALOGUE_NO_CONNECTION, true);
    ck_assert_uint_eq(server.connects, 1);
    relay_connected(&bridge, now_us);
    pass_ms(500);
    ck_assert(console.status.connection == 2 && !console.status.taken);
    ck_assert_uint_eq(console.pieces, 0);
}
END_TEST

START_TEST(a_failure_is_reported_and_retried_each_second_while_a_connection_is_wanted)
{
    start();
    call(1, true);
    relay_closed(&bridge, CHICANE_REASON_TIMED_OUT, now_us);
    for (int i = 0; i < 90; i++)
        call(DIALOGUE_NO_CONNECTION, true);
    ck_assert_int_eq(console.status.reason, CHICANE_REASON_TIMED_OUT);
    ck_assert_uint_eq(server.connects, 0);
    for (int i = 0; i < 200; i++)
        call(DIALOGUE_NO_CONNECTION, false);
    ck_assert_uint_eq(server.connects, 0);
    call(DIALOGUE_NO_CONNECTION, true);
    ck_assert_uint_eq(server.connects, 1);
}
END_TEST

START_TEST(a_busy_line_carries_every_reliable_piece_and_only_the_newest_snapshot)
{
    start();
    call(1, true);
    server_says(0, 1000, true);
    for (uint32_t tick = 1; tick <= 9; tick++)
        server_says(tick, 100, tick == 4);
    pass_ms(250);
    ck_assert_uint_eq(console.pieces, 2);
    ck_assert_uint_eq(console.snapshots, 2);
    ck_assert_uint_eq(console.tick, 9);
}
END_TEST

START_TEST(a_flood_fills_the_line_and_no_more_and_is_never_far_behind)
{
    start();
    for (uint32_t tick = 1; tick <= 100; tick++) {
        server_says(tick, 400, false);
        call(1, true);
    }
    /* 11,520 bytes a second, and the frame that is on its way. */
    ck_assert(console.line_bytes > 11000 && console.line_bytes < 11520 + 420);
    ck_assert_uint_ge(console.tick, 96);
}
END_TEST

START_TEST(snapshots_are_not_piled_on_a_stalled_console)
{
    start();
    call(1, true);
    for (uint32_t tick = 1; tick <= 40; tick++) {
        server_says(tick, 100, false);
        pass_ms(50);
    }
    ck_assert_uint_eq(console.snapshots, 6);
    call(1, true);
    server_says(41, 100, false);
    pass_ms(20);
    ck_assert_uint_eq(console.tick, 41);
}
END_TEST

START_TEST(a_steady_links_brief_snapshots_give_way_to_newer_ones_too)
{
    start();
    call(1, true);
    server_says(0, 1000, true);
    server.is_steady = true;
    for (uint32_t tick = 1; tick <= 9; tick++)
        server_says(tick, 100, false);
    pass_ms(250);
    ck_assert_uint_eq(console.snapshots, 1);
    ck_assert_uint_eq(console.tick, 9);
}
END_TEST

SUITE(relay, messages_pass_only_once_both_ends_name_the_same_connection,
      a_restarted_console_gets_a_new_connection_and_none_of_the_old_ones_messages,
      a_failure_is_reported_and_retried_each_second_while_a_connection_is_wanted,
      a_busy_line_carries_every_reliable_piece_and_only_the_newest_snapshot,
      a_flood_fills_the_line_and_no_more_and_is_never_far_behind,
      snapshots_are_not_piled_on_a_stalled_console,
      a_steady_links_brief_snapshots_give_way_to_newer_ones_too)
