/* Downloads: signed laps and races, telemetry, and track maps. */
#include <stdlib.h>
#include <string.h>

#include "common/race/racer.h"
#include "server/import/map.h"
#include "server/proofs/export.h"
#include "server/proofs/telemetry.h"
#include "server/web/handlers.h"
#include "server/web/outline.h"

static void send_export(web_visit *visit, export_file *file, const char *why)
{
    if (file->bytes)
        fwrite(file->bytes, 1, file->size, visit->out);
    else
        visit_fail(visit, STATUS_MISSING, "This cannot be downloaded: %s.", why);
    free(file->bytes);
}

/* As chicanectl does, it puts the server's signature only on a lap that it has driven again. */
static bool send_lap(void *context, const store_lap *lap)
{
    web_visit *visit = context;
    auditor audit = {0};
    export_file file = {0};
    const char *why = audit.why;
    if (audit_lap(&audit, lap) != AUDIT_FAILED)
        export_lap(lap, &visit->site->setup.signer, &file, &why);
    send_export(visit, &file, why);
    audit_close(&audit);
    return false;
}

static bool send_race(void *context, const store_race *race)
{
    web_visit *visit = context;
    export_file file = {0};
    const char *why = NULL;
    export_race(race, &visit->site->setup.signer, &file, &why);
    send_export(visit, &file, why);
    return false;
}

static bool send_telemetry(void *context, const store_lap *lap)
{
    web_visit *visit = context;
    auditor audit = {0};
    visit->response->type = "text/csv; charset=utf-8";
    if (audit_lap(&audit, lap) == AUDIT_VERIFIED)
        telemetry_write(visit->out,
                        audit_road_of(&audit, lap->lap.course, lap->course, lap->course_bytes), lap,
                        false);
    else
        visit_fail(visit, STATUS_MISSING, "This lap has no telemetry: %s.", audit.why);
    audit_close(&audit);
    return false;
}

/* The number in a name such as "lap-7.csv", or 0. */
static int64_t number_between(const char *name, const char *before, const char *after)
{
    if (strncmp(name, before, strlen(before)) != 0)
        return 0;
    const char *digits = name + strlen(before);
    size_t count = strspn(digits, "0123456789");
    return count < 16 && strcmp(digits + count, after) == 0 ? strtoll(digits, NULL, 10) : 0;
}

void file_download(web_visit *visit)
{
    store *db = visit_store(visit);
    if (!db)
        return;
    const char *name = visit->request->path + strlen("/files/");
    int64_t lap_id = number_between(name, "lap-", EXPORT_EXTENSION);
    int64_t race_id = number_between(name, "race-", EXPORT_EXTENSION);
    int64_t telemetry_id = number_between(name, "lap-", ".csv");
    store_result found = STORE_MISSING;
    bool public_only = !visit->sees_all;
    visit->response->type = "application/octet-stream";
    if (lap_id)
        found = store_visit_laps(db, lap_id, public_only, send_lap, visit);
    else if (race_id)
        found = store_visit_races(db, race_id, public_only, send_race, visit);
    else if (telemetry_id)
        found = store_visit_laps(db, telemetry_id, public_only, send_telemetry, visit);

    if (found == STORE_FAILED)
        visit_fail_store(visit);
    else if (found == STORE_MISSING)
        visit_fail(visit, STATUS_MISSING, "There is no such lap or race.");
    else
        snprintf(visit->response->file_name, sizeof visit->response->file_name, "%s", name);
}

void file_map(web_visit *visit)
{
    char course_hex[2 * RECORD_DIGEST_BYTES + 1];
    const char *name = visit->request->path + strlen("/maps/");
    snprintf(course_hex, sizeof course_hex, "%s", name);
    auditor audit = {0};
    store_course stored;
    const track_road *sampled = strcmp(name + strlen(course_hex), ".svg") == 0
                                    ? outline_road(visit, &audit, course_hex, &stored)
                                    : NULL;
    if (sampled)
        map_write_svg(visit->out, stored.name, sampled);
    else
        visit_fail(visit, STATUS_MISSING, "There is no such map.");
    audit_close(&audit);
    visit->response->type = "image/svg+xml";
    /* It carries its own style sheet. */
    visit->response->security_policy = "default-src 'none'; style-src 'unsafe-inline'; sandbox";
}
