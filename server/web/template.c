#include "server/web/template.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#include "server/web/assets.h"
#include "server/web/formats.h"

enum { TAG_SIZE = 64 };

typedef struct scope {
    const json_t *value;
    const struct scope *outer;
} scope;

static const json_t *look_up(const scope *inner, const char *key)
{
    for (; inner; inner = inner->outer) {
        const json_t *value = json_object_get(inner->value, key);
        if (value)
            return value;
    }
    return NULL;
}

static bool is_set(const json_t *value)
{
    return json_is_true(value) || json_is_object(value) || json_array_size(value) ||
           json_string_length(value) || json_number_value(value) != 0;
}

/* Templates are built into the program, so a missing one is our bug, and is asserted. */
static const char *text_of(const char *name)
{
    char path[2 * TAG_SIZE];
    stpcpy(stpcpy(stpcpy(path, "templates/"), name), ".html");
    const web_asset *asset = asset_named(path);
    assert(asset);
    return asset->text;
}

static void fill(FILE *out, const char *text, const char *end, const scope *within);

/* Returns what follows the section. */
static const char *fill_section(FILE *out, const char *tag, const char *body, const scope *within)
{
    char closing[2 * TAG_SIZE];
    stpcpy(stpcpy(stpcpy(closing, "{{/"), tag + 1), "}}");
    const char *end = strstr(body, closing);
    assert(end);
    const json_t *value = look_up(within, tag + 1);
    if (tag[0] == '#' && json_is_array(value))
        for (size_t i = 0; i < json_array_size(value); i++)
            fill(out, body, end, &(scope){json_array_get(value, i), within});
    else if (is_set(value) == (tag[0] == '#'))
        fill(out, body, end, &(scope){value, within});
    return end + strlen(closing);
}

static void fill(FILE *out, const char *text, const char *end, const scope *within)
{
    for (const char *opening; (opening = strstr(text, "{{")) && opening < end;) {
        fwrite(text, 1, (size_t)(opening - text), out);
        char tag[TAG_SIZE];
        const char *closing = strchr(opening, '}');
        assert(closing && closing - opening < TAG_SIZE && opening[2] != '/');
        *(char *)mempcpy(tag, opening + 2, (size_t)(closing - opening - 2)) = '\0';
        text = closing + 2;
        if (tag[0] == '#' || tag[0] == '^') {
            text = fill_section(out, tag, text, within);
        } else if (tag[0] == '>') {
            /* Without the file's last newline, so that a part can stand within a line. */
            const char *part = text_of(tag + 1);
            fill(out, part, part + strlen(part) - 1, within);
        } else {
            char *format = tag;
            const char *key = strsep(&format, "|");
            format_value(out, format, look_up(within, key));
        }
    }
    fwrite(text, 1, (size_t)(end - text), out);
}

void template_write(FILE *out, const char *name, const json_t *data)
{
    const char *text = text_of(name);
    fill(out, text, text + strlen(text), &(scope){data, NULL});
}
