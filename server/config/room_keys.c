/* The keys of a [room NAME] section, and the combinations of them that are refused. */
#include <stddef.h>
#include <strings.h>

#include "proto/race.pb-c.h"
#include "server/config/reader.h"
#include "server/core/base/amounts.h"
#include "server/core/base/memory.h"

#define HOUR_S 3600
#define STARTS_MAX 366
#define REPEAT_DAYS 3653 /* A repeating start is laid out for ten years. */

void *config_open_room(config_reader *reader, const char *name)
{
    if (strchr(name, '#'))
        config_fail(reader, reader->line, "a room's name cannot hold \"#\", which numbers copies");
    if (settings_find_room(reader->all, name))
        return NULL;
    settings_room *room = settings_add_room(reader->all, name);
    room->line = reader->line;
    room->banned_aids = UINT32_MAX; /* Until the section is closed. */
    (void)MEMORY_APPEND(reader->drafts, reader->draft_count);
    reader->start_count = 0;
    reader->repeat_days = 0;
    return room;
}

static bool set_autopilot(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool is_allowed = strcasecmp(value, "allowed") == 0;
    if (!is_allowed && !config_set_switch(reader, key, &is_allowed, value))
        return false;
    *(bool *)field = !is_allowed;
    return true;
}

/* The list is of those that are allowed. */
static bool add_aid(config_reader *reader, const config_key *key, void *field, char *value)
{
    static const struct {
        const char *name;
        uint32_t aids;
    } known[] = {{"gears", CHICANE__AID__AID_GEARS},
                 {"steering", CHICANE__AID__AID_STEERING},
                 {"braking", CHICANE__AID__AID_BRAKING},
                 {"traction", CHICANE__AID__AID_TRACTION},
                 {"rescue", CHICANE__AID__AID_RESCUE},
                 {"allowed", UINT32_MAX},
                 {"on", UINT32_MAX},
                 {"yes", UINT32_MAX},
                 {"off", 0},
                 {"no", 0},
                 {"none", 0}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcasecmp(value, known[i].name) == 0) {
            *(uint32_t *)field &= ~known[i].aids;
            return true;
        }
    return config_refuse(reader, key, value,
                         "allowed, off, or some of gears, steering, braking, traction and rescue");
}

static bool set_race_control(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool advice = strcasecmp(value, "advice") == 0;
    *(settings_control *)field = advice ? SETTINGS_CONTROL_ADVICE : SETTINGS_CONTROL_AUTOMATIC;
    return advice || strcasecmp(value, "automatic") == 0 ||
           config_refuse(reader, key, value, "automatic or advice");
}

static bool set_jump_start(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_room *room = field;
    amount penalty;
    room->hold_on_grid = strcasecmp(value, "hold") == 0;
    if (room->hold_on_grid)
        return true;
    if (!amount_parse(value, &penalty) || penalty.laps || penalty.seconds < key->least ||
        penalty.seconds > key->most)
        return config_refuse(reader, key, value, "\"hold\" or a penalty from 1s to 10min");
    room->jump_start_penalty_s = penalty.seconds;
    return true;
}

static bool set_wait(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_room *room = field;
    room->waits_for_admin = strcasecmp(value, "admin") == 0;
    return room->waits_for_admin || config_set_seconds(reader, key, &room->wait_s, value);
}

static bool add_start(config_reader *reader, const config_key *key, void *field, char *value)
{
    (void)field;
    if (reader->start_count == STARTS_MAX)
        return config_fail(reader, reader->line, "start takes at most %d times", STARTS_MAX);
    const char *fault =
        config_time_parse(value, MEMORY_APPEND(reader->starts, reader->start_count));
    return !fault || config_fail(reader, reader->line, "%s: \"%.80s\" %s", key->name, value, fault);
}

static bool set_repeat(config_reader *reader, const config_key *key, void *field, char *value)
{
    (void)field;
    reader->repeat_days = !strcasecmp(value, "daily")         ? 1
                          : !strcasecmp(value, "weekly")      ? 7
                          : !strcasecmp(value, "fortnightly") ? 14
                                                              : 0;
    return reader->repeat_days || config_refuse(reader, key, value, "daily, weekly or fortnightly");
}

static int compare_instants(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static bool lay_out_starts(config_reader *reader, settings_room *room)
{
    if (reader->start_count == 0)
        return true;
    if (reader->repeat_days && reader->start_count > 24)
        return config_fail(reader, config_line_of(reader, "repeat"),
                           "repeat takes at most 24 starts");
    size_t each = reader->repeat_days ? REPEAT_DAYS / (size_t)reader->repeat_days : 1;
    room->start_count = each * reader->start_count;
    room->starts_unix_s = memory_zeroed(room->start_count * sizeof(int64_t));
    for (size_t i = 0; i < reader->start_count; i++)
        config_time_repeat(&reader->starts[i], reader->repeat_days, room->starts_unix_s + i * each,
                           each);
    qsort(room->starts_unix_s, room->start_count, sizeof(int64_t), compare_instants);
    for (size_t i = 1; i < room->start_count; i++)
        if (room->starts_unix_s[i] == room->starts_unix_s[i - 1])
            return config_fail(reader, config_line_of(reader, "start"),
                               "two starts fall at one time");
    return true;
}

bool config_close_room(config_reader *reader)
{
    settings_room *room = reader->target;
    memcpy(reader->drafts[reader->draft_count - 1].key_lines, reader->key_lines,
           sizeof reader->key_lines);
    if (!config_line_of(reader, "aids"))
        room->banned_aids = 0;
    room->tracks_line = config_line_of(reader, "tracks");
    room->championship_line = config_line_of(reader, "championship");
    room->event_line = config_line_of(reader, "event");
    room->shows_past = config_line_of(reader, "public") && room->is_public;
    if (!config_line_of(reader, "public"))
        room->is_public = !room->password;
    return lay_out_starts(reader, room);
}

static const config_section *room_section(void)
{
    const config_section *section = config_sections;
    while (section->close != config_close_room)
        section++;
    return section;
}

bool config_check_room(config_reader *reader, settings_room *room, const config_draft *draft)
{
    reader->section = room_section();
    memcpy(reader->key_lines, draft->key_lines, sizeof reader->key_lines);
    if (!config_resolve_sessions(reader, room, draft))
        return false;
    if (room->round_names.count && (settings_room_is_endless(room) || room->copies > 1))
        return config_fail(reader, room->line, "a room that has rounds needs %s",
                           room->copies > 1 ? "copies = 1" : "sessions that end");
    bool has_race = false, race_follows = false;
    for (size_t i = 0; i < room->session_count; i++) {
        has_race |= room->sessions[i].kind == SESSION_RACE;
        race_follows |= room->sessions[i].kind == SESSION_RACE && i > 0;
    }

    const struct {
        const char *key;
        bool conflicts;
        const char *cause;
    } rules[] = {
        {"bots", room->bots > room->cars, "is more than cars"},
        {"start", settings_room_is_endless(room), "needs sessions that end"},
        {"start", room->copies > 1, "needs copies = 1"},
        {"repeat", !config_line_of(reader, "start"), "needs a start"},
        {"late_start", room->start_count == 0, "needs a start"},
        {"wait", room->start_count > 0, "cannot go with start, which says when weekends begin"},
        {"championship", !has_race, "needs a race among the sessions"},
        {"championship", room->copies > 1, "needs copies = 1"},
        {"grid", !has_race, "needs a race among the sessions"},
        {"grid", !race_follows, "needs a session before the race"},
        {"pit_stops", room->strategy.pit_stops && !has_race, "needs a race among the sessions"},
        {"event", rules_word(room->strategy) != 0,
         "ranks laps, so it cannot go with slipstream, tyre_wear, fuel, damage or pit_stops"},
        {"event", room->tracks.count != 1, "needs exactly one track in tracks"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].conflicts && config_line_of(reader, rules[i].key))
            return config_fail(reader, config_line_of(reader, rules[i].key), "%s %s", rules[i].key,
                               rules[i].cause);
    return true;
}

#define AT(field) offsetof(settings_room, field)
const config_key config_room_keys[] = {
    {"tracks", config_add_word, AT(tracks), 0, 256, true},
    {"sessions", config_add_session, 0, 0, 0, true},
    {"cars", config_set_number, AT(cars), 1, 32, false},
    {"copies", config_set_number, AT(copies), 1, 4096, false},
    {"bots", config_set_number, AT(bots), 0, 32, false},
    {"spectators", config_set_number, AT(spectators), 0, 10000, false},
    {"contact", config_set_switch, AT(contact), 0, 0, false},
    {"car", config_add_car, AT(kinds), 0, 0, true},
    {"slipstream", config_set_rule, AT(strategy.slipstream), 0, 0, false},
    {"tyre_wear", config_set_rate, AT(strategy.tyre_wear), 0, 0, false},
    {"fuel", config_set_rate, AT(strategy.fuel), 0, 0, false},
    {"damage", config_set_rule, AT(strategy.damage), 0, 0, false},
    {"pit_stops", config_set_stops, AT(strategy.pit_stops), 0, RULES_MAX_STOPS, false},
    {"password", config_set_text, AT(password), 0, 64, false},
    {"entry", config_add_name, AT(entry), 0, 1000, true},
    {"public", config_set_switch, AT(is_public), 0, 0, false},
    {"grid", config_set_grid, AT(grid), 0, 0, false},
    {"jump_start", set_jump_start, 0, 1, 600, false},
    {"cut_penalty", config_set_seconds, AT(cut_penalty_s), 0, 600, false},
    {"wrong_way_penalty", config_set_seconds, AT(wrong_way_penalty_s), 0, 600, false},
    {"contact_penalty", config_set_seconds, AT(contact_penalty_s), 0, 600, false},
    {"race_control", set_race_control, AT(race_control), 0, 0, false},
    {"least_safety", config_set_number, AT(least_safety), 0, 99, false},
    {"wait", set_wait, 0, 0, HOUR_S, false},
    {"grace", config_set_seconds, AT(grace_s), 1, HOUR_S, false},
    {"results", config_set_seconds, AT(results_s), 1, HOUR_S, false},
    {"rejoin", config_set_seconds, AT(rejoin_s), 0, HOUR_S, false},
    {"start", add_start, 0, 0, 0, true},
    {"repeat", set_repeat, 0, 0, 0, false},
    {"late_start", config_set_seconds, AT(late_start_s), 60, 24 * HOUR_S, false},
    {"championship", config_set_name, AT(championship), 0, 0, false},
    {"event", config_set_name, AT(event), 0, 0, false},
    {"autopilot", set_autopilot, AT(bans_autopilot), 0, 0, false},
    {"aids", add_aid, AT(banned_aids), 0, 0, true},
    {0},
};
#undef AT
