/* The file's lines, handed through inih to the sections' keys. */
#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "server/config/reader.h"
#include "server/core/base/memory.h"

#define FILE_BYTES_MAX (1 << 20)
#define LINE_BYTES_MAX 4096
#define SECTIONS_MAX 1024
#define NO_BREAK_SPACE "\xC2\xA0"
#define BLANKS " \t"

/* inih tells its handler of neither headings nor line numbers, so feed_line() hands it the lines
 * and counts them. It adds HEADING_KEY after each heading, so that the handler hears of it, and
 * puts CONTINUATION_KEY before a line that carries on a list. */
#define HEADING_KEY "\x01"
#define CONTINUATION_KEY "\x02"

typedef struct {
    config_reader reader;
    const char *next, *end;
    bool after_heading, awaits_handler;
    const config_key *last_key;
    bool value_is_open; /* Its last line had no value, or ended in a comma. */
    int section_count;
} feeder;

bool config_fail(config_reader *reader, int line, const char *format, ...)
{
    if (reader->failed)
        return false;
    reader->failed = true;
    char text[1024];
    int used = line && reader->all->path
                   ? snprintf(text, sizeof text, "%.400s:%d: ", reader->all->path, line)
                   : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    text_copy_printable(reader->why, reader->why_bytes, text);
    return false;
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (size_t end = strlen(text); end > 0 && strchr(BLANKS, text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

/* True for a line such as "password: x", which starts a new key even after a comma. */
static bool starts_with_key(const config_section *section, const char *text)
{
    size_t length = strcspn(text, BLANKS ":");
    bool has_colon = text[length + strspn(text + length, BLANKS)] == ':';
    for (const config_key *key = section->keys; has_colon && key->name; key++)
        if (strlen(key->name) == length && strncasecmp(key->name, text, length) == 0)
            return true;
    return false;
}

static bool carries_list_on(const feeder *in, const char *text, bool indented)
{
    if (!in->last_key || !in->last_key->is_list || strchr(text, '=') ||
        starts_with_key(in->reader.section, text))
        return false;
    if (*text == '[')
        return strstr(text, "]:") != NULL; /* An IPv6 address, and not a heading. */
    return in->value_is_open || (indented && !strchr(text, ':'));
}

static char *feed_line(char *out, int out_size, void *context)
{
    feeder *in = context;
    config_reader *reader = &in->reader;
    if (in->after_heading) {
        in->after_heading = false;
        snprintf(out, (size_t)out_size, HEADING_KEY "=");
        return out;
    }
    if (in->awaits_handler)
        config_fail(reader, reader->line, "expected \"key = value\" or a [section]");
    if (reader->failed || in->next == in->end)
        return NULL;

    const char *start = in->next, *stop = start;
    while (stop < in->end && *stop != '\n' && *stop != '\r')
        stop++;
    in->next = stop + (stop < in->end) + (stop + 1 < in->end && stop[0] == '\r' && stop[1] == '\n');
    reader->line++;
    if (stop - start > LINE_BYTES_MAX) {
        config_fail(reader, reader->line, "the line is longer than %d bytes", LINE_BYTES_MAX);
        return NULL;
    }
    char line[LINE_BYTES_MAX + 1];
    snprintf(line, sizeof line, "%.*s", (int)(stop - start), start);
    for (char *at = line; (at = strstr(at, NO_BREAK_SPACE));) /* As pasted from a web page. */
        *(char *)memmove(at, at + 1, strlen(at)) = ' ';
    bool indented = isblank((unsigned char)line[0]);
    const char *text = trim(line);
    in->awaits_handler = *text && *text != ';' && *text != '#';
    if (in->last_key && in->value_is_open && indented && *text && !in->awaits_handler)
        reader->comment_lines[in->last_key - reader->section->keys] = reader->line;
    bool carries_on = in->awaits_handler && carries_list_on(in, text, indented);
    in->after_heading = *text == '[' && !carries_on;
    /* Complaints about a heading or an item quote it, and this may hold a password. */
    if ((carries_on || in->after_heading) &&
        (strstr(text, "postgresql://") || strstr(text, "postgres://"))) {
        config_fail(reader, reader->line, "a connection string must follow \"fleet =\"");
        return NULL;
    }
    const char *close = in->after_heading ? strchr(text, ']') : NULL;
    if (in->after_heading && (!close || !strchr(";#", close[1 + strspn(close + 1, BLANKS)]))) {
        config_fail(reader, reader->line, "a heading stands alone on its line, like [room league]");
        return NULL;
    }
    snprintf(out, (size_t)out_size, "%s%s", carries_on ? CONTINUATION_KEY "=" : "", text);
    return out;
}

static bool close_section(config_reader *reader)
{
    const config_section *section = reader->section;
    for (size_t i = 0; section && section->keys[i].name; i++)
        if (reader->comment_lines[i] && !reader->key_lines[i] &&
            config_key_guards(&section->keys[i]))
            return config_fail(reader, reader->comment_lines[i],
                               "%s has only a comment for a value: put the value in quotes if it "
                               "starts with # or ;, or else remove the key",
                               section->keys[i].name);
    return !section || !section->close || section->close(reader);
}

static char *unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || strchr(text + 1, text[0]) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static bool open_section(feeder *in, const char *heading)
{
    config_reader *reader = &in->reader;
    if (!close_section(reader))
        return false;
    if (++in->section_count > SECTIONS_MAX)
        return config_fail(reader, reader->line, "there are more than %d sections", SECTIONS_MAX);
    char copy[64];
    snprintf(copy, sizeof copy, "%s", heading);
    char *kind = trim(copy), *name = kind + strcspn(kind, BLANKS ":");
    if (*name)
        *name++ = '\0';
    name = unquote(trim(name));

    const config_section *section = config_sections;
    while (section->name && strcasecmp(section->name, kind) != 0)
        section++;
    bool is_named = section != config_sections;
    if (!section->name || (!is_named && *name))
        return config_fail(reader, reader->line,
                           "unknown section [%s]: use [server], [room NAME], [championship NAME], "
                           "[session NAME], [round NAME], [team NAME], [webhook NAME], [event "
                           "NAME] or [track NAME]",
                           heading);
    if (is_named && name_fault(name))
        return config_fail(reader, reader->line, "the name in [%s NAME] %s", section->name,
                           name_fault(name));
    reader->section = section;
    reader->target = section->open(reader, name);
    memset(reader->key_lines, 0, sizeof reader->key_lines);
    memset(reader->comment_lines, 0, sizeof reader->comment_lines);
    in->last_key = NULL;
    return reader->target || config_fail(reader, reader->line, "[%s] is given twice", heading);
}

/* Letters to add, drop or change to turn one word into the other. */
static size_t edit_distance(const char *typed, const char *known)
{
    size_t row[32] = {0}, length = strlen(known);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (*typed != known[j - 1]);
            size_t moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    }
    return row[length];
}

static const config_key *find_key(config_reader *reader, const config_key *last_key,
                                  const char *typed)
{
    char name[64];
    snprintf(name, sizeof name, "%s", typed);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' || *at == ' ' ? '_' : tolower((unsigned char)*at));
    const config_key *nearest = reader->section->keys;
    for (const config_key *key = nearest + 1; key->name; key++)
        if (edit_distance(name, key->name) < edit_distance(name, nearest->name))
            nearest = key;
    if (strcmp(name, nearest->name) == 0)
        return nearest;

    char hint[64] = "";
    if (edit_distance(name, nearest->name) <= 2)
        snprintf(hint, sizeof hint, "; did you mean %s?", nearest->name);
    for (const config_section *other = config_sections; other->name && !hint[0]; other++)
        for (const config_key *key = other->keys; key->name; key++)
            if (strcmp(name, key->name) == 0)
                snprintf(hint, sizeof hint, "; it belongs in a [%s] section", other->name);
    /* It may be the rest of a connection string, password and all. */
    if (last_key && strcmp(last_key->name, "fleet") == 0) {
        config_fail(reader, reader->line, "unknown key after fleet, which takes one line%s", hint);
        return NULL;
    }
    config_fail(reader, reader->line, "unknown key \"%s\" in [%s]%s", typed, reader->section->name,
                hint);
    return NULL;
}

/* Finds the first character for which `is_stop` holds, passing over items that are in quotes. */
static char *find_unquoted(char *text, bool (*is_stop)(const char *start, const char *at))
{
    bool item_starts = true;
    char *at = text;
    for (; *at && !is_stop(text, at); at++) {
        char *close = item_starts && strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        item_starts = *at == ',' || (item_starts && isblank((unsigned char)*at));
        if (close)
            at = close;
    }
    return at;
}

/* A comment must follow a space, so that "League #1" and "a;b" can be values. */
static bool starts_comment(const char *start, const char *at)
{
    return (at == start || isblank((unsigned char)at[-1])) &&
           (*at == ';' || (*at == '#' && strchr(BLANKS "#", at[1])));
}

static bool ends_item(const char *start, const char *at)
{
    (void)start;
    return *at == ',' || *at == ';';
}

static bool set_key(feeder *in, const config_key *key, const char *typed)
{
    config_reader *reader = &in->reader;
    char copy[LINE_BYTES_MAX + 1];
    snprintf(copy, sizeof copy, "%s", typed);
    char *comment = find_unquoted(copy, starts_comment);
    if (*comment)
        reader->comment_lines[key - reader->section->keys] = reader->line;
    *comment = '\0';
    char *value = key->is_list ? unquote(trim(copy)) : trim(copy);
    if (!text_is_utf8(value))
        return config_fail(reader, reader->line, "%s is not UTF-8: save the file as UTF-8",
                           key->name);
    in->last_key = key;
    in->value_is_open = !*value || value[strlen(value) - 1] == ',';

    int *first_line = &reader->key_lines[key - reader->section->keys];
    if (*first_line && !key->is_list)
        return config_fail(reader, reader->line, "%s was already set on line %d", key->name,
                           *first_line);
    void *field = (char *)reader->target + key->offset;
    while (*value) {
        char *end = key->is_list ? find_unquoted(value, ends_item) : value + strlen(value);
        char *item = value;
        value = end + (*end != '\0');
        *end = '\0';
        item = unquote(trim(item));
        if (!*item)
            continue;
        *first_line = *first_line ? *first_line : reader->line;
        if (!key->set(reader, key, field, item))
            return false;
    }
    return true;
}

static int handle_pair(void *context, const char *heading, const char *name, const char *value)
{
    feeder *in = context;
    config_reader *reader = &in->reader;
    in->awaits_handler = false;
    if (strcmp(name, HEADING_KEY) == 0)
        return open_section(in, heading);
    if (!reader->section)
        return config_fail(reader, reader->line,
                           "\"%.60s\" comes before any section: put [server] above it", name);
    bool carries_on = in->last_key && in->last_key->is_list && strcmp(name, CONTINUATION_KEY) == 0;
    const config_key *key = carries_on ? in->last_key : find_key(reader, in->last_key, name);
    return key && set_key(in, key, value);
}

settings *config_parse(const char *text, size_t text_bytes, const char *path,
                       const settings_words *default_tracks, char *why, size_t why_bytes)
{
    feeder in = {.reader = {.all = settings_create(),
                            .default_tracks = default_tracks,
                            .why = why,
                            .why_bytes = why_bytes},
                 .next = text,
                 .end = text + text_bytes};
    config_reader *reader = &in.reader;
    reader->all->path = path ? memory_or_abort(strdup(path)) : NULL;
    if (text_bytes > FILE_BYTES_MAX)
        config_fail(reader, 1, "the file is larger than 1 MB");
    else if (memchr(text, '\0', text_bytes))
        config_fail(reader, 1, "this is not UTF-8 text: save the file as UTF-8");
    if (text_bytes >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        in.next += 3;

    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_max_line = LINE_BYTES_MAX + 8;
    if (ini_parse_stream(feed_line, &in, handle_pair, &in) != 0)
        config_fail(reader, reader->line, "cannot read this line");
    bool ok = !reader->failed && close_section(reader) && config_finish(reader);
    free(reader->starts);
    for (size_t i = 0; i < reader->draft_count; i++)
        settings_words_free(&reader->drafts[i].sessions);
    for (size_t i = 0; i < reader->round_count; i++)
        free(reader->rounds[i].track);
    free(reader->drafts);
    free(reader->rounds);
    if (ok)
        return reader->all;
    settings_release(reader->all);
    return NULL;
}

settings *config_read(const char *path, const settings_words *default_tracks, char *why,
                      size_t why_bytes)
{
    if (!path)
        return config_parse("", 0, NULL, default_tracks, why, why_bytes);
    char *text = memory_or_abort(malloc(FILE_BYTES_MAX + 1));
    FILE *file = fopen(path, "rbe");
    size_t text_bytes = file ? fread(text, 1, FILE_BYTES_MAX + 1, file) : 0;
    settings *all = NULL;
    if (!file || ferror(file))
        snprintf(why, why_bytes, "cannot read %s: %s", path, strerror(errno));
    else
        all = config_parse(text, text_bytes, path, default_tracks, why, why_bytes);
    if (file)
        fclose(file);
    free(text);
    return all;
}
