#include "common/secure/noise.h"

#include <sodium.h>
#include <string.h>

#define NONCE_BYTES crypto_aead_chacha20poly1305_ietf_NPUBBYTES
#define SEALED_KEY_BYTES (NOISE_KEY_BYTES + NOISE_TAG_BYTES)

static void write_nonce(uint64_t nonce, uint8_t bytes[NONCE_BYTES])
{
    memset(bytes, 0, 4);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        bytes[4 + i] = (uint8_t)(nonce >> 8 * i);
}

void noise_encrypt(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *associated,
                   size_t associated_bytes, const uint8_t *plain, size_t plain_bytes, uint8_t *out)
{
    uint8_t nonce_bytes[NONCE_BYTES];
    write_nonce(nonce, nonce_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(out, NULL, plain, plain_bytes, associated,
                                              associated_bytes, NULL, nonce_bytes, key);
}

bool noise_decrypt(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *associated,
                   size_t associated_bytes, const uint8_t *sealed, size_t plain_bytes, uint8_t *out)
{
    uint8_t nonce_bytes[NONCE_BYTES];
    write_nonce(nonce, nonce_bytes);
    return crypto_aead_chacha20poly1305_ietf_decrypt(out, NULL, NULL, sealed,
                                                     plain_bytes + NOISE_TAG_BYTES, associated,
                                                     associated_bytes, nonce_bytes, key) == 0;
}

static void mix_hash(noise *state, const uint8_t *data, size_t bytes)
{
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, state->hash, sizeof state->hash);
    crypto_hash_sha256_update(&hash, data, bytes);
    crypto_hash_sha256_final(&hash, state->hash);
}

/* HKDF with two outputs, either of which may be the chaining key. */
static void derive_two(const uint8_t chaining_key[NOISE_KEY_BYTES], const uint8_t *input,
                       size_t input_bytes, uint8_t *first, uint8_t *second)
{
    uint8_t extracted[NOISE_KEY_BYTES], block[NOISE_KEY_BYTES + 1];
    crypto_auth_hmacsha256(extracted, input, input_bytes, chaining_key);
    crypto_auth_hmacsha256(block, (const uint8_t[]){1}, 1, extracted);
    block[NOISE_KEY_BYTES] = 2;
    crypto_auth_hmacsha256(second, block, sizeof block, extracted);
    memcpy(first, block, NOISE_KEY_BYTES);
    sodium_memzero(extracted, sizeof extracted);
    sodium_memzero(block, sizeof block);
}

/* Fails for a public key of small order. */
static bool mix_agreement(noise *state, const uint8_t *secret_key, const uint8_t *public_key)
{
    uint8_t shared[NOISE_KEY_BYTES];
    if (crypto_scalarmult(shared, secret_key, public_key) != 0)
        return false;
    derive_two(state->chaining_key, shared, sizeof shared, state->chaining_key, state->cipher_key);
    state->nonce = 0;
    sodium_memzero(shared, sizeof shared);
    return true;
}

static void encrypt_and_hash(noise *state, const uint8_t *plain, size_t plain_bytes, uint8_t *out)
{
    noise_encrypt(state->cipher_key, state->nonce++, state->hash, sizeof state->hash, plain,
                  plain_bytes, out);
    mix_hash(state, out, plain_bytes + NOISE_TAG_BYTES);
}

static bool decrypt_and_hash(noise *state, const uint8_t *sealed, size_t plain_bytes, uint8_t *out)
{
    if (!noise_decrypt(state->cipher_key, state->nonce++, state->hash, sizeof state->hash, sealed,
                       plain_bytes, out))
        return false;
    mix_hash(state, sealed, plain_bytes + NOISE_TAG_BYTES);
    return true;
}

static void write_ephemeral(noise *state, uint8_t *out)
{
    crypto_scalarmult_base(out, state->ephemeral_secret);
    mix_hash(state, out, NOISE_KEY_BYTES);
}

static void read_ephemeral(noise *state, const uint8_t *message)
{
    memcpy(state->remote_ephemeral, message, NOISE_KEY_BYTES);
    mix_hash(state, message, NOISE_KEY_BYTES);
}

static bool read_static(noise *state, const uint8_t *message, uint8_t *payload,
                        size_t payload_bytes)
{
    return decrypt_and_hash(state, message, NOISE_KEY_BYTES, state->remote_static) &&
           mix_agreement(state, state->ephemeral_secret, state->remote_static) &&
           decrypt_and_hash(state, message + SEALED_KEY_BYTES, payload_bytes, payload);
}

static bool keep_if(bool succeeded, noise *state, noise *trial)
{
    if (succeeded)
        *state = *trial;
    sodium_memzero(trial, sizeof *trial);
    return succeeded;
}

void noise_start(noise *state, const uint8_t *prologue, size_t prologue_bytes,
                 const uint8_t ephemeral_secret[NOISE_KEY_BYTES])
{
    /* A name as long as a hash is used as it is. */
    static const char name[NOISE_KEY_BYTES + 1] = "Noise_XX_25519_ChaChaPoly_SHA256";
    memset(state, 0, sizeof *state);
    memcpy(state->hash, name, NOISE_KEY_BYTES);
    memcpy(state->chaining_key, name, NOISE_KEY_BYTES);
    memcpy(state->ephemeral_secret, ephemeral_secret, NOISE_KEY_BYTES);
    mix_hash(state, prologue, prologue_bytes);
}

void noise_write_first(noise *state, const uint8_t *payload, size_t payload_bytes, uint8_t *out)
{
    write_ephemeral(state, out);
    if (payload_bytes > 0)
        memcpy(out + NOISE_KEY_BYTES, payload, payload_bytes);
    mix_hash(state, payload, payload_bytes);
}

void noise_read_first(noise *state, const uint8_t *message, size_t payload_bytes)
{
    read_ephemeral(state, message);
    mix_hash(state, message + NOISE_KEY_BYTES, payload_bytes);
}

bool noise_write_second(noise *state, const identity_pair *own, const uint8_t *payload,
                        size_t payload_bytes, uint8_t *out)
{
    write_ephemeral(state, out);
    /* From there on, the two messages that carry a static key are alike. */
    return mix_agreement(state, state->ephemeral_secret, state->remote_ephemeral) &&
           noise_write_third(state, own, payload, payload_bytes, out + NOISE_KEY_BYTES);
}

bool noise_read_second(noise *state, const uint8_t *message, uint8_t *payload, size_t payload_bytes)
{
    noise trial = *state;
    read_ephemeral(&trial, message);
    return keep_if(mix_agreement(&trial, trial.ephemeral_secret, trial.remote_ephemeral) &&
                       read_static(&trial, message + NOISE_KEY_BYTES, payload, payload_bytes),
                   state, &trial);
}

bool noise_write_third(noise *state, const identity_pair *own, const uint8_t *payload,
                       size_t payload_bytes, uint8_t *out)
{
    encrypt_and_hash(state, own->public_key, NOISE_KEY_BYTES, out);
    if (!mix_agreement(state, own->secret_key, state->remote_ephemeral))
        return false;
    encrypt_and_hash(state, payload, payload_bytes, out + SEALED_KEY_BYTES);
    return true;
}

bool noise_read_third(noise *state, const uint8_t *message, uint8_t *payload, size_t payload_bytes)
{
    noise trial = *state;
    return keep_if(read_static(&trial, message, payload, payload_bytes), state, &trial);
}

void noise_split(noise *state, uint8_t initiator_key[NOISE_KEY_BYTES],
                 uint8_t responder_key[NOISE_KEY_BYTES])
{
    derive_two(state->chaining_key, NULL, 0, initiator_key, responder_key);
    sodium_memzero(state->chaining_key, sizeof state->chaining_key);
    sodium_memzero(state->cipher_key, sizeof state->cipher_key);
    sodium_memzero(state->ephemeral_secret, sizeof state->ephemeral_secret);
}

void noise_draw_secret(uint8_t seed[NOISE_KEY_BYTES], uint8_t secret[NOISE_KEY_BYTES])
{
    uint8_t drawn[2 * NOISE_KEY_BYTES];
    randombytes_buf_deterministic(drawn, sizeof drawn, seed);
    memcpy(seed, drawn, NOISE_KEY_BYTES);
    memcpy(secret, drawn + NOISE_KEY_BYTES, NOISE_KEY_BYTES);
    sodium_memzero(drawn, sizeof drawn);
}
