#include "server/ctl/commands.h"

#include <stdio.h>
#include <string.h>

#include "server/store/steward/command.h"

/* A row with no name is a heading. The stewarding commands, which the store lists, come last. */
static const ctl_command commands[] = {
    {.summary = "Listings (each takes --limit N and --offset N)"},
    {"leaderboard", "[TRACK] [--driver NAME] [--car NAME] [--event NAME] [--board ID]",
     "each driver's best lap", ctl_leaderboard},
    {"boards", "[TRACK] [--event NAME]", "every board: tracks, events and old layouts", ctl_boards},
    {"laps", "[DRIVER] [--track NAME] [--room NAME] [--race RACE] [--event NAME]",
     "laps, the newest first", ctl_laps},
    {"drivers", "[NAME]", "everyone who has a name here", ctl_drivers},
    {"races", "[--room NAME] [--track NAME] [--driver NAME] [--championship NAME] [--round ID]",
     "races, the newest first", ctl_races},
    {"results", "[RACE] [the options of races]", "classifications", ctl_results},
    {"championships", "", "championships and their points", ctl_championships},
    {"standings", "[CHAMPIONSHIP]", "championship tables", ctl_standings},
    {"stops", "[RACE] [the options of races]", "pit stops", ctl_stops},
    {"incidents", "[RACE|FILE] [the options of races]",
     "contacts, spins and rejoins, with verdicts", ctl_incidents},
    {"protests", "[RACE]", "incidents that drivers have marked", ctl_protests},
    {"ratings", "[NAME]", "drivers' skill and safety", ctl_ratings},
    {"scores", "[CHAMPIONSHIP] [--driver NAME] [--team NAME] [--round ID]",
     "the points of each round", ctl_scores},
    {"teams", "[CHAMPIONSHIP] [--team NAME]", "the teams' tables", ctl_teams},
    {"entries", "[CHAMPIONSHIP] [--team NAME]", "entry lists and reserves", ctl_entries},
    {"sign-ups", "[CHAMPIONSHIP]", "who has asked to enter", ctl_sign_ups},
    {"calendar", "[CHAMPIONSHIP] [--room NAME]", "scheduled rounds, by date", ctl_calendar},
    {"rounds", "[CHAMPIONSHIP] [--room NAME]", "weekends that have begun, the newest first",
     ctl_rounds},
    {"qualifying", "[CHAMPIONSHIP] [--round ID] [--room NAME] [--driver NAME]",
     "qualifying results", ctl_qualifying},
    {"decisions", "[CHAMPIONSHIP] [--race RACE] [--round ID] [--driver NAME] [--team NAME]",
     "the stewards' decisions, as the public sees them", ctl_decisions},
    {"log", "[--race RACE] [--driver NAME]", "what admins and the server decided", ctl_log},
    {"bans", "", "bans in force", ctl_bans},
    {"keys", "[NAME]", "drivers' keys and enrolment", ctl_keys},
    {"trusted", "", "servers whose laps rank here", ctl_trusted},

    {.summary = "The running server"},
    {"status", "", "health, rooms, and each driver's delay and loss", ctl_status},
    {"rooms", "", "what each room is doing", ctl_live},
    {"who", "[ROOM]", "who is here, with addresses and keys", ctl_live},
    {"say", "[--room ROOM] TEXT", "send a message", ctl_say},
    {"mute", "NAME [TIME]", "stop a driver's chat; TIME is like 10min or 2h", ctl_live},
    {"unmute", "NAME", "let a driver chat again", ctl_live},
    {"kick", "NAME [REASON]", "disconnect a driver", ctl_live},
    {"readmit", "NAME", "put a retired driver back into the running race", ctl_live},
    {"ban", "NAME|KEY|ADDRESS[/BITS] [TIME] [REASON]", "ban, for a time or for good", ctl_live},
    {"ban-address", "NAME|ADDRESS[/BITS] [TIME] [REASON]", "ban the address that a driver is at",
     ctl_live},
    {"unban", "NAME|KEY|ADDRESS[/BITS]", "lift a ban", ctl_live},
    {"next", "[ROOM]", "go on to the next session", ctl_live},
    {"restart", "[ROOM]", "start the session again", ctl_live},
    {"extend", "[ROOM] TIME|LAPS", "lengthen the session", ctl_live},
    {"grid", "[ROOM] NAME...|qualifying|reversed [N]", "set the next grid, pole first", ctl_live},
    {"login", "NAME [TIME]", "a one-time link to the desk, for 12h unless told", ctl_live},
    {"logins", "", "the desk's links and logins", ctl_live},
    {"logout", "NAME|--all", "revoke an admin's links and logins", ctl_logout},
    {"reload", "", "read the configuration again", ctl_live},
    {"drain", "[off] [--wait]", "let races end and take no more, for an upgrade", ctl_drain},
    {"fleet", "", "the fleet's servers, with their state and load", ctl_fleet},
    {"ping", "HOST[:PORT] [--all]", "ask any server for its rooms; --all for a broadcast address",
     ctl_ping},

    {.summary = "Tracks, proofs and replays"},
    {"verify", "LAP|FILE|--race RACE|--all", "drive again, and compare with the claim", ctl_verify},
    {"lap export", "LAP [FILE]", "write a signed file, course included", ctl_lap_export},
    {"lap import", "FILE...", "verify and keep other servers' laps", ctl_lap_import},
    {"lap telemetry", "LAP|FILE", "a CSV row for each tick", ctl_lap_telemetry},
    {"race export", "RACE [FILE]", "write a signed replay of every car", ctl_race_export},
    {"track list", "", "shipped and added tracks, with their records", ctl_track_list},
    {"track add",
     "FILE|NAME [--name NAME] [--width METRES] [--direction WAY] [--start METRES] "
     "[--scale FACTOR] [--flat] [--layout N|NAME] [--scenery country|city|desert]",
     "keep a CSV, GeoJSON, GPX, KML, KMZ, OSM or VBO track by name", ctl_track_add},
    {"track remove", "NAME", "forget a track's name, keeping its times", ctl_track_remove},
    {"track check", "FILE|NAME [the options of add]", "fit a track and let the pilot lap it",
     ctl_track_check},
    {"track map", "FILE|NAME [--output FILE.svg] [the options of add]", "draw a track",
     ctl_track_map},
    {"track export", "FILE|NAME [FILE.course] [the options of add]",
     "write a course for the game to use offline", ctl_track_export},

    {.summary = "The state folder"},
    {"backup", "FILE", "copy results and the server's key, even while racing", ctl_backup},
    {"restore", "FILE [--force]", "put a backup in place, with the server stopped", ctl_restore},
    {"identity", "", "the keys that clients pin and other servers trust", ctl_identity},

    {.summary = "Stewarding (RACE is a number from races; the server need not be running)"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands, SUMMARY_COLUMN = 30 };

static bool command_at(size_t index, ctl_command *command)
{
    const command_form *form =
        index < COMMAND_COUNT ? NULL : command_form_at(index - COMMAND_COUNT);
    if (form)
        *command = (ctl_command){form->name, form->arguments, form->summary, ctl_steward};
    else if (index < COMMAND_COUNT)
        *command = commands[index];
    return form || index < COMMAND_COUNT;
}

static bool starts_with_word(const char *name, const char *word)
{
    size_t length = strcspn(name, " ");
    return strlen(word) == length && strncmp(name, word, length) == 0;
}

int commands_find(int argc, char **argv, ctl_command *found)
{
    for (size_t i = 0; command_at(i, found); i++) {
        if (!found->name || !starts_with_word(found->name, argv[0]))
            continue;
        const char *second = strchr(found->name, ' ');
        if (!second)
            return 1;
        if (argc > 1 && strcmp(second + 1, argv[1]) == 0)
            return 2;
    }
    return 0;
}

bool commands_second_words(const char *first, char *list, size_t list_size)
{
    size_t used = 0;
    ctl_command command;
    for (size_t i = 0; command_at(i, &command) && used < list_size; i++)
        if (command.name && starts_with_word(command.name, first))
            used += (size_t)snprintf(list + used, list_size - used, "%s%s", used ? "," : "",
                                     command.name + strlen(first) + !used);
    return used > 0;
}

int commands_print_help(const char *first)
{
    int printed = 0;
    ctl_command command;
    for (size_t i = 0; command_at(i, &command); i++) {
        if (!command.name && !first)
            printf("\n%s:\n", command.summary);
        if (!command.name || (first && !starts_with_word(command.name, first)))
            continue;
        int used = printf("  %s %s", command.name, command.arguments);
        if (used >= SUMMARY_COLUMN - 1) {
            putchar('\n');
            used = 0;
        }
        printf("%*s%s\n", SUMMARY_COLUMN - used, "", command.summary);
        printed++;
    }
    return printed;
}
