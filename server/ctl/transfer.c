/* chicanectl lap export, race export and lap import */
#include "server/ctl/recordings.h"

#include <stdlib.h>
#include <string.h>

enum { WHY_SIZE = PATH_MAX + 512 };

static bool load_signer(ctl *self, identity_signer *signer, char why[WHY_SIZE])
{
    uint8_t seed[STATE_KEY_BYTES];
    if (!state_key(self->folder, false, seed, why, WHY_SIZE))
        return false;
    identity_lap_signer(seed, signer);
    return true;
}

static bool is_recording(const uint8_t *head, size_t head_bytes)
{
    const char *why;
    return recording_size(head, head_bytes, &why) != 0;
}

static int write_file(const recording_job *job, const export_file *file)
{
    const char *path = job->context;
    FILE *out = ctl_create(path, "lap or race", is_recording);
    if (!out)
        return CTL_FAILED;
    fwrite(file->bytes, 1, file->size, out);
    if (ctl_finish(out, path) != CTL_OK)
        return CTL_FAILED;
    return ctl_report(job->self,
                      json_pack("{ss? sI}", "file", path, "bytes", (json_int_t)file->size),
                      "wrote %s to %s (%zu bytes)", job->label, path, file->size);
}

static int save(const recording_job *job, export_file *file, const char *why)
{
    int status = file->bytes ? write_file(job, file) : ctl_fail("%s: %s", job->label, why);
    free(file->bytes);
    return status;
}

static int save_lap(const recording_job *job, const store_lap *lap)
{
    if (audit_lap(job->audit, lap) == AUDIT_FAILED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    identity_signer signer = {0};
    char no_key[WHY_SIZE];
    if (!lap->origin && !load_signer(job->self, &signer, no_key))
        return ctl_fail("%s", no_key);
    export_file file = {0};
    const char *why = NULL;
    export_lap(lap, &signer, &file, &why);
    return save(job, &file, why);
}

static int save_race(const recording_job *job, const store_race *race)
{
    identity_signer signer;
    char no_key[WHY_SIZE];
    if (!load_signer(job->self, &signer, no_key))
        return ctl_fail("%s", no_key);
    export_file file = {0};
    const char *why = NULL;
    export_race(race, &signer, &file, &why);
    return save(job, &file, why);
}

static int export_one(ctl *self, int argc, char **argv, bool is_race)
{
    int words = ctl_parse(self, argc, argv, NULL, 1, 2);
    if (words < 0)
        return CTL_USAGE;
    const char *kind = is_race ? "race" : "lap";
    int64_t id = ctl_id(argv[0]);
    if (!id)
        return ctl_usage(self, "\"%s\" is not the number of a %s", argv[0], kind);
    char usual_name[64];
    snprintf(usual_name, sizeof usual_name, "%s-%lld" EXPORT_EXTENSION, kind, (long long)id);
    char *path = words == 2 ? argv[1] : usual_name;
    return is_race ? recording_with_race(self, id, save_race, path)
                   : recording_with_lap(self, id, save_lap, path);
}

int ctl_lap_export(ctl *self, int argc, char **argv)
{
    return export_one(self, argc, argv, false);
}

int ctl_race_export(ctl *self, int argc, char **argv)
{
    return export_one(self, argc, argv, true);
}

static int import_lap(const recording_job *job, const store_lap *lap)
{
    if (audit_lap(job->audit, lap) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    store *db = job->self->db ? job->self->db : ctl_store(job->self, STORE_EDIT);
    if (!db)
        return CTL_FAILED;
    /* A folder that has no key yet has signed nothing. */
    identity_signer own;
    char why[WHY_SIZE];
    bool has_key = load_signer(job->self, &own, why);
    store_imported outcome;
    if (!store_import_lap(db, lap, has_key ? own.public_key : NULL, &outcome))
        return ctl_fail("%s: %s", job->label, store_why(db));
    if (job->self->format == CTL_TABLE)
        return ctl_report(
            job->self, NULL, "%s %s lap %lld, %s%s", job->label,
            outcome.is_new ? "is now" : "was here already as", (long long)outcome.lap_id,
            outcome.ranks ? "and ranks" : "a ghost only: ", outcome.ranks ? "" : outcome.note);
    json_array_append_new(job->context,
                          json_pack("{sI ss ss sI sb sb ss}", "lap_id", (json_int_t)outcome.lap_id,
                                    "track", lap->track, "driver", lap->lap.driver.name, "lap_ms",
                                    (json_int_t)lap->lap.lap_ms, "new", outcome.is_new, "ranks",
                                    outcome.ranks, "note", outcome.note));
    return CTL_OK;
}

int ctl_lap_import(ctl *self, int argc, char **argv)
{
    int files = ctl_parse(self, argc, argv, NULL, 1, INT_MAX);
    if (files < 0)
        return CTL_USAGE;
    json_t *rows = json_array();
    int status = CTL_OK;
    for (int i = 0; i < files; i++)
        status |= recording_with_file(self, argv[i], import_lap, NULL, rows);
    if (json_array_size(rows) > 0)
        return status | ctl_print(self, rows);
    json_decref(rows);
    return status;
}
