/* chicanectl lap telemetry: a row of numbers for each tick. */
#include "server/ctl/recordings.h"

#include "server/proofs/telemetry.h"

static int print_lap(const recording_job *job, const store_lap *lap)
{
    if (audit_lap(job->audit, lap) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    const track_road *road =
        audit_road_of(job->audit, lap->lap.course, lap->course, lap->course_bytes);
    telemetry_write(stdout, road, lap, job->self->format == CTL_JSON);
    return CTL_OK;
}

int ctl_lap_telemetry(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 1, 1) < 0)
        return CTL_USAGE;
    if (ctl_id(argv[0]))
        return recording_with_lap(self, ctl_id(argv[0]), print_lap, NULL);
    return recording_with_file(self, argv[0], print_lap, NULL, NULL);
}
