#include "common/timing/pit_rules.h"

#include <string.h>

bool pit_rules_watch(timekeeper *keeper, const race_field *field, uint32_t seat)
{
    const racer *driven = &field->racers[seat];
    const uint32_t events = field->reports[seat].events;
    car_stint *stint = &keeper->cars[seat].stint, before = *stint;
    keeper->sheet.raced[seat].kind = stint->kind = driven->car.setup.kind;
    stint->in_pit_lane = racer_is_in_pit_lane(driven);
    if (!stint->in_pit_lane)
        stint->tyres = (uint32_t)driven->condition.tyres;
    if (events & RACER_PIT_ENTERED) {
        keeper->cars[seat].pitted_on_lap = keeper->sheet.raced[seat].laps + 1;
        keeper->cars[seat].pitted_on_tyres = (uint32_t)driven->condition.tyres;
    }
    if (events & RACER_DROVE_THROUGH && stint->drive_throughs_owed > 0)
        stint->drive_throughs_owed--;
    if (events & RACER_PIT_STOP_DONE) {
        stint->stops++;
        stint->from_lap = keeper->sheet.raced[seat].laps;
        stint->stopped_ms = lap_time_ms((uint32_t)driven->pit.stopped_ticks, 0);
        stint->lane_ms = lap_time_ms((uint32_t)driven->pit.lane_ticks, 0);
    }
    return memcmp(stint, &before, sizeof before) != 0;
}

bool pit_rules_punish(timed_car *car, const racer *driven, uint32_t laps, offence kind)
{
    if (!rules_open_the_pits(racer_rules(driven)) ||
        !(kind == OFFENCE_JUMP_START || (kind == OFFENCE_CUT && ++car->cuts % PIT_RULES_CUTS == 0)))
        return false;
    if (car->stint.drive_throughs_owed++ == 0)
        car->serve_by_lap = laps;
    car->serve_by_lap += PIT_RULES_LAPS_TO_SERVE;
    return true;
}

static void charge(timekeeper *keeper, struct timekeeper_item *item, offence kind, uint32_t ms)
{
    item->offences |= ms ? 1U << kind : 0;
    item->penalty_ms[kind] = ms;
    keeper->sheet.raced[item->seat].penalty_ms += ms;
}

void pit_rules_collect(timekeeper *keeper, const racer *driven, struct timekeeper_item *item)
{
    timed_car *car = &keeper->cars[item->seat];
    bool is_late =
        keeper->sheet.raced[item->seat].laps >= car->serve_by_lap && !car->stint.in_pit_lane;
    if (item->finished || is_late) {
        uint32_t owed = (uint32_t)fixed_min((int32_t)car->stint.drive_throughs_owed,
                                            TIMEKEEPER_PENALTY_MS_MAX / PIT_RULES_UNSERVED_MS);
        charge(keeper, item, OFFENCE_UNSERVED, owed * PIT_RULES_UNSERVED_MS);
        car->stint.drive_throughs_owed = 0;
    }
    uint32_t required = racer_rules(driven).pit_stops;
    if (item->finished && car->stint.stops < required)
        charge(keeper, item, OFFENCE_MISSED_STOP,
               (required - car->stint.stops) * PIT_RULES_MISSED_STOP_MS);
}
