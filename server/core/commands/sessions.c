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

/* The room named first; or else the actor's own, or the only one in use or configured. */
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
    else if (all->current->room_count == 1)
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
    return command_answer(given, true, "%s: %s on %s", room->label,
                          room->phase == ROOM_WAITING ? "waiting"
                                                      : settings_session_name(room->kind),
                          room->track->name);
}

static bool move_on(command *given, league_room *room, amount by)
{
    (void)by;
    league_note(given->all, room->race_id, given->actor, "next", room->label, "");
    session_next(room);
    return report_session(given, room);
}

static bool start_again(command *given, league_room *room, amount by)
{
    (void)by;
    league_note(given->all, room->race_id, given->actor, "restart", room->label, "");
    session_restart(room);
    announce_notice(room, "%s restarted the session.", given->actor);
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
    const named_track *track = settings_track_of_round(place->rules, ++place->round);
    league_note(given->all, 0, given->actor, "next", place->name, "");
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
    bool by_laps = room->race_laps && room->phase == ROOM_RUNNING;
    if (by_laps != (by.laps != 0))
        return command_answer(given, false, "%s can be extended only by %s now", room->label,
                              by_laps ? "laps" : "a time");
    if (by_laps)
        room->race_laps += by.laps;
    else if (!session_extend(room, by.seconds))
        return command_answer(given, false, "%s is not running against the clock", room->label);

    char amount_text[AMOUNT_TEXT_SIZE];
    describe_amount(by, amount_text);
    const char *what = room->phase == ROOM_WAITING     ? "wait"
                       : room->phase == ROOM_FINISHING ? "time to finish"
                       : room->phase == ROOM_RESULTS   ? "break"
                                                       : settings_session_name(room->kind);
    league_note(given->all, room->race_id, given->actor, "extend", room->label, amount_text);
    announce_session(room, NULL);
    announce_notice(room, "The %s is extended by %s.", what, amount_text);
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
    size_t round;
    int64_t start_s = schedule_next_start(given->all, place, &round);
    if (!TAILQ_EMPTY(&place->copies) || !start_s || by.laps)
        return act_on_copies(given, choice, lengthen, by);
    schedule_put_off(given->all, place, start_s, by.seconds);
    describe_amount(by, text);
    league_note(given->all, 0, given->actor, "extend", place->name, text);
    return command_answer(given, true, "%s: the wait is extended by %s", place->name, text);
}

static bool check_grid_names(command *given, const venue *place)
{
    if (given->count > FIELD_SEATS)
        return command_answer(given, false, "a grid has at most %d cars", FIELD_SEATS);
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->words[i];
        if (!member_by_name(given->all, name) &&
            !directory_by_name(&given->all->access.drivers, name) && !seats_is_bot_name(name) &&
            !(place->rules && settings_words_have(&place->rules->entry, name)))
            return command_answer(given, false, "there is no driver called %s", name);
        for (size_t j = 0; j < i; j++)
            if (name_equal(name, given->words[j]))
                return command_answer(given, false, "%s is on the grid twice", name);
    }
    return true;
}

bool command_grid(command *given)
{
    room_choice choice;
    if (!take_room(given, &choice))
        return false;
    venue *place = choice.place;
    if (given->count == 0)
        return command_misused(given);
    bool reversed = given->count == 1 && strcasecmp(given->words[0], "reversed") == 0;
    bool by_rule = reversed || (given->count == 1 && !strcasecmp(given->words[0], "qualifying"));
    if (!by_rule && !check_grid_names(given, place))
        return false;

    settings_words_free(&place->grid_names);
    place->has_grid_order = by_rule;
    place->grid_order = reversed ? SETTINGS_GRID_REVERSED : SETTINGS_GRID_QUALIFYING;
    for (size_t i = 0; !by_rule && i < given->count; i++)
        settings_words_add(&place->grid_names, given->words[i]);
    char text[RECORD_TEXT_SIZE];
    command_take_text(given, text, sizeof text);
    league_note(given->all, 0, given->actor, "grid", place->name, text);

    league_room *room = league_find_copy(place, choice.copy ? choice.copy : 1);
    if (room && session_is_on_grid(room)) {
        session_restart(room);
        return command_answer(given, true, "%s: the grid has been formed again", room->label);
    }
    return command_answer(given, true, "%s: the grid is set for the next race or restart",
                          place->name);
}
