#include "server/web/live.h"

#include <math.h>
#include <sodium.h>
#include <string.h>
#include <time.h>

#include "server/web/handlers.h"
#include "server/web/outline.h"
#include "server/web/tables.h"

static json_t *number_if(bool known, json_int_t number)
{
    return known ? json_integer(number) : json_null();
}

static json_t *tenths_if(bool known, double value)
{
    return known ? json_real(round(value * 10) / 10) : json_null();
}

static json_t *describe_room(const league_view_room *room)
{
    char course_hex[2 * sizeof room->digest + 1], starts_at[32];
    struct tm parts;
    bool scheduled = room->scheduled_unix_s &&
                     gmtime_r(&(time_t){room->scheduled_unix_s}, &parts) &&
                     strftime(starts_at, sizeof starts_at, "%FT%TZ", &parts);
    return json_pack(
        "{ss ss ss ss? ss ss so so ss? sb si si si si}", "room", room->label, "track", room->track,
        "course", sodium_bin2hex(course_hex, sizeof course_hex, room->digest, sizeof room->digest),
        "event", room->event[0] ? room->event : NULL, "session", room->session, "phase",
        room->phase, "seconds_left", number_if(room->seconds_left >= 0, room->seconds_left), "laps",
        number_if(room->laps, room->laps), "starts_at", scheduled ? starts_at : NULL, "locked",
        room->locked, "cars", room->capacity, "drivers", room->people, "bots", room->bots,
        "spectators", room->spectators);
}

static json_t *describe_driver(const league_view_driver *driver)
{
    bool moving = driver->has_car;
    return json_pack("{si ss ss sb sb sb si so so so si si si so so so so}", "position",
                     driver->position, "driver", driver->name, "status", driver->status, "bot",
                     driver->bot, "autopilot", driver->pilot, "fastest_lap", driver->fastest_lap,
                     "laps", driver->laps, "last_lap_ms",
                     number_if(driver->last_lap_ms, driver->last_lap_ms), "best_lap_ms",
                     number_if(driver->best_lap_ms, driver->best_lap_ms), "gap_ms",
                     number_if(driver->gap_ms, driver->gap_ms), "laps_down", driver->laps_down,
                     "penalty_ms", driver->penalty_ms, "seat", driver->seat, "x_m",
                     tenths_if(moving, driver->x_m_q16 / 65536.0), "z_m",
                     tenths_if(moving, driver->z_m_q16 / 65536.0), "speed_m_s",
                     tenths_if(moving, driver->speed_m_s_q16 / 65536.0), "heading_deg",
                     tenths_if(moving, driver->yaw * 360.0 / 65536));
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

static uint32_t interest_of(const league_view_room *room)
{
    return room->people + (room->people && strcmp(room->session, "race") == 0 ? 100 : 0);
}

/* The room that was asked for or, if none was, the one most worth watching. */
static json_t *timed_room(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    const char *wanted = visit->filter.room;
    const league_view_room *found = NULL;
    for (size_t i = 0; live && i < live->view->room_count; i++) {
        const league_view_room *room = &live->view->rooms[i];
        if (wanted ? name_equal(room->label, wanted)
                   : !found || interest_of(room) > interest_of(found))
            found = room;
    }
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
    return room;
}

void api_live(web_visit *visit)
{
    visit_send_json(visit, visit->filter.room ? timed_room(visit) : live_rooms(visit));
}

static json_t *shown_room(web_visit *visit)
{
    json_t *room = timed_room(visit), *timing = json_object_get(room, "timing"), *row;
    if (!room)
        return NULL;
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
    visit_send_page(visit, "live",
                    json_pack("{ss sb so so? so?}", "title", "Live timing", "in_live", true,
                              "rooms", rooms, "shown", room, "outline", outline));
}
