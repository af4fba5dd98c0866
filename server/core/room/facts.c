/* What a room is doing, for the league's listings and commands. */
#include <string.h>

#include "server/core/room/inside.h"

static bool has_contest(const room_weekend *weekend)
{
    if (weekend->phase == ROOM_WAITING)
        return false;
    for (size_t slot = weekend->slot; slot < weekend->rules->session_count; slot++)
        if (weekend->rules->sessions[slot].kind != SESSION_PRACTICE)
            return true;
    return false;
}

room_facts room_facts_of(const league_room *head)
{
    const room_parts *room = PARTS_OF(head);
    const room_weekend *weekend = &room->weekend;
    uint32_t tick = room->cars.tick;
    return (room_facts){
        .rules = weekend->rules,
        .track = room->track,
        .event = room->event_is_open ? weekend->rules->event : NULL,
        .kind = weekend->kind,
        .phase = weekend->phase,
        .phase_name = weekend_phase_name(weekend, tick),
        .is_on_grid = weekend_is_on_grid(weekend, tick),
        .has_contest = has_contest(weekend),
        .seconds_left =
            weekend->timed ? (int32_t)(weekend->end_tick - tick) / TICKS_PER_SECOND : -1,
        .laps = room->timing.keeper.sheet.rules.laps,
        .due_unix_s = weekend->phase == ROOM_WAITING
                          ? calendar_due_unix_s(&head->place->calendar, &room->round)
                          : 0,
        .race_id = room->timing.book.race_id,
        .driver_count = room->roster.driver_count,
        .spectator_count = room->roster.spectator_count,
        .bot_count = field_count_seats(room->roster.bots),
        .seat_count = room->timing.keeper.sheet.count};
}

bool room_knows_key(const league_room *head, const uint8_t *key)
{
    const room_roster *roster = &PARTS_OF(head)->roster;
    const league_member *member;
    TAILQ_FOREACH (member, &roster->members, in_room)
        if (member->drives && memcmp(member->key, key, sizeof member->key) == 0)
            return true;
    return roster_find_deserted(roster, key) != LEAGUE_NO_SEAT;
}

room_facts room_facts_of_empty(const venue *place, const league_shared *shared)
{
    calendar_round round = venue_next_round(place, shared);
    return (room_facts){.rules = place->rules,
                        .track = settings_track_of_round(place->rules, round.turn),
                        .kind = place->rules->sessions[0].kind,
                        .phase = ROOM_WAITING,
                        .phase_name = "empty",
                        .seconds_left = -1,
                        .due_unix_s = calendar_due_unix_s(&place->calendar, &round)};
}

room_entry room_entry_at(const league_room *head, uint32_t index)
{
    const room_parts *room = PARTS_OF(head);
    const timekeeper *keeper = &room->timing.keeper;
    const race_field *field = &room->cars.field;
    uint32_t seat = keeper->sheet.order[index];
    const roster_seat *held = &room->roster.seats[seat];
    return (room_entry){.seat = seat,
                        .laps = keeper->sheet.raced[seat].laps,
                        .last_lap_ms = keeper->cars[seat].last_lap_ms,
                        .driver = &held->driver,
                        .member = held->member,
                        .place = &keeper->sheet.places[seat],
                        .kind = held->kind,
                        .stint = &keeper->cars[seat].stint,
                        .car = field->present & SEAT_BIT(seat) ? &field->racers[seat].car : NULL,
                        .autopilot = is_racing(room) ? room->recorder.race_piloted & SEAT_BIT(seat)
                                                     : held->member && held->member->pilot};
}
