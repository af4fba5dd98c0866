/* One WebRTC data channel, with no socket in it: SCTP inside DTLS, once STUN has found a path. */
#ifndef SERVER_GATEWAY_DATA_CHANNEL_H
#define SERVER_GATEWAY_DATA_CHANNEL_H

#include "server/gateway/dtls.h"

typedef struct data_channel data_channel;

/* The associations must have been started. */
data_channel *data_channel_create(const dtls_identity *identity, layer_hooks hooks);
void data_channel_destroy(data_channel *self);

/* These two return false once the channel has ended. */
bool data_channel_receive(data_channel *self, const uint8_t *packet, size_t bytes);
/* Call it several times a second. */
bool data_channel_tend(data_channel *self);

void data_channel_send(data_channel *self, const uint8_t *datagram, size_t bytes);

#endif
