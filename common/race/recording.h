/* An exported lap or race: one file that holds its course and its proof or replay.
 * Reading one needs no heap and checks no signature; server/proofs signs and verifies. */
#ifndef COMMON_RACE_RECORDING_H
#define COMMON_RACE_RECORDING_H

#include "common/track/course.h"
#include "proto/replay.pb-c.h"

#define RECORDING_MAGIC "CHICANE\001"
#define RECORDING_MAGIC_BYTES 8
#define RECORDING_HEADER_BYTES 20 /* The magic, and the sizes of the three parts. */
#define RECORDING_KEY_BYTES 32
#define RECORDING_SIGNATURE_BYTES 64
#define RECORDING_MAX_ABOUT_BYTES 8192
#define RECORDING_MAX_BODY_BYTES (512U << 20)
#define RECORDING_MAX_VOID_LAPS 1000 /* Of one car. */
#define RECORDING_MAX_NAME_BYTES 32
#define RECORDING_MAX_LABEL_BYTES 64

/* It points into the file and into itself, so it must not be copied. */
typedef struct {
    /* A lap with its driver and three sectors, or a race whose 1 to 32 entrants have drivers and
     * different grid slots from 1 to 32. Text is within the limits above, with no control bytes. */
    const Chicane__Recording *about;
    course course;
    const uint8_t *body; /* For proof_open or replay_open. */
    size_t body_bytes;
    const uint8_t *origin;    /* The Ed25519 key of the server... */
    const uint8_t *signature; /* ...that signed every byte before this. */
    uint64_t memory[8192];
} recording;

/* These take bytes from anywhere. On failure `*why` is a constant cause, worded to follow the
 * file's name and a colon. */

/* The size of the whole file, from its first bytes; 0 on failure. */
size_t recording_size(const uint8_t *start, size_t start_bytes, const char **why);
bool recording_open(recording *out, const uint8_t *file, size_t file_bytes, const char **why);

#endif
