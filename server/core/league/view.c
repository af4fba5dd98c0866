#include "server/core/league/view.h"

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
    shown->locked = place->rules->password || place->rules->entry.count > 0;
    shown->capacity = place->rules->cars;
}

static void describe_member(const league *all, const league_member *member,
                            league_view_driver *driver, league_view_scope scope)
{
    driver->pilot = member->pilot;
    if (scope != LEAGUE_VIEW_ADMIN)
        return;
    memcpy(driver->key, member->key, sizeof driver->key);
    driver->connected = member->connection != NULL;
    driver->link = member_facts(all, member);
}

static void describe_car(const league_room *room, uint32_t seat, league_view_driver *driver)
{
    const room_seat *held = &room->seats[seat];
    const car_state *car = &room->field.racers[seat].car;
    bool away = held->member ? !held->member->connection : !held->driver.is_bot;
    memcpy(driver->name, held->driver.name, sizeof driver->name);
    driver->status = away && held->entry.status == CLASSIFY_RUNNING
                         ? "away"
                         : classify_status_name(held->entry.status);
    driver->has_car = room->field.present & SEAT_BIT(seat);
    driver->bot = held->driver.is_bot;
    driver->seat = (uint8_t)seat;
    driver->laps = held->entry.laps;
    driver->last_lap_ms = held->last_lap_ms;
    driver->best_lap_ms = held->entry.best_lap_ms;
    driver->gap_ms = held->gap_ms;
    driver->laps_down = held->laps_down;
    driver->penalty_ms = held->entry.penalty_ms;
    if (!driver->has_car)
        return;
    driver->x_m_q16 = car->x_m_q16;
    driver->z_m_q16 = car->z_m_q16;
    driver->speed_m_s_q16 = car_speed_m_s_q16(car);
    driver->yaw = car_yaw(car);
}

static void describe_drivers(const league_room *room, league_view_room *shown,
                             league_view_scope scope)
{
    uint8_t order[FIELD_SEATS];
    uint32_t count;
    timing_rank(room, order, &count);
    for (uint32_t place = 0; place < count; place++) {
        league_view_driver *driver = &shown->drivers[shown->driver_count++];
        const league_member *member = room->seats[order[place]].member;
        describe_car(room, order[place], driver);
        driver->position = (uint8_t)(place + 1);
        if (!room_is_racing(room) && driver->best_lap_ms)
            driver->gap_ms = driver->best_lap_ms - shown->drivers[0].best_lap_ms;
        if (member)
            describe_member(room->all, member, driver, scope);
    }
    const league_member *member;
    TAILQ_FOREACH (member, &room->members, in_room) {
        if (member->seat != LEAGUE_NO_SEAT)
            continue;
        league_view_driver *driver = &shown->drivers[shown->driver_count++];
        memcpy(driver->name, member->name, sizeof driver->name);
        driver->status = !member->ready ? "loading" : member->drives ? "waiting" : "spectating";
        describe_member(room->all, member, driver, scope);
    }
}

static void describe_rules(const venue *place, const settings_room *rules, const named_track *track,
                           league_view_room *shown)
{
    const settings_room *latest = place->rules ? place->rules : rules;
    memcpy(shown->name, place->name, sizeof shown->name);
    memcpy(shown->track, track->name, sizeof shown->track);
    memcpy(shown->digest, track->digest, sizeof shown->digest);
    shown->is_public = latest->is_public;
    shown->locked = latest->password || latest->entry.count > 0;
    shown->capacity = rules->cars;
    shown->seconds_left = -1;
}

static void describe_empty(const league *all, const venue *place, league_view_room *shown)
{
    const settings_room *rules = place->rules;
    size_t round;
    shown->scheduled_unix_s = schedule_due_unix_s(place, schedule_next_start(all, place, &round));
    describe_rules(place, rules, settings_track_of_round(rules, round), shown);
    shown->copy = 1;
    memcpy(shown->label, place->name, sizeof shown->name);
    shown->session = settings_session_name(rules->sessions[0].kind);
    shown->phase = "empty";
}

static void describe_room(const league_room *room, league_view_room *shown)
{
    describe_rules(room->place, room->rules, room->track, shown);
    if (room->event_open)
        memcpy(shown->event, room->rules->event, sizeof shown->event);
    shown->copy = room->copy;
    memcpy(shown->label, room->label, sizeof shown->label);
    shown->session = settings_session_name(room->kind);
    shown->phase = session_phase_name(room);
    if (room->timed)
        shown->seconds_left = (int32_t)(room->end_tick - room->all->tick) / TICKS_PER_SECOND;
    shown->laps = room->race_laps;
    if (room->phase == ROOM_WAITING && room->scheduled_unix_s)
        shown->scheduled_unix_s = schedule_due_unix_s(room->place, room->scheduled_unix_s);
    shown->people = room->driver_count;
    shown->spectators = room->spectator_count;
    shown->bots = (uint32_t)__builtin_popcount(room->bots);
}

static uint32_t count_hidden(const league *all)
{
    uint32_t count = 0;
    const league_room *room;
    const league_member *member;
    TAILQ_FOREACH (room, &all->rooms, in_league)
        if (!is_shown(all, room->place, LEAGUE_VIEW_PUBLIC))
            TAILQ_FOREACH (member, &room->members, in_room)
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
        if (scope != LEAGUE_VIEW_LISTING)
            drivers += (size_t)__builtin_popcount(room->taken) + room->driver_count +
                       room->spectator_count;
    }
    league_view *view = memory_zeroed(sizeof *view + rooms * sizeof(league_view_room) +
                                      drivers * sizeof(league_view_driver));
    memcpy(view->server, all->current->name, sizeof view->server);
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
        if (TAILQ_EMPTY(&place->copies) && place->rules)
            describe_empty(all, place, &view->rooms[view->room_count++]);
        TAILQ_FOREACH (room, &place->copies, in_venue) {
            league_view_room *shown = &view->rooms[view->room_count++];
            describe_room(room, shown);
            shown->drivers = next_driver;
            if (scope != LEAGUE_VIEW_LISTING)
                describe_drivers(room, shown, scope);
            next_driver += shown->driver_count;
        }
    }
    return view;
}
