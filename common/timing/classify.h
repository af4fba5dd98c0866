/* The rules that turn what each car did, and what the stewards decided, into positions and gaps.
 * The timekeeper applies them as a session runs, and the store whenever a stored result changes. */
#ifndef COMMON_TIMING_CLASSIFY_H
#define COMMON_TIMING_CLASSIFY_H

#include "common/race/field.h"
#include "common/timing/session.h"

/* A race keeps the edition of the rules that it was run under. */
typedef enum {
    CLASSIFY_FIRST_EDITION = 1, /* A retired car keeps its place, and is never classified. */
    CLASSIFY_EDITION = 2
} classify_edition;

/* The numbers are stored, and are those of Timing.Status on the wire. */
typedef enum {
    CLASSIFY_RUNNING,
    CLASSIFY_FINISHED,   /* Took the chequered flag, on the lead lap or not. */
    CLASSIFY_UNFINISHED, /* Still on the road when the race closed or the server stopped. */
    CLASSIFY_RETIRED,
    CLASSIFY_DISQUALIFIED,
} classify_status;

/* What the marshals penalise. The numbers are those of Penalty.Reason on the wire. */
typedef enum {
    OFFENCE_JUMP_START,
    OFFENCE_CUT,
    OFFENCE_WRONG_WAY,
    OFFENCES,                    /* A room sets the price of those above. */
    OFFENCE_UNSERVED = OFFENCES, /* A drive-through. */
    OFFENCE_MISSED_STOP,
    ALL_OFFENCES
} offence;

typedef struct {
    session_kind kind;
    classify_edition edition;
    uint32_t laps, duration_s;     /* Of a race, with any extension. One is 0. */
    uint32_t penalty_ms[OFFENCES]; /* 0 for none. A cut also costs the time that it gained. */
} session_rules;

/* What a car did on the track. Times are from the session's start, without penalties. */
typedef struct {
    uint32_t grid;          /* From 1. Outside a race, the order of arrival. */
    classify_status status; /* Never CLASSIFY_DISQUALIFIED: that is a ruling. */
    uint32_t kind;          /* car_kind: its class. */
    uint32_t laps;
    uint32_t penalty_ms;  /* The marshals'. */
    uint32_t best_lap_ms; /* Of the valid laps, or 0. */
    /* For a car that is ranked by its place on the road: the lap that it is on, as the leader
     * counts them, and when it is due at the leader's spot. Otherwise both are 0. */
    uint32_t road_laps;
    uint64_t road_us;
    uint64_t total_us;   /* At the end of its last counted lap. */
    uint64_t best_at_us; /* At the end of its best. */
} classify_raced;

/* The sum of the stewards' decisions about a car. */
typedef struct {
    int32_t penalty_ms; /* Added to the marshals', which a negative one takes off. */
    bool disqualified;
    bool has_void_laps; /* Then these two are of the laps that stand: */
    uint32_t best_lap_ms;
    uint64_t best_at_us;
} classify_ruling;

typedef struct {
    uint32_t position, class_position; /* From 1. */
    classify_status status;
    bool classified;  /* It can score, win or stand on the podium. */
    bool fastest_lap; /* One car of each class at most. */
    uint32_t best_lap_ms, penalty_ms;
    uint32_t total_ms;  /* With penalties; 0 with no lap. */
    uint32_t laps_down; /* On the first car. */
    bool has_gap;       /* Not if it is lapped or out of the result. */
    uint32_t gap_ms;    /* To the first car, with penalties; between best laps outside a race. */
} classify_place;

/* Arrays are by seat. Fill in the first part, and classify() fills in the rest. */
typedef struct {
    session_rules rules;
    bool is_over;
    uint32_t seats; /* A mask. */
    classify_raced raced[FIELD_SEATS];
    classify_ruling rulings[FIELD_SEATS];

    uint32_t count;
    uint8_t order[FIELD_SEATS]; /* Seats, the first car's first. */
    classify_place places[FIELD_SEATS];
} classify_sheet;

/* docs/league.md gives the rules in words. */
void classify(classify_sheet *sheet);

/* A time on the session's clock, from whole ticks since the start and a crossing's fraction. */
uint64_t classify_time_us(uint32_t ticks, uint32_t fraction_q12);

/* "running", "finished", "unfinished", "retired" or "disqualified". */
const char *classify_status_name(classify_status status);

#endif
