#include "server/web/results.h"

#include <stdlib.h>

#include "server/web/tables.h"

enum { RUN_IN_MS = 10000 };

static void describe_finish(json_t *row)
{
    int64_t gained = row_number(row, "grid") - row_number(row, "position");
    json_object_set_new(row, gained > 0 ? "gained" : "lost", json_integer(llabs(gained)));
    json_object_set_new(row, "finished", json_boolean(row_says(row, "status", "finished")));
    int64_t run_in_ms = row_number(row, "total_ms") - row_number(row, "penalty_ms") - RUN_IN_MS;
    json_object_set_new(row, "run_in_ms", json_integer(run_in_ms > 0 ? run_in_ms : 0));
    json_object_set_new(row, "won", json_boolean(row_number(row, "position") == 1));
}

/* Notes who scored for pole position, since those points are included in the race's. */
static void mark_pole(web_visit *visit, listing_filter race, json_t *rows)
{
    json_t *scores = visit_rows(visit, LISTING_SCORES, race), *score, *row;
    size_t score_index, index;
    json_array_foreach(scores, score_index, score)
    {
        json_array_foreach(rows, index, row)
        {
            if (row_number(score, "pole") && row_says(row, "driver", row_text(score, "driver")))
                json_object_set_new(row, "pole", json_true());
        }
    }
    json_decref(scores);
}

void results_add(web_visit *visit, json_t *race)
{
    listing_filter one = {.race_id = row_number(race, "race_id")};
    json_t *rows = visit_rows(visit, LISTING_RESULTS, one), *row;
    size_t index;
    json_array_foreach(rows, index, row) describe_finish(row);
    table_mark_cars(rows);
    if (row_text(race, "championship"))
        mark_pole(visit, one, rows);
    table_set(race, "rows", rows);
    one.limit = SITE_MAX_ROWS;
    table_set(race, "decisions", table_reversed(visit_rows(visit, LISTING_DECISIONS, one)));
    table_mark_row(race, "state", "provisional");
}

json_t *results_of_race(web_visit *visit, int64_t race_id)
{
    json_t *race =
        race_id ? visit_row(visit, LISTING_RACES, (listing_filter){.race_id = race_id}) : NULL;
    if (race)
        results_add(visit, race);
    else
        visit_fail(visit, STATUS_MISSING, "There is no such race.");
    return race;
}

void results_add_incidents(web_visit *visit, json_t *race)
{
    listing_filter one = {.race_id = row_number(race, "race_id"), .limit = SITE_MAX_ROWS};
    json_t *incidents = visit_rows(visit, LISTING_INCIDENTS, one), *incident;
    table_mark_where(incidents, "review", "overturned");
    size_t index;
    json_array_foreach(incidents, index, incident)
        json_object_set_new(incident, "at_s", json_integer(row_number(incident, "at_ms") / 1000));
    table_set(race, "incidents", incidents);
}

static void add_stint(json_t *stints, json_int_t first_lap, json_int_t last_lap, const char *tyres,
                      json_t *stop)
{
    json_array_append_new(stints, json_pack("{sI sI sb ss? sO*}", "first_lap", first_lap,
                                            "last_lap", last_lap, "is_one_lap",
                                            last_lap <= first_lap, "fitted", tyres, "stop", stop));
}

static json_t *stints_of(const json_t *result, json_t *stops)
{
    json_t *stints = json_array(), *stop;
    const char *tyres = NULL;
    json_int_t first_lap = 1;
    size_t index;
    json_array_foreach(stops, index, stop)
    {
        if (row_number(stop, "grid") != row_number(result, "grid"))
            continue;
        json_int_t lap = row_number(stop, "race_lap");
        add_stint(stints, first_lap, lap, row_text(stop, "old_tyres"), stop);
        first_lap = lap + 1;
        tyres = row_text(stop, "tyres");
    }
    json_int_t laps = row_number(result, "laps");
    if (first_lap > 1 && first_lap <= laps)
        add_stint(stints, first_lap, laps, tyres, NULL);
    return stints;
}

void results_add_stints(web_visit *visit, json_t *race)
{
    json_t *stops = visit_rows(visit, LISTING_PIT_STOPS,
                               (listing_filter){.race_id = row_number(race, "race_id")});
    json_t *stoppers = json_array(), *row;
    size_t index;
    json_array_foreach(json_object_get(race, "rows"), index, row)
    {
        table_set(row, "stints", stints_of(row, stops));
        if (row_number(row, "stints_count"))
            json_array_append(stoppers, row);
    }
    json_decref(stops);
    table_set(race, "stoppers", stoppers);
}

void results_add_qualifying(web_visit *visit, json_t *page, int64_t round_id)
{
    json_t *sessions = json_array(), *rows = NULL, *row;
    json_t *all =
        round_id ? visit_rows(visit, LISTING_QUALIFYING, (listing_filter){.round_id = round_id})
                 : NULL;
    table_mark_cars(all);
    size_t index;
    json_array_foreach(all, index, row)
    {
        if (!rows || row_number(row, "slot") != row_number(json_array_get(rows, 0), "slot"))
            json_array_append_new(sessions, json_pack("{so}", "rows", rows = json_array()));
        json_array_append(rows, row);
        int64_t lap_ms = row_number(row, "best_lap_ms");
        int64_t pole_ms = row_number(json_array_get(rows, 0), "best_lap_ms");
        json_object_set_new(row, "gap_ms", json_integer(lap_ms ? lap_ms - pole_ms : 0));
    }
    json_decref(all);
    table_set(page, "qualifying", sessions);
}
