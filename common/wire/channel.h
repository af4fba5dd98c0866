/* The reliable channel: byte strings delivered once and in order, over messages that may be lost,
 * repeated or reordered. Each direction is one stream of length-prefixed strings, sent in pieces
 * that are acknowledged selectively. Times are in milliseconds and may wrap. */
#ifndef COMMON_WIRE_CHANNEL_H
#define COMMON_WIRE_CHANNEL_H

#include "common/wire/wire.h"

#define CHANNEL_PREFIX_BYTES 3
#define CHANNEL_PIECES 32
#define CHANNEL_WINDOW_BYTES 16384
#define CHANNEL_RUNS 8
#define CHANNEL_ACK_REPEATS 2
#define CHANNEL_ACK_VALUES (1 + 2 * CHANNEL_RUNS)

typedef struct {
    uint32_t end_offset;
    uint32_t sent_ms;
    uint8_t sends;
    bool arrived;
} channel_piece;

typedef struct {
    uint32_t acked_offset, sent_offset, queued_offset;
    uint32_t buffer_offset; /* Of buffer[0]. */
    uint8_t *buffer;
    uint32_t buffer_bytes;
    uint32_t round_trip_ms, variation_ms; /* Zero until measured. */
    uint32_t piece_count;
    channel_piece pieces[CHANNEL_PIECES]; /* From acked_offset to sent_offset. */
} channel_sender;

typedef struct {
    uint32_t start_offset, end_offset;
} channel_run;

typedef struct {
    uint8_t acks_owed;
    uint8_t run_count;
    uint32_t buffer_offset, read_offset, whole_offset;
    uint32_t skip_bytes;
    uint8_t *buffer;
    uint32_t buffer_bytes;
    channel_run runs[CHANNEL_RUNS]; /* What has arrived beyond whole_offset, in order. */
} channel_receiver;

typedef struct {
    const uint8_t *data;
    uint32_t bytes;
    uint32_t offset;
} channel_slice;

/* `buffer` holds everything queued and not yet acknowledged. */
void channel_sender_init(channel_sender *sender, uint8_t *buffer, uint32_t buffer_bytes);

static inline uint32_t channel_backlog_bytes(const channel_sender *sender)
{
    return sender->queued_offset - sender->acked_offset;
}

/* Copies the backlog to another buffer, which must be large enough, and goes on in that one. */
void channel_sender_move(channel_sender *sender, uint8_t *buffer, uint32_t buffer_bytes);

/* Queues a string and returns where to write it, or NULL if the buffer has no room for it. */
uint8_t *channel_queue(channel_sender *sender, uint32_t bytes);

/* The size of what channel_take would give now. */
uint32_t channel_due_bytes(const channel_sender *sender, uint32_t piece_bytes, uint32_t now_ms);

/* The next piece for a message's `stream`: an overdue one, or else up to `piece_bytes` of new data.
 * It is empty if there is neither. */
channel_slice channel_take(channel_sender *sender, uint32_t piece_bytes, uint32_t now_ms);

/* Takes a message's `received`. Claims to what was never sent are ignored. */
void channel_acknowledge(channel_sender *sender, const uint32_t *received, size_t count,
                         uint32_t now_ms);

/* `buffer` should hold the longest string wanted and its prefix. */
void channel_receiver_init(channel_receiver *receiver, uint8_t *buffer, uint32_t buffer_bytes);

/* Takes a message's `stream`. Follow it with channel_read until that gives CHANNEL_EMPTY. */
void channel_receive(channel_receiver *receiver, channel_slice slice);

typedef enum {
    CHANNEL_EMPTY,
    CHANNEL_STRING,  /* It lasts until the next channel_receive. */
    CHANNEL_SKIPPED, /* A string too long for the buffer is being passed over. */
} channel_reading;

channel_reading channel_read(channel_receiver *receiver, const uint8_t **data, uint32_t *bytes);

/* How far the string now arriving has come, for a progress bar. False between strings. */
bool channel_progress(const channel_receiver *receiver, uint32_t *have_bytes, uint32_t *all_bytes);

/* Fills `received` for the next message and returns its count, which is 0 when none is owed. */
size_t channel_ack(channel_receiver *receiver, uint32_t received[CHANNEL_ACK_VALUES]);

#endif
