/* Noise_XX_25519_ChaChaPoly_SHA256, as revision 34 of the Noise Protocol Framework defines it.
 *
 *     -> e        <- e, ee, s, es        -> s, se
 *
 * A read that fails leaves the state as it was, so a forged message spoils nothing. */
#ifndef COMMON_SECURE_NOISE_H
#define COMMON_SECURE_NOISE_H

#include "common/secure/identity.h"

#define NOISE_KEY_BYTES 32
#define NOISE_TAG_BYTES 16
/* Each message's size without its payload. */
#define NOISE_FIRST_BYTES NOISE_KEY_BYTES
#define NOISE_SECOND_BYTES (2 * NOISE_KEY_BYTES + 2 * NOISE_TAG_BYTES)
#define NOISE_THIRD_BYTES (NOISE_KEY_BYTES + 2 * NOISE_TAG_BYTES)

typedef struct {
    uint8_t hash[NOISE_KEY_BYTES];
    uint8_t chaining_key[NOISE_KEY_BYTES];
    uint8_t cipher_key[NOISE_KEY_BYTES];
    uint8_t ephemeral_secret[NOISE_KEY_BYTES];
    uint8_t remote_ephemeral[NOISE_KEY_BYTES];
    uint8_t remote_static[NOISE_KEY_BYTES];
    uint8_t nonce;
} noise;

/* Random bytes from a seed, which moves on so that it cannot give them again. */
void noise_draw_secret(uint8_t seed[NOISE_KEY_BYTES], uint8_t secret[NOISE_KEY_BYTES]);

void noise_start(noise *state, const uint8_t *prologue, size_t prologue_bytes,
                 const uint8_t ephemeral_secret[NOISE_KEY_BYTES]);

/* Every message is its fixed size plus `payload_bytes`. The first one's payload is in the clear. */
void noise_write_first(noise *state, const uint8_t *payload, size_t payload_bytes, uint8_t *out);
void noise_read_first(noise *state, const uint8_t *message, size_t payload_bytes);
bool noise_write_second(noise *state, const identity_pair *own, const uint8_t *payload,
                        size_t payload_bytes, uint8_t *out);
bool noise_read_second(noise *state, const uint8_t *message, uint8_t *payload,
                       size_t payload_bytes);
bool noise_write_third(noise *state, const identity_pair *own, const uint8_t *payload,
                       size_t payload_bytes, uint8_t *out);
bool noise_read_third(noise *state, const uint8_t *message, uint8_t *payload, size_t payload_bytes);

/* Gives the keys that each side sends with, and wipes the state's secrets. */
void noise_split(noise *state, uint8_t initiator_key[NOISE_KEY_BYTES],
                 uint8_t responder_key[NOISE_KEY_BYTES]);

/* The cipher. `out` may be the input. A sealed text is its plain text's size plus the tag. */
void noise_encrypt(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *associated,
                   size_t associated_bytes, const uint8_t *plain, size_t plain_bytes, uint8_t *out);
bool noise_decrypt(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *associated,
                   size_t associated_bytes, const uint8_t *sealed, size_t plain_bytes,
                   uint8_t *out);

#endif
