/* The one timekeeper. It watches a field's ticks, hears the stewards, and keeps a session's laps,
 * penalties, flag, order and gaps. A server's room, an offline race, a replay and `verify` all run
 * it. It holds no absolute time and changes no car; copy it to save it. */
#ifndef COMMON_TIMING_TIMEKEEPER_H
#define COMMON_TIMING_TIMEKEEPER_H

#include "common/timing/classify.h"
#include "common/timing/stint.h"
#include "common/timing/trail.h"

#define TIMEKEEPER_GAP_MS 10              /* Gaps on the road are multiples of this. */
#define TIMEKEEPER_PENALTY_MS_MAX 3600000 /* The marshals add no more past this. */

typedef struct {
    uint32_t last_lap_ms;
    uint32_t distance_m_q8; /* From the start, as last measured. It stays where a car retired. */
    uint32_t marked_m_q8;   /* At the trail's newest mark. */
    car_stint stint;
    uint32_t cuts, serve_by_lap, pitted_on_lap; /* See pit_rules.h. */
    uint32_t pitted_on_tyres;
    int32_t shaken_until_ticks, driven_back_m_q16; /* See wrong_way.h. */
    /* What a replay knows in advance. */
    uint32_t final_lap; /* Under the first edition, which kept no record of extensions; or 0. */
    uint32_t void_count;
    const uint32_t *void_laps; /* Their numbers. */
} timed_car;

typedef struct {
    int32_t ticks;    /* The last step's, from the start: negative on the grid. */
    uint32_t running; /* A mask of the cars whose laps still count. */
    /* Cars that cannot bring out the flag, having been disqualified before it fell due. */
    uint32_t set_aside;
    uint32_t excused; /* Cars that are going the wrong way through no fault of their own. */
    bool flag_is_out;
    uint32_t flag_laps; /* Of the car that brought it out. */
    uint32_t revision;  /* Goes up whenever the sheet is classified. */
    classify_sheet sheet;
    timed_car cars[FIELD_SEATS];
    leader_trail trail;
} timekeeper;

/* What one step brought. The field's reports have the detail. */
typedef struct {
    bool flag_fell;
    uint32_t count;
    /* Running cars whose report has events, in the order in which they crossed a line. */
    struct timekeeper_item {
        uint32_t seat;
        bool finished;
        uint32_t offences;                 /* A mask of them... */
        uint32_t penalty_ms[ALL_OFFENCES]; /* ...and what each cost. */
        uint32_t drive_throughs;           /* A mask of the offences that cost one. */
    } items[FIELD_SEATS];
} timekeeper_news;

void timekeeper_init(timekeeper *keeper, const session_rules *rules);
/* These add a car with no times, and remove one. `grid` is as in classify_raced. */
void timekeeper_seat(timekeeper *keeper, uint32_t seat, uint32_t grid);
void timekeeper_unseat(timekeeper *keeper, uint32_t seat);

/* After every field_step. `ticks` is 0 for the first step after the start. Returns false, and
 * leaves `news` alone, if there was nothing to do. */
bool timekeeper_watch(timekeeper *keeper, const race_field *field, int32_t ticks,
                      timekeeper_news *news);
/* Retires the cars that have left a race's field, and restores those that are back. The next
 * timekeeper_watch would do it too; call this when the result is needed at once. */
void timekeeper_count_cars(timekeeper *keeper, const race_field *field);

/* Replaces all that the stewards had decided about a car. */
void timekeeper_rule(timekeeper *keeper, uint32_t seat, const classify_ruling *ruling);
/* Lengthens a race. Call it only before the race is due to end. */
void timekeeper_extend(timekeeper *keeper, uint32_t laps, uint32_t seconds);
/* Ends qualifying: laps under way may be finished. Returns the cars that were not on one. */
uint32_t timekeeper_show_flag(timekeeper *keeper, const race_field *field);
/* A race that is closed `as_it_stands` keeps its order on the road. Any other goes by the laps
 * that were completed. */
void timekeeper_close(timekeeper *keeper, const race_field *field, bool as_it_stands);

static inline bool timekeeper_time_is_up(const timekeeper *keeper)
{
    uint32_t duration_s = keeper->sheet.rules.duration_s;
    return duration_s && keeper->ticks >= (int64_t)duration_s * TICKS_PER_SECOND;
}

#endif
