#include "server/web/desk/form.h"

#include <microhttpd.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool decode(char *text)
{
    for (char *plus = text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    size_t bytes = MHD_http_unescape(text);
    return bytes == strlen(text);
}

json_t *form_read(const char *body)
{
    char *copy = strdup(body), *rest = copy;
    json_t *form = json_array();
    while (form && rest && rest[0]) {
        char *value = strsep(&rest, "&"), *name = strsep(&value, "=");
        if (!value || !decode(name) || !decode(value) ||
            json_array_append_new(form, json_pack("[ss]", name, value)) != 0) {
            json_decref(form);
            form = NULL;
        }
    }
    free(copy);
    return form;
}

static const char *part_of(const json_t *form, size_t field, size_t part)
{
    return json_string_value(json_array_get(json_array_get(form, field), part));
}

const char *form_field(const json_t *form, const char *name)
{
    for (size_t i = 0; i < json_array_size(form); i++)
        if (strcmp(part_of(form, i, 0), name) == 0)
            return part_of(form, i, 1);
    return NULL;
}

static void add_pieces(json_t *words, const char *text, const char *separators)
{
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t bytes = strcspn(text, separators), kept = bytes;
        while (text[kept - 1] == ' ')
            kept--;
        json_array_append_new(words, json_stringn(text, kept));
        text += bytes;
    }
}

json_t *form_words(const json_t *form)
{
    json_t *words = json_array();
    for (size_t i = 0; i < json_array_size(form); i++) {
        const char *name = part_of(form, i, 0), *value = part_of(form, i, 1);
        bool is_note = strcmp(name, "note") == 0;
        if (is_note && value[0])
            json_array_append_new(words, json_string("//"));
        if (strcmp(name, "word") == 0)
            json_array_append_new(words, json_string(value));
        else if (is_note || strcmp(name, "text") == 0)
            add_pieces(words, value, " \t\r\n");
        else if (strcmp(name, "lines") == 0)
            add_pieces(words, value, "\r\n");
    }
    return words;
}
