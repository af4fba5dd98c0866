/* The server's end of DTLS 1.2, which WebRTC demands. The datagrams inside are sealed already, so
 * the browser's certificate is not asked for. */
#ifndef SERVER_GATEWAY_DTLS_H
#define SERVER_GATEWAY_DTLS_H

#include "server/gateway/layer.h"

/* A self-signed certificate, which lasts as long as the process and serves every session. */
typedef struct dtls_identity dtls_identity;
typedef struct dtls dtls;

dtls_identity *dtls_identity_create(void);
void dtls_identity_destroy(dtls_identity *identity);
/* The certificate's SHA-256, in hexadecimal. */
const char *dtls_fingerprint(const dtls_identity *identity);

/* A session belongs to one remote address, which must return a cookie before any work is done. */
dtls *dtls_create(const dtls_identity *identity, layer_hooks hooks);
void dtls_destroy(dtls *self);

/* These two return false once the session has ended. */
bool dtls_receive(dtls *self, const uint8_t *packet, size_t bytes);
/* Repeats the handshake's last flight, if that is due. */
bool dtls_tend(dtls *self);

bool dtls_is_open(const dtls *self);
void dtls_send(dtls *self, const uint8_t *data, size_t bytes);

#endif
