/* The table of commands, and their handlers. */
#ifndef SERVER_CTL_COMMANDS_H
#define SERVER_CTL_COMMANDS_H

#include "server/ctl/ctl.h"

/* Fills in the command that the words begin with, and returns how many words name it, or 0. */
int commands_find(int argc, char **argv, ctl_command *found);
/* Lists what may follow a word such as "track". False if it begins no two-word command. */
bool commands_second_words(const char *first, char *list, size_t list_size);
/* Of every command, or of those whose first word is `first`. Returns how many it printed. */
int commands_print_help(const char *first);

ctl_handler ctl_leaderboard, ctl_boards, ctl_stops, ctl_laps, ctl_drivers, ctl_races, ctl_results,
    ctl_championships, ctl_standings, ctl_scores, ctl_log, ctl_bans, ctl_keys, ctl_trusted;
ctl_handler ctl_incidents, ctl_stored_incidents, ctl_protests, ctl_ratings;
ctl_handler ctl_teams, ctl_entries, ctl_sign_ups, ctl_calendar, ctl_rounds, ctl_qualifying,
    ctl_decisions;
ctl_handler ctl_track_add, ctl_track_remove, ctl_track_list, ctl_track_check, ctl_track_map,
    ctl_track_export;
ctl_handler ctl_status, ctl_say, ctl_logout, ctl_drain, ctl_fleet, ctl_live, ctl_steward, ctl_ping;
ctl_handler ctl_backup, ctl_restore, ctl_identity;

ctl_handler ctl_verify, ctl_lap_export, ctl_lap_import, ctl_lap_telemetry, ctl_race_export;

#endif
