/* Completes the rooms once the whole file is read: defaults, what they refer to, and tracks. */
#include <stdio.h>

#include "server/config/reader.h"
#include "server/core/base/memory.h"
#include "server/core/base/named_track.h"

static void add_default_rooms(settings *all)
{
    settings_room *hotlap = settings_add_room(all, "hotlap");
    hotlap->contact = false;
    hotlap->copies = 4096;

    settings_room *race = settings_add_room(all, "race");
    race->sessions[0] = (settings_session){.kind = SESSION_RACE, .laps = 2};
    race->copies = 4096;
    race->bots = race->cars;
    race->hold_on_grid = true;
    race->wait_s = 3;
}

/* References take the spelling of the section, since that is the name that is stored. */
static bool check_references(config_reader *reader, settings_room *room)
{
    if (room->championship[0]) {
        const settings_championship *series =
            settings_find_championship(reader->all, room->championship);
        if (!series)
            return config_fail(reader, room->championship_line,
                               "there is no section [championship %s]", room->championship);
        memcpy(room->championship, series->name, NAME_SIZE);
    }
    if (!room->event[0])
        return true;
    const settings_event *event = settings_find_event(reader->all, room->event);
    if (!event)
        return config_fail(reader, room->event_line, "there is no section [event %s]", room->event);
    memcpy(room->event, event->name, NAME_SIZE);
    for (const settings_room *other = reader->all->rooms; other < room; other++)
        if (strcmp(other->event, room->event) == 0 &&
            strcmp(other->tracks.items[0], room->tracks.items[0]) != 0)
            return config_fail(reader, room->event_line,
                               "room %s holds this event on another track", other->name);
    return true;
}

/* A file is told from a track's name by its folder or extension. */
static void place_track_files(const settings *all, settings_words *tracks)
{
    for (size_t i = 0; i < tracks->count; i++) {
        char *typed = tracks->items[i];
        if (strpbrk(typed, "./") && !settings_find_track(all, typed)) {
            tracks->items[i] = config_path(all, typed);
            free(typed);
        }
    }
}

bool config_finish(config_reader *reader)
{
    settings *all = reader->all;
    if (!config_place_rounds(reader))
        return false;
    for (size_t i = 0; i < reader->draft_count; i++)
        if (!config_check_room(reader, &all->rooms[i], &reader->drafts[i]))
            return false;
    if (all->room_count == 0)
        add_default_rooms(all);
    for (settings_room *room = all->rooms; room < all->rooms + all->room_count; room++) {
        place_track_files(all, &room->tracks);
        if (room->tracks.count == 0) {
            const settings_words *given = reader->default_tracks;
            for (size_t i = 0; given && i < given->count; i++)
                settings_words_add(&room->tracks, given->items[i]);
            for (size_t i = 0; !(given && given->count) && i < import_shipped_count(); i++)
                settings_words_add(&room->tracks, import_shipped_name(i));
        }
        if (!check_references(reader, room))
            return false;
    }
    return config_finish_seasons(reader);
}

/* Finds a track that is already loaded: by the word in `tracks` or, if that is NULL, by name. */
static named_track *find_loaded(const settings *all, const char *word, const char *name)
{
    for (const settings_room *room = all->rooms; room < all->rooms + all->room_count; room++)
        for (size_t i = 0; room->loaded_tracks && i < room->tracks.count && room->loaded_tracks[i];
             i++)
            if (word ? strcmp(room->tracks.items[i], word) == 0
                     : name_equal(room->loaded_tracks[i]->name, name))
                return room->loaded_tracks[i];
    return NULL;
}

static named_track *load_track(config_reader *reader, struct store *db, const char *word, int line)
{
    named_track *found = find_loaded(reader->all, word, NULL);
    if (found)
        return named_track_hold(found);

    const settings_track *section = settings_find_track(reader->all, word);
    import_track *track = memory_zeroed(sizeof *track);
    char cause[IMPORT_WHY_BYTES];
    named_track *made = NULL;
    if (!import_resolve(db, section ? section->file : word, section ? &section->options : NULL,
                        track, cause, sizeof cause))
        config_fail(reader, section ? section->line : line, "%s", cause);
    else if (!(found = find_loaded(reader->all, NULL, track->name)))
        made = named_track_create(track->name, track->wire, track->wire_bytes);
    else if (memcmp(found->digest, track->digest, sizeof track->digest) == 0)
        made = named_track_hold(found);
    else
        config_fail(reader, line,
                    "two different tracks are both called %s: name one in a [track] section",
                    track->name);
    if (made && !found)
        made->scenery = track->scenery;
    free(track);
    return made;
}

bool config_load_tracks(settings *all, struct store *db, char *why, size_t why_bytes)
{
    config_reader reader = {.all = all, .why = why, .why_bytes = why_bytes};
    for (settings_room *room = all->rooms; room < all->rooms + all->room_count; room++) {
        room->loaded_tracks = memory_zeroed(room->tracks.count * sizeof(named_track *));
        for (size_t i = 0; i < room->tracks.count; i++) {
            int line = room->track_lines ? room->track_lines[i] : room->tracks_line;
            room->loaded_tracks[i] = load_track(&reader, db, room->tracks.items[i], line);
            if (!room->loaded_tracks[i])
                return config_fail(&reader, line, "%s is not a course", room->tracks.items[i]);
        }
        if (!config_check_strategy(&reader, room))
            return false;
    }
    return true;
}
