/* Keeps a room's members up to date. */
#include "server/core/room/inside.h"

void tell_session(const room_parts *room, const league_member *member)
{
    bool waiting = room->weekend.phase == ROOM_WAITING;
    announce_session(&room->announcer, member, &room->weekend, room->cars.field.contact,
                     waiting ? calendar_due_unix_s(&room->head.place->calendar, &room->round) : 0,
                     room->event_is_open ? room->weekend.rules->event : NULL);
}

void tell_track(const room_parts *room, league_member *member)
{
    const league_link *link = &room->shared->link;
    member->ready = member->fetched = false;
    if (!member->connection)
        return;
    link->place(link->context, member->connection, NULL, LEAGUE_NO_SEAT);
    announce_track(&room->announcer, member, room->track);
}

void tell_stints(room_parts *room, const league_member *member)
{
    if (!settings_room_is_classic(room->weekend.rules))
        announce_stints(&room->announcer, member);
}

void tell_changes(room_parts *room)
{
    const timekeeper *keeper = &room->timing.keeper;
    if (room->roster.changed)
        announce_roster(&room->announcer, NULL, room->roster.changed);
    room->roster.changed = 0;
    FOR_EACH_SEAT (seat, room->announcer.revision == keeper->revision ? 0 : keeper->sheet.seats)
        announce_flag(&room->announcer, seat, marshals_flag(&room->marshals, keeper, seat));
    announce_timing(&room->announcer, NULL);
    tell_stints(room, NULL);
}

void room_announce(const league_room *room, const Chicane__Event *event)
{
    announce_event(&PARTS_OF(room)->announcer, NULL, event);
}

void room_notice(const league_room *room, const char *format, ...)
{
    char text[CHAT_BYTES_MAX + 1];
    va_list arguments;
    va_start(arguments, format);
    Chicane__Chat chat = notice_of(text, format, arguments);
    va_end(arguments);
    room_announce(room, EVENT(CHAT, chat, &chat));
}

void room_show_points(const league_room *head, const record_answer *answer)
{
    const room_parts *room = PARTS_OF(head);
    if (answer->points.race_id != room->timing.book.race_id)
        return;
    uint8_t seats[FIELD_SEATS];
    uint32_t points[FIELD_SEATS], positions[FIELD_SEATS];
    int32_t totals[FIELD_SEATS];
    size_t count = 0;
    const answer_score *scores = answer->payload;
    FOR_EACH_SEAT (seat, room->roster.taken)
        for (size_t i = 0; i < answer->payload_bytes / sizeof *scores; i++)
            if (scores[i].grid == room->roster.seats[seat].grid) {
                seats[count] = (uint8_t)seat;
                points[count] = scores[i].points;
                totals[count] = scores[i].total;
                positions[count++] = scores[i].position;
                break;
            }
    Chicane__Points told = CHICANE__POINTS__INIT;
    told.seats = (ProtobufCBinaryData){count, seats};
    told.n_points = told.n_totals = told.n_positions = count;
    told.points = points;
    told.totals = totals;
    told.positions = positions;
    room_announce(head, EVENT(POINTS, points, &told));
}
