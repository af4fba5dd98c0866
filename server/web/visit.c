#include "server/web/visit.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "server/web/formats.h"
#include "server/web/games.h"
#include "server/web/template.h"

enum { STEPS_BETWEEN_CLOCKS = 20000, MAX_DIGITS = 15, WHY_BYTES = 1024 };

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

typedef struct {
    const char *name, **text;
    int64_t *number, least, most;
} argument_form;

/* A phone's keyboard puts a space after a word, and no name begins or ends with one. */
static const char *trim(char trimmed[SITE_MAX_TEXT_BYTES + 1], const char *text)
{
    text += strspn(text, " ");
    size_t bytes = strnlen(text, SITE_MAX_TEXT_BYTES);
    while (bytes > 0 && text[bytes - 1] == ' ')
        bytes--;
    *(char *)mempcpy(trimmed, text, bytes) = '\0';
    return trimmed;
}

static void read_value(web_visit *visit, const argument_form *form, size_t argument)
{
    const char *value = visit->request->arguments[argument].value;
    if (form->text) {
        if (strlen(value) > SITE_MAX_TEXT_BYTES || !text_is_utf8(value))
            visit_fail(visit, STATUS_BAD, "\"%s\" must be at most %d bytes of UTF-8.", form->name,
                       SITE_MAX_TEXT_BYTES);
        *form->text = trim(visit->trimmed[argument], value);
        return;
    }
    size_t digits = strspn(value, "0123456789");
    *form->number = digits > MAX_DIGITS || value[digits] ? -1 : strtoll(value, NULL, 10);
    if (form->most && (*form->number < form->least || *form->number > form->most))
        visit_fail(visit, STATUS_BAD, "\"%s\" must be a whole number from %lld to %lld.",
                   form->name, (long long)form->least, (long long)form->most);
    else if (*form->number < form->least)
        visit_fail(visit, STATUS_BAD, "\"%s\" must be a whole number from %lld up.", form->name,
                   (long long)form->least);
}

static bool is_accepted(const char *accepted, const char *name)
{
    for (const char *end; (end = strchr(accepted, ' ')); accepted = end + 1)
        if (strlen(name) == (size_t)(end - accepted) && !strncmp(name, accepted, strlen(name)))
            return true;
    return false;
}

bool visit_read_arguments(web_visit *visit, const char *accepted, bool strict)
{
    const site_request *request = visit->request;
    listing_filter *filter = &visit->filter;
    *filter = (listing_filter){.limit = SITE_PAGE_ROWS, .public_only = true};
    const argument_form forms[] = {
        {"track", .text = &filter->track},
        {"event", .text = &filter->event},
        {"car", .text = &filter->car},
        {"team", .text = &filter->team},
        {"round_id", .number = &filter->round_id, .least = 1},
        {"driver", .text = &filter->driver},
        {"room", .text = &filter->room},
        {"championship", .text = &filter->championship},
        {"name", .text = &visit->name},
        {"search", .text = &filter->search},
        {"code", .text = &visit->code},
        {"refresh", .number = &visit->refresh},
        {"incident", .number = &visit->incident, .least = 1},
        {"board", .number = &filter->board_id, .least = 1},
        {"race", .number = &filter->race_id, .least = 1},
        {"lap", .number = &filter->lap_id, .least = 1},
        {"before", .number = &filter->before_lap_id, .least = 1},
        {"id", .number = &visit->id, .least = 1},
        {"vs", .number = &visit->versus, .least = 1},
        {"offset", .number = &filter->offset},
        {"limit", .number = &filter->limit, .least = 1, .most = SITE_MAX_ROWS},
    };
    if (request->malformed)
        visit_fail(visit, STATUS_BAD, "A query has at most %d parameters, and no NUL.",
                   SITE_MAX_ARGUMENTS);
    for (size_t i = 0; i < request->argument_count; i++) {
        const char *name = request->arguments[i].name, *value = request->arguments[i].value;
        if (!is_accepted(accepted, name)) {
            if (strict && name[0])
                visit_fail(visit, STATUS_BAD, "Unknown parameter \"%.40s\". This call takes: %.*s.",
                           text_is_utf8(name) ? name : "?",
                           accepted[0] ? (int)strlen(accepted) - 1 : 4,
                           accepted[0] ? accepted : "none");
            continue;
        }
        /* A form sends its empty fields too. */
        for (size_t form = 0; value[0] && form < sizeof forms / sizeof *forms; form++)
            if (strcmp(name, forms[form].name) == 0)
                read_value(visit, &forms[form], i);
    }
    return !visit->complaint[0];
}

static void write_argument(FILE *out, const site_request *request, size_t i)
{
    format_url(out, request->arguments[i].name);
    fputc('=', out);
    format_url(out, request->arguments[i].value);
}

char *visit_query_at(const web_visit *visit, const char *name, int64_t place)
{
    char *query = NULL;
    size_t query_bytes;
    FILE *out = open_memstream(&query, &query_bytes);
    if (!out)
        return NULL;
    fputc('?', out);
    for (size_t i = 0; i < visit->request->argument_count; i++) {
        const char *given = visit->request->arguments[i].name;
        if (strcmp(given, "offset") == 0 || strcmp(given, name) == 0)
            continue;
        write_argument(out, visit->request, i);
        fputc('&', out);
    }
    fprintf(out, "%s=%lld", name, (long long)place);
    fclose(out);
    return query;
}

static void send_elsewhere(web_visit *visit, unsigned status, const char *path,
                           const site_request *query)
{
    size_t bytes;
    FILE *out = open_memstream(&visit->response->location, &bytes);
    if (!out) {
        visit_fail(visit, STATUS_UNAVAILABLE, "The server is out of memory.");
        return;
    }
    fputs(path, out);
    for (size_t i = 0; i < query->argument_count; i++) {
        fputc(i ? '&' : '?', out);
        write_argument(out, query, i);
    }
    fclose(out);
    visit->response->status = status;
    visit->response->type = "text/plain";
}

void visit_redirect(web_visit *visit, const char *path)
{
    send_elsewhere(visit, STATUS_MOVED, path, visit->request);
}

void visit_see_other(web_visit *visit, const char *path, const char *name, const char *value)
{
    site_request query = {.arguments = {{name, value}}, .argument_count = name && value};
    send_elsewhere(visit, STATUS_SEE_OTHER, path, &query);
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
