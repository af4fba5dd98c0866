/* What members do in a room: they come, load its course, drop out, come back and leave. */
#include <string.h>

#include "server/core/room/inside.h"

void room_enter(league_room *head, league_member *member)
{
    member->room = head;
    roster_add(&PARTS_OF(head)->roster, member);
}

void room_leave(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    const league_link *link = &room->shared->link;
    member->ready = false;
    if (member->connection)
        link->place(link->context, member->connection, NULL, LEAGUE_NO_SEAT);
    roster_remove(&room->roster, member);
    seating_give_up(room, member);
    member->room = NULL;
}

void room_greet(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    if (member->seat != LEAGUE_NO_SEAT)
        room->cars.connections[member->seat] = NULL;
    tell_track(room, member);
}

void room_set_ready(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    if (member->seat == LEAGUE_NO_SEAT)
        seating_offer(room, member);
    else
        room->roster.changed |= SEAT_BIT(member->seat);
    seating_settle_bots(room);
    tell_changes(room);
    member->ready = true;
    tell_session(room, member);
    announce_roster(&room->announcer, member, room->roster.taken);
    announce_timing(&room->announcer, member);
    tell_stints(room, member);
    seating_tell(room, member);
    if (member->seat != LEAGUE_NO_SEAT && room->announcer.flags[member->seat])
        member_send(room->shared, member, EVENT(FLAG, flag, room->announcer.flags[member->seat]));
}

bool room_keep_car(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    if (member->seat == LEAGUE_NO_SEAT || !room->weekend.rules->rejoin_s)
        return false;
    member->away_tick = room->shared->tick;
    room->cars.connections[member->seat] = NULL;
    room->roster.changed |= SEAT_BIT(member->seat);
    return true;
}

void room_hand_over(league_member *earlier, league_member *member)
{
    room_parts *room = PARTS_OF(earlier->room);
    const league_link *link = &room->shared->link;
    roster_replace(&room->roster, earlier, member);
    room->cars.connections[member->seat] = NULL;
    member->room = earlier->room;
    member->incident = earlier->incident;
    member->is_black_flagged = earlier->is_black_flagged;
    member->removal_tick = earlier->removal_tick;
    earlier->room = NULL;
    if (earlier->connection)
        link->place(link->context, earlier->connection, NULL, LEAGUE_NO_SEAT);
}

static void rename_seat(room_parts *room, int seat, const char *name)
{
    if (seat == LEAGUE_NO_SEAT)
        return;
    memcpy(room->roster.seats[seat].driver.name, name, NAME_SIZE);
    room->roster.changed |= SEAT_BIT(seat);
    announcer_forget(&room->announcer, SEAT_BIT(seat));
}

void room_note_name(const league_member *member)
{
    rename_seat(PARTS_OF(member->room), member->seat, member->name);
}

void room_rename_absent(league_room *head, const uint8_t *key, const char *name)
{
    room_parts *room = PARTS_OF(head);
    rename_seat(room, roster_find_deserted(&room->roster, key), name);
}

void room_note_livery(const league_member *member)
{
    if (member->seat != LEAGUE_NO_SEAT)
        seating_paint(PARTS_OF(member->room), (uint32_t)member->seat);
}

void room_note_pilot(const league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    if (member->seat == LEAGUE_NO_SEAT)
        return;
    recorder_note_pilot(&room->recorder, (uint32_t)member->seat);
    room->roster.changed |= SEAT_BIT(member->seat);
}

car_kind room_car_of(const league_member *member)
{
    const room_parts *room = PARTS_OF(member->room);
    return member->seat != LEAGUE_NO_SEAT
               ? room->roster.seats[member->seat].kind
               : car_kind_among(room->weekend.rules->kinds, member->wings.kind);
}

void room_order_pit(const league_member *member, pit_order order)
{
    if (member->seat != LEAGUE_NO_SEAT)
        PARTS_OF(member->room)->cars.radio.orders[member->seat] = pit_order_word(order);
}

void room_restart_lap(league_member *member)
{
    room_parts *room = PARTS_OF(member->room);
    if (member->ready && member->seat != LEAGUE_NO_SEAT && weekend_is_open(&room->weekend))
        seating_put_on_run_up(room, (uint32_t)member->seat, true);
}

league_member *room_first_member(const league_room *head)
{
    return TAILQ_FIRST(&PARTS_OF(head)->roster.members);
}

league_member *room_overdue_member(const league_room *head)
{
    const room_parts *room = PARTS_OF(head);
    uint32_t kept_ticks = room->weekend.rules->rejoin_s * TICKS_PER_SECOND;
    league_member *member;
    TAILQ_FOREACH (member, &room->roster.members, in_room)
        if (!member->connection && (member->seat == LEAGUE_NO_SEAT ||
                                    room->shared->tick - member->away_tick >= kept_ticks))
            return member;
    TAILQ_FOREACH (member, &room->roster.members, in_room)
        if (member->is_black_flagged && tick_reached(room->shared->tick, member->removal_tick))
            break;
    return member;
}
