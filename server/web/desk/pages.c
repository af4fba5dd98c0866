/* What the desk shows. Unlike the public pages, these include private rooms. */
#include "server/core/records.h"
#include "server/web/desk/desk.h"
#include "server/web/handlers.h"
#include "server/web/results.h"
#include "server/web/tables.h"

enum { SHOWN_RACES = 20, LATEST_LOG_LINES = 8 };

static json_t *listed_by_daemon(web_visit *visit, json_t *words)
{
    json_t *reply = desk_ask(visit, words), *rows = json_incref(json_object_get(reply, "data"));
    if (!rows)
        visit_fail(visit, STATUS_UNAVAILABLE, "The server did not answer: %s.",
                   row_text(reply, "message"));
    json_decref(reply);
    return rows;
}

static json_t *waiting_sign_ups(web_visit *visit)
{
    json_t *all = visit_rows(visit, LISTING_SIGN_UPS, (listing_filter){.limit = SITE_PAGE_ROWS});
    json_t *waiting = table_where(all, "state", "pending");
    json_decref(all);
    return waiting;
}

/* The night must go on while the database cannot be read, so this fails quietly. */
static json_t *start_page(const web_visit *visit, const char *tab)
{
    web_visit aside = visit_aside(visit);
    json_t *page = json_pack("{ss sb}", "title", "Desk", tab, true);
    table_set(page, "waiting", waiting_sign_ups(&aside));
    json_object_set_new(
        page, "open_protests_count",
        json_integer(table_count(&aside, LISTING_OPEN_PROTESTS, (listing_filter){0})));
    return page;
}

/* The one that was asked for while it is open, or else the fullest. */
static json_t *choose_room(json_t *rooms, const char *wanted)
{
    json_t *fullest = NULL, *room;
    size_t index;
    json_array_foreach(rooms, index, room)
    {
        if (wanted && name_equal(row_text(room, "room"), wanted))
            return room;
        if (!fullest || row_number(room, "drivers") > row_number(fullest, "drivers"))
            fullest = room;
    }
    return fullest;
}

static void add_room(web_visit *visit, json_t *page, json_t *room)
{
    const char *label = row_text(room, "room");
    /* A room's plain name would mean all its copies. */
    json_t *copy = json_sprintf(strchr(label, '#') ? "%s" : "%s#1", label);
    json_t *present = listed_by_daemon(visit, json_pack("[sO]", "drivers", copy)), *driver;
    bool is_empty = row_says(room, "phase", "empty");
    size_t index;
    json_array_foreach(present, index, driver)
        json_object_set_new(driver, "running", json_boolean(row_says(driver, "status", "running")));
    json_object_update_new(page,
                           json_pack("{sO so? so sb sb ss ss}", "shown", room, "present", present,
                                     "copy", copy, "is_empty", is_empty, "by_laps",
                                     row_number(room, "laps") && row_says(room, "phase", "running"),
                                     "page", "night", "about", label));
    json_object_set_new(room, "chosen", json_true());
}

void desk_night(web_visit *visit)
{
    json_t *page = start_page(visit, "in_night");
    json_t *rooms = listed_by_daemon(visit, json_pack("[s]", "rooms"));
    json_t *room = choose_room(rooms, visit->filter.room);
    if (room)
        add_room(visit, page, room);
    table_set(page, "rooms", rooms);
    web_visit aside = visit_aside(visit);
    table_set(page, "log",
              visit_rows(&aside, LISTING_LOG, (listing_filter){.limit = LATEST_LOG_LINES}));
    desk_send_page(visit, "desk/night", page);
}

void desk_entries(web_visit *visit)
{
    json_t *page = start_page(visit, "in_entries");
    json_t *all =
        visit_rows(visit, LISTING_CHAMPIONSHIPS, (listing_filter){.limit = SITE_PAGE_ROWS});
    const char *name = visit->filter.championship
                           ? visit->filter.championship
                           : row_text(json_array_get(all, 0), "championship");
    table_mark_chosen(all, "championship", name);
    if (name) {
        listing_filter own = {.championship = name, .limit = SITE_MAX_ROWS};
        json_t *entries = visit_rows(visit, LISTING_ENTRIES, own);
        table_mark_where(entries, "state", "reserve");
        table_set(page, "entries", entries);
        table_set(page, "standings", visit_rows(visit, LISTING_STANDINGS, own));
        table_set(page, "teams", visit_rows(visit, LISTING_TEAMS, own));
    }
    json_object_update_new(page, json_pack("{ss ss?}", "page", "entries", "about", name));
    table_set(page, "all", all);
    desk_send_page(visit, "desk/entries", page);
}

void desk_stewards(web_visit *visit)
{
    json_t *page = start_page(visit, "in_stewards");
    json_object_set_new(
        page, "open_protests",
        visit_rows(visit, LISTING_OPEN_PROTESTS, (listing_filter){.limit = SITE_PAGE_ROWS}));
    visit->filter.limit = SHOWN_RACES;
    table_add_page(visit, page, LISTING_RACES, visit->filter);
    desk_send_page(visit, "desk/stewards", page);
}

static void add_incident(web_visit *visit, json_t *page)
{
    json_t *incident =
        table_find(json_object_get(page, "incidents"), "incident_id", visit->incident);
    if (!incident) {
        visit_fail(visit, STATUS_MISSING, "There is no such incident.");
        return;
    }
    json_t *all = visit_rows(visit, LISTING_PROTESTS,
                             (listing_filter){.race_id = row_number(page, "race_id")});
    json_t *protests = table_with(all, "incident_id", visit->incident);
    json_decref(all);
    json_t *suspects = json_array();
    for (const char *const *key = (const char *const[]){"driver", "other", NULL}; *key; key++)
        if (row_text(incident, *key) && !row_says(incident, "at_fault", row_text(incident, *key)))
            json_array_append_new(suspects, json_pack("{ss}", "suspect", row_text(incident, *key)));
    json_object_set_new(incident, "chosen", json_true());
    json_object_update_new(page, json_pack("{sO so so ss sI}", "judged", incident, "protests",
                                           protests, "suspects", suspects, "page", "incident",
                                           "about", (json_int_t)visit->incident));
}

void desk_race(web_visit *visit)
{
    int64_t race_id = visit->incident ? visit->incident / record_incident_id(1, 0) : visit->id;
    json_t *page = results_of_race(visit, race_id);
    if (!page)
        return;
    results_add_incidents(visit, page);
    json_object_update_new(page, start_page(visit, "in_stewards"));
    json_object_update_new(page,
                           json_pack("{ss sI}", "page", "race", "about", (json_int_t)race_id));
    if (visit->incident)
        add_incident(visit, page);
    desk_send_page(visit, "desk/race", page);
}

void desk_log(web_visit *visit)
{
    json_t *page = start_page(visit, "in_log");
    json_object_set_new(page, "page", json_string("log"));
    table_set(page, "bans",
              visit_rows(visit, LISTING_BANS, (listing_filter){.limit = SITE_MAX_ROWS}));
    json_object_set(page, "log", table_add_page(visit, page, LISTING_LOG, visit->filter));
    desk_send_page(visit, "desk/log", page);
}

/* Serves /play and /files again under /desk. The game's links are relative, so from here it fetches
 * a replay with the admin's cookie, and can show a private room's. Only this copy of the game may
 * be put in a frame. */
void desk_replay(web_visit *visit)
{
    const site_request *whole = visit->request;
    site_request within = *whole;
    within.path += strlen("/desk");
    visit->request = &within;
    if (strcmp(within.path, "/play") == 0)
        page_play(visit);
    else if (strncmp(within.path, "/play/", strlen("/play/")) == 0)
        play_file(visit);
    else
        file_download(visit);
    visit->request = whole;
}
