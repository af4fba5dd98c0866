/* The kinds of value that keys take. */
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "server/config/reader.h"
#include "server/core/base/amounts.h"
#include "server/core/base/memory.h"

bool config_refuse(config_reader *reader, const config_key *key, const char *value,
                   const char *wanted)
{
    return config_fail(reader, reader->line, "%s must be %s, not \"%.80s\"", key->name, wanted,
                       value);
}

static bool read_digits(const char *text, unsigned long *number, char **rest)
{
    errno = 0;
    *number = strtoul(text, rest, 10);
    return *text >= '0' && *text <= '9' && errno == 0 && *number <= UINT32_MAX;
}

bool config_set_number(config_reader *reader, const config_key *key, void *field, char *value)
{
    unsigned long number;
    char *rest, wanted[64];
    if (read_digits(value, &number, &rest) && !*rest && number >= key->least &&
        number <= key->most) {
        *(uint32_t *)field = (uint32_t)number;
        return true;
    }
    snprintf(wanted, sizeof wanted, "a whole number from %u to %u", key->least, key->most);
    return config_refuse(reader, key, value, wanted);
}

bool config_set_size(config_reader *reader, const config_key *key, void *field, char *value)
{
    unsigned long number;
    char *unit;
    if (read_digits(value, &number, &unit)) {
        unit += strspn(unit, " ");
        int shift = !*unit                                              ? 0
                    : !strcasecmp(unit, "k") || !strcasecmp(unit, "kB") ? 10
                    : !strcasecmp(unit, "M") || !strcasecmp(unit, "MB") ? 20
                                                                        : -1;
        uint64_t bytes = shift < 0 ? 0 : (uint64_t)number << shift;
        if (bytes >= key->least && bytes <= key->most) {
            *(uint32_t *)field = (uint32_t)bytes;
            return true;
        }
    }
    return config_refuse(reader, key, value, "a size from 16kB to 1024MB");
}

bool config_set_seconds(config_reader *reader, const config_key *key, void *field, char *value)
{
    amount length = {0};
    char wanted[96];
    bool off = key->least == 0 && strcasecmp(value, "off") == 0;
    if ((off || amount_parse(value, &length)) && length.laps == 0 && length.seconds >= key->least &&
        length.seconds <= key->most) {
        *(uint32_t *)field = length.seconds;
        return true;
    }
    snprintf(wanted, sizeof wanted, "a time with its unit, from %us to %umin", key->least,
             key->most / 60);
    return config_refuse(reader, key, value, wanted);
}

bool config_switch_parse(const char *value, bool *on)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasecmp(value, words[i]) == 0) {
            *on = i % 2;
            return true;
        }
    return false;
}

bool config_set_switch(config_reader *reader, const config_key *key, void *field, char *value)
{
    return config_switch_parse(value, field) || config_refuse(reader, key, value, "on or off");
}

static bool check_name(config_reader *reader, const config_key *key, const char *value)
{
    const char *fault = name_fault(value);
    return !fault || config_fail(reader, reader->line, "%s: \"%.80s\" %s", key->name, value, fault);
}

bool config_set_name(config_reader *reader, const config_key *key, void *field, char *value)
{
    snprintf(field, NAME_SIZE, "%s", value);
    return check_name(reader, key, value);
}

bool config_add_name(config_reader *reader, const config_key *key, void *field, char *value)
{
    return check_name(reader, key, value) && config_add_word(reader, key, field, value);
}

bool config_add_word(config_reader *reader, const config_key *key, void *field, char *value)
{
    settings_words *words = field;
    if (words->count == key->most)
        return config_fail(reader, reader->line, "%s takes at most %u items", key->name, key->most);
    settings_words_add(words, value);
    return true;
}

bool config_set_text(config_reader *reader, const config_key *key, void *field, char *value)
{
    if (strlen(value) > key->most)
        return config_fail(reader, reader->line, "%s is longer than %u bytes", key->name,
                           key->most);
    *(char **)field = memory_or_abort(strdup(value));
    return true;
}

char *config_path(const settings *all, const char *path)
{
    const char *slash = all->path && path[0] != '/' ? strrchr(all->path, '/') : NULL;
    char *joined = NULL;
    int length = asprintf(&joined, "%.*s%s", slash ? (int)(slash + 1 - all->path) : 0,
                          slash ? all->path : "", path);
    return memory_or_abort(length < 0 ? NULL : joined);
}

bool config_set_path(config_reader *reader, const config_key *key, void *field, char *value)
{
    (void)key;
    *(char **)field = config_path(reader->all, value);
    return true;
}

bool config_set_time(config_reader *reader, const config_key *key, void *field, char *value)
{
    config_time when;
    const char *fault = config_time_parse(value, &when);
    if (fault)
        return config_fail(reader, reader->line, "%s: \"%.80s\" %s", key->name, value, fault);
    config_time_repeat(&when, 0, field, 1);
    return true;
}
