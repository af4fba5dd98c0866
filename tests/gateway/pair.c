#include "tests/gateway/pair.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "common/wire/wire.h"
#include "tests/support/require.h"

static void queue_packet(void *context, const uint8_t *packet, size_t bytes)
{
    pair_end *end = context;
    require(bytes <= LAYER_PACKET_BYTES, "a packet that fits");
    if (end->packet_count == PAIR_PACKETS)
        return;
    memcpy(end->packets[end->packet_count].data, packet, bytes);
    end->packets[end->packet_count++].bytes = bytes;
}

static void count_message(void *context, const uint8_t *message, size_t bytes)
{
    (void)message;
    pair_end *end = context;
    require(bytes > 0 && bytes <= WIRE_DATAGRAM_BYTES, "a message that is one datagram");
    end->message_count++;
    end->last_message_bytes = bytes;
}

channel_pair *pair_open(void)
{
    static dtls_identity *identity;
    if (!identity) {
        require(sodium_init() >= 0 && (identity = dtls_identity_create()), "a certificate");
        associations_start();
    }
    channel_pair *self = calloc(1, sizeof *self);
    require(self, "memory for a pair");
    self->server = data_channel_create(
        identity, (layer_hooks){&self->server_end, queue_packet, count_message});
    test_peer_open(&self->browser, (layer_hooks){&self->browser_end, queue_packet, count_message});
    return self;
}

void pair_close(channel_pair *self)
{
    data_channel_destroy(self->server);
    test_peer_close(&self->browser);
    free(self);
}

bool pair_carry(channel_pair *self)
{
    pair_end *up = &self->browser_end, *down = &self->server_end;
    bool any = up->packet_count + down->packet_count > 0;
    for (size_t i = 0; i < down->packet_count; i++)
        test_peer_receive(&self->browser, down->packets[i].data, down->packets[i].bytes);
    down->packet_count = 0;
    for (size_t i = 0; i < up->packet_count && !self->has_ended; i++)
        self->has_ended =
            !data_channel_receive(self->server, up->packets[i].data, up->packets[i].bytes);
    up->packet_count = 0;
    return any;
}

void pair_settle(channel_pair *self)
{
    for (int rounds = 0; pair_carry(self); rounds++)
        require(rounds < 100, "an end to the exchange");
}
