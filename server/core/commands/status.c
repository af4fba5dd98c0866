/* The listings of rooms and drivers. */
#include <stdio.h>

#include "server/core/base/json_values.h"
#include "server/core/commands/commands.h"

static json_t *list_rooms(const league_view *view)
{
    json_t *rows = json_array();
    for (const league_view_room *room = view->rooms; room < view->rooms + view->room_count; room++)
        json_array_append_new(
            rows, json_pack("{so ss ss ss so so si si si si so}", "room", json_string(room->label),
                            "track", room->track, "session", room->session, "phase", room->phase,
                            "seconds_left", number_if(room->seconds_left >= 0, room->seconds_left),
                            "laps", number_if(room->laps, room->laps), "drivers", room->people,
                            "cars", room->capacity, "bots", room->bots, "spectators",
                            room->spectators, "starts_at", utc_or_null(room->scheduled_unix_s)));
    return rows;
}

static json_t *describe_driver(const league_view_room *room, const league_view_driver *driver,
                               bool with_key)
{
    const league_link_facts *link = &driver->link;
    bool connected = driver->connected;
    char address[ADDRESS_TEXT_SIZE];
    address_text(&link->address, address);
    json_t *row =
        json_pack("{so so ss ss si so so so so ss?}", "room", json_string(room->label), "position",
                  number_if(driver->position, driver->position), "driver", driver->name, "status",
                  driver->status, "laps", driver->laps, "best_lap_ms",
                  number_if(driver->best_lap_ms, driver->best_lap_ms), "delay_ms",
                  number_if(connected, link->round_trip_ms), "loss_percent",
                  connected ? json_real(link->loss_per_mille / 10.0) : json_null(), "late_inputs",
                  number_if(connected, link->late_controls), "address", connected ? address : NULL);
    if (with_key)
        json_object_set_new(row, "key", connected ? hex_of(driver->key) : json_null());
    return row;
}

static json_t *list_drivers(const league_view *view, const venue *place, uint32_t copy,
                            bool with_keys)
{
    json_t *rows = json_array();
    for (const league_view_room *room = view->rooms; room < view->rooms + view->room_count; room++)
        if (!place || (strcmp(room->name, place->name) == 0 && (!copy || copy == room->copy)))
            for (size_t i = 0; i < room->driver_count; i++)
                json_array_append_new(rows, describe_driver(room, &room->drivers[i], with_keys));
    return rows;
}

json_t *league_status_of(const league_view *view)
{
    return json_pack("{ss so so}", "server", view->server, "rooms", list_rooms(view), "drivers",
                     list_drivers(view, NULL, 0, false));
}

bool command_status(command *given)
{
    if (given->count > 0)
        return command_misused(given);
    if (!given->here) {
        league_view *view = league_view_take(given->all, LEAGUE_VIEW_ADMIN);
        given->reply->data = league_status_of(view);
        free(view);
        return command_answer(given, true, "%s", "");
    }

    /* Chat has room for one line. */
    const league_member *worst = NULL;
    league_link_facts most = {0};
    for (const league_member *member = room_first_member(given->here); member;
         member = TAILQ_NEXT(member, in_room)) {
        league_link_facts facts = member_facts(given->all, member);
        if (!worst || facts.round_trip_ms > most.round_trip_ms) {
            worst = member;
            most = facts;
        }
    }
    room_facts here = room_facts_of(given->here);
    return command_answer(given, true,
                          "%u drivers, %u watching. Slowest link: %s, %u ms, %u%% loss",
                          here.driver_count, here.spectator_count, worst ? worst->name : "",
                          most.round_trip_ms, most.loss_per_mille / 10);
}

bool command_rooms(command *given)
{
    if (given->count > 0)
        return command_misused(given);
    league_view *view = league_view_take(given->all, LEAGUE_VIEW_ADMIN);
    given->reply->data = list_rooms(view);
    free(view);
    return command_answer(given, true, "%s", given->here ? "Use chicanectl for listings." : "");
}

bool command_drivers(command *given)
{
    uint32_t copy = 0;
    const char *label = command_take_word(given);
    const venue *place = label ? league_find_venue(given->all, label, &copy) : NULL;
    if (given->count > 0)
        return command_misused(given);
    if (label && !place)
        return command_answer(given, false, "there is no room called %s", label);
    league_view *view = league_view_take(given->all, LEAGUE_VIEW_ADMIN);
    given->reply->data = list_drivers(view, place, copy, true);
    free(view);
    return command_answer(given, true, "%s", given->here ? "Use chicanectl for listings." : "");
}
