/* What a member may not do: act too often, or drive with help that the room bans. */
#include <sodium.h>
#include <stdio.h>

#include "server/core/league/inside.h"

/* The limits of an address. Addresses share a fixed table by a keyed hash, so an outsider cannot
 * choose whose limits to use up. An IPv6 /64 counts as one address. */
static rate_debt *address_limits(league *all, const league_address *address)
{
    uint8_t key[crypto_shorthash_KEYBYTES] = {0};
    uint64_t hash;
    memcpy(key, &all->host.seed, sizeof all->host.seed);
    crypto_shorthash((uint8_t *)&hash, address->bytes, address_shared_bytes(address), key);
    return all->address_limits[hash % LEAGUE_ADDRESS_SLOTS];
}

bool member_within_limit(league *all, league_member *member, member_limit which, bool use)
{
    static const rate_rule each_member[LIMITS] = {
        [LIMIT_REQUESTS] = {100, 100}, [LIMIT_CHAT] = {2000, 5},     [LIMIT_QUERIES] = {1000, 10},
        [LIMIT_JOINS] = {1000, 10},    [LIMIT_GUESSES] = {10000, 5}, [LIMIT_SIGN_UPS] = {60000, 5},
    };
    /* Enough for a whole grid behind one router. */
    static const rate_rule each_address[LIMITS] = {
        [LIMIT_CHAT] = {500, 20},     [LIMIT_QUERIES] = {200, 100},    [LIMIT_JOINS] = {250, 100},
        [LIMIT_GUESSES] = {6000, 20}, [LIMIT_SIGN_UPS] = {300000, 32},
    };
    bool (*check)(rate_debt *, rate_rule, int64_t) = use ? rate_take : rate_has_room;
    if (!check(&member->limits[which], each_member[which], all->shared.unix_ms))
        return false;
    if (each_address[which].burst == 0)
        return true;
    league_link_facts link = member_facts(all, member);
    return (address_is_loopback(&link.address) && !link.is_browser) ||
           check(&address_limits(all, &link.address)[which], each_address[which],
                 all->shared.unix_ms);
}

const char *member_help_fault(const settings_room *rules, bool declares_aids, bool pilot,
                              uint32_t aids)
{
    if (pilot && rules->bans_autopilot)
        return "does not allow the autopilot";
    if (aids & rules->banned_aids)
        return "does not allow a driving aid that you are using";
    if (!declares_aids && (rules->banned_aids || rules->bans_autopilot))
        return "limits driving aids, which needs a newer game";
    return NULL;
}

bool member_expel_if_helped(league *all, league_member *member, uint32_t aids)
{
    if (!member->room || !member->drives)
        return false;
    const settings_room *rules = room_facts_of(member->room).rules;
    const char *fault = member_help_fault(rules, member->declares_aids, member->pilot, aids);
    if (!fault)
        return false;
    char text[CHAT_BYTES_MAX];
    snprintf(text, sizeof text, "%s %s", rules->name, fault);
    member_expel(all, member, REFUSAL(KICKED), text);
    return true;
}
