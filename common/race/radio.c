#include "common/race/radio.h"

#define WAKE_M 100
#define WAKE_FULL_M 25 /* Between centres. */
#define WAKE_HALF_WIDTH_M_Q16 FIXED_Q16(35, 10)
#define WAKE_CORE_M_Q16 FIXED_Q16(15, 10)
#define WAKE_LEAST_M_S_Q16 FIXED_Q16(25, 1)

static bool is_fast(const racer *car, const track_road *road)
{
    return racer_is_solid(car) && racer_along_m_s_q16(car, road) > WAKE_LEAST_M_S_Q16;
}

static int32_t tow_behind(const track_road *road, const road_place *own, const road_place *ahead)
{
    int32_t gap_m = road_gap_m_q16(road, own->distance_m_q16, ahead->distance_m_q16) >> 16;
    if (gap_m < 2 * CAR_HALF_LENGTH_M_Q16 >> 16 || gap_m >= WAKE_M)
        return 0;
    const int32_t fringe_m_q16 = WAKE_HALF_WIDTH_M_Q16 - WAKE_CORE_M_Q16;
    int32_t inside_m_q16 =
        fixed_clamp(WAKE_HALF_WIDTH_M_Q16 - fixed_abs(ahead->offset_m_q16 - own->offset_m_q16), 0,
                    fringe_m_q16);
    const int32_t whole = (WAKE_M - WAKE_FULL_M) * fringe_m_q16;
    return (TOW_STRONGEST * (WAKE_M - fixed_max(gap_m, WAKE_FULL_M)) * inside_m_q16 + whole / 2) /
           whole;
}

static void settle_period(race_radio *radio, const race_field *field, uint32_t period)
{
    uint32_t fast = 0;
    FOR_EACH_SEAT (seat, field->present) {
        const racer *car = &field->racers[seat];
        if (racer_is_in_pit_lane(car))
            radio->orders[seat] = 0;
        if (racer_rules(car).slipstream && is_fast(car, field->road))
            fast |= SEAT_BIT(seat);
    }
    FOR_EACH_SEAT (seat, field->present) {
        int32_t tow = 0;
        FOR_EACH_SEAT (other, fast & SEAT_BIT(seat) ? fast : 0)
            tow = fixed_max(tow, tow_behind(field->road, &field->racers[seat].place,
                                            &field->racers[other].place));
        radio->words[seat][period % RADIO_PERIODS] =
            (uint16_t)(tow | radio->orders[seat] << TOW_BITS);
    }
}

void radio_tell(race_radio *radio, const race_field *field, uint32_t tick,
                car_controls controls[FIELD_SEATS])
{
    if (tick % RADIO_PERIOD_TICKS == 0)
        settle_period(radio, field, tick / RADIO_PERIOD_TICKS + RADIO_PERIODS - 1);
    FOR_EACH_SEAT (seat, field->present)
        controls[seat].radio = radio_word(radio, seat, tick, 0);
}
