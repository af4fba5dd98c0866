/* A server's or a driver's keys, all of which come from one secret seed. */
#ifndef COMMON_SECURE_IDENTITY_H
#define COMMON_SECURE_IDENTITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IDENTITY_SEED_BYTES 32
#define IDENTITY_KEY_BYTES 32

/* An X25519 pair. The public half is what names a driver, and what a client pins of a server. */
typedef struct {
    uint8_t public_key[IDENTITY_KEY_BYTES];
    uint8_t secret_key[IDENTITY_KEY_BYTES];
} identity_pair;

/* An Ed25519 pair as libsodium's crypto_sign takes it. */
typedef struct {
    uint8_t public_key[IDENTITY_KEY_BYTES];
    uint8_t secret_key[2 * IDENTITY_KEY_BYTES];
} identity_signer;

void identity_noise_pair(const uint8_t seed[IDENTITY_SEED_BYTES], identity_pair *pair);
void identity_lap_signer(const uint8_t seed[IDENTITY_SEED_BYTES], identity_signer *signer);
/* Whether `bytes` end with a signer's public key and its signature of all before that signature. */
bool identity_is_signed(const uint8_t *bytes, size_t byte_count);

#endif
