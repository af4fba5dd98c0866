#include "server/core/league/view.h"

#include "common/race/condition.h"
#include "server/core/league/inside.h"

static bool is_shown(const league *all, const venue *place, league_view_scope scope)
{
    return scope == LEAGUE_VIEW_ADMIN ||
           (place->rules && access_may_see(&all->access, NULL, place->rules));
}

/* Enough for a driver to choose it and give the password. */
static void describe_door(const venue *place, league_view_room *shown)
{
    memcpy(shown->name, place->name, sizeof shown->name);
    shown->session = shown->phase = "";
    shown->locked = place->rules->password || settings_room_has_entry_list(place->rules);
    shown->capacity = place->rules->cars;
}

static void describe_member(const league *all, const league_member *member,
                            league_view_driver *driver, league_view_scope scope)
{
    driver->pilot |= member->pilot;
    if (scope != LEAGUE_VIEW_ADMIN)
        return;
    memcpy(driver->key, member->key, sizeof driver->key);
    driver->connected = member->connection != NULL;
    driver->link = member_facts(all, member);
}

static void describe_car(const room_entry *entry, league_view_driver *driver)
{
    const classify_place *place = entry->place;
    bool away = entry->member ? !entry->member->connection : !entry->driver->is_bot;
    memcpy(driver->name, entry->driver->name, sizeof driver->name);
    driver->status =
        away && place->status == CLASSIFY_RUNNING ? "away" : classify_status_name(place->status);
    driver->has_car = entry->car != NULL;
    driver->bot = entry->driver->is_bot;
    driver->pilot = entry->autopilot;
    driver->fastest_lap = place->fastest_lap;
    driver->seat = (uint8_t)entry->seat;
    driver->position = (uint8_t)place->position;
    driver->class_position = (uint8_t)place->class_position;
    driver->car = car_specs[entry->kind].name;
    driver->tyres = entry->stint->tyres ? tyre_specs[entry->stint->tyres].name : NULL;
    driver->stops = entry->stint->stops;
    driver->in_pit = entry->stint->in_pit_lane;
    driver->laps = entry->laps;
    driver->last_lap_ms = entry->last_lap_ms;
    driver->best_lap_ms = place->best_lap_ms;
    driver->gap_ms = place->gap_ms;
    driver->laps_down = place->laps_down;
    driver->penalty_ms = place->penalty_ms;
    if (!entry->car)
        return;
    driver->x_m_q16 = entry->car->x_m_q16;
    driver->z_m_q16 = entry->car->z_m_q16;
    driver->speed_m_s_q16 = car_speed_m_s_q16(entry->car);
    driver->yaw = car_yaw(entry->car);
}

static void describe_drivers(const league *all, const league_room *room, uint32_t seat_count,
                             league_view_room *shown, league_view_scope scope)
{
    for (uint32_t index = 0; index < seat_count; index++) {
        league_view_driver *driver = &shown->drivers[shown->driver_count++];
        room_entry entry = room_entry_at(room, index);
        describe_car(&entry, driver);
        if (entry.member)
            describe_member(all, entry.member, driver, scope);
    }
    for (const league_member *member = room_first_member(room); member;
         member = TAILQ_NEXT(member, in_room)) {
        if (member->seat != LEAGUE_NO_SEAT)
            continue;
        league_view_driver *driver = &shown->drivers[shown->driver_count++];
        memcpy(driver->name, member->name, sizeof driver->name);
        driver->status = !member->ready ? "loading" : member->drives ? "waiting" : "spectating";
        describe_member(all, member, driver, scope);
    }
}

/* `room` is NULL for a venue with none open. */
static void describe_room(const venue *place, const league_room *room, const room_facts *facts,
                          league_view_room *shown)
{
    const settings_room *latest = place->rules ? place->rules : facts->rules;
    memcpy(shown->name, place->name, sizeof shown->name);
    memcpy(shown->label, room ? room->label : place->name, room ? sizeof room->label : NAME_SIZE);
    memcpy(shown->track, facts->track->name, sizeof shown->track);
    memcpy(shown->digest, facts->track->digest, sizeof shown->digest);
    if (facts->event)
        memcpy(shown->event, facts->event, sizeof shown->event);
    shown->copy = room ? room->copy : 1;
    shown->session = session_name(facts->kind);
    shown->phase = facts->phase_name;
    shown->is_public = latest->is_public;
    shown->locked = latest->password || settings_room_has_entry_list(latest);
    shown->seconds_left = facts->seconds_left;
    shown->laps = facts->laps;
    shown->scheduled_unix_s = facts->due_unix_s;
    shown->capacity = facts->rules->cars;
    shown->people = facts->driver_count;
    shown->spectators = facts->spectator_count;
    shown->bots = facts->bot_count;
}

static uint32_t count_hidden(const league *all)
{
    uint32_t count = 0;
    const league_room *room;
    const league_member *member;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        if (!is_shown(all, room->place, LEAGUE_VIEW_PUBLIC))
            for (member = room_first_member(room); member; member = TAILQ_NEXT(member, in_room))
                count += member->connection != NULL;
    return count;
}

league_view *league_view_take(const league *all, league_view_scope scope)
{
    const venue *place;
    const league_room *room;
    size_t rooms = 0, drivers = 0;
    TAILQ_FOREACH (place, &all->venues, in_league)
        rooms++;
    TAILQ_FOREACH (room, &all->rooms, in_league) {
        rooms++;
        room_facts facts = room_facts_of(room);
        if (scope != LEAGUE_VIEW_LISTING)
            drivers += facts.seat_count + facts.driver_count + facts.spectator_count;
    }
    league_view *view = memory_zeroed(sizeof *view + rooms * sizeof(league_view_room) +
                                      drivers * sizeof(league_view_driver));
    memcpy(view->server, all->shared.current->name, sizeof view->server);
    view->hidden_members = scope == LEAGUE_VIEW_ADMIN ? 0 : count_hidden(all);
    view->members = all->connected - view->hidden_members;
    view->rooms = (league_view_room *)(view + 1);
    league_view_driver *next_driver = (league_view_driver *)(view->rooms + rooms);
    TAILQ_FOREACH (place, &all->venues, in_league) {
        if (!is_shown(all, place, scope)) {
            if (scope == LEAGUE_VIEW_LISTING && place->rules)
                describe_door(place, &view->rooms[view->room_count++]);
            continue;
        }
        if (TAILQ_EMPTY(&place->copies) && place->rules) {
            room_facts facts = room_facts_of_empty(place, &all->shared);
            describe_room(place, NULL, &facts, &view->rooms[view->room_count++]);
        }
        TAILQ_FOREACH (room, &place->copies, in_venue) {
            league_view_room *shown = &view->rooms[view->room_count++];
            room_facts facts = room_facts_of(room);
            describe_room(place, room, &facts, shown);
            shown->drivers = next_driver;
            if (scope != LEAGUE_VIEW_LISTING)
                describe_drivers(all, room, facts.seat_count, shown, scope);
            next_driver += shown->driver_count;
        }
    }
    return view;
}
