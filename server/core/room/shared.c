#include "server/core/room/shared.h"

#include <string.h>

void league_log(const league_shared *shared, const char *format, ...)
{
    if (!shared->host.log)
        return;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(line, sizeof line, format, arguments);
    va_end(arguments);
    shared->host.log(shared->host.context, line);
}

void league_record(const league_shared *shared, const record *item)
{
    shared->host.record(shared->host.context, item);
}

void league_note(const league_shared *shared, int64_t race_id, const char *actor,
                 const char *action, const char *subject, const char *detail)
{
    record item = {.kind = RECORD_LOG, .log = {.at_unix_ms = shared->unix_ms, .race_id = race_id}};
    text_copy_printable(item.log.actor, sizeof item.log.actor, actor);
    text_copy_printable(item.log.action, sizeof item.log.action, action);
    text_copy_printable(item.log.subject, sizeof item.log.subject, subject);
    text_copy_printable(item.log.detail, sizeof item.log.detail, detail);
    league_record(shared, &item);
    league_log(shared, "%s: %s %s%s%s", actor, action, subject, *detail ? ": " : "", detail);
}

record_room league_record_room(const settings_room *rules)
{
    record_room room = {.is_private = !rules->is_public, .shows_past = rules->shows_past};
    memcpy(room.name, rules->name, sizeof rules->name);
    return room;
}

int64_t league_take_number(const league_shared *shared, int64_t *next)
{
    int64_t taken = *next;
    *next = record_number_after(taken, shared->member_number);
    return taken;
}
