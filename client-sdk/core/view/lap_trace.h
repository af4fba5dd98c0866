/* The time at which a lap passed each of a few hundred marks: what a live gap is measured from. */
#ifndef CLIENT_SDK_CORE_VIEW_LAP_TRACE_H
#define CLIENT_SDK_CORE_VIEW_LAP_TRACE_H

#include "common/race/racer.h"

#define LAP_TRACE_MARKS 512

typedef struct {
    uint32_t count; /* Marks passed so far. One more than LAP_TRACE_MARKS is a whole lap. */
    int32_t last_m_q16;
    uint32_t last_ms;
    uint32_t at_ms[LAP_TRACE_MARKS + 1];
} lap_trace;

void lap_trace_begin(lap_trace *trace);
/* After each step of the lap but its last. */
void lap_trace_note(lap_trace *trace, const racer *driven, const track_road *road);
void lap_trace_finish(lap_trace *trace, const track_road *road, uint32_t lap_ms);
/* How much later than the trace `driven` is at its place. False where the trace does not reach. */
bool lap_trace_gap(const lap_trace *trace, const racer *driven, const track_road *road,
                   int32_t *gap_ms);

#endif
