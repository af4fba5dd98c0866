/* Tells the store what the settings say of championships and the calendar, and takes its news. */
#include <stdio.h>

#include "server/core/league/inside.h"

/* A start that repeats is laid out for ten years, but the store is told of only this many
 * rounds. */
#define FIXTURES_AHEAD 366

typedef struct {
    record_lineup *lines;
    size_t count;
} lineup_list;

static bool is_host(const settings_room *room, const settings_championship *series)
{
    return strcmp(room->championship, series->name) == 0;
}

static bool is_entered(const settings *all, const settings_championship *series, const char *name)
{
    bool has_list = false;
    for (const settings_room *room = all->rooms; room < all->rooms + all->room_count; room++) {
        if (is_host(room, series) && settings_words_have(&room->entry, name))
            return true;
        has_list |= is_host(room, series) && settings_room_has_entry_list(room);
    }
    return !has_list;
}

static void list_team(lineup_list *list, const settings *all, const settings_championship *series,
                      const settings_team *team)
{
    record_lineup line = {0};
    memcpy(line.team, team->name, sizeof line.team);
    if (team->has_colour)
        snprintf(line.colour, sizeof line.colour, "#%06x", team->rgb & 0xffffff);
    *MEMORY_APPEND(list->lines, list->count) = line;
    for (size_t i = 0; i < team->drivers.count; i++) {
        snprintf(line.driver, sizeof line.driver, "%s", team->drivers.items[i]);
        line.is_entered = is_entered(all, series, line.driver);
        *MEMORY_APPEND(list->lines, list->count) = line;
    }
}

/* The store takes the first line that names a driver, so teams come before entry lists. */
static lineup_list lineups_of(const settings *all, const settings_championship *series)
{
    lineup_list list = {0};
    for (size_t i = 0; i < all->team_count; i++)
        if (strcmp(all->teams[i].championship, series->name) == 0)
            list_team(&list, all, series, &all->teams[i]);
    for (const settings_room *room = all->rooms; room < all->rooms + all->room_count; room++)
        for (size_t i = 0; is_host(room, series) && i < room->entry.count; i++) {
            record_lineup *line = MEMORY_APPEND(list.lines, list.count);
            snprintf(line->driver, sizeof line->driver, "%s", room->entry.items[i]);
            line->is_entered = true;
        }
    return list;
}

static void record_scales(const league_shared *shared, const settings_championship *series,
                          const settings_room *room)
{
    for (size_t slot = 0; slot < room->session_count; slot++) {
        const settings_session *session = &room->sessions[slot];
        const settings_format *format = settings_find_format(shared->current, session->name);
        if (!format || session->kind != SESSION_RACE)
            continue;
        record item = {.kind = RECORD_SCALE};
        memcpy(item.scale.championship, series->name, sizeof series->name);
        memcpy(item.scale.session, session->name, sizeof session->name);
        memcpy(item.scale.points, format->scale.count ? format->scale.points : series->scale.points,
               sizeof item.scale.points);
        item.scale.fastest_lap_points =
            (uint16_t)(format->has_fastest_lap ? format->fastest_lap_points
                                               : series->fastest_lap_points);
        league_record(shared, &item);
    }
}

void seasons_record_championships(const league *all)
{
    const settings *current = all->shared.current;
    for (size_t i = 0; i < current->championship_count; i++) {
        const settings_championship *series = &current->championships[i];
        lineup_list list = lineups_of(current, series);
        record item = {.kind = RECORD_CHAMPIONSHIP,
                       .payload = list.lines,
                       .payload_bytes = list.count * sizeof *list.lines,
                       .championship = {.fastest_lap_points = (uint16_t)series->fastest_lap_points,
                                        .dropped_scores = (uint16_t)series->drop,
                                        .pole_points = (uint16_t)series->pole_points,
                                        .places = (uint16_t)series->places}};
        memcpy(item.championship.name, series->name, sizeof series->name);
        memcpy(item.championship.points, series->scale.points, sizeof series->scale.points);
        item.championship.has_no_room = true;
        for (size_t room = 0; room < current->room_count; room++)
            item.championship.has_no_room &= !is_host(&current->rooms[room], series);
        league_record(&all->shared, &item);
        free(list.lines);
        for (size_t room = 0; room < current->room_count; room++)
            if (is_host(&current->rooms[room], series))
                record_scales(&all->shared, series, &current->rooms[room]);
    }
}

typedef struct {
    record_fixture *items;
    size_t count;
} fixture_list;

static void list_fixtures(fixture_list *list, const venue *place, const league_shared *shared)
{
    const settings_room *rules = place->rules;
    record_fixture fixture = {.room = league_record_room(rules),
                              .late_start_s = rules->late_start_s};
    memcpy(fixture.championship, rules->championship, NAME_SIZE);
    *MEMORY_APPEND(list->items, list->count) = fixture;
    calendar_round next = venue_next_round(place, shared);
    size_t named = rules->round_names.count;
    size_t first = named ? 0 : next.turn, end = named               ? named
                                                : next.start_unix_s ? rules->start_count
                                                                    : 0;
    for (size_t turn = first; turn < end && turn < first + FIXTURES_AHEAD; turn++) {
        snprintf(fixture.name, sizeof fixture.name, "%s", settings_name_of_round(rules, turn));
        memcpy(fixture.course, settings_track_of_round(rules, turn)->digest, sizeof fixture.course);
        fixture.start_unix_ms = turn < rules->start_count ? rules->starts_unix_s[turn] * 1000 : 0;
        *MEMORY_APPEND(list->items, list->count) = fixture;
    }
}

void seasons_record_calendar(const league *all)
{
    fixture_list list = {0};
    const venue *place;
    TAILQ_FOREACH (place, &all->venues, in_league)
        if (place->rules)
            list_fixtures(&list, place, &all->shared);
    league_record(&all->shared, &(record){.kind = RECORD_CALENDAR,
                                          .payload = list.items,
                                          .payload_bytes = list.count * sizeof *list.items});
    free(list.items);
}

void seasons_note_round(const league *all, const record_round *round)
{
    const settings_room *rules = settings_find_room(all->shared.current, round->room.name);
    if (round->is_spent && rules && rules->start_count > FIXTURES_AHEAD)
        seasons_record_calendar(all);
}

void seasons_take_news(league *all, const record_answer *answer)
{
    const char *championship = answer->season.championship;
    const season_fact *facts = answer->payload;
    for (size_t i = 0; i < answer->payload_bytes / sizeof *facts; i++)
        sign_ups_tell_answer(all, championship, &facts[i]);
    sign_ups_doubt_places(all, championship);
    seasons_update(&all->access.seasons, answer);
    const league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        if (answer->message[0] && name_equal(room_facts_of(room).rules->championship, championship))
            room_notice(room, "%s", answer->message);
}
