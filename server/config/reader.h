/* What the parts of the configuration reader share. */
#ifndef SERVER_CONFIG_READER_H
#define SERVER_CONFIG_READER_H

#include "server/config/config.h"
#include "server/config/times.h"

#define CONFIG_KEYS_MAX 48

typedef struct config_reader config_reader;
typedef struct config_key config_key;

/* Reads one value, or one item of a list, into `field`. */
typedef bool config_setter(config_reader *reader, const config_key *key, void *field, char *value);

struct config_key {
    const char *name;
    config_setter *set;
    size_t offset; /* Of its field, within the section's structure. */
    uint32_t least, most;
    bool is_list; /* Its items are set one by one, and it may be given again to add more. */
};

typedef struct {
    const char *name;
    const config_key *keys; /* Ended by one with no name. */
    /* Returns the structure that the keys fill, or NULL if the name is in use. */
    void *(*open)(config_reader *reader, const char *name);
    bool (*close)(config_reader *reader); /* Checks its keys against each other; may be NULL. */
} config_section;

/* What is kept of a [room] until the sections that it refers to have been read. */
typedef struct {
    int key_lines[CONFIG_KEYS_MAX];
    settings_words sessions;
    int session_lines[SETTINGS_SESSIONS_MAX];
} config_draft;

/* A [round] section, until it is given to its room. */
typedef struct {
    char name[NAME_SIZE], room[NAME_SIZE];
    int line, track_line;
    char *track;
    int64_t start_unix_s; /* 0: postponed. */
} config_round;

struct config_reader {
    settings *all;
    const settings_words *default_tracks;
    int line;
    const config_section *section;
    void *target;
    int key_lines[CONFIG_KEYS_MAX];     /* Where each of the section's keys was given, or 0. */
    int comment_lines[CONFIG_KEYS_MAX]; /* Where it had a comment, or 0. */
    bool seen_server;
    config_time *starts; /* Of the room being read. */
    size_t start_count;
    int repeat_days;
    config_draft *drafts; /* One for each [room]. */
    size_t draft_count;
    config_round *rounds;
    size_t round_count;
    bool failed;
    char *why;
    size_t why_bytes;
};

extern const config_section config_sections[]; /* Ended by one with no name. */

/* Whether the key restricts access. If such a value is mistaken for a comment, the default would
 * let everyone in, so that is an error. */
bool config_key_guards(const config_key *key);

/* Keeps the first failure only, and returns false. */
bool config_fail(config_reader *reader, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Checks between sections, once all are read. */
bool config_finish(config_reader *reader);
/* Where the section that is being read gave the key, or 0. */
int config_line_of(const config_reader *reader, const char *key);

/* room_keys.c */
extern const config_key config_room_keys[];
void *config_open_room(config_reader *reader, const char *name);
bool config_close_room(config_reader *reader);
/* Once the whole file is read, since a room may name sections that follow it. */
bool config_check_room(config_reader *reader, settings_room *room, const config_draft *draft);

/* sessions.c */
extern const config_key config_session_keys[];
void *config_open_session(config_reader *reader, const char *name);
bool config_close_session(config_reader *reader);
config_setter config_add_session, config_set_grid;
bool config_resolve_sessions(config_reader *reader, settings_room *room, const config_draft *draft);

/* seasons.c */
extern const config_key config_championship_keys[], config_team_keys[], config_round_keys[];
void *config_open_championship(config_reader *reader, const char *name);
bool config_close_championship(config_reader *reader);
void *config_open_team(config_reader *reader, const char *name);
void *config_open_round(config_reader *reader, const char *name);
bool config_close_round(config_reader *reader);
config_setter config_add_points;
/* The first runs before the rooms are checked, and the second after. */
bool config_place_rounds(config_reader *reader);
bool config_finish_seasons(config_reader *reader);

config_setter config_set_number, config_set_size, config_set_seconds, config_set_switch,
    config_set_name, config_set_text, config_set_path, config_set_time, config_add_word,
    config_add_name;
/* Refuses the value, saying what was `wanted` instead. */
bool config_refuse(config_reader *reader, const config_key *key, const char *value,
                   const char *wanted);
/* A new string: `path` as seen from the configuration's folder. */
char *config_path(const settings *all, const char *path);

bool config_switch_parse(const char *value, bool *on);

/* webhooks.c */
extern const config_key config_webhook_keys[];
void *config_open_webhook(config_reader *reader, const char *name);
bool config_close_webhook(config_reader *reader);

/* strategy.c */
config_setter config_add_car, config_set_rule, config_set_rate, config_set_stops;
/* Once the room's tracks are loaded. */
bool config_check_strategy(config_reader *reader, const settings_room *room);

#endif
