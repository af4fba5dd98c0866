#include "common/wire/brief.h"
#include "server/core/link/link.h"

#include <stdlib.h>
#include <string.h>

#define SNAPSHOTS_PER_S (TICKS_PER_SECOND / WIRE_SNAPSHOT_TICKS)
#define LEAST_BYTES_PER_S 500
#define DEFAULT_BYTES_PER_S 64000
#define MOST_BYTES_PER_S 256000
/* A piece takes a fiftieth of a second of the budget: slow links lose long messages most. */
#define PIECES_PER_S 50
#define LEAST_PIECE_BYTES 64
#define MOST_PIECE_BYTES 1080
#define ANSWER_PIECES 8
/* The most that all fields but `stream`, `cars` and `state` can take, with those three's tags. */
#define FIELDS_BYTES 96
#define SEALING_BYTES (SEAL_SERVER_HEADER_BYTES + NOISE_TAG_BYTES)

#define MOST_QUEUE_BYTES (2 * WIRE_EVENT_BYTES)
/* Once all queues together hold this much, none grows beyond what a course needs. */
#define ALL_QUEUES_BYTES (64 << 20)
#define COURSE_QUEUE_BYTES 32768

_Static_assert(MOST_PIECE_BYTES + FIELDS_BYTES <= WIRE_MESSAGE_BYTES, "a piece fits by itself");

static void send_buffer(server *self, const server_peer *to, size_t bytes)
{
    self->counted.datagrams_out++;
    self->counted.bytes_out += bytes;
    self->hooks.send(self->hooks.context, to, bytes);
}

void send_plain(server *self, const server_peer *to, const void *datagram, size_t bytes)
{
    memcpy(self->hooks.buffer(self->hooks.context), datagram, bytes);
    send_buffer(self, to, bytes);
}

static uint32_t clamped(uint32_t value, uint32_t least, uint32_t most)
{
    if (value < least)
        return least;
    return value > most ? most : value;
}

void send_set_pace(connection *client, uint32_t snapshots_per_s, uint32_t bytes_per_s)
{
    snapshots_per_s =
        clamped(snapshots_per_s ? snapshots_per_s : SNAPSHOTS_PER_S, 1, SNAPSHOTS_PER_S);
    bytes_per_s = clamped(bytes_per_s ? bytes_per_s : DEFAULT_BYTES_PER_S, LEAST_BYTES_PER_S,
                          MOST_BYTES_PER_S);
    client->every_frames = (uint8_t)((SNAPSHOTS_PER_S + snapshots_per_s - 1) / snapshots_per_s);
    client->frames_to_wait = 0;
    client->tick_bytes_q8 = bytes_per_s * 256 / TICKS_PER_SECOND;
    client->piece_bytes = clamped(bytes_per_s / PIECES_PER_S, LEAST_PIECE_BYTES, MOST_PIECE_BYTES);
}

static void use_queue(server *self, connection *client, uint8_t *queue, uint32_t queue_bytes)
{
    uint8_t *old = client->events.buffer;
    uint32_t old_bytes = client->events.buffer_bytes;
    channel_sender_move(&client->events, queue, queue_bytes);
    if (queue != client->small_queue)
        self->large_queue_bytes += queue_bytes;
    if (old != client->small_queue) {
        self->large_queue_bytes -= old_bytes;
        free(old);
    }
}

static bool grow_queue(server *self, connection *client, size_t event_bytes)
{
    size_t needed_bytes =
        channel_backlog_bytes(&client->events) + CHANNEL_PREFIX_BYTES + event_bytes;
    if (needed_bytes >
        (self->large_queue_bytes < ALL_QUEUES_BYTES ? MOST_QUEUE_BYTES : COURSE_QUEUE_BYTES))
        return false;
    uint32_t queue_bytes = clamped((uint32_t)needed_bytes * 3 / 2, 0, MOST_QUEUE_BYTES);
    uint8_t *queue = malloc(queue_bytes);
    if (queue)
        use_queue(self, client, queue, queue_bytes);
    return queue != NULL;
}

void send_trim_queue(server *self, connection *client)
{
    if (client->events.buffer != client->small_queue &&
        channel_backlog_bytes(&client->events) <= sizeof client->small_queue / 2)
        use_queue(self, client, client->small_queue, sizeof client->small_queue);
}

void send_drop_queue(server *self, connection *client)
{
    client->events.queued_offset = client->events.acked_offset;
    send_trim_queue(self, client);
}

/* Short events wait for the next snapshot, which saves a datagram. */
static bool snapshot_will_do(const connection *client)
{
    return client->room && client->every_frames <= 2 &&
           channel_backlog_bytes(&client->events) <= client->piece_bytes / 2;
}

void send_event(server *self, connection *client, const uint8_t *event, size_t event_bytes)
{
    uint8_t *place = NULL;
    if (event_bytes <= WIRE_EVENT_BYTES) {
        place = channel_queue(&client->events, (uint32_t)event_bytes);
        if (!place && grow_queue(self, client, event_bytes))
            place = channel_queue(&client->events, (uint32_t)event_bytes);
    }
    if (!place) {
        connection_close(self, client, CHICANE__CLOSING__CLOSING_BACKLOG);
        return;
    }
    memcpy(place, event, event_bytes);
    if (self->answering)
        send_pieces(self, client, ANSWER_PIECES);
    if (!snapshot_will_do(client))
        connection_tend(self, client);
}

bool send_is_allowed(const server *self, connection *client)
{
    uint32_t ticks = clamped(self->tick - client->credit_tick, 0, TICKS_PER_SECOND);
    /* On a slow link a burst would hold up snapshots. A fast one may save up for a whole board. */
    uint32_t most_bytes_q8 = client->tick_bytes_q8 * WIRE_SNAPSHOT_TICKS *
                             (client->piece_bytes == MOST_PIECE_BYTES ? 2 : 1);
    client->credit_tick = self->tick;
    client->credit_bytes_q8 = fixed_min(
        client->credit_bytes_q8 + (int32_t)(ticks * client->tick_bytes_q8), (int32_t)most_bytes_q8);
    return client->credit_bytes_q8 > 0;
}

static void send_message(server *self, connection *client, Chicane__ServerMessage *message)
{
    uint32_t received[CHANNEL_ACK_VALUES];
    if (client->requests.acks_owed > 0) {
        message->received = received;
        message->n_received = channel_ack(&client->requests, received);
    }
    uint8_t *datagram = self->hooks.buffer(self->hooks.context);
    size_t bytes = chicane__server_message__pack(message, datagram + SEAL_SERVER_HEADER_BYTES);
    message->received = NULL;
    bytes = seal_close(&client->sealer, 0, datagram, SEAL_SERVER_HEADER_BYTES, bytes);
    client->credit_bytes_q8 -= (int32_t)bytes * 256;
    client->sent_tick = self->tick;
    send_buffer(self, &client->peer, bytes);
}

static bool add_piece(const server *self, connection *client, Chicane__ServerMessage *message)
{
    uint32_t due_bytes = channel_due_bytes(&client->events, client->piece_bytes, self->now_ms);
    if (due_bytes == 0 || due_bytes + message->cars.len + message->sparse_cars.len +
                                  message->state.len + FIELDS_BYTES >
                              WIRE_MESSAGE_BYTES)
        return false;
    channel_slice piece = channel_take(&client->events, client->piece_bytes, self->now_ms);
    message->has_stream = message->has_stream_offset = true;
    message->stream = (ProtobufCBinaryData){piece.bytes, (uint8_t *)piece.data};
    message->stream_offset = piece.offset;
    return true;
}

void send_snapshot(server *self, connection *client, Chicane__ServerMessage *message)
{
    message->has_tick = true;
    message->tick = self->tick & WIRE_SHORT_MASK;
    message->has_tick_high =
        !client->acked_any || self->tick - client->acked_tick > WIRE_SHORT_MASK / 4;
    message->tick_high = self->tick >> WIRE_SHORT_BITS;
    if (channel_backlog_bytes(&client->events) > 0 && !add_piece(self, client, message) &&
        !snapshot_will_do(client))
        connection_tend(self, client);
    brief_fold(message);
    send_message(self, client, message);
}

uint32_t send_pieces(server *self, connection *client, uint32_t most)
{
    /* In a room, overdrawing by more than the budget makes up would cost the next snapshot. */
    int32_t piece_bytes_q8 = (int32_t)(client->piece_bytes + SEALING_BYTES) * 256;
    int32_t reserve_bytes_q8 =
        client->room ? fixed_min(piece_bytes_q8, (int32_t)client->tick_bytes_q8 * 2) : 0;
    uint32_t sent = 0;
    for (; sent < most; sent++) {
        Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
        if (!send_is_allowed(self, client) || client->credit_bytes_q8 < reserve_bytes_q8 ||
            !add_piece(self, client, &message))
            break;
        send_message(self, client, &message);
    }
    return sent;
}

void send_closing(server *self, connection *client)
{
    Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
    message.has_closing = true;
    message.closing = client->closing;
    send_message(self, client, &message);
}
