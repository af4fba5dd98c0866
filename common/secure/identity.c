#include "common/secure/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEX_BYTES (2 * IDENTITY_SEED_BYTES)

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

/* Editors add byte-order marks, line ends and spaces to a key that is carried by hand. */
static bool parse_seed(const char *text, size_t text_bytes, uint8_t seed[IDENTITY_SEED_BYTES])
{
    size_t seed_bytes = 0;
    return sodium_hex2bin(seed, IDENTITY_SEED_BYTES, text, text_bytes, " \t\r\n\xEF\xBB\xBF",
                          &seed_bytes, NULL) == 0 &&
           seed_bytes == IDENTITY_SEED_BYTES;
}

bool identity_load(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why, size_t why_bytes)
{
    if (sodium_init() < 0) {
        snprintf(why, why_bytes, "cannot start libsodium");
        return false;
    }
    char text[4 * HEX_BYTES];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t text_bytes = file < 0 ? -1 : read(file, text, sizeof text);
    bool loaded = text_bytes >= 0 && parse_seed(text, (size_t)text_bytes, seed);
    if (text_bytes < 0)
        snprintf(why, why_bytes, "cannot read key %s: %s", path, strerror(errno));
    else if (!loaded)
        snprintf(why, why_bytes, "key %s is damaged: it should be %d hexadecimal digits", path,
                 HEX_BYTES);
    if (file >= 0)
        close(file);
    sodium_memzero(text, sizeof text);
    return loaded;
}

static void sync_folder_of(char *path)
{
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* The name is linked to a finished file, which fails rather than replace one that got there first.
 */
static bool write_unless_present(const char *path, const uint8_t seed[IDENTITY_SEED_BYTES],
                                 char *why, size_t why_bytes)
{
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    char text[HEX_BYTES + 1];
    sodium_bin2hex(text, sizeof text, seed, IDENTITY_SEED_BYTES);
    text[HEX_BYTES] = '\n';

    int file = mkostemp(draft, O_CLOEXEC); /* Mode 0600. */
    bool written = file >= 0 && write(file, text, sizeof text) == (ssize_t)sizeof text &&
                   fsync(file) == 0 && (link(draft, path) == 0 || errno == EEXIST);
    if (!written)
        snprintf(why, why_bytes, "cannot create key %s: %s", path, strerror(errno));
    if (file >= 0) {
        close(file);
        unlink(draft);
        sync_folder_of(draft);
    }
    sodium_memzero(text, sizeof text);
    return written;
}

bool identity_load_or_create(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                             size_t why_bytes)
{
    if (access(path, F_OK) != 0 && errno == ENOENT && sodium_init() >= 0) {
        randombytes_buf(seed, IDENTITY_SEED_BYTES);
        if (!write_unless_present(path, seed, why, why_bytes))
            return false;
    }
    return identity_load(path, seed, why, why_bytes);
}

bool identity_store(const char *path, const uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                    size_t why_bytes)
{
    uint8_t stored[IDENTITY_SEED_BYTES];
    if (!write_unless_present(path, seed, why, why_bytes) ||
        !identity_load(path, stored, why, why_bytes))
        return false;
    bool same = sodium_memcmp(stored, seed, sizeof stored) == 0;
    if (!same)
        snprintf(why, why_bytes, "%s already holds another key", path);
    sodium_memzero(stored, sizeof stored);
    return same;
}

bool identity_is_signed(const uint8_t *bytes, size_t byte_count)
{
    if (byte_count < crypto_sign_PUBLICKEYBYTES + crypto_sign_BYTES || sodium_init() < 0)
        return false;
    const uint8_t *signature = bytes + byte_count - crypto_sign_BYTES;
    return crypto_sign_verify_detached(signature, bytes, byte_count - crypto_sign_BYTES,
                                       signature - crypto_sign_PUBLICKEYBYTES) == 0;
}
