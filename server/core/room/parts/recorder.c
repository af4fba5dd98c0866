#include "server/core/room/parts/recorder.h"

#include <stdio.h>

#include "server/core/base/memory.h"

void recorder_open_seat(room_recorder *recorder, uint32_t seat)
{
    if (!recorder->proofs[seat].memory)
        proof_recorder_init(&recorder->proofs[seat], memory_or_abort(malloc(PROOF_MAX_BYTES)),
                            PROOF_MAX_BYTES);
}

void recorder_close_seat(room_recorder *recorder, uint32_t seat)
{
    free(recorder->proofs[seat].memory);
    recorder->proofs[seat] = (proof_recorder){0};
}

static void save_entrants(const room_recorder *recorder, record *item, uint32_t seats)
{
    const timekeeper *keeper = &recorder->timing->keeper;
    record_entrant entrants[FIELD_SEATS] = {0};
    size_t count = 0;
    FOR_EACH_SEAT (seat, seats) {
        const classify_raced *raced = &keeper->sheet.raced[seat];
        record_entrant *entrant = &entrants[count++];
        entrant->driver = recorder->roster->seats[seat].driver;
        record_entrant_set(entrant, raced);
        entrant->grid_drop = recorder->roster->seats[seat].grid_drop;
        entrant->car = (uint8_t)recorder->roster->seats[seat].kind;
        entrant->autopilot = recorder->race_piloted & SEAT_BIT(seat);
        entrant->set_aside = keeper->set_aside & SEAT_BIT(seat);
        if (!keeper->sheet.is_over)
            entrant->road_us = entrant->road_laps = 0;
    }
    item->payload = entrants;
    item->payload_bytes = count * sizeof *entrants;
    league_record(recorder->shared, item);
    item->payload = NULL;
}

static record session_record(const room_recorder *recorder, record_kind kind)
{
    const timing_book *book = &recorder->timing->book;
    record item = {
        .kind = kind,
        .session = {.round_id = book->round_id,
                    .slot = book->slot,
                    .kind = recorder->timing->keeper.sheet.rules.kind,
                    .first_race_id = book->race_id ? book->race_id : recorder->shared->next_race_id,
                    .at_unix_ms = recorder->shared->unix_ms}};
    memcpy(item.session.course, recorder->cars->track->digest, sizeof item.session.course);
    return item;
}

static void begin_race(room_recorder *recorder, const char *championship, const char *session,
                       uint32_t start_tick)
{
    const league_shared *shared = recorder->shared;
    const timing_book *book = &recorder->timing->book;
    const session_rules *rules = &recorder->timing->keeper.sheet.rules;
    recorder->replay_parts = 0;
    recorder->replay_memory = memory_or_abort(malloc(REPLAY_MAX_CHUNK_BYTES));
    replay_recorder_init(&recorder->replay, recorder->replay_memory);
    record_race_start *start = &recorder->start;
    *start = (record_race_start){.race_id = book->race_id,
                                 .round_id = book->round_id,
                                 .slot = book->slot,
                                 .room = recorder->room,
                                 .start_unix_ms = shared->unix_ms +
                                                  (int64_t)(int32_t)(start_tick - shared->tick) *
                                                      1000 / TICKS_PER_SECOND,
                                 .edition = rules->edition,
                                 .has_classes = field_count_seats(recorder->cars->kinds) > 1,
                                 .laps = rules->laps,
                                 .duration_s = rules->duration_s};
    memcpy(start->course, recorder->cars->track->digest, sizeof start->course);
    memcpy(start->championship, championship, NAME_SIZE);
    snprintf(start->session, sizeof start->session, "%s", session);
    memcpy(start->penalty_ms, rules->penalty_ms, sizeof start->penalty_ms);
    save_entrants(recorder, &(record){.kind = RECORD_RACE_START, .race_start = *start},
                  recorder->roster->taken);
}

void recorder_begin_session(room_recorder *recorder, const char *championship, const char *session,
                            uint32_t start_tick)
{
    recorder->race_piloted = 0;
    FOR_EACH_SEAT (seat, recorder->roster->taken) {
        const league_member *member = recorder->roster->seats[seat].member;
        if (member && member->pilot)
            recorder->race_piloted |= SEAT_BIT(seat);
    }
    if (recorder->timing->book.round_id) {
        record item = session_record(recorder, RECORD_SESSION);
        league_record(recorder->shared, &item);
    }
    if (recorder->timing->book.race_id)
        begin_race(recorder, championship, session, start_tick);
}

void recorder_extend_race(room_recorder *recorder)
{
    const session_rules *rules = &recorder->timing->keeper.sheet.rules;
    recorder->start.room = recorder->room;
    recorder->start.laps = rules->laps;
    recorder->start.duration_s = rules->duration_s;
    league_record(recorder->shared,
                  &(record){.kind = RECORD_RACE_START, .race_start = recorder->start});
}

void recorder_save_entry(room_recorder *recorder, uint32_t seat)
{
    if (recorder_is_racing(recorder))
        save_entrants(recorder,
                      &(record){.kind = RECORD_RACE_ENTRY, .race_entry = {recorder->start.race_id}},
                      SEAT_BIT(seat));
}

void recorder_save_pit_stop(room_recorder *recorder, uint32_t seat)
{
    const timekeeper *keeper = &recorder->timing->keeper;
    const car_stint *stint = &keeper->cars[seat].stint;
    if (recorder_is_racing(recorder))
        league_record(recorder->shared,
                      &(record){.kind = RECORD_PIT_STOP,
                                .pit_stop = {.race_id = recorder->start.race_id,
                                             .grid = keeper->sheet.raced[seat].grid,
                                             .number = stint->stops,
                                             .race_lap = keeper->cars[seat].pitted_on_lap,
                                             .stopped_ms = stint->stopped_ms,
                                             .lane_ms = stint->lane_ms,
                                             .tyres = stint->tyres,
                                             .old_tyres = keeper->cars[seat].pitted_on_tyres}});
}

void recorder_end_qualifying(room_recorder *recorder)
{
    record item = session_record(recorder, RECORD_QUALIFYING_END);
    save_entrants(recorder, &item, recorder->roster->taken);
}

static void save_replay(room_recorder *recorder)
{
    record item = {.kind = RECORD_REPLAY,
                   .payload = recorder->replay_memory,
                   .payload_bytes = replay_take_chunk(&recorder->replay, &recorder->cars->field),
                   .replay = {.race_id = recorder->start.race_id, .part = recorder->replay_parts}};
    if (item.payload_bytes == 0)
        return;
    recorder->replay_parts++;
    league_record(recorder->shared, &item);
}

void recorder_end_race(room_recorder *recorder, record_ending ending, bool as_it_stood)
{
    save_replay(recorder);
    record item = {.kind = RECORD_RACE_END,
                   .race_end = {.race_id = recorder->start.race_id,
                                .end_unix_ms = recorder->shared->unix_ms,
                                .ending = ending,
                                .as_it_stood = as_it_stood}};
    save_entrants(recorder, &item, recorder->roster->taken);
    free(recorder->replay_memory);
    recorder->replay_memory = NULL;
}

void recorder_take_controls(room_recorder *recorder)
{
    if (!recorder_is_racing(recorder))
        return;
    /* A full chunk waits until now, so that it holds whatever changed between the two steps. The
     * race may end there instead, and its last chunk must. */
    if (replay_chunk_is_due(&recorder->replay))
        save_replay(recorder);
    replay_record(&recorder->replay, &recorder->cars->field, recorder->cars->controls,
                  recorder->cars->tick);
}

void recorder_take_step(room_recorder *recorder)
{
    const race_field *field = &recorder->cars->field;
    FOR_EACH_SEAT (seat, field->present & ~recorder->roster->bots)
        proof_record(&recorder->proofs[seat], &field->inputs[seat]);
}

void recorder_start_lap(room_recorder *recorder, uint32_t seat)
{
    const league_member *member = recorder->roster->seats[seat].member;
    if (!member)
        return;
    recorder->lap_piloted &= ~SEAT_BIT(seat);
    if (member->pilot ||
        (member->had_pilot && recorder->shared->tick - member->pilot_off_tick < LAP_RUN_UP_TICKS))
        recorder->lap_piloted |= SEAT_BIT(seat);
    proof_begin(&recorder->proofs[seat], &recorder->cars->field.racers[seat]);
}

void recorder_note_pilot(room_recorder *recorder, uint32_t seat)
{
    recorder->lap_piloted |= SEAT_BIT(seat);
    if (recorder->race_piloted & SEAT_BIT(seat) ||
        !(recorder->timing->keeper.running & SEAT_BIT(seat)))
        return;
    recorder->race_piloted |= SEAT_BIT(seat);
    recorder_save_entry(recorder, seat);
}

/* A time that is not as long as the ticks that were driven can only come from a fault. */
static bool matches_its_proof(const lap_result *result, const proof_recorder *proof)
{
    int64_t driven_ms = (int64_t)proof->ticks * 1000 / TICKS_PER_SECOND;
    return llabs(driven_ms - result->lap_ms) <= 2000 / TICKS_PER_SECOND;
}

static void describe_progress(const room_recorder *recorder, uint32_t seat, record_lap *lap)
{
    const timing_book *book = &recorder->timing->book;
    const classify_raced *raced = &recorder->timing->keeper.sheet.raced[seat];
    if (lap->session == SESSION_PRACTICE)
        return;
    lap->round_id = book->round_id;
    lap->slot = book->slot;
    lap->grid = raced->grid;
    lap->race_time_us = (int64_t)raced->total_us;
    if (lap->session != SESSION_RACE)
        return;
    lap->race_id = book->race_id;
    lap->race_laps = raced->laps;
    lap->penalty_ms = raced->penalty_ms;
    lap->took_flag = raced->status == CLASSIFY_FINISHED;
}

record_lap recorder_save_lap(room_recorder *recorder, uint32_t seat, const char *event)
{
    const roster_seat *held = &recorder->roster->seats[seat];
    const racer *car = &recorder->cars->field.racers[seat];
    const lap_result *result = &recorder->cars->field.reports[seat].lap;
    proof_recorder *proof = &recorder->proofs[seat];
    record item = {.kind = RECORD_LAP};
    if (held->member) {
        item.ticket = held->member->ticket;
        item.payload = proof->memory;
        item.payload_bytes = proof_finish(proof, car);
    }
    record_lap *lap = &item.lap;
    lap->driver = held->driver;
    lap->room = recorder->room;
    lap->session = recorder->timing->keeper.sheet.rules.kind;
    memcpy(lap->course, recorder->cars->track->digest, sizeof lap->course);
    if (event)
        memcpy(lap->event, event, NAME_SIZE);
    lap->set_unix_ms = recorder->shared->unix_ms;
    lap->lap_ms = result->lap_ms;
    memcpy(lap->sector_ms, result->sector_ms, sizeof lap->sector_ms);
    lap->front_wing = (uint8_t)car->car.setup.front_wing;
    lap->rear_wing = (uint8_t)car->car.setup.rear_wing;
    lap->car = car->car.setup.kind;
    lap->faults = result->faults;
    lap->valid = lap_is_valid(result->faults);
    lap->on_board = lap_is_for_board(result->faults) && item.payload_bytes > 0 &&
                    matches_its_proof(result, proof);
    lap->autopilot = recorder->lap_piloted & SEAT_BIT(seat) || held->driver.is_bot;
    describe_progress(recorder, seat, lap);
    if (held->member || lap->race_id)
        league_record(recorder->shared, &item);
    return *lap;
}
