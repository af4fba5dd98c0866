#include "host/key_file.h"

#include "host/files.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>

#define HEX_BYTES (2 * IDENTITY_SEED_BYTES)

bool key_file_is_absent(const char *path)
{
    char first;
    size_t bytes;
    return host_file_read(path, &first, 1, &bytes) == ENOENT;
}

/* Editors add byte-order marks, line ends and spaces to a key that is carried by hand. */
static bool parse_seed(const char *text, size_t text_bytes, uint8_t seed[IDENTITY_SEED_BYTES])
{
    size_t seed_bytes = 0;
    return sodium_hex2bin(seed, IDENTITY_SEED_BYTES, text, text_bytes, " \t\r\n\xEF\xBB\xBF",
                          &seed_bytes, NULL) == 0 &&
           seed_bytes == IDENTITY_SEED_BYTES;
}

bool key_file_load(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why, size_t why_bytes)
{
    if (sodium_init() < 0) {
        snprintf(why, why_bytes, "cannot start libsodium");
        return false;
    }
    char text[4 * HEX_BYTES];
    size_t text_bytes;
    int error = host_file_read(path, text, sizeof text, &text_bytes);
    bool loaded = !error && parse_seed(text, text_bytes, seed);
    if (error)
        snprintf(why, why_bytes, "cannot read key %s: %s", path, host_error_text(error));
    else if (!loaded)
        snprintf(why, why_bytes, "key %s is damaged: it should be %d hexadecimal digits", path,
                 HEX_BYTES);
    sodium_memzero(text, sizeof text);
    return loaded;
}

static bool write_unless_present(const char *path, const uint8_t seed[IDENTITY_SEED_BYTES],
                                 char *why, size_t why_bytes)
{
    char text[HEX_BYTES + 1];
    sodium_bin2hex(text, sizeof text, seed, IDENTITY_SEED_BYTES);
    text[HEX_BYTES] = '\n';
    int error = host_file_create(path, text, sizeof text);
    bool written = !error || error == EEXIST;
    if (!written)
        snprintf(why, why_bytes, "cannot create key %s: %s", path, host_error_text(error));
    sodium_memzero(text, sizeof text);
    return written;
}

bool key_file_load_or_create(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                             size_t why_bytes)
{
    if (key_file_is_absent(path) && sodium_init() >= 0) {
        randombytes_buf(seed, IDENTITY_SEED_BYTES);
        if (!write_unless_present(path, seed, why, why_bytes))
            return false;
    }
    return key_file_load(path, seed, why, why_bytes);
}

bool key_file_store(const char *path, const uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                    size_t why_bytes)
{
    uint8_t stored[IDENTITY_SEED_BYTES];
    if (!write_unless_present(path, seed, why, why_bytes) ||
        !key_file_load(path, stored, why, why_bytes))
        return false;
    bool same = sodium_memcmp(stored, seed, sizeof stored) == 0;
    if (!same)
        snprintf(why, why_bytes, "%s already holds another key", path);
    sodium_memzero(stored, sizeof stored);
    return same;
}
