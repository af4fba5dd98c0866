#include "server/gateway/data_channel.h"

#include <stdlib.h>

#include "server/gateway/association.h"

struct data_channel {
    layer_hooks hooks;
    dtls *secured;
    association *messages; /* NULL until DTLS is open. */
    bool ended;
};

static void transmit_packet(void *context, const uint8_t *packet, size_t bytes)
{
    data_channel *self = context;
    self->hooks.transmit(self->hooks.context, packet, bytes);
}

static void encrypt_chunks(void *context, const uint8_t *chunks, size_t bytes)
{
    dtls_send(((data_channel *)context)->secured, chunks, bytes);
}

static void read_chunks(void *context, const uint8_t *chunks, size_t bytes)
{
    data_channel *self = context;
    if (self->messages && !self->ended)
        self->ended = !association_receive(self->messages, chunks, bytes);
}

static void deliver_datagram(void *context, const uint8_t *datagram, size_t bytes)
{
    data_channel *self = context;
    self->hooks.deliver(self->hooks.context, datagram, bytes);
}

data_channel *data_channel_create(const dtls_identity *identity, layer_hooks hooks)
{
    data_channel *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->hooks = hooks;
    self->secured = dtls_create(identity, (layer_hooks){self, transmit_packet, read_chunks});
    if (self->secured)
        return self;
    free(self);
    return NULL;
}

void data_channel_destroy(data_channel *self)
{
    if (!self)
        return;
    association_destroy(self->messages);
    dtls_destroy(self->secured);
    free(self);
}

bool data_channel_receive(data_channel *self, const uint8_t *packet, size_t bytes)
{
    if (!dtls_receive(self->secured, packet, bytes) || self->ended)
        return false;
    if (self->messages || !dtls_is_open(self->secured))
        return true;
    self->messages = association_create((layer_hooks){self, encrypt_chunks, deliver_datagram});
    return self->messages != NULL;
}

bool data_channel_tend(data_channel *self)
{
    return dtls_tend(self->secured);
}

void data_channel_send(data_channel *self, const uint8_t *datagram, size_t bytes)
{
    if (self->messages)
        association_send(self->messages, datagram, bytes);
}
