#include "common/wire/channel.h"

#include "common/math/fixed.h"

#include <string.h>

#define FIRST_PATIENCE_MS 400
#define LEAST_SLACK_MS 70 /* An acknowledgement waits for a message that is going anyway. */
#define MOST_PATIENCE_MS 1500

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

void channel_sender_init(channel_sender *sender, uint8_t *buffer, uint32_t buffer_bytes)
{
    memset(sender, 0, sizeof *sender);
    sender->buffer = buffer;
    sender->buffer_bytes = buffer_bytes;
}

static uint8_t *queued_at(const channel_sender *sender, uint32_t offset)
{
    return sender->buffer + (offset - sender->buffer_offset);
}

void channel_sender_move(channel_sender *sender, uint8_t *buffer, uint32_t buffer_bytes)
{
    memmove(buffer, queued_at(sender, sender->acked_offset), channel_backlog_bytes(sender));
    sender->buffer = buffer;
    sender->buffer_bytes = buffer_bytes;
    sender->buffer_offset = sender->acked_offset;
}

uint8_t *channel_queue(channel_sender *sender, uint32_t bytes)
{
    uint32_t needed_bytes = CHANNEL_PREFIX_BYTES + bytes;
    if (bytes > WIRE_EVENT_BYTES ||
        needed_bytes > sender->buffer_bytes - channel_backlog_bytes(sender))
        return NULL;
    if (needed_bytes > sender->buffer_bytes - (sender->queued_offset - sender->buffer_offset))
        channel_sender_move(sender, sender->buffer, sender->buffer_bytes);
    uint8_t *prefix = queued_at(sender, sender->queued_offset);
    prefix[0] = (uint8_t)(bytes >> 16);
    prefix[1] = (uint8_t)(bytes >> 8);
    prefix[2] = (uint8_t)bytes;
    sender->queued_offset += needed_bytes;
    return prefix + CHANNEL_PREFIX_BYTES;
}

static uint32_t piece_start(const channel_sender *sender, uint32_t index)
{
    return index == 0 ? sender->acked_offset : sender->pieces[index - 1].end_offset;
}

/* Racing links lose packets without being congested, so only a third loss slows the repeats. */
static bool is_overdue(const channel_sender *sender, const channel_piece *piece, uint32_t now_ms)
{
    uint32_t patience_ms = FIRST_PATIENCE_MS;
    if (sender->round_trip_ms != 0)
        patience_ms = sender->round_trip_ms + LEAST_SLACK_MS + 2 * sender->variation_ms;
    if (piece->sends > 3)
        patience_ms *= 2;
    return !piece->arrived && now_ms - piece->sent_ms >= least(patience_ms, MOST_PATIENCE_MS);
}

/* The piece to send next is one in flight, or the new one that would follow them. */
static uint32_t find_due(const channel_sender *sender, uint32_t piece_bytes, uint32_t now_ms,
                         uint32_t *index)
{
    for (*index = 0; *index < sender->piece_count; ++*index) {
        if (is_overdue(sender, &sender->pieces[*index], now_ms))
            return sender->pieces[*index].end_offset - piece_start(sender, *index);
    }
    if (sender->piece_count == CHANNEL_PIECES ||
        sender->sent_offset - sender->acked_offset >= CHANNEL_WINDOW_BYTES)
        return 0;
    return least(sender->queued_offset - sender->sent_offset, piece_bytes);
}

uint32_t channel_due_bytes(const channel_sender *sender, uint32_t piece_bytes, uint32_t now_ms)
{
    uint32_t index;
    return find_due(sender, piece_bytes, now_ms, &index);
}

channel_slice channel_take(channel_sender *sender, uint32_t piece_bytes, uint32_t now_ms)
{
    uint32_t index;
    uint32_t bytes = find_due(sender, piece_bytes, now_ms, &index);
    if (bytes == 0)
        return (channel_slice){0};
    channel_piece *piece = &sender->pieces[index];
    if (index == sender->piece_count) {
        sender->piece_count++;
        sender->sent_offset += bytes;
        *piece = (channel_piece){.end_offset = sender->sent_offset};
    }
    piece->sent_ms = now_ms;
    if (piece->sends < UINT8_MAX)
        piece->sends++;
    uint32_t offset = piece_start(sender, index);
    return (channel_slice){queued_at(sender, offset), bytes, offset};
}

static void time_round_trip(channel_sender *sender, uint32_t sample_ms)
{
    sample_ms = least(sample_ms, MOST_PATIENCE_MS) + 1;
    if (sender->round_trip_ms == 0) {
        sender->round_trip_ms = sample_ms;
        sender->variation_ms = sample_ms / 4;
        return;
    }
    uint32_t error_ms = fixed_magnitude(wire_after(sample_ms, sender->round_trip_ms));
    sender->variation_ms = (3 * sender->variation_ms + error_ms) / 4;
    sender->round_trip_ms = (3 * sender->round_trip_ms + sample_ms + 2) / 4;
}

static void mark_arrived(channel_sender *sender, channel_run run, uint32_t now_ms)
{
    for (uint32_t i = 0; i < sender->piece_count; i++) {
        channel_piece *piece = &sender->pieces[i];
        if (piece->arrived || wire_after(piece_start(sender, i), run.start_offset) < 0 ||
            wire_after(piece->end_offset, run.end_offset) > 0)
            continue;
        piece->arrived = true;
        if (piece->sends == 1) /* Otherwise there is no telling which copy arrived. */
            time_round_trip(sender, now_ms - piece->sent_ms);
    }
}

void channel_acknowledge(channel_sender *sender, const uint32_t *received, size_t count,
                         uint32_t now_ms)
{
    if (count == 0 || count > CHANNEL_ACK_VALUES ||
        received[0] - sender->acked_offset > sender->sent_offset - sender->acked_offset)
        return;
    channel_run run = {sender->acked_offset, received[0]};
    mark_arrived(sender, run, now_ms);
    for (size_t i = 1; i + 1 < count; i += 2) {
        run.start_offset = run.end_offset + received[i];
        run.end_offset = run.start_offset + received[i + 1];
        if (wire_after(run.end_offset, sender->sent_offset) > 0)
            break;
        mark_arrived(sender, run, now_ms);
    }

    sender->acked_offset = received[0];
    uint32_t done = 0;
    while (done < sender->piece_count &&
           wire_after(sender->pieces[done].end_offset, sender->acked_offset) <= 0)
        done++;
    sender->piece_count -= done;
    memmove(sender->pieces, sender->pieces + done, sender->piece_count * sizeof *sender->pieces);
    if (channel_backlog_bytes(sender) == 0)
        sender->buffer_offset = sender->acked_offset;
}

void channel_receiver_init(channel_receiver *receiver, uint8_t *buffer, uint32_t buffer_bytes)
{
    memset(receiver, 0, sizeof *receiver);
    receiver->buffer = buffer;
    receiver->buffer_bytes = buffer_bytes;
}

static uint8_t *received_at(const channel_receiver *receiver, uint32_t offset)
{
    return receiver->buffer + (offset - receiver->buffer_offset);
}

static void drop_what_was_read(channel_receiver *receiver)
{
    if (receiver->read_offset == receiver->buffer_offset)
        return;
    uint32_t end_offset = receiver->run_count == 0
                              ? receiver->whole_offset
                              : receiver->runs[receiver->run_count - 1].end_offset;
    memmove(receiver->buffer, received_at(receiver, receiver->read_offset),
            end_offset - receiver->read_offset);
    receiver->buffer_offset = receiver->read_offset;
}

/* Merges it with the runs that it touches. One run too many is forgotten, and so comes again. */
static void add_run(channel_receiver *receiver, channel_run added)
{
    channel_run *runs = receiver->runs;
    uint32_t first = 0;
    while (first < receiver->run_count &&
           wire_after(runs[first].end_offset, added.start_offset) < 0)
        first++;
    uint32_t past = first;
    for (; past < receiver->run_count && wire_after(runs[past].start_offset, added.end_offset) <= 0;
         past++) {
        if (wire_after(runs[past].start_offset, added.start_offset) < 0)
            added.start_offset = runs[past].start_offset;
        if (wire_after(runs[past].end_offset, added.end_offset) > 0)
            added.end_offset = runs[past].end_offset;
    }
    uint32_t kept = added.start_offset == receiver->whole_offset ? 0 : 1;
    uint32_t count = receiver->run_count - (past - first) + kept;
    if (count > CHANNEL_RUNS)
        return;
    memmove(runs + first + kept, runs + past, (receiver->run_count - past) * sizeof *runs);
    receiver->run_count = (uint8_t)count;
    if (kept)
        runs[first] = added;
    else
        receiver->whole_offset = added.end_offset;
}

void channel_receive(channel_receiver *receiver, channel_slice slice)
{
    if (slice.bytes == 0)
        return;
    receiver->acks_owed = CHANNEL_ACK_REPEATS;
    drop_what_was_read(receiver);

    uint32_t known_bytes = receiver->whole_offset - slice.offset;
    if (known_bytes < slice.bytes) {
        slice = (channel_slice){slice.data + known_bytes, slice.bytes - known_bytes,
                                receiver->whole_offset};
    }
    uint32_t place = slice.offset - receiver->buffer_offset;
    if (place >= receiver->buffer_bytes || wire_after(slice.offset, receiver->whole_offset) < 0)
        return;
    uint32_t bytes = least(slice.bytes, receiver->buffer_bytes - place);
    memcpy(receiver->buffer + place, slice.data, bytes);
    add_run(receiver, (channel_run){slice.offset, slice.offset + bytes});
}

bool channel_progress(const channel_receiver *receiver, uint32_t *have_bytes, uint32_t *all_bytes)
{
    uint32_t unread_bytes = receiver->whole_offset - receiver->read_offset;
    if (receiver->skip_bytes != 0 || unread_bytes < CHANNEL_PREFIX_BYTES)
        return false;
    const uint8_t *prefix = received_at(receiver, receiver->read_offset);
    *all_bytes = (uint32_t)prefix[0] << 16 | (uint32_t)prefix[1] << 8 | prefix[2];
    *have_bytes = least(unread_bytes - CHANNEL_PREFIX_BYTES, *all_bytes);
    return true;
}

channel_reading channel_read(channel_receiver *receiver, const uint8_t **data, uint32_t *bytes)
{
    uint32_t skipped = least(receiver->skip_bytes, receiver->whole_offset - receiver->read_offset);
    receiver->read_offset += skipped;
    receiver->skip_bytes -= skipped;

    uint32_t have_bytes;
    if (!channel_progress(receiver, &have_bytes, bytes))
        return CHANNEL_EMPTY;
    if (CHANNEL_PREFIX_BYTES + *bytes > receiver->buffer_bytes) {
        receiver->skip_bytes = CHANNEL_PREFIX_BYTES + *bytes;
        return CHANNEL_SKIPPED;
    }
    if (have_bytes < *bytes)
        return CHANNEL_EMPTY;
    *data = received_at(receiver, receiver->read_offset) + CHANNEL_PREFIX_BYTES;
    receiver->read_offset += CHANNEL_PREFIX_BYTES + *bytes;
    return CHANNEL_STRING;
}

size_t channel_ack(channel_receiver *receiver, uint32_t received[CHANNEL_ACK_VALUES])
{
    if (receiver->acks_owed == 0)
        return 0;
    receiver->acks_owed--;
    size_t count = 0;
    uint32_t offset = received[count++] = receiver->whole_offset;
    for (uint32_t i = 0; i < receiver->run_count; i++) {
        const channel_run *run = &receiver->runs[i];
        received[count++] = run->start_offset - offset;
        received[count++] = run->end_offset - run->start_offset;
        offset = run->end_offset;
    }
    return count;
}
