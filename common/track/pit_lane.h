/* A road's pit lane. It is worked out from the road, so no course's bytes say anything of it.
 * It lies behind the barrier on one side. Lengths run along the centre line from its entry. */
#ifndef COMMON_TRACK_PIT_LANE_H
#define COMMON_TRACK_PIT_LANE_H

#include <stdint.h>

#define PIT_BOXES 32
/* The width of the driving lane, and of the boxes beyond it. */
#define PIT_STRIP_M_Q16 (4 * 65536)

typedef struct {
    int32_t entry_m_q16;  /* From the start line. */
    int32_t limit_m_q16;  /* The end of the ramp in. */
    int32_t merge_m_q16;  /* The start of the ramp out. */
    int32_t length_m_q16; /* 0 if the road has no room for a lane. */
    int32_t first_box_m_q16, box_pitch_m_q16;
    int32_t entry_offset_m_q16, lane_offset_m_q16, box_offset_m_q16, exit_offset_m_q16;
    int32_t limit_m_s_q16;
} pit_lane;

struct road;
pit_lane pit_lane_of(const struct road *road);
/* Why a road has none, in a few words. */
const char *pit_lane_lack(const struct road *road);
/* The middle of the way through. */
int32_t pit_lane_offset_m_q16(const pit_lane *lane, int32_t into_m_q16);
/* From `from` to `to` along an S as `gone` goes from 0 to `span`, and level on either side. */
int32_t pit_lane_ease(int32_t from, int32_t to, int32_t gone, int32_t span);

#endif
