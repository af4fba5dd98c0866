/* The table of sections, and the keys of those that are too small for a file of their own. */
#include <stddef.h>
#include <stdio.h>
#include <strings.h>

#include "server/config/reader.h"
#include "server/core/base/memory.h"

int config_line_of(const config_reader *reader, const char *key)
{
    for (size_t i = 0; reader->section->keys[i].name; i++)
        if (strcmp(reader->section->keys[i].name, key) == 0)
            return reader->key_lines[i];
    return 0;
}

bool config_key_guards(const config_key *key)
{
    static const char *const guards[] = {"listen",   "http",         "admins", "password",
                                         "entry",    "public",       "opens",  "closes",
                                         "sign_ups", "least_safety", "fleet"};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++)
        if (strcmp(key->name, guards[i]) == 0)
            return true;
    return false;
}

/* ---- [server] ---- */

static void *open_server(config_reader *reader, const char *name)
{
    (void)name;
    bool again = reader->seen_server;
    reader->seen_server = true;
    return again ? NULL : reader->all;
}

static bool close_server(config_reader *reader)
{
    reader->all->listen_line = config_line_of(reader, "listen");
    reader->all->http_line = config_line_of(reader, "http");
    reader->all->fleet_line = config_line_of(reader, "fleet");
    reader->all->admin_group_line = config_line_of(reader, "admin_group");
    return true;
}

static bool set_http(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool off = !strcasecmp(value, "off") || !strcasecmp(value, "no") || !strcasecmp(value, "false");
    return config_set_text(reader, key, field, off ? "off" : value);
}

static bool set_public_address(config_reader *reader, const config_key *key, void *field,
                               char *value)
{
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    host_and_port *place = field;
    league_address digits;
    return (address_split(value, place) && place->host[0] && (place->port || !place->has_port) &&
            (!place->host[strspn(place->host, name_characters)] ||
             address_from_text(&digits, place->host))) ||
           config_refuse(reader, key, value,
                         "a host with or without the game's port, like race.example.org:7450");
}

static bool set_site_url(config_reader *reader, const config_key *key, void *field, char *value)
{
    const char *host = strncmp(value, "https://", 8) == 0  ? value + 8
                       : strncmp(value, "http://", 7) == 0 ? value + 7
                                                           : "";
    if (!host[0] || host[0] == '/' || strpbrk(host, " \t?#") || strlen(value) >= key->most)
        return config_refuse(reader, key, value,
                             "the front page's link, like https://race.example.org/racing/");
    char url[256];
    snprintf(url, sizeof url, "%s%s", value, strchr(value, '\0')[-1] == '/' ? "" : "/");
    return config_set_text(reader, key, field, url);
}

static bool add_proxy(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_proxies *proxies = field;
    if (proxies->count > key->most)
        return config_fail(reader, reader->line, "%s takes at most %u items", key->name, key->most);
    return address_range_from_text(&proxies->items[proxies->count++], value) ||
           config_refuse(reader, key, value,
                         "an address or a range, like 127.0.0.1 or 10.0.0.0/24");
}

#define AT(field) offsetof(settings, field)
static const config_key server_keys[] = {
    {"name", config_set_name, AT(name), 0, 0, false},
    {"motd", config_set_text, AT(motd), 0, CHAT_BYTES_MAX, false},
    {"listen", config_add_word, AT(listen), 0, 16, true},
    {"http", set_http, AT(http), 0, 255, false},
    {"public_address", set_public_address, AT(public_address), 0, 0, false},
    {"site_url", set_site_url, AT(site_url), 0, 255, false},
    {"trusted_proxies", add_proxy, AT(trusted_proxies), 0, SETTINGS_PROXIES_MAX, true},
    {"state_dir", config_set_path, AT(state_dir), 0, 0, false},
    {"max_clients", config_set_number, AT(max_clients), 1, 65535, false},
    {"max_per_address", config_set_number, AT(max_per_address), 1, 65535, false},
    {"receive_buffer", config_set_size, AT(receive_buffer_bytes), 16 << 10, 1 << 30, false},
    {"fleet", config_set_text, AT(fleet), 0, 2000, false},
    {"admin_group", config_set_text, AT(admin_group), 0, 255, false},
    {"admins", config_add_name, AT(admins), 0, 256, true},
    {"keep_proofs_mb", config_set_number, AT(keep_proofs_mb), 1, 1 << 24, false},
    {"keep_replays_mb", config_set_number, AT(keep_replays_mb), 1, 1 << 24, false},
    {0},
};
#undef AT

/* ---- [event NAME] ---- */

static void *open_event(config_reader *reader, const char *name)
{
    if (settings_find_event(reader->all, name))
        return NULL;
    settings_event *event = MEMORY_APPEND(reader->all->events, reader->all->event_count);
    snprintf(event->name, sizeof event->name, "%s", name);
    event->line = reader->line;
    return event;
}

static bool close_event(config_reader *reader)
{
    const settings_event *event = reader->target;
    return !event->closes_unix_s || event->closes_unix_s > event->opens_unix_s ||
           config_fail(reader, config_line_of(reader, "closes"), "closes must come after opens");
}

static const config_key event_keys[] = {
    {"opens", config_set_time, offsetof(settings_event, opens_unix_s), 0, 0, false},
    {"closes", config_set_time, offsetof(settings_event, closes_unix_s), 0, 0, false},
    {0},
};

/* ---- [track NAME] ---- */

static void *open_track(config_reader *reader, const char *name)
{
    if (settings_find_track(reader->all, name))
        return NULL;
    settings_track *track = MEMORY_APPEND(reader->all->tracks, reader->all->track_count);
    snprintf(track->name, sizeof track->name, "%s", name);
    snprintf(track->options.name, sizeof track->options.name, "%s", name);
    track->line = reader->line;
    return track;
}

static bool set_import_option(config_reader *reader, const config_key *key, void *field,
                              char *value)
{
    char cause[256];
    return import_option_set(field, key->name, value, cause, sizeof cause) ||
           config_fail(reader, reader->line, "%s", cause);
}

static bool close_track(config_reader *reader)
{
    const settings_track *track = reader->target;
    return track->file || config_fail(reader, track->line, "[track %s] needs a file", track->name);
}

static const config_key track_keys[] = {
    {"file", config_set_path, offsetof(settings_track, file), 0, 0, false},
    {"width", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"direction", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"start", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"scale", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"layout", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"scenery", set_import_option, offsetof(settings_track, options), 0, 0, false},
    {"flat", config_set_switch, offsetof(settings_track, options.is_flat), 0, 0, false},
    {0},
};

const config_section config_sections[] = {
    {"server", server_keys, open_server, close_server},
    {"room", config_room_keys, config_open_room, config_close_room},
    {"championship", config_championship_keys, config_open_championship, config_close_championship},
    {"event", event_keys, open_event, close_event},
    {"track", track_keys, open_track, close_track},
    {"session", config_session_keys, config_open_session, config_close_session},
    {"round", config_round_keys, config_open_round, config_close_round},
    {"team", config_team_keys, config_open_team, NULL},
    {"webhook", config_webhook_keys, config_open_webhook, config_close_webhook},
    {0},
};
