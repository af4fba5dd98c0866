/* `incidents`: those that were stored or, for a file or a race of release 1.0, those of its replay.
 */
#include <string.h>

#include "server/core/base/json_values.h"
#include "server/ctl/recordings.h"
#include "server/proofs/incidents.h"

static int list_from_replay(const recording_job *job, const store_race *race)
{
    json_t *rows = incidents_of_replay(job->audit, race), *row;
    size_t index;
    if (!rows)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    if (json_array_size(rows) == 0)
        return ctl_report(job->self, rows, "No incidents.");
    json_array_foreach(rows, index, row)
    {
        if (!job->origin)
            json_object_set_new(row, "replay",
                                json_sprintf("/play?race=%lld&at=%lld",
                                             (long long)race->start.race_id,
                                             row_number(row, "at_ms")));
    }
    return ctl_print(job->self, rows);
}

static int list_for_race(const recording_job *job, const store_race *race)
{
    bool *was_judged_live = job->context;
    *was_judged_live = race->start.edition > CLASSIFY_FIRST_EDITION;
    return *was_judged_live ? CTL_OK : list_from_replay(job, race);
}

int ctl_incidents(ctl *self, int argc, char **argv)
{
    if (argc != 1 || argv[0][0] == '-')
        return ctl_stored_incidents(self, argc, argv);
    if (argv[0][strspn(argv[0], "0123456789")])
        return recording_with_file(self, argv[0], NULL, list_from_replay, NULL);
    bool was_judged_live = !ctl_id(argv[0]);
    int status = was_judged_live
                     ? CTL_OK
                     : recording_with_race(self, ctl_id(argv[0]), list_for_race, &was_judged_live);
    return was_judged_live ? ctl_stored_incidents(self, argc, argv) : status;
}
