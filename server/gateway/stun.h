/* The one STUN exchange (RFC 8489) that an ICE-lite server takes part in: a browser asks whether a
 * path works, proving that it knows the offer's password, and is told that it does. */
#ifndef SERVER_GATEWAY_STUN_H
#define SERVER_GATEWAY_STUN_H

#include "server/core/server.h"

enum { STUN_MOST_BYTES = 548, STUN_ANSWER_BYTES = 76 };

/* It points into the packet. */
typedef struct {
    const uint8_t *packet;
    const char *user; /* The part of USERNAME before its colon, which the server chose. */
    size_t user_bytes;
    size_t signed_bytes; /* Where MESSAGE-INTEGRITY begins. */
} stun_request;

/* False unless it is a binding request with a user and a signature. It does no costly work. */
bool stun_read(const uint8_t *packet, size_t bytes, stun_request *request);
bool stun_is_signed(const stun_request *request, const char *password);
/* Returns the answer's size. */
size_t stun_answer(const stun_request *request, const server_peer *from, const char *password,
                   uint8_t answer[STUN_ANSWER_BYTES]);

#endif
