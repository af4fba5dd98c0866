/* Options, taken out from among a command's words. */
#include <assert.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "server/ctl/ctl.h"

enum { MOST_OPTIONS = 32 };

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

typedef enum { OPTION_TAKEN, OPTION_UNKNOWN, OPTION_WRONG } option_outcome;

/* Takes the option at argv[*at], with its value, and moves past them. */
static option_outcome take_option(const ctl *self, const ctl_option *options, int argc, char **argv,
                                  int *at)
{
    if (!options || !options[0].name)
        return OPTION_UNKNOWN;
    struct option known[MOST_OPTIONS + 1] = {0};
    for (int i = 0; options[i].name; i++) {
        assert(i < MOST_OPTIONS);
        known[i] = (struct option){options[i].name,
                                   options[i].flag ? no_argument : required_argument, NULL, 0};
    }
    char *word = argv[*at];
    char *words[] = {"chicanectl", word, *at + 1 < argc ? argv[*at + 1] : NULL, NULL};
    int index = 0;
    optind = 0;
    int result = getopt_long(words[2] ? 3 : 2, words, "+:", known, &index);
    if (result == ':')
        return ctl_usage(self, "%s needs a value", word), OPTION_WRONG;
    /* Names are not shortened: --c would mean --csv to one who meant --championship. */
    if (result != 0 || strcspn(word + 2, "=") != strlen(options[index].name))
        return OPTION_UNKNOWN;
    const ctl_option *option = &options[index];
    if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = optarg;
    else if (whole_number(optarg) >= 0)
        *option->number = whole_number(optarg);
    else
        return ctl_usage(self, "--%s takes a whole number, not \"%s\"", option->name, optarg),
               OPTION_WRONG;
    *at += optind - 1;
    return OPTION_TAKEN;
}

/* A word with one dash is no option, so that `penalty 3 red -5` takes seconds off. */
static bool is_option(const char *word)
{
    return strncmp(word, "--", 2) == 0 && word[2];
}

int ctl_take_known(const ctl *self, int argc, char **argv, const ctl_option *options)
{
    int kept = 0, at = 0;
    while (at < argc && strcmp(argv[at], "--") != 0) {
        if (strcmp(argv[at], "-h") == 0)
            argv[at] = "--help";
        option_outcome outcome =
            is_option(argv[at]) ? take_option(self, options, argc, argv, &at) : OPTION_UNKNOWN;
        if (outcome == OPTION_WRONG)
            return -1;
        if (outcome == OPTION_UNKNOWN)
            argv[kept++] = argv[at++];
    }
    while (at < argc)
        argv[kept++] = argv[at++];
    argv[kept] = NULL;
    return kept;
}

int ctl_parse(const ctl *self, int argc, char **argv, const ctl_option *options, int least,
              int most)
{
    int kept = ctl_take_known(self, argc, argv, options), at = 0;
    if (kept < 0)
        return -1;
    for (; at < kept && strcmp(argv[at], "--") != 0; at++)
        if (is_option(argv[at]))
            return ctl_usage(self, "there is no option %s", argv[at]), -1;
    if (at < kept)
        memmove(argv + at, argv + at + 1, (size_t)(kept-- - at) * sizeof *argv);
    if (kept < least)
        return ctl_usage(self, "something is missing"), -1;
    if (kept > most)
        return ctl_usage(self, "\"%s\" is one word too many; quote names with spaces", argv[most]),
               -1;
    return kept;
}
