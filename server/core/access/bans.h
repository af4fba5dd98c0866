/* A list of keys and address ranges, each until some time: who is banned, or who is muted. */
#ifndef SERVER_CORE_ACCESS_BANS_H
#define SERVER_CORE_ACCESS_BANS_H

#include "server/core/base/addresses.h"
#include "server/core/records.h"

typedef struct {
    record_ban *items;
    size_t count;
} ban_list;

/* Replaces any entry with the same target, and drops those that have run out. */
void bans_add(ban_list *list, const record_ban *ban, int64_t now_unix_ms);
bool bans_remove(ban_list *list, const record_ban *target);
bool ban_covers(const record_ban *ban, const uint8_t *key, const league_address *address);
const record_ban *bans_find(const ban_list *list, const uint8_t *key, const league_address *address,
                            int64_t now_unix_ms);

/* These fill in a ban's target and label. One IPv6 address stands for its /64. */
void ban_aim_at_key(record_ban *ban, const uint8_t *key, const char *label);
void ban_aim_at_address(record_ban *ban, const league_address *address);
/* From 64 hex digits, or ADDRESS[/BITS]. */
bool ban_aim_at_text(record_ban *ban, const char *text);

record mute_record(const record_ban *mute);
void mutes_restore(ban_list *list, const record_mute *stored);
/* The same, for a list that may have its target already. */
void mutes_update(ban_list *list, const record_mute *stored, int64_t now_unix_ms);

#endif
