#include "common/wire/arena.h"
#include "server/core/link/link.h"

#include <string.h>

/* Far more than a client needs, and enough for what piles up while the server stalls. */
#define MESSAGES_A_TICK 16

static void time_round_trip(const server *self, connection *client, uint32_t acked_tick,
                            uint32_t held_ms)
{
    uint32_t sample_ms_q4 =
        (self->tick - acked_tick) * (16000 / TICKS_PER_SECOND) +
        (uint32_t)fixed_clamp(wire_after(self->arrived_ms, self->tick_ms), 0, 1024) * 16;
    sample_ms_q4 -= held_ms < sample_ms_q4 / 16 ? held_ms * 16 : sample_ms_q4;
    /* An acknowledgement waits for the client's next message, so low samples are the truer. */
    int32_t error_ms_q4 = wire_after(sample_ms_q4, client->round_trip_ms_q4);
    client->round_trip_ms_q4 += (uint32_t)(error_ms_q4 / (error_ms_q4 < 0 ? 2 : 32));
    if (!client->acked_any)
        client->round_trip_ms_q4 = sample_ms_q4;
}

static void read_snapshot_ack(server *self, connection *client,
                              const Chicane__ClientMessage *message)
{
    uint32_t tick = wire_tick_near(message->snapshot, self->tick);
    if (wire_after(tick, self->tick) > 0 ||
        (client->acked_any && wire_after(tick, client->acked_tick) < 0))
        return;
    /* On a steady link every acknowledgement waits as long, so only those that say how long count.
     */
    if (!client->acked_any ||
        (tick != client->acked_tick && (message->has_snapshot_held_ms || !link_is_steady(client))))
        time_round_trip(self, client, tick, message->snapshot_held_ms);
    client->acked_any = true;
    client->acked_tick = tick;
    if (client->shown_room && wire_after(tick, client->shown_tick) >= 0)
        client->has_baseline = true;
    if (client->state_owed && client->state_sent && wire_after(tick, client->state_tick) >= 0)
        client->state_owed = client->late_owed = false;
    if (message->state_wanted && !client->state_owed)
        link_owe_state(client);
}

static void read_requests(server *self, connection *client, const Chicane__ClientMessage *message)
{
    channel_receive(&client->requests,
                    (channel_slice){message->stream.data, (uint32_t)message->stream.len,
                                    message->stream_offset});
    const uint8_t *request;
    uint32_t bytes;
    while (client->closing == CHICANE__CLOSING__CLOSING_NONE) {
        channel_reading reading = channel_read(&client->requests, &request, &bytes);
        if (reading == CHANNEL_EMPTY)
            break;
        if (reading == CHANNEL_SKIPPED || bytes > WIRE_REQUEST_BYTES)
            connection_close(self, client, CHICANE__CLOSING__CLOSING_PROTOCOL);
        else
            league_request(self->league, client->member, request, bytes);
    }
}

static bool read_message(server *self, connection *client, const uint8_t *plain, size_t plain_bytes,
                         bool in_order)
{
    uint64_t memory[256];
    arena pool;
    const Chicane__ClientMessage *message = chicane__client_message__unpack(
        arena_start(&pool, memory, sizeof memory), plain_bytes, plain);
    if (!message)
        return false;
    if (message->has_closing) {
        connection_end(self, client,
                       message->closing == CHICANE__CLOSING__CLOSING_LEFT
                           ? CHICANE__CLOSING__CLOSING_LEFT
                           : CHICANE__CLOSING__CLOSING_PROTOCOL);
        return true;
    }
    if (message->n_received > 0) {
        channel_acknowledge(&client->events, message->received, message->n_received, self->now_ms);
        send_trim_queue(self, client);
    }
    if (message->has_snapshot && in_order)
        read_snapshot_ack(self, client, message);
    client->knows_brief |= message->knows_brief != 0;
    if (message->has_stream)
        read_requests(self, client, message);
    if (!message->has_controls || client->seat == LEAGUE_NO_SEAT)
        return true;
    if (in_order)
        client->controls_ms = self->arrived_ms;
    return intake_add(&client->controls, broadcast_room_tick(client->room) + 1,
                      wire_tick_near(message->tick, self->tick), message->controls.data,
                      message->controls.len, in_order);
}

/* The key proves who wrote a datagram, not where they are. Until the cookie comes back from the
 * new address, all that goes there is this, which is shorter than what came. */
static void probe(server *self, const connection *client, const server_peer *from)
{
    datagram_probe question = {.kind = DATAGRAM_PROBE};
    peer_cookie(self, from, (const uint8_t *)&client->id, sizeof client->id, question.cookie);
    send_plain(self, from, &question, sizeof question);
}

connection *receive_addressee(const server *self, const uint8_t *datagram, size_t bytes)
{
    if (bytes < SEAL_CLIENT_HEADER_BYTES + NOISE_TAG_BYTES || !(datagram[0] & SEAL_BIT))
        return NULL;
    uint32_t id;
    memcpy(&id, datagram + SEAL_SERVER_HEADER_BYTES, sizeof id);
    const link_slot *slot = &self->slots[id % LINK_SLOTS];
    return slot->id == id ? slot->client : NULL;
}

bool receive_sealed(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from)
{
    connection *client = receive_addressee(self, datagram, bytes);
    if (!client)
        return false;
    uint8_t plain[WIRE_MESSAGE_BYTES];
    size_t plain_bytes = bytes - SEAL_CLIENT_HEADER_BYTES - NOISE_TAG_BYTES;
    uint64_t next_counter = client->opener.counter + 1;
    seal_opening opening =
        seal_open(&client->opener, datagram, bytes, SEAL_CLIENT_HEADER_BYTES, plain);
    if (opening == SEAL_REJECTED)
        return false;

    client->opened_count++;
    if (client->opener.counter != next_counter)
        link_doubt(client, LINK_LONG_DOUBT);
    else if (client->doubted_datagrams > 0)
        client->doubted_datagrams--;
    if (client->heard_tick != self->tick)
        client->heard_in_tick = 0;
    client->heard_tick = self->tick;
    if (client->heard_in_tick == MESSAGES_A_TICK) {
        self->counted.rate_limited++;
        return true;
    }
    client->heard_in_tick++;

    bool moved = memcmp(from, &client->peer, sizeof *from) != 0;
    if (datagram[0] & SEAL_MOVE_BIT) {
        if (moved && plain_bytes == DATAGRAM_COOKIE_BYTES &&
            peer_has_cookie(self, from, (const uint8_t *)&client->id, sizeof client->id, plain))
            connection_move(self, client, from);
        return true;
    }
    if (moved && opening == SEAL_NEWEST)
        probe(self, client, from);
    return read_message(self, client, plain, plain_bytes, opening == SEAL_NEWEST);
}
