#include "client-sdk/core/offline/offline.h"

#include "client-sdk/core/view/poses.h"
#include "common/race/classify.h"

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

offline_split offline_split_of(const offline *self, unsigned car)
{
    const racer_report *report = &self->field->reports[car];
    bool lap_done = report->events & RACER_LAP_DONE;
    return (offline_split){
        .tick = self->race.tick,
        .race_ms =
            lap_time_ms(self->race.tick - self->race.schedule.start_tick, report->crossing_q12),
        .lap_ms = lap_done ? report->lap.lap_ms : 0,
        .laps = (uint16_t)self->field->racers[car].lap.completed,
        .car = (uint8_t)car,
        .sector = (uint8_t)report->sector,
        .valid = lap_done && lap_is_valid(report->lap.faults),
    };
}

static void take_gap(offline *self, const offline_split *split)
{
    chicane_standing *row = &self->race.standings[split->car];
    uint32_t line = split->laps * ROAD_SECTORS + (split->sector + 1U) % ROAD_SECTORS;
    if (line > self->leading_line) {
        self->leading_line = line;
        self->first_ms[line % OFFLINE_LINES] = split->race_ms;
    }
    uint32_t lines_behind = self->leading_line - line;
    row->laps_behind = (uint16_t)(lines_behind / ROAD_SECTORS);
    if (lines_behind < OFFLINE_LINES)
        self->race.line_gaps_ms[split->car] = split->race_ms - self->first_ms[line % OFFLINE_LINES];
}

static void finish(offline *self, const offline_split *split, bool announce)
{
    chicane_race *race = &self->race;
    chicane_standing *row = &race->standings[split->car];
    bool first = race->schedule.phase == CHICANE_PHASE_RUNNING;
    race->schedule.phase = CHICANE_PHASE_FINISHING;
    row->status = CHICANE_FINISHED;
    row->total_ms = split->race_ms + row->penalty_ms;
    if (!announce)
        return;
    offline_sort(self);
    if (first)
        events_say(&race->events, CHICANE_EVENT_SESSION, 0, NULL);
    race_say_car(race, CHICANE_EVENT_FINISHED, split->car, row->position, row->total_ms);
}

void offline_take_split(offline *self, const offline_split *split, bool announce)
{
    chicane_race *race = &self->race;
    const race_schedule *schedule = &race->schedule;
    chicane_standing *row = &race->standings[split->car];
    if (row->status != CHICANE_RUNNING)
        return;
    if (schedule->kind == CHICANE_RACE)
        take_gap(self, split);
    if (split->lap_ms == 0)
        return;
    self->crossed_ms[split->car] = split->race_ms;
    row->laps++;
    row->last_lap_ms = split->lap_ms;
    if (split->valid && (!row->best_lap_ms || split->lap_ms < row->best_lap_ms))
        row->best_lap_ms = split->lap_ms;
    if (announce) {
        chicane_event event =
            race_car_event(race, CHICANE_EVENT_LAP, split->car, row->laps, split->lap_ms);
        event.valid = split->valid;
        events_push(&race->events, &event);
    }
    uint32_t last_lap = self->last_laps[split->car] ? self->last_laps[split->car] : schedule->laps;
    if (row->laps == last_lap || schedule->phase != CHICANE_PHASE_RUNNING)
        finish(self, split, announce);
}

void offline_forget_times(offline *self)
{
    self->leading_line = 0;
    self->race.schedule.phase = CHICANE_PHASE_RUNNING;
    for (unsigned car = 0; car < CHICANE_MAX_CARS; car++) {
        race_forget_times(&self->race, car);
        self->crossed_ms[car] = 0;
    }
}

/* Outside a race, the best lap stands in for the time of a one-lap race. */
static classify_entry entry_of(const offline *self, unsigned car)
{
    const chicane_standing *row = &self->race.standings[car];
    classify_entry entry = {.grid = self->grid[car], .status = (classify_status)row->status};
    if (self->race.schedule.kind != CHICANE_RACE) {
        entry.laps = row->best_lap_ms > 0;
        entry.total_us = (uint64_t)row->best_lap_ms * 1000;
        return entry;
    }
    entry.laps = row->laps;
    entry.total_us = (uint64_t)self->crossed_ms[car] * 1000;
    entry.penalty_ms = row->penalty_ms;
    if (row->status == CHICANE_RUNNING && (self->field->present >> car & 1)) {
        const track_road *road = self->field->road;
        int64_t into_lap_m_q16 = racer_distance_m_q16(&self->field->racers[car], road) -
                                 (int64_t)row->laps * road->length_m_q16;
        entry.lap_progress = fixed_saturate(into_lap_m_q16);
    }
    return entry;
}

void offline_sort(offline *self)
{
    chicane_race *race = &self->race;
    classify_entry entries[CHICANE_MAX_CARS];
    uint8_t order[CHICANE_MAX_CARS];
    bool all_done = race->schedule.phase != CHICANE_PHASE_RUNNING;
    for (unsigned i = 0; i < race->order_count; i++) {
        entries[i] = entry_of(self, race->order[i]);
        all_done &= entries[i].status != CLASSIFY_RUNNING;
    }
    classify_race(entries, race->order_count, order);
    for (unsigned i = 0; i < race->order_count; i++)
        order[i] = race->order[order[i]];
    race_set_order(race, order, race->order_count);
    race_measure_gaps(race);
    if (all_done)
        race->schedule.phase = CHICANE_PHASE_RESULTS;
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
