#include "server/push/discord.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>

#include "common/race/time_text.h"
#include "server/core/base/json_values.h"
#include "server/core/base/memory.h"

enum {
    CONTENT_CHARACTERS = 2000,
    ROW_BYTES = 160, /* Of a result, at most, with the line that counts the rest. */
    LINK_BYTES = 64, /* After the site's URL. */
    SUPPRESS_EMBEDS = 1 << 2,
};

/* A backslash makes any punctuation plain, so no text can be Markdown, a link or a mention. */
static void write_value(FILE *out, const char *key, const json_t *value)
{
    if (json_is_string(value)) {
        for (const char *at = json_string_value(value); *at; at++)
            fprintf(out, ispunct((unsigned char)*at) ? "\\%c" : "%c", *at);
    } else if (strstr(key, "_ms")) {
        char time[TIME_TEXT_SIZE];
        time_text((uint32_t)json_integer_value(value), TIME_SHORTEST, time);
        fputs(time, out);
    } else {
        fprintf(out, "%lld", (long long)json_integer_value(value));
    }
}

/* Writes a phrase with each {key} filled in, or nothing if the data lacks one of them. */
static void say(FILE *out, const json_t *data, const char *phrase)
{
    char key[32];
    for (const char *at = phrase; (at = strchr(at, '{')); at++)
        if (sscanf(at, "{%31[^}]", key) != 1 || !json_object_get(data, key) ||
            json_is_null(json_object_get(data, key)))
            return;
    for (const char *at = phrase; *at; at++) {
        if (sscanf(at, "{%31[^}]", key) == 1) {
            write_value(out, key, json_object_get(data, key));
            at += strlen(key) + 1;
        } else {
            fputc(*at, out);
        }
    }
}

static void write_session(FILE *out, const json_t *data)
{
    say(out, data, "**{room}**: {session} at {track} is starting");
    say(out, data, " ({championship})");
}

static void write_lap(FILE *out, const json_t *data)
{
    say(out, data, "**{driver}** lapped {track} in **{lap_ms}** in {room}");
    say(out, data, ", for {event}");
    if (!row_says(data, "car", "revs"))
        say(out, data, " ({car})");
    if (!row_number(data, "valid"))
        fputs(" (invalid)", out);
    if (row_number(data, "autopilot"))
        fputs(" (autopilot)", out);
}

static void write_record(FILE *out, const json_t *data)
{
    fputs("New record: ", out);
    write_lap(out, data);
}

static void write_incident(FILE *out, const json_t *data)
{
    say(out, data, "Race {race_id} in {room}, lap {race_lap}: {kind}, **{driver}**");
    say(out, data, " and **{other}**");
    fputs(". Verdict:", out);
    say(out, data, " {at_fault}");
    say(out, data, " {reason}");
}

static void write_penalty(FILE *out, const json_t *data)
{
    say(out, data,
        row_says(data, "action", "disqualify")  ? "**{driver}** is disqualified"
        : row_says(data, "action", "reinstate") ? "**{driver}** is reinstated"
        : row_says(data, "action", "void")      ? "Lap {lap_id} by **{driver}** is void"
        : row_says(data, "action", "unvoid")    ? "Lap {lap_id} by **{driver}** stands again"
                                                : "Penalty for **{driver}**");
    say(out, data, " in race {race_id}");
    say(out, data, " in {room}");
    say(out, data, ": {what}");
    say(out, data, " ({reason})");
}

static void write_place(FILE *out, const json_t *row)
{
    say(out, row, "\n**{position}** {driver}");
    json_int_t laps_down = row_number(row, "laps_down");
    if (!row_says(row, "status", "finished"))
        say(out, row, " · {status}");
    else if (laps_down)
        say(out, row, laps_down == 1 ? " · +1 lap" : " · +{laps_down} laps");
    else
        say(out, row, row_number(row, "position") == 1 ? " · {total_ms}" : " · +{gap_ms}");
    if (row_number(row, "points"))
        say(out, row, " · {points} pts");
}

static void write_result(FILE *out, const json_t *data)
{
    say(out, data, "**Race {race_id} at {track}** in {room}");
    say(out, data, ", {championship}");
    say(out, data, ", {session}");
    fputs(row_number(data, "interrupted") ? " (interrupted, provisional)" : " (provisional)", out);
}

/* Counting bytes keeps it within the limit however Discord counts characters. */
static void write_places(FILE *out, const json_t *rows, size_t room_bytes)
{
    size_t shown = 0, count = json_array_size(rows);
    while (shown < count && (size_t)ftell(out) + ROW_BYTES <= room_bytes)
        write_place(out, json_array_get(rows, shown++));
    if (shown < count)
        fprintf(out, "\nand %zu more", count - shown);
}

static const struct {
    void (*write)(FILE *out, const json_t *data);
    const char *page;
} forms[FEED_TYPES] = {
    [FEED_SESSION] = {write_session, "live"},
    [FEED_LAP] = {write_lap, "lap?id={lap_id}"},
    [FEED_RECORD] = {write_record, "lap?id={lap_id}"},
    [FEED_INCIDENT] = {write_incident, "race?id={race_id}"},
    [FEED_PENALTY] = {write_penalty, "race?id={race_id}"},
    [FEED_RESULT] = {write_result, "race?id={race_id}"},
};

char *discord_message(const feed_event *event, const char *site_url)
{
    json_t *data = json_loads(event->json, 0, NULL);
    char *content;
    size_t bytes;
    FILE *out = memory_or_abort(open_memstream(&content, &bytes));
    forms[event->type].write(out, data);
    write_places(out, json_object_get(data, "results"),
                 CONTENT_CHARACTERS - strlen(site_url) - LINK_BYTES);
    if (site_url[0]) {
        fprintf(out, "\n%s", site_url);
        say(out, data, forms[event->type].page);
    }
    fclose(out);
    json_t *message = json_pack("{ss s{s[]} si}", "content", content, "allowed_mentions", "parse",
                                "flags", SUPPRESS_EMBEDS);
    char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    json_decref(data);
    free(content);
    return text;
}
