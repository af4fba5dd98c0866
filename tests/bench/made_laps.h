/* Made-up laps for filling a store, by 50,000 drivers who each have a pace. */
#ifndef TESTS_BENCH_MADE_LAPS_H
#define TESTS_BENCH_MADE_LAPS_H

#include "server/core/records.h"

enum { MADE_DRIVERS = 50000 };

void made_key(uint32_t driver, uint8_t key[RECORD_KEY_BYTES]);
/* A little slower than the driver's pace, so that some are personal bests. */
record made_lap(uint32_t *seed, uint32_t driver, const uint8_t digest[RECORD_DIGEST_BYTES],
                int64_t set_unix_ms);

#endif
