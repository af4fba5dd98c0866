/* The front page and the leaderboards. */
#include "common/car/kinds.h"
#include "server/core/base/json_values.h"
#include "server/web/handlers.h"
#include "server/web/live.h"
#include "server/web/outline.h"
#include "server/web/servers.h"
#include "server/web/tables.h"

enum { HOME_ROWS = 10, HOME_ROOMS = 9, HOME_RACES = 5, HOME_EVENTS = 6, NAMESAKES = 20 };

/* People's laps come first. The autopilot's laps are ranked apart, under their own heading. Best
 * sectors and the lap to compare with are found within each group. */
static void mark_groups(web_visit *visit, const json_t *board, json_t *rows)
{
    json_t *groups[2] = {json_array(), json_array()}, *row;
    size_t index;
    json_array_foreach(rows, index, row)
        json_array_append(groups[row_number(row, "autopilot") != 0], row);
    json_object_set_new(json_array_get(groups[1], 0), "first_autopilot", json_true());
    listing_filter own = {.board_id = row_number(board, "board_id")};
    json_t *best =
        json_array_size(groups[1]) ? visit_row(visit, LISTING_BEST_AUTOPILOT, own) : NULL;
    json_array_foreach(groups[1], index, row)
        json_object_set(row, "record_lap_id", json_object_get(best, "lap_id"));
    json_decref(best);
    for (int group = 0; group < 2; group++) {
        table_mark_least(groups[group], "sector1_ms", "best1");
        table_mark_least(groups[group], "sector2_ms", "best2");
        table_mark_least(groups[group], "sector3_ms", "best3");
        json_decref(groups[group]);
    }
}

static void add_outline(web_visit *visit, json_t *board)
{
    json_object_set_new(board, "outline", outline_of_course(visit, row_text(board, "course")));
    json_object_set(board, "record_lap_id", json_object_get(board, "lap_id"));
}

/* Marks whether the board's event is still to come, open or over. UTC texts sort in order of time,
 * so strcmp compares them. */
static void mark_term(web_visit *visit, json_t *board)
{
    const site_live *live = visit_live(visit);
    json_t *now = utc_or_null(live ? live->unix_s : 0);
    const char *now_utc = json_string_value(now);
    const char *opens = row_text(board, "opens_at"), *closes = row_text(board, "closes_at");
    json_object_update_new(
        board, json_pack("{sb sb}", "is_coming", now_utc && opens && strcmp(now_utc, opens) < 0,
                         "is_closed", now_utc && closes && strcmp(now_utc, closes) >= 0));
    json_decref(now);
}

static json_t *recent_events(web_visit *visit)
{
    json_t *named = visit_rows(visit, LISTING_EVENTS, (listing_filter){.limit = HOME_EVENTS});
    json_t *events = json_array(), *event;
    size_t index;
    json_array_foreach(named, index, event)
    {
        json_t *board = visit_row(visit, LISTING_BOARDS,
                                  (listing_filter){.board_id = row_number(event, "board_id")});
        mark_term(visit, board);
        json_array_append_new(events, board);
    }
    json_decref(named);
    return events;
}

/* A server with many rooms folds most of them away. */
static void add_welcome(web_visit *visit, json_t *page)
{
    json_t *rooms = live_rooms(visit), *first = json_array();
    while (json_array_size(first) < HOME_ROOMS && json_array_size(rooms) > 0) {
        json_array_append(first, json_array_get(rooms, 0));
        json_array_remove(rooms, 0);
    }
    json_object_set_new(page, "rooms", first);
    json_object_set_new(page, "more_room_count", json_integer((json_int_t)json_array_size(rooms)));
    json_object_set_new(page, "more_rooms", rooms);
    servers_add_busy_rooms(visit, page);
    const site_live *live = visit_live(visit);
    json_object_set_new(page, "motd", json_string(live ? live->motd : ""));
}

/* The car's current board on each track that has one. Every track has one for the Revs car. */
static void add_track_boards(web_visit *visit, car_kind kind, json_t *boards)
{
    const char *car = car_specs[kind].name;
    json_t *track, *tracks = visit_rows(visit, LISTING_TRACKS,
                                        (listing_filter){.car = car, .limit = SITE_MAX_ROWS});
    size_t index;
    json_array_foreach(tracks, index, track)
    {
        json_object_set_new(track, "car", json_string(car));
        json_array_append(boards, track);
    }
    json_decref(tracks);
}

void page_home(web_visit *visit)
{
    json_t *boards = json_array(), *driven = json_array(), *undriven = json_array(), *board;
    for (car_kind kind = 0; kind < CAR_KINDS; kind++)
        add_track_boards(visit, kind, boards);
    json_t *timed_tracks = json_object();
    size_t index;
    json_array_foreach(boards, index, board)
    {
        if (!row_number(board, "drivers"))
            continue;
        listing_filter top = {.board_id = row_number(board, "board_id"), .limit = HOME_ROWS};
        json_t *rows = visit_rows(visit, LISTING_LEADERBOARD, top);
        add_outline(visit, board);
        mark_groups(visit, board, rows);
        json_object_set_new(board, "rows", rows);
        json_object_set_new(board, "is_revs",
                            json_boolean(row_says(board, "car", car_specs[CAR_REVS].name)));
        json_array_append(driven, board);
        json_object_set_new(timed_tracks, row_text(board, "track"), json_true());
    }
    table_mark_cars(driven);
    json_array_foreach(boards, index, board)
    {
        if (!row_says(board, "car", car_specs[CAR_REVS].name) ||
            json_object_get(timed_tracks, row_text(board, "track")))
            continue;
        add_outline(visit, board);
        json_array_append(undriven, board);
    }
    json_decref(timed_tracks);
    json_decref(boards);
    json_t *events = recent_events(visit);
    json_t *races = visit_rows(visit, LISTING_RACES, (listing_filter){.limit = HOME_RACES});
    table_mark_where(races, "state", "provisional");
    json_t *page = json_pack("{sb so so so so? sb sb sb}", "in_boards", true, "driven", driven,
                             "undriven", undriven, "events", events, "races", races, "has_undriven",
                             json_array_size(undriven) > 0, "has_events",
                             json_array_size(events) > 0, "has_races", json_array_size(races) > 0);
    add_welcome(visit, page);
    visit_send_page(visit, "home", page);
}

static json_t *find_board(web_visit *visit)
{
    const listing_filter *asked = &visit->filter;
    listing_filter named = {
        .track = asked->track, .event = asked->event, .board_id = asked->board_id};
    json_t *board = NULL;
    if (named.event || named.board_id)
        board = visit_row(visit, LISTING_BOARDS, named);
    else if (named.track)
        board = visit_row(visit, LISTING_TRACKS, named);
    if (!board)
        visit_fail(visit, STATUS_MISSING, "There is no such leaderboard.");
    return board;
}

/* The row of the driver of that name or, failing that, of the only one whose name is like it. */
static json_t *find_driver(web_visit *visit, json_t *page, int64_t board_id)
{
    const char *sought = visit->filter.driver;
    listing_filter own = {.board_id = board_id, .driver = sought};
    json_t *row = visit_row(visit, LISTING_LEADERBOARD, own);
    json_object_set_new(page, "sought", json_string(sought));
    if (row)
        return row;
    json_t *alike =
        visit_rows(visit, LISTING_DRIVERS,
                   (listing_filter){.board_id = board_id, .search = sought, .limit = NAMESAKES});
    bool is_known = visit_has(visit, LISTING_DRIVERS, (listing_filter){.driver = sought});
    if (!is_known && json_array_size(alike) == 1) {
        own.driver = row_text(json_array_get(alike, 0), "driver");
        row = visit_row(visit, LISTING_LEADERBOARD, own);
    }
    json_object_update_new(page, json_pack("{sb sb}", "not_found", !row, "is_known", is_known));
    table_set(page, "alike", alike);
    return row;
}

/* Finding a driver turns to the page that has them. */
static int64_t offset_to_show(web_visit *visit, json_t *page, int64_t board_id)
{
    const listing_filter *asked = &visit->filter;
    if (!asked->driver)
        return asked->offset;
    json_t *row = find_driver(visit, page, board_id);
    int64_t offset = row ? (row_number(row, "rank") - 1) / asked->limit * asked->limit : 0;
    json_object_set(page, "found", json_object_get(row, "driver"));
    json_decref(row);
    for (size_t i = 0; i < visit->request->argument_count; i++)
        if (name_equal(visit->request->arguments[i].name, "offset"))
            return asked->offset;
    return offset;
}

void page_board(web_visit *visit)
{
    json_t *page = find_board(visit), *other;
    if (!page)
        return;
    int64_t board_id = row_number(page, "board_id");
    add_outline(visit, page);
    json_object_set_new(page, "open_room", live_room_for_board(visit, page));
    listing_filter shown = {.board_id = board_id,
                            .offset = offset_to_show(visit, page, board_id),
                            .limit = visit->filter.limit};
    json_t *rows = table_add_page(visit, page, LISTING_LEADERBOARD, shown);
    mark_groups(visit, page, rows);
    mark_term(visit, page);
    table_mark_chosen(rows, "driver", row_text(page, "found"));

    json_t *boards = visit_rows(visit, LISTING_BOARDS,
                                (listing_filter){.track = row_text(page, "track"), .limit = 30});
    size_t index;
    table_mark_cars(boards);
    json_array_foreach(boards, index, other) json_object_set_new(
        other, "chosen", json_boolean(row_number(other, "board_id") == board_id));
    json_object_set(page, "car_tag",
                    json_object_get(table_find(boards, "board_id", board_id), "car_tag"));
    json_object_update_new(
        page, json_pack("{sO sb sb so?}", "title", json_object_get(page, "track"), "in_boards",
                        true, "has_boards", json_array_size(boards) > 1, "boards", boards));
    visit_send_page(visit, "board", page);
}
