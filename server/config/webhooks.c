/* [webhook NAME]. Its URL is a secret, so no message here repeats a value. */
#include <stdio.h>
#include <strings.h>

#include "server/config/reader.h"
#include "server/core/base/feed_types.h"
#include "server/core/base/memory.h"

enum { DISCORD_TYPES = 1 << FEED_RECORD | 1 << FEED_PENALTY | 1 << FEED_RESULT };

void *config_open_webhook(config_reader *reader, const char *name)
{
    settings *all = reader->all;
    for (size_t i = 0; i < all->webhook_count; i++)
        if (name_equal(all->webhooks[i].name, name))
            return NULL;
    if (all->webhook_count == SETTINGS_WEBHOOKS_MAX) {
        config_fail(reader, reader->line, "there are more than %d webhooks", SETTINGS_WEBHOOKS_MAX);
        return NULL;
    }
    settings_webhook *hook = MEMORY_APPEND(all->webhooks, all->webhook_count);
    snprintf(hook->name, sizeof hook->name, "%s", name);
    hook->line = reader->line;
    return hook;
}

static bool set_url(config_reader *reader, const config_key *key, void *field, char *value)
{
    size_t scheme = strncasecmp(value, "https://", 8) == 0  ? 8
                    : strncasecmp(value, "http://", 7) == 0 ? 7
                                                            : 0;
    bool is_plain = true;
    for (const char *at = value; *at; at++)
        is_plain &= *at > ' ' && *at <= '~' && *at != '#';
    if (!scheme || strchr("/?:", value[scheme]) || !is_plain)
        return config_fail(
            reader, reader->line,
            "url must be https:// or http:// and a host, in ASCII with no space or #");
    return snprintf(field, SETTINGS_URL_SIZE, "%s", value) < SETTINGS_URL_SIZE ||
           config_fail(reader, reader->line, "%s is longer than %d bytes", key->name,
                       SETTINGS_URL_SIZE - 1);
}

static bool set_format(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool is_discord = strcasecmp(value, "discord") == 0;
    *(bool *)field = is_discord;
    return is_discord || strcasecmp(value, "json") == 0 ||
           config_fail(reader, reader->line, "%s must be json or discord", key->name);
}

static bool add_event(config_reader *reader, const config_key *key, void *field, char *value)
{
    char *rest;
    for (char *word = strtok_r(value, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        size_t length = strlen(word);
        if (length > 1 && strchr("sS", word[length - 1]))
            word[length - 1] = '\0';
        feed_type type = 0;
        while (type < FEED_TYPES && strcasecmp(word, feed_type_name(type)) != 0)
            type++;
        if (type == FEED_TYPES)
            return config_fail(
                reader, reader->line,
                "%s must be among session, lap, record, incident, penalty and result", key->name);
        *(unsigned *)field |= 1U << type;
    }
    return true;
}

bool config_close_webhook(config_reader *reader)
{
    settings_webhook *hook = reader->target;
    if (!config_line_of(reader, "format"))
        hook->is_discord =
            strstr(hook->url, "discord.com/api/") || strstr(hook->url, "discordapp.com/api/");
    if (!hook->types)
        hook->types = hook->is_discord ? DISCORD_TYPES : FEED_EVERY_TYPE;
    return hook->url[0] || config_fail(reader, hook->line, "[webhook %s] needs a url", hook->name);
}

const config_key config_webhook_keys[] = {
    {"url", set_url, offsetof(settings_webhook, url), 0, 0, false},
    {"format", set_format, offsetof(settings_webhook, is_discord), 0, 0, false},
    {"events", add_event, offsetof(settings_webhook, types), 0, 0, true},
    {0},
};
