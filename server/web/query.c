/* Reads the query of a request, and writes queries for links and redirects. */
#include <stdlib.h>

#include "server/web/formats.h"
#include "server/web/visit.h"

enum { MAX_DIGITS = 15 };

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
