#include "server/core/link/link.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT_TICKS (WIRE_TIMEOUT_MS * TICKS_PER_SECOND / 1000)
#define SPARE_CLIENTS 64
#define MOST_BEING_ADVISED 256
/* Outside a room, snapshots carry only the time. */
#define CLOCK_TICKS 15
#define LAST_EVENTS_TICKS (2 * TICKS_PER_SECOND)
#define FAREWELLS 5
#define FAREWELL_TICKS 4
/* Over all clients, so that downloads cannot make a tick late. */
#define PIECES_A_TICK 128
#define PIECES_A_CLIENT 4

static bool address_is_full(const server *self, const server_peer *peer, uint32_t most_clients)
{
    if (peer_is_local(peer))
        return false;
    uint32_t count = 0, source = peer_source(self, peer);
    for (uint32_t slot = 0; slot < self->slots_used; slot++)
        count += self->slots[slot].source == source && self->slots[slot].client;
    return count >= most_clients;
}

/* A driver who comes back finds the old connection still counted, so has higher limits. */
static Chicane__Closing judge(const server *self, const server_peer *peer, const uint8_t *key)
{
    bool expected = league_expects(self->league, key);
    if (self->counted.clients >= self->settings->max_clients + (expected ? SPARE_CLIENTS : 0) ||
        self->connections == LINK_SLOTS)
        return CHICANE__CLOSING__CLOSING_FULL;
    if (self->busy && !expected)
        return CHICANE__CLOSING__CLOSING_BUSY;
    if (address_is_full(self, peer, self->settings->max_per_address * (expected ? 2 : 1)))
        return CHICANE__CLOSING__CLOSING_ADDRESS_FULL;
    return CHICANE__CLOSING__CLOSING_NONE;
}

/* A verdict has no words, so one who could go elsewhere is let in just to be told where. */
static bool may_advise(const server *self, Chicane__Closing closing)
{
    return (closing == CHICANE__CLOSING__CLOSING_FULL ||
            closing == CHICANE__CLOSING__CLOSING_BUSY) &&
           self->connections - self->counted.clients < MOST_BEING_ADVISED &&
           self->connections < LINK_SLOTS && league_has_alternative(self->league);
}

static void take_slot(server *self, connection *client)
{
    uint32_t slot = 0;
    while (self->slots[slot].client)
        slot++;
    if (slot >= self->slots_used)
        self->slots_used = slot + 1;
    uint8_t random[NOISE_KEY_BYTES];
    noise_draw_secret(self->seed, random);
    client->id = (uint32_t)random[0] << 24 | (uint32_t)random[1] << 16 | slot;
    self->slots[slot] = (link_slot){client, client->id, peer_source(self, &client->peer)};
    self->connections++;
    self->counted.clients++;
}

Chicane__Closing connection_open(server *self, const server_peer *peer, const uint8_t *key,
                                 const seal_sender *sealer, const seal_receiver *opener,
                                 uint32_t *id)
{
    Chicane__Closing closing = judge(self, peer, key);
    if (closing != CHICANE__CLOSING__CLOSING_NONE && !may_advise(self, closing))
        return closing;
    connection *client = calloc(1, sizeof *client);
    if (!client)
        return CHICANE__CLOSING__CLOSING_FULL;
    client->peer = *peer;
    client->sealer = *sealer;
    client->opener = *opener;
    client->seat = LEAGUE_NO_SEAT;
    client->heard_tick = self->tick;
    link_doubt(client, LINK_BRIEF_DOUBT);
    client->sent_tick = client->credit_tick = self->tick - CLOCK_TICKS;
    channel_sender_init(&client->events, client->small_queue, sizeof client->small_queue);
    channel_receiver_init(&client->requests, client->request_buffer, sizeof client->request_buffer);
    send_set_pace(client, 0, 0);
    take_slot(self, client);
    connection_tend(self, client);
    client->member = league_connect(self->league, client, key);
    if (!client->member)
        connection_close(self, client, CHICANE__CLOSING__CLOSING_FULL);
    else if (closing != CHICANE__CLOSING__CLOSING_NONE)
        league_turn_away(self->league, client->member,
                         closing == CHICANE__CLOSING__CLOSING_BUSY ? SERVER_BUSY : SERVER_FULL);
    self->counted.refusals += closing != CHICANE__CLOSING__CLOSING_NONE;
    *id = client->id;
    return CHICANE__CLOSING__CLOSING_NONE;
}

void connection_move(server *self, connection *client, const server_peer *to)
{
    link_slot *slot = &self->slots[client->id % LINK_SLOTS];
    uint32_t source = peer_source(self, to);
    if (!door_allows_move(self, source)) {
        self->counted.rate_limited++;
        return;
    }
    if (source != slot->source && address_is_full(self, to, self->settings->max_per_address))
        connection_close(self, client, CHICANE__CLOSING__CLOSING_ADDRESS_FULL);
    slot->source = source;
    client->peer = *to;
    self->counted.address_changes++;
    if (client->closing == CHICANE__CLOSING__CLOSING_NONE)
        league_moved(self->league, client->member);
}

void connection_tend(server *self, connection *client)
{
    if (!client->tended)
        TAILQ_INSERT_TAIL(&self->tended, client, in_tended);
    client->tended = true;
}

static void stop_tending(server *self, connection *client)
{
    if (client->tended)
        TAILQ_REMOVE(&self->tended, client, in_tended);
    client->tended = false;
}

void connection_close(server *self, connection *client, Chicane__Closing closing)
{
    if (client->closing != CHICANE__CLOSING__CLOSING_NONE)
        return;
    client->closing = closing;
    client->closing_tick = self->tick;
    self->counted.clients--;
    connection_tend(self, client);
}

static void leave_league(server *self, connection *client)
{
    broadcast_place(self, client, NULL, LEAGUE_NO_SEAT);
    league_member *member = client->member;
    client->member = NULL;
    if (!member)
        return;
    bool said_goodbye = client->closing == CHICANE__CLOSING__CLOSING_LEFT;
    if (!said_goodbye)
        peer_log(self, &client->peer, "disconnected", client->closing);
    league_disconnect(self->league, member, said_goodbye);
}

void connection_end(server *self, connection *client, Chicane__Closing closing)
{
    connection_close(self, client, closing);
    leave_league(self, client);
    stop_tending(self, client);
    send_drop_queue(self, client);
    self->slots[client->id % LINK_SLOTS] = (link_slot){0};
    self->connections--;
    while (self->slots_used > 0 && !self->slots[self->slots_used - 1].client)
        self->slots_used--;
    sodium_memzero(client, sizeof *client);
    free(client);
}

static void send_clock(server *self, connection *client)
{
    Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
    send_snapshot(self, client, &message);
}

/* A client stops listening when it hears the closing, so the event with the reason goes first. */
static uint32_t tend_closing(server *self, connection *client)
{
    leave_league(self, client);
    if (client->closing == CHICANE__CLOSING__CLOSING_REFUSED &&
        channel_backlog_bytes(&client->events) > 0 &&
        self->tick - client->closing_tick < LAST_EVENTS_TICKS)
        return send_pieces(self, client, PIECES_A_CLIENT);
    if (client->farewells > 0 && self->tick - client->sent_tick < FAREWELL_TICKS)
        return 0;
    send_closing(self, client);
    if (++client->farewells == FAREWELLS)
        connection_end(self, client, client->closing);
    return 1;
}

/* Returns how many datagrams it sent. */
static uint32_t tend(server *self, connection *client)
{
    if (client->closing != CHICANE__CLOSING__CLOSING_NONE)
        return tend_closing(self, client);
    uint32_t sent = 0;
    if (!client->room) {
        uint32_t waited_ticks = self->tick - client->sent_tick;
        bool owes_ack = client->requests.acks_owed > 0 && waited_ticks >= WIRE_SNAPSHOT_TICKS;
        if ((owes_ack || waited_ticks >= CLOCK_TICKS) && send_is_allowed(self, client)) {
            send_clock(self, client);
            sent++;
        }
    }
    if (channel_backlog_bytes(&client->events) > 0)
        sent += send_pieces(self, client, PIECES_A_CLIENT);
    else if (client->room)
        stop_tending(self, client);
    return sent;
}

/* Whoever is not reached in one tick is first in the next. */
static void tend_in_turn(server *self)
{
    uint32_t sent = 0;
    connection *last = TAILQ_LAST(&self->tended, connection_queue);
    for (bool done = !last; !done && sent < PIECES_A_TICK;) {
        connection *client = TAILQ_FIRST(&self->tended);
        done = client == last;
        stop_tending(self, client);
        connection_tend(self, client);
        sent += tend(self, client);
    }
}

static void measure_loss(connection *client)
{
    uint32_t sent = (uint32_t)client->opener.counter - client->loss_counter_mark;
    uint32_t came = client->opened_count - client->loss_count_mark;
    if (sent < 100)
        return;
    uint32_t lost_per_mille = came < sent ? (uint32_t)((sent - came) * 1000ULL / sent) : 0;
    client->loss_per_mille = client->loss_count_mark == 0
                                 ? lost_per_mille
                                 : (3 * client->loss_per_mille + lost_per_mille) / 4;
    client->loss_counter_mark += sent;
    client->loss_count_mark += came;
}

static void keep_up(server *self, connection *client)
{
    measure_loss(client);
    if (client->closing != CHICANE__CLOSING__CLOSING_NONE)
        return;
    if (self->tick - client->heard_tick >= TIMEOUT_TICKS) {
        self->counted.timeouts++;
        connection_close(self, client, CHICANE__CLOSING__CLOSING_TIMEOUT);
    }
}

void connections_tick(server *self)
{
    /* A sixtieth of the connections each tick. */
    self->upkeep_turn = (self->upkeep_turn + 1) % TICKS_PER_SECOND;
    for (uint32_t slot = self->upkeep_turn; slot < self->slots_used; slot += TICKS_PER_SECOND) {
        if (self->slots[slot].client)
            keep_up(self, self->slots[slot].client);
    }
    tend_in_turn(self);
}
