/* The pages about a championship: its standings, teams and entry list. */
#include <sys/param.h>

#include "server/web/handlers.h"
#include "server/web/tables.h"

enum { SHOWN_ROUNDS = 24, SHOWN_CHAMPIONSHIPS = 30, SHOWN_DECISIONS = 20, LINE_KEY_SIZE = 128 };

/* Sets the visit's championship, by default the newest, and returns the page for it. */
static json_t *open_season(web_visit *visit, const char *title, const char *path)
{
    const char *wanted = visit->filter.championship;
    json_t *shown =
        visit_row(visit, LISTING_CHAMPIONSHIPS, (listing_filter){.championship = wanted});
    if (wanted && !shown)
        visit_fail(visit, STATUS_MISSING, "There is no championship called \"%s\".", wanted);
    const char *name = visit->filter.championship = row_text(shown, "championship");
    json_t *all =
        visit_rows(visit, LISTING_CHAMPIONSHIPS, (listing_filter){.limit = SHOWN_CHAMPIONSHIPS});
    table_mark_chosen(all, "championship", name);
    if (shown) {
        listing_filter own = {.championship = name};
        json_object_set_new(shown, "with_teams",
                            json_boolean(visit_has(visit, LISTING_TEAMS, own)));
        json_object_set_new(
            shown, "with_entries",
            json_boolean(row_number(shown, "sign_ups") || visit_has(visit, LISTING_ENTRIES, own)));
    }
    json_t *page =
        json_pack("{ss ss sb sb so? so?}", "title", title, "path", path, "in_standings", true,
                  "has_others", json_array_size(all) > 1, "all", all, "shown", shown);
    table_mark_row(page, "path", path);
    return page;
}

/* The latest rounds that count, in order. */
static json_t *latest_rounds(web_visit *visit)
{
    listing_filter latest = {.championship = visit->filter.championship, .limit = SHOWN_ROUNDS};
    return table_reversed(visit_rows(visit, LISTING_HELD_ROUNDS, latest));
}

typedef struct {
    json_t *by_driver; /* Each shown driver's scores. */
    int64_t first_round;
} score_sheet;

/* A driver has a line in each class that they have raced in. */
static const char *line_key(const json_t *row, char key[LINE_KEY_SIZE])
{
    const char *class = row_text(row, "class");
    snprintf(key, LINE_KEY_SIZE, "%s/%s", class ? class : "", row_text(row, "driver"));
    return key;
}

/* A round of several races shows their sum, with the last one's place. */
static bool enter_score(void *context, json_t *score)
{
    score_sheet *sheet = context;
    char key[LINE_KEY_SIZE];
    json_t *scores = json_object_get(sheet->by_driver, line_key(score, key));
    size_t column = (size_t)(row_number(score, "round") - sheet->first_round);
    const json_t *earlier = json_array_get(scores, column);
    json_object_set_new(score, "points",
                        json_integer(row_number(score, "points") + row_number(earlier, "points")));
    if (row_number(earlier, "fastest_lap"))
        json_object_set_new(score, "fastest_lap", json_integer(1));
    json_array_set(scores, column, score);
    return true;
}

/* A missed round is a score of nothing, so it is dropped before any other. */
static void mark_dropped_absences(json_t *scores, int64_t drops)
{
    for (size_t column = json_array_size(scores); drops > 0 && column-- > 0;)
        if (!row_number(json_array_get(scores, column), "race_id")) {
            json_array_set_new(scores, column, json_pack("{sn sb}", "race_id", "dropped", true));
            drops--;
        }
}

/* Gives each row its "scores" in the latest rounds, and returns those rounds. */
static json_t *add_scores(web_visit *visit, const json_t *championship, json_t *rows)
{
    json_t *rounds = latest_rounds(visit), *row;
    score_sheet sheet = {json_object(), row_number(json_array_get(rounds, 0), "round")};
    size_t index;
    json_array_foreach(rows, index, row)
    {
        json_t *scores = json_copy(rounds);
        char key[LINE_KEY_SIZE];
        json_object_set(sheet.by_driver, line_key(row, key), scores);
        json_object_set_new(row, "scores", scores);
    }
    listing_filter latest = {.championship = visit->filter.championship, .limit = SHOWN_ROUNDS};
    visit_each(visit, LISTING_LATEST_SCORES, latest, enter_score, &sheet);
    int64_t drops =
        MIN(row_number(championship, "dropped_scores"), row_number(championship, "rounds") - 1);
    json_array_foreach(rows, index, row)
        mark_dropped_absences(json_object_get(row, "scores"), drops);
    json_decref(sheet.by_driver);
    return rounds;
}

static void mark_provisional(json_t *page, const json_t *standings)
{
    const json_t *first = json_array_get(standings, 0);
    json_object_set_new(page, "provisional", json_boolean(first && !row_number(first, "final")));
}

void page_standings(web_visit *visit)
{
    json_t *page = open_season(visit, "Standings", "standings");
    json_t *shown = json_object_get(page, "shown");
    if (shown && !json_is_null(shown)) {
        json_t *rows = table_add_page(visit, shown, LISTING_STANDINGS, visit->filter);
        table_mark_classes(rows);
        json_object_set_new(shown, "columns", add_scores(visit, shown, rows));
        mark_provisional(shown, rows);
        listing_filter latest = {.championship = visit->filter.championship,
                                 .limit = SHOWN_DECISIONS};
        table_set(shown, "decisions", visit_rows(visit, LISTING_DECISIONS, latest));
    }
    visit_send_page(visit, "standings", page);
}

static void send_season_list(web_visit *visit, const char *title, const char *path,
                             listing_kind kind)
{
    json_t *page = open_season(visit, title, path);
    json_t *rows =
        visit->filter.championship ? table_add_page(visit, page, kind, visit->filter) : NULL;
    table_mark_where(rows, "state", "reserve");
    table_mark_classes(rows);
    if (kind == LISTING_TEAMS)
        mark_provisional(page, rows);
    if (rows && kind == LISTING_ENTRIES)
        json_object_set_new(
            page, "host",
            visit_row(visit, LISTING_HOSTS,
                      (listing_filter){.championship = visit->filter.championship}));
    visit_send_page(visit, path, page);
}

void page_teams(web_visit *visit)
{
    send_season_list(visit, "Teams", "teams", LISTING_TEAMS);
}

void page_entries(web_visit *visit)
{
    send_season_list(visit, "Entry list", "entries", LISTING_ENTRIES);
}

void page_team(web_visit *visit)
{
    listing_filter own = {.championship = visit->filter.championship,
                          .team = visit->name ? visit->name : ""};
    json_t *page = visit_row(visit, LISTING_TEAMS, own), *round;
    if (!page) {
        visit_fail(visit, STATUS_MISSING, "No team here is called \"%s\".", own.team);
        return;
    }
    own.championship = visit->filter.championship = row_text(page, "championship");
    table_set(page, "classes", visit_rows(visit, LISTING_TEAMS, own));
    own.limit = SHOWN_ROUNDS;
    json_t *rounds = table_reversed(latest_rounds(visit));
    json_t *scores = visit_rows(visit, LISTING_LATEST_SCORES, own);
    table_mark_where(scores, "status", "finished");
    size_t index;
    json_array_foreach(rounds, index, round)
        table_set(round, "scores", table_with(scores, "round", row_number(round, "round")));
    json_decref(scores);
    table_set(page, "rounds", rounds);
    own.limit = SHOWN_DECISIONS;
    table_set(page, "decisions", visit_rows(visit, LISTING_DECISIONS, own));
    json_object_set(page, "title", json_object_get(page, "team"));
    json_object_set_new(page, "in_standings", json_true());
    visit_send_page(visit, "team", page);
}
