/* Stored laps and races as signed files (common/race/recording.h), and back. */
#ifndef SERVER_PROOFS_EXPORT_H
#define SERVER_PROOFS_EXPORT_H

#include "common/race/recording.h"
#include "common/secure/identity.h"
#include "server/store/store.h"

#define EXPORT_EXTENSION ".chicane"

typedef struct {
    uint8_t *bytes; /* Yours to free(). */
    size_t size;
} export_file;

/* On failure `*why` is a constant cause, worded to follow "lap 7: " or a file's name. */

/* An imported lap keeps the signature that it came with: this server vouches only for its own. */
bool export_lap(const store_lap *lap, const identity_signer *signer, export_file *file,
                const char **why);
bool export_race(const store_race *race, const identity_signer *signer, export_file *file,
                 const char **why);

typedef struct {
    recording parts;
    bool is_race;
    store_lap lap;
    store_race race;
} export_contents;

/* Checks the form and the signature, but drives nothing: see audit.h. It borrows the bytes. */
bool export_open(export_contents *out, const uint8_t *bytes, size_t size, const char **why);

#endif
