/* The pages about races and championships. */
#include <stdlib.h>

#include "server/web/handlers.h"
#include "server/web/outline.h"
#include "server/web/tables.h"

enum { RACE_ROWS = 50, SHOWN_ROUNDS = 24, SHOWN_CHAMPIONSHIPS = 30, RUN_IN_MS = 10000 };

void page_races(web_visit *visit)
{
    json_t *page = json_pack("{ss sb}", "title", "Results", "in_races", true);
    visit->filter.limit = RACE_ROWS;
    json_object_set(page, "races", table_add_page(visit, page, LISTING_RACES, visit->filter));
    visit_send_page(visit, "races", page);
}

static void describe_finish(json_t *row)
{
    int64_t gained = row_number(row, "grid") - row_number(row, "position");
    json_object_set_new(row, gained > 0 ? "gained" : "lost", json_integer(llabs(gained)));
    json_object_set_new(row, "finished", json_boolean(row_says(row, "status", "finished")));
    int64_t run_in_ms = row_number(row, "total_ms") - row_number(row, "penalty_ms") - RUN_IN_MS;
    json_object_set_new(row, "run_in_ms", json_integer(run_in_ms > 0 ? run_in_ms : 0));
    json_object_set_new(row, "won", json_boolean(row_number(row, "position") == 1));
}

void page_race(web_visit *visit)
{
    listing_filter one = {.race_id = visit->id};
    json_t *page = visit->id ? visit_row(visit, LISTING_RACES, one) : NULL, *row;
    if (!page) {
        visit_fail(visit, STATUS_MISSING, "There is no such race.");
        return;
    }
    json_t *rows = visit_rows(visit, LISTING_RESULTS, one);
    size_t index;
    json_array_foreach(rows, index, row) describe_finish(row);
    json_object_set_new(page, "rows", rows);
    json_object_set_new(page, "outline", outline_of_course(visit, row_text(page, "course")));
    json_object_set(page, "title", json_object_get(page, "track"));
    json_object_set_new(page, "in_races", json_true());
    visit_send_page(visit, "race", page);
}

typedef struct {
    json_t *rounds, *by_driver;
    int64_t first_round;
} score_sheet;

static bool enter_score(void *context, json_t *score)
{
    score_sheet *sheet = context;
    int64_t column = row_number(score, "round") - sheet->first_round;
    if (column < 0)
        return true;
    json_t *scores = json_object_get(sheet->by_driver, row_text(score, "driver"));
    /* A round of several races shows their sum, with the last one's place. */
    const json_t *earlier = json_array_get(scores, (size_t)column);
    json_object_set_new(score, "points",
                        json_integer(row_number(score, "points") + row_number(earlier, "points")));
    if (json_is_true(json_object_get(earlier, "fastest_lap")))
        json_object_set_new(score, "fastest_lap", json_true());
    json_array_set(sheet->rounds, (size_t)column, score);
    json_array_set(scores, (size_t)column, score);
    return true;
}

static json_t *blank_rounds(int64_t first, int64_t last)
{
    json_t *rounds = json_array();
    for (int64_t round = first; round <= last; round++)
        json_array_append_new(rounds, json_pack("{sI sn}", "round", (json_int_t)round, "race_id"));
    return rounds;
}

/* Gives each row its "scores" in the latest rounds, and returns those rounds. */
static json_t *add_scores(web_visit *visit, const json_t *championship, json_t *rows)
{
    int64_t last = row_number(championship, "rounds");
    int64_t first = last > SHOWN_ROUNDS ? last - SHOWN_ROUNDS + 1 : 1;
    score_sheet sheet = {blank_rounds(first, last), json_object(), first};
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row)
    {
        json_t *scores = json_copy(sheet.rounds);
        json_object_set(sheet.by_driver, row_text(row, "driver"), scores);
        json_object_set_new(row, "scores", scores);
    }
    listing_filter all = {.championship = row_text(championship, "championship"),
                          .public_only = true};
    store *db = visit_store(visit);
    if (db && !listing_visit(db, LISTING_SCORES, &all, NULL, enter_score, &sheet))
        visit_fail_store(visit);
    json_decref(sheet.by_driver);
    return sheet.rounds;
}

void page_standings(web_visit *visit)
{
    const char *wanted = visit->filter.championship;
    json_t *shown =
        visit_row(visit, LISTING_CHAMPIONSHIPS, (listing_filter){.championship = wanted});
    if (wanted && !shown)
        visit_fail(visit, STATUS_MISSING, "There is no championship called \"%s\".", wanted);
    json_t *all =
        visit_rows(visit, LISTING_CHAMPIONSHIPS, (listing_filter){.limit = SHOWN_CHAMPIONSHIPS});
    if (shown) {
        visit->filter.championship = row_text(shown, "championship");
        table_mark_chosen(all, "championship", visit->filter.championship);
        json_t *rows = table_add_page(visit, shown, LISTING_STANDINGS, visit->filter);
        json_object_set_new(shown, "columns", add_scores(visit, shown, rows));
        json_object_set(shown, "final", json_object_get(json_array_get(rows, 0), "final"));
    }
    visit_send_page(visit, "standings",
                    json_pack("{ss sb sb so? so?}", "title", "Standings", "in_standings", true,
                              "has_others", json_array_size(all) > 1, "all", all, "shown", shown));
}
