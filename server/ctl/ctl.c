/* Errors, reports and the way to the store. */
#include "server/ctl/ctl.h"

#include <stdarg.h>

#include "server/core/base/names.h"
#include "server/daemon/fleet/numbered.h"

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

const char *ctl_folder(ctl *self)
{
    char why[RECORD_TEXT_SIZE];
    if (!state_find(self->given_folder, self->folder, why, sizeof why)) {
        ctl_fail("%s", why);
        return NULL;
    }
    if (self->member)
        numbered_adapt_folder(self->folder, self->member);
    return self->folder;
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
