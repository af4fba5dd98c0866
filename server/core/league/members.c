/* A member's life, from its connection to its end, and the ways to find one. */
#include <search.h>
#include <sodium.h>
#include <stdio.h>

#include "server/core/league/inside.h"

static int compare_tickets(const void *a, const void *b)
{
    uint64_t left = ((const league_member *)a)->ticket, right = ((const league_member *)b)->ticket;
    return (left > right) - (left < right);
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(((const league_member *)a)->key, ((const league_member *)b)->key,
                  LEAGUE_KEY_BYTES);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const league_member *)a)->folded, ((const league_member *)b)->folded);
}

static league_member *found(league_member **node)
{
    return node ? *node : NULL;
}

league_member *member_by_ticket(const league *all, uint64_t ticket)
{
    return found(tfind(&(league_member){.ticket = ticket}, &all->by_ticket, compare_tickets));
}

league_member *member_by_key(const league *all, const uint8_t *key)
{
    league_member wanted;
    memcpy(wanted.key, key, sizeof wanted.key);
    return found(tfind(&wanted, &all->by_key, compare_keys));
}

league_member *member_by_name(const league *all, const char *name)
{
    league_member wanted;
    name_fold(name, wanted.folded);
    return found(tfind(&wanted, &all->by_name, compare_names));
}

league_member *member_by_looks(const league *all, const char *name, const league_member *except)
{
    return (league_member *)looks_find(&all->by_looks, looks_of(name), except);
}

void member_set_name(league *all, league_member *member, const char *name)
{
    if (member->name[0]) {
        tdelete(member, &all->by_name, compare_names);
        tdelete(member, &all->by_key, compare_keys);
        looks_remove(&all->by_looks, looks_of(member->name), member);
    }
    snprintf(member->name, sizeof member->name, "%s", name ? name : "");
    if (!name)
        return;
    name_fold(name, member->folded);
    memory_or_abort(tsearch(member, &all->by_name, compare_names));
    memory_or_abort(tsearch(member, &all->by_key, compare_keys));
    looks_add(&all->by_looks, looks_of(member->name), member);
    if (member->room)
        room_note_name(member);
}

league_member *league_connect(league *all, void *connection, const uint8_t key[LEAGUE_KEY_BYTES])
{
    league_member *member = memory_zeroed(sizeof *member);
    member->connection = connection;
    member->ticket = ++all->last_ticket;
    member->seat = LEAGUE_NO_SEAT;
    member->wings = CAR_DEFAULT_SETUP;
    memcpy(member->key, key, sizeof member->key);
    TAILQ_INSERT_TAIL(&all->members, member, in_league);
    memory_or_abort(tsearch(member, &all->by_ticket, compare_tickets));
    all->connected++;
    return member;
}

bool league_expects(const league *all, const uint8_t key[LEAGUE_KEY_BYTES])
{
    return member_by_key(all, key) || access_is_admin(&all->access, key);
}

void member_leave_room(league *all, league_member *member)
{
    league_room *room = member->room;
    if (room) {
        room_leave(member);
        league_close_if_empty(all, room);
    }
    member_set_name(all, member, NULL);
}

void member_free(league *all, league_member *member)
{
    member_leave_room(all, member);
    all->connected -= member->connection != NULL;
    tdelete(member, &all->by_ticket, compare_tickets);
    TAILQ_REMOVE(&all->members, member, in_league);
    free(member);
}

static void forget_connection(league *all, league_member *member)
{
    member->connection = NULL;
    member->ready = false;
    all->connected--;
}

void league_disconnect(league *all, league_member *member, bool said_goodbye)
{
    forget_connection(all, member);
    if (member->room)
        league_log(&all->shared, "%s %s %s", member->name, said_goodbye ? "left" : "dropped out of",
                   member->room->label);
    if (said_goodbye || !member->room || !room_keep_car(member))
        member_free(all, member);
}

league_link_facts member_facts(const league *all, const league_member *member)
{
    league_link_facts facts = {0};
    if (member->connection)
        all->shared.link.facts(all->shared.link.context, member->connection, &facts);
    return facts;
}

void member_refuse(league *all, const league_member *member, Chicane__Refusal__Reason reason,
                   const char *text, refusal_sequel sequel)
{
    bool closing = sequel == REFUSAL_CLOSES;
    char address[ADDRESS_TEXT_SIZE], printable[CHAT_BYTES_MAX + 1];
    text_copy_printable(printable, sizeof printable, text);
    Chicane__Refusal refusal = CHICANE__REFUSAL__INIT;
    refusal.reason = reason;
    refusal.text = printable;
    refusal.closing = closing;
    refusal.may_sign_up = sequel == REFUSAL_OFFERS_SIGN_UP;
    member_send(&all->shared, member, EVENT(REFUSAL, refusal, &refusal));
    if (reason == REFUSAL(TOO_FAST) && !closing)
        return;
    league_link_facts facts = member_facts(all, member);
    address_text(&facts.address, address);
    league_log(&all->shared, "%s %s: %s", closing ? "disconnected" : "refused",
               member->name[0] ? member->name : address, printable);
}

void member_expel(league *all, league_member *member, Chicane__Refusal__Reason reason,
                  const char *text)
{
    void *connection = member->connection;
    if (connection)
        member_refuse(all, member, reason, text, REFUSAL_CLOSES);
    member_free(all, member);
    if (connection)
        all->shared.link.close(all->shared.link.context, connection, (int)reason, text);
}

void member_take_over(league *all, league_member *member, league_member *earlier)
{
    char name[NAME_SIZE];
    memcpy(name, earlier->name, sizeof name);
    member_set_name(all, earlier, NULL);

    member->pilot = earlier->pilot;
    member->had_pilot = earlier->had_pilot;
    member->is_place_in_doubt = earlier->is_place_in_doubt;
    member->pilot_off_tick = earlier->pilot_off_tick;
    room_hand_over(earlier, member);
    member_set_name(all, member, name);

    /* The member takes the old ticket too, so that it gets the answers about laps still being
     * saved. */
    uint64_t ticket = earlier->ticket;
    member_expel(all, earlier, REFUSAL(REPLACED), "this key has joined from somewhere else");
    tdelete(member, &all->by_ticket, compare_tickets);
    member->ticket = ticket;
    memory_or_abort(tsearch(member, &all->by_ticket, compare_tickets));
}

/* The limits of an address. Addresses share a fixed table by a keyed hash, so an outsider cannot
 * choose whose limits to use up. An IPv6 /64 counts as one address. */
static int64_t *address_limits(league *all, const league_address *address)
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

void member_set_livery(league_member *member, const Chicane__Livery *chosen)
{
    member->livery = chosen ? livery_of(chosen->colour, chosen->number) : livery_of(0, 0);
    if (member->room)
        room_note_livery(member);
}

void member_set_pilot(league *all, league_member *member, bool on)
{
    if (member->pilot == on)
        return;
    member->pilot = on;
    member->had_pilot = true;
    member->pilot_off_tick = all->shared.tick;
    if (member->room)
        room_note_pilot(member);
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

/* Notes the claim at once, so that nobody else can take the name before the store has saved it. */
void members_claim_name(league *all, const record_driver *driver)
{
    if (driver->is_bot || directory_by_key(&all->access.drivers, driver->key) ||
        directory_by_name(&all->access.drivers, driver->name))
        return;
    answer_driver claim = {.has_key = true};
    memcpy(claim.name, driver->name, sizeof claim.name);
    memcpy(claim.key, driver->key, sizeof claim.key);
    directory_update(&all->access.drivers, &claim);
}

static void rename_member(league *all, league_member *member, const char *name)
{
    room_notice(member->room, "%s is now called %s", member->name, name);
    member_set_name(all, member, name);
}

/* NULL unless the member is in a room under a name that it does not own and may no longer use. */
static const char *lost_name(const league *all, const league_member *member)
{
    return member->name[0] && !directory_by_key(&all->access.drivers, member->key)
               ? access_name_fault(&all->access, member->key, member->name)
               : NULL;
}

static void expel_from_name(league *all, league_member *member)
{
    member_expel(all, member, REFUSAL(NAME_TAKEN),
                 "your name is now reserved: join with its enrolment code");
}

/* A reload must drop nobody, so a driver who loses a name drives on under a plain one. */
void members_review_names(league *all)
{
    for (league_member *member = TAILQ_FIRST(&all->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_league);
        const char *fault = lost_name(all, member);
        if (!fault)
            continue;
        char was[NAME_SIZE], plain[NAME_SIZE];
        memcpy(was, member->name, sizeof was);
        access_plain_name(member->key, plain);
        if (access_name_fault(&all->access, member->key, plain) ||
            member_by_looks(all, plain, member)) {
            expel_from_name(all, member);
            continue;
        }
        rename_member(all, member, plain);
        member_notice(&all->shared, member, "You are now %s: the name %s %s.", plain, was, fault);
        league_log(&all->shared, "%s is now called %s: the name %s", was, plain, fault);
    }
}

void members_update_driver(league *all, const answer_driver *driver)
{
    directory_update(&all->access.drivers, driver);
    if (!all->by_key)
        return;
    league_member *former = driver->had_key ? member_by_key(all, driver->was_key) : NULL;
    if (former && !directory_by_key(&all->access.drivers, former->key))
        member_expel(all, former, REFUSAL(REPLACED), "your name has been moved to another key");
    league_member *owner = driver->has_key ? member_by_key(all, driver->key) : NULL;
    league_member *holder = member_by_name(all, driver->name);
    if (holder && holder != owner)
        expel_from_name(all, holder);
    while ((holder = member_by_looks(all, driver->name, owner)) && lost_name(all, holder))
        expel_from_name(all, holder);
    league_room *room;
    if (driver->has_key && driver->was_name[0] && strcmp(driver->was_name, driver->name) != 0)
        TAILQ_FOREACH (room, &all->rooms, in_league)
            room_rename_absent(room, driver->key, driver->name);
    if (owner && strcmp(owner->name, driver->name) != 0)
        rename_member(all, owner, driver->name);
}
