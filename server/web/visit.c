#include "server/web/visit.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "server/web/games.h"
#include "server/web/template.h"

enum { STEPS_BETWEEN_CLOCKS = 20000, WHY_BYTES = 1024 };

void visit_fail(web_visit *visit, unsigned status, const char *format, ...)
{
    if (visit->complaint[0])
        return;
    va_list values;
    va_start(values, format);
    text_format_printable(visit->complaint, sizeof visit->complaint, format, values);
    va_end(values);
    if (visit->response)
        visit->response->status = status;
}

static void fail_to_read(web_visit *visit, const char *cause)
{
    web_site *site = visit->site;
    if (strncmp(cause, site->last_logged, sizeof site->last_logged - 1) != 0)
        site->setup.log(site->setup.context, cause);
    snprintf(site->last_logged, sizeof site->last_logged, "%.255s", cause);
    visit_fail(visit, STATUS_UNAVAILABLE, "The database cannot be read just now.");
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / 1000000;
}

static int is_overdue(void *site)
{
    return now_ms() > ((web_site *)site)->query_deadline_ms;
}

void visit_fail_store(web_visit *visit)
{
    if (is_overdue(visit->site))
        visit_fail(visit, STATUS_UNAVAILABLE, "That took too long to look up. Ask for less.");
    else
        fail_to_read(visit, store_why(visit->site->db));
}

store *visit_store(web_visit *visit)
{
    web_site *site = visit->site;
    if (visit->complaint[0])
        return NULL;
    if (!site->db) {
        char why[WHY_BYTES];
        site->db = store_open(site->setup.state_dir, STORE_READ, why, sizeof why);
        if (!site->db) {
            fail_to_read(visit, why);
            return NULL;
        }
        sqlite3_progress_handler(store_sqlite(site->db), STEPS_BETWEEN_CLOCKS, is_overdue, site);
        sqlite3_busy_timeout(store_sqlite(site->db), SITE_QUERY_LIMIT_MS);
    }
    if (!site->query_deadline_ms)
        site->query_deadline_ms = now_ms() + SITE_QUERY_LIMIT_MS;
    return site->db;
}

const site_live *visit_live(web_visit *visit)
{
    const site_live *live = visit->site->setup.live(visit->site->setup.context);
    if (!live)
        visit_fail(visit, STATUS_UNAVAILABLE, "The server is stopping.");
    return live;
}

json_t *visit_rows(web_visit *visit, listing_kind kind, listing_filter filter)
{
    store *db = visit_store(visit);
    filter.public_only = !visit->sees_all;
    json_t *rows = db ? listing_rows(db, kind, &filter) : NULL;
    if (db && !rows)
        visit_fail_store(visit);
    return rows;
}

json_t *visit_row(web_visit *visit, listing_kind kind, listing_filter filter)
{
    filter.limit = 1;
    json_t *rows = visit_rows(visit, kind, filter);
    json_t *row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return row;
}

void visit_each(web_visit *visit, listing_kind kind, listing_filter filter, listing_visitor *take,
                void *context)
{
    store *db = visit_store(visit);
    filter.public_only = !visit->sees_all;
    if (db && !listing_visit(db, kind, &filter, NULL, take, context))
        visit_fail_store(visit);
}

bool visit_has(web_visit *visit, listing_kind kind, listing_filter filter)
{
    json_t *row = visit_row(visit, kind, filter);
    json_decref(row);
    return row != NULL;
}

void visit_check_names(web_visit *visit)
{
    char why[sizeof visit->complaint];
    store *db = visit_store(visit);
    if (db && !listing_names_exist(db, &visit->filter, why, sizeof why))
        visit_fail(visit, STATUS_MISSING, "%c%s.", toupper(why[0]), why + 1);
}

bool visit_has_more(web_visit *visit, listing_kind kind, listing_filter filter, size_t row_count)
{
    filter.offset += filter.limit;
    return (int64_t)row_count >= filter.limit && visit_has(visit, kind, filter);
}

web_visit visit_aside(const web_visit *visit)
{
    return (web_visit){visit->site, visit->request, .sees_all = visit->sees_all};
}

void visit_send_json(web_visit *visit, json_t *data)
{
    visit->response->type = TYPE_JSON;
    json_dumpf(data, visit->out, JSON_COMPACT | JSON_REAL_PRECISION(10));
    fputc('\n', visit->out);
    json_decref(data);
}

/* Every link is relative, so that the site works under any path of a proxy. */
static json_t *way_to_root(const char *path)
{
    char root[SITE_MAX_TEXT_BYTES] = "./";
    size_t bytes = strlen(root);
    for (; *path && bytes + 4 < sizeof root; path++)
        if (path[1] == '/')
            bytes += (size_t)sprintf(root + bytes, "../");
    return json_string(root);
}

void visit_send_page(web_visit *visit, const char *template_name, json_t *data)
{
    const site_live *live = visit_live(visit);
    uint32_t people = 0;
    for (size_t i = 0; live && i < live->view->room_count; i++)
        people += live->view->rooms[i].people;
    json_object_update_missing_new(data, json_pack("{ss so ss si}", "server",
                                                   live ? live->view->server : "Chicane", "root",
                                                   way_to_root(visit->request->path), "version",
                                                   visit->site->assets_version, "people", people));
    if (visit->site->setup.is_in_fleet)
        json_object_set_new(data, "in_fleet", json_true());
    json_object_update_missing_new(data, games_describe(visit, live));
    visit->response->type = "text/html; charset=utf-8";
    template_write(visit->out, template_name, data);
    json_decref(data);
}
