/* Which round a room is on, when it starts, and whether an event is open. */
#include <stdio.h>

#include "server/core/league/inside.h"

#define START_MARK "start of "
#define ROUND_MARK "round of "

int64_t schedule_next_start(const league *all, const venue *place, size_t *round)
{
    const settings_room *rules = place->rules;
    *round = place->round;
    if (!rules || rules->start_count == 0)
        return 0;
    int64_t earliest_s = all->unix_ms / 1000 - rules->late_start_s;
    if (place->held_start_unix_s < earliest_s && place->held_until_unix_s >= earliest_s)
        earliest_s = place->held_start_unix_s;
    if (earliest_s <= place->last_start_unix_s)
        earliest_s = place->last_start_unix_s + 1;
    size_t low = 0, high = rules->start_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rules->starts_unix_s[middle] < earliest_s)
            low = middle + 1;
        else
            high = middle;
    }
    *round = low < rules->start_count ? low : low - 1;
    return low < rules->start_count ? rules->starts_unix_s[low] : 0;
}

int64_t schedule_due_unix_s(const venue *place, int64_t start_unix_s)
{
    return start_unix_s == place->held_start_unix_s ? place->held_until_unix_s : start_unix_s;
}

void schedule_put_off(const league *all, venue *place, int64_t start_unix_s, uint32_t seconds)
{
    int64_t due_s = schedule_due_unix_s(place, start_unix_s), now_s = all->unix_ms / 1000;
    place->held_start_unix_s = start_unix_s;
    place->held_until_unix_s = (due_s > now_s ? due_s : now_s) + seconds;
}

static void save_mark(const league_room *room, const char *prefix, int64_t value)
{
    record item = {.kind = RECORD_MARK, .mark = {.value = value}};
    snprintf(item.mark.name, sizeof item.mark.name, "%s%s", prefix, room->place->name);
    league_record(room->all, &item);
}

void schedule_set_spent(league_room *room, bool spent)
{
    if (room->is_spent == spent)
        return;
    room->is_spent = spent;
    if (room->scheduled_unix_s) {
        room->place->last_start_unix_s = room->scheduled_unix_s - !spent;
        save_mark(room, START_MARK, room->place->last_start_unix_s);
    }
    if (room->rules->championship[0])
        save_mark(room, ROUND_MARK, (int64_t)room->round + spent);
}

void schedule_finish_round(league_room *room)
{
    schedule_set_spent(room, true);
    room->round++;
    if (room == TAILQ_FIRST(&room->place->copies))
        room->place->round = room->round;
}

void schedule_restore(league *all, const record_mark *mark)
{
    _Static_assert(sizeof START_MARK == sizeof ROUND_MARK, "the room's name follows either");
    size_t prefix = strlen(START_MARK);
    uint32_t copy;
    venue *place =
        strlen(mark->name) > prefix ? league_find_venue(all, mark->name + prefix, &copy) : NULL;
    if (place && strncmp(mark->name, START_MARK, prefix) == 0)
        place->last_start_unix_s = mark->value;
    else if (place && strncmp(mark->name, ROUND_MARK, prefix) == 0)
        place->round = (size_t)mark->value;
}

bool schedule_event_is_open(const league_room *room)
{
    if (!room->rules->event[0])
        return false;
    const settings_event *event = settings_find_event(room->all->current, room->rules->event);
    int64_t now_s = room->all->unix_ms / 1000;
    return event && now_s >= event->opens_unix_s &&
           (!event->closes_unix_s || now_s < event->closes_unix_s);
}
