#include <stdio.h>
#include <sys/param.h>

#include "server/core/league/inside.h"

venue *league_find_venue(const league *all, const char *label, uint32_t *copy)
{
    const char *mark = strchr(label, '#');
    char name[NAME_FOLDED_SIZE], *end = NULL;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(label, "#"), label);
    unsigned long number = mark ? strtoul(mark + 1, &end, 10) : 0;
    if (mark && (*end || number == 0 || number > UINT16_MAX))
        return NULL;
    *copy = (uint32_t)number;
    venue *place;
    TAILQ_FOREACH (place, &all->venues, in_league)
        if (name_equal(place->name, name))
            break;
    return place;
}

league_room *league_open_room(league *all, venue *place, uint32_t copy)
{
    league_room *room = room_open(&all->shared, place, copy);
    TAILQ_INSERT_TAIL(&all->rooms, room, in_league);
    return room;
}

void league_close_if_empty(league *all, league_room *room)
{
    if (room == all->pinned || room_first_member(room))
        return;
    TAILQ_REMOVE(&all->rooms, room, in_league);
    room_close(room);
}

/* The room under whose name an event is stored. A public one is preferred. */
static const settings_room *host_of(const settings *current, const settings_event *event)
{
    const settings_room *host = NULL;
    for (size_t i = 0; i < current->room_count && !(host && host->is_public); i++)
        if (strcmp(current->rooms[i].event, event->name) == 0)
            host = &current->rooms[i];
    return host;
}

static void record_settings(const league *all)
{
    const settings *current = all->shared.current;
    seasons_record_championships(all);
    for (size_t i = 0; i < current->room_count; i++) {
        const settings_room *rules = &current->rooms[i];
        league_record(&all->shared,
                      &(record){.kind = RECORD_ROOM, .room = league_record_room(rules)});
        const settings_event *event = settings_find_event(current, rules->event);
        if (!event || host_of(current, event) != rules)
            continue;
        record item = {.kind = RECORD_EVENT,
                       .event = {.room = league_record_room(rules),
                                 .opens_unix_ms = event->opens_unix_s * 1000,
                                 .closes_unix_ms = event->closes_unix_s * 1000}};
        memcpy(item.event.name, event->name, sizeof event->name);
        memcpy(item.event.course, rules->loaded_tracks[0]->digest, sizeof item.event.course);
        league_record(&all->shared, &item);
    }
}

static void free_venue(league *all, venue *place)
{
    TAILQ_REMOVE(&all->venues, place, in_league);
    venue_free(place);
}

void league_reload(league *all, settings *fresh)
{
    settings *old = all->shared.current;
    all->shared.current = settings_hold(fresh);
    access_follow(&all->access, fresh);
    members_review_names(all);
    venue *place, *next;
    TAILQ_FOREACH (place, &all->venues, in_league)
        place->rules = NULL;
    for (size_t i = fresh->room_count; i-- > 0;) {
        uint32_t copy;
        place = league_find_venue(all, fresh->rooms[i].name, &copy);
        if (place) {
            TAILQ_REMOVE(&all->venues, place, in_league);
        } else {
            place = venue_create();
        }
        memcpy(place->name, fresh->rooms[i].name, sizeof place->name);
        place->rules = &fresh->rooms[i];
        TAILQ_INSERT_HEAD(&all->venues, place, in_league);
    }
    for (place = TAILQ_FIRST(&all->venues); place; place = next) {
        next = TAILQ_NEXT(place, in_league);
        if (!place->rules && TAILQ_EMPTY(&place->copies))
            free_venue(all, place);
    }
    record_settings(all);
    if (old) /* The first calendar waits for the store to say where each room had got to. */
        seasons_record_calendar(all);
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        room_adopt_settings(room);
    settings_release(old);
}

/* Names are claimed ahead of the store, which may be slow, so nobody can take one meanwhile. */
static void pass_on_record(void *context, const record *item)
{
    league *all = context;
    if (item->kind == RECORD_LAP)
        members_claim_name(all, &item->lap.driver);
    const record_entrant *entrants = item->payload;
    for (size_t i = 0; i < record_entrant_count(item); i++)
        members_claim_name(all, &entrants[i].driver);
    all->host.record(all->host.context, item);
    if (item->kind == RECORD_ROUND)
        seasons_note_round(all, &item->round);
}

static void pass_on_line(void *context, const char *line)
{
    const league *all = context;
    all->host.log(all->host.context, line);
}

league *league_create(settings *initial, const league_link *link, const league_host *host)
{
    league *all = memory_zeroed(sizeof *all);
    all->host = *host;
    all->shared =
        (league_shared){.link = *link,
                        .host = {all, pass_on_record, host->log ? pass_on_line : NULL, host->seed},
                        .next_race_id = 1,
                        .seasons = &all->access.seasons,
                        .next_round_id = 1};
    TAILQ_INIT(&all->venues);
    TAILQ_INIT(&all->rooms);
    TAILQ_INIT(&all->members);
    league_reload(all, initial);
    return all;
}

void league_destroy(league *all)
{
    if (!all)
        return;
    league_member *member;
    TAILQ_FOREACH (member, &all->members, in_league) {
        member->connection = NULL;
        member->ready = false;
    }
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        room_interrupt(room);
    while ((member = TAILQ_FIRST(&all->members)))
        member_free(all, member);
    for (venue *place = TAILQ_FIRST(&all->venues), *next; place; place = next) {
        next = TAILQ_NEXT(place, in_league);
        free_venue(all, place);
    }
    access_free(&all->access);
    free(all->servers);
    settings_release(all->shared.current);
    free(all);
}

void league_set_time(league *all, uint32_t tick, int64_t unix_ms)
{
    all->shared.calendar_unix_ms =
        steady_clock_read(&all->calendar, tick, unix_ms, TAILQ_EMPTY(&all->rooms));
    all->shared.tick = tick;
    all->shared.unix_ms = unix_ms;
}

/* A driver's aids can become banned with no request from them: by a reload, or by coming back to a
 * kept car. */
static void expel_the_helped(league *all, league_room *room)
{
    const settings_room *rules = room_facts_of(room).rules;
    if (!rules->bans_autopilot && !rules->banned_aids)
        return;
    for (league_member *member = room_first_member(room), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_room);
        member_expel_if_helped(all, member, 0);
    }
}

/* Removes those who may not stay, and closes the room if that empties it. An overdue member who is
 * still connected can only have had the black flag. */
static void drop_the_overdue(league *all, league_room *room)
{
    all->pinned = room;
    expel_the_helped(all, room);
    sign_ups_expel_unentered(all, room);
    for (league_member *member; (member = room_overdue_member(room));)
        member_expel(all, member, REFUSAL(KICKED), "you were shown the black flag");
    join_expel_outdated(all, room);
    all->pinned = NULL;
    league_close_if_empty(all, room);
}

void league_tick(league *all, uint32_t tick, int64_t unix_ms)
{
    league_set_time(all, tick, unix_ms);
    if (all->has_new_bans)
        join_expel_banned(all);
    for (league_room *room = TAILQ_FIRST(&all->rooms), *next; room; room = next) {
        next = TAILQ_NEXT(room, in_league);
        if (room->stage.resting_ticks > 0)
            room->stage.resting_ticks--;
        else if (room_catch_up(room))
            drop_the_overdue(all, room);
    }
    if (all->shared.is_draining && tick % (TICKS_PER_SECOND / 2) == 0)
        drain_review(all);
}

bool league_is_idle(const league *all)
{
    return TAILQ_EMPTY(&all->members);
}

static void restore_calendar(league *all, const answer_calendar *stored)
{
    uint32_t copy;
    venue *place = league_find_venue(all, stored->room, &copy);
    if (place && place->rules && TAILQ_EMPTY(&place->copies))
        calendar_restore(&place->calendar, place->rules, stored);
}

static void take_decision(league *all, const answer_decision *decision)
{
    venue *place;
    TAILQ_FOREACH (place, &all->venues, in_league)
        venue_take_decision(place, decision);
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        room_take_decision(room, decision);
}

static void show_points(const league *all, const record_answer *answer)
{
    const league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        room_show_points(room, answer);
}

/* The store may not have seen the last numbers that were given out here. */
static void raise_numbers(league_shared *shared, const answer_loaded *stored)
{
    shared->member_number = stored->member;
    shared->next_race_id =
        record_number_after(MAX(shared->next_race_id, stored->next_race_id) - 1, stored->member);
    shared->next_round_id =
        record_number_after(MAX(shared->next_round_id, stored->next_round_id) - 1, stored->member);
}

void league_answer(league *all, const record_answer *answer)
{
    switch (answer->kind) {
    case ANSWER_DRIVER:
        members_update_driver(all, &answer->driver);
        break;
    case ANSWER_BAN:
        *MEMORY_APPEND(all->access.bans.items, all->access.bans.count) = answer->ban;
        break;
    case ANSWER_MUTE:
        mutes_restore(&all->access.mutes, &answer->mute);
        break;
    case ANSWER_CALENDAR:
        restore_calendar(all, &answer->calendar);
        break;
    case ANSWER_SEASON:
        seasons_take_news(all, answer);
        break;
    case ANSWER_POINTS:
        show_points(all, answer);
        break;
    case ANSWER_DECISION:
        take_decision(all, &answer->decision);
        break;
    case ANSWER_LOADED:
        raise_numbers(&all->shared, &answer->loaded);
        seasons_record_calendar(all);
        break;
    case ANSWER_NUMBERS:
        raise_numbers(&all->shared, &answer->loaded);
        break;
    case ANSWER_BANNED:
        bans_add(&all->access.bans, &answer->ban, all->shared.unix_ms);
        all->has_new_bans = true;
        break;
    case ANSWER_UNBANNED:
        bans_remove(&all->access.bans, &answer->ban);
        break;
    case ANSWER_MUTED:
        mutes_update(&all->access.mutes, &answer->mute, all->shared.unix_ms);
        break;
    default:
        queries_answer(all, member_by_ticket(all, answer->ticket), answer);
    }
}
