#include "server/core/access/access.h"

#include <sodium.h>
#include <stdio.h>

#include "server/core/base/memory.h"

#define PLAIN_PREFIX "driver-"
enum { PLAIN_DIGITS = 6 };

static void list_names(access_control *access, const settings_words *names)
{
    for (size_t i = 0; i < names->count; i++)
        looks_add(&access->listed, looks_of(names->items[i]), names->items[i]);
}

void access_follow(access_control *access, const settings *fresh)
{
    access->rules = fresh;
    looks_free(&access->listed);
    list_names(access, &fresh->admins);
    for (size_t i = 0; i < fresh->room_count; i++)
        list_names(access, &fresh->rooms[i].entry);
}

void access_free(access_control *access)
{
    directory_free(&access->drivers);
    looks_free(&access->listed);
    free(access->bans.items);
    seasons_free(&access->seasons);
    free(access->mutes.items);
}

void access_plain_name(const uint8_t *key, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, PLAIN_PREFIX "%02x%02x%02x", key[0], key[1], key[2]);
}

static bool is_plain_name_of(const uint8_t *key, const char *name)
{
    char plain[NAME_SIZE];
    access_plain_name(key, plain);
    return name_equal(name, plain);
}

static bool is_some_plain_name(const char *name)
{
    char folded[NAME_FOLDED_SIZE];
    size_t prefix = strlen(PLAIN_PREFIX);
    return name_fold(name, folded) && strlen(folded) == prefix + PLAIN_DIGITS &&
           strncmp(folded, PLAIN_PREFIX, prefix) == 0 &&
           strspn(folded + prefix, "0123456789abcdef") == PLAIN_DIGITS;
}

const char *access_name_fault(const access_control *access, const uint8_t *key, const char *name)
{
    const directory_entry *owner = directory_by_name(&access->drivers, name);
    if (owner)
        return owner->has_code  ? "needs its enrolment code"
               : owner->has_key ? "belongs to another driver"
                                : "is reserved";
    name_looks looks = looks_of(name);
    const char *listed = looks_find(&access->listed, looks, NULL);
    if (listed && name_equal(listed, name))
        return "needs its enrolment code";
    if (listed || looks_find(&access->drivers.by_looks, looks, NULL))
        return "looks too like another driver's";
    if (is_some_plain_name(name) && !is_plain_name_of(key, name))
        return "is kept for drivers who give none";
    return name_pretence(name);
}

/* A key that owns a plain name may still redeem a code. Its driver may have been moved to that name
 * when their own was reserved. */
bool access_may_redeem(const access_control *access, const uint8_t *key,
                       const directory_entry *invited)
{
    const directory_entry *own = directory_by_key(&access->drivers, key);
    return !own || own == invited || (!own->enrolled && is_plain_name_of(key, own->name));
}

bool access_is_admin(const access_control *access, const uint8_t *key)
{
    const directory_entry *own = directory_by_key(&access->drivers, key);
    return own && own->enrolled && settings_words_have(&access->rules->admins, own->name);
}

bool access_is_listed(const access_control *access, const uint8_t *key, const settings_room *room)
{
    const directory_entry *own = directory_by_key(&access->drivers, key);
    return own && (settings_words_have(&room->entry, own->name) ||
                   seasons_have(&access->seasons, room->championship, SEASON_ENTERED, own->name));
}

access_door access_door_for(const access_control *access, const uint8_t *key,
                            const settings_room *room, bool to_watch)
{
    const directory_entry *own = directory_by_key(&access->drivers, key);
    bool is_listed = own && access_is_listed(access, key, room);
    /* Whoever took the name first may not be the driver that the code is meant for. */
    bool is_in_doubt = is_listed && own->has_code && !own->enrolled;
    if ((is_listed && !is_in_doubt) || access_is_admin(access, key))
        return ACCESS_INVITED;
    if (settings_room_has_entry_list(room) && !to_watch)
        return is_in_doubt ? ACCESS_NEEDS_CODE : ACCESS_NOT_ENTERED;
    return room->password ? ACCESS_NEEDS_PASSWORD : ACCESS_OPEN;
}

bool access_is_password(const settings_room *room, const char *given)
{
    size_t length = strlen(room->password);
    return strlen(given) == length && sodium_memcmp(room->password, given, length) == 0;
}

bool access_may_see(const access_control *access, const uint8_t *key, const settings_room *room)
{
    return room->is_public || (key && access_door_for(access, key, room, true) == ACCESS_INVITED);
}
