/* Begins and ends a room's sessions and weekends. */
#include "common/math/random.h"
#include "server/core/base/memory.h"
#include "server/core/room/inside.h"

typedef enum { GRID_FIRST, GRID_SAME, GRID_AFRESH } grid_deal_kind;

bool sessions_event_is_open(const room_parts *room)
{
    const char *name = room->weekend.rules->event;
    const settings_event *event = name[0] ? settings_find_event(room->shared->current, name) : NULL;
    int64_t now_s = room->shared->calendar_unix_ms / 1000;
    return event && now_s >= event->opens_unix_s &&
           (!event->closes_unix_s || now_s < event->closes_unix_s);
}

/* A driver whom an admin has put on the grid by name serves the drop at a later race. */
static void look_up_grid_drops(room_parts *room)
{
    FOR_EACH_SEAT (seat, room->roster.taken & ~room->roster.bots) {
        roster_seat *held = &room->roster.seats[seat];
        held->grid_drop =
            settings_words_have(&room->chosen_grid.names, held->driver.name)
                ? 0
                : seasons_grid_drop(room->shared->seasons, room->weekend.rules->championship,
                                    held->driver.name);
    }
}

static void deal_grid(room_parts *room, grid_deal_kind kind)
{
    grid_choice fresh = {0};
    if (venue_take_grid(room->head.place, room->head.copy, &fresh) || kind == GRID_FIRST) {
        settings_words_free(&room->chosen_grid.names);
        room->chosen_grid = fresh;
    }
    if (kind != GRID_SAME || fresh.has_order)
        look_up_grid_drops(room);
    uint32_t places[FIELD_SEATS];
    grid_deal(&room->roster, room->timing.before, kind == GRID_SAME ? &fresh : &room->chosen_grid,
              session_now(room)->grid, kind == GRID_SAME, places);
    FOR_EACH_SEAT (seat, room->roster.taken)
        room->roster.seats[seat].grid = places[seat];
    if (room->timing.before)
        room->timing.before->has_changed = false;
}

static session_rules rules_of(const settings_room *rules, const settings_session *session)
{
    session_rules made = {.kind = session ? session->kind : SESSION_PRACTICE,
                          .edition = CLASSIFY_EDITION};
    if (!session || session->kind != SESSION_RACE)
        return made;
    made.laps = session->laps;
    made.duration_s = session->seconds;
    made.penalty_ms[OFFENCE_JUMP_START] = rules->jump_start_penalty_s * 1000;
    made.penalty_ms[OFFENCE_CUT] = rules->cut_penalty_s * 1000;
    made.penalty_ms[OFFENCE_WRONG_WAY] = rules->wrong_way_penalty_s * 1000;
    return made;
}

static void line_up(room_parts *room)
{
    FOR_EACH_SEAT (seat, room->roster.taken)
        if (is_racing(room))
            seating_put_on_grid(room, seat);
        else
            seating_put_on_run_up(room, seat, false);
    league_member *member;
    TAILQ_FOREACH (member, &room->roster.members, in_room)
        if (member->seat == LEAGUE_NO_SEAT)
            seating_tell(room, member);
}

/* With no `session`, it is the free practice before a weekend. */
static void begin(room_parts *room, const settings_session *session, grid_deal_kind grid)
{
    league_shared *shared = room->shared;
    room_weekend *weekend = &room->weekend;
    const settings_room *rules = weekend->rules;
    bool is_of_a_round = session && !settings_room_is_endless(rules);
    incidents_end(room);
    seating_deal(room);
    FOR_EACH_SEAT (seat, room->roster.taken)
        seating_paint(room, seat);
    weekend_begin(weekend, session, ++room->head.place->sessions_begun, room->cars.tick,
                  random_next(&room->cars.random));
    room->event_is_open = sessions_event_is_open(room);
    FOR_EACH_SEAT (seat, room->roster.taken)
        seating_choose_car(room, seat, weekend->slot == 0);
    if (is_racing(room))
        deal_grid(room, grid);
    if (is_of_a_round && weekend->slot == 0)
        calendar_open(&room->head.place->calendar, &room->round, shared, rules);

    session_rules timed_by = rules_of(rules, session);
    cars_clear(&room->cars, room->track, rules);
    room->head.stage.radio = rules_word(weekend->rules->strategy) ? &room->cars.radio : NULL;
    timing_begin(&room->timing, &timed_by, &room->roster,
                 is_racing(room) && room->roster.taken
                     ? league_take_number(shared, &shared->next_race_id)
                     : 0,
                 is_of_a_round ? room->round.id : 0, weekend->slot);
    marshals_begin(&room->marshals, weekend->start_tick);
    recorder_begin_session(&room->recorder, rules->championship, session ? session->name : "",
                           weekend->start_tick);
    announcer_forget_session(&room->announcer);
    tell_session(room, NULL);
    tell_changes(room);
    line_up(room);
    if (is_of_a_round)
        league_log(shared, "%s: %s on %s", room->head.label, session_name(weekend->kind),
                   room->track->name);
}

void sessions_take_latest_rules(room_parts *room)
{
    if (!room->head.place->rules)
        return;
    settings *old = room->held;
    room->held = settings_hold(room->shared->current);
    room->weekend.rules = room->head.place->rules;
    room->recorder.room = league_record_room(room->weekend.rules);
    settings_release(old);
}

bool sessions_consult_calendar(room_parts *room)
{
    const venue *place = room->head.place;
    calendar_round next =
        calendar_next_round(&place->calendar, place->rules, room->round.turn, room->shared);
    room->round.turn = next.turn;
    room->round.start_unix_s = next.start_unix_s;
    const named_track *due = settings_track_of_round(room->weekend.rules, next.turn);
    return room->track && named_track_is_same(due, room->track) &&
           due->scenery == room->track->scenery;
}

void sessions_begin_weekend(room_parts *room)
{
    sessions_take_latest_rules(room);
    const settings_room *rules = room->weekend.rules;
    room->round = (calendar_round){.turn = room->round.turn};
    if (!sessions_consult_calendar(room)) {
        named_track *old = room->track;
        league_member *member;
        tell_changes(room);
        room->track = named_track_hold(settings_track_of_round(rules, room->round.turn));
        TAILQ_FOREACH (member, &room->roster.members, in_room)
            tell_track(room, member);
        FOR_EACH_SEAT (seat, room->roster.taken)
            seating_free(room, seat);
        named_track_release(old);
    }
    timing_forget_result(&room->timing);
    room->weekend.slot = room->weekend.loading_wait_s = 0;
    begin(room, settings_room_is_endless(rules) ? rules->sessions : NULL, GRID_FIRST);
}

void sessions_set_spent(room_parts *room, bool spent)
{
    calendar_set_spent(&room->head.place->calendar, &room->round, room->shared, room->weekend.rules,
                       spent);
}

static void finish_round(room_parts *room)
{
    venue *place = room->head.place;
    sessions_set_spent(room, true);
    room->round.turn++;
    if (&room->head == TAILQ_FIRST(&place->copies))
        place->calendar.turn = room->round.turn;
}

static bool has_any_lap(const classify_sheet *sheet)
{
    FOR_EACH_SEAT (seat, sheet->seats)
        if (sheet->raced[seat].laps)
            return true;
    return false;
}

static void log_result(const room_parts *room)
{
    const timing_book *book = &room->timing.book;
    uint32_t first = room->timing.keeper.sheet.order[0];
    bool is_won = !book->is_abandoned && room->timing.keeper.sheet.places[first].classified;
    league_log(room->shared, "%s: race %lld %s%s", room->head.label, (long long)book->race_id,
               is_won               ? "won by "
               : book->is_abandoned ? "abandoned"
                                    : "ended with nobody classified",
               is_won ? room->roster.seats[first].driver.name : "");
}

static void serve_grid_drops(const room_parts *room)
{
    FOR_EACH_SEAT (seat, room->roster.taken) {
        const roster_seat *held = &room->roster.seats[seat];
        if (held->grid_drop)
            seasons_serve_grid_drop(room->shared->seasons, room->weekend.rules->championship,
                                    held->driver.name, held->grid_drop);
    }
}

void sessions_end_race(room_parts *room, record_ending ending, bool as_it_stands)
{
    if (!recorder_is_racing(&room->recorder))
        return;
    incidents_end(room);
    timekeeper_close(&room->timing.keeper, &room->cars.field, as_it_stands);
    if (!has_any_lap(&room->timing.keeper.sheet))
        ending = RECORD_RACE_ABANDONED;
    room->timing.book.is_abandoned = ending == RECORD_RACE_ABANDONED;
    recorder_end_race(&room->recorder, ending, as_it_stands);
    if (ending != RECORD_RACE_ABANDONED) {
        room->round.results |= 1U << room->weekend.slot;
        serve_grid_drops(room);
    }
    sessions_set_spent(room, room->round.results != 0);
    log_result(room);
}

static void close_session(room_parts *room, bool as_it_stands)
{
    sessions_end_race(room, RECORD_RACE_COMPLETED, as_it_stands);
    timekeeper_close(&room->timing.keeper, &room->cars.field, false);
    if (room->weekend.kind == SESSION_QUALIFYING)
        recorder_end_qualifying(&room->recorder);
    tell_changes(room);
}

void sessions_show_results(room_parts *room)
{
    close_session(room, false);
    weekend_show_results(&room->weekend, room->cars.tick);
    tell_session(room, NULL);
}

/* If so, the room keeps qualifying's result for that grid, and not this race's. */
static bool next_grid_is_by_qualifying(const room_parts *room)
{
    return is_racing(room) && room->weekend.slot + 1 < room->weekend.rules->session_count &&
           session_now(room)[1].grid.by_qualifying;
}

void sessions_next(room_parts *room, bool as_it_stands)
{
    room_weekend *weekend = &room->weekend;
    if (weekend->phase != ROOM_WAITING) {
        if (weekend->phase != ROOM_RESULTS)
            close_session(room, as_it_stands);
        if (!next_grid_is_by_qualifying(room))
            timing_keep_result(&room->timing);
        weekend->slot++;
    }
    if (weekend->slot < weekend->rules->session_count) {
        begin(room, &weekend->rules->sessions[weekend->slot], GRID_FIRST);
    } else {
        finish_round(room);
        sessions_begin_weekend(room);
    }
}

void sessions_restart(room_parts *room, bool with_new_grid)
{
    room_weekend *weekend = &room->weekend;
    /* The store abandons the result of an earlier run when the session begins again. */
    room->round.results &= ~(1U << weekend->slot);
    sessions_end_race(room, RECORD_RACE_ABANDONED, false);
    begin(room, weekend->phase == ROOM_WAITING ? NULL : &weekend->rules->sessions[weekend->slot],
          with_new_grid ? GRID_AFRESH : GRID_SAME);
    sessions_set_spent(room, room->round.results != 0);
}

void sessions_desert(room_parts *room)
{
    sessions_end_race(room, RECORD_RACE_COMPLETED, false);
    if (room->round.is_spent)
        finish_round(room);
}

void sessions_show_flag(room_parts *room)
{
    weekend_show_flag(&room->weekend, room->cars.tick,
                      (uint32_t)room->track->road.length_m_q16 >> 16);
    tell_session(room, NULL);
}
