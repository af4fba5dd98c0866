#include "server/core/room/parts/announcer.h"

#include <string.h>

void announce_event(const room_announcer *announcer, const league_member *member,
                    const Chicane__Event *event)
{
    if (member) {
        member_send(announcer->shared, member, event);
        return;
    }
    packed_event packed;
    event_pack(&packed, event);
    TAILQ_FOREACH (member, &announcer->roster->members, in_room)
        if (member->ready)
            member_send_packed(announcer->shared, member, &packed);
    event_release(&packed);
}

void announce_track(const room_announcer *announcer, const league_member *member,
                    const named_track *track)
{
    Chicane__Track told = CHICANE__TRACK__INIT;
    told.name = (char *)track->name;
    told.digest = (ProtobufCBinaryData){sizeof track->digest, (uint8_t *)track->digest};
    told.scenery = track->scenery;
    told.course_bytes = track->course.wire_bytes;
    announce_event(announcer, member, EVENT(TRACK, track, &told));
}

static Chicane__Rules rules_of(const settings_room *room)
{
    Chicane__Rules rules = CHICANE__RULES__INIT;
    rules.cars = room->kinds ? room->kinds : 1U << CAR_REVS;
    rules.slipstream = room->strategy.slipstream;
    rules.tyre_wear = room->strategy.tyre_wear;
    rules.fuel = room->strategy.fuel;
    rules.damage = room->strategy.damage;
    rules.pit_stops = room->strategy.pit_stops;
    return rules;
}

void announce_session(const room_announcer *announcer, const league_member *member,
                      const room_weekend *weekend, bool contact, int64_t due_unix_s,
                      const char *event)
{
    Chicane__Session session = CHICANE__SESSION__INIT;
    session.serial = weekend->serial;
    session.kind = (Chicane__Session__Kind)weekend->kind;
    session.phase = (Chicane__Session__Phase)weekend->phase;
    session.start_tick = weekend->start_tick;
    session.lights_tick = weekend->lights_tick;
    session.release_tick = weekend->release_tick;
    session.timed = weekend->timed;
    session.end_tick = weekend->timed ? weekend->end_tick : 0;
    session.laps = announcer->keeper->sheet.rules.laps;
    session.contact = contact;
    Chicane__Rules rules = rules_of(weekend->rules);
    session.rules = settings_room_is_classic(weekend->rules) ? NULL : &rules;
    session.bans_autopilot = weekend->rules->bans_autopilot;
    session.banned_aids = weekend->rules->banned_aids;
    session.scheduled_unix_s = (uint64_t)due_unix_s;
    if (event)
        session.event = (char *)event;
    announce_event(announcer, member, EVENT(SESSION, session, &session));
}

void announce_roster(const room_announcer *announcer, const league_member *member, uint32_t seats)
{
    Chicane__Roster__Driver drivers[FIELD_SEATS], *listed[FIELD_SEATS];
    Chicane__Roster roster = CHICANE__ROSTER__INIT;
    roster.whole = member != NULL;
    roster.drivers = listed;
    FOR_EACH_SEAT (seat, seats) {
        const roster_seat *held = &announcer->roster->seats[seat];
        Chicane__Roster__Driver *driver = listed[roster.n_drivers++] = &drivers[seat];
        chicane__roster__driver__init(driver);
        driver->seat = seat;
        driver->name = (char *)held->driver.name;
        driver->bot = held->driver.is_bot;
        driver->colour = held->driver.livery.colour;
        driver->number = held->driver.livery.number;
        driver->pilot = held->member && held->member->pilot;
        driver->away =
            held->member ? !held->member->connection : held->driver.name[0] && !driver->bot;
    }
    announce_event(announcer, member, EVENT(ROSTER, roster, &roster));
}

/* Outside a race the gap is left out, and clients work it out from the best laps. Otherwise each
 * new pole would change every row. */
static announced_row row_of(const timekeeper *keeper, uint32_t seat)
{
    const classify_place *place = &keeper->sheet.places[seat];
    bool racing = keeper->sheet.rules.kind == SESSION_RACE;
    return (announced_row){.laps = keeper->sheet.raced[seat].laps,
                           .last_lap_ms = keeper->cars[seat].last_lap_ms,
                           .best_lap_ms = place->best_lap_ms,
                           .gap_ms = racing ? place->gap_ms : 0,
                           .laps_down = place->laps_down,
                           .penalty_ms = place->penalty_ms,
                           .total_ms = place->status == CLASSIFY_RUNNING ? 0 : place->total_ms,
                           .status = place->status};
}

static void fill_row(Chicane__Timing__Row *row, uint32_t seat, const announced_row *told)
{
    chicane__timing__row__init(row);
    row->seat = seat;
    row->laps = told->laps;
    row->last_lap_ms = told->last_lap_ms;
    row->best_lap_ms = told->best_lap_ms;
    row->gap_ms = told->gap_ms;
    row->laps_down = told->laps_down;
    row->penalty_ms = told->penalty_ms;
    row->total_ms = told->total_ms;
    row->status = (Chicane__Timing__Status)told->status;
}

static void send_timing(const room_announcer *announcer, const league_member *member,
                        uint32_t seats, bool with_order, bool with_gaps)
{
    Chicane__Timing__Row rows[FIELD_SEATS], *listed[FIELD_SEATS];
    uint32_t steps_cs[FIELD_SEATS], above_cs = 0;
    Chicane__Timing timing = CHICANE__TIMING__INIT;
    timing.rows = listed;
    timing.gap_steps_cs = steps_cs;
    if (with_order)
        timing.order = (ProtobufCBinaryData){announcer->order_count, (uint8_t *)announcer->order};
    for (uint32_t at = 0; at < announcer->order_count; at++) {
        uint32_t seat = announcer->order[at];
        const announced_row *told = &announcer->rows[seat];
        if (seats & SEAT_BIT(seat))
            fill_row(listed[timing.n_rows++] = &rows[at], seat, told);
        if (with_gaps && at > 0 && told->status != CLASSIFY_DISQUALIFIED) {
            steps_cs[timing.n_gap_steps_cs++] = told->gap_ms / TIMEKEEPER_GAP_MS - above_cs;
            above_cs = told->gap_ms / TIMEKEEPER_GAP_MS;
        }
    }
    announce_event(announcer, member, EVENT(TIMING, timing, &timing));
}

void announce_timing(room_announcer *announcer, const league_member *member)
{
    const timekeeper *keeper = announcer->keeper;
    const classify_sheet *sheet = &keeper->sheet;
    if (member) {
        send_timing(announcer, member, UINT32_MAX, true, false);
        return;
    }
    if (announcer->revision == keeper->revision && !announcer->rows_due)
        return;
    bool is_live = sheet->rules.kind == SESSION_RACE && !sheet->is_over, gaps_moved = false;
    bool reordered = sheet->count != announcer->order_count ||
                     memcmp(sheet->order, announcer->order, sheet->count) != 0;
    uint32_t seats = announcer->rows_due & sheet->seats;
    FOR_EACH_SEAT (seat, sheet->seats) {
        announced_row row = row_of(keeper, seat), *told = &announcer->rows[seat];
        bool gap_is_a_step =
            is_live && row.status != CLASSIFY_FINISHED && row.status != CLASSIFY_DISQUALIFIED;
        if (gap_is_a_step && told->gap_ms != row.gap_ms) {
            told->gap_ms = row.gap_ms;
            gaps_moved = true;
        }
        if (memcmp(told, &row, sizeof row) != 0)
            seats |= SEAT_BIT(seat);
        *told = row;
    }
    memcpy(announcer->order, sheet->order, sizeof announcer->order);
    announcer->order_count = sheet->count;
    announcer->revision = keeper->revision;
    announcer->rows_due = 0;
    if (seats || reordered || gaps_moved)
        send_timing(announcer, NULL, seats, reordered, gaps_moved);
}

void announcer_forget(room_announcer *announcer, uint32_t seats)
{
    announcer->rows_due |= seats;
    announcer->stints_due |= seats;
    announcer->order_count = 0;
}

void announcer_forget_session(room_announcer *announcer)
{
    memset(announcer->rows, 0, sizeof announcer->rows);
    memset(announcer->flags, 0, sizeof announcer->flags);
    announcer->rows_due = announcer->order_count = 0;
    announcer->stints_due = UINT32_MAX;
    announcer->revision = announcer->keeper->revision - 1;
}

static void tell_driver(const room_announcer *announcer, uint32_t seat, const Chicane__Event *event)
{
    member_send(announcer->shared, roster_listener(announcer->roster, seat), event);
}

void announce_flag(room_announcer *announcer, uint32_t seat, Chicane__Flag flag)
{
    if (announcer->flags[seat] != flag)
        tell_driver(announcer, seat, EVENT(FLAG, flag, flag));
    announcer->flags[seat] = (uint8_t)flag;
}

void announce_split(room_announcer *announcer, uint32_t seat, const racer_report *report)
{
    Chicane__Split split = CHICANE__SPLIT__INIT;
    split.sector = report->sector + 1;
    split.sector_ms = report->sector_ms;
    tell_driver(announcer, seat, EVENT(SPLIT, split, &split));
    /* A client of release 1.0 reads only the rows, and gets a gap at each sector line. */
    if (announcer->keeper->sheet.rules.kind == SESSION_RACE &&
        roster_has_old_client(announcer->roster))
        announcer->rows_due |= SEAT_BIT(seat);
}

void announce_lap(const room_announcer *announcer, uint32_t seat, const record_lap *lap)
{
    Chicane__LapDone done = CHICANE__LAP_DONE__INIT;
    done.number = announcer->keeper->sheet.raced[seat].laps;
    done.lap_ms = lap->lap_ms;
    done.n_sector_ms = RECORD_SECTORS;
    done.sector_ms = (uint32_t *)lap->sector_ms;
    done.valid = lap->valid;
    done.on_board = lap->on_board;
    tell_driver(announcer, seat, EVENT(LAP, lap, &done));
}

void announce_spoiled(const room_announcer *announcer, uint32_t seat, uint32_t faults,
                      uint32_t at_m)
{
    Chicane__LapSpoiled spoiled = CHICANE__LAP_SPOILED__INIT;
    spoiled.at_m = at_m;
    spoiled.reason = faults & LAP_CUT         ? CHICANE__LAP_SPOILED__REASON__CUT
                     : faults & LAP_RESET     ? CHICANE__LAP_SPOILED__REASON__RESET
                     : faults & LAP_OFF_TRACK ? CHICANE__LAP_SPOILED__REASON__OFF_TRACK
                     : faults & (LAP_CONTACT | LAP_BARRIER) ? CHICANE__LAP_SPOILED__REASON__CONTACT
                                                            : CHICANE__LAP_SPOILED__REASON__OTHER;
    spoiled.barrier = (faults & (LAP_CONTACT | LAP_BARRIER)) == LAP_BARRIER;
    tell_driver(announcer, seat, EVENT(SPOILED, spoiled, &spoiled));
}
