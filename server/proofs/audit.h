/* Driving laps and races again, and holding them to what is claimed of them. */
#ifndef SERVER_PROOFS_AUDIT_H
#define SERVER_PROOFS_AUDIT_H

#include "common/race/lap.h"
#include "server/store/store.h"

#define AUDIT_ROADS 32

typedef enum { AUDIT_VERIFIED, AUDIT_FAILED, AUDIT_SKIPPED, AUDIT_VERDICTS } audit_verdict;

typedef struct {
    uint8_t digest[RECORD_DIGEST_BYTES];
    track_road road;
    void *memory;
} audit_road;

/* Starts as all zeros. It keeps the roads that it built last. */
typedef struct {
    audit_road roads[AUDIT_ROADS];
    size_t built;
    char why[RECORD_TEXT_SIZE]; /* After any verdict but AUDIT_VERIFIED. */
    classify_sheet result;      /* After a race is verified. */
} auditor;

void audit_close(auditor *self);

/* NULL, with `why`, unless the bytes are a course with that digest. Good until the next call. */
const track_road *audit_road_of(auditor *self, const uint8_t digest[RECORD_DIGEST_BYTES],
                                const uint8_t *wire, size_t wire_bytes);

/* Checks the time, the sectors, the wings, and any claim to be valid or fit for a board. */
audit_verdict audit_lap(auditor *self, const store_lap *lap);
/* Times the race again: every car's laps, times, status and penalties from the marshals. Then
 * checks that the result follows from those and the stewards' decisions. */
audit_verdict audit_race(auditor *self, const store_race *race);

#endif
