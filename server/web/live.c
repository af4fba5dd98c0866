#include "server/web/live.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

#include "server/core/base/json_values.h"
#include "server/web/handlers.h"
#include "server/web/outline.h"
#include "server/web/servers.h"
#include "server/web/tables.h"

static json_t *tenths_if(bool known, double value)
{
    return known ? json_real(round(value * 10) / 10) : json_null();
}

static json_t *describe_room(const league_view_room *room)
{
    return json_pack(
        "{ss ss so ss? ss ss so so so sb si si si si}", "room", room->label, "track", room->track,
        "course", hex_of(room->digest), "event", room->event[0] ? room->event : NULL, "session",
        room->session, "phase", room->phase, "seconds_left",
        number_if(room->seconds_left >= 0, room->seconds_left), "laps",
        number_if(room->laps, room->laps), "starts_at", utc_or_null(room->scheduled_unix_s),
        "locked", room->locked, "cars", room->capacity, "drivers", room->people, "bots", room->bots,
        "spectators", room->spectators);
}

static json_t *describe_driver(const league_view_driver *driver)
{
    bool moving = driver->has_car;
    return json_pack("{si ss ss sb sb sb si so so so si si si so so so so ss? si ss? si sb}",
                     "position", driver->position, "driver", driver->name, "status", driver->status,
                     "bot", driver->bot, "autopilot", driver->pilot, "fastest_lap",
                     driver->fastest_lap, "laps", driver->laps, "last_lap_ms",
                     number_if(driver->last_lap_ms, driver->last_lap_ms), "best_lap_ms",
                     number_if(driver->best_lap_ms, driver->best_lap_ms), "gap_ms",
                     number_if(driver->gap_ms, driver->gap_ms), "laps_down", driver->laps_down,
                     "penalty_ms", driver->penalty_ms, "seat", driver->seat, "x_m",
                     tenths_if(moving, driver->x_m_q16 / 65536.0), "z_m",
                     tenths_if(moving, driver->z_m_q16 / 65536.0), "speed_m_s",
                     tenths_if(moving, driver->speed_m_s_q16 / 65536.0), "heading_deg",
                     tenths_if(moving, driver->yaw * 360.0 / 65536), "car", driver->car,
                     "class_position", driver->class_position, "tyres", driver->tyres, "stops",
                     driver->stops, "in_pit", driver->in_pit);
}

json_t *live_rooms(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    json_t *rooms = json_array();
    for (size_t i = 0; live && i < live->view->room_count; i++)
        json_array_append_new(rooms, describe_room(&live->view->rooms[i]));
    return rooms;
}

json_t *live_room_for_board(web_visit *visit, const json_t *board)
{
    const site_live *live = visit_live(visit);
    const char *event = row_text(board, "event");
    const league_view_room *best = NULL;
    for (size_t i = 0; live && i < live->view->room_count; i++) {
        const league_view_room *room = &live->view->rooms[i];
        char course_hex[2 * sizeof room->digest + 1];
        sodium_bin2hex(course_hex, sizeof course_hex, room->digest, sizeof room->digest);
        bool feeds_board =
            row_says(board, "course", course_hex) && (!event || name_equal(event, room->event));
        if (feeds_board && !room->locked && (!best || strcmp(best->session, "practice") != 0))
            best = room;
    }
    return best ? json_string(best->name) : NULL;
}

/* A race beats any other session, and that beats an empty room. */
static uint32_t rank_of(const league_view_room *room)
{
    return room->people == 0 ? 0 : strcmp(room->session, "race") == 0 ? 2 : 1;
}

/* The room `on_show` is kept unless another ranks higher, so that the picture does not jump
 * about. */
static const league_view_room *most_worth_watching(const league_view *view, const char *on_show)
{
    const league_view_room *best = NULL, *stay = NULL;
    for (const league_view_room *room = view->rooms; room < view->rooms + view->room_count;
         room++) {
        if (!best || rank_of(room) > rank_of(best) ||
            (rank_of(room) == rank_of(best) && room->people > best->people))
            best = room;
        if (on_show && name_equal(room->label, on_show))
            stay = room;
    }
    return stay && rank_of(stay) == rank_of(best) ? stay : best;
}

/* A copy such as hotlap#2 closes with its last driver. A page then shows the room's first. */
static const league_view_room *labelled(const league_view *view, const char *label, bool or_first)
{
    char name[SITE_MAX_TEXT_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(label, "#"), label);
    const league_view_room *first = NULL;
    for (const league_view_room *room = view->rooms; room < view->rooms + view->room_count;
         room++) {
        if (name_equal(room->label, label))
            return room;
        if (or_first && !first && name_equal(room->name, name))
            first = room;
    }
    return first;
}

/* The room that was asked for or, if none was, the one most worth watching. */
static json_t *timed_room(web_visit *visit, bool for_page)
{
    const site_live *live = visit_live(visit);
    const char *wanted = visit->filter.room;
    const league_view_room *found = !live    ? NULL
                                    : wanted ? labelled(live->view, wanted, for_page)
                                             : most_worth_watching(live->view, visit->name);
    if (!found) {
        if (wanted)
            visit_fail(visit, STATUS_MISSING, "No room called \"%s\" is open.", wanted);
        return NULL;
    }
    json_t *room = describe_room(found), *timing = json_array();
    for (size_t i = 0; i < found->driver_count && found->drivers[i].position; i++)
        json_array_append_new(timing, describe_driver(&found->drivers[i]));
    json_object_set_new(room, "clock_ms", json_integer((json_int_t)live->taken_ms));
    json_object_set_new(room, "timing", timing);
    if (for_page)
        json_object_update_new(
            room, json_pack("{ss ss? ss?}", "room_name", found->name, "asked", wanted, "closed",
                            wanted && !name_equal(wanted, found->label) ? wanted : NULL));
    return room;
}

void api_live(web_visit *visit)
{
    visit_send_json(visit, visit->filter.room ? timed_room(visit, false) : live_rooms(visit));
}

/* A failure here does not fail the page: live timing must work while the database cannot be
 * read. */
static json_t *latest_result(const web_visit *visit, const char *room_name)
{
    web_visit aside = visit_aside(visit);
    return visit_row(&aside, LISTING_LATEST_RESULT, (listing_filter){.room = room_name});
}

static json_t *shown_room(web_visit *visit)
{
    json_t *room = timed_room(visit, true), *timing = json_object_get(room, "timing"), *row;
    if (!room)
        return NULL;
    table_mark_cars(timing);
    size_t index;
    json_array_foreach(timing, index, row)
    {
        int64_t last_ms = row_number(row, "last_lap_ms");
        bool is_best = last_ms && last_ms == row_number(row, "best_lap_ms");
        json_object_set_new(row, "improved", json_boolean(is_best));
        json_object_set_new(row, "running", json_boolean(row_says(row, "status", "running")));
        double speed_m_s = json_real_value(json_object_get(row, "speed_m_s"));
        json_object_set_new(row, "km_h", json_integer(lround(fabs(speed_m_s) * 3.6)));
    }
    int64_t lap = row_number(json_array_get(timing, 0), "laps") + 1;
    int64_t laps = row_number(room, "laps");
    if (row_says(room, "session", "race") && laps)
        json_object_set_new(room, "on_lap", json_integer(lap < laps ? lap : laps));
    bool between = row_says(room, "phase", "waiting") || row_says(room, "phase", "results");
    json_object_set_new(room, "between", json_boolean(between));
    table_mark_row(room, "phase", "finishing");
    table_mark_row(room, "phase", "empty");
    /* A timed race has no clock once its time is up. */
    bool is_last_lap = row_says(room, "session", "race") && row_says(room, "phase", "running") &&
                       (laps ? lap >= laps : !row_number(room, "seconds_left"));
    json_object_set_new(room, "is_last_lap", json_boolean(is_last_lap));
    json_object_set_new(room, "result", latest_result(visit, row_text(room, "room_name")));
    return room;
}

/* The part of the live page that its script fetches again and again. */
void page_timing(web_visit *visit)
{
    json_t *room = shown_room(visit);
    if (room)
        visit_send_page(visit, "timing", room);
    else
        visit_fail(visit, STATUS_MISSING, "No room is open.");
}

void page_live(web_visit *visit)
{
    json_t *room = shown_room(visit), *rooms = live_rooms(visit);
    table_mark_chosen(rooms, "room", row_text(room, "room"));
    json_t *outline = outline_of_course(visit, row_text(room, "course"));
    json_t *page = json_pack("{ss sb so so? so?}", "title", "Live timing", "in_live", true, "rooms",
                             rooms, "shown", room, "outline", outline);
    servers_add_busy_rooms(visit, page);
    visit_send_page(visit, "live", page);
}

/* For a stream's overlay. Its script fetches the whole page again and again. */
void page_tower(web_visit *visit)
{
    json_t *room = shown_room(visit), *timing = json_object_get(room, "timing"), *row;
    while ((int64_t)json_array_size(timing) > visit->filter.limit)
        json_array_remove(timing, json_array_size(timing) - 1);
    size_t index;
    json_array_foreach(timing, index, row)
    {
        bool is_leader = index == 0, is_race = row_says(room, "session", "race");
        const char *word = row_says(row, "status", "disqualified") ? "DSQ"
                           : row_says(row, "status", "retired")    ? "Out"
                           : is_leader && is_race                  ? "Leader"
                                                                   : NULL;
        json_object_set_new(row, "word", word ? json_string(word) : json_null());
        json_object_set_new(row, "shows_best",
                            json_boolean(!is_race && !row_number(row, "gap_ms")));
    }
    visit_send_page(visit, "tower", json_pack("{so?}", "shown", room));
}
