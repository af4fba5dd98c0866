#include "server/core/records.h"

#include <ctype.h>
#include <sodium.h>

void record_code_digest(const char *code, uint8_t digest[RECORD_DIGEST_BYTES])
{
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    for (; *code; code++) {
        uint8_t symbol = (uint8_t)toupper((unsigned char)*code);
        /* Codes have no O, I or L, so these can only be misread digits. */
        if (symbol == 'O')
            symbol = '0';
        if (symbol == 'I' || symbol == 'L')
            symbol = '1';
        if (symbol != '-' && !isspace(symbol))
            crypto_hash_sha256_update(&hash, &symbol, 1);
    }
    crypto_hash_sha256_final(&hash, digest);
}
