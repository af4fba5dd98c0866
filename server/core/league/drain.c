/* Emptying the server without spoiling a race. Weekends that have begun run to their end, and
 * practice goes on beside them. Then comes the last call: each driver leaves after the lap. */
#include "server/core/league/inside.h"

#define LAST_LAP_TICKS (3 * 60 * TICKS_PER_SECOND)
#define MOVING_M_S_Q16 (1 << 16)

bool drain_waits_for(const league_room *room)
{
    room_facts facts = room_facts_of(room);
    return facts.has_contest && facts.driver_count > 0;
}

/* An admin stays, and so can call the drain off. */
static bool must_go(const league *all, const league_member *member)
{
    return member->room && !access_is_admin(&all->access, member->key);
}

static uint32_t count_weekends(const league *all)
{
    uint32_t count = 0;
    const league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        count += drain_waits_for(room);
    return count;
}

bool league_is_draining(const league *all)
{
    return all->shared.is_draining;
}

drain_facts league_drain_facts(const league *all)
{
    if (!all->shared.is_draining)
        return (drain_facts){0};
    drain_facts facts = {.is_draining = true, .weekends = count_weekends(all)};
    const league_member *member;
    TAILQ_FOREACH (member, &all->members, in_league)
        facts.drivers += must_go(all, member);
    facts.is_done = !facts.weekends && !facts.drivers;
    return facts;
}

static void warn(const league *all, const league_room *room)
{
    char text[CHAT_BYTES_MAX + 1];
    servers_advise(all,
                   drain_waits_for(room) ? "The server closes after this weekend"
                                         : "The server closes soon for maintenance",
                   text);
    room_notice(room, "%s.", text);
}

void drain_set(league *all, bool is_draining)
{
    all->shared.is_draining = is_draining;
    all->drain = (drain_progress){0};
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league) {
        room->holds_drain = drain_waits_for(room);
        if (is_draining)
            warn(all, room);
        else
            room_notice(room, "The server is staying open after all.");
    }
}

/* Notes who is still on the lap that they were driving at the last call. */
static void follow_last_laps(const league_room *room, bool is_first_look)
{
    league_member *member;
    uint32_t seat_count = room_facts_of(room).seat_count, lapping = 0, laps[FIELD_SEATS] = {0};
    for (uint32_t index = 0; index < seat_count; index++) {
        room_entry entry = room_entry_at(room, index);
        laps[entry.seat] = entry.laps;
        if (entry.car && abs(car_speed_m_s_q16(entry.car)) > MOVING_M_S_Q16)
            lapping |= SEAT_BIT(entry.seat);
    }
    for (member = room_first_member(room); member; member = TAILQ_NEXT(member, in_room)) {
        /* A room whose race has just ended has no lap worth finishing. */
        bool is_lapping = member->connection && member->seat != LEAGUE_NO_SEAT &&
                          lapping & SEAT_BIT(member->seat) && !room->holds_drain;
        uint32_t lap = is_lapping ? laps[member->seat] + 1 : 0;
        member->last_lap = is_first_look || member->last_lap == lap ? lap : 0;
    }
    if (is_first_look && !room->holds_drain)
        room_notice(room, "Last lap: the server is closing.");
}

static void send_away(league *all)
{
    bool is_too_late = tick_reached(all->shared.tick, all->drain.last_call_tick + LAST_LAP_TICKS);
    bool is_anyone_left = false;
    for (league_member *member = TAILQ_FIRST(&all->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_league);
        if (must_go(all, member) && (!member->last_lap || is_too_late))
            league_turn_away(all, member, SERVER_DRAINING);
        else
            is_anyone_left |= must_go(all, member);
    }
    if (!is_anyone_left && !all->drain.is_logged)
        league_log(&all->shared, "drained: the server can be stopped");
    all->drain.is_logged = !is_anyone_left;
}

void drain_review(league *all)
{
    bool is_last_call = count_weekends(all) == 0;
    bool is_first_look = is_last_call && !all->drain.is_last_call;
    all->drain.is_last_call = is_last_call;
    if (is_first_look)
        all->drain.last_call_tick = all->shared.tick;
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league) {
        if (is_last_call)
            follow_last_laps(room, is_first_look);
        else if (room->holds_drain && !drain_waits_for(room))
            warn(all, room);
        room->holds_drain = drain_waits_for(room);
    }
    if (is_last_call)
        send_away(all);
}
