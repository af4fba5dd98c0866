#include "server/core/access/bans.h"

#include <sodium.h>
#include <stdio.h>

#include "server/core/base/memory.h"
#include "server/core/base/names.h"

bool ban_covers(const record_ban *ban, const uint8_t *key, const league_address *address)
{
    if (!ban->by_address)
        return memcmp(ban->target, key, RECORD_KEY_BYTES) == 0;
    address_range range = {.bits = ban->prefix_bits};
    memcpy(range.first.bytes, ban->target, sizeof range.first.bytes);
    return address_range_covers(&range, address);
}

static bool has_run_out(const record_ban *ban, int64_t now_unix_ms)
{
    return ban->until_unix_ms != 0 && ban->until_unix_ms <= now_unix_ms;
}

const record_ban *bans_find(const ban_list *list, const uint8_t *key, const league_address *address,
                            int64_t now_unix_ms)
{
    for (size_t i = 0; i < list->count; i++)
        if (ban_covers(&list->items[i], key, address) && !has_run_out(&list->items[i], now_unix_ms))
            return &list->items[i];
    return NULL;
}

bool bans_remove(ban_list *list, const record_ban *target)
{
    for (record_ban *ban = list->items; list->count && ban != list->items + list->count; ban++)
        if (ban->by_address == target->by_address && ban->prefix_bits == target->prefix_bits &&
            memcmp(ban->target, target->target, sizeof ban->target) == 0) {
            *ban = list->items[--list->count];
            return true;
        }
    return false;
}

void bans_add(ban_list *list, const record_ban *ban, int64_t now_unix_ms)
{
    for (size_t i = list->count; i-- > 0;)
        if (has_run_out(&list->items[i], now_unix_ms))
            list->items[i] = list->items[--list->count];
    bans_remove(list, ban);
    *MEMORY_APPEND(list->items, list->count) = *ban;
}

void ban_aim_at_key(record_ban *ban, const uint8_t *key, const char *label)
{
    *ban = (record_ban){0};
    memcpy(ban->target, key, RECORD_KEY_BYTES);
    snprintf(ban->label, sizeof ban->label, "%s", label);
}

static void aim_at_range(record_ban *ban, const league_address *address, unsigned bits)
{
    league_address first = address_masked(*address, bits);
    *ban = (record_ban){.by_address = true, .prefix_bits = (uint8_t)bits};
    memcpy(ban->target, first.bytes, sizeof first.bytes);
    char text[ADDRESS_TEXT_SIZE];
    address_text(&first, text);
    text_copy_printable(ban->label, sizeof ban->label, text);
    if (bits < 128)
        sprintf(ban->label + strlen(ban->label), "/%u",
                address_is_ipv4(&first) ? bits - ADDRESS_IPV4_MAPPED_BITS : bits);
}

void ban_aim_at_address(record_ban *ban, const league_address *address)
{
    aim_at_range(ban, address, address_is_ipv4(address) || address_is_loopback(address) ? 128 : 64);
}

bool ban_aim_at_text(record_ban *ban, const char *text)
{
    uint8_t key[RECORD_KEY_BYTES];
    if (strlen(text) == 2 * sizeof key &&
        sodium_hex2bin(key, sizeof key, text, 2 * sizeof key, NULL, NULL, NULL) == 0) {
        ban_aim_at_key(ban, key, text);
        return true;
    }
    address_range range;
    if (!address_range_from_text(&range, text))
        return false;
    if (strchr(text, '/'))
        aim_at_range(ban, &range.first, range.bits);
    else
        ban_aim_at_address(ban, &range.first);
    return true;
}

record mute_record(const record_ban *mute)
{
    record item = {.kind = RECORD_MUTE, .mute = {.until_unix_ms = mute->until_unix_ms}};
    memcpy(item.mute.label, mute->label, sizeof item.mute.label);
    if (mute->by_address)
        memcpy(item.mute.target, mute->label, sizeof item.mute.target);
    else
        sodium_bin2hex(item.mute.target, sizeof item.mute.target, mute->target,
                       sizeof mute->target);
    return item;
}

static bool read_mute(record_ban *mute, const record_mute *stored)
{
    if (!ban_aim_at_text(mute, stored->target))
        return false;
    memcpy(mute->label, stored->label, sizeof mute->label);
    mute->until_unix_ms = stored->until_unix_ms;
    return true;
}

void mutes_restore(ban_list *list, const record_mute *stored)
{
    record_ban mute;
    if (read_mute(&mute, stored))
        *MEMORY_APPEND(list->items, list->count) = mute;
}

void mutes_update(ban_list *list, const record_mute *stored, int64_t now_unix_ms)
{
    record_ban mute;
    if (!read_mute(&mute, stored))
        return;
    if (!has_run_out(&mute, now_unix_ms))
        bans_add(list, &mute, now_unix_ms);
    else
        bans_remove(list, &mute);
}
