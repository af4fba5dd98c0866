/* What drivers say to their room, and the commands that admins give the same way. */
#include <strings.h>

#include "server/core/commands/commands.h"

#define COMMAND_WORDS_MAX 40
#define PROTEST "/protest"

/* Splits at spaces, in place. Double quotes keep a name with spaces whole. */
static size_t split_words(char *line, const char *words[COMMAND_WORDS_MAX])
{
    size_t count = 0;
    while (*(line += strspn(line, " ")) && count < COMMAND_WORDS_MAX) {
        const char *stop = *line == '"' ? "\"" : " ";
        line += *line == '"';
        words[count++] = line;
        line += strcspn(line, stop);
        if (*line)
            *line++ = '\0';
    }
    return count;
}

static void pass_to_stewards(league *all, league_member *member, const char *const *words,
                             size_t count)
{
    league_reply refusal;
    if (league_forbids(all, words, count, &refusal)) {
        member_notice(&all->shared, member, "%s", refusal.message);
        return;
    }
    char payload[CHAT_BYTES_MAX + COMMAND_WORDS_MAX], *end = payload;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, words[i]) + 1;
    record item = {.kind = RECORD_COMMAND,
                   .ticket = member->ticket,
                   .payload = payload,
                   .payload_bytes = (size_t)(end - payload),
                   .log = {.at_unix_ms = all->shared.unix_ms}};
    memcpy(item.log.actor, member->name, sizeof member->name);
    league_record(&all->shared, &item);
}

static bool run_sign_up_command(league *all, league_member *member, const char *word)
{
    const settings_room *rules = member->room->place->rules;
    char text[SIGN_UP_TEXT_SIZE];
    if (rules && (strcmp(word, "sign-up") == 0 || strcmp(word, "signup") == 0))
        sign_ups_ask(all, member, member->name, rules, text);
    else if (rules && strcmp(word, "withdraw") == 0)
        sign_ups_withdraw(all, member, rules, text);
    else
        return false;
    member_notice(&all->shared, member, "%s.", text);
    return true;
}

static void run_command(league *all, league_member *member, char *line)
{
    const char *words[COMMAND_WORDS_MAX];
    size_t count = split_words(line, words);
    if (count == 1 && run_sign_up_command(all, member, words[0]))
        return;
    if (!access_is_admin(&all->access, member->key)) {
        member_notice(&all->shared, member,
                      "Only an admin can give commands, apart from /protest.");
    } else if (count > 0 && record_is_command(words[0])) {
        pass_to_stewards(all, member, words, count);
    } else if (count == 0 || !league_has_command(words[0])) {
        member_notice(
            &all->shared, member,
            "Commands: say mute unmute kick ban ban-address unban next restart extend "
            "grid readmit status penalty disqualify void final points warn accept confirm "
            "overturn enrol drain");
    } else {
        /* An admin can kick or ban anyone, the admin included. */
        uint64_t ticket = member->ticket;
        char actor[NAME_SIZE];
        memcpy(actor, member->name, sizeof actor);
        league_reply reply;
        commands_run(all, actor, member->room, words, count, &reply);
        member_notice(&all->shared, member_by_ticket(all, ticket), "%s", reply.message);
        json_decref(reply.data);
    }
}

static bool is_protest(const char *text)
{
    return strcspn(text, " ") == strlen(PROTEST) &&
           strncasecmp(text, PROTEST, strlen(PROTEST)) == 0;
}

void chat_receive(league *all, league_member *member, const char *line)
{
    char text[CHAT_BYTES_MAX + 1];
    text_copy_printable(text, sizeof text, line + strspn(line, " "));
    if (!text[0])
        return;
    league_address address = member_facts(all, member).address;
    if (is_protest(text)) {
        if (member_within_limit(all, member, LIMIT_CHAT, true))
            room_protest(member, text + strlen(PROTEST) + strspn(text + strlen(PROTEST), " "));
        else
            member_notice(&all->shared, member, "Not sent: you are writing too fast.");
    } else if (text[0] == '/') {
        run_command(all, member, text + 1);
    } else if (bans_find(&all->access.mutes, member->key, &address, all->shared.unix_ms)) {
        member_notice(&all->shared, member, "You are muted.");
    } else if (!member_within_limit(all, member, LIMIT_CHAT, true)) {
        member_notice(&all->shared, member, "Not sent: you are writing too fast.");
    } else {
        Chicane__Chat chat = CHICANE__CHAT__INIT;
        chat.from = member->name;
        chat.text = text;
        room_announce(member->room, EVENT(CHAT, chat, &chat));
    }
}
