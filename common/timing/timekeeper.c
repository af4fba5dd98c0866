#include "common/timing/timekeeper.h"

#include "common/timing/pit_rules.h"
#include "common/timing/wrong_way.h"

#include <string.h>

#define NO_SEAT FIELD_SEATS

static bool is_race(const timekeeper *keeper)
{
    return keeper->sheet.rules.kind == SESSION_RACE;
}

/* While a race runs, this gives lapped cars a gap in time too, and keeps each gap at least as large
 * as the one above it. */
static void smooth_road_gaps(timekeeper *keeper)
{
    classify_sheet *sheet = &keeper->sheet;
    uint32_t first = sheet->order[0];
    const classify_raced *leader = &sheet->raced[first];
    const classify_place *above = &sheet->places[first];
    for (uint32_t at = 1; at < sheet->count; at++) {
        const classify_raced *raced = &sheet->raced[sheet->order[at]];
        classify_place *place = &sheet->places[sheet->order[at]];
        if (place->status == CLASSIFY_DISQUALIFIED)
            return;
        if (place->laps_down) {
            int64_t within_lap_us =
                (int64_t)(raced->road_laps ? raced->road_us : raced->total_us) -
                (int64_t)(leader->road_laps ? leader->road_us : leader->total_us);
            place->gap_ms = (uint32_t)fixed_max(
                fixed_saturate((int64_t)place->laps_down * keeper->cars[first].last_lap_ms +
                               fixed_div(within_lap_us, 1000)),
                0);
        }
        if (place->laps_down < above->laps_down)
            place->laps_down = above->laps_down;
        if (place->gap_ms < above->gap_ms)
            place->gap_ms = above->gap_ms;
        if (raced->status != CLASSIFY_FINISHED)
            place->gap_ms +=
                (TIMEKEEPER_GAP_MS - place->gap_ms % TIMEKEEPER_GAP_MS) % TIMEKEEPER_GAP_MS;
        above = place;
    }
}

static void rank(timekeeper *keeper)
{
    classify(&keeper->sheet);
    if (is_race(keeper) && !keeper->sheet.is_over && keeper->sheet.count > 0)
        smooth_road_gaps(keeper);
    keeper->revision++;
}

void timekeeper_init(timekeeper *keeper, const session_rules *rules)
{
    memset(keeper, 0, sizeof *keeper);
    keeper->sheet.rules = *rules;
    keeper->ticks = -1;
}

void timekeeper_seat(timekeeper *keeper, uint32_t seat, uint32_t grid)
{
    keeper->sheet.seats |= SEAT_BIT(seat);
    keeper->running |= SEAT_BIT(seat);
    keeper->sheet.raced[seat] = (classify_raced){.grid = grid};
    keeper->sheet.rulings[seat] = (classify_ruling){0};
    keeper->cars[seat] = (timed_car){0};
    rank(keeper);
}

void timekeeper_unseat(timekeeper *keeper, uint32_t seat)
{
    keeper->sheet.seats &= ~SEAT_BIT(seat);
    keeper->running &= ~SEAT_BIT(seat);
    rank(keeper);
}

static void locate(timekeeper *keeper, const race_field *field, uint32_t seat)
{
    keeper->cars[seat].distance_m_q8 =
        (uint32_t)(racer_distance_m_q16(&field->racers[seat], field->road) >> 8);
}

static int32_t lead_m_q8(const timekeeper *keeper, uint32_t seat, uint32_t other)
{
    return (int32_t)(keeper->cars[seat].distance_m_q8 - keeper->cars[other].distance_m_q8);
}

static uint32_t furthest_of(const timekeeper *keeper, uint32_t seats)
{
    uint32_t furthest = NO_SEAT;
    FOR_EACH_SEAT (seat, seats)
        if (furthest == NO_SEAT || lead_m_q8(keeper, seat, furthest) > 0)
            furthest = seat;
    return furthest;
}

static uint32_t locate_leader(timekeeper *keeper, const race_field *field)
{
    FOR_EACH_SEAT (seat, keeper->running)
        locate(keeper, field, seat);
    return furthest_of(keeper, keeper->running);
}

/* Each car is timed to the front of the trail: the leader or, after the flag, the finish. */
static void measure_road(timekeeper *keeper, const race_field *field)
{
    uint32_t leader = locate_leader(keeper, field);
    if (keeper->ticks < 0 || leader == NO_SEAT)
        return;
    leader_trail *trail = &keeper->trail;
    if (!keeper->flag_is_out)
        trail_move_front(trail, keeper->cars[leader].distance_m_q8,
                         (uint32_t)keeper->ticks % TRAIL_STEP_TICKS);
    /* A disqualified car may be furthest ahead, but laps down are counted from the real leader. */
    if (keeper->set_aside && (keeper->running & ~keeper->set_aside))
        leader = furthest_of(keeper, keeper->running & ~keeper->set_aside);
    int32_t lead_laps =
        (int32_t)(keeper->flag_is_out ? keeper->flag_laps : keeper->sheet.raced[leader].laps + 1);
    int32_t length_m_q8 = field->road->length_m_q16 >> 8;
    uint64_t now_us = classify_time_us((uint32_t)keeper->ticks + 1, 0);
    FOR_EACH_SEAT (seat, keeper->sheet.seats) {
        classify_raced *raced = &keeper->sheet.raced[seat];
        if (raced->status == CLASSIFY_FINISHED)
            continue;
        uint32_t at_m_q8 = keeper->cars[seat].distance_m_q8;
        int32_t laps_down = keeper->flag_is_out ? lead_laps - 1 - (int32_t)raced->laps
                                                : lead_m_q8(keeper, leader, seat) / length_m_q8;
        laps_down = fixed_clamp(laps_down, 0, lead_laps - 1);
        raced->road_laps = (uint32_t)(lead_laps - laps_down);
        raced->road_us =
            now_us + trail_lag_us(trail, at_m_q8 + (uint32_t)laps_down * (uint32_t)length_m_q8);
    }
}

static void mark_trail(timekeeper *keeper, const race_field *field)
{
    uint32_t leader = locate_leader(keeper, field);
    if (leader == NO_SEAT)
        return;
    const timed_car *car = &keeper->cars[leader];
    trail_mark(&keeper->trail, keeper->trail.count ? car->marked_m_q8 : car->distance_m_q8,
               car->distance_m_q8);
    FOR_EACH_SEAT (seat, keeper->running)
        keeper->cars[seat].marked_m_q8 = keeper->cars[seat].distance_m_q8;
}

static bool take_comings_and_goings(timekeeper *keeper, const race_field *field)
{
    bool changed = false;
    FOR_EACH_SEAT (seat, keeper->sheet.seats & (keeper->running ^ field->present)) {
        classify_raced *raced = &keeper->sheet.raced[seat];
        if (raced->status == CLASSIFY_FINISHED)
            continue;
        raced->status = raced->status == CLASSIFY_RETIRED ? CLASSIFY_RUNNING : CLASSIFY_RETIRED;
        keeper->running ^= SEAT_BIT(seat);
        locate(keeper, field, seat);
        changed = true;
    }
    return changed;
}

void timekeeper_count_cars(timekeeper *keeper, const race_field *field)
{
    if (!is_race(keeper) || keeper->sheet.is_over || !take_comings_and_goings(keeper, field))
        return;
    measure_road(keeper, field);
    rank(keeper);
}

static void penalise(timekeeper *keeper, const race_field *field, uint32_t strays,
                     struct timekeeper_item *item)
{
    const racer_report *report = &field->reports[item->seat];
    static const uint32_t events[OFFENCES] = {
        [OFFENCE_JUMP_START] = RACER_JUMPED_START, [OFFENCE_CUT] = RACER_CUT};
    uint32_t *total_ms = &keeper->sheet.raced[item->seat].penalty_ms;
    for (offence kind = 0; kind < OFFENCES; kind++) {
        if (!(kind == OFFENCE_WRONG_WAY ? strays & SEAT_BIT(item->seat)
                                        : report->events & events[kind]))
            continue;
        item->offences |= 1U << kind;
        uint32_t set_ms = keeper->sheet.rules.penalty_ms[kind];
        if (set_ms == 0 || *total_ms > TIMEKEEPER_PENALTY_MS_MAX)
            continue;
        if (pit_rules_punish(&keeper->cars[item->seat], &field->racers[item->seat],
                             keeper->sheet.raced[item->seat].laps, kind))
            item->drive_throughs |= 1U << kind;
        /* For a jump start, a drive-through replaces the time penalty. */
        if (item->drive_throughs & 1U << OFFENCE_JUMP_START && kind == OFFENCE_JUMP_START)
            continue;
        item->penalty_ms[kind] = set_ms + (kind == OFFENCE_CUT ? report->gained_ms : 0);
        *total_ms += item->penalty_ms[kind];
    }
}

static bool is_void(const timed_car *car, uint32_t lap)
{
    for (uint32_t i = 0; i < car->void_count; i++)
        if (car->void_laps[i] == lap)
            return true;
    return false;
}

static void offer_best(uint32_t *best_ms, uint64_t *best_at_us, uint32_t lap_ms, uint64_t at_us)
{
    if (*best_ms && *best_ms <= lap_ms)
        return;
    *best_ms = lap_ms;
    *best_at_us = at_us;
}

static void count_lap(timekeeper *keeper, uint32_t seat, const racer_report *report)
{
    classify_raced *raced = &keeper->sheet.raced[seat];
    classify_ruling *ruling = &keeper->sheet.rulings[seat];
    uint32_t lap_ms = keeper->cars[seat].last_lap_ms = report->lap.lap_ms;
    raced->laps++;
    raced->total_us = classify_time_us((uint32_t)keeper->ticks, report->crossing_q12);
    if (!lap_is_valid(report->lap.faults))
        return;
    offer_best(&raced->best_lap_ms, &raced->best_at_us, lap_ms, raced->total_us);
    if (!is_void(&keeper->cars[seat], raced->laps))
        offer_best(&ruling->best_lap_ms, &ruling->best_at_us, lap_ms, raced->total_us);
}

static bool leads_by_laps(const timekeeper *keeper, uint32_t seat)
{
    FOR_EACH_SEAT (other, keeper->running & ~keeper->set_aside & ~SEAT_BIT(seat))
        if (keeper->sheet.raced[other].laps >= keeper->sheet.raced[seat].laps)
            return false;
    return true;
}

/* For a car that has just completed a lap of a race. */
static bool has_done_the_race(const timekeeper *keeper, uint32_t seat)
{
    const session_rules *rules = &keeper->sheet.rules;
    uint32_t laps = keeper->sheet.raced[seat].laps;
    if (rules->edition == CLASSIFY_FIRST_EDITION)
        return laps == keeper->cars[seat].final_lap;
    return rules->laps ? laps >= rules->laps
                       : timekeeper_time_is_up(keeper) && leads_by_laps(keeper, seat);
}

static void finish(timekeeper *keeper, uint32_t seat)
{
    classify_raced *raced = &keeper->sheet.raced[seat];
    raced->status = CLASSIFY_FINISHED;
    raced->road_laps = 0;
    raced->road_us = 0;
    keeper->running &= ~SEAT_BIT(seat);
}

static void bring_out_flag(timekeeper *keeper, const race_field *field, uint32_t seat)
{
    locate(keeper, field, seat);
    /* This step's mark, if it has one, has not been made. */
    trail_move_front(&keeper->trail, keeper->cars[seat].distance_m_q8,
                     (uint32_t)(keeper->ticks + TRAIL_STEP_TICKS - 1) % TRAIL_STEP_TICKS + 1);
    keeper->flag_is_out = true;
    keeper->flag_laps = keeper->sheet.raced[seat].laps;
}

static void take_lap(timekeeper *keeper, const race_field *field, struct timekeeper_item *item,
                     timekeeper_news *news)
{
    uint32_t seat = item->seat;
    count_lap(keeper, seat, &field->reports[seat]);
    bool is_done = is_race(keeper) && has_done_the_race(keeper, seat);
    bool others_contend = keeper->running & ~keeper->set_aside;
    if (is_done && !keeper->flag_is_out &&
        !(keeper->set_aside & SEAT_BIT(seat) && others_contend)) {
        bring_out_flag(keeper, field, seat);
        news->flag_fell = true;
    }
    item->finished = is_done || keeper->flag_is_out;
    if (is_race(keeper))
        pit_rules_collect(keeper, &field->racers[seat], item);
    if (item->finished)
        finish(keeper, seat);
}

static uint64_t crossing_rank(const timekeeper *keeper, const race_field *field, uint32_t seat)
{
    const racer_report *report = &field->reports[seat];
    uint64_t crossing_q12 = report->events & RACER_SECTOR_DONE ? report->crossing_q12 : 0;
    return crossing_q12 << 32 | keeper->sheet.raced[seat].grid;
}

/* The order within a tick decides who is shown the flag. */
static void list_eventful(const timekeeper *keeper, const race_field *field, uint32_t seats,
                          timekeeper_news *news)
{
    news->flag_fell = false;
    news->count = 0;
    FOR_EACH_SEAT (seat, seats) {
        uint32_t at = news->count++;
        for (; at > 0 && crossing_rank(keeper, field, seat) <
                             crossing_rank(keeper, field, news->items[at - 1].seat);
             at--)
            news->items[at] = news->items[at - 1];
        news->items[at] = (struct timekeeper_item){.seat = seat};
    }
}

bool timekeeper_watch(timekeeper *keeper, const race_field *field, int32_t ticks,
                      timekeeper_news *news)
{
    if (keeper->sheet.is_over)
        return false;
    keeper->ticks = ticks;
    bool racing = is_race(keeper);
    bool at_step = racing && ticks >= 0 && ticks % TRAIL_STEP_TICKS == 0;
    bool changed =
        racing && keeper->running != field->present && take_comings_and_goings(keeper, field);
    FOR_EACH_SEAT (seat, (field->eventful | field->disturbed) & keeper->running)
        changed |= pit_rules_watch(keeper, field, seat);
    uint32_t strays = racing ? wrong_way_watch(keeper, field) : 0;
    uint32_t eventful = strays | (field->eventful & keeper->running);
    if (!at_step && !changed && !eventful)
        return false;

    list_eventful(keeper, field, eventful, news);
    for (uint32_t i = 0; i < news->count; i++) {
        struct timekeeper_item *item = &news->items[i];
        const racer_report *report = &field->reports[item->seat];
        if (racing)
            penalise(keeper, field, strays, item);
        if (report->events & RACER_LAP_DONE)
            take_lap(keeper, field, item, news);
        changed |= item->offences || (report->events & RACER_LAP_DONE);
    }
    if (at_step && !keeper->flag_is_out)
        mark_trail(keeper, field);
    if (racing && (at_step || changed))
        measure_road(keeper, field);
    if (at_step || changed)
        rank(keeper);
    return true;
}

void timekeeper_rule(timekeeper *keeper, uint32_t seat, const classify_ruling *ruling)
{
    keeper->sheet.rulings[seat] = *ruling;
    /* `set_aside` is frozen once it could decide who brings out the flag. A replay then gets the
     * same flag from its final value, without knowing when the stewards decided. */
    bool can_matter = keeper->flag_is_out || keeper->sheet.is_over ||
                      timekeeper_time_is_up(keeper) ||
                      keeper->sheet.raced[seat].status == CLASSIFY_FINISHED;
    if (!can_matter)
        keeper->set_aside =
            (keeper->set_aside & ~SEAT_BIT(seat)) | (ruling->disqualified ? SEAT_BIT(seat) : 0);
    rank(keeper);
}

void timekeeper_extend(timekeeper *keeper, uint32_t laps, uint32_t seconds)
{
    keeper->sheet.rules.laps += laps;
    keeper->sheet.rules.duration_s += seconds;
}

uint32_t timekeeper_show_flag(timekeeper *keeper, const race_field *field)
{
    uint32_t stopped = 0;
    keeper->flag_is_out = true;
    FOR_EACH_SEAT (seat, keeper->running)
        if (!(field->present & SEAT_BIT(seat)) || !(field->racers[seat].flags & RACER_TIMING)) {
            finish(keeper, seat);
            stopped |= SEAT_BIT(seat);
        }
    rank(keeper);
    return stopped;
}

void timekeeper_close(timekeeper *keeper, const race_field *field, bool as_it_stands)
{
    if (keeper->sheet.is_over)
        return;
    if (is_race(keeper)) {
        take_comings_and_goings(keeper, field);
        measure_road(keeper, field);
    }
    FOR_EACH_SEAT (seat, keeper->sheet.seats) {
        classify_raced *raced = &keeper->sheet.raced[seat];
        if (!as_it_stands || !keeper->running || raced->laps == 0) {
            raced->road_laps = 0;
            raced->road_us = 0;
        }
        if (raced->status == CLASSIFY_RUNNING)
            raced->status = is_race(keeper) ? CLASSIFY_UNFINISHED : CLASSIFY_FINISHED;
    }
    keeper->running = 0;
    keeper->sheet.is_over = true;
    rank(keeper);
}
