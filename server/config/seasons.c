/* The sections of a season: championships, their teams, and the rounds of a calendar. */
#include <stddef.h>
#include <stdio.h>
#include <strings.h>

#include "common/race/livery.h"
#include "server/config/reader.h"
#include "server/core/base/memory.h"

#define ROUNDS_MAX 366

/* ---- [championship NAME] ---- */

void *config_open_championship(config_reader *reader, const char *name)
{
    settings *all = reader->all;
    if (settings_find_championship(all, name))
        return NULL;
    settings_championship *series = MEMORY_APPEND(all->championships, all->championship_count);
    snprintf(series->name, sizeof series->name, "%s", name);
    series->line = reader->line;
    return series;
}

bool config_add_points(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_scale *scale = field;
    char *rest;
    for (char *word = strtok_r(value, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        uint32_t points;
        if (!config_set_number(reader, key, &points, word))
            return false;
        if (scale->count == SETTINGS_POINTS_MAX)
            return config_fail(reader, reader->line, "points are for at most 32 places");
        if (scale->count > 0 && points > scale->points[scale->count - 1])
            return config_fail(reader, reader->line,
                               "points must not rise: give the winner's first");
        scale->points[scale->count++] = (uint16_t)points;
    }
    return true;
}

bool config_close_championship(config_reader *reader)
{
    settings_championship *series = reader->target;
    if (series->scale.count == 0)
        series->scale = (settings_scale){{25, 18, 15, 12, 10, 8, 6, 4, 2, 1}, 10};
    return series->takes_sign_ups || !series->places ||
           config_fail(reader, config_line_of(reader, "places"), "places needs sign_ups = on");
}

#define AT(field) offsetof(settings_championship, field)
const config_key config_championship_keys[] = {
    {"points", config_add_points, AT(scale), 0, 10000, true},
    {"fastest_lap", config_set_number, AT(fastest_lap_points), 0, 10000, false},
    {"pole", config_set_number, AT(pole_points), 0, 10000, false},
    {"drop", config_set_number, AT(drop), 0, 1000, false},
    {"sign_ups", config_set_switch, AT(takes_sign_ups), 0, 0, false},
    {"places", config_set_number, AT(places), 1, 1000, false},
    {0},
};
#undef AT

/* Marks the championship's rooms as taking sign-ups. Without `places`, it has as many places as its
 * smallest room has cars. */
static bool open_sign_ups(config_reader *reader, settings_championship *series)
{
    settings *all = reader->all;
    uint32_t cars = 0;
    for (settings_room *room = all->rooms; room < all->rooms + all->room_count; room++)
        if (strcmp(room->championship, series->name) == 0) {
            room->takes_sign_ups = true;
            cars = cars && cars < room->cars ? cars : room->cars;
        }
    series->places = series->places ? series->places : cars;
    return cars || config_fail(reader, series->line, "sign_ups needs a room with championship = %s",
                               series->name);
}

/* ---- [team NAME] ---- */

void *config_open_team(config_reader *reader, const char *name)
{
    settings_team *team = MEMORY_APPEND(reader->all->teams, reader->all->team_count);
    snprintf(team->name, sizeof team->name, "%s", name);
    team->line = reader->line;
    return team;
}

static bool set_colour(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_team *team = field;
    const char *digits = value + (value[0] == '#');
    team->has_colour = true;
    if (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) {
        team->rgb = (uint32_t)strtoul(digits, NULL, 16);
        return true;
    }
    for (size_t i = 0; i < LIVERY_COLOURS; i++)
        if (strcasecmp(value, livery_paints[i].name) == 0) {
            team->rgb = livery_paints[i].rgb;
            return true;
        }
    return config_refuse(reader, key, value, "a car's colour, like orange, or like #ff7c10");
}

#define AT(field) offsetof(settings_team, field)
const config_key config_team_keys[] = {
    {"championship", config_set_name, AT(championship), 0, 0, false},
    {"drivers", config_add_name, AT(drivers), 0, 32, true},
    {"colour", set_colour, 0, 0, 0, false},
    {0},
};
#undef AT

static bool check_against(config_reader *reader, const settings_team *team,
                          const settings_team *earlier)
{
    if (name_equal(team->name, earlier->name))
        return config_fail(reader, team->line, "[team %s] is given twice", team->name);
    for (size_t i = 0; i < team->drivers.count; i++)
        if (settings_words_have(&earlier->drivers, team->drivers.items[i]))
            return config_fail(reader, team->line,
                               "%s is in both %s and %s: list a driver only in their present team",
                               team->drivers.items[i], earlier->name, team->name);
    return true;
}

static bool check_team(config_reader *reader, settings_team *team)
{
    const settings *all = reader->all;
    if (!team->championship[0] && all->championship_count != 1)
        return config_fail(reader, team->line, "[team %s] needs a championship", team->name);
    const settings_championship *series = team->championship[0]
                                              ? settings_find_championship(all, team->championship)
                                              : all->championships;
    if (!series)
        return config_fail(reader, team->line, "there is no section [championship %s]",
                           team->championship);
    memcpy(team->championship, series->name, NAME_SIZE);
    for (const settings_team *earlier = all->teams; earlier < team; earlier++)
        if (strcmp(earlier->championship, team->championship) == 0 &&
            !check_against(reader, team, earlier))
            return false;
    return true;
}

bool config_finish_seasons(config_reader *reader)
{
    settings *all = reader->all;
    size_t team_drivers = 0;
    for (size_t i = 0; i < all->team_count; i++) {
        settings_team *team = &all->teams[i];
        if ((team_drivers += team->drivers.count) > 1000)
            return config_fail(reader, team->line, "the teams have more than 1000 drivers");
        if (!check_team(reader, team))
            return false;
    }
    for (size_t i = 0; i < all->championship_count; i++)
        if (all->championships[i].takes_sign_ups && !open_sign_ups(reader, &all->championships[i]))
            return false;
    return true;
}

/* ---- [round NAME] ---- */

void *config_open_round(config_reader *reader, const char *name)
{
    if (reader->round_count == ROUNDS_MAX)
        config_fail(reader, reader->line, "there are more than %d rounds", ROUNDS_MAX);
    config_round *round = MEMORY_APPEND(reader->rounds, reader->round_count);
    snprintf(round->name, sizeof round->name, "%s", name);
    round->line = reader->line;
    return round;
}

static bool set_start(config_reader *reader, const config_key *key, void *field, char *value)
{
    return strcasecmp(value, "postponed") == 0 || config_set_time(reader, key, field, value);
}

bool config_close_round(config_reader *reader)
{
    config_round *round = reader->target;
    round->track_line = config_line_of(reader, "track");
    const char *lack = !round->track                      ? "a track"
                       : !config_line_of(reader, "start") ? "a start, or start = postponed"
                                                          : NULL;
    return !lack || config_fail(reader, round->line, "[round %s] needs %s", round->name, lack);
}

#define AT(field) offsetof(config_round, field)
const config_key config_round_keys[] = {
    {"room", config_set_name, AT(room), 0, 0, false},
    {"track", config_set_text, AT(track), 0, 4096, false},
    {"start", set_start, AT(start_unix_s), 0, 0, false},
    {0},
};
#undef AT

/* By date, with the postponed last. */
static int compare_rounds(const void *a, const void *b)
{
    const config_round *left = a, *right = b;
    int64_t left_s = left->start_unix_s ? left->start_unix_s : INT64_MAX;
    int64_t right_s = right->start_unix_s ? right->start_unix_s : INT64_MAX;
    return left_s != right_s ? (left_s > right_s) - (left_s < right_s) : left->line - right->line;
}

static bool add_round(config_reader *reader, settings_room *room, const config_round *round)
{
    bool is_first = room->round_names.count == 0;
    if (is_first && (room->tracks.count || room->start_count))
        return config_fail(reader, round->line,
                           "room %s has its own %s: remove that, since each round gives one",
                           room->name, room->tracks.count ? "tracks" : "start");
    if (is_first && !round->start_unix_s)
        return config_fail(reader, round->line, "room %s needs a round that has a date",
                           room->name);
    if (settings_words_have(&room->round_names, round->name))
        return config_fail(reader, round->line, "[round %s] is given twice", round->name);
    if (!is_first && room->starts_unix_s[room->start_count - 1] == round->start_unix_s)
        return config_fail(reader, round->line, "the rounds %s and %s start at one time",
                           room->round_names.items[room->start_count - 1], round->name);
    *MEMORY_APPEND(room->track_lines, room->track_line_count) = round->track_line;
    settings_words_add(&room->round_names, round->name);
    settings_words_add(&room->tracks, round->track);
    if (round->start_unix_s)
        *MEMORY_APPEND(room->starts_unix_s, room->start_count) = round->start_unix_s;
    return true;
}

bool config_place_rounds(config_reader *reader)
{
    settings *all = reader->all;
    if (reader->round_count)
        qsort(reader->rounds, reader->round_count, sizeof *reader->rounds, compare_rounds);
    for (size_t i = 0; i < reader->round_count; i++) {
        const config_round *round = &reader->rounds[i];
        if (!round->room[0] && all->room_count != 1)
            return config_fail(reader, round->line, "[round %s] needs a room", round->name);
        const settings_room *room =
            round->room[0] ? settings_find_room(all, round->room) : all->rooms;
        if (!room)
            return config_fail(reader, round->line, "there is no section [room %s]", round->room);
        if (!add_round(reader, &all->rooms[room - all->rooms], round))
            return false;
    }
    return true;
}
