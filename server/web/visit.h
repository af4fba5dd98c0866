/* One request while it is being answered, and what every handler needs. */
#ifndef SERVER_WEB_VISIT_H
#define SERVER_WEB_VISIT_H

#include <stdio.h>
#include <string.h>

#include "server/core/base/json_values.h"
#include "server/store/read/listing.h"
#include "server/web/site.h"

#define TYPE_JSON "application/json"

enum {
    STATUS_OK = 200,
    STATUS_MOVED = 301,
    STATUS_SEE_OTHER = 303,
    STATUS_UNCHANGED = 304,
    STATUS_BAD = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_MISSING = 404,
    STATUS_WRONG_METHOD = 405,
    STATUS_UNAVAILABLE = 503
};

struct web_site {
    site_setup setup;
    store *db;
    uint64_t query_deadline_ms;
    char last_logged[RECORD_TEXT_SIZE];
    char assets_version[17];
    json_t *outlines; /* By course. */
    json_t *errands;  /* Each login's latest command, by its form token. */
    uint64_t form_serial;
};

typedef struct {
    web_site *site;
    const site_request *request;
    site_response *response; /* NULL in an aside. */
    FILE *out;
    listing_kind kind;     /* Of a listing's route. */
    listing_filter filter; /* From the arguments; always public_only. */
    const char *name, *code;
    int64_t id, versus, incident, refresh;
    char trimmed[SITE_MAX_ARGUMENTS][SITE_MAX_TEXT_BYTES + 1]; /* The texts point in here. */
    bool sees_all; /* Private rooms too. Only at the desk, with a login. */
    desk_login admin;
    json_t *form; /* Of a POST. */
    char
        complaint[2 * SITE_MAX_TEXT_BYTES]; /* Once set, it is sent in place of what was written. */
} web_visit;

typedef void web_handler(web_visit *visit);

/* The first complaint stands, so a handler may go on with the NULLs that a failure left it. */
__attribute__((format(printf, 3, 4))) void visit_fail(web_visit *visit, unsigned status,
                                                      const char *format, ...);
void visit_fail_store(web_visit *visit);

/* `accepted` lists the names, each followed by a space. Others are refused if `strict`. */
bool visit_read_arguments(web_visit *visit, const char *accepted, bool strict);
/* This request's query with another "offset" or "before", from its "?". Yours to free(). */
char *visit_query_at(const web_visit *visit, const char *name, int64_t place);
/* Sends the visitor to `path`, with the same query. */
void visit_redirect(web_visit *visit, const char *path);
/* After a form: to `path`, with one argument unless either part of it is NULL. */
void visit_see_other(web_visit *visit, const char *path, const char *name, const char *value);
/* A copy whose failures do not fail the page, for reading what the page can do without. */
web_visit visit_aside(const web_visit *visit);

/* These return NULL after a failure. */
store *visit_store(web_visit *visit);
const site_live *visit_live(web_visit *visit);
json_t *visit_rows(web_visit *visit, listing_kind kind, listing_filter filter);
/* NULL also if there is no such row. */
json_t *visit_row(web_visit *visit, listing_kind kind, listing_filter filter);
void visit_each(web_visit *visit, listing_kind kind, listing_filter filter, listing_visitor *take,
                void *context);
bool visit_has(web_visit *visit, listing_kind kind, listing_filter filter);
/* For when a listing is empty: fails if the arguments name something that is not here. */
void visit_check_names(web_visit *visit);
/* Whether a page that gave `row_count` rows has another after it. */
bool visit_has_more(web_visit *visit, listing_kind kind, listing_filter filter, size_t row_count);

/* Both take over `data`. */
void visit_send_json(web_visit *visit, json_t *data);
void visit_send_page(web_visit *visit, const char *template_name, json_t *data);

#endif
