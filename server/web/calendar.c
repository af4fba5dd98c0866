/* The rounds by date, as a page and as a feed for calendar programs. */
#include <sodium.h>

#include "server/core/base/json_values.h"
#include "server/web/handlers.h"
#include "server/web/icalendar.h"
#include "server/web/outline.h"
#include "server/web/tables.h"

enum { SHOWN_PAST_ROUNDS = 100 };

static json_t *calendar_rows(web_visit *visit)
{
    listing_filter asked = {.championship = visit->filter.championship, .room = visit->filter.room};
    json_t *rows = visit_rows(visit, LISTING_CALENDAR, asked);
    if (!json_array_size(rows))
        visit_check_names(visit);
    return rows;
}

void page_calendar(web_visit *visit)
{
    json_t *rows = calendar_rows(visit), *coming = json_array(), *past = json_array(), *row;
    json_t *next = NULL;
    table_mark_where(rows, "state", "upcoming");
    size_t index;
    json_array_foreach(rows, index, row)
    {
        bool is_past = row_says(row, "state", "raced") || row_says(row, "state", "missed");
        bool has_begun = row_says(row, "state", "raced") || row_says(row, "state", "running");
        json_object_set_new(row, "has_begun", json_boolean(has_begun));
        json_array_append(is_past ? past : coming, row);
        if (!next && !is_past && row_text(row, "starts_at"))
            next = row;
    }
    while (json_array_size(past) > SHOWN_PAST_ROUNDS)
        json_array_remove(past, 0);
    if (next)
        json_object_set_new(next, "outline", outline_of_course(visit, row_text(next, "course")));
    json_t *page =
        json_pack("{ss sb sO? ss? ss?}", "title", "Calendar", "in_calendar", true, "soonest", next,
                  "of_championship", visit->filter.championship, "of_room", visit->filter.room);
    table_set(page, "coming", coming);
    table_set(page, "past", table_reversed(past));
    json_decref(rows);
    visit_send_page(visit, "calendar", page);
}

/* Takes over `text`. */
static void write_made(FILE *out, const char *name, json_t *text)
{
    icalendar_text(out, name, text ? json_string_value(text) : "");
    json_decref(text);
}

/* The UID stays when a round is moved, so a subscriber's copy moves with it. */
static void write_event(web_visit *visit, const site_live *live, const json_t *round,
                        const char *now_utc)
{
    FILE *out = visit->out;
    const char *series = row_text(round, "championship"), *name = row_text(round, "name");
    const char *room = row_text(round, "room"), *track = row_text(round, "track");
    char server_id[17];
    sodium_bin2hex(server_id, sizeof server_id, visit->site->setup.signer.public_key, 8);
    icalendar_text(out, "BEGIN", "VEVENT");
    write_made(out, "UID", json_sprintf("%s@%s.chicane", row_text(round, "uid"), server_id));
    icalendar_time(out, "DTSTAMP", now_utc);
    icalendar_time(out, "DTSTART", row_text(round, "starts_at"));
    icalendar_text(out, "DURATION", "PT1H");
    write_made(out, "SUMMARY", json_sprintf("%s: %s", series ? series : room, name ? name : track));
    icalendar_text(out, "LOCATION", track);
    write_made(out, "DESCRIPTION",
               json_sprintf("In the room %s on %s%s%s", room, live->view->server,
                            live->site_url[0] ? "\n" : "", live->site_url));
    icalendar_text(out, "STATUS", row_says(round, "state", "missed") ? "CANCELLED" : "CONFIRMED");
    icalendar_text(out, "END", "VEVENT");
}

void feed_calendar(web_visit *visit)
{
    json_t *rows = calendar_rows(visit), *row;
    const site_live *live = visit_live(visit);
    if (live) {
        json_t *now = utc_or_null(live->unix_s);
        visit->response->type = "text/calendar; charset=utf-8";
        fputs("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Chicane//Calendar//EN\r\n"
              "REFRESH-INTERVAL;VALUE=DURATION:PT1H\r\n",
              visit->out);
        icalendar_text(visit->out, "X-WR-CALNAME", live->view->server);
        /* A calendar must have a component, even before it has a round. */
        fputs("BEGIN:VTIMEZONE\r\nTZID:UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n"
              "TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n",
              visit->out);
        size_t index;
        json_array_foreach(rows, index, row) if (row_text(row, "starts_at"))
            write_event(visit, live, row, json_string_value(now));
        fputs("END:VCALENDAR\r\n", visit->out);
        json_decref(now);
    }
    json_decref(rows);
}
