/* Commands that steer a weekend. */
#include <stdio.h>
#include <strings.h>

#include "server/core/base/amounts.h"
#include "server/core/commands/commands.h"

#define EXTENSION_S_MAX (24 * 3600)
#define EXTENSION_LAPS_MAX 999
#define AMOUNT_TEXT_SIZE 32

typedef struct {
    venue *place;
    uint32_t copy; /* 0 for all of them. */
} room_choice;

/* Chooses the room that the first word names. Failing that it is the actor's own, then the only one
 * in use, then the only one configured. */
static bool take_room(command *given, room_choice *choice)
{
    league *all = given->all;
    league_room *only = TAILQ_FIRST(&all->rooms);
    *choice = (room_choice){0};
    if (given->count > 0 &&
        (choice->place = league_find_venue(all, given->words[0], &choice->copy)))
        command_take_word(given);
    else if (given->here)
        *choice = (room_choice){given->here->place, given->here->copy};
    else if (only && !TAILQ_NEXT(only, in_league))
        *choice = (room_choice){only->place, only->copy};
    else if (all->shared.current->room_count == 1)
        choice->place = TAILQ_FIRST(&all->venues);
    if (!choice->place)
        command_answer(given, false, "say which room: %s %s", given->verb, given->usage);
    return choice->place != NULL;
}

typedef bool room_action(command *given, league_room *room, amount by);

static bool act_on_copies(command *given, room_choice choice, room_action *act, amount by)
{
    bool ok = command_answer(given, false, "nobody is in %s", choice.place->name);
    league_room *room;
    TAILQ_FOREACH (room, &choice.place->copies, in_venue)
        if (!choice.copy || choice.copy == room->copy)
            ok = act(given, room, by);
    return ok;
}

static bool report_session(command *given, const league_room *room)
{
    room_facts facts = room_facts_of(room);
    return command_answer(given, true, "%s: %s on %s", room->label,
                          facts.phase == ROOM_WAITING ? "waiting" : session_name(facts.kind),
                          facts.track->name);
}

static void note(const command *given, int64_t race_id, const char *subject, const char *detail)
{
    league_note(&given->all->shared, race_id, given->actor, given->verb, subject, detail);
}

static bool move_on(command *given, league_room *room, amount by)
{
    (void)by;
    note(given, room_facts_of(room).race_id, room->label, "");
    room_next(room);
    return report_session(given, room);
}

static bool start_again(command *given, league_room *room, amount by)
{
    (void)by;
    int64_t race_id = room_facts_of(room).race_id;
    if (!room_restart(room))
        return command_answer(given, false, "the results of race %lld are final: reopen it first",
                              (long long)race_id);
    note(given, race_id, room->label, "");
    room_notice(room, "%s restarted the session.", given->actor);
    return report_session(given, room);
}

static bool take_room_alone(command *given, room_choice *choice)
{
    uint32_t copy;
    if (given->count == 1 && !league_find_venue(given->all, given->words[0], &copy)) {
        command_answer(given, false, "there is no room called %s", given->words[0]);
        return false;
    }
    return take_room(given, choice) && (given->count == 0 || command_misused(given));
}

bool command_next(command *given)
{
    room_choice choice;
    if (!take_room_alone(given, &choice))
        return false;
    venue *place = choice.place;
    if (!TAILQ_EMPTY(&place->copies) || !place->rules || !settings_room_is_endless(place->rules))
        return act_on_copies(given, choice, move_on, (amount){0});
    const named_track *track = settings_track_of_round(place->rules, ++place->calendar.turn);
    note(given, 0, place->name, "");
    return command_answer(given, true, "%s: practice on %s", place->name, track->name);
}

bool command_restart(command *given)
{
    room_choice choice;
    return take_room_alone(given, &choice) &&
           act_on_copies(given, choice, start_again, (amount){0});
}

static void describe_amount(amount by, char text[AMOUNT_TEXT_SIZE])
{
    if (by.laps)
        snprintf(text, AMOUNT_TEXT_SIZE, "%u %s", by.laps, by.laps == 1 ? "lap" : "laps");
    else if (by.seconds % 60 == 0)
        snprintf(text, AMOUNT_TEXT_SIZE, "%u min", by.seconds / 60);
    else
        snprintf(text, AMOUNT_TEXT_SIZE, "%u s", by.seconds);
}

static bool lengthen(command *given, league_room *room, amount by)
{
    room_facts facts = room_facts_of(room);
    bool by_laps = facts.laps && facts.phase == ROOM_RUNNING;
    if (by_laps != (by.laps != 0))
        return command_answer(given, false, "%s can be extended only by %s now", room->label,
                              by_laps ? "laps" : "a time");
    if (!room_extend(room, by.laps, by.seconds))
        return command_answer(given, false,
                              by_laps ? "a car has already finished the race in %s"
                                      : "%s is not running against the clock",
                              room->label);

    char amount_text[AMOUNT_TEXT_SIZE];
    describe_amount(by, amount_text);
    const char *what = facts.phase == ROOM_WAITING     ? "wait"
                       : facts.phase == ROOM_FINISHING ? "time to finish"
                       : facts.phase == ROOM_RESULTS   ? "break"
                                                       : session_name(facts.kind);
    note(given, facts.race_id, room->label, amount_text);
    room_notice(room, "The %s is extended by %s.", what, amount_text);
    return command_answer(given, true, "%s: the %s is extended by %s", room->label, what,
                          amount_text);
}

bool command_extend(command *given)
{
    room_choice choice;
    char text[64];
    amount by;
    if (!take_room(given, &choice))
        return false;
    command_take_text(given, text, sizeof text);
    if (!amount_parse(text, &by) || !by.laps == !by.seconds || by.seconds > EXTENSION_S_MAX ||
        by.laps > EXTENSION_LAPS_MAX)
        return command_misused(given);
    venue *place = choice.place;
    calendar_round round = venue_next_round(place, &given->all->shared);
    if (!TAILQ_EMPTY(&place->copies) || !round.start_unix_s || by.laps)
        return act_on_copies(given, choice, lengthen, by);
    calendar_put_off(&place->calendar, &round, &given->all->shared, place->rules, by.seconds);
    describe_amount(by, text);
    note(given, 0, place->name, text);
    return command_answer(given, true, "%s: the wait is extended by %s", place->name, text);
}

static bool check_grid_names(command *given, const venue *place)
{
    if (given->count > FIELD_SEATS)
        return command_answer(given, false, "a grid has at most %d cars", FIELD_SEATS);
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->words[i];
        if (!member_by_name(given->all, name) &&
            !directory_by_name(&given->all->access.drivers, name) && !roster_is_bot_name(name) &&
            !(place->rules && settings_words_have(&place->rules->entry, name)))
            return command_answer(given, false, "there is no driver called %s", name);
        for (size_t j = 0; j < i; j++)
            if (name_equal(name, given->words[j]))
                return command_answer(given, false, "%s is on the grid twice", name);
    }
    return true;
}

/* Returns whether the copy was on the grid, and so has formed it again. */
static bool set_grid(const command *given, venue *place, uint32_t copy, grid_choice choice)
{
    for (size_t i = 0; !choice.has_order && i < given->count; i++)
        settings_words_add(&choice.names, given->words[i]);
    venue_choose_grid(place, copy, choice);
    league_room *room = venue_find_copy(place, copy);
    return room && room_facts_of(room).is_on_grid && room_restart(room);
}

static bool read_order(const command *given, settings_grid *order)
{
    const char *first = given->words[0];
    char text[64];
    snprintf(text, sizeof text, "%s%s%s", first, given->count > 1 ? " " : "",
             given->count > 1 ? given->words[1] : "");
    bool is_order = !strcasecmp(first, "reversed") || !strcasecmp(first, "qualifying");
    return is_order && given->count <= 2 && settings_grid_parse(text, order);
}

bool command_grid(command *given)
{
    room_choice choice;
    if (!take_room(given, &choice))
        return false;
    venue *place = choice.place;
    if (given->count == 0)
        return command_misused(given);
    if (choice.copy && !venue_find_copy(place, choice.copy) &&
        (!place->rules || choice.copy > place->rules->copies))
        return command_answer(given, false, "%s has no copy %u", place->name, choice.copy);
    grid_choice grid = {0};
    grid.has_order = read_order(given, &grid.order);
    if (!grid.has_order && !check_grid_names(given, place))
        return false;

    bool formed = false;
    const league_room *room;
    if (choice.copy || TAILQ_EMPTY(&place->copies))
        formed = set_grid(given, place, choice.copy ? choice.copy : 1, grid);
    else
        TAILQ_FOREACH (room, &place->copies, in_venue)
            formed |= set_grid(given, place, room->copy, grid);
    char label[ROOM_LABEL_SIZE], text[RECORD_TEXT_SIZE];
    venue_label(place, choice.copy, label);
    command_take_text(given, text, sizeof text);
    note(given, 0, label, text);
    return command_answer(given, true,
                          formed ? "%s: the grid has been formed again"
                                 : "%s: the grid is set for the next race or restart",
                          label);
}
