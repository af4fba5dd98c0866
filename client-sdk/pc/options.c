#include "client-sdk/pc/options.h"

#include "client-sdk/pc/display/display.h"
#include "client-sdk/pc/link.h"
#include <SDL.h>
#include <chicane/pipe.h>
#include <chicane/scene.h>
#include <chicane/strategy.h>
#include <getopt.h>

static const char usage[] =
    "Usage: chicane [HOST[:PORT] | chicane://HOST[:PORT]/ROOM] [OPTION]...\n"
    "Race on a Chicane server, or offline. With no server or circuit, start at the menu.\n\n"
    "  --name NAME          drive under this name\n"
    "  --car NAME           revs, touring or prototype\n"
    "  --colour NAME        of the car: red, blue, yellow, green, white, orange, cyan, purple,\n"
    "                       pink, black, lime, navy, silver, maroon, teal or forest\n"
    "  --number N           on the car, 1 to 99\n"
    "  --nearest            join the nearest server of HOST's fleet that has room\n"
    "  --room ROOM          join this room, not the server's default\n"
    "  --password WORD      the room's password\n"
    "  --enrol CODE         the one-time code from a league's admin\n"
    "  --spectate           watch without a car\n"
    "  --accept-new-key     trust the server even if its key has changed\n"
    "  --track NAME|FILE    race offline on a built-in circuit, one raced online, or a file\n"
    "  --line               show the racing line\n"
    "  --replay FILE        play an exported lap or race\n"
    "  --autopilot          let the computer drive; its laps rank apart\n"
    "  --camera NAME        chase, cockpit, trackside or helicopter\n"
    "  --size WIDTHxHEIGHT  of the window\n"
    "  --fullscreen\n"
    "  --renderer NAME      automatic, opengl or software\n"
    "  --seconds S          quit after this long\n"
    "  --screenshot FILE    save the last picture as a BMP\n"
    "  --export-key FILE    save the driver's key, to carry to another machine\n"
    "  --import-key FILE    take the driver's key from such a file\n"
    "  --help, --version\n";

static _Noreturn void refuse(const char *cause, const char *word)
{
    fprintf(stderr, "chicane: %s '%s' (see --help)\n", cause, word);
    exit(2);
}

static int camera_named(const char *name)
{
    for (chicane_camera camera = 0; camera < CHICANE_CAMERAS; camera++) {
        if (SDL_strcasecmp(chicane_camera_text(camera), name) == 0)
            return (int)camera;
    }
    refuse("no such camera:", name);
}

static int colour_named(const char *name)
{
    for (unsigned colour = 1; colour <= CHICANE_COLOURS; colour++) {
        if (SDL_strcasecmp(chicane_colour_text(colour), name) == 0)
            return (int)colour;
    }
    refuse("no such colour:", name);
}

static int car_named(const char *name)
{
    chicane_car_kind kind;
    if (!chicane_car_kind_named(name, &kind))
        refuse("--car takes revs, touring or prototype, not", name);
    return (int)kind;
}

static int read_car_number(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > CHICANE_MAX_NUMBER)
        refuse("--number takes 1 to 99, not", text);
    return (int)number;
}

static int renderer_named(const char *name)
{
    for (display_method method = 0; method < DISPLAY_METHODS; method++) {
        if (SDL_strcasecmp(display_method_text(method), name) == 0)
            return (int)method;
    }
    refuse("--renderer takes automatic, opengl or software, not", name);
}

static void read_size(options *given, const char *text)
{
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 320 || width > 8192 || height < 240 || height > 8192)
        refuse("--size takes 320x240 to 8192x8192, not", text);
    given->width = (int)width;
    given->height = (int)height;
}

static double read_seconds(const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0))
        refuse("--seconds takes a positive number, not", text);
    return seconds;
}

static void take(options *given, int option, const char *value)
{
    const char *texts = "nrpeRoxit", *text = strchr(texts, option);
    const char **fields[] = {&given->name,       &given->room,       &given->password,
                             &given->enrol_code, &given->replay,     &given->screenshot,
                             &given->export_key, &given->import_key, &given->track};
    if (text)
        *fields[text - texts] = value;
    else if (option == 'c')
        given->camera = camera_named(value);
    else if (option == 'K')
        given->car = car_named(value) + 1;
    else if (option == 'C')
        given->colour = colour_named(value);
    else if (option == 'N')
        given->number = read_car_number(value);
    else if (option == 'G')
        given->renderer = renderer_named(value);
    else if (option == 'z')
        read_size(given, value);
    else if (option == 's')
        given->seconds = read_seconds(value);
    given->autopilot |= option == 'a';
    given->accept_new_key |= option == 'k';
    given->nearest |= option == 'E';
    given->racing_line |= option == 'l';
    given->spectate |= option == 'w';
    given->fullscreen |= option == 'f';
}

static void follow_link(options *given)
{
    static race_link link;
    const char *fault = race_link_read(given->address, &link);
    if (fault) { /* The link is not shown, since it may be written to mislead. */
        fprintf(stderr, "chicane: %s\n", fault);
        exit(2);
    }
    given->address = link.address;
    if (!given->room && link.room[0])
        given->room = link.room;
}

options options_read(int argc, char **argv)
{
    static const struct option known[] = {{"name", required_argument, NULL, 'n'},
                                          {"room", required_argument, NULL, 'r'},
                                          {"password", required_argument, NULL, 'p'},
                                          {"enrol", required_argument, NULL, 'e'},
                                          {"replay", required_argument, NULL, 'R'},
                                          {"screenshot", required_argument, NULL, 'o'},
                                          {"export-key", required_argument, NULL, 'x'},
                                          {"import-key", required_argument, NULL, 'i'},
                                          {"track", required_argument, NULL, 't'},
                                          {"camera", required_argument, NULL, 'c'},
                                          {"car", required_argument, NULL, 'K'},
                                          {"colour", required_argument, NULL, 'C'},
                                          {"color", required_argument, NULL, 'C'},
                                          {"number", required_argument, NULL, 'N'},
                                          {"renderer", required_argument, NULL, 'G'},
                                          {"size", required_argument, NULL, 'z'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"autopilot", no_argument, NULL, 'a'},
                                          {"nearest", no_argument, NULL, 'E'},
                                          {"line", no_argument, NULL, 'l'},
                                          {"spectate", no_argument, NULL, 'w'},
                                          {"fullscreen", no_argument, NULL, 'f'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"accept-new-key", no_argument, NULL, 'k'},
                                          {0}};
    options given = {.camera = -1, .renderer = -1};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == 'v') {
            fputs(option == 'h' ? usage : "chicane " PACKAGE_VERSION "\n", stdout);
            exit(0);
        }
        if (option == '?' || option == ':')
            refuse(option == '?' ? "unknown option" : "a value must follow", argv[optind - 1]);
        take(&given, option, optarg);
    }
    given.address = argv[optind];
    if (optind + 1 < argc)
        refuse("unexpected argument", argv[optind + 1]);
    if (given.address && race_link_is_meant(given.address))
        follow_link(&given);
    char why[CHICANE_TEXT_BYTES];
    if (given.address && !chicane_address_is_valid(given.address, why, sizeof why))
        refuse("a server is HOST or HOST:PORT, with a port from 1 to 65535, not", given.address);
    if ((given.address != NULL) + (given.replay != NULL) + (given.track != NULL) > 1)
        refuse("give only one of a server, --track and", "--replay");
    if (!given.address && (given.room || given.password || given.enrol_code || given.spectate))
        refuse("a server's address is needed for", given.room       ? "--room"
                                                   : given.password ? "--password"
                                                   : given.spectate ? "--spectate"
                                                                    : "--enrol");
    if (!given.address && (given.accept_new_key || given.nearest))
        refuse("a server's address is needed for",
               given.nearest ? "--nearest" : "--accept-new-key");
    if (given.name && (!given.name[0] || strlen(given.name) >= CHICANE_NAME_BYTES))
        refuse("a name has 1 to 32 bytes, unlike", given.name);
    return given;
}
