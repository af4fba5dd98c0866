/* Sessions: those written out in a room's list, and the [session NAME] sections that it may name.
 */
#include <stddef.h>
#include <stdio.h>
#include <strings.h>

#include "server/config/reader.h"
#include "server/core/base/amounts.h"
#include "server/core/base/memory.h"

#define SESSION_S_MAX (24 * 3600)
#define RACE_LAPS_MAX 999

/* False if it is not a kind of session, with or without a length. */
static bool parse_run(const char *text, settings_session *session, const char **fault)
{
    size_t word = strcspn(text, " \t:0123456789");
    const char *length_text = text + word + strspn(text + word, " \t:");
    session_kind kind = SESSION_PRACTICE;
    while (kind <= SESSION_RACE &&
           (strlen(session_name(kind)) != word || strncasecmp(session_name(kind), text, word) != 0))
        kind++;
    amount length = {0};
    if (kind > SESSION_RACE || (*length_text && !amount_parse(length_text, &length)))
        return false;
    bool endless = !length.laps && !length.seconds;
    *fault = length.laps && length.seconds         ? "has both laps and a time: choose one"
             : length.laps && kind != SESSION_RACE ? "needs a time; only a race runs for laps"
             : endless && (*length_text || kind != SESSION_PRACTICE) ? "needs a length"
             : length.seconds > SESSION_S_MAX                        ? "is longer than 24 hours"
             : length.laps > RACE_LAPS_MAX                           ? "is longer than 999 laps"
                                                                     : NULL;
    session->kind = kind;
    session->seconds = length.seconds;
    session->laps = length.laps;
    return true;
}

static bool is_endless(const settings_session *session)
{
    return !session->seconds && !session->laps;
}

/* Its [session] section may come later in the file, so it is only noted here. */
bool config_add_session(config_reader *reader, const config_key *key, void *field, char *value)
{
    (void)key, (void)field;
    config_draft *draft = &reader->drafts[reader->draft_count - 1];
    if (draft->sessions.count == SETTINGS_SESSIONS_MAX)
        return config_fail(reader, reader->line,
                           "the session \"%.80s\" is more than the limit of 8", value);
    draft->session_lines[draft->sessions.count] = reader->line;
    settings_words_add(&draft->sessions, value);
    return true;
}

/* Whether qualifying's result is still at hand when this slot's race begins. A room keeps only one
 * earlier result, so no race in between may have needed another race's. */
static bool follows_qualifying(const settings_room *room, size_t slot)
{
    const settings_session *sessions = room->sessions;
    while (slot > 1 && sessions[slot - 1].kind == SESSION_RACE &&
           (sessions[slot - 1].grid.by_qualifying || sessions[slot - 2].kind != SESSION_RACE))
        slot--;
    return slot > 0 && sessions[slot - 1].kind == SESSION_QUALIFYING;
}

static const char *misfit(const settings_room *room, size_t slot, size_t count)
{
    const settings_session *session = &room->sessions[slot];
    if (is_endless(session) && count > 1)
        return "cannot share a weekend with another session unless practice has a length";
    if (session->grid.reversed && slot == 0)
        return "has a reversed grid, which needs a session before it";
    if (session->grid.by_qualifying && !follows_qualifying(room, slot))
        return "has grid = qualifying, which needs qualifying before it, and no race in between "
               "that takes its grid from another race";
    return NULL;
}

bool config_resolve_sessions(config_reader *reader, settings_room *room, const config_draft *draft)
{
    for (size_t slot = 0; slot < draft->sessions.count; slot++) {
        const char *typed = draft->sessions.items[slot], *fault = NULL;
        const settings_format *named = settings_find_format(reader->all, typed);
        settings_session *session = &room->sessions[slot];
        if (named)
            *session = named->session;
        else if (!parse_run(typed, session, &fault))
            return config_fail(reader, draft->session_lines[slot],
                               "sessions must be like \"practice 10min, qualifying 90s, race "
                               "12laps\", not \"%.80s\", unless that has a [session] section",
                               typed);
        fault = fault ? fault : misfit(room, slot, draft->sessions.count);
        if (fault)
            return config_fail(reader, draft->session_lines[slot], "the session \"%.80s\" %s",
                               typed, fault);
        if (!named || !named->has_grid)
            session->grid = room->grid;
        room->session_count = slot + 1;
    }
    return true;
}

bool config_set_grid(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_grid *grid = field;
    if (!settings_grid_parse(value, grid))
        return config_refuse(reader, key, value,
                             "qualifying, previous, reversed, or reversed and how many cars, like "
                             "\"reversed 8\"");
    return true;
}

static bool set_own_grid(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_format *format = field;
    format->has_grid = true;
    if (!config_set_grid(reader, key, &format->session.grid, value))
        return false;
    format->session.grid.by_qualifying = strcasecmp(value, "qualifying") == 0;
    return true;
}

static bool set_run(config_reader *reader, const config_key *key, void *field, char *value)
{
    const char *fault = NULL;
    if (!parse_run(value, field, &fault))
        return config_refuse(reader, key, value, "like \"qualifying 10min\" or \"race 12laps\"");
    if (!fault && is_endless(field))
        fault = "needs a length";
    return !fault || config_fail(reader, reader->line, "the session \"%.80s\" %s", value, fault);
}

void *config_open_session(config_reader *reader, const char *name)
{
    if (settings_find_format(reader->all, name))
        return NULL;
    settings_format *format = MEMORY_APPEND(reader->all->formats, reader->all->format_count);
    snprintf(format->session.name, sizeof format->session.name, "%s", name);
    format->line = reader->line;
    return format;
}

bool config_close_session(config_reader *reader)
{
    static const char *const for_races[] = {"grid", "points", "fastest_lap"};
    settings_format *format = reader->target;
    if (!config_line_of(reader, "run"))
        return config_fail(reader, format->line, "[session %s] needs a run, like \"race 12laps\"",
                           format->session.name);
    format->has_fastest_lap = config_line_of(reader, "fastest_lap");
    for (size_t i = 0; i < sizeof for_races / sizeof *for_races; i++)
        if (format->session.kind != SESSION_RACE && config_line_of(reader, for_races[i]))
            return config_fail(reader, config_line_of(reader, for_races[i]),
                               "%s is for a race, and this session is %s", for_races[i],
                               session_name(format->session.kind));
    return true;
}

#define AT(field) offsetof(settings_format, field)
const config_key config_session_keys[] = {
    {"run", set_run, AT(session), 0, 0, false},
    {"grid", set_own_grid, 0, 0, 0, false},
    {"points", config_add_points, AT(scale), 0, 10000, true},
    {"fastest_lap", config_set_number, AT(fastest_lap_points), 0, 10000, false},
    {0},
};
