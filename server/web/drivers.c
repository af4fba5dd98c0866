/* The pages about drivers. */
#include "server/web/handlers.h"
#include "server/web/tables.h"

enum { DRIVER_LAPS = 25, DRIVER_RACES = 10 };

void page_drivers(web_visit *visit)
{
    json_t *page = json_pack("{ss sb}", "title", "Drivers", "in_drivers", true);
    table_add_page(visit, page, LISTING_DRIVERS, visit->filter);
    visit_send_page(visit, "drivers", page);
}

void page_driver(web_visit *visit)
{
    listing_filter own = {.driver = visit->name ? visit->name : ""};
    json_t *page = visit_row(visit, LISTING_DRIVERS, own);
    if (!page) {
        visit_fail(visit, STATUS_MISSING, "No driver here is called \"%s\".", own.driver);
        return;
    }
    json_object_set(page, "title", json_object_get(page, "driver"));
    json_object_set_new(page, "in_drivers", json_true());
    json_object_set_new(page, "bests", visit_rows(visit, LISTING_LEADERBOARD, own));
    own.limit = DRIVER_RACES;
    json_object_set_new(page, "results", visit_rows(visit, LISTING_RESULTS, own));
    own.limit = DRIVER_LAPS;
    own.offset = visit->filter.offset;
    table_add_page(visit, page, LISTING_LAPS, own);
    visit_send_page(visit, "driver", page);
}
