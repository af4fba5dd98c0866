/* Turns what happened in a tick into laps, records and a running order. */
#include "server/core/league/inside.h"

#define PROGRESS_ORIGIN (1 << 30) /* Keeps a running car's progress above a finished car's 0. */

void timing_reset(league_room *room)
{
    FOR_EACH_SEAT (seat, room->taken) {
        room_seat *held = &room->seats[seat];
        held->prior_grid = held->entry.grid;
        held->entry = (classify_entry){0};
        held->last_lap_ms = held->gap_ms = held->laps_down = 0;
        held->flag = CHICANE__FLAG__FLAG_NONE;
    }
    room->done = room->arriving = room->to_reset = room->stale_rows = room->lead_gate = 0;
    room->stale_order = room->order_unsent = true;
}

/* A session against the clock is a race of one lap, with the order of arrival as its grid. */
static classify_entry ranking_entry(const league_room *room, uint32_t seat)
{
    const room_seat *held = &room->seats[seat];
    classify_entry entry = held->entry;
    if (!room_is_racing(room)) {
        bool has_time = entry.best_lap_ms != 0;
        return (classify_entry){.laps = has_time,
                                .total_us = (uint64_t)entry.best_lap_ms << 32 |
                                            (has_time ? held->best_lap_serial : held->arrival)};
    }
    if (entry.status == CLASSIFY_RUNNING && !session_is_on_grid(room)) {
        const track_road *road = &room->track->road;
        int64_t into_lap_m_q16 = racer_distance_m_q16(&room->field.racers[seat], road) -
                                 (int64_t)entry.laps * road->length_m_q16;
        entry.lap_progress = PROGRESS_ORIGIN + (int32_t)(into_lap_m_q16 / 4096);
    }
    return entry;
}

void timing_rank(const league_room *room, uint8_t order[FIELD_SEATS], uint32_t *count)
{
    classify_entry entries[FIELD_SEATS];
    uint8_t seats[FIELD_SEATS];
    *count = 0;
    FOR_EACH_SEAT (seat, room->taken) {
        entries[*count] = ranking_entry(room, seat);
        seats[(*count)++] = (uint8_t)seat;
    }
    if (*count > 0)
        classify_race(entries, *count, order);
    for (uint32_t place = 0; place < *count; place++)
        order[place] = seats[order[place]];
}

void timing_order(league_room *room)
{
    uint8_t order[FIELD_SEATS];
    uint32_t count;
    timing_rank(room, order, &count);
    room->order_unsent |= count != room->order_count || memcmp(order, room->order, count) != 0;
    memcpy(room->order, order, count);
    room->order_count = count;
    room->stale_order = false;
}

void timing_set_flag(league_room *room, uint32_t seat, Chicane__Flag flag)
{
    room_seat *held = &room->seats[seat];
    if (held->flag != flag && held->member && held->member->ready)
        member_send(room->all, held->member, EVENT(FLAG, flag, flag));
    held->flag = flag;
}

/* The car drives on intangible, so that it cannot spoil the laps still to be finished. */
void timing_take_flag(league_room *room, uint32_t seat)
{
    room->done |= SEAT_BIT(seat);
    room->arriving &= ~SEAT_BIT(seat);
    room->stale_rows |= SEAT_BIT(seat);
    room->stale_order = true;
    room->seats[seat].entry.status = CLASSIFY_FINISHED;
    field_set_intangible(&room->field, seat, true);
    timing_set_flag(room, seat, CHICANE__FLAG__FLAG_CHEQUERED);
}

static const league_member *listener(const room_seat *held)
{
    return held->member && held->member->ready ? held->member : NULL;
}

/* A time that is not as long as the ticks that were driven can only come from a fault. */
static bool matches_its_proof(const lap_result *result, const proof_recorder *proof)
{
    int64_t driven_ms = (int64_t)proof->ticks * 1000 / TICKS_PER_SECOND;
    return llabs(driven_ms - result->lap_ms) <= 2000 / TICKS_PER_SECOND;
}

static void save_lap(league_room *room, uint32_t seat, const lap_result *result)
{
    league *all = room->all;
    room_seat *held = &room->seats[seat];
    const racer *car = &room->field.racers[seat];
    record item = {.kind = RECORD_LAP};
    if (held->member) {
        item.ticket = held->member->ticket;
        item.payload = held->proof_memory;
        item.payload_bytes = proof_finish(&room->proofs[seat], car);
    }
    record_lap *lap = &item.lap;
    lap->driver = held->driver;
    lap->room = league_record_room(room->place->rules ? room->place->rules : room->rules);
    lap->session = (record_session)room->kind;
    memcpy(lap->course, room->track->digest, sizeof lap->course);
    if (schedule_event_is_open(room))
        memcpy(lap->event, room->rules->event, NAME_SIZE);
    lap->set_unix_ms = all->unix_ms;
    lap->lap_ms = result->lap_ms;
    memcpy(lap->sector_ms, result->sector_ms, sizeof lap->sector_ms);
    lap->front_wing = (uint8_t)car->car.setup.front_wing;
    lap->rear_wing = (uint8_t)car->car.setup.rear_wing;
    lap->valid = lap_is_valid(result->faults);
    lap->on_board = lap_is_for_board(result->faults) && item.payload_bytes > 0 &&
                    matches_its_proof(result, &room->proofs[seat]);
    lap->autopilot = held->lap_piloted || held->driver.is_bot;
    if (room->race_id) {
        lap->race_id = room->race_id;
        lap->grid = held->entry.grid;
        lap->race_laps = held->entry.laps;
        lap->race_time_us = (int64_t)held->entry.total_us;
        lap->penalty_ms = held->entry.penalty_ms;
        lap->took_flag = held->entry.status == CLASSIFY_FINISHED;
    }
    members_claim_name(all, &held->driver);
    league_record(all, &item);

    Chicane__LapDone done = CHICANE__LAP_DONE__INIT;
    done.number = held->entry.laps;
    done.lap_ms = lap->lap_ms;
    done.n_sector_ms = ROAD_SECTORS;
    done.sector_ms = lap->sector_ms;
    done.valid = lap->valid;
    done.on_board = lap->on_board;
    member_send(all, listener(held), EVENT(LAP, lap, &done));
}

static void finish_lap(league_room *room, uint32_t seat, const racer_report *report)
{
    room_seat *held = &room->seats[seat];
    uint32_t lap_ms = report->lap.lap_ms, *best_ms = &held->entry.best_lap_ms;
    held->entry.laps++;
    held->last_lap_ms = lap_ms;
    room->stale_rows |= SEAT_BIT(seat);
    if (lap_is_valid(report->lap.faults) && (*best_ms == 0 || lap_ms < *best_ms)) {
        *best_ms = lap_ms;
        held->best_lap_serial = ++room->lap_serial;
        room->stale_order = true;
    }
    if (room_is_racing(room))
        race_finish_lap(room, seat, report);
    if (room->phase == ROOM_FINISHING)
        timing_take_flag(room, seat);
    if (held->member || room->race_id)
        save_lap(room, seat, &report->lap);
}

static void start_lap(league_room *room, uint32_t seat)
{
    room_seat *held = &room->seats[seat];
    const league_member *member = held->member;
    if (room->arriving & SEAT_BIT(seat))
        field_set_intangible(&room->field, seat, false);
    room->arriving &= ~SEAT_BIT(seat);
    if (!member)
        return;
    held->lap_piloted =
        member->pilot ||
        (member->had_pilot && room->all->tick - member->pilot_off_tick < LAP_RUN_UP_TICKS);
    proof_begin(&room->proofs[seat], &room->field.racers[seat]);
}

uint32_t timing_place_m(const league_room *room, uint32_t seat)
{
    return (uint32_t)room->field.racers[seat].place.distance_m_q16 >> 16;
}

static void tell_spoiled(const league_room *room, uint32_t seat, uint32_t faults)
{
    Chicane__LapSpoiled spoiled = CHICANE__LAP_SPOILED__INIT;
    spoiled.at_m = timing_place_m(room, seat);
    spoiled.barrier = (faults & (LAP_CONTACT | LAP_BARRIER)) == LAP_BARRIER;
    spoiled.reason = faults & LAP_CUT         ? CHICANE__LAP_SPOILED__REASON__CUT
                     : faults & LAP_RESET     ? CHICANE__LAP_SPOILED__REASON__RESET
                     : faults & LAP_OFF_TRACK ? CHICANE__LAP_SPOILED__REASON__OFF_TRACK
                     : faults & (LAP_CONTACT | LAP_BARRIER) ? CHICANE__LAP_SPOILED__REASON__CONTACT
                                                            : CHICANE__LAP_SPOILED__REASON__OTHER;
    member_send(room->all, listener(&room->seats[seat]), EVENT(SPOILED, spoiled, &spoiled));
}

static void take_report(league_room *room, uint32_t seat)
{
    const racer_report *report = &room->field.reports[seat];
    if (room_is_racing(room)) {
        race_penalise(room, seat, report);
        if (report->events & RACER_SECTOR_DONE)
            race_cross_gate(room, seat, report);
    }
    if (report->events & RACER_LAP_DONE) {
        finish_lap(room, seat, report);
    } else if (report->events & RACER_SECTOR_DONE) {
        Chicane__Split split = CHICANE__SPLIT__INIT;
        split.sector = report->sector + 1;
        split.sector_ms = report->sector_ms;
        member_send(room->all, listener(&room->seats[seat]), EVENT(SPLIT, split, &split));
    }
    if (room->done & SEAT_BIT(seat))
        return;
    if (report->events & RACER_LAP_STARTED)
        start_lap(room, seat);
    if (report->events & RACER_LAP_LOST)
        tell_spoiled(room, seat, report->new_faults);
}

/* In the order in which they crossed a line, which decides who is shown the flag. */
void timing_take_events(league_room *room)
{
    classify_entry crossings[FIELD_SEATS];
    uint8_t seats[FIELD_SEATS], order[FIELD_SEATS];
    size_t count = 0;
    FOR_EACH_SEAT (seat, room->field.eventful & ~room->done) {
        const racer_report *report = &room->field.reports[seat];
        crossings[count] = (classify_entry){
            .total_us = report->events & RACER_SECTOR_DONE ? report->crossing_q12 : 0,
            .grid = room->seats[seat].entry.grid};
        seats[count++] = (uint8_t)seat;
    }
    if (count > 0)
        classify_race(crossings, count, order);
    for (size_t i = 0; i < count; i++)
        take_report(room, seats[order[i]]);
}
