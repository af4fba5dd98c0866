#include "common/timing/classify.h"

#define CLASSIFIED_PERCENT 90

typedef enum { GROUP_IN, GROUP_OUT, GROUP_DISQUALIFIED } group;

/* Compared from top to bottom. */
typedef struct {
    group group;
    uint32_t laps;
    uint64_t time_us;
    uint64_t tie_break;
} ranking;

static uint32_t rounded_ms(uint64_t time_us)
{
    return fixed_div_unsigned(time_us + 500, 1000);
}

static uint32_t most_laps_finished(const classify_sheet *sheet)
{
    uint32_t most = 0;
    FOR_EACH_SEAT (seat, sheet->seats) {
        const classify_raced *raced = &sheet->raced[seat];
        if (raced->status == CLASSIFY_FINISHED && !sheet->rulings[seat].disqualified &&
            raced->laps > most)
            most = raced->laps;
    }
    return most;
}

/* A race by time has a distance only once somebody has finished it. */
static bool did_the_distance(const classify_sheet *sheet, const classify_raced *raced)
{
    uint64_t laps = sheet->rules.laps ? sheet->rules.laps : most_laps_finished(sheet);
    if (laps)
        return (uint64_t)raced->laps * 100 >= laps * CLASSIFIED_PERCENT;
    return raced->total_us >= (uint64_t)sheet->rules.duration_s * 10000 * CLASSIFIED_PERCENT;
}

static bool is_classified(const classify_sheet *sheet, uint32_t seat)
{
    const classify_raced *raced = &sheet->raced[seat];
    if (sheet->rulings[seat].disqualified)
        return false;
    if (!sheet->is_over || sheet->rules.edition == CLASSIFY_FIRST_EDITION)
        return raced->status != CLASSIFY_RETIRED;
    return raced->laps > 0 && (raced->status != CLASSIFY_RETIRED || did_the_distance(sheet, raced));
}

static void describe(const classify_sheet *sheet, uint32_t seat, classify_place *place)
{
    const classify_raced *raced = &sheet->raced[seat];
    const classify_ruling *ruling = &sheet->rulings[seat];
    int64_t penalty_ms = (int64_t)raced->penalty_ms + ruling->penalty_ms;
    *place = (classify_place){
        .status = ruling->disqualified ? CLASSIFY_DISQUALIFIED : raced->status,
        .best_lap_ms = ruling->has_void_laps ? ruling->best_lap_ms : raced->best_lap_ms,
        .penalty_ms = penalty_ms > 0 ? (uint32_t)fixed_saturate(penalty_ms) : 0};
    if (sheet->rules.kind != SESSION_RACE) {
        place->classified = place->best_lap_ms != 0;
        return;
    }
    place->classified = is_classified(sheet, seat);
    if (raced->laps)
        place->total_ms = rounded_ms(raced->total_us) + place->penalty_ms;
}

static ranking rank_by_best_lap(const classify_sheet *sheet, uint32_t seat)
{
    const classify_ruling *ruling = &sheet->rulings[seat];
    if (!sheet->places[seat].classified)
        return (ranking){.group = GROUP_OUT};
    return (ranking){.time_us = (uint64_t)sheet->places[seat].best_lap_ms * 1000,
                     .tie_break = ruling->has_void_laps ? ruling->best_at_us
                                                        : sheet->raced[seat].best_at_us};
}

static ranking rank_in_race(const classify_sheet *sheet, uint32_t seat)
{
    const classify_raced *raced = &sheet->raced[seat];
    const classify_place *place = &sheet->places[seat];
    bool keeps_its_place = place->classified || sheet->rules.edition == CLASSIFY_FIRST_EDITION;
    bool on_road = raced->road_laps && (place->classified || !sheet->is_over);
    return (ranking){.group = place->status == CLASSIFY_DISQUALIFIED ? GROUP_DISQUALIFIED
                              : keeps_its_place                      ? GROUP_IN
                                                                     : GROUP_OUT,
                     .laps = on_road ? raced->road_laps : raced->laps,
                     .time_us = (on_road ? raced->road_us : raced->total_us) +
                                (uint64_t)place->penalty_ms * 1000};
}

static bool is_ahead(const classify_sheet *sheet, const ranking *ranks, uint32_t seat,
                     uint32_t other)
{
    const ranking *a = &ranks[seat], *b = &ranks[other];
    if (a->group != b->group)
        return a->group < b->group;
    if (a->laps != b->laps)
        return a->laps > b->laps;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us;
    if (a->tie_break != b->tie_break)
        return a->tie_break < b->tie_break;
    return sheet->raced[seat].grid < sheet->raced[other].grid;
}

static void insert(classify_sheet *sheet, const ranking *ranks, uint32_t seat)
{
    uint32_t at = sheet->count++;
    for (; at > 0 && is_ahead(sheet, ranks, seat, sheet->order[at - 1]); at--)
        sheet->order[at] = sheet->order[at - 1];
    sheet->order[at] = (uint8_t)seat;
}

/* An insertion sort from the last order. That is nearly right, so each car takes about one
 * comparison. */
static void sort(classify_sheet *sheet, const ranking *ranks)
{
    uint32_t before = sheet->count, left = sheet->seats;
    sheet->count = 0;
    for (uint32_t at = 0; at < before; at++) {
        uint32_t seat = sheet->order[at];
        if (left & SEAT_BIT(seat))
            insert(sheet, ranks, seat);
        left &= ~SEAT_BIT(seat);
    }
    FOR_EACH_SEAT (seat, left)
        insert(sheet, ranks, seat);
}

static void measure_gap(const classify_sheet *sheet, const ranking *first, const ranking *rank,
                        classify_place *place)
{
    if (rank->group == GROUP_DISQUALIFIED || rank->laps > first->laps)
        return;
    place->laps_down = first->laps - rank->laps;
    place->has_gap = place->laps_down == 0 && (rank->group == GROUP_IN || !sheet->is_over);
    if (place->has_gap && rank->time_us > first->time_us)
        place->gap_ms = rounded_ms(rank->time_us) - rounded_ms(first->time_us);
}

/* Each class has one. Of two equal laps, the better placed car's wins. */
static void award_fastest_lap(classify_sheet *sheet)
{
    classify_place *holders[CAR_KINDS] = {0};
    for (uint32_t at = 0; at < sheet->count; at++) {
        classify_place *place = &sheet->places[sheet->order[at]];
        classify_place **holder = &holders[car_kind_of(sheet->raced[sheet->order[at]].kind)];
        bool eligible = sheet->rules.edition == CLASSIFY_FIRST_EDITION
                            ? place->status != CLASSIFY_DISQUALIFIED
                            : place->classified;
        if (eligible && place->best_lap_ms &&
            (!*holder || place->best_lap_ms < (*holder)->best_lap_ms))
            *holder = place;
    }
    for (car_kind kind = 0; kind < CAR_KINDS; kind++)
        if (holders[kind])
            holders[kind]->fastest_lap = true;
}

void classify(classify_sheet *sheet)
{
    ranking ranks[FIELD_SEATS] = {0};
    FOR_EACH_SEAT (seat, sheet->seats) {
        describe(sheet, seat, &sheet->places[seat]);
        ranks[seat] = sheet->rules.kind == SESSION_RACE ? rank_in_race(sheet, seat)
                                                        : rank_by_best_lap(sheet, seat);
    }
    sort(sheet, ranks);
    uint32_t in_class[CAR_KINDS] = {0};
    for (uint32_t at = 0; at < sheet->count; at++) {
        classify_place *place = &sheet->places[sheet->order[at]];
        place->position = at + 1;
        place->class_position = ++in_class[car_kind_of(sheet->raced[sheet->order[at]].kind)];
        measure_gap(sheet, &ranks[sheet->order[0]], &ranks[sheet->order[at]], place);
    }
    award_fastest_lap(sheet);
}

/* A tick is 50,000 / 3 microseconds. Whole threes are split off so that no 64-bit value is divided.
 */
uint64_t classify_time_us(uint32_t ticks, uint32_t fraction_q12)
{
    uint32_t rest_q12 = ticks % 3 * 4096 + fraction_q12;
    return (uint64_t)(ticks / 3) * 50000 + rest_q12 * 50000 / (3 * 4096);
}

const char *classify_status_name(classify_status status)
{
    static const char *const names[] = {"running", "finished", "unfinished", "retired",
                                        "disqualified"};
    return names[status];
}
