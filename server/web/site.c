/* Routes a request, and words its failure. */
#include "server/web/site.h"

#include <sodium.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/web/assets.h"
#include "server/web/desk/desk.h"
#include "server/web/handlers.h"

#define PAGED "limit offset "
#define RACE_FILTERS "race track driver room championship round_id " PAGED
#define SECURITY_POLICY                                                                            \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "  \
    "'none'"

typedef struct {
    const char *path; /* One that ends in a star matches all that starts so. */
    web_handler *handle;
    const char *arguments;
    listing_kind kind;
} route;

static void send_asset(web_visit *visit)
{
    const web_asset *asset = asset_named(visit->request->path + 1);
    if (!asset) {
        visit_fail(visit, STATUS_MISSING, "There is no such file.");
        return;
    }
    visit->response->type = media_type_of(asset->name);
    /* Pages ask for it by the version of the assets. */
    visit->response->never_changes = visit->request->argument_count > 0;
    fputs(asset->text, visit->out);
}

static const route routes[] = {
    {"/", page_home, "", 0},
    {"/board", page_board, "track event board driver offset ", 0},
    {"/drivers", page_drivers, "search offset ", 0},
    {"/driver", page_driver, "name offset ", 0},
    {"/races", page_races, "track driver room championship offset ", 0},
    {"/race", page_race, "id ", 0},
    {"/standings", page_standings, "championship offset ", 0},
    {"/round", page_round, "id ", 0},
    {"/teams", page_teams, "championship offset ", 0},
    {"/team", page_team, "name championship ", 0},
    {"/entries", page_entries, "championship offset ", 0},
    {"/calendar", page_calendar, "championship room ", 0},
    {"/calendar.ics", feed_calendar, "championship room ", 0},
    {"/ratings", page_ratings, "offset ", 0},
    {"/live", page_live, "room ", 0},
    {"/servers", page_servers, "", 0},
    {"/timing", page_timing, "room name ", 0},
    {"/tower", page_tower, "room limit ", 0},
    {"/lap", page_lap, "id vs board ", 0},
    {"/play", page_play, "", 0},
    {"/play/*", play_file, "", 0},
    {"/download", page_download, "", 0},
    {"/download/chicane-setup.exe", download_installer, "", 0},
    {"/assets/*", send_asset, "", 0},
    {"/files/*", file_download, "", 0},
    {"/maps/*", file_map, "", 0},
    {"/metrics", api_metrics, "", 0},
    {"/api/status", api_status, "", 0},
    {"/api/live", api_live, "room ", 0},
    {"/api/fleet", api_fleet, "", 0},
    {"/api/ping", api_ping, "", 0},
    {"/api/compare", api_compare, "lap vs ", 0},
    {"/api/leaderboard", api_listing, "track event board driver car " PAGED, LISTING_LEADERBOARD},
    {"/api/boards", api_listing, "track event board " PAGED, LISTING_BOARDS},
    {"/api/tracks", api_listing, "track " PAGED, LISTING_TRACKS},
    {"/api/drivers", api_listing, "driver search " PAGED, LISTING_DRIVERS},
    {"/api/laps", api_listing, "lap track event driver room race before " PAGED, LISTING_LAPS},
    {"/api/races", api_listing, RACE_FILTERS, LISTING_RACES},
    {"/api/results", api_listing, RACE_FILTERS, LISTING_RESULTS},
    {"/api/pit_stops", api_listing, RACE_FILTERS, LISTING_PIT_STOPS},
    {"/api/incidents", api_listing, RACE_FILTERS, LISTING_INCIDENTS},
    {"/api/ratings", api_listing, "driver " PAGED, LISTING_RATINGS},
    {"/api/championships", api_listing, "championship " PAGED, LISTING_CHAMPIONSHIPS},
    {"/api/standings", api_listing, "championship driver " PAGED, LISTING_STANDINGS},
    {"/api/scores", api_listing, "championship driver team round_id race " PAGED, LISTING_SCORES},
    {"/api/teams", api_listing, "championship team " PAGED, LISTING_TEAMS},
    {"/api/entries", api_listing, "championship driver team " PAGED, LISTING_ENTRIES},
    {"/api/calendar", api_listing, "championship room " PAGED, LISTING_CALENDAR},
    {"/api/rounds", api_listing, "championship room round_id " PAGED, LISTING_ROUNDS},
    {"/api/qualifying", api_listing, "championship room round_id driver " PAGED,
     LISTING_QUALIFYING},
    {"/api/decisions", api_listing, "championship race round_id lap driver team " PAGED,
     LISTING_DECISIONS},
};

static void send_to_desk(web_visit *visit)
{
    visit_redirect(visit, "../desk");
}

/* All but those of logging in need a login. */
static const route desk_pages[] = {
    {"/desk", desk_night, "room refresh ", 0},
    {"/desk/", send_to_desk, "", 0},
    {"/desk/login", desk_login_page, "code ", 0},
    {"/desk/entries", desk_entries, "championship ", 0},
    {"/desk/stewards", desk_stewards, "offset ", 0},
    {"/desk/race", desk_race, "id incident ", 0},
    {"/desk/log", desk_log, "offset ", 0},
    {"/desk/play", desk_replay, "", 0},
    {"/desk/play/*", desk_replay, "", 0},
    {"/desk/files/*", desk_replay, "", 0},
};
static const route desk_forms[] = {
    {"/desk/login", desk_log_in, "", 0},
    {"/desk/logout", desk_log_out, "", 0},
    {"/desk/run", desk_run, "", 0},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool site_is_public_api(const char *path)
{
    return starts_with(path, "/api/") && strcmp(path, "/api/status") != 0;
}

bool site_is_desk(const char *path)
{
    return strcmp(path, "/desk") == 0 || starts_with(path, "/desk/");
}

static const route *route_among(const route *table, size_t count, const char *path)
{
    for (const route *each = table; each < table + count; each++) {
        size_t fixed = strcspn(each->path, "*");
        if (strncmp(path, each->path, fixed) == 0 && (each->path[fixed] || !path[fixed]))
            return each;
    }
    return NULL;
}

#define ROUTE_AMONG(table, path) route_among(table, sizeof(table) / sizeof *(table), path)

static const route *route_for(web_visit *visit)
{
    const char *path = visit->request->path;
    const route *form = ROUTE_AMONG(desk_forms, path), *page = ROUTE_AMONG(desk_pages, path);
    if (!site_is_desk(path))
        page = ROUTE_AMONG(routes, path);
    else if (!desk_admit(visit, strcmp(path, "/desk/login") != 0))
        return NULL;
    const route *found = visit->request->form ? form : page;
    if (!found && (form || page))
        visit_fail(visit, STATUS_WRONG_METHOD,
                   form ? "This takes only a form." : "This takes no form.");
    return found;
}

static void send_complaint(web_visit *visit)
{
    site_response *response = visit->response;
    unsigned status = response->status;
    site_response_free(response);
    *response = (site_response){.status = status, .security_policy = SECURITY_POLICY};
    rewind(visit->out);
    const char *path = visit->request->path;
    if (starts_with(path, "/api/") || starts_with(path, "/files/"))
        visit_send_json(visit, json_pack("{ss}", "error", visit->complaint));
    else
        visit_send_page(visit, "error",
                        json_pack("{ss ss si}", "title",
                                  status == STATUS_MISSING     ? "Not found"
                                  : status == STATUS_FORBIDDEN ? "Admins only"
                                                               : "Red flag",
                                  "complaint", visit->complaint, "status", response->status));
}

bool site_respond(web_site *site, const site_request *request, site_response *response)
{
    *response = (site_response){.status = STATUS_OK, .security_policy = SECURITY_POLICY};
    char *body = NULL;
    size_t body_bytes = 0;
    web_visit visit = {site, request, response, .out = open_memstream(&body, &body_bytes)};
    if (!visit.out)
        return false;
    __fsetlocking(visit.out, FSETLOCKING_BYCALLER);
    site->query_deadline_ms = 0;

    const route *found = route_for(&visit);
    /* Pages ignore unknown parameters, since other sites add their own to links. The API refuses
     * them, to show a typo. */
    if (!found) {
        visit_fail(&visit, STATUS_MISSING, "There is nothing at this address.");
    } else if (visit_read_arguments(&visit, found->arguments, starts_with(found->path, "/api/"))) {
        visit.kind = found->kind;
        found->handle(&visit);
    }
    if (visit.complaint[0])
        send_complaint(&visit);
    json_decref(visit.form);
    response->is_secret = site_is_desk(request->path) && !response->file.is_open;
    response->allows_other_origins = site_is_public_api(request->path);

    bool whole = !ferror(visit.out);
    if (fclose(visit.out) != 0 || !whole) {
        response->body = body;
        site_response_free(response);
        return false;
    }
    response->body = body;
    response->body_bytes = body_bytes;
    return true;
}

void site_response_free(site_response *response)
{
    free(response->body);
    free(response->next);
    free(response->location);
    if (response->file.is_open)
        close(response->file.fd);
    *response = (site_response){0};
}

web_site *site_create(const site_setup *setup)
{
    web_site *site = calloc(1, sizeof *site);
    if (!site)
        return NULL;
    site->setup = *setup;
    site->outlines = json_object();
    site->errands = json_object();
    assets_version(site->assets_version, sizeof site->assets_version);
    return site;
}

void site_destroy(web_site *site)
{
    if (!site)
        return;
    store_close(site->db);
    json_decref(site->outlines);
    json_decref(site->errands);
    sodium_memzero(site, sizeof *site);
    free(site);
}
