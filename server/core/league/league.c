#include <stdarg.h>
#include <stdio.h>

#include "server/core/league/inside.h"

void league_log(const league *all, const char *format, ...)
{
    if (!all->host.log)
        return;
    char whole[512], line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    text_copy_printable(line, sizeof line, whole);
    all->host.log(all->host.context, line);
}

void league_record(const league *all, const record *item)
{
    all->host.record(all->host.context, item);
}

void league_note(const league *all, int64_t race_id, const char *actor, const char *action,
                 const char *subject, const char *detail)
{
    record item = {.kind = RECORD_LOG, .log = {.at_unix_ms = all->unix_ms, .race_id = race_id}};
    text_copy_printable(item.log.actor, sizeof item.log.actor, actor);
    text_copy_printable(item.log.action, sizeof item.log.action, action);
    text_copy_printable(item.log.subject, sizeof item.log.subject, subject);
    text_copy_printable(item.log.detail, sizeof item.log.detail, detail);
    league_record(all, &item);
    league_log(all, "%s: %s %s%s%s", actor, action, subject, *detail ? ": " : "", detail);
}

record_room league_record_room(const settings_room *rules)
{
    record_room room = {.is_private = !rules->is_public, .shows_past = rules->shows_past};
    memcpy(room.name, rules->name, sizeof rules->name);
    return room;
}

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

league_room *league_find_copy(const venue *place, uint32_t copy)
{
    league_room *room;
    TAILQ_FOREACH (room, &place->copies, in_venue)
        if (room->copy == copy)
            break;
    return room;
}

/* The room that stands for an event: a public one, if there is any. */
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
    const settings *current = all->current;
    for (size_t i = 0; i < current->championship_count; i++) {
        const settings_championship *series = &current->championships[i];
        record item = {.kind = RECORD_CHAMPIONSHIP,
                       .championship = {.fastest_lap_points = (uint16_t)series->fastest_lap_points,
                                        .dropped_scores = (uint16_t)series->drop}};
        memcpy(item.championship.name, series->name, sizeof series->name);
        memcpy(item.championship.points, series->points, sizeof series->points);
        league_record(all, &item);
    }
    for (size_t i = 0; i < current->room_count; i++) {
        const settings_room *rules = &current->rooms[i];
        league_record(all, &(record){.kind = RECORD_ROOM, .room = league_record_room(rules)});
        const settings_event *event = settings_find_event(current, rules->event);
        if (!event || host_of(current, event) != rules)
            continue;
        record item = {.kind = RECORD_EVENT,
                       .event = {.room = league_record_room(rules),
                                 .opens_unix_ms = event->opens_unix_s * 1000,
                                 .closes_unix_ms = event->closes_unix_s * 1000}};
        memcpy(item.event.name, event->name, sizeof event->name);
        memcpy(item.event.course, rules->loaded_tracks[0]->digest, sizeof item.event.course);
        league_record(all, &item);
    }
}

static void free_venue(league *all, venue *place)
{
    TAILQ_REMOVE(&all->venues, place, in_league);
    settings_words_free(&place->grid_names);
    free(place);
}

void league_reload(league *all, settings *fresh)
{
    settings *old = all->current;
    all->current = settings_hold(fresh);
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
            place = memory_zeroed(sizeof *place);
            TAILQ_INIT(&place->copies);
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
    league_room *room;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        session_adopt_settings(room);
    settings_release(old);
}

league *league_create(settings *initial, const league_link *link, const league_host *host)
{
    league *all = memory_zeroed(sizeof *all);
    all->link = *link;
    all->host = *host;
    all->next_race_id = 1;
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
        race_end(room, RECORD_RACE_INTERRUPTED);
    while ((member = TAILQ_FIRST(&all->members)))
        member_free(all, member);
    for (venue *place = TAILQ_FIRST(&all->venues), *next; place; place = next) {
        next = TAILQ_NEXT(place, in_league);
        free_venue(all, place);
    }
    access_free(&all->access);
    settings_release(all->current);
    free(all);
}

void league_set_time(league *all, uint32_t tick, int64_t unix_ms)
{
    all->tick = tick;
    all->unix_ms = unix_ms;
}

void league_tick(league *all, uint32_t tick, int64_t unix_ms)
{
    league_set_time(all, tick, unix_ms);
    for (league_room *room = TAILQ_FIRST(&all->rooms), *next; room; room = next) {
        next = TAILQ_NEXT(room, in_league);
        if (next && all->link.prefetch)
            all->link.prefetch(next->connections, tick);
        room_step(room);
    }
}

bool league_is_idle(const league *all)
{
    return TAILQ_EMPTY(&all->members);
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
    case ANSWER_MARK:
        schedule_restore(all, &answer->mark);
        break;
    case ANSWER_LOADED:
        all->next_race_id = answer->next_race_id;
        break;
    default:
        queries_answer(all, member_by_ticket(all, answer->ticket), answer);
    }
}
