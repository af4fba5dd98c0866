/* A stored lap, driven again beside the own car. */
#ifndef CLIENT_SDK_CORE_ONLINE_GHOST_H
#define CLIENT_SDK_CORE_ONLINE_GHOST_H

#include "client-sdk/core/view/lap_trace.h"
#include "client-sdk/core/view/poses.h"
#include "common/race/proof.h"

typedef struct {
    proof_player start, shown;
    proof_player scout; /* Runs ahead a little at a time, making the trace. */
    lap_trace trace;
} ghost;

/* Borrows the road and the proof. */
bool ghost_load(ghost *self, const track_road *road, const uint8_t *proof, size_t proof_bytes);
/* Once a tick. */
void ghost_scout(ghost *self);
/* The ghost as far into its lap as `own` is into its own, less `lag_q8`. */
bool ghost_pose(ghost *self, const racer *own, int32_t lag_q8, chicane_pose *pose);

#endif
