#include "server/core/commands/commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

typedef struct {
    const char *verb, *usage;
    bool (*run)(command *given);
} command_kind;

static const command_kind kinds[] = {
    {"status", "", command_status},
    {"rooms", "", command_rooms},
    {"drivers", "[ROOM]", command_drivers},
    {"say", "[--room ROOM] TEXT", command_say},
    {"mute", "NAME [TIME]", command_mute},
    {"unmute", "NAME", command_unmute},
    {"kick", "NAME [REASON]", command_kick},
    {"ban", "NAME|KEY|ADDRESS[/BITS] [TIME] [REASON]", command_ban},
    {"ban-address", "NAME|ADDRESS[/BITS] [TIME] [REASON]", command_ban_address},
    {"unban", "NAME|KEY|ADDRESS[/BITS]", command_unban},
    {"readmit", "NAME", command_readmit},
    {"next", "[ROOM]", command_next},
    {"restart", "[ROOM]", command_restart},
    {"extend", "[ROOM] TIME|LAPS, such as 5min or 2laps", command_extend},
    {"grid", "[ROOM] NAME...|qualifying|reversed [N]", command_grid},
    {"fleet", "", command_fleet},
    {"drain", "[off]", command_drain},
};

static const command_kind *find_kind(const char *verb)
{
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcasecmp(kinds[i].verb, verb) == 0)
            return &kinds[i];
    return NULL;
}

bool league_has_command(const char *word)
{
    return find_kind(word) != NULL;
}

bool command_answer(command *given, bool ok, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(given->reply->message, sizeof given->reply->message, format, arguments);
    va_end(arguments);
    given->reply->ok = ok;
    return ok;
}

bool command_misused(command *given)
{
    return command_answer(given, false, "usage: %s %s", given->verb, given->usage);
}

const char *command_take_word(command *given)
{
    if (given->count == 0)
        return NULL;
    given->count--;
    return *given->words++;
}

void command_take_text(command *given, char *text, size_t text_size)
{
    text[0] = '\0';
    for (const char *word; (word = command_take_word(given));) {
        size_t used = strlen(text);
        if (used > 0 && used + 2 < text_size)
            text[used++] = ' ';
        text_copy_printable(text + used, text_size - used, word);
    }
}

void commands_run(league *all, const char *actor, league_room *here, const char *const *words,
                  size_t word_count, league_reply *reply)
{
    command given = {all, actor, .here = here, .words = words, .count = word_count, .reply = reply};
    *reply = (league_reply){0};
    const char *verb = command_take_word(&given);
    const command_kind *kind = verb ? find_kind(verb) : NULL;
    if (!kind) {
        command_answer(&given, false, "there is no command \"%.40s\"", verb ? verb : "");
        return;
    }
    given.verb = kind->verb;
    given.usage = kind->usage;
    kind->run(&given);
}

void league_command(league *all, const char *actor, const char *const *words, size_t word_count,
                    league_reply *reply)
{
    commands_run(all, actor, NULL, words, word_count, reply);
}
