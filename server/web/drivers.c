/* The pages about drivers. */
#include "server/web/handlers.h"
#include "server/web/tables.h"

enum { DRIVER_LAPS = 25, DRIVER_RACES = 10, RECENT_BOARDS = 30 };

void page_drivers(web_visit *visit)
{
    json_t *page = json_pack("{ss sb ss?}", "title", "Drivers", "in_drivers", true, "sought",
                             visit->filter.search);
    table_add_page(visit, page, LISTING_DRIVERS, visit->filter);
    visit_send_page(visit, "drivers", page);
}

void page_ratings(web_visit *visit)
{
    json_t *page = json_pack("{ss sb}", "title", "Ratings", "in_drivers", true), *row;
    json_t *rows = table_add_page(visit, page, LISTING_RATINGS, visit->filter);
    size_t index;
    json_array_foreach(rows, index, row)
        json_object_set_new(row, "rank", json_integer(visit->filter.offset + (int64_t)index + 1));
    visit_send_page(visit, "ratings", page);
}

/* On each track's board, and then on those of events and of other cars. */
static json_t *best_laps(web_visit *visit, const char *driver)
{
    json_t *bests = visit_rows(visit, LISTING_LEADERBOARD, (listing_filter){.driver = driver});
    json_t *boards = visit_rows(visit, LISTING_OTHER_BOARDS,
                                (listing_filter){.driver = driver, .limit = RECENT_BOARDS});
    json_t *board, *row;
    size_t index, place;
    json_array_foreach(boards, index, board)
    {
        listing_filter own = {.board_id = row_number(board, "board_id"), .driver = driver};
        json_t *rows = visit_rows(visit, LISTING_LEADERBOARD, own);
        json_array_foreach(rows, place, row) json_object_update_missing(row, board);
        json_array_extend(bests, rows);
        json_decref(rows);
    }
    json_decref(boards);
    table_mark_cars(bests);
    return bests;
}

void page_driver(web_visit *visit)
{
    listing_filter own = {.driver = visit->name ? visit->name : ""};
    json_t *page = visit_row(visit, LISTING_DRIVERS, own);
    if (!page) {
        /* Whoever has a name like it is better than a bare error. */
        visit->response->status = STATUS_MISSING;
        visit->filter.search = own.driver;
        page_drivers(visit);
        return;
    }
    json_object_set(page, "title", json_object_get(page, "driver"));
    json_object_set_new(page, "in_drivers", json_true());
    json_object_set_new(page, "bests", best_laps(visit, own.driver));
    json_object_set_new(page, "rating", visit_row(visit, LISTING_RATINGS, own));
    own.limit = DRIVER_RACES;
    json_object_set_new(page, "results", visit_rows(visit, LISTING_RESULTS, own));
    own.limit = DRIVER_LAPS;
    own.offset = visit->filter.offset;
    json_t *laps = table_add_page(visit, page, LISTING_LAPS, own);
    table_explain_laps(laps);
    table_mark_cars(laps);
    visit_send_page(visit, "driver", page);
}
