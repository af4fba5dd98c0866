/* What admins, stewards and a reload do to a running room. */
#include "server/core/room/inside.h"

void room_next(league_room *head)
{
    sessions_next(PARTS_OF(head), true);
}

bool room_restart(league_room *head)
{
    room_parts *room = PARTS_OF(head);
    if (room->timing.book.is_final)
        return false;
    sessions_restart(room, room->timing.before && room->timing.before->has_changed);
    return true;
}

static bool has_anyone_finished(const classify_sheet *sheet)
{
    FOR_EACH_SEAT (seat, sheet->seats)
        if (sheet->raced[seat].status == CLASSIFY_FINISHED)
            return true;
    return false;
}

static bool lengthen(room_parts *room, uint32_t laps, uint32_t seconds)
{
    room_weekend *weekend = &room->weekend;
    venue *place = room->head.place;
    const classify_sheet *sheet = &room->timing.keeper.sheet;
    if (laps)
        return sheet->rules.laps && weekend->phase == ROOM_RUNNING && !has_anyone_finished(sheet);
    if (weekend->phase != ROOM_WAITING)
        return weekend_extend(weekend, room->cars.tick, seconds);
    if (!place->rules)
        return false;
    if (!room->round.start_unix_s)
        return weekend_extend(weekend, room->cars.tick, seconds);
    calendar_put_off(&place->calendar, &room->round, room->shared, weekend->rules, seconds);
    weekend->timed = false;
    return true;
}

bool room_extend(league_room *head, uint32_t laps, uint32_t seconds)
{
    room_parts *room = PARTS_OF(head);
    if (!lengthen(room, laps, seconds))
        return false;
    if (recorder_is_racing(&room->recorder) && room->weekend.phase == ROOM_RUNNING) {
        timekeeper_extend(&room->timing.keeper, laps, seconds);
        recorder_extend_race(&room->recorder);
    }
    tell_session(room, NULL);
    return true;
}

bool room_readmit(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    timekeeper *keeper = &room->timing.keeper;
    int found = roster_find_deserted(&room->roster, member->key);
    uint32_t seat = (uint32_t)found;
    if (!recorder_is_racing(&room->recorder) || found == LEAGUE_NO_SEAT || !member->drives ||
        keeper->sheet.raced[seat].status != CLASSIFY_RETIRED || !cars_bring_back(&room->cars, seat))
        return false;
    if (keeper->sheet.rulings[seat].disqualified)
        cars_set_aside(&room->cars, seat, true);
    seating_occupy(room, seat, member);
    timekeeper_count_cars(keeper, &room->cars.field);
    marshals_note_moving(&room->marshals, seat, room->cars.tick);
    if (member->pilot)
        recorder_note_pilot(&room->recorder, seat);
    recorder_save_entry(&room->recorder, seat);
    tell_changes(room);
    seating_tell(room, member);
    return true;
}

static void tell_decision(const room_parts *room, const answer_decision *decision, const char *name)
{
    static const char *const outcomes[] = {[DECISION_DISQUALIFY] = "is disqualified",
                                           [DECISION_REINSTATE] = "is reinstated",
                                           [DECISION_VOID] = "has a lap time struck out",
                                           [DECISION_UNVOID] = "has a lap time restored"};
    if (decision->kind == DECISION_PENALTY)
        room_notice(&room->head, "Stewards: %s gets %+.10g s.", name,
                    decision->penalty_ms / 1000.0);
    else if (decision->kind < sizeof outcomes / sizeof *outcomes)
        room_notice(&room->head, "Stewards: %s %s.", name, outcomes[decision->kind]);
}

static void apply_to_car(room_parts *room, const answer_decision *decision, uint32_t seat)
{
    const timekeeper *keeper = &room->timing.keeper;
    if (decision->kind == DECISION_DISQUALIFY || decision->kind == DECISION_REINSTATE) {
        if (keeper->running & SEAT_BIT(seat))
            cars_set_aside(&room->cars, seat, keeper->sheet.rulings[seat].disqualified);
        recorder_save_entry(&room->recorder, seat);
    }
    tell_changes(room);
    tell_decision(room, decision, room->roster.seats[seat].driver.name);
}

static bool would_change_grid(const room_parts *room)
{
    uint32_t places[FIELD_SEATS];
    grid_deal(&room->roster, room->timing.before, &room->chosen_grid, session_now(room)->grid,
              false, places);
    FOR_EACH_SEAT (seat, room->roster.taken)
        if (places[seat] != room->roster.seats[seat].grid)
            return true;
    return false;
}

/* The result of an earlier run stands again, so the round has been run after all. */
static void take_reopening(room_parts *room, const answer_decision *decision)
{
    venue_calendar *calendar = &room->head.place->calendar;
    if (room->weekend.phase != ROOM_WAITING) {
        if (!decision->round_id || decision->round_id != room->round.id)
            return;
        room->round.results |= 1U << decision->slot;
        sessions_set_spent(room, true);
    } else if (decision->round_id && decision->round_id == calendar->open_round_id) {
        calendar_note_result(calendar, decision->round_id);
        room->round.turn = calendar->turn;
        sessions_begin_weekend(room);
    }
}

void room_take_decision(league_room *head, const answer_decision *decision)
{
    room_parts *room = PARTS_OF(head);
    int seat;
    timing_change change = timing_take_decision(&room->timing, &room->roster, decision, &seat);
    if (decision->kind == DECISION_REOPEN)
        take_reopening(room, decision);
    if (change == TIMING_CHANGED_NOW && seat != LEAGUE_NO_SEAT) {
        apply_to_car(room, decision, (uint32_t)seat);
    } else if (change == TIMING_CHANGED_NOW && decision->kind == DECISION_ABANDON) {
        room_notice(head, "Stewards: the race is abandoned, and these results do not count.");
    } else if (change == TIMING_CHANGED_BEFORE &&
               weekend_is_on_grid(&room->weekend, room->cars.tick) && would_change_grid(room)) {
        sessions_restart(room, true);
        room_notice(head, "Stewards: the grid has changed.");
    }
}

/* The room stays on its track for as long as that is listed. */
static void keep_track(room_parts *room)
{
    const settings_room *rules = room->weekend.rules;
    venue *place = room->head.place;
    for (size_t i = 0; i < rules->tracks.count; i++)
        if (named_track_is_same(settings_track_of_round(rules, room->round.turn + i),
                                room->track)) {
            room->round.turn += i;
            break;
        }
    if (&room->head == TAILQ_FIRST(&place->copies))
        place->calendar.turn = room->round.turn;
}

void room_adopt_settings(league_room *head)
{
    room_parts *room = PARTS_OF(head);
    room_weekend *weekend = &room->weekend;
    if (head->place->rules)
        room->recorder.room = league_record_room(head->place->rules);
    bool was_endless = settings_room_is_endless(weekend->rules);
    if (!was_endless && weekend->phase != ROOM_WAITING)
        return;
    sessions_take_latest_rules(room);
    keep_track(room);
    const settings_room *rules = weekend->rules;
    if (!sessions_consult_calendar(room) || !cars_run_under(&room->cars, rules) ||
        was_endless != settings_room_is_endless(rules)) {
        sessions_begin_weekend(room);
    } else {
        weekend->timed &= rules->start_count == 0 && !rules->waits_for_admin && head->place->rules;
        tell_session(room, NULL);
    }
}
