#include "common/race/lap.h"

const char *lap_fault_text(uint32_t faults)
{
    static const struct {
        lap_fault fault;
        const char *text;
    } by_gravity[] = {{LAP_CUT, "cut the track"},
                      {LAP_RESET, "reset"},
                      {LAP_OFF_TRACK, "off the track"},
                      {LAP_JUMP_START, "jump start"},
                      {LAP_CONTACT, "contact with a car"},
                      {LAP_BARRIER, "hit a barrier"},
                      {LAP_RUN_UP, "incident in the run-up"},
                      {LAP_TOO_LONG, "longer than 20 minutes"},
                      {LAP_NOT_STANDARD, "not under standard conditions"}};
    for (size_t i = 0; i < sizeof by_gravity / sizeof by_gravity[0]; i++) {
        if (faults & by_gravity[i].fault)
            return by_gravity[i].text;
    }
    return "";
}

uint32_t lap_time_ms(uint32_t ticks, uint32_t fraction_q12)
{
    const uint32_t second_q12 = TICKS_PER_SECOND * LAP_TICK_Q12;
    uint64_t time_q12 = (uint64_t)ticks * LAP_TICK_Q12 + fraction_q12;
    return fixed_div_unsigned(time_q12 * 1000 + second_q12 / 2, second_q12);
}
