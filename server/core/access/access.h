/* Who may use a name, enter a room, look into one or give a command. Every answer follows from the
 * key that a handshake proved: a name that is merely in use gives no right to anything. */
#ifndef SERVER_CORE_ACCESS_ACCESS_H
#define SERVER_CORE_ACCESS_ACCESS_H

#include "server/core/access/bans.h"
#include "server/core/access/directory.h"
#include "server/core/access/seasons.h"
#include "server/core/settings.h"

/* Start with all zeros, and then call access_follow. */
typedef struct {
    const settings *rules;
    directory drivers;
    ban_list bans, mutes;
    season_book seasons;
    looks_index listed; /* The names in `admins` and every `entry`. */
} access_control;

/* `fresh` must last until the next call. */
void access_follow(access_control *access, const settings *fresh);
void access_free(access_control *access);

/* The name of a key that owns none and asks for none. No other key may take it. */
void access_plain_name(const uint8_t *key, char name[NAME_SIZE]);
/* Whether a key that owns no name may use this one, which must have passed name_fault. Returns NULL
 * if it may, or else why not, worded to follow "the name NAME". */
const char *access_name_fault(const access_control *access, const uint8_t *key, const char *name);
/* Whether the key may take `invited` by giving its code. A key has one name. */
bool access_may_redeem(const access_control *access, const uint8_t *key,
                       const directory_entry *invited);

typedef enum {
    ACCESS_INVITED, /* On the entry list, or an admin. */
    ACCESS_OPEN,    /* As to anyone. */
    ACCESS_NEEDS_PASSWORD,
    ACCESS_NEEDS_CODE, /* Its name is listed, but an admin has asked for proof of whose it is. */
    ACCESS_NOT_ENTERED,
} access_door;
access_door access_door_for(const access_control *access, const uint8_t *key,
                            const settings_room *room, bool to_watch);
/* Whether the key's name is in the room's `entry`, or has a sign-up that was accepted. */
bool access_is_listed(const access_control *access, const uint8_t *key, const settings_room *room);
bool access_is_password(const settings_room *room, const char *given);

/* Whether someone outside the room may be told anything of it but its name, size and lock. `key` is
 * NULL for the public: pages, pings and the like. The store applies the same rule to the past. */
bool access_may_see(const access_control *access, const uint8_t *key, const settings_room *room);

bool access_is_admin(const access_control *access, const uint8_t *key);

#endif
