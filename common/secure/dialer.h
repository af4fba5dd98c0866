/* A client's end of the secure transport: cookie, handshake, retries, sealing and changes of
 * address. The caller owns the socket and the clock, which counts milliseconds and may wrap.
 *
 *     dialer_start(...);
 *     for each datagram that arrives:  dialer_receive(), and pass on the message if it gave one
 *     after those, and every 50 ms:    send what dialer_poll() gives, if anything
 *     for each message to send:        send what dialer_seal() gives, if anything
 *
 * Once open, silence and goodbyes are for the layer that reads the messages. */
#ifndef COMMON_SECURE_DIALER_H
#define COMMON_SECURE_DIALER_H

#include "common/secure/seal.h"
#include "common/wire/wire.h"

#define DIALER_SEED_BYTES 32
#define DIALER_PATIENCE_MS 10000

typedef enum { DIALER_GREETING, DIALER_PROVING, DIALER_OPEN, DIALER_FAILED } dialer_state;

typedef struct {
    /* For the caller to read. */
    dialer_state state;
    Chicane__Closing closing;               /* Why it failed. */
    uint8_t server_key[IDENTITY_KEY_BYTES]; /* Once open, or failed with KEY_CHANGED. */
    uint8_t server_version;                 /* Failed with VERSION. */

    identity_pair own;
    bool pinned, answered, move_owed;
    uint8_t distrusts_owed;
    uint8_t seed[DIALER_SEED_BYTES];
    uint8_t id[DATAGRAM_ID_BYTES];
    uint8_t move_cookie[DATAGRAM_COOKIE_BYTES];
    uint32_t jitter;
    uint32_t started_ms, proving_ms, due_ms, moved_ms;
    noise handshake;
    datagram_hello hello;
    datagram_proof proof;
    seal_sender sender;
    seal_receiver receiver;
} dialer;

/* `pinned_key` is NULL to trust any server. `seed` is fresh random bytes for every call. */
void dialer_start(dialer *self, const identity_pair *own, const uint8_t *pinned_key,
                  const uint8_t seed[DIALER_SEED_BYTES], uint32_t now_ms);

/* Returns the size of a datagram to send now, or 0. Call it once more after a failure. */
size_t dialer_poll(dialer *self, uint32_t now_ms, uint8_t datagram[WIRE_DATAGRAM_BYTES]);

/* Returns the size of the message in the datagram, or 0 if it held none or was rejected. */
size_t dialer_receive(dialer *self, const uint8_t *datagram, size_t datagram_bytes, uint32_t now_ms,
                      uint8_t message[WIRE_MESSAGE_BYTES]);

/* Returns the datagram's size, or 0 if the connection is not open or the message is too long. */
size_t dialer_seal(dialer *self, const uint8_t *message, size_t message_bytes,
                   uint8_t datagram[WIRE_DATAGRAM_BYTES]);

#endif
