#include "server/core/access/bans.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <stdio.h>

#include "server/core/base/memory.h"

#define IPV4_AT 12
#define IPV4_MAPPED_BITS 96
#define MUTE_MARK "mute of "

static const uint8_t ipv4_prefix[IPV4_AT] = {[10] = 0xFF, 0xFF};

bool address_is_ipv4(const league_address *address)
{
    return memcmp(address->bytes, ipv4_prefix, IPV4_AT) == 0;
}

bool address_is_loopback(const league_address *address)
{
    static const league_address ipv6 = {{[15] = 1}};
    return address_is_ipv4(address) ? address->bytes[IPV4_AT] == 127
                                    : memcmp(address, &ipv6, sizeof ipv6) == 0;
}

size_t address_shared_bytes(const league_address *address)
{
    return address_is_ipv4(address) ? sizeof *address : sizeof *address / 2;
}

void address_text(const league_address *address, char text[ADDRESS_TEXT_SIZE])
{
    bool ipv4 = address_is_ipv4(address);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, address->bytes + (ipv4 ? IPV4_AT : 0), text,
              ADDRESS_TEXT_SIZE);
}

static league_address masked(league_address address, unsigned bits)
{
    for (unsigned bit = bits; bit < 128; bit++)
        address.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return address;
}

bool ban_covers(const record_ban *ban, const uint8_t *key, const league_address *address)
{
    if (!ban->by_address)
        return memcmp(ban->target, key, RECORD_KEY_BYTES) == 0;
    unsigned whole = ban->prefix_bits / 8U, rest = ban->prefix_bits % 8U;
    return memcmp(ban->target, address->bytes, whole) == 0 &&
           (rest == 0 || (ban->target[whole] ^ address->bytes[whole]) >> (8 - rest) == 0);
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
    for (record_ban *ban = list->items; ban != list->items + list->count; ban++)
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
    if (list->count > 0)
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
    league_address first = masked(*address, bits);
    *ban = (record_ban){.by_address = true, .prefix_bits = (uint8_t)bits};
    memcpy(ban->target, first.bytes, sizeof first.bytes);
    address_text(&first, ban->label);
    if (bits < 128)
        sprintf(ban->label + strlen(ban->label), "/%u",
                address_is_ipv4(&first) ? bits - IPV4_MAPPED_BITS : bits);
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
    char host[ADDRESS_TEXT_SIZE + 1];
    size_t host_length = strcspn(text, "/");
    snprintf(host, sizeof host, "%.*s", (int)host_length, text);
    league_address address;
    memcpy(address.bytes, ipv4_prefix, IPV4_AT);
    bool ipv4 = inet_pton(AF_INET, host, address.bytes + IPV4_AT) == 1;
    if (!ipv4 && inet_pton(AF_INET6, host, address.bytes) != 1)
        return false;
    if (!text[host_length]) {
        ban_aim_at_address(ban, &address);
        return true;
    }
    char *end;
    unsigned long bits = strtoul(text + host_length + 1, &end, 10);
    if (*end || bits == 0 || bits > (ipv4 ? 32U : 128U))
        return false;
    aim_at_range(ban, &address, (unsigned)bits + (ipv4 ? IPV4_MAPPED_BITS : 0));
    return true;
}

record_mark mute_as_mark(const record_ban *mute)
{
    record_mark mark = {.value = mute->until_unix_ms};
    char key[2 * RECORD_KEY_BYTES + 1];
    sodium_bin2hex(key, sizeof key, mute->target, sizeof mute->target);
    snprintf(mark.name, sizeof mark.name, MUTE_MARK "%s", mute->by_address ? mute->label : key);
    return mark;
}

bool mute_from_mark(record_ban *mute, const record_mark *mark)
{
    size_t prefix = strlen(MUTE_MARK);
    if (strncmp(mark->name, MUTE_MARK, prefix) != 0 || !ban_aim_at_text(mute, mark->name + prefix))
        return false;
    mute->until_unix_ms = mark->value;
    return true;
}
