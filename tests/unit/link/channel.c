#include "common/wire/channel.h"
#include "common/math/random.h"
#include "tests/support/suite.h"

#include <string.h>

#define IN_FLIGHT 256
#define STEP_MS 16

typedef struct {
    bool used;
    uint32_t due_ms, offset, bytes;
    uint8_t data[1000];
    uint32_t received[CHANNEL_ACK_VALUES];
    size_t received_count;
} parcel;

typedef struct {
    uint32_t random, now_ms, loss_percent;
    channel_sender sender;
    channel_receiver receiver;
    uint8_t queue[20000], buffer[3003];
    parcel parcels[IN_FLIGHT];
    uint32_t queued, read, skipped;
} line;

/* Every ninth is too long for the receiver, and some fill its buffer exactly. */
static uint32_t size_of_string(uint32_t index)
{
    const uint32_t sizes[] = {0, 1, 3000, 17, 2999, 40, 5, 900, 7000};
    return sizes[index % 9];
}

static uint8_t byte_of_string(uint32_t index, uint32_t at)
{
    return (uint8_t)random_mix(index << 16 | at);
}

static void post(line *self, parcel posted)
{
    for (uint32_t copies = 1 + (random_below(&self->random, 10) == 0); copies > 0; copies--) {
        posted.used = random_below(&self->random, 100) >= self->loss_percent;
        posted.due_ms = self->now_ms + 20 + random_below(&self->random, 150);
        parcel *place = self->parcels;
        while (place->used)
            place++;
        *place = posted;
    }
}

static void read_strings(line *self)
{
    const uint8_t *data;
    uint32_t bytes;
    channel_reading reading;
    while ((reading = channel_read(&self->receiver, &data, &bytes)) != CHANNEL_EMPTY) {
        ck_assert_uint_eq(bytes, size_of_string(self->read));
        self->skipped += reading == CHANNEL_SKIPPED;
        uint32_t wrong = 0;
        for (uint32_t at = 0; reading == CHANNEL_STRING && at < bytes; at++)
            wrong += data[at] != byte_of_string(self->read, at);
        ck_assert_uint_eq(wrong, 0);
        self->read++;
    }
}

static void step(line *self, uint32_t strings, uint32_t piece_bytes)
{
    self->now_ms += STEP_MS;
    uint8_t *place;
    for (; self->queued < strings &&
           (place = channel_queue(&self->sender, size_of_string(self->queued)));
         self->queued++) {
        for (uint32_t at = 0; at < size_of_string(self->queued); at++)
            place[at] = byte_of_string(self->queued, at);
    }
    channel_slice piece = channel_take(&self->sender, piece_bytes, self->now_ms);
    if (piece.bytes > 0) {
        parcel forward = {.offset = piece.offset, .bytes = piece.bytes};
        memcpy(forward.data, piece.data, piece.bytes);
        post(self, forward);
    }
    parcel back = {0};
    back.received_count = channel_ack(&self->receiver, back.received);
    if (back.received_count > 0)
        post(self, back);

    for (parcel *came = self->parcels; came < self->parcels + IN_FLIGHT; came++) {
        if (!came->used || wire_after(came->due_ms, self->now_ms) > 0)
            continue;
        came->used = false;
        channel_acknowledge(&self->sender, came->received, came->received_count, self->now_ms);
        channel_receive(&self->receiver, (channel_slice){came->data, came->bytes, came->offset});
        read_strings(self);
    }
}

START_TEST(strings_come_once_and_in_order_while_offsets_and_time_wrap)
{
    static line self;
    for (uint32_t seed = 0; seed < 12; seed++) {
        self = (line){.random = seed, .now_ms = UINT32_MAX - 900, .loss_percent = seed % 4 * 12};
        channel_sender_init(&self.sender, self.queue, sizeof self.queue);
        channel_receiver_init(&self.receiver, self.buffer, sizeof self.buffer);
        uint32_t start = UINT32_MAX - 5000 - 777 * seed;
        self.sender.acked_offset = self.sender.sent_offset = self.sender.queued_offset = start;
        self.receiver.read_offset = self.receiver.whole_offset = start;
        self.sender.buffer_offset = self.receiver.buffer_offset = start;
        const uint32_t piece_bytes[] = {64, 230, 1000};
        for (int i = 0; i < 20000 && (self.read < 27 || channel_backlog_bytes(&self.sender)); i++)
            step(&self, 27, piece_bytes[seed % 3]);
        ck_assert_uint_eq(self.read, 27);
        ck_assert_uint_eq(self.skipped, 3);
        ck_assert_uint_eq(channel_backlog_bytes(&self.sender), 0);
    }
}
END_TEST

START_TEST(only_the_missing_piece_is_sent_again)
{
    uint8_t queue[400];
    channel_sender sender;
    channel_sender_init(&sender, queue, sizeof queue);
    ck_assert_ptr_null(channel_queue(&sender, 398));
    ck_assert_ptr_nonnull(channel_queue(&sender, 397));
    for (uint32_t i = 0; i < 4; i++)
        ck_assert_uint_eq(channel_take(&sender, 100, 0).offset, 100 * i);
    channel_acknowledge(&sender, (uint32_t[]){401}, 1, 50); /* More than was sent. */
    ck_assert_uint_eq(channel_backlog_bytes(&sender), 400);
    channel_acknowledge(&sender, (uint32_t[]){100, 100, 200}, 3, 50);
    ck_assert_uint_eq(channel_due_bytes(&sender, 100, 60), 0);
    channel_slice again = channel_take(&sender, 100, 200);
    ck_assert_uint_eq(again.offset, 100);
    ck_assert_uint_eq(again.bytes, 100);
    ck_assert_uint_eq(channel_due_bytes(&sender, 100, 200), 0);
}
END_TEST

SUITE(channel, strings_come_once_and_in_order_while_offsets_and_time_wrap,
      only_the_missing_piece_is_sent_again)
