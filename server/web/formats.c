#include "server/web/formats.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/race/time_text.h"

enum { COLOURS = 12 }; /* The classes c0 to c11 of site.css. */

static void write_escaped(FILE *out, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "<>&\"'");
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fprintf(out, "&#%d;", *text++);
    }
}

void format_url(FILE *out, const char *text)
{
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if ((*at >= '0' && *at <= '9') || ((*at | 32) >= 'a' && (*at | 32) <= 'z') ||
            strchr("-._~", *at))
            fputc(*at, out);
        else
            fprintf(out, "%%%02X", *at);
    }
}

/* Only for drawings that this program made from numbers. */
static void write_markup(FILE *out, const char *text)
{
    fputs(text, out);
}

/* A driver keeps one colour on every page. The hash is FNV-1a. */
static void write_colour(FILE *out, const char *name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    fprintf(out, "c%u", hash % COLOURS);
}

/* A script rewrites it in the visitor's own time. */
static void write_date(FILE *out, const char *utc)
{
    if (strlen(utc) == 20 && !utc[strspn(utc, "0123456789-:TZ")])
        fprintf(out, "<time datetime=\"%s\">%.10s %.5s UTC</time>", utc, utc, utc + 11);
}

/* When to turn up: with its weekday, and the script adds the visitor's zone. */
static void write_start(FILE *out, const char *utc)
{
    struct tm parts = {0};
    char text[40], exact[24];
    if (strptime(utc, "%FT%TZ", &parts) && strftime(text, sizeof text, "%a %F %H:%M UTC", &parts) &&
        strftime(exact, sizeof exact, "%FT%TZ", &parts))
        fprintf(out, "<time class=\"start\" datetime=\"%s\">%s</time>", exact, text);
}

static void write_clock(FILE *out, long long seconds)
{
    if (seconds >= 3600)
        fprintf(out, "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    else
        fprintf(out, "%lld:%02lld", seconds / 60, seconds % 60);
}

static void write_time(FILE *out, long long time_ms)
{
    char text[TIME_TEXT_SIZE];
    time_text((uint32_t)time_ms, TIME_SHORTEST, text);
    fputs(text, out);
}

static void write_gap(FILE *out, long long gap_ms)
{
    fputs(gap_ms < 0 ? "−" : "+", out);
    write_time(out, llabs(gap_ms));
}

static void write_count(FILE *out, long long count)
{
    if (count >= 1000)
        write_count(out, count / 1000);
    fprintf(out, count >= 1000 ? ",%03lld" : "%lld", count % 1000);
}

static void write_plural(FILE *out, long long count)
{
    if (count != 1)
        fputc('s', out);
}

static void write_km(FILE *out, long long length_m)
{
    fprintf(out, "%lld.%03lld km", length_m / 1000, length_m % 1000);
}

static const struct {
    const char *name;
    void (*text)(FILE *out, const char *text);
    void (*number)(FILE *out, long long number);
} formats[] = {
    {"time", .number = write_time},   {"url", .text = format_url},
    {"gap", .number = write_gap},     {"colour", .text = write_colour},
    {"date", .text = write_date},     {"count", .number = write_count},
    {"s", .number = write_plural},    {"km", .number = write_km},
    {"clock", .number = write_clock}, {"markup", .text = write_markup},
    {"start", .text = write_start},
};

void format_value(FILE *out, const char *format, const json_t *value)
{
    if (!format) {
        if (json_is_string(value))
            write_escaped(out, json_string_value(value));
        else if (json_is_integer(value))
            fprintf(out, "%lld", (long long)json_integer_value(value));
        else if (json_is_real(value))
            fprintf(out, "%g", json_real_value(value));
        return;
    }
    size_t i = 0;
    while (strcmp(formats[i].name, format) != 0) {
        i++;
        assert(i < sizeof formats / sizeof *formats);
    }
    if (formats[i].text && json_is_string(value))
        formats[i].text(out, json_string_value(value));
    else if (formats[i].number && json_is_integer(value))
        formats[i].number(out, json_integer_value(value));
}
