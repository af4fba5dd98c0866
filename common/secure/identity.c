#include "common/secure/identity.h"

#include <sodium.h>

enum { NOISE_SUBKEY = 1, SIGNING_SUBKEY = 2 };

static void derive(const uint8_t seed[IDENTITY_SEED_BYTES], uint64_t subkey,
                   uint8_t derived[IDENTITY_KEY_BYTES])
{
    crypto_kdf_derive_from_key(derived, IDENTITY_KEY_BYTES, subkey, "chicane1", seed);
}

void identity_noise_pair(const uint8_t seed[IDENTITY_SEED_BYTES], identity_pair *pair)
{
    derive(seed, NOISE_SUBKEY, pair->secret_key);
    crypto_scalarmult_base(pair->public_key, pair->secret_key);
}

void identity_lap_signer(const uint8_t seed[IDENTITY_SEED_BYTES], identity_signer *signer)
{
    uint8_t derived[IDENTITY_KEY_BYTES];
    derive(seed, SIGNING_SUBKEY, derived);
    crypto_sign_seed_keypair(signer->public_key, signer->secret_key, derived);
    sodium_memzero(derived, sizeof derived);
}

bool identity_is_signed(const uint8_t *bytes, size_t byte_count)
{
    if (byte_count < crypto_sign_PUBLICKEYBYTES + crypto_sign_BYTES || sodium_init() < 0)
        return false;
    const uint8_t *signature = bytes + byte_count - crypto_sign_BYTES;
    return crypto_sign_verify_detached(signature, bytes, byte_count - crypto_sign_BYTES,
                                       signature - crypto_sign_PUBLICKEYBYTES) == 0;
}
