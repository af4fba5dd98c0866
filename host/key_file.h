/* A key file is one line of 64 hexadecimal digits: the seed of a server's or a driver's keys.
 * Loading one also starts libsodium. */
#ifndef HOST_KEY_FILE_H
#define HOST_KEY_FILE_H

#include "common/secure/identity.h"

bool key_file_is_absent(const char *path);
bool key_file_load(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                   size_t why_bytes);

/* Makes the file, for its owner alone, if it is not there; its folder must be. The file appears
 * whole or not at all, and processes that race get the same seed. A damaged file is never
 * replaced. */
bool key_file_load_or_create(const char *path, uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                             size_t why_bytes);

/* Writes a known seed in the same way, and fails if the file holds another. */
bool key_file_store(const char *path, const uint8_t seed[IDENTITY_SEED_BYTES], char *why,
                    size_t why_bytes);

#endif
