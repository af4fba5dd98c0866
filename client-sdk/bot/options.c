#include "client-sdk/bot/options.h"

#include <chicane/pilot.h>
#include <chicane/udp.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CARS 60000
#define MAX_COUNT 1000000
#define MAX_RATE 20
#define DEFAULT_WORST_SKILL 80

static const char usage[] =
    "Usage: chicane-bot HOST[:PORT] [OPTION]...\n"
    "Drive cars on a Chicane server with the computer pilot.\n"
    "\n"
    "  --cars N            how many cars (1)\n"
    "  --name PREFIX       their names: PREFIX for one car, else PREFIX-1, PREFIX-2... (bot)\n"
    "  --nearest           join the nearest server of HOST's fleet that has room\n"
    "  --room ROOM         the room to join (the server's default)\n"
    "  --password TEXT     the room's password\n"
    "  --enrol CODE        a one-time enrolment code, for one car\n"
    "  --laps N            each car leaves once N of its laps are saved\n"
    "  --races N           each car leaves once N of its races are over\n"
    "  --seconds S         all leave after S seconds\n"
    "  --skill N|LOW-HIGH  0 to 100; a range is spread over the cars (80-100)\n"
    "  --car NAME          revs, touring or prototype, if the room has it (revs)\n"
    "  --wings N|F/R       front and rear wings, 0 to 40 (20)\n"
    "  --rate N            snapshots a second, 1 to 20 (20; 10 to spectate)\n"
    "  --sign-up           if it is not on the room's entry list, ask for a place\n"
    "  --spectate          watch without a car; --laps and --races count what is seen\n"
    "  --accept-new-key    trust the server even if its key has changed\n"
    "  --json              print only a summary in JSON, on exit\n"
    "  --quiet             print only errors\n"
    "  --help, --version\n";

__attribute__((format(printf, 1, 2), noreturn)) static void refuse(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("chicane-bot: ", stderr);
    vfprintf(stderr, format, values); /* NOLINT(clang-analyzer-valist.Uninitialized): it is. */
    fputs(" (see --help)\n", stderr);
    va_end(values);
    exit(2);
}

/* Returns what follows the digits, or NULL if they are not a number in range. */
static const char *read_whole(const char *text, unsigned least, unsigned most, unsigned *value)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    *value = (unsigned)number;
    return text[0] >= '0' && text[0] <= '9' && number >= least && number <= most ? end : NULL;
}

static unsigned whole(const char *option, unsigned most)
{
    unsigned value;
    const char *rest = read_whole(optarg, 1, most, &value);
    if (!rest || *rest)
        refuse("--%s needs a whole number from 1 to %u, not \"%s\"", option, most, optarg);
    return value;
}

static void pair(const char *option, char separator, unsigned most, unsigned *first,
                 unsigned *second)
{
    const char *rest = read_whole(optarg, 0, most, first);
    *second = *first;
    if (rest && *rest == separator)
        rest = read_whole(rest + 1, 0, most, second);
    if (!rest || *rest)
        refuse("--%s needs N or N%cN, from 0 to %u, not \"%s\"", option, separator, most, optarg);
}

static double seconds(void)
{
    char *end;
    double value = strtod(optarg, &end);
    if (*end || !(value > 0 && value < 1e9))
        refuse("--seconds needs a number above 0, not \"%s\"", optarg);
    return value;
}

static void take(bot_options *options, int letter, const char *word)
{
    switch (letter) {
    case 'c':
        options->cars = whole("cars", MAX_CARS);
        break;
    case 'C':
        if (!chicane_car_kind_named(optarg, &options->car))
            refuse("--car needs revs, touring or prototype, not \"%s\"", optarg);
        break;
    case 'n':
        options->name = optarg;
        break;
    case 'r':
        options->room = optarg;
        break;
    case 'p':
        options->password = optarg;
        break;
    case 'e':
        options->enrol_code = optarg;
        break;
    case 'l':
        options->laps = whole("laps", MAX_COUNT);
        break;
    case 'R':
        options->races = whole("races", MAX_COUNT);
        break;
    case 's':
        options->seconds = seconds();
        break;
    case 'k':
        pair("skill", '-', CHICANE_MAX_SKILL, &options->worst_skill, &options->best_skill);
        break;
    case 'w':
        pair("wings", '/', CHICANE_MAX_WING, &options->front_wing, &options->rear_wing);
        break;
    case 't':
        options->rate = whole("rate", MAX_RATE);
        break;
    case 'a':
        options->accept_new_key = true;
        break;
    case 'N':
        options->nearest = true;
        break;
    case 'S':
        options->spectate = true;
        break;
    case 'U':
        options->sign_up = true;
        break;
    case 'j':
        options->json = true;
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'h':
        fputs(usage, stdout);
        exit(0);
    case 'v':
        printf("chicane-bot %s\n", chicane_version());
        exit(0);
    default:
        refuse(letter == ':' ? "%s needs a value" : "unknown option %s", word);
    }
}

bot_options options_read(int argc, char **argv)
{
    static const struct option known[] = {
        {"cars", required_argument, NULL, 'c'},
        {"name", required_argument, NULL, 'n'},
        {"room", required_argument, NULL, 'r'},
        {"password", required_argument, NULL, 'p'},
        {"enrol", required_argument, NULL, 'e'},
        {"laps", required_argument, NULL, 'l'},
        {"races", required_argument, NULL, 'R'},
        {"seconds", required_argument, NULL, 's'},
        {"skill", required_argument, NULL, 'k'},
        {"wings", required_argument, NULL, 'w'},
        {"rate", required_argument, NULL, 't'},
        {"accept-new-key", no_argument, NULL, 'a'},
        {"spectate", no_argument, NULL, 'S'},
        {"sign-up", no_argument, NULL, 'U'},
        {"json", no_argument, NULL, 'j'},
        {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"car", required_argument, NULL, 'C'},
        {"nearest", no_argument, NULL, 'N'},
        {NULL, 0, NULL, 0},
    };
    bot_options options = {.name = "bot",
                           .cars = 1,
                           .best_skill = CHICANE_MAX_SKILL,
                           .worst_skill = DEFAULT_WORST_SKILL,
                           .front_wing = CHICANE_DEFAULT_WING,
                           .rear_wing = CHICANE_DEFAULT_WING};
    for (int letter; (letter = getopt_long(argc, argv, ":h", known, NULL)) != -1;)
        take(&options, letter, argv[optind - 1]);
    if (optind == argc)
        refuse("name a server, as HOST or HOST:PORT");
    if (optind + 1 < argc)
        refuse("unexpected argument \"%s\"", argv[optind + 1]);
    options.address = argv[optind];
    char why[CHICANE_TEXT_BYTES];
    if (!chicane_address_is_valid(options.address, why, sizeof why))
        refuse("%s", why);

    size_t suffix_bytes = options.cars > 1 ? (size_t)snprintf(NULL, 0, "-%u", options.cars) : 0;
    if (!options.name[0] || strlen(options.name) + suffix_bytes >= CHICANE_NAME_BYTES)
        refuse("--name needs 1 to %u bytes", (unsigned)(CHICANE_NAME_BYTES - 1 - suffix_bytes));
    if (options.enrol_code && options.cars > 1)
        refuse("--enrol is for one car only");
    return options;
}
