#include "server/core/settings.h"

#include <stdio.h>
#include <strings.h>

#include "server/core/base/memory.h"
#include "server/core/base/named_track.h"
#include "server/store/store.h"

settings *settings_create(void)
{
    settings *all = memory_zeroed(sizeof *all);
    *all = (settings){.name = "Chicane",
                      .max_clients = 4096,
                      .max_per_address = 32,
                      .keep_proofs_mb = STORE_DEFAULT_PROOFS_MB,
                      .keep_replays_mb = STORE_DEFAULT_REPLAYS_MB,
                      .trusted_proxies.count = 1,
                      .holders = 1};
    /* The manual's nginx block calls from this address of loopback. A proxy that is set up in any
     * other way may be passing on what a visitor wrote, and is not trusted until it is named. */
    address_range_from_text(&all->trusted_proxies.items[0], "127.0.74.50");
    return all;
}

settings_room *settings_add_room(settings *all, const char *name)
{
    settings_room *room = MEMORY_APPEND(all->rooms, all->room_count);
    *room = (settings_room){.session_count = 1,
                            .cars = 20,
                            .copies = 1,
                            .spectators = 250,
                            .contact = true,
                            .is_public = true,
                            .jump_start_penalty_s = 5,
                            .cut_penalty_s = 3,
                            .wrong_way_penalty_s = 10,
                            .wait_s = 5,
                            .results_s = 10,
                            .rejoin_s = 120,
                            .late_start_s = 30 * 60};
    snprintf(room->name, sizeof room->name, "%s", name);
    return room;
}

settings *settings_hold(settings *held)
{
    held->holders++;
    return held;
}

void settings_words_add(settings_words *words, const char *word)
{
    *MEMORY_APPEND(words->items, words->count) = memory_or_abort(strdup(word));
}

void settings_words_free(settings_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (settings_words){0};
}

bool settings_words_have(const settings_words *words, const char *name)
{
    for (size_t i = 0; i < words->count; i++)
        if (name_equal(words->items[i], name))
            return true;
    return false;
}

static void free_room(settings_room *room)
{
    for (size_t i = 0; room->loaded_tracks && i < room->tracks.count; i++)
        named_track_release(room->loaded_tracks[i]);
    free(room->loaded_tracks);
    settings_words_free(&room->tracks);
    settings_words_free(&room->entry);
    free(room->password);
    free(room->starts_unix_s);
    settings_words_free(&room->round_names);
    free(room->track_lines);
}

void settings_remove_room(settings *all, size_t index)
{
    free_room(&all->rooms[index]);
    memmove(&all->rooms[index], &all->rooms[index + 1],
            (--all->room_count - index) * sizeof *all->rooms);
}

void settings_release(settings *held)
{
    if (!held || --held->holders > 0)
        return;
    for (size_t i = 0; i < held->room_count; i++)
        free_room(&held->rooms[i]);
    for (size_t i = 0; i < held->track_count; i++)
        free(held->tracks[i].file);
    for (size_t i = 0; i < held->team_count; i++)
        settings_words_free(&held->teams[i].drivers);
    free(held->teams);
    free(held->formats);
    free(held->webhooks);
    settings_words_free(&held->listen);
    settings_words_free(&held->admins);
    free(held->rooms);
    free(held->tracks);
    free(held->championships);
    free(held->events);
    free(held->path);
    free(held->motd);
    free(held->http);
    free(held->state_dir);
    free(held->site_url);
    free(held->admin_group);
    free(held->fleet);
    free(held);
}

/* Each of the named structures starts with its name. */
static const void *find_named(const void *items, size_t count, size_t item_bytes, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        const char *item = (const char *)items + i * item_bytes;
        if (name_equal(item, name))
            return item;
    }
    return NULL;
}

const settings_room *settings_find_room(const settings *all, const char *name)
{
    return find_named(all->rooms, all->room_count, sizeof *all->rooms, name);
}

const settings_event *settings_find_event(const settings *all, const char *name)
{
    return find_named(all->events, all->event_count, sizeof *all->events, name);
}

const settings_championship *settings_find_championship(const settings *all, const char *name)
{
    return find_named(all->championships, all->championship_count, sizeof *all->championships,
                      name);
}

const settings_track *settings_find_track(const settings *all, const char *name)
{
    return find_named(all->tracks, all->track_count, sizeof *all->tracks, name);
}

const settings_format *settings_find_format(const settings *all, const char *name)
{
    for (size_t i = 0; i < all->format_count; i++)
        if (name_equal(all->formats[i].session.name, name))
            return &all->formats[i];
    return NULL;
}

const settings_team *settings_team_of(const settings *all, const char *championship,
                                      const char *driver)
{
    for (size_t i = 0; i < all->team_count; i++)
        if (strcmp(all->teams[i].championship, championship) == 0 &&
            settings_words_have(&all->teams[i].drivers, driver))
            return &all->teams[i];
    return NULL;
}

bool settings_grid_parse(const char *text, settings_grid *grid)
{
    *grid = (settings_grid){0};
    if (!strcasecmp(text, "qualifying") || !strcasecmp(text, "previous"))
        return true;
    if (strncasecmp(text, "reverse", strlen("reverse")) != 0)
        return false;
    text += strlen("reverse");
    text += *text == 'd' || *text == 'D';
    char *rest = NULL;
    unsigned long cars = *text ? strtoul(text, &rest, 10) : FIELD_SEATS;
    grid->reversed = (uint32_t)cars;
    return cars >= 2 && cars <= FIELD_SEATS && (!rest || !*rest);
}

bool settings_room_has_entry_list(const settings_room *room)
{
    return room->entry.count > 0 || room->takes_sign_ups;
}

const char *settings_name_of_round(const settings_room *room, size_t round)
{
    return round < room->round_names.count ? room->round_names.items[round] : "";
}

named_track *settings_track_of_round(const settings_room *room, size_t round)
{
    return room->loaded_tracks[round % room->tracks.count];
}

bool settings_room_is_classic(const settings_room *room)
{
    return !(room->kinds & ~(1U << CAR_REVS)) && !rules_word(room->strategy);
}

bool settings_room_is_endless(const settings_room *room)
{
    return room->sessions[0].seconds == 0 && room->sessions[0].laps == 0;
}

bool settings_room_is_automatic(const settings_room *room)
{
    return room->race_control == SETTINGS_CONTROL_DEFAULT
               ? !settings_room_has_entry_list(room)
               : room->race_control == SETTINGS_CONTROL_AUTOMATIC;
}
