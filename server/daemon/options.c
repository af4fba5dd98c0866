#include "server/daemon/options.h"

#include <getopt.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "server/config/config.h"
#include "server/daemon/fleet/numbered.h"
#include "server/fleet/fleet.h"
#include "server/sockets/address.h"

enum { EXIT_WRONG_CALL = 2, MAX_REPEATS = 64, CAUSE_BYTES = 400 };

static const char help[] =
    "usage: chicaned [OPTION...]\n"
    "\n"
    "The Chicane race server. With no configuration it opens the rooms \"hotlap\" and \"race\".\n"
    "\n"
    "  --config FILE         rooms and settings; SIGHUP reads it again\n"
    "  --state-dir DIR       where the database, key and admin socket are kept\n"
    "  --listen ADDR:PORT    the game's UDP port (default: 7450 on every address); repeatable\n"
    "  --http ADDR:PORT|off  the web pages (default: 127.0.0.1:7450)\n"
    "  --track NAME|FILE     for rooms that name none (default: the shipped ones); repeatable\n"
    "  --member N            one of a fleet's servers that share this machine and configuration\n"
    "  --check               check the configuration and its tracks, and exit\n"
    "  --help, --version\n";

static int wrong_call(const char *complaint, const char *word)
{
    fprintf(stderr, "chicaned: %s %s (see chicaned --help)\n", complaint, word);
    return EXIT_WRONG_CALL;
}

static bool are_addresses(const settings_words *places, char cause[CAUSE_BYTES])
{
    socket_address address;
    for (size_t i = 0; i < places->count; i++)
        if (!address_parse(places->items[i], &address, cause, CAUSE_BYTES))
            return false;
    return true;
}

static bool is_http_place(const char *place, char cause[CAUSE_BYTES])
{
    socket_address address;
    return !place || strcasecmp(place, "off") == 0 ||
           address_parse(place, &address, cause, CAUSE_BYTES);
}

int options_parse(daemon_options *options, int argc, char **argv)
{
    static const struct option known[] = {
        {"config", required_argument, NULL, 'c'}, {"state-dir", required_argument, NULL, 's'},
        {"listen", required_argument, NULL, 'l'}, {"http", required_argument, NULL, 'w'},
        {"track", required_argument, NULL, 't'},  {"member", required_argument, NULL, 'm'},
        {"check", no_argument, NULL, 'k'},        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {NULL, 0, NULL, 0}};
    static char *listen[MAX_REPEATS], *tracks[MAX_REPEATS];
    *options = (daemon_options){.listen.items = listen, .tracks.items = tracks};

    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        settings_words *list = option == 'l' ? &options->listen : &options->tracks;
        switch (option) {
        case 'c':
            options->config = optarg;
            break;
        case 's':
            options->state_dir = optarg;
            break;
        case 'w':
            options->http = optarg;
            break;
        case 'm':
            if (!(options->member = numbered_parse(optarg)))
                return wrong_call("--member takes a number from 1 to 255, not", optarg);
            break;
        case 'k':
            options->check = true;
            break;
        case 'l':
        case 't':
            if (list->count == MAX_REPEATS)
                return wrong_call("too many options, at", optarg);
            list->items[list->count++] = optarg;
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_SUCCESS;
        case 'v':
            puts("chicaned " PACKAGE_VERSION);
            return EXIT_SUCCESS;
        default:
            return wrong_call(option == ':' ? "a value must follow" : "unknown option",
                              argv[optind - 1]);
        }
    }
    if (optind < argc)
        return wrong_call("unexpected argument", argv[optind]);
    char cause[CAUSE_BYTES];
    if (!are_addresses(&options->listen, cause) || !is_http_place(options->http, cause))
        return wrong_call("bad address:", cause);
    return OPTIONS_RUN;
}

const settings_words *options_listen(const daemon_options *options, const settings *read)
{
    return options->listen.count ? &options->listen : &read->listen;
}

const char *options_http(const daemon_options *options, const settings *read)
{
    const char *http = options->http ? options->http : read->http;
    if (!http)
        return "127.0.0.1:" ADDRESS_DEFAULT_PORT;
    return strcasecmp(http, "off") == 0 ? NULL : http;
}

/* Returns the line of the file to blame, or 0 if all is well. */
static int find_fault(const settings *read, char cause[CAUSE_BYTES])
{
    if (!are_addresses(&read->listen, cause))
        return read->listen_line;
    if (!is_http_place(read->http, cause))
        return read->http_line;
    if (read->admin_group && !getgrnam(read->admin_group)) {
        snprintf(cause, CAUSE_BYTES, "this machine has no group \"%s\"", read->admin_group);
        return read->admin_group_line;
    }
    const char *fault = read->fleet ? fleet_connection_fault(read->fleet) : NULL;
    if (fault) {
        snprintf(cause, CAUSE_BYTES, "fleet %s", fault);
        return read->fleet_line;
    }
    return 0;
}

settings *options_read_settings(const daemon_options *options, char *why, size_t why_bytes)
{
    settings *read = config_read(options->config, &options->tracks, why, why_bytes);
    char cause[CAUSE_BYTES];
    int line = read ? find_fault(read, cause) : 0;
    if (line)
        snprintf(why, why_bytes, "%s:%d: %s", read->path, line, cause);
    else if (!read || !options->member ||
             numbered_adapt_settings(read, options->member, why, why_bytes))
        return read;
    settings_release(read);
    return NULL;
}
