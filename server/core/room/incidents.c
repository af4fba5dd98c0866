/* Race control: runs the judge and the guard, saves incidents, and acts on their verdicts. */
#include <stdio.h>

#include "server/core/base/memory.h"
#include "server/core/room/inside.h"

#define BLACK_FLAG_TICKS (3 * TICKS_PER_SECOND) /* For the driver to see it. */
/* With automatic race control, a car is made intangible before a blow lands if the blow would
 * change a speed by this much: */
#define SPARED_MM_S 750         /* from a driver who is at fault, */
#define SPARED_AGAIN_MM_S 250   /* from one who has been lately, */
#define SPARED_ANYWAY_MM_S 5000 /* or from any car behind. */

typedef struct {
    room_parts *room;
    uint32_t rammers;
} hearing;

static bool is_automatic(const room_parts *room)
{
    return settings_room_is_automatic(room->weekend.rules);
}

static league_member *member_at(const room_parts *room, uint32_t seat)
{
    return room->roster.seats[seat].member;
}

/* The cars that race control may make solid or intangible. */
static uint32_t in_play(const room_parts *room)
{
    uint32_t seats = room->timing.keeper.running & room->cars.field.present & ~room->cars.arriving;
    return room->cars.field.contact ? seats & ~room->cars.set_aside : 0;
}

static void note_involved(const room_parts *room, const race_incident *incident)
{
    for (int i = 0; i < 2 && recorder_is_racing(&room->recorder); i++) {
        league_member *member = member_at(room, incident->seats[i]);
        member_incident latest = {room->timing.book.race_id, incident->number,
                                  room->roster.seats[incident->seats[i]].grid};
        if (member && incident->number <= RECORD_MAX_INCIDENTS &&
            (member->incident.race_id != latest.race_id || member->incident.number < latest.number))
            member->incident = latest;
    }
}

static bool was_at_fault_lately(const room_parts *room, uint32_t seat)
{
    const league_member *member = member_at(room, seat);
    return member && conduct_of(&room->head.place->conduct, member->key, room->shared->unix_ms) !=
                         CONDUCT_CLEAN;
}

static void hear_blow(void *context, const judge_blow *blow)
{
    hearing *heard = context;
    const race_incident *incident = blow->incident;
    note_involved(heard->room, incident);
    if (!is_automatic(heard->room) || blow->impact_mm_s < SPARED_AGAIN_MM_S)
        return;
    bool is_blamed = incident_is_blamed(incident->reason);
    for (int i = 0; i < (is_blamed ? 1 : 2); i++)
        if (was_at_fault_lately(heard->room, incident->seats[i])) {
            heard->rammers |= SEAT_BIT(incident->seats[i]);
            return;
        }
    if (incident->impact_mm_s >= (is_blamed ? SPARED_MM_S : SPARED_ANYWAY_MM_S))
        heard->rammers |= SEAT_BIT(incident->seats[0]);
}

/* Counts an offence against the driver, and returns whether that brings the black flag. */
static bool strike(room_parts *room, uint32_t seat, const char *offence_text)
{
    league_member *member = member_at(room, seat);
    if (!member || member->is_black_flagged || !is_automatic(room))
        return false;
    conduct_standing standing =
        conduct_strike(&room->head.place->conduct, member->key, room->shared->unix_ms);
    if (standing == CONDUCT_WARNED)
        member_notice(room->shared, member, "Warning: you %s. More of it brings the black flag.",
                      offence_text);
    if (standing != CONDUCT_BARRED)
        return false;
    member->is_black_flagged = true;
    member->removal_tick = room->shared->tick + BLACK_FLAG_TICKS;
    cars_set_aside(&room->cars, seat, true);
    announce_flag(&room->announcer, seat, CHICANE__FLAG__FLAG_BLACK);
    room_notice(&room->head, "Black flag: %s %s.", member->name, offence_text);
    league_note(room->shared, room->timing.book.race_id, "server", "kick", member->name,
                offence_text);
    return true;
}

static void save(const room_parts *room, const race_incident *incident, uint32_t penalty_ms,
                 bool black_flag)
{
    const roster_seat *first = &room->roster.seats[incident->seats[0]],
                      *second = &room->roster.seats[incident->seats[1]];
    record item = {.kind = RECORD_INCIDENT,
                   .incident = {.race_id = room->timing.book.race_id,
                                .at_unix_ms = room->shared->unix_ms,
                                .number = incident->number,
                                .room = room->recorder.room,
                                .kind = incident->kind,
                                .race_lap = incident->lap,
                                .at_ms = lap_time_ms((uint32_t)incident->ticks, 0),
                                .at_m = incident->at_m,
                                .impact_mm_s = incident->impact_mm_s,
                                .grid = first->grid,
                                .lost_ms = incident->lost_ms[0],
                                .is_blamed = incident_is_blamed(incident->reason),
                                .black_flag = black_flag,
                                .penalty_ms = penalty_ms}};
    record_incident *saved = &item.incident;
    snprintf(saved->reason, sizeof saved->reason, "%s", incident_reason_text(incident->reason));
    memcpy(saved->driver, first->driver.name, sizeof saved->driver);
    if (second != first) {
        saved->other_grid = second->grid;
        saved->other_lost_ms = incident->lost_ms[1];
        memcpy(saved->other, second->driver.name, sizeof saved->other);
    }
    league_record(room->shared, &item);
}

static void hear_incident(void *context, const race_incident *incident)
{
    room_parts *room = ((hearing *)context)->room;
    const char *reason = incident_reason_text(incident->reason);
    bool is_saved = recorder_is_racing(&room->recorder) && incident->number <= RECORD_MAX_INCIDENTS;
    bool is_offence = incident_is_blamed(incident->reason) && incident->kind == INCIDENT_CONTACT;
    note_involved(room, incident);
    for (int i = 0; i < 2 && is_offence && is_saved; i++)
        member_notice(room->shared, member_at(room, incident->seats[i]),
                      "Race control: %s %s. You may /protest.",
                      room->roster.seats[incident->seats[0]].driver.name, reason);
    bool black_flag = is_offence && strike(room, incident->seats[0], reason);
    if (is_saved)
        save(room, incident, is_offence ? room->weekend.rules->contact_penalty_s * 1000 : 0,
             black_flag);
}

/* A black flag is usually stored with its incident. Driving the wrong way has none, so this is
 * stored as a steward's command. */
static void disqualify_stray(const room_parts *room, const league_member *member,
                             const char *reason)
{
    char words[RECORD_TEXT_SIZE];
    int length = snprintf(words, sizeof words, "disqualify%c%lld%c%s%cblack flag: %s", 0,
                          (long long)room->timing.book.race_id, 0, member->name, 0, reason);
    league_record(room->shared,
                  &(record){.kind = RECORD_COMMAND,
                            .ticket = member->ticket,
                            .payload = words,
                            .payload_bytes = (size_t)length + 1,
                            .log = {.at_unix_ms = room->shared->unix_ms, .actor = "server"}});
}

void incidents_keep_order(room_parts *room)
{
    if (room->judge)
        room->head.stage.overridden |= guard_keep_order(
            &room->guard, &room->cars.field, in_play(room), is_racing(room), room->cars.controls);
}

void incidents_watch(room_parts *room, int32_t ticks)
{
    race_field *field = &room->cars.field;
    bool has_company = field->contact && field->present & (field->present - 1);
    if (!room->judge && (has_company || is_racing(room))) {
        room->judge = memory_zeroed(sizeof *room->judge);
        judge_init(room->judge, &room->track->line);
    }
    if (!room->judge || ticks < 0)
        return;
    hearing heard = {.room = room};
    judge_watch(room->judge, field, room->timing.keeper.running, ticks,
                &(judge_hooks){&heard, hear_blow, hear_incident});
    FOR_EACH_SEAT (seat, heard.rammers & in_play(room))
        guard_hold(&room->guard, field, seat, ticks);
    if (ticks % GUARD_REVIEW_TICKS != 0)
        return;
    const char *reason = incident_reason_text(REASON_WRONG_WAY);
    FOR_EACH_SEAT (seat, guard_review(&room->guard, field, in_play(room), ticks))
        if (has_company && strike(room, seat, reason) && recorder_is_racing(&room->recorder))
            disqualify_stray(room, member_at(room, seat), reason);
}

void incidents_end(room_parts *room)
{
    if (room->judge && recorder_is_racing(&room->recorder))
        judge_close(room->judge, &(judge_hooks){&(hearing){.room = room}, NULL, hear_incident});
    free(room->judge);
    room->judge = NULL;
    room->guard = (room_guard){0};
}

void room_protest(const league_member *member, const char *text)
{
    const league_shared *shared = PARTS_OF(member->room)->shared;
    const member_incident *last = &member->incident;
    if (!last->race_id) {
        member_notice(shared, member, "You have had no incident in a race to protest.");
        return;
    }
    record item = {.kind = RECORD_PROTEST,
                   .protest = {.race_id = last->race_id,
                               .at_unix_ms = shared->unix_ms,
                               .number = last->number,
                               .grid = last->grid}};
    text_copy_printable(item.protest.text, sizeof item.protest.text, text);
    league_record(shared, &item);
    member_notice(shared, member, "Incident %lld is marked for the stewards.",
                  (long long)record_incident_id(last->race_id, last->number));
}
