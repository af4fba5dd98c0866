/* Watches a field's ticks for contacts, spins and unsafe rejoins, and makes incidents of them. A
 * room and a replay run it alike, and get the same list. It changes no car. */
#ifndef COMMON_INCIDENTS_JUDGE_H
#define COMMON_INCIDENTS_JUDGE_H

#include "common/incidents/blame.h"
#include "common/race/field.h"

#define JUDGE_OPEN_MAX 64    /* Past this many at once, a new incident goes unrecorded. */
#define JUDGE_LIGHT_MM_S 500 /* A blow that changes a car's speed by less is a mere touch. */

typedef struct {
    race_incident incident;
    int32_t last_blow_ticks;
    int32_t before_cm_s[2]; /* Each car's speed as it began. */
    bool upset;             /* A car left the track or spun. */
} open_incident;

typedef struct {
    const pilot_line *line;
    uint32_t near[FIELD_SEATS]; /* Masks of the cars in lower seats that could touch it soon... */
    uint32_t any_near;          /* ...and of the seats that have any. */
    uint32_t spun;              /* A mask of those that have not faced forward since. */
    uint32_t begun, open_count;
    uint32_t hit_by[FIELD_SEATS];
    car_trace traces[FIELD_SEATS];
    open_incident open[JUDGE_OPEN_MAX];
} race_judge;

/* A blow that the next step will give. The judge sees it one step early, so that a room can still
 * prevent it. */
typedef struct {
    const race_incident *incident; /* With its verdict so far. */
    uint32_t impact_mm_s;
} judge_blow;

/* Either may be NULL. Neither may call the judge. */
typedef struct {
    void *context;
    void (*blow)(void *context, const judge_blow *blow);
    /* Called some seconds after an incident began, once it is over and its cost is known. */
    void (*incident)(void *context, const race_incident *incident);
} judge_hooks;

/* At a session's start. It borrows the line, which must be that of the field's road. */
void judge_init(race_judge *judge, const pilot_line *line);
/* After every field_step, and before anything changes a car. `running` and `ticks` are the
 * timekeeper's. */
void judge_watch(race_judge *judge, const race_field *field, uint32_t running, int32_t ticks,
                 const judge_hooks *hooks);
/* Ends every incident that is still open. */
void judge_close(race_judge *judge, const judge_hooks *hooks);

#endif
