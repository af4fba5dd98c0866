/* What the commands about proofs and replays share. */
#ifndef SERVER_CTL_RECORDINGS_H
#define SERVER_CTL_RECORDINGS_H

#include "server/ctl/commands.h"
#include "server/proofs/audit.h"
#include "server/proofs/export.h"

typedef struct {
    ctl *self;
    const char *label; /* "lap 7", or the file's name. */
    auditor *audit;
    void *context;
    const uint8_t *origin; /* The key that signed the file; NULL for the database. */
} recording_job;

/* Each returns an exit status, having said what is wrong. */
typedef int recording_lap_action(const recording_job *job, const store_lap *lap);
typedef int recording_race_action(const recording_job *job, const store_race *race);

/* These find the lap or race and act on it, or say why not. An id of 0 means every one. */
int recording_with_lap(ctl *self, int64_t lap_id, recording_lap_action *act, void *context);
int recording_with_race(ctl *self, int64_t race_id, recording_race_action *act, void *context);
/* A file of a kind that has no action is refused. */
int recording_with_file(ctl *self, const char *path, recording_lap_action *on_lap,
                        recording_race_action *on_race, void *context);

#endif
