/* A member's life, from its connection to its end, and the ways to find one. */
#include <search.h>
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
