#include "tests/bench/made_laps.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/math/random.h"

void made_key(uint32_t driver, uint8_t key[RECORD_KEY_BYTES])
{
    crypto_hash_sha256(key, (const uint8_t *)&driver, sizeof driver);
}

record made_lap(uint32_t *seed, uint32_t driver, const uint8_t digest[RECORD_DIGEST_BYTES],
                int64_t set_unix_ms)
{
    uint32_t lap_ms = 20000 + random_mix(driver) % 8000 + random_below(seed, 3000);
    uint32_t first_ms = 6500 + random_below(seed, 1000);
    record item = {.kind = RECORD_LAP,
                   .lap = {.room = {"hotlap"},
                           .set_unix_ms = set_unix_ms,
                           .lap_ms = lap_ms,
                           .sector_ms = {first_ms, 7000, lap_ms - 7000 - first_ms},
                           .valid = true,
                           .on_board = true}};
    snprintf(item.lap.driver.name, RECORD_NAME_SIZE, "car %u", driver);
    made_key(driver, item.lap.driver.key);
    memcpy(item.lap.course, digest, RECORD_DIGEST_BYTES);
    return item;
}
