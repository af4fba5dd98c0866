/* Everything an admin can set, once it has been read and checked. Unchanging from then on. */
#ifndef SERVER_CORE_SETTINGS_H
#define SERVER_CORE_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/car/kinds.h"
#include "common/race/rules.h"
#include "common/timing/session.h"
#include "host/host_and_port.h"
#include "server/core/base/addresses.h"
#include "server/core/base/names.h"
#include "server/import/import.h"

#define SETTINGS_SESSIONS_MAX 8
#define SETTINGS_POINTS_MAX 32
#define SETTINGS_PROXIES_MAX 32
#define SETTINGS_WEBHOOKS_MAX 32
#define SETTINGS_URL_SIZE 1024

typedef struct named_track named_track;

typedef struct {
    char **items;
    size_t count;
} settings_words;

typedef struct {
    address_range items[SETTINGS_PROXIES_MAX + 1]; /* The first is built in. */
    size_t count;
} settings_proxies;

/* All zeros is the order of the session before the race. */
typedef struct {
    uint32_t reversed;  /* How many at the front are turned round. */
    bool by_qualifying; /* Qualifying's order, though there has been a race since. */
} settings_grid;

typedef struct {
    uint16_t points[SETTINGS_POINTS_MAX]; /* The winner's first. */
    size_t count;
} settings_scale;

/* Whether the room acts on verdicts. By default it does, unless it has an entry list. */
typedef enum {
    SETTINGS_CONTROL_DEFAULT,
    SETTINGS_CONTROL_AUTOMATIC,
    SETTINGS_CONTROL_ADVICE
} settings_control;

typedef struct {
    session_kind kind;
    uint32_t seconds; /* At most one of these two is set. With neither, practice never ends. */
    uint32_t laps;
    settings_grid grid;
    char name[NAME_SIZE]; /* Of its [session] section, or empty. */
} settings_session;

/* A [session] section. */
typedef struct {
    settings_session session;
    int line;
    bool has_grid, has_fastest_lap; /* Otherwise the room's and the championship's apply. */
    settings_scale scale;           /* Empty for the championship's. */
    uint32_t fastest_lap_points;
} settings_format;

typedef struct {
    char name[NAME_SIZE];
    int line; /* Of the section's heading; 0 for a default room. */
    settings_words tracks;
    named_track **loaded_tracks; /* One for each of `tracks`, once they are loaded. */
    int tracks_line, championship_line, event_line;
    settings_session sessions[SETTINGS_SESSIONS_MAX];
    size_t session_count;
    uint32_t cars, copies, bots, spectators;
    bool contact;
    uint32_t kinds; /* A mask of the cars that may race; 0 is the Revs. */
    race_rules strategy;
    char *password;       /* Or NULL. */
    settings_words entry; /* Names that may drive; empty for anyone. */
    bool is_public;       /* Whether outsiders may see into it. */
    bool shows_past; /* `public = on` is written, so what was driven while it was private is too. */
    settings_grid grid;
    bool hold_on_grid; /* Cars cannot move before the start, so nobody jumps it. */
    uint32_t jump_start_penalty_s, cut_penalty_s, wrong_way_penalty_s;
    settings_control race_control;
    uint32_t contact_penalty_s, least_safety;
    uint32_t wait_s;        /* For more drivers, before a weekend. */
    bool waits_for_admin;   /* A weekend starts only with the command "next". */
    uint32_t grace_s;       /* After the flag. 0: as long as the slowest car should need. */
    uint32_t results_s;     /* Between sessions. */
    uint32_t rejoin_s;      /* A dropped driver's car and laps are kept this long. */
    int64_t *starts_unix_s; /* Ascending. Weekend n is on track n. None: one after another. */
    size_t start_count;
    /* With [round] sections: one for each of `tracks`. Those past `start_count` are postponed. */
    settings_words round_names;
    int *track_lines;
    size_t track_line_count;
    bool takes_sign_ups;
    bool bans_autopilot;
    uint32_t banned_aids;         /* A mask, as in Session. */
    uint32_t late_start_s;        /* A start missed by longer than this is skipped. */
    char championship[NAME_SIZE]; /* Or empty. */
    char event[NAME_SIZE];        /* Or empty. */
} settings_room;

typedef struct {
    char name[NAME_SIZE];
    int line;
    settings_scale scale;
    uint32_t fastest_lap_points, pole_points;
    uint32_t drop; /* How many of each driver's worst rounds do not count. */
    bool takes_sign_ups;
    uint32_t places; /* On its entry list; 0 without sign-ups. */
} settings_championship;

typedef struct {
    char name[NAME_SIZE], championship[NAME_SIZE];
    int line;
    settings_words drivers;
    bool has_colour;
    uint32_t rgb;
} settings_team;

typedef struct {
    char name[NAME_SIZE];
    int line;
    char url[SETTINGS_URL_SIZE]; /* A secret. */
    bool is_discord;
    unsigned types; /* A mask of feed_type. */
} settings_webhook;

/* A track file with its import options, which rooms refer to by name. */
typedef struct {
    char name[NAME_SIZE];
    int line;
    char *file;
    import_options options;
} settings_track;

/* While it is open, laps in the rooms that name it go to its own board. */
typedef struct {
    char name[NAME_SIZE];
    int line;
    int64_t opens_unix_s, closes_unix_s; /* 0 if unbounded. */
} settings_event;

typedef struct {
    char *path; /* Of the file, for messages; NULL without one. */
    char name[NAME_SIZE];
    char *motd;            /* Said to each driver who joins, or NULL. */
    settings_words listen; /* "ADDR:PORT" as typed; empty for the default. */
    char *http;            /* "ADDR:PORT" as typed, "off", or NULL for the default. */
    int listen_line, http_line;
    host_and_port public_address;     /* What players are told to join; its host may be empty. */
    settings_proxies trusted_proxies; /* Whose X-Forwarded-For is believed. */
    char *state_dir;                  /* Or NULL for the default. */
    char *site_url;    /* Where visitors find the pages, ending in a slash; or NULL. */
    char *admin_group; /* May use the admin socket; or NULL. */
    int admin_group_line;
    char *fleet; /* A connection string, which may hold a password; or NULL. */
    int fleet_line;
    uint32_t max_clients, max_per_address;
    uint32_t receive_buffer_bytes; /* 0: as large as the system allows. */
    uint32_t keep_proofs_mb, keep_replays_mb;
    settings_words admins; /* Enrolled drivers who may give commands in chat. */

    settings_room *rooms; /* At least one; the first is the default. */
    size_t room_count;
    settings_championship *championships;
    size_t championship_count;
    settings_format *formats;
    size_t format_count;
    settings_team *teams;
    size_t team_count;
    settings_event *events;
    size_t event_count;
    settings_track *tracks;
    size_t track_count;
    settings_webhook *webhooks;
    size_t webhook_count;

    unsigned holders;
} settings;

/* Defaults and no rooms, with one holder. Holders must all be on one thread at a time. */
settings *settings_create(void);
void settings_remove_room(settings *all, size_t index);
settings *settings_hold(settings *held);
void settings_release(settings *held);

/* Appends a room with the defaults. Earlier rooms may move. */
settings_room *settings_add_room(settings *all, const char *name);
void settings_words_add(settings_words *words, const char *word);
void settings_words_free(settings_words *words);
/* Whether the list holds this name, in any letter case. */
bool settings_words_have(const settings_words *words, const char *name);

const settings_room *settings_find_room(const settings *all, const char *name);
const settings_event *settings_find_event(const settings *all, const char *name);
const settings_championship *settings_find_championship(const settings *all, const char *name);
const settings_track *settings_find_track(const settings *all, const char *name);
const settings_format *settings_find_format(const settings *all, const char *name);
/* NULL if the driver is in none of that championship's teams. */
const settings_team *settings_team_of(const settings *all, const char *championship,
                                      const char *driver);
/* Takes "qualifying", "previous", "reversed" or "reversed 8". The first two are the same here. */
bool settings_grid_parse(const char *text, settings_grid *grid);
bool settings_room_has_entry_list(const settings_room *room);
/* Empty without [round] sections. */
const char *settings_name_of_round(const settings_room *room, size_t round);
named_track *settings_track_of_round(const settings_room *room, size_t round);
/* The Revs alone with no rule of strategy, which any release of the game can race. */
bool settings_room_is_classic(const settings_room *room);
bool settings_room_is_endless(const settings_room *room);
bool settings_room_is_automatic(const settings_room *room);

#endif
