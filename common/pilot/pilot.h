/* The computer driver: it sees the road, its own car and its rivals, and returns controls. */
#ifndef COMMON_PILOT_PILOT_H
#define COMMON_PILOT_PILOT_H

#include "common/pilot/line.h"
#include "common/race/field.h"

#define PILOT_MAX_SKILL 100

/* Another car that can be hit. */
typedef struct {
    int32_t distance_m_q16, offset_m_q16; /* Its road_place. */
    int32_t speed_m_s_q16;                /* Along the road. */
    car_kind kind;
} pilot_rival;

/* What to do about the traffic, as of the last look. */
typedef struct {
    int32_t lane;
    int32_t top_speed_m_s_q16;
    int32_t passing; /* -1 on the left, 1 on the right, or 0. */
} pilot_intent;

typedef struct {
    int32_t pace_q8, power_q8; /* Shares of the planned speed and of the throttle. */
    uint32_t ticks;
    int32_t stuck_ticks;
    int32_t launch_ticks; /* Above 0, it is leaving the grid, and keeps to its file. */
    int32_t lane;         /* See lane.h. */
    pilot_intent intent;
} pilot;

/* `skill` is 0 to PILOT_MAX_SKILL. Below the most, `seed` varies the pace a little. */
void pilot_init(pilot *self, unsigned skill, uint32_t seed);

/* True before every sixth pilot_drive: the time for pilot_look. Alone, it need never be called. */
bool pilot_wants_to_look(const pilot *self);
void pilot_look(pilot *self, const pilot_line *line, const racer *own, const pilot_rival *rivals,
                size_t rival_count);
/* The controls for the step that `own` is about to take. Call it once a tick. */
car_controls pilot_drive(pilot *self, const pilot_line *line, const racer *own);

/* Looks if it is time, and drives: for a pilot that has the whole field at hand. */
car_controls pilot_drive_in_field(pilot *self, const pilot_line *line, const race_field *field,
                                  uint32_t seat);

/* The best pilot's second lap alone, with the default wings. False if it did not get round. */
bool pilot_flying_lap(const pilot_line *line, lap_result *lap);

#endif
