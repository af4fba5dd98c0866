/* A course's identity. Apart from course.h because the console has no libsodium. */
#ifndef COMMON_TRACK_DIGEST_H
#define COMMON_TRACK_DIGEST_H

#include "common/track/course.h"

#include <sodium.h>

static inline void course_digest(const uint8_t *wire, size_t wire_bytes,
                                 uint8_t digest[COURSE_DIGEST_BYTES])
{
    crypto_hash_sha256(digest, wire, wire_bytes);
}

#endif
