/* The last few seconds of a car, as a steward sees them: against the road, ten times a second. */
#ifndef COMMON_INCIDENTS_TRACE_H
#define COMMON_INCIDENTS_TRACE_H

#include "common/race/racer.h"

#define TRACE_STEP_TICKS 6
#define TRACE_STEPS_PER_S (TICKS_PER_SECOND / TRACE_STEP_TICKS)
#define TRACE_STEPS 64

typedef struct {
    int32_t distance_m_q16;
    uint32_t hit_by; /* A mask of the seats that gave it a real blow, not of its making. */
    int16_t offset_cm, along_cm_s, across_cm_s; /* Offsets grow to the right. */
    int16_t turn;                               /* Of its nose, from the road's direction. */
    uint8_t throttle, brake;
    bool is_off_track;
    bool has_traffic; /* It is braking, with a car ahead that may be why. */
} trace_moment;

typedef struct {
    uint32_t count; /* Of all the moments that were added. */
    trace_moment moments[TRACE_STEPS];
} car_trace;

/* `hit_by` and `has_traffic` are left for the caller. */
trace_moment trace_moment_of(const track_road *road, const racer *car,
                             const car_controls *controls);

static inline void trace_add(car_trace *trace, const trace_moment *moment)
{
    trace->moments[trace->count++ % TRACE_STEPS] = *moment;
}

/* The newest is 0 steps ago. Further back than the trace goes, it gives the oldest. */
static inline const trace_moment *trace_ago(const car_trace *trace, int32_t steps)
{
    int32_t kept = trace->count < TRACE_STEPS ? (int32_t)trace->count : TRACE_STEPS;
    return &trace->moments[(trace->count - 1 - (uint32_t)fixed_min(steps, kept - 1)) % TRACE_STEPS];
}

static inline int32_t trace_cm(int32_t m_q16)
{
    return fixed_mul(m_q16, 100, 16);
}

/* How far the nose points from the way that the car is going: up to a half turn, for reverse. */
int32_t trace_slip(const trace_moment *moment);

typedef enum { PACE_CAREFUL, PACE_RACING } trace_pace;
/* The speed at which such a driver would start to brake here for the bends ahead. */
int32_t trace_braking_speed_cm_s(const track_road *road, int32_t distance_m_q16, trace_pace pace);

#endif
