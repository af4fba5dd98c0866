#include "server/core/room/parts/timing.h"

#include "server/core/base/memory.h"

/* Practice may never end, so only each driver's fastest laps are kept in case of a void. */
#define PRACTICE_LAPS_KEPT 64

static void forget_laps(timing_book *book, uint32_t seats)
{
    FOR_EACH_SEAT (seat, seats) {
        free(book->valid_laps[seat].items);
        book->valid_laps[seat].items = NULL;
        book->valid_laps[seat].count = 0;
    }
}

void timing_begin(room_timing *timing, const session_rules *rules, const room_roster *roster,
                  int64_t race_id, int64_t round_id, uint32_t slot)
{
    forget_laps(&timing->book, UINT32_MAX);
    timing->book = (timing_book){.race_id = race_id, .round_id = round_id, .slot = slot};
    timekeeper_init(&timing->keeper, rules);
    FOR_EACH_SEAT (seat, roster->taken) {
        const roster_seat *held = &roster->seats[seat];
        timing->book.arrivals[seat] = held->arrival;
        timekeeper_seat(&timing->keeper, seat,
                        rules->kind == SESSION_RACE ? held->grid : held->arrival);
    }
}

void timing_forget_result(room_timing *timing)
{
    if (timing->before)
        forget_laps(&timing->before->book, UINT32_MAX);
    free(timing->before);
    timing->before = NULL;
}

void timing_keep_result(room_timing *timing)
{
    timing_forget_result(timing);
    timing->before = memory_zeroed(sizeof *timing->before);
    timing->before->sheet = timing->keeper.sheet;
    timing->before->book = timing->book;
    timing->book = (timing_book){0};
}

void timing_free(room_timing *timing)
{
    timing_forget_result(timing);
    forget_laps(&timing->book, UINT32_MAX);
}

void timing_seat(room_timing *timing, uint32_t seat, uint32_t arrival)
{
    timing->book.arrivals[seat] = arrival;
    timekeeper_seat(&timing->keeper, seat, arrival);
}

void timing_unseat(room_timing *timing, uint32_t seat)
{
    forget_laps(&timing->book, SEAT_BIT(seat));
    timekeeper_unseat(&timing->keeper, seat);
}

void timing_note_lap(room_timing *timing, uint32_t seat, int64_t set_unix_ms)
{
    const timekeeper *keeper = &timing->keeper;
    timing_lap lap = {.set_unix_ms = set_unix_ms,
                      .at_us = keeper->sheet.raced[seat].total_us,
                      .lap_ms = keeper->cars[seat].last_lap_ms};
    __auto_type laps = &timing->book.valid_laps[seat];
    if (keeper->sheet.rules.kind != SESSION_PRACTICE || laps->count < PRACTICE_LAPS_KEPT) {
        *MEMORY_APPEND(laps->items, laps->count) = lap;
        return;
    }
    timing_lap *least = laps->items;
    for (timing_lap *kept = laps->items; kept < laps->items + laps->count; kept++)
        if (kept->is_void != least->is_void ? kept->is_void : kept->lap_ms > least->lap_ms)
            least = kept;
    if (least->is_void || lap.lap_ms < least->lap_ms)
        *least = lap;
}

static bool is_about(const timing_book *book, const answer_decision *decision)
{
    if (decision->race_id)
        return decision->race_id == book->race_id;
    return decision->round_id && decision->round_id == book->round_id &&
           decision->slot == book->slot;
}

/* Voids or restores a lap, and finds the best lap that still stands. False if the seat has no such
 * lap. */
static bool strike_lap(timing_book *book, uint32_t seat, const answer_decision *decision,
                       classify_ruling *ruling)
{
    __auto_type laps = &book->valid_laps[seat];
    bool found = false;
    ruling->has_void_laps = true;
    ruling->best_lap_ms = 0;
    for (timing_lap *lap = laps->items; lap && lap < laps->items + laps->count; lap++) {
        if (lap->set_unix_ms == decision->lap_set_unix_ms && lap->lap_ms == decision->lap_ms) {
            lap->is_void = decision->kind == DECISION_VOID;
            found = true;
        }
        if (!lap->is_void && (!ruling->best_lap_ms || lap->lap_ms < ruling->best_lap_ms)) {
            ruling->best_lap_ms = lap->lap_ms;
            ruling->best_at_us = lap->at_us;
        }
    }
    return found;
}

static bool amend(timing_book *book, uint32_t seat, const answer_decision *decision,
                  classify_ruling *ruling)
{
    if (decision->kind == DECISION_VOID || decision->kind == DECISION_UNVOID)
        return strike_lap(book, seat, decision, ruling);
    if (decision->kind == DECISION_PENALTY)
        ruling->penalty_ms += decision->penalty_ms;
    else
        ruling->disqualified = decision->kind == DECISION_DISQUALIFY;
    return true;
}

static int seat_on_grid(const classify_sheet *sheet, uint32_t grid)
{
    FOR_EACH_SEAT (seat, sheet->seats)
        if (sheet->raced[seat].grid == grid)
            return (int)seat;
    return LEAGUE_NO_SEAT;
}

/* The store keeps no entry for practice, so there a lap is known by its driver's key. */
static int seat_of(const timing_book *book, const classify_sheet *sheet, const room_roster *roster,
                   const answer_decision *decision)
{
    if (decision->grid)
        return is_about(book, decision) ? seat_on_grid(sheet, decision->grid) : LEAGUE_NO_SEAT;
    FOR_EACH_SEAT (seat, sheet->seats & roster->taken & ~roster->bots)
        if (roster->seats[seat].arrival == book->arrivals[seat] &&
            memcmp(roster->seats[seat].driver.key, decision->key, LEAGUE_KEY_BYTES) == 0)
            return (int)seat;
    return LEAGUE_NO_SEAT;
}

static bool change_state(timing_book *book, const answer_decision *decision)
{
    if (!is_about(book, decision))
        return false;
    book->is_final = decision->kind == DECISION_FINAL;
    book->is_abandoned = decision->kind == DECISION_ABANDON;
    return true;
}

static bool rule_on_result(timing_result *result, const room_roster *roster,
                           const answer_decision *decision)
{
    int seat = seat_of(&result->book, &result->sheet, roster, decision);
    if (seat == LEAGUE_NO_SEAT)
        return false;
    classify_ruling ruling = result->sheet.rulings[seat];
    if (!amend(&result->book, (uint32_t)seat, decision, &ruling))
        return false;
    result->sheet.rulings[seat] = ruling;
    classify(&result->sheet);
    return true;
}

static bool rule_now(room_timing *timing, const room_roster *roster,
                     const answer_decision *decision, int *seat)
{
    *seat = seat_of(&timing->book, &timing->keeper.sheet, roster, decision);
    if (*seat == LEAGUE_NO_SEAT)
        return false;
    classify_ruling ruling = timing->keeper.sheet.rulings[*seat];
    if (!amend(&timing->book, (uint32_t)*seat, decision, &ruling))
        return false;
    timekeeper_rule(&timing->keeper, (uint32_t)*seat, &ruling);
    return true;
}

timing_change timing_take_decision(room_timing *timing, const room_roster *roster,
                                   const answer_decision *decision, int *seat)
{
    bool of_a_car = decision->kind < DECISION_FINAL;
    timing_result *before = timing->before;
    *seat = LEAGUE_NO_SEAT;
    if (of_a_car ? rule_now(timing, roster, decision, seat) : change_state(&timing->book, decision))
        return TIMING_CHANGED_NOW;
    if (!before || !(of_a_car ? rule_on_result(before, roster, decision)
                              : change_state(&before->book, decision)))
        return TIMING_UNMOVED;
    before->has_changed = true;
    return TIMING_CHANGED_BEFORE;
}
