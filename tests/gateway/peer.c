#include "tests/gateway/peer.h"

#include <errno.h>
#include <gnutls/dtls.h>
#include <string.h>

static ssize_t write_packet(gnutls_transport_ptr_t context, const void *packet, size_t bytes)
{
    const layer_hooks *hooks = &((test_peer *)context)->hooks;
    hooks->transmit(hooks->context, packet, bytes);
    return (ssize_t)bytes;
}

static ssize_t read_packet(gnutls_transport_ptr_t context, void *packet, size_t room)
{
    test_peer *self = context;
    size_t bytes = self->packet_bytes;
    self->packet_bytes = 0;
    errno = EAGAIN;
    return bytes > 0 && bytes <= room && memcpy(packet, self->packet, bytes) ? (ssize_t)bytes : -1;
}

static int has_packet(gnutls_transport_ptr_t context, unsigned wait_ms)
{
    (void)wait_ms;
    return ((test_peer *)context)->packet_bytes != 0;
}

static void write_record(void *context, const uint8_t *chunks, size_t bytes)
{
    gnutls_record_send(((test_peer *)context)->session, chunks, bytes);
}

static void pass_message(void *context, const uint8_t *message, size_t bytes)
{
    const layer_hooks *hooks = &((test_peer *)context)->hooks;
    hooks->deliver(hooks->context, message, bytes);
}

void test_peer_open(test_peer *self, layer_hooks hooks)
{
    *self = (test_peer){.hooks = hooks};
    gnutls_certificate_allocate_credentials(&self->credentials);
    gnutls_init(&self->session, GNUTLS_CLIENT | GNUTLS_DATAGRAM | GNUTLS_NONBLOCK);
    gnutls_set_default_priority(self->session);
    gnutls_credentials_set(self->session, GNUTLS_CRD_CERTIFICATE, self->credentials);
    gnutls_dtls_set_mtu(self->session, LAYER_PACKET_BYTES);
    gnutls_transport_set_pull_timeout_function(self->session, has_packet);
    gnutls_transport_set_pull_function(self->session, read_packet);
    gnutls_transport_set_push_function(self->session, write_packet);
    gnutls_transport_set_ptr(self->session, self);
    gnutls_handshake(self->session);
}

void test_peer_close(test_peer *self)
{
    association_destroy(self->messages);
    gnutls_deinit(self->session);
    gnutls_certificate_free_credentials(self->credentials);
    *self = (test_peer){0};
}

void test_peer_receive(test_peer *self, const uint8_t *packet, size_t bytes)
{
    self->packet = packet;
    self->packet_bytes = bytes;
    if (!self->messages) {
        if (gnutls_handshake(self->session) == 0)
            self->messages = association_create((layer_hooks){self, write_record, pass_message});
        return;
    }
    uint8_t chunks[LAYER_PACKET_BYTES];
    for (ssize_t size; (size = gnutls_record_recv(self->session, chunks, sizeof chunks)) > 0;)
        association_receive(self->messages, chunks, (size_t)size);
}
