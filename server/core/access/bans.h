/* A list of keys and address ranges, each until some time: who is banned, or who is muted. */
#ifndef SERVER_CORE_ACCESS_BANS_H
#define SERVER_CORE_ACCESS_BANS_H

#include "server/core/league/league.h"

#define ADDRESS_TEXT_SIZE 46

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

/* A mute is stored as a mark: its target as the name, and its end as the value. */
record_mark mute_as_mark(const record_ban *mute);
/* False for any other mark. The label is the target as text. */
bool mute_from_mark(record_ban *mute, const record_mark *mark);

bool address_is_ipv4(const league_address *address);
bool address_is_loopback(const league_address *address);
/* How many of its bytes name one subscriber: an IPv4 address, or an IPv6 /64. */
size_t address_shared_bytes(const league_address *address);
void address_text(const league_address *address, char text[ADDRESS_TEXT_SIZE]);

#endif
