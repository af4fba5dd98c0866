/* Finding a lap or a race, in the database or in a file. */
#include "server/ctl/recordings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_SIZE = 32 };

typedef struct {
    recording_job job;
    recording_lap_action *on_lap;
    recording_race_action *on_race;
    auditor audit;
    char label[LABEL_SIZE];
    int status;
} visit;

static bool visit_lap(void *context, const store_lap *lap)
{
    visit *state = context;
    snprintf(state->label, sizeof state->label, "lap %lld", (long long)lap->lap_id);
    state->status |= state->on_lap(&state->job, lap);
    return true;
}

static bool visit_race(void *context, const store_race *race)
{
    visit *state = context;
    snprintf(state->label, sizeof state->label, "race %lld", (long long)race->start.race_id);
    state->status |= state->on_race(&state->job, race);
    return true;
}

static int visit_store(ctl *self, int64_t id, visit *state, void *context)
{
    store *db = ctl_store(self, STORE_READ);
    if (!db)
        return CTL_FAILED;
    state->job = (recording_job){self, state->label, &state->audit, context, NULL};
    store_result result = state->on_lap ? store_visit_laps(db, id, false, visit_lap, state)
                                        : store_visit_races(db, id, false, visit_race, state);
    audit_close(&state->audit);
    if (result == STORE_FAILED)
        return ctl_fail("%s", store_why(db));
    if (result == STORE_MISSING && id != 0)
        return ctl_fail("there is no %s %lld", state->on_lap ? "lap" : "race", (long long)id);
    return state->status;
}

int recording_with_lap(ctl *self, int64_t lap_id, recording_lap_action *act, void *context)
{
    return visit_store(self, lap_id, &(visit){.on_lap = act}, context);
}

int recording_with_race(ctl *self, int64_t race_id, recording_race_action *act, void *context)
{
    return visit_store(self, race_id, &(visit){.on_race = act}, context);
}

/* The header says how much to read, so something that is no recording is refused at once. */
static const char *read_recording(FILE *stream, export_file *file)
{
    uint8_t header[RECORDING_HEADER_BYTES];
    const char *why = NULL;
    file->size = fread(header, 1, sizeof header, stream);
    if (ferror(stream))
        return strerror(errno);
    size_t expected_bytes = recording_size(header, file->size, &why);
    if (expected_bytes == 0)
        return why;
    file->bytes = malloc(expected_bytes + 1); /* One more, to notice a file that is too long. */
    if (!file->bytes)
        return strerror(errno);
    memcpy(file->bytes, header, sizeof header);
    file->size += fread(file->bytes + sizeof header, 1, expected_bytes + 1 - sizeof header, stream);
    return ferror(stream) ? strerror(errno) : NULL;
}

int recording_with_file(ctl *self, const char *path, recording_lap_action *on_lap,
                        recording_race_action *on_race, void *context)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return ctl_fail("%s: %s", path, strerror(errno));
    export_file file = {0};
    const char *why = read_recording(stream, &file);
    fclose(stream);

    export_contents contents;
    auditor audit = {0};
    int status;
    bool opened = !why && export_open(&contents, file.bytes, file.size, &why);
    recording_job job = {self, path, &audit, context, opened ? contents.parts.origin : NULL};
    if (!opened)
        status = ctl_fail("%s: %s", path, why);
    else if (!contents.is_race)
        status =
            on_lap ? on_lap(&job, &contents.lap) : ctl_fail("%s: it is a lap, not a race", path);
    else
        status =
            on_race ? on_race(&job, &contents.race) : ctl_fail("%s: it is a race, not a lap", path);
    audit_close(&audit);
    free(file.bytes);
    return status;
}
