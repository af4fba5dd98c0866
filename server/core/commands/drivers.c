/* Commands aimed at people. */
#include <ctype.h>
#include <stdio.h>

#include "server/core/base/amounts.h"
#include "server/core/commands/commands.h"

static int64_t race_of(const league_member *member)
{
    return member && member->room ? room_facts_of(member->room).race_id : 0;
}

static league_member *take_member(command *given)
{
    const char *name = command_take_word(given);
    league_member *member = name ? member_by_name(given->all, name) : NULL;
    if (!name)
        command_misused(given);
    else if (!member)
        command_answer(given, false, "nobody called %s is in a room", name);
    return member;
}

/* A name, whether or not its driver is here; or else a key or an address. The name comes first, or
 * a driver called 0.0.0.0/1 could trick an admin into banning everyone. */
static bool take_target(command *given, record_ban *ban)
{
    const char *word = command_take_word(given);
    if (!word)
        return command_misused(given);
    const league_member *member = member_by_name(given->all, word);
    const directory_entry *owner = directory_by_name(&given->all->access.drivers, word);
    if (member)
        ban_aim_at_key(ban, member->key, member->name);
    else if (owner && owner->has_key)
        ban_aim_at_key(ban, owner->key, owner->name);
    else if (!ban_aim_at_text(ban, word))
        return command_answer(given, false, "%s is not a known driver, a key or an address", word);
    return true;
}

/* A word that starts with a digit is meant as a time: a slip must not make a ban permanent. */
static bool take_term(command *given, record_ban *ban, char term[NAME_SIZE])
{
    amount length;
    ban->since_unix_ms = given->all->shared.unix_ms;
    snprintf(term, NAME_SIZE, "until lifted");
    if (given->count == 0 || !isdigit((unsigned char)given->words[0][0]))
        return true;
    const char *word = command_take_word(given);
    if (!amount_parse(word, &length) || length.laps || !length.seconds)
        return command_answer(given, false, "%s is not a time such as 30min, 12h or 7d", word);
    ban->until_unix_ms = ban->since_unix_ms + (int64_t)length.seconds * 1000;
    snprintf(term, NAME_SIZE, "for %s", word);
    return true;
}

bool command_say(command *given)
{
    uint32_t copy = 0;
    const venue *place = NULL;
    if (given->count >= 2 && strcmp(given->words[0], "--room") == 0) {
        command_take_word(given);
        const char *label = command_take_word(given);
        if (!(place = league_find_venue(given->all, label, &copy)))
            return command_answer(given, false, "there is no room called %s", label);
    }
    char text[RECORD_TEXT_SIZE];
    command_take_text(given, text, sizeof text);
    if (!text[0])
        return command_misused(given);
    if (strlen(text) > CHAT_BYTES_MAX)
        return command_answer(given, false, "a message is at most %d bytes", CHAT_BYTES_MAX);
    unsigned heard = 0;
    const league_room *room;
    TAILQ_FOREACH (room, &given->all->rooms, in_league)
        if (!place || (room->place == place && (!copy || copy == room->copy))) {
            room_notice(room, "%s", text);
            room_facts facts = room_facts_of(room);
            heard += facts.driver_count + facts.spectator_count;
        }
    league_note(&given->all->shared, 0, given->actor, "say", place ? place->name : "everyone",
                text);
    return command_answer(given, true, "said to %u", heard);
}

bool command_mute(command *given)
{
    record_ban mute = {0};
    char term[NAME_SIZE];
    if (!take_target(given, &mute) || !take_term(given, &mute, term))
        return false;
    if (given->count > 0)
        return command_misused(given);
    bans_add(&given->all->access.mutes, &mute, given->all->shared.unix_ms);
    record item = mute_record(&mute);
    league_record(&given->all->shared, &item);
    league_note(&given->all->shared, 0, given->actor, "mute", mute.label, term);
    return command_answer(given, true, "muted %s %s", mute.label, term);
}

/* Removes a ban or a mute. Labels are searched first, because a name that was never claimed is
 * forgotten when its driver leaves, and could not be found otherwise. */
static bool lift(command *given, ban_list *list, record_ban *lifted)
{
    if (given->count != 1)
        return command_misused(given);
    const char *word = given->words[0];
    for (size_t i = 0; i < list->count; i++)
        if (name_equal(list->items[i].label, word)) {
            *lifted = list->items[i];
            return bans_remove(list, lifted);
        }
    return take_target(given, lifted) &&
           (bans_remove(list, lifted) ||
            command_answer(given, false, "%s is not %s", lifted->label,
                           list == &given->all->access.bans ? "banned" : "muted"));
}

bool command_unmute(command *given)
{
    record_ban mute = {0};
    if (!lift(given, &given->all->access.mutes, &mute))
        return false;
    mute.until_unix_ms = given->all->shared.unix_ms;
    record item = mute_record(&mute);
    league_record(&given->all->shared, &item);
    league_note(&given->all->shared, 0, given->actor, "unmute", mute.label, "");
    return command_answer(given, true, "unmuted %s", mute.label);
}

bool command_kick(command *given)
{
    league_member *member = take_member(given);
    if (!member)
        return false;
    char reason[RECORD_TEXT_SIZE], text[RECORD_TEXT_SIZE + 32];
    command_take_text(given, reason, sizeof reason);
    snprintf(text, sizeof text, "you were kicked%s%s", reason[0] ? ": " : "", reason);
    league_note(&given->all->shared, race_of(member), given->actor, "kick", member->name, reason);
    command_answer(given, true, "kicked %s", member->name);
    member_expel(given->all, member, REFUSAL(KICKED), text);
    return true;
}

static bool impose(command *given, record_ban *ban)
{
    league *all = given->all;
    char term[NAME_SIZE], detail[RECORD_TEXT_SIZE + 2 * NAME_SIZE], text[sizeof detail + 32];
    if (!take_term(given, ban, term))
        return false;
    command_take_text(given, ban->reason, sizeof ban->reason);
    snprintf(detail, sizeof detail, "%s%s%s", term, ban->reason[0] ? ": " : "", ban->reason);
    snprintf(text, sizeof text, "you are banned %s", detail);
    bans_add(&all->access.bans, ban, all->shared.unix_ms);
    league_record(&all->shared, &(record){.kind = RECORD_BAN, .ban = *ban});
    league_note(&all->shared, 0, given->actor, "ban", ban->label, detail);
    unsigned removed = 0;
    for (league_member *member = TAILQ_FIRST(&all->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_league);
        league_address address = member_facts(all, member).address;
        if ((member->connection || !ban->by_address) && ban_covers(ban, member->key, &address)) {
            member_expel(all, member, REFUSAL(BANNED), text);
            removed++;
        }
    }
    return command_answer(given, true, "banned %s %s; %u disconnected", ban->label, term, removed);
}

bool command_ban(command *given)
{
    record_ban ban = {0};
    return take_target(given, &ban) && impose(given, &ban);
}

bool command_ban_address(command *given)
{
    record_ban ban;
    /* An address is read as an address here, even if an absent driver has it for a name. */
    if (given->count > 0 && !member_by_name(given->all, given->words[0]) &&
        ban_aim_at_text(&ban, given->words[0]) && ban.by_address) {
        command_take_word(given);
        return impose(given, &ban);
    }
    const league_member *member = take_member(given);
    if (!member)
        return false;
    if (!member->connection)
        return command_answer(given, false, "%s is not connected, so has no address", member->name);
    league_address address = member_facts(given->all, member).address;
    ban_aim_at_address(&ban, &address);
    return impose(given, &ban);
}

bool command_unban(command *given)
{
    record item = {.kind = RECORD_UNBAN};
    if (!lift(given, &given->all->access.bans, &item.ban))
        return false;
    league_record(&given->all->shared, &item);
    league_note(&given->all->shared, 0, given->actor, "unban", item.ban.label, "");
    return command_answer(given, true, "unbanned %s", item.ban.label);
}

bool command_readmit(command *given)
{
    league_member *member = take_member(given);
    if (!member)
        return false;
    if (!room_readmit(member))
        return command_answer(given, false, "%s did not retire from the race now running in %s",
                              member->name, member->room->label);
    league_note(&given->all->shared, race_of(member), given->actor, "readmit", member->name, "");
    room_notice(member->room, "%s is back in the race.", member->name);
    return command_answer(given, true, "%s is back in the race", member->name);
}
