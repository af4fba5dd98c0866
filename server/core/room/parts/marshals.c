#include "server/core/room/parts/marshals.h"

#include <stdlib.h>

#define MOVED_M_Q16 FIXED_Q16(20, 1)
#define PACE_S 60
#define DAWDLING_M_S 10
#define BLUE_ON_M_Q8 (50 * 256)
#define BLUE_OFF_M_Q8 (80 * 256)

void marshals_begin(room_marshals *marshals, uint32_t start_tick)
{
    marshals->blue = 0;
    marshals->pace_tick = start_tick;
    marshals->pace_m_q8 = 0;
    for (uint32_t seat = 0; seat < FIELD_SEATS; seat++)
        marshals_note_moving(marshals, seat, start_tick);
}

void marshals_note_moving(room_marshals *marshals, uint32_t seat, uint32_t tick)
{
    marshals->moved[seat].tick = tick;
}

uint32_t marshals_find_moving(room_marshals *marshals, const race_field *field, uint32_t seats,
                              uint32_t tick, uint32_t ticks)
{
    uint32_t moving = 0;
    FOR_EACH_SEAT (seat, seats) {
        int64_t distance_m_q16 = racer_distance_m_q16(&field->racers[seat], field->road);
        if (llabs(distance_m_q16 - marshals->moved[seat].from_m_q16) > MOVED_M_Q16) {
            marshals->moved[seat].from_m_q16 = distance_m_q16;
            marshals->moved[seat].tick = tick;
        }
        if ((int32_t)(tick - marshals->moved[seat].tick) < (int32_t)ticks)
            moving |= SEAT_BIT(seat);
    }
    return moving;
}

bool marshals_find_dawdling(room_marshals *marshals, const timekeeper *keeper, uint32_t tick)
{
    if ((int32_t)(tick - marshals->pace_tick) < PACE_S * TICKS_PER_SECOND)
        return false;
    int32_t made_m_q8 = (int32_t)(keeper->trail.front_m_q8 - marshals->pace_m_q8);
    marshals->pace_tick = tick;
    marshals->pace_m_q8 = keeper->trail.front_m_q8;
    return !keeper->flag_is_out && made_m_q8 < PACE_S * DAWDLING_M_S * 256;
}

static bool is_being_lapped(const timekeeper *keeper, uint32_t seat, int32_t length_m_q8,
                            int32_t reach_m_q8)
{
    uint32_t own_m_q8 = keeper->cars[seat].distance_m_q8;
    if ((int32_t)(keeper->trail.front_m_q8 - own_m_q8) < length_m_q8 - reach_m_q8)
        return false;
    FOR_EACH_SEAT (other, keeper->running & ~keeper->set_aside) {
        int32_t lead_m_q8 = (int32_t)(keeper->cars[other].distance_m_q8 - own_m_q8);
        if (lead_m_q8 > 0 && lead_m_q8 % length_m_q8 >= length_m_q8 - reach_m_q8)
            return true;
    }
    return false;
}

void marshals_watch_lapping(room_marshals *marshals, const timekeeper *keeper, uint32_t seats,
                            int32_t length_m_q16)
{
    uint32_t blue = 0;
    FOR_EACH_SEAT (seat, seats & keeper->running)
        if (is_being_lapped(keeper, seat, length_m_q16 >> 8,
                            marshals->blue & SEAT_BIT(seat) ? BLUE_OFF_M_Q8 : BLUE_ON_M_Q8))
            blue |= SEAT_BIT(seat);
    marshals->blue = blue;
}

Chicane__Flag marshals_flag(const room_marshals *marshals, const timekeeper *keeper, uint32_t seat)
{
    classify_status status = keeper->sheet.places[seat].status;
    if (status == CLASSIFY_DISQUALIFIED)
        return CHICANE__FLAG__FLAG_BLACK;
    if (status == CLASSIFY_FINISHED && keeper->flag_is_out)
        return CHICANE__FLAG__FLAG_CHEQUERED;
    return status == CLASSIFY_RUNNING && marshals->blue & SEAT_BIT(seat) ? CHICANE__FLAG__FLAG_BLUE
                                                                         : CHICANE__FLAG__FLAG_NONE;
}
