/* What follows from the timekeeper's news of a tick: laps and penalties are saved and told. */
#include <stdio.h>

#include "server/core/room/inside.h"

static uint32_t place_m(const room_parts *room, uint32_t seat)
{
    return (uint32_t)room->cars.field.racers[seat].place.distance_m_q16 >> 16;
}

/* A `penalty_ms` of 0 means a drive-through. */
static void tell_penalty(room_parts *room, uint32_t seat, offence kind, uint32_t penalty_ms)
{
    static const char *const causes[ALL_OFFENCES] = {
        "a jump start", "cutting", "driving the wrong way", "a drive-through not served",
        "a required stop not made"};
    Chicane__Penalty penalty = CHICANE__PENALTY__INIT;
    penalty.seat = seat;
    penalty.reason = (Chicane__Penalty__Reason)kind;
    penalty.penalty_ms = penalty_ms;
    penalty.drive_through = penalty_ms == 0;
    penalty.at_m = place_m(room, seat);
    room_announce(&room->head, EVENT(PENALTY, penalty, &penalty));

    bool ended_a_lap = room->cars.field.reports[seat].events & RACER_LAP_DONE;
    char cost[24] = "a drive-through", detail[128];
    if (penalty_ms)
        snprintf(cost, sizeof cost, "%u.%03u s", penalty_ms / 1000, penalty_ms % 1000);
    snprintf(detail, sizeof detail, "%s for %s on lap %u at %u m", cost, causes[kind],
             room->timing.keeper.sheet.raced[seat].laps + !ended_a_lap, penalty.at_m);
    league_note(room->shared, room->timing.book.race_id, "server", "penalty",
                room->roster.seats[seat].driver.name, detail);
}

static void take_lap(room_parts *room, uint32_t seat)
{
    record_lap lap = recorder_save_lap(
        &room->recorder, seat, sessions_event_is_open(room) ? room->weekend.rules->event : NULL);
    if (lap.valid && !lap.driver.is_bot)
        timing_note_lap(&room->timing, seat, lap.set_unix_ms);
    announce_lap(&room->announcer, seat, &lap);
    if (is_racing(room))
        sessions_set_spent(room, true);
}

static void take_item(room_parts *room, const struct timekeeper_item *item)
{
    uint32_t seat = item->seat;
    const racer_report *report = &room->cars.field.reports[seat];
    if (report->events & RACER_LAP_DONE)
        take_lap(room, seat);
    else if (report->events & RACER_SECTOR_DONE)
        announce_split(&room->announcer, seat, report);
    if (report->events & RACER_PIT_STOP_DONE)
        recorder_save_pit_stop(&room->recorder, seat);
    for (offence kind = 0; item->offences && kind < ALL_OFFENCES; kind++) {
        if (item->penalty_ms[kind]) {
            recorder_save_entry(&room->recorder, seat);
            tell_penalty(room, seat, kind, item->penalty_ms[kind]);
        }
        if (item->drive_throughs >> kind & 1)
            tell_penalty(room, seat, kind, 0);
    }
    if (item->finished) {
        cars_set_aside(&room->cars, seat, true);
        return;
    }
    if (report->events & RACER_LAP_STARTED) {
        cars_start_lap(&room->cars, seat);
        recorder_start_lap(&room->recorder, seat);
    }
    if (report->events & RACER_LAP_LOST)
        announce_spoiled(&room->announcer, seat, report->new_faults, place_m(room, seat));
}

void laps_take_news(room_parts *room, const timekeeper_news *news)
{
    if (news->flag_fell)
        sessions_show_flag(room);
    for (uint32_t i = 0; i < news->count; i++)
        take_item(room, &news->items[i]);
}
