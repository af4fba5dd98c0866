/* The incidents of a recorded race, found as they were live. */
#ifndef COMMON_INCIDENTS_REJUDGE_H
#define COMMON_INCIDENTS_REJUDGE_H

#include "common/incidents/judge.h"
#include "common/timing/rerun.h"

/* One tick of both. False at the replay's end, by when every incident has been given. */
static inline bool rejudge_step(race_rerun *rerun, race_judge *judge, const judge_hooks *hooks)
{
    timekeeper_news news;
    if (!rerun_step(rerun, &news)) {
        judge_close(judge, hooks);
        return false;
    }
    judge_watch(judge, &rerun->player.field, rerun->keeper.running, rerun->keeper.ticks, hooks);
    return true;
}

#endif
