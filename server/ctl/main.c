/* chicanectl: reads the results, and commands the server. */
#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/ctl/commands.h"

static void print_help(void)
{
    puts("Usage: chicanectl [--state-dir DIR] [--json|--csv] COMMAND ...\n\n"
         "  --state-dir DIR             the server's state folder, if it is not the usual one\n"
         "  --json, --csv               print for programs or spreadsheets, with every column\n"
         "  --help, --version");
    commands_print_help(NULL);
}

/* Takes out the options that every command has. Returns how many words are left, or -1. */
static int take_common_options(ctl *self, int argc, char **argv, bool *help, bool *version)
{
    int kept = 0;
    bool literal = false;
    for (int i = 0; i < argc; i++) {
        const char *word = literal ? "" : argv[i];
        if (strcmp(word, "--json") == 0 || strcmp(word, "--csv") == 0) {
            ctl_format format = word[2] == 'j' ? CTL_JSON : CTL_CSV;
            if (self->format != CTL_TABLE && self->format != format)
                return ctl_usage(self, "give --json or --csv, not both"), -1;
            self->format = format;
        } else if (strcmp(word, "--state-dir") == 0) {
            if (++i == argc)
                return ctl_usage(self, "--state-dir needs a folder"), -1;
            self->given_folder = argv[i];
        } else if (strncmp(word, "--state-dir=", strlen("--state-dir=")) == 0) {
            self->given_folder = strchr(word, '=') + 1;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            *help = true;
        } else if (strcmp(word, "--version") == 0) {
            *version = true;
        } else {
            literal |= strcmp(word, "--") == 0;
            argv[kept++] = argv[i];
        }
    }
    argv[kept] = NULL;
    return kept;
}

static int run(ctl *self, ctl_command *command, int argc, char **argv)
{
    bool help = false, version = false;
    argc = take_common_options(self, argc, argv, &help, &version);
    if (argc < 0)
        return CTL_USAGE;
    if (version) {
        puts("chicanectl " PACKAGE_VERSION);
        return CTL_OK;
    }
    bool help_word = argc && strcmp(argv[0], "help") == 0;
    if (help || help_word) {
        if (!argv[help_word] || !commands_print_help(argv[help_word]))
            print_help();
        return CTL_OK;
    }
    if (!argc)
        return ctl_usage(self, "give a command");
    int named_by = commands_find(argc, argv, command);
    char choices[256];
    if (!named_by && commands_second_words(argv[0], choices, sizeof choices))
        return ctl_usage(self, "%s needs one of: %s", argv[0], choices);
    if (!named_by)
        return ctl_usage(self, "there is no %s \"%s\"", argv[0][0] == '-' ? "option" : "command",
                         argv[0]);
    self->command = command;
    if (sodium_init() < 0)
        return ctl_fail("cannot start libsodium");
    return command->run(self, argc - named_by, argv + named_by);
}

int main(int argc, char **argv)
{
    ctl self = {0};
    ctl_command command;
    int status = run(&self, &command, argc - 1, argv + 1);
    store_close(self.db);
    if (fflush(stdout) != 0 || ferror(stdout))
        return ctl_fail("cannot write the output: %s", strerror(errno));
    return status;
}
