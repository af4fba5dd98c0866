#include "common/timing/rerun.h"

#include <string.h>

static session_rules rules_of(const Chicane__Recording__Race *about)
{
    session_rules rules = {.kind = SESSION_RACE,
                           .edition = about->edition ? about->edition : CLASSIFY_FIRST_EDITION,
                           .laps = about->laps,
                           .duration_s = about->duration_s};
    for (size_t kind = 0; kind < about->n_penalty_ms && kind < OFFENCES; kind++)
        rules.penalty_ms[kind] = about->penalty_ms[kind];
    return rules;
}

/* A driver who left as the grid formed is in no tick, and takes any free seat. */
static uint32_t seat_of(const race_rerun *rerun, uint32_t grid)
{
    const race_field *field = &rerun->player.field;
    uint32_t unclaimed = ~rerun->keeper.sheet.seats, spare = unclaimed & ~field->present;
    FOR_EACH_SEAT (seat, field->present & unclaimed)
        if (field->entrants[seat] == grid)
            return seat;
    return spare ? field_next_seat(&spare) : FIELD_SEATS;
}

static void seat_entrant(race_rerun *rerun, uint32_t seat,
                         const Chicane__Recording__Entrant *entrant)
{
    timekeeper *keeper = &rerun->keeper;
    rerun->entrants[seat] = entrant;
    timekeeper_seat(keeper, seat, entrant->grid);
    keeper->cars[seat] =
        (timed_car){.final_lap = entrant->status == CLASSIFY_FINISHED ? entrant->laps : 0,
                    .void_count = (uint32_t)entrant->n_void_laps,
                    .void_laps = entrant->void_laps};
    /* The claimed kind of car stands until the car's first step shows the true one. */
    keeper->sheet.raced[seat].kind = keeper->cars[seat].stint.kind = car_kind_of(entrant->car);
    keeper->sheet.rulings[seat].has_void_laps = entrant->n_void_laps > 0;
    keeper->set_aside |= entrant->set_aside ? SEAT_BIT(seat) : 0;
}

replay_status rerun_open(race_rerun *rerun, const track_road *road,
                         const Chicane__Recording__Race *about, const uint8_t *replay,
                         size_t replay_bytes)
{
    replay_player *player = &rerun->player;
    if (replay_open(player, road, replay, replay_bytes) != REPLAY_OK)
        return player->status;
    session_rules rules = rules_of(about);
    timekeeper_init(&rerun->keeper, &rules);
    rerun->about = about;
    rerun->grid_ticks = 0;
    memset(rerun->entrants, 0, sizeof rerun->entrants);
    for (size_t i = 0; i < about->n_entrants; i++) {
        uint32_t seat = seat_of(rerun, about->entrants[i]->grid);
        if (seat == FIELD_SEATS)
            return player->status = REPLAY_DIVERGED;
        seat_entrant(rerun, seat, about->entrants[i]);
    }
    if (player->field.present & ~rerun->keeper.sheet.seats)
        return player->status = REPLAY_DIVERGED;
    FOR_EACH_SEAT (seat, player->field.present)
        rerun->grid_ticks = (uint32_t)player->field.racers[seat].start_ticks;
    return REPLAY_OK;
}

static void hear_stewards(race_rerun *rerun, uint32_t seat)
{
    timekeeper *keeper = &rerun->keeper;
    const Chicane__Recording__Entrant *entrant = rerun->entrants[seat];
    /* The first edition kept what each car was given, but not what an offence cost. */
    if (keeper->sheet.rules.edition == CLASSIFY_FIRST_EDITION)
        keeper->sheet.raced[seat].penalty_ms = entrant->penalty_ms;
    classify_ruling ruling = keeper->sheet.rulings[seat];
    ruling.penalty_ms = entrant->steward_penalty_ms;
    ruling.disqualified = entrant->disqualified;
    timekeeper_rule(keeper, seat, &ruling);
}

bool rerun_step(race_rerun *rerun, timekeeper_news *news)
{
    replay_player *player = &rerun->player;
    timekeeper *keeper = &rerun->keeper;
    news->count = 0;
    news->flag_fell = false;
    if (!replay_step(player)) {
        timekeeper_close(keeper, &player->field, rerun->about->as_it_stood);
        FOR_EACH_SEAT (seat, keeper->sheet.seats)
            hear_stewards(rerun, seat);
        return false;
    }
    timekeeper_watch(keeper, &player->field, (int32_t)(player->tick - 1 - rerun->grid_ticks), news);
    for (uint32_t i = 0; i < news->count; i++)
        if (news->items[i].finished)
            hear_stewards(rerun, news->items[i].seat);
    return true;
}

void rerun_claims(const race_rerun *rerun, classify_sheet *sheet)
{
    *sheet = (classify_sheet){
        .rules = rules_of(rerun->about), .is_over = true, .seats = rerun->keeper.sheet.seats};
    FOR_EACH_SEAT (seat, sheet->seats) {
        const Chicane__Recording__Entrant *entrant = rerun->entrants[seat];
        bool left_the_road =
            entrant->status == CLASSIFY_FINISHED || entrant->status == CLASSIFY_RETIRED;
        sheet->raced[seat] = (classify_raced){
            .grid = entrant->grid,
            .status = left_the_road ? (classify_status)entrant->status : CLASSIFY_UNFINISHED,
            .kind = car_kind_of(entrant->car),
            .laps = entrant->laps,
            .penalty_ms = entrant->penalty_ms,
            .best_lap_ms = entrant->best_lap_ms,
            .road_laps = entrant->road_laps,
            .road_us = entrant->road_us,
            .total_us = entrant->total_us};
        sheet->rulings[seat] =
            (classify_ruling){.penalty_ms = entrant->steward_penalty_ms,
                              .disqualified = entrant->disqualified,
                              .has_void_laps = entrant->n_void_laps > 0,
                              .best_lap_ms = entrant->result ? entrant->result->best_lap_ms : 0};
    }
    classify(sheet);
}
