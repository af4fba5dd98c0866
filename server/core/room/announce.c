/* Turns a room's state into events, encoded once however many receive them. */
#include <stdarg.h>
#include <stdio.h>

#include "server/core/league/inside.h"

static void deliver(const league *all, const league_room *room, const league_member *member,
                    const Chicane__Event *event)
{
    uint8_t small[2048];
    size_t bytes = chicane__event__get_packed_size(event);
    uint8_t *packed = bytes <= sizeof small ? small : memory_or_abort(malloc(bytes));
    chicane__event__pack(event, packed);
    if (!member) {
        TAILQ_FOREACH (member, &room->members, in_room)
            if (member->ready)
                all->link.send(all->link.context, member->connection, packed, bytes);
    } else if (member->connection) {
        all->link.send(all->link.context, member->connection, packed, bytes);
    }
    if (packed != small)
        free(packed);
}

void member_send(const league *all, const league_member *member, const Chicane__Event *event)
{
    if (member)
        deliver(all, NULL, member, event);
}

void announce_event(const league_room *room, const Chicane__Event *event)
{
    deliver(room->all, room, NULL, event);
}

__attribute__((format(printf, 4, 0))) static void
deliver_notice(const league *all, const league_room *room, const league_member *member,
               const char *format, va_list arguments)
{
    char whole[512], text[CHAT_BYTES_MAX + 1];
    vsnprintf(whole, sizeof whole, format, arguments);
    text_copy_printable(text, sizeof text, whole);
    Chicane__Chat chat = CHICANE__CHAT__INIT;
    chat.text = text;
    deliver(all, room, member, EVENT(CHAT, chat, &chat));
}

void member_notice(const league *all, const league_member *member, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (member)
        deliver_notice(all, NULL, member, format, arguments);
    va_end(arguments);
}

void announce_notice(const league_room *room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    deliver_notice(room->all, room, NULL, format, arguments);
    va_end(arguments);
}

void announce_track(const league_room *room, league_member *member)
{
    const league_link *link = &room->all->link;
    member->ready = member->fetched = false;
    if (!member->connection)
        return;
    link->place(link->context, member->connection, NULL, LEAGUE_NO_SEAT);
    Chicane__Track track = CHICANE__TRACK__INIT;
    track.name = room->track->name;
    track.digest = (ProtobufCBinaryData){sizeof room->track->digest, room->track->digest};
    track.scenery = room->track->scenery;
    track.course_bytes = room->track->course.wire_bytes;
    member_send(room->all, member, EVENT(TRACK, track, &track));
}

void announce_session(const league_room *room, const league_member *member)
{
    Chicane__Session session = CHICANE__SESSION__INIT;
    session.serial = room->serial;
    session.kind = (Chicane__Session__Kind)room->kind;
    session.phase = (Chicane__Session__Phase)room->phase;
    session.start_tick = room->start_tick;
    if (room_is_racing(room)) {
        session.lights_tick = room->lights_tick;
        session.release_tick = room->release_tick;
    }
    session.timed = room->timed;
    session.end_tick = room->timed ? room->end_tick : 0;
    session.laps = room->race_laps;
    session.contact = room->field.contact;
    if (room->phase == ROOM_WAITING)
        session.scheduled_unix_s =
            (uint64_t)schedule_due_unix_s(room->place, room->scheduled_unix_s);
    if (room->event_open)
        session.event = (char *)room->rules->event;
    deliver(room->all, room, member, EVENT(SESSION, session, &session));
}

void announce_roster(league_room *room, const league_member *member)
{
    Chicane__Roster__Driver drivers[FIELD_SEATS], *listed[FIELD_SEATS];
    Chicane__Roster roster = CHICANE__ROSTER__INIT;
    roster.whole = member != NULL;
    roster.drivers = listed;
    FOR_EACH_SEAT (seat, member ? room->taken : room->stale_roster) {
        room_seat *held = &room->seats[seat];
        Chicane__Roster__Driver *driver = listed[roster.n_drivers++] = &drivers[seat];
        chicane__roster__driver__init(driver);
        driver->seat = seat;
        driver->name = held->driver.name;
        driver->colour = held->driver.livery.colour;
        driver->number = held->driver.livery.number;
        driver->bot = held->driver.is_bot;
        driver->pilot = held->member && held->member->pilot;
        driver->away =
            held->member ? !held->member->connection : held->driver.name[0] && !driver->bot;
    }
    deliver(room->all, room, member, EVENT(ROSTER, roster, &roster));
    if (!member)
        room->stale_roster = 0;
}

static void fill_row(Chicane__Timing__Row *row, const room_seat *held)
{
    row->laps = held->entry.laps;
    row->last_lap_ms = held->last_lap_ms;
    row->best_lap_ms = held->entry.best_lap_ms;
    row->gap_ms = held->gap_ms;
    row->laps_down = held->laps_down;
    row->penalty_ms = held->entry.penalty_ms;
    row->status = (Chicane__Timing__Status)held->entry.status;
    if (held->entry.status != CLASSIFY_RUNNING && held->entry.total_us)
        row->total_ms = classify_total_ms(&held->entry);
}

void announce_timing(league_room *room, const league_member *member)
{
    if (room->stale_order)
        timing_order(room);
    uint32_t seats = room->taken & (member ? UINT32_MAX : room->stale_rows);
    if (!member && !seats && !room->order_unsent)
        return;
    if (room->stale_roster && !member)
        announce_roster(room, NULL);

    Chicane__Timing__Row rows[FIELD_SEATS], *listed[FIELD_SEATS];
    Chicane__Timing timing = CHICANE__TIMING__INIT;
    timing.rows = listed;
    if (member || room->order_unsent)
        timing.order = (ProtobufCBinaryData){room->order_count, room->order};
    FOR_EACH_SEAT (seat, seats) {
        chicane__timing__row__init(&rows[seat]);
        rows[seat].seat = seat;
        fill_row(&rows[seat], &room->seats[seat]);
        listed[timing.n_rows++] = &rows[seat];
    }
    deliver(room->all, room, member, EVENT(TIMING, timing, &timing));
    if (!member) {
        room->stale_rows = 0;
        room->order_unsent = false;
    }
}
