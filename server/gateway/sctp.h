/* As much of SCTP (RFC 9260 and 3758) as one data channel needs: the end that is called, and one
 * stream whose messages are unordered and never repeated. With nothing to repeat it has no queues
 * or timeouts, and costs a small part of what a whole stack does. The link paces what is sent, as
 * on plain UDP. It must run inside DTLS, which it trusts to keep out damaged and forged packets. */
#ifndef SERVER_GATEWAY_SCTP_H
#define SERVER_GATEWAY_SCTP_H

#include "common/wire/wire.h"
#include "server/gateway/layer.h"

/* A TSN numbers a DATA chunk, and wraps. */
typedef struct {
    layer_hooks hooks;
    uint32_t own_tag, peer_tag; /* The second is 0 until the browser calls. */
    bool is_open;
    uint32_t sent_tsn, received_tsn;
    bool owes_ack, owes_skip;
    uint32_t tends_unacked, tends_unheard;
    uint32_t skip_tsn;      /* The browser is to stop waiting for those up to this. */
    uint32_t fragment_tsn;  /* Of the last part of the message that is being put together. */
    size_t fragments_bytes; /* 0 if there is none. */
    uint8_t fragments[WIRE_DATAGRAM_BYTES];
} sctp_callee;

/* `tag` is random, and not 0. */
void sctp_callee_init(sctp_callee *self, layer_hooks hooks, uint32_t tag);
/* False once it has ended, as a message of more than WIRE_DATAGRAM_BYTES ends it. */
bool sctp_callee_receive(sctp_callee *self, const uint8_t *packet, size_t bytes);
/* Call it about every 50 ms. */
void sctp_callee_tend(sctp_callee *self);
/* The message is dropped unless the association is open, and the browser has spoken lately. */
void sctp_callee_send(sctp_callee *self, const uint8_t *message, size_t bytes);

#endif
