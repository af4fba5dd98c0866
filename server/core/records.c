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

size_t record_entrant_count(const record *item)
{
    bool has_entrants = item->kind == RECORD_RACE_START || item->kind == RECORD_RACE_ENTRY ||
                        item->kind == RECORD_RACE_END || item->kind == RECORD_QUALIFYING_END;
    size_t count = has_entrants ? item->payload_bytes / sizeof(record_entrant) : 0;
    return count < RECORD_MAX_ENTRANTS ? count : RECORD_MAX_ENTRANTS;
}

void record_entrant_set(record_entrant *entrant, const classify_raced *raced)
{
    entrant->grid = raced->grid;
    entrant->status = raced->status;
    entrant->car = (uint8_t)raced->kind;
    entrant->laps = raced->laps;
    entrant->best_lap_ms = raced->best_lap_ms;
    entrant->penalty_ms = raced->penalty_ms;
    entrant->road_laps = raced->road_laps;
    entrant->race_time_us = (int64_t)raced->total_us;
    entrant->best_at_us = (int64_t)raced->best_at_us;
    entrant->road_us = (int64_t)raced->road_us;
}
