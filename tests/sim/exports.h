/* A simulation's first lap and first race as files, and files as replays. */
#ifndef TESTS_SIM_EXPORTS_H
#define TESTS_SIM_EXPORTS_H

#include "server/proofs/export.h"
#include "tests/sim/sim.h"

#include <chicane/replay.h>

typedef struct {
    export_file lap, race;
} exports;

/* The key that signs them. */
identity_signer exports_signer(void);
exports exports_make(sim *world);
void exports_free(exports *made);
/* It borrows the file. The replay is at the start of its memory, so free() takes it. */
chicane_replay *exports_open(const export_file *file);

#endif
