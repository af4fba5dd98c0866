#include "server/web/assets.h"

#include <sodium.h>
#include <string.h>

static const web_asset assets[] = {
#include "server/web/assets.inc"
};
enum { ASSET_COUNT = sizeof assets / sizeof *assets };

const web_asset *asset_named(const char *name)
{
    for (size_t i = 0; i < ASSET_COUNT; i++)
        if (strcmp(assets[i].name, name) == 0)
            return &assets[i];
    return NULL;
}

const char *media_type_of(const char *file_name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".wasm", "application/wasm"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".txt", "text/plain; charset=utf-8"},
        {".webmanifest", "application/manifest+json"},
    };
    const char *extension = strrchr(file_name, '.');
    for (size_t i = 0; extension && i < sizeof types / sizeof *types; i++)
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

void assets_version(char *text, size_t text_size)
{
    crypto_hash_sha256_state state;
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_init(&state);
    for (size_t i = 0; i < ASSET_COUNT; i++)
        crypto_hash_sha256_update(&state, (const uint8_t *)assets[i].text, strlen(assets[i].text));
    crypto_hash_sha256_final(&state, digest);
    sodium_bin2hex(text, text_size, digest, (text_size - 1) / 2);
}
