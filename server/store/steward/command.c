#include "server/store/steward/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "server/core/base/names.h"
#include "server/store/steward/steward.h"

#define ANY COMMAND_MAX_WORDS

/* Commands wait their turn among the records, so any reply shows that those before it are saved. */
static void say_saved(steward *self)
{
    steward_say(self, "everything so far is saved");
}

static const struct {
    command_form form;
    steward_action *run;
} commands[] = {
    {{"penalty", "RACE DRIVER SECONDS [REASON]", "add time to a result (negative takes it off)", 3,
      ANY},
     steward_penalty},
    {{"disqualify", "RACE DRIVER [REASON]", "disqualify a driver from a race", 2, ANY},
     steward_disqualify},
    {{"reinstate", "RACE DRIVER [REASON]", "undo a disqualification", 2, ANY}, steward_reinstate},
    {{"void", "LAP_ID [REASON]", "strike a lap time from boards and results", 1, ANY},
     steward_void},
    {{"unvoid", "LAP_ID [REASON]", "let a voided lap stand again", 1, ANY}, steward_unvoid},
    {{"confirm", "INCIDENT [REASON]", "let an incident's verdict stand", 1, ANY}, steward_confirm},
    {{"overturn", "INCIDENT DRIVER|nobody [REASON]", "say who was at fault instead", 2, ANY},
     steward_overturn},
    {{"final", "RACE", "make a race's results final", 1, 1}, steward_final},
    {{"abandon", "RACE [REASON]", "take a race out of results and standings", 1, ANY},
     steward_abandon},
    {{"reopen", "RACE [REASON]", "make a final or abandoned race provisional", 1, ANY},
     steward_reopen},
    {{"points", "CHAMPIONSHIP DRIVER|TEAM N [REASON]", "add points (negative takes them away)", 3,
      ANY},
     steward_points},
    {{"grid-drop", "CHAMPIONSHIP DRIVER PLACES [REASON]", "move a driver back on their next grid",
      3, ANY},
     steward_grid_drop},
    {{"warn", "CHAMPIONSHIP DRIVER [REASON]", "give a driver a warning", 2, ANY}, steward_warn},
    {{"accept", "CHAMPIONSHIP DRIVER", "enter a driver who has signed up, or make them a reserve",
      2, 2},
     steward_accept},
    {{"decline", "CHAMPIONSHIP DRIVER [REASON]", "refuse a sign-up, or take back its place", 2,
      ANY},
     steward_decline},
    {{"enrol", "NAME...", "issue one-time codes that bind drivers' keys", 1, ANY}, steward_enrol},
    {{"unenrol", "NAME", "end an enrolment and cancel its code", 1, 1}, steward_unenrol},
    {{"rename", "NAME NEW_NAME", "rename a driver, keeping times and results", 2, 2},
     steward_rename},
    {{"rekey", "NAME [KEY]", "revoke a driver's key, for KEY or a new code", 1, 2}, steward_rekey},
    {{"trust", "KEY [LABEL]", "let the laps that another server signed rank", 1, 2}, steward_trust},
    {{"distrust", "KEY", "make that server's laps ghosts again", 1, 1}, steward_distrust},
    {{"dismiss", "SERVER", "close what a server that has left the fleet left open", 1, 1},
     steward_dismiss},
    {{"sync", "", "wait until all that the server has taken is saved", 0, 0}, say_saved},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < COMMAND_COUNT && strcmp(commands[index].form.name, name) != 0)
        index++;
    return index;
}

const command_form *command_form_at(size_t index)
{
    return index < COMMAND_COUNT ? &commands[index].form : NULL;
}

const command_form *command_form_of(const char *name)
{
    return command_form_at(index_of(name));
}

bool record_is_command(const char *word)
{
    return command_form_of(word);
}

bool command_pack(record *item, char buffer[COMMAND_MAX_BYTES], const char *actor,
                  size_t word_count, const char *const *words)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memset(item, 0, sizeof *item);
    item->kind = RECORD_COMMAND;
    item->payload = buffer;
    item->log.at_unix_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    text_copy_printable(item->log.actor, sizeof item->log.actor, actor);
    for (size_t i = 0; i < word_count; i++) {
        size_t bytes = strlen(words[i]) + 1;
        if (bytes > COMMAND_MAX_BYTES - item->payload_bytes)
            return false;
        memcpy(buffer + item->payload_bytes, words[i], bytes);
        item->payload_bytes += bytes;
    }
    return true;
}

json_t *command_reply(const record_answer *answer)
{
    json_t *data =
        answer->payload_bytes ? json_loadb(answer->payload, answer->payload_bytes, 0, NULL) : NULL;
    return json_pack("{sb ss so*}", "ok", answer->ok, "message", answer->message, "data", data);
}

void steward_say(steward *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(self->message, sizeof self->message, format, arguments);
    va_end(arguments);
}

static void join_reason(const steward *self, const char *what, size_t first_reason_word,
                        char detail[COMMAND_MAX_BYTES])
{
    size_t used = (size_t)snprintf(detail, COMMAND_MAX_BYTES, "%s", what);
    for (size_t i = first_reason_word; i < self->word_count && used + 3 < COMMAND_MAX_BYTES; i++) {
        if (used && i == first_reason_word)
            detail[used++] = ':';
        if (used)
            detail[used++] = ' ';
        text_copy_printable(detail + used, COMMAND_MAX_BYTES - used, self->words[i]);
        used += strlen(detail + used);
    }
}

void steward_log(steward *self, const char *subject, const char *what, size_t first_reason_word,
                 int64_t race_id, int64_t lap_id)
{
    char detail[COMMAND_MAX_BYTES];
    join_reason(self, what, first_reason_word, detail);
    int64_t driver_id = driver_named(self->db, subject);
    sql_run(self->db,
            "INSERT INTO log (at, actor, action, subject, detail, race_id, lap_id, driver_id) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            INT(self->by->at_unix_ms), TEXT(self->by->actor), TEXT(self->action), TEXT(subject),
            TEXT(detail), INT_OR_NULL(race_id), INT_OR_NULL(lap_id), INT_OR_NULL(driver_id));
}

/* Two slashes that start a word, and so are not those of a link. */
static void cut_private_note(char *reason)
{
    char *note = strncmp(reason, "//", 2) == 0 ? reason : strstr(reason, " //");
    if (note)
        *note = '\0';
}

void steward_publish(steward *self, const char *what, size_t first_reason_word,
                     int64_t championship_id)
{
    char reason[COMMAND_MAX_BYTES];
    join_reason(self, "", first_reason_word, reason);
    cut_private_note(reason);
    text_copy_printable(self->public_reason, sizeof self->public_reason, reason);
    sql_run(self->db,
            "UPDATE log SET what = ?, reason = ?, championship_id = coalesce(?, (SELECT "
            "championship_id FROM races WHERE race_id = log.race_id)) "
            "WHERE log_id = (SELECT max(log_id) FROM log)",
            TEXT(what), TEXT(reason), INT_OR_NULL(championship_id));
}

/* Returns 0 if there are too many. */
static size_t split_words(const record *item, const char *words[COMMAND_MAX_WORDS])
{
    size_t count = 0;
    const char *text = item->payload;
    for (size_t at = 0, start = 0; at < item->payload_bytes; at++) {
        if (text[at])
            continue;
        if (count == COMMAND_MAX_WORDS)
            return 0;
        words[count++] = text + start;
        start = at + 1;
    }
    return count;
}

void command_run(store *db, const record *item)
{
    const char *words[COMMAND_MAX_WORDS];
    size_t count = split_words(item, words);
    const command_form *form = count ? command_form_of(words[0]) : NULL;
    if (!form) {
        sql_refuse(db, "that is not a stewarding command of at most %d words", COMMAND_MAX_WORDS);
        return;
    }
    if (count - 1 < form->least_words || count - 1 > form->most_words) {
        sql_refuse(db, "usage: %s %s", form->name, form->arguments);
        return;
    }
    steward self = {db, &item->log, form->name, words + 1, count - 1, "", NULL, ""};
    commands[index_of(form->name)].run(&self);

    char *data = self.data ? json_dumps(self.data, JSON_COMPACT) : NULL;
    record_answer answer = {.kind = ANSWER_COMMAND, .ticket = item->ticket, .ok = true};
    memcpy(answer.message, self.message, sizeof answer.message);
    answer.payload = data;
    answer.payload_bytes = data ? strlen(data) : 0;
    store_answer(db, &answer);
    free(data);
    json_decref(self.data);
}
