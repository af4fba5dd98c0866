/* A browser's end of a data channel, with no socket in it. Its DTLS is from another library than
 * the server's. The associations must be started. */
#ifndef TESTS_GATEWAY_PEER_H
#define TESTS_GATEWAY_PEER_H

#include <gnutls/gnutls.h>

#include "server/gateway/association.h"

typedef struct {
    layer_hooks hooks;
    gnutls_certificate_credentials_t credentials;
    gnutls_session_t session;
    association *messages; /* NULL until DTLS is open. */
    const uint8_t *packet;
    size_t packet_bytes;
} test_peer;

/* It sends its hello at once. */
void test_peer_open(test_peer *self, layer_hooks hooks);
void test_peer_close(test_peer *self);
/* With no bytes, it repeats what is due. */
void test_peer_receive(test_peer *self, const uint8_t *packet, size_t bytes);

#endif
