/* chicanectl: reads the results, and commands the server. */
#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/ctl/commands.h"
#include "server/daemon/fleet/numbered.h"

static void print_help(void)
{
    puts("Usage: chicanectl [--state-dir DIR|--member N] [--json|--csv] COMMAND ...\n\n"
         "  --state-dir DIR             the server's state folder, if it is not the usual one\n"
         "  --member N                  the server that chicaned@N runs on this machine\n"
         "  --json, --csv               print for programs or spreadsheets, with every column\n"
         "  --help, --version");
    commands_print_help(NULL);
}

static int run(ctl *self, ctl_command *command, int argc, char **argv)
{
    bool json = false, csv = false, help = false, version = false;
    const char *member = NULL;
    const ctl_option for_every_command[] = {
        {"state-dir", .text = &self->given_folder},
        {"member", .text = &member},
        {"json", .flag = &json},
        {"csv", .flag = &csv},
        {"help", .flag = &help},
        {"version", .flag = &version},
        {0},
    };
    argc = ctl_take_known(self, argc, argv, for_every_command);
    if (argc < 0)
        return CTL_USAGE;
    if (json && csv)
        return ctl_usage(self, "give --json or --csv, not both");
    if (member && self->given_folder)
        return ctl_usage(self, "give --state-dir or --member, not both");
    if (member && !(self->member = numbered_parse(member)))
        return ctl_usage(self, "--member takes a number from 1 to %d", NUMBERED_MOST);
    self->format = json ? CTL_JSON : csv ? CTL_CSV : CTL_TABLE;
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
