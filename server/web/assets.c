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

const char *asset_type(const web_asset *asset)
{
    const char *extension = strrchr(asset->name, '.');
    if (strcmp(extension, ".css") == 0)
        return "text/css; charset=utf-8";
    return strcmp(extension, ".js") == 0 ? "text/javascript; charset=utf-8" : "image/svg+xml";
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
