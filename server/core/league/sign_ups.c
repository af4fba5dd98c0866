/* Drivers who ask to join a championship, and what they are told. */
#include <stdio.h>

#include "server/core/league/inside.h"

#define PENDING_MAX 500

static const char *standing_of(season_fact_kind state)
{
    return state == SEASON_PENDING   ? "has asked to join"
           : state == SEASON_ENTERED ? "is on the entry list of"
           : state == SEASON_RESERVE ? "is a reserve for"
                                     : "was not accepted for";
}

bool sign_ups_describe(const league *all, const league_member *member, const settings_room *rules,
                       char text[SIGN_UP_TEXT_SIZE])
{
    const directory_entry *own = directory_by_key(&all->access.drivers, member->key);
    season_fact_kind state;
    if (!own || !rules->takes_sign_ups ||
        !seasons_sign_up_of(&all->access.seasons, rules->championship, own->name, &state))
        return false;
    snprintf(text, SIGN_UP_TEXT_SIZE, "%s %s %s%s", own->name, standing_of(state),
             rules->championship, state == SEASON_PENDING ? ": an admin will answer" : "");
    return true;
}

static void record_request(league *all, const league_member *member, const char *name,
                           const settings_room *rules, bool withdraws)
{
    record item = {.kind = RECORD_SIGN_UP,
                   .sign_up = {.at_unix_ms = all->shared.unix_ms, .withdraws = withdraws}};
    memcpy(item.sign_up.driver.key, member->key, sizeof member->key);
    snprintf(item.sign_up.driver.name, sizeof item.sign_up.driver.name, "%s", name);
    memcpy(item.sign_up.championship, rules->championship, NAME_SIZE);
    members_claim_name(all, &item.sign_up.driver);
    league_record(&all->shared, &item);
    league_log(&all->shared, "%s %s %s", name, withdraws ? "withdrew from" : "asked to join",
               rules->championship);
}

void sign_ups_ask(league *all, league_member *member, const char *name, const settings_room *rules,
                  char text[SIGN_UP_TEXT_SIZE])
{
    season_book *book = &all->access.seasons;
    if (sign_ups_describe(all, member, rules, text))
        return;
    if (!rules->takes_sign_ups) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "%s takes no sign-ups", rules->name);
    } else if (access_is_listed(&all->access, member->key, rules)) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "%s is on the entry list of %s", name,
                 rules->championship);
    } else if (seasons_count(book, rules->championship, SEASON_PENDING) >= PENDING_MAX) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "too many sign-ups are waiting for an answer");
    } else if (!member_within_limit(all, member, LIMIT_SIGN_UPS, true)) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "too many sign-ups from here: wait a few minutes");
    } else {
        record_request(all, member, name, rules, false);
        seasons_note_sign_up(book, rules->championship, name);
        sign_ups_describe(all, member, rules, text);
    }
}

void sign_ups_withdraw(league *all, league_member *member, const settings_room *rules,
                       char text[SIGN_UP_TEXT_SIZE])
{
    season_fact_kind state;
    if (!seasons_sign_up_of(&all->access.seasons, rules->championship, member->name, &state) ||
        state == SEASON_DECLINED) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "%s has no sign-up to withdraw", member->name);
    } else if (!member_within_limit(all, member, LIMIT_CHAT, true)) {
        snprintf(text, SIGN_UP_TEXT_SIZE, "too many requests: wait a few seconds");
    } else {
        record_request(all, member, member->name, rules, true);
        snprintf(text, SIGN_UP_TEXT_SIZE, "%s has withdrawn from %s", member->name,
                 rules->championship);
    }
}

void sign_ups_tell_answer(const league *all, const char *championship, const season_fact *fact)
{
    const league_member *member = member_by_name(all, fact->name);
    season_fact_kind before;
    if (member && fact->kind > SEASON_PENDING && fact->kind <= SEASON_DECLINED &&
        seasons_sign_up_of(&all->access.seasons, championship, fact->name, &before) &&
        before != fact->kind)
        member_notice(&all->shared, member, "%s %s %s.", fact->name, standing_of(fact->kind),
                      championship);
}

void sign_ups_doubt_places(const league *all, const char *championship)
{
    const league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league) {
        if (!name_equal(room_facts_of(room).rules->championship, championship))
            continue;
        for (league_member *member = room_first_member(room); member;
             member = TAILQ_NEXT(member, in_room))
            member->is_place_in_doubt |=
                seasons_have(&all->access.seasons, championship, SEASON_ENTERED, member->name);
    }
}

static bool is_in_mid_race(const league_room *room)
{
    room_facts facts = room_facts_of(room);
    return facts.kind == SESSION_RACE && !facts.is_on_grid && facts.phase != ROOM_RESULTS;
}

void sign_ups_expel_unentered(league *all, league_room *room)
{
    const settings_room *rules = room->place->rules;
    if (!rules || !rules->takes_sign_ups || is_in_mid_race(room))
        return;
    for (league_member *member = room_first_member(room), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_room);
        if (!member->is_place_in_doubt)
            continue;
        member->is_place_in_doubt = false;
        if (!member->drives ||
            access_door_for(&all->access, member->key, rules, false) != ACCESS_NOT_ENTERED)
            continue;
        char text[SIGN_UP_TEXT_SIZE];
        snprintf(text, sizeof text, "%s is no longer on the entry list of %s", member->name,
                 rules->championship);
        member_expel(all, member, REFUSAL(NOT_ENTERED), text);
    }
}
