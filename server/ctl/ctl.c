/* Errors, arguments and the way to the store. */
#include "server/ctl/ctl.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "server/core/base/names.h"

enum { LINE_SIZE = PATH_MAX + 512 };

__attribute__((format(printf, 2, 0))) static void
format_clean(char line[LINE_SIZE], const char *format, va_list arguments)
{
    char raw[LINE_SIZE];
    vsnprintf(raw, sizeof raw, format, arguments);
    text_copy_printable(line, LINE_SIZE, raw);
}

int ctl_fail(const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_clean(line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "chicanectl: %s\n", line);
    return CTL_FAILED;
}

int ctl_usage(const ctl *self, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_clean(line, format, arguments);
    va_end(arguments);
    const ctl_command *command = self->command;
    if (command)
        ctl_fail("%s (usage: chicanectl %s%s%s)", line, command->name,
                 command->arguments[0] ? " " : "", command->arguments);
    else
        ctl_fail("%s (see chicanectl --help)", line);
    return CTL_USAGE;
}

int ctl_report(const ctl *self, json_t *data, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_clean(line, format, arguments);
    va_end(arguments);
    if (self->format != CTL_TABLE)
        return ctl_print(self, data ? data : json_pack("{ss}", "message", line));
    json_decref(data);
    puts(line);
    return CTL_OK;
}

/* -1 unless it is a whole number. */
static int64_t whole_number(const char *word)
{
    size_t digits = strspn(word, "0123456789");
    return digits && digits <= 18 && !word[digits] ? strtoll(word, NULL, 10) : -1;
}

int64_t ctl_id(const char *word)
{
    int64_t number = whole_number(word);
    return number > 0 ? number : 0;
}

static const ctl_option *find_option(const ctl_option *options, const char *name, size_t length)
{
    for (; options && options->name; options++)
        if (strlen(options->name) == length && strncmp(options->name, name, length) == 0)
            return options;
    return NULL;
}

/* Returns how many words it took, or 0. */
static int take_option(const ctl *self, const ctl_option *options, const char *word,
                       const char *next)
{
    size_t length = strcspn(word, "=");
    const ctl_option *option = find_option(options, word + 2, length - 2);
    const char *value = word[length] ? word + length + 1 : next;
    if (!option || (option->flag && word[length]))
        return ctl_usage(self, "there is no option %s", word), 0;
    if (option->flag) {
        *option->flag = true;
        return 1;
    }
    if (!value)
        return ctl_usage(self, "%s needs a value", word), 0;
    if (option->text)
        *option->text = value;
    else if (whole_number(value) >= 0)
        *option->number = whole_number(value);
    else
        return ctl_usage(self, "--%s takes a whole number, not \"%s\"", option->name, value), 0;
    return word[length] ? 1 : 2;
}

int ctl_parse(const ctl *self, int argc, char **argv, const ctl_option *options, int least,
              int most)
{
    int kept = 0;
    bool literal = false;
    for (int i = 0, taken = 1; i < argc; i += taken) {
        taken = 1;
        if (literal || strncmp(argv[i], "--", 2) != 0)
            argv[kept++] = argv[i];
        else if (!argv[i][2])
            literal = true;
        else
            taken = take_option(self, options, argv[i], i + 1 < argc ? argv[i + 1] : NULL);
        if (!taken)
            return -1;
    }
    if (kept < least)
        return ctl_usage(self, "something is missing"), -1;
    if (kept > most)
        return ctl_usage(self, "\"%s\" is one word too many; quote names with spaces", argv[most]),
               -1;
    return kept;
}

const char *ctl_folder(ctl *self)
{
    char why[RECORD_TEXT_SIZE];
    if (state_find(self->given_folder, self->folder, why, sizeof why))
        return self->folder;
    ctl_fail("%s", why);
    return NULL;
}

store *ctl_store(ctl *self, store_mode mode)
{
    if (self->db && mode == STORE_READ)
        return self->db;
    store_close(self->db);
    self->db = NULL;
    if (!ctl_folder(self))
        return NULL;
    char why[LINE_SIZE];
    self->db = store_open(self->folder, mode, why, sizeof why);
    if (!self->db)
        ctl_fail("%s", why);
    return self->db;
}
