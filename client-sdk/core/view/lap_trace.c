#include "client-sdk/core/view/lap_trace.h"

static int32_t spacing_m_q16(const track_road *road)
{
    return road->length_m_q16 / LAP_TRACE_MARKS;
}

static bool is_on_lap(const racer *driven)
{
    return (driven->flags & RACER_TIMING) && driven->lap.laps_behind == 0;
}

void lap_trace_begin(lap_trace *trace)
{
    trace->count = 1;
    trace->at_ms[0] = trace->last_ms = 0;
    trace->last_m_q16 = 0;
}

static void pass_marks(lap_trace *trace, const track_road *road, int32_t reached_m_q16,
                       uint32_t now_ms)
{
    if (reached_m_q16 > trace->last_m_q16) {
        for (; trace->count > 0 && trace->count <= LAP_TRACE_MARKS; trace->count++) {
            int32_t mark_m_q16 = (int32_t)trace->count * spacing_m_q16(road);
            if (mark_m_q16 > reached_m_q16)
                break;
            trace->at_ms[trace->count] =
                trace->last_ms + (uint32_t)fixed_mul_div((int32_t)(now_ms - trace->last_ms),
                                                         mark_m_q16 - trace->last_m_q16,
                                                         reached_m_q16 - trace->last_m_q16);
        }
    }
    trace->last_m_q16 = reached_m_q16;
    trace->last_ms = now_ms;
}

void lap_trace_note(lap_trace *trace, const racer *driven, const track_road *road)
{
    if (is_on_lap(driven))
        pass_marks(trace, road, driven->place.distance_m_q16, racer_lap_ms(driven));
}

void lap_trace_finish(lap_trace *trace, const track_road *road, uint32_t lap_ms)
{
    pass_marks(trace, road, road->length_m_q16, lap_ms);
}

bool lap_trace_gap(const lap_trace *trace, const racer *driven, const track_road *road,
                   int32_t *gap_ms)
{
    int32_t spacing = spacing_m_q16(road), along_m_q16 = driven->place.distance_m_q16;
    int32_t mark = fixed_clamp(along_m_q16 / spacing, 0, LAP_TRACE_MARKS - 1);
    if (!is_on_lap(driven) || (uint32_t)mark + 1 >= trace->count)
        return false;
    const uint32_t *at_ms = &trace->at_ms[mark];
    int32_t into_ms =
        fixed_mul_div((int32_t)(at_ms[1] - at_ms[0]), along_m_q16 - mark * spacing, spacing);
    *gap_ms = (int32_t)(racer_lap_ms(driven) - at_ms[0] - (uint32_t)into_ms);
    return true;
}
