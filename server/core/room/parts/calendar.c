#include "server/core/room/parts/calendar.h"

#include <stdio.h>
#include <string.h>

bool calendar_needs_people(const settings_room *rules)
{
    return rules->championship[0] || rules->start_count > 0;
}

/* A championship's named round is raced only once, even if its date is changed afterwards. */
static bool is_done(const venue_calendar *calendar, const settings_room *rules, size_t turn,
                    const league_shared *shared)
{
    return rules->starts_unix_s[turn] == calendar->last_start_unix_s ||
           seasons_have(shared->seasons, rules->championship, SEASON_RACED_ROUND,
                        settings_name_of_round(rules, turn));
}

calendar_round calendar_next_round(const venue_calendar *calendar, const settings_room *rules,
                                   size_t turn, const league_shared *shared)
{
    if (!rules || rules->start_count == 0)
        return (calendar_round){.turn = turn};
    int64_t earliest_s = shared->calendar_unix_ms / 1000 - rules->late_start_s;
    if (calendar->held_start_unix_s < earliest_s && calendar->held_until_unix_s >= earliest_s)
        earliest_s = calendar->held_start_unix_s;
    bool goes_by_name = rules->round_names.count && rules->championship[0];
    if (!goes_by_name && earliest_s <= calendar->last_start_unix_s)
        earliest_s = calendar->last_start_unix_s + 1;
    size_t low = 0, high = rules->start_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rules->starts_unix_s[middle] < earliest_s)
            low = middle + 1;
        else
            high = middle;
    }
    while (goes_by_name && low < rules->start_count && is_done(calendar, rules, low, shared))
        low++;
    if (low == rules->start_count)
        return (calendar_round){.turn = low - 1};
    return (calendar_round){.turn = low, .start_unix_s = rules->starts_unix_s[low]};
}

int64_t calendar_due_unix_s(const venue_calendar *calendar, const calendar_round *round)
{
    return round->start_unix_s == calendar->held_start_unix_s ? calendar->held_until_unix_s
                                                              : round->start_unix_s;
}

void calendar_open(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                   const settings_room *rules)
{
    bool is_run_once = calendar_needs_people(rules);
    if (!round->id && is_run_once)
        round->id = calendar->open_round_id;
    bool is_new = !round->id;
    if (is_new)
        round->id = league_take_number(shared, &shared->next_round_id);
    if (is_run_once) {
        calendar->open_round_id = round->is_spent ? 0 : round->id;
        calendar->open_start_unix_s = round->start_unix_s;
    }
    record item = {.kind = RECORD_ROUND,
                   .round = {.round_id = round->id,
                             .room = league_record_room(rules),
                             .turn = (int64_t)round->turn,
                             .scheduled_unix_ms = round->start_unix_s * 1000,
                             .due_unix_ms = calendar_due_unix_s(calendar, round) * 1000,
                             .is_spent = round->is_spent,
                             .is_new = is_new}};
    memcpy(item.round.championship, rules->championship, NAME_SIZE);
    if (round->start_unix_s) /* An extra weekend after the last has no name. */
        snprintf(item.round.name, sizeof item.round.name, "%s",
                 settings_name_of_round(rules, round->turn));
    league_record(shared, &item);
}

void calendar_put_off(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                      const settings_room *rules, uint32_t seconds)
{
    int64_t due_s = calendar_due_unix_s(calendar, round), now_s = shared->calendar_unix_ms / 1000;
    calendar->held_start_unix_s = round->start_unix_s;
    calendar->held_until_unix_s = (due_s > now_s ? due_s : now_s) + seconds;
    calendar_open(calendar, round, shared, rules);
}

void calendar_set_spent(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                        const settings_room *rules, bool spent)
{
    if (round->is_spent == spent || !round->id)
        return;
    round->is_spent = spent;
    if (round->start_unix_s)
        calendar->last_start_unix_s = round->start_unix_s - !spent;
    calendar_open(calendar, round, shared, rules);
}

void calendar_note_result(venue_calendar *calendar, int64_t round_id)
{
    if (!round_id || round_id != calendar->open_round_id)
        return;
    calendar->open_round_id = 0;
    calendar->turn++;
    if (calendar->open_start_unix_s)
        calendar->last_start_unix_s = calendar->open_start_unix_s;
}

void calendar_restore(venue_calendar *calendar, const settings_room *rules,
                      const answer_calendar *stored)
{
    if (!calendar_needs_people(rules))
        return;
    *calendar = (venue_calendar){.turn = (size_t)stored->turn,
                                 .last_start_unix_s = stored->last_start_unix_ms / 1000,
                                 .held_start_unix_s = stored->open_scheduled_unix_ms / 1000,
                                 .held_until_unix_s = stored->open_due_unix_ms / 1000,
                                 .open_round_id = stored->open_round_id,
                                 .open_start_unix_s = stored->open_scheduled_unix_ms / 1000};
}
