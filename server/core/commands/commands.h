/* What the admin's commands share. */
#ifndef SERVER_CORE_COMMANDS_COMMANDS_H
#define SERVER_CORE_COMMANDS_COMMANDS_H

#include "server/core/commands/admin.h"
#include "server/core/league/inside.h"

typedef struct {
    league *all;
    const char *actor, *verb, *usage;
    league_room *here;        /* The actor's room, for a command given in chat. */
    const char *const *words; /* Those after the verb that have not been taken yet. */
    size_t count;
    league_reply *reply;
} command;

void commands_run(league *all, const char *actor, league_room *here, const char *const *words,
                  size_t word_count, league_reply *reply);

/* Sets the reply, and returns `ok`. */
bool command_answer(command *given, bool ok, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool command_misused(command *given);
const char *command_take_word(command *given);
/* Joins the remaining words with spaces. */
void command_take_text(command *given, char *text, size_t text_size);

/* status.c */
bool command_status(command *given);
bool command_rooms(command *given);
bool command_drivers(command *given);
/* drivers.c */
bool command_say(command *given);
bool command_mute(command *given);
bool command_unmute(command *given);
bool command_kick(command *given);
bool command_ban(command *given);
bool command_ban_address(command *given);
bool command_unban(command *given);
bool command_readmit(command *given);
/* sessions.c */
bool command_next(command *given);
bool command_restart(command *given);
bool command_extend(command *given);
bool command_grid(command *given);
/* fleet.c */
bool command_fleet(command *given);
bool command_drain(command *given);

#endif
