/* A lap's telemetry at even steps of distance, so that two laps line up point for point. */
#ifndef SERVER_WEB_TRACE_H
#define SERVER_WEB_TRACE_H

#include "server/proofs/audit.h"
#include "server/web/visit.h"

enum { TRACE_STEPS = 600 };
typedef enum {
    TRACE_TIME_S,
    TRACE_SPEED_M_S,
    TRACE_THROTTLE,
    TRACE_BRAKE,
    TRACE_STEER,
    TRACE_GEAR,
    TRACE_CHANNELS
} trace_channel;

typedef struct {
    double values[TRACE_CHANNELS][TRACE_STEPS + 1];
} lap_trace;

/* Starts as all zeros; close `audit` afterwards. */
typedef struct {
    auditor audit;
    const track_road *road;
    lap_trace laps[2];
    size_t count;
    char why[2 * RECORD_TEXT_SIZE]; /* A sentence, if a lap that was asked for has no trace. */
} trace_pair;

/* How far the first of two laps is behind the second. */
static inline double trace_behind_s(const trace_pair *pair, size_t step)
{
    return pair->laps[0].values[TRACE_TIME_S][step] - pair->laps[1].values[TRACE_TIME_S][step];
}

/* `second_id` may be 0. Without a trace of the first lap there is none of the second. */
void trace_laps(web_visit *visit, trace_pair *pair, int64_t first_id, int64_t second_id);

#endif
