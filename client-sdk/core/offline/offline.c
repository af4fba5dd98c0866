#include "client-sdk/core/offline/offline.h"

#include "client-sdk/core/view/poses.h"

#define TICK_US_60 1000000U
#define PAUSE_US 250000

uint32_t offline_ticks_due(offline *self, uint32_t now_us, unsigned percent)
{
    uint32_t elapsed_us = stopwatch_advance(&self->watch, now_us);
    if (elapsed_us <= PAUSE_US)
        self->phase_us_60 += elapsed_us * percent / 100 * TICKS_PER_SECOND;
    uint32_t ticks = self->phase_us_60 / TICK_US_60;
    self->phase_us_60 %= TICK_US_60;
    return ticks;
}

int32_t offline_lag_q8(const offline *self)
{
    return TICK_Q8 - (int32_t)(self->phase_us_60 * TICK_Q8 / TICK_US_60);
}

void offline_show_timing(offline *self, const timekeeper *keeper, bool aloud)
{
    static const uint8_t statuses[] = {[CLASSIFY_RUNNING] = CHICANE_RUNNING,
                                       [CLASSIFY_FINISHED] = CHICANE_FINISHED,
                                       [CLASSIFY_UNFINISHED] = CHICANE_UNFINISHED,
                                       [CLASSIFY_RETIRED] = CHICANE_RETIRED,
                                       [CLASSIFY_DISQUALIFIED] = CHICANE_DISQUALIFIED};
    chicane_race *race = &self->race;
    const classify_sheet *sheet = &keeper->sheet;
    FOR_EACH_SEAT (car, sheet->seats) {
        const classify_place *place = &sheet->places[car];
        chicane_standing *row = &race->standings[car];
        row->status = statuses[place->status];
        row->laps = short_count(sheet->raced[car].laps);
        row->laps_behind = short_count(place->laps_down);
        row->gap_ms = place->gap_ms;
        row->last_lap_ms = keeper->cars[car].last_lap_ms;
        row->best_lap_ms = place->best_lap_ms;
        row->total_ms = place->status == CLASSIFY_RUNNING ? 0 : place->total_ms;
        row->penalty_ms = place->penalty_ms;
        race_take_stint(race, car, &keeper->cars[car].stint, aloud);
    }
    race_set_order(race, sheet->order, sheet->count);
    chicane_phase phase = sheet->is_over        ? CHICANE_PHASE_RESULTS
                          : keeper->flag_is_out ? CHICANE_PHASE_FINISHING
                                                : CHICANE_PHASE_RUNNING;
    if (aloud && phase != race->schedule.phase)
        events_say(&race->events, CHICANE_EVENT_SESSION, 0, NULL);
    race->schedule.phase = phase;
    race_tell_finishers(race, aloud);
}

void offline_tell_news(offline *self, const timekeeper *keeper, const timekeeper_news *news)
{
    chicane_race *race = &self->race;
    for (const struct timekeeper_item *item = news->items; item < news->items + news->count;
         item++) {
        const racer_report *report = &self->field->reports[item->seat];
        for (offence kind = 0; kind < ALL_OFFENCES; kind++) {
            if (item->penalty_ms[kind])
                race_say_penalty(race, item->seat, kind, item->penalty_ms[kind]);
            if (item->drive_throughs >> kind & 1)
                race_say_penalty(race, item->seat, kind, 0);
        }
        if (!(report->events & RACER_LAP_DONE))
            continue;
        chicane_event event =
            race_car_event(race, CHICANE_EVENT_LAP, item->seat,
                           keeper->sheet.raced[item->seat].laps, report->lap.lap_ms);
        event.valid = lap_is_valid(report->lap.faults);
        events_push(&race->events, &event);
    }
}

const racer *offline_racer(const chicane_race *race, unsigned car, car_controls *applied)
{
    const race_field *field = ((const offline *)race)->field;
    if (car >= FIELD_SEATS || !(field->present >> car & 1))
        return NULL;
    *applied = field->inputs[car].controls;
    return &field->racers[car];
}

bool offline_pose(chicane_race *race, unsigned car, chicane_pose *pose)
{
    car_controls applied;
    const racer *driven = offline_racer(race, car, &applied);
    if (driven)
        poses_of_racer(driven, &race->track->road, race->lag_q8, NULL, pose);
    return driven != NULL;
}
