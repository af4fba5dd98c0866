/* The pages about races, and about the rounds that hold them. */
#include "server/web/handlers.h"
#include "server/web/lap_chart.h"
#include "server/web/outline.h"
#include "server/web/results.h"
#include "server/web/tables.h"

enum { RACE_ROWS = 50 };

void page_races(web_visit *visit)
{
    json_t *page = json_pack("{ss sb}", "title", "Results", "in_races", true);
    visit->filter.limit = RACE_ROWS;
    json_t *races = table_add_page(visit, page, LISTING_RACES, visit->filter);
    table_mark_where(races, "state", "provisional");
    json_object_set(page, "races", races);
    visit_send_page(visit, "races", page);
}

static void send_with_map(web_visit *visit, const char *template_name, json_t *page)
{
    json_object_set_new(page, "outline", outline_of_course(visit, row_text(page, "course")));
    json_object_set(page, "title", json_object_get(page, "track"));
    json_object_set_new(page, "in_races", json_true());
    results_add_qualifying(visit, page, row_number(page, "round_id"));
    visit_send_page(visit, template_name, page);
}

void page_race(web_visit *visit)
{
    json_t *page = results_of_race(visit, visit->id);
    if (!page)
        return;
    results_add_incidents(visit, page);
    results_add_stints(visit, page);
    json_object_set_new(page, "lap_chart", lap_chart_of(visit, page));
    send_with_map(visit, "race", page);
}

void page_round(web_visit *visit)
{
    listing_filter one = {.round_id = visit->id};
    json_t *page = visit->id ? visit_row(visit, LISTING_ROUNDS, one) : NULL;
    if (!page) {
        visit_fail(visit, STATUS_MISSING, "There is no such round.");
        return;
    }
    one.limit = RACE_ROWS;
    json_t *all = table_reversed(visit_rows(visit, LISTING_RACES, one)), *held = json_array(),
           *race;
    size_t index;
    json_array_foreach(all, index, race) if (!row_says(race, "state", "abandoned"))
    {
        results_add(visit, race);
        json_array_append(held, race);
    }
    json_decref(all);
    table_set(page, "held", held);
    send_with_map(visit, "round", page);
}
