/* The listings as JSON, and the daemon's figures as JSON and for Prometheus. */
#include <inttypes.h>

#include "server/web/handlers.h"

/* A leaderboard's limit applies to each board, so many tracks could make a page of any size. */
enum { MAX_LISTING_BYTES = 4 << 20 };

typedef struct {
    web_visit *visit;
    size_t count;
    int64_t last_lap_id;
    bool looks_ahead, has_more; /* Whether one row too many was asked for, and came. */
} row_writer;

static bool write_row(void *context, const char *row)
{
    row_writer *rows = context;
    FILE *out = rows->visit->out;
    rows->has_more = rows->looks_ahead && (int64_t)rows->count == rows->visit->filter.limit;
    if (rows->has_more)
        return false;
    fputs(rows->count++ ? ",\n" : "\n", out);
    fputs(row, out);
    if (rows->visit->kind == LISTING_LAPS && (int64_t)rows->count == rows->visit->filter.limit) {
        json_t *last = json_loads(row, 0, NULL);
        rows->last_lap_id = row_number(last, "lap_id");
        json_decref(last);
    }
    if (ftell(out) <= MAX_LISTING_BYTES)
        return true;
    visit_fail(rows->visit, STATUS_BAD, "That is over 4 MB. Name a track, or lower the limit.");
    return false;
}

static bool limit_counts_rows(listing_kind kind)
{
    return kind != LISTING_LEADERBOARD && kind != LISTING_RESULTS && kind != LISTING_QUALIFYING;
}

void api_listing(web_visit *visit)
{
    store *db = visit_store(visit);
    if (!db)
        return;
    const listing_filter *filter = &visit->filter;
    row_writer rows = {.visit = visit, .looks_ahead = limit_counts_rows(visit->kind)};
    listing_filter asked = *filter;
    asked.limit += rows.looks_ahead;
    visit->response->type = TYPE_JSON;
    fputc('[', visit->out);
    if (!listing_visit_text(db, visit->kind, &asked, write_row, &rows))
        visit_fail_store(visit);
    fputs("]\n", visit->out);
    if (!rows.count)
        visit_check_names(visit);
    if (rows.looks_ahead ? !rows.has_more
                         : !visit_has_more(visit, visit->kind, *filter, rows.count))
        return;
    /* Laps arrive all the time, and would push an offset back onto rows already seen. */
    visit->response->next = visit->kind == LISTING_LAPS
                                ? visit_query_at(visit, "before", rows.last_lap_id)
                                : visit_query_at(visit, "offset", filter->offset + filter->limit);
}

void api_status(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    if (!live)
        return;
    json_t *status = json_pack("{ss ss}", "server", live->view->server, "version", PACKAGE_VERSION);
    figures_to_json(&live->figures, status);
    visit_send_json(visit, status);
}

void api_metrics(web_visit *visit)
{
    const site_live *live = visit_live(visit);
    if (!live)
        return;
    visit->response->type = "text/plain; version=0.0.4; charset=utf-8";
    fputs("# HELP chicane_build_info The version that is running\n"
          "# TYPE chicane_build_info gauge\n"
          "chicane_build_info{version=\"" PACKAGE_VERSION "\"} 1\n",
          visit->out);
    for (size_t i = 0; i < live->figures.count; i++) {
        const daemon_figure *figure = &live->figures.items[i];
        bool counts = figure->kind == FIGURE_COUNTER;
        char name[128];
        snprintf(name, sizeof name, "chicane_%s%s", figure->name, counts ? "_total" : "");
        fprintf(visit->out, "# HELP %s %s\n# TYPE %s %s\n%s %" PRIu64 "\n", name, figure->help,
                name, counts ? "counter" : "gauge", name, figure->value);
    }
}
