/* Decides when a session begins or ends: by the clock, the calendar, or the state of the race. */
#include "server/core/room/inside.h"

#define STOPPED_TICKS (30 * TICKS_PER_SECOND)
#define STALLED_RACE_TICKS (10 * 60 * TICKS_PER_SECOND)

static weekend_facts facts_for_weekend(const room_parts *room)
{
    const room_roster *roster = &room->roster;
    bool needs_people = calendar_needs_people(room->weekend.rules);
    return (weekend_facts){
        .tick = room->cars.tick,
        .unix_s = room->shared->calendar_unix_ms / 1000,
        .due_unix_s = calendar_due_unix_s(&room->head.place->calendar, &room->round),
        .has_starters = !room->shared->is_draining &&
                        (needs_people ? roster->taken & ~roster->bots : roster->taken) != 0,
        .anyone_loading = roster_is_anyone_loading(roster)};
}

static void carry_out(room_parts *room, weekend_step step)
{
    switch (step) {
    case WEEKEND_CARRY_ON:
        break;
    case WEEKEND_RETIMED:
        tell_session(room, NULL);
        break;
    case WEEKEND_NEXT_SESSION:
        sessions_next(room, false);
        break;
    case WEEKEND_END_QUALIFYING:
        sessions_show_flag(room);
        FOR_EACH_SEAT (seat, timekeeper_show_flag(&room->timing.keeper, &room->cars.field))
            cars_set_aside(&room->cars, seat, true);
        tell_changes(room);
        break;
    case WEEKEND_LAST_LAP:
        tell_session(room, NULL);
        room_notice(&room->head, "Time is up: the leader is on the last lap.");
        break;
    case WEEKEND_SHOW_RESULTS:
        sessions_show_results(room);
        break;
    }
}

void schedule_pass_time(room_parts *room)
{
    weekend_facts facts = facts_for_weekend(room);
    carry_out(room, weekend_pass_time(&room->weekend, &facts));
}

/* The calendar is read afresh each time, so a clock that was wrong for a while skips no start. */
static void review_waiting(room_parts *room)
{
    if (room->weekend.timed || !room->head.place->rules)
        return;
    int64_t start_before_s = room->round.start_unix_s;
    if (room->weekend.rules->start_count > 0 && !sessions_consult_calendar(room)) {
        sessions_begin_weekend(room);
        return;
    }
    if (room->round.start_unix_s != start_before_s)
        tell_session(room, NULL);
    weekend_facts facts = facts_for_weekend(room);
    carry_out(room, weekend_review_wait(&room->weekend, &facts));
}

/* In a race, a driver who is away counts as moving, since they may yet come back. */
static bool is_anyone_moving(room_parts *room, uint32_t ticks)
{
    uint32_t running = room->timing.keeper.running & room->cars.field.present;
    if (marshals_find_moving(&room->marshals, &room->cars.field, running, room->cars.tick, ticks))
        return true;
    FOR_EACH_SEAT (seat, is_racing(room) ? running & ~room->roster.bots : 0)
        if (!roster_listener(&room->roster, seat))
            return true;
    return false;
}

/* Whether every person in the race has retired. The bots then stop too, so that others can have a
 * car. */
static bool is_left_to_bots(const room_parts *room)
{
    uint32_t people = room->roster.taken & ~room->roster.bots;
    FOR_EACH_SEAT (seat, people)
        if (room->timing.keeper.sheet.raced[seat].status != CLASSIFY_RETIRED)
            return false;
    return people != 0;
}

/* A race that anyone may join is not left to crawl while others wait for a car. */
static bool keeps_others_waiting(room_parts *room)
{
    const room_roster *roster = &room->roster;
    if (!marshals_find_dawdling(&room->marshals, &room->timing.keeper, room->cars.tick) ||
        !settings_room_is_automatic(room->weekend.rules))
        return false;
    const league_member *member;
    bool is_anyone_waiting = false;
    TAILQ_FOREACH (member, &roster->members, in_room) {
        if (!member->connection)
            return false;
        is_anyone_waiting |= member->drives && member->seat == LEAGUE_NO_SEAT;
    }
    if (is_anyone_waiting)
        room_notice(&room->head, "The race is stopped: it is too slow, and others are waiting.");
    return is_anyone_waiting;
}

static void review_running(room_parts *room)
{
    bool finishing = room->weekend.phase == ROOM_FINISHING, racing = is_racing(room);
    bool moving = is_anyone_moving(room, finishing ? STOPPED_TICKS : STALLED_RACE_TICKS);
    if ((!moving && (finishing || racing)) ||
        (racing && (is_left_to_bots(room) || keeps_others_waiting(room))))
        sessions_show_results(room);
    else if (racing)
        marshals_watch_lapping(&room->marshals, &room->timing.keeper, ~room->roster.bots,
                               room->track->road.length_m_q16);
}

void schedule_review(room_parts *room)
{
    const room_weekend *weekend = &room->weekend;
    if (room->event_is_open != sessions_event_is_open(room)) {
        room->event_is_open = !room->event_is_open;
        tell_session(room, NULL);
        room_notice(&room->head, "The event is %s.", room->event_is_open ? "open" : "closed");
    }
    if (weekend->phase == ROOM_RESULTS)
        return;
    if (weekend->rules->bots || room->roster.bots)
        seating_settle_bots(room);
    if (weekend->phase == ROOM_WAITING) {
        review_waiting(room);
    } else if (room->roster.driver_count == 0 && calendar_needs_people(weekend->rules)) {
        sessions_desert(room);
        sessions_begin_weekend(room);
    } else if (weekend->kind != SESSION_PRACTICE) {
        review_running(room);
    }
}
