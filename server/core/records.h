/* What the server core hands to the store, and what comes back later. The core never waits.
 *
 * Records are stored in the order given, and storing one twice changes nothing. Zero a record
 * before filling it. Text is NUL-terminated UTF-8; `_unix_ms` is wall-clock time. */
#ifndef SERVER_CORE_RECORDS_H
#define SERVER_CORE_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/incidents/incident.h"
#include "common/race/livery.h"
#include "common/timing/classify.h"

enum {
    RECORD_KEY_BYTES = 32,
    RECORD_DIGEST_BYTES = 32,
    RECORD_NAME_SIZE = 33,  /* A driver's name and its NUL. */
    RECORD_LABEL_SIZE = 65, /* Rooms, tracks, events, championships, actors. */
    RECORD_TEXT_SIZE = 256,
    RECORD_SECTORS = 3,
    RECORD_MAX_ENTRANTS = 32,
    RECORD_MAX_BOARD_ROWS = 100,
    RECORD_MAX_INCIDENTS = 9999, /* In one race. */
    RECORD_FIRST_SAFETY = 50,    /* The rating of a driver who has not raced. */
};

/* The members of a fleet give out numbers for laps, races and rounds without asking each other.
 * Each has a number of its own, from 1 to 999, and all the numbers that it gives end in that. A
 * single server is member 0, and counts up in ones. */
enum { RECORD_NUMBER_STEP = 1000, RECORD_NOBODYS_NUMBER = RECORD_NUMBER_STEP };
static inline int64_t record_number_after(int64_t highest, uint32_t member)
{
    if (!member)
        return highest + 1;
    int64_t number = highest - highest % RECORD_NUMBER_STEP + member;
    return number > highest ? number : number + RECORD_NUMBER_STEP;
}

/* The values are stored. */
typedef enum {
    RECORD_RACE_COMPLETED = 1,
    RECORD_RACE_INTERRUPTED, /* The daemon stopped: classified from the laps saved so far. */
    RECORD_RACE_ABANDONED,   /* Restarted or skipped by an admin: it has no results. */
} record_ending;

typedef struct {
    char name[RECORD_LABEL_SIZE]; /* Without the number of the copy. */
    bool is_private;              /* What is driven in it is shown only to those in it. */
    /* For RECORD_ROOM, which hides a private room's past too, and shows it again only with this. */
    bool shows_past;
} record_room;

/* A key's first lap or race claims the name; ANSWER_DRIVER confirms it. */
typedef struct {
    uint8_t key[RECORD_KEY_BYTES];
    char name[RECORD_NAME_SIZE];
    bool is_bot; /* The server's own grid filler: it has no key and claims nothing. */
    car_livery livery;
} record_driver;

/* Every counted lap. A bot's lap only advances its race entry, and gets no answer. */
typedef struct {
    record_driver driver;
    record_room room;
    session_kind session;
    uint8_t course[RECORD_DIGEST_BYTES]; /* The digest of a stored course. */
    char event[RECORD_LABEL_SIZE];       /* If open: the lap is on its board and the track's. */
    int64_t set_unix_ms;
    uint32_t lap_ms, sector_ms[RECORD_SECTORS];
    uint8_t front_wing, rear_wing;
    uint8_t car; /* car_kind */
    bool valid, on_board, autopilot;
    uint32_t faults; /* lap_fault bits */
    /* In qualifying and in a race: */
    int64_t round_id;
    uint32_t slot;
    uint32_t grid;        /* record_entrant.grid */
    int64_t race_time_us; /* From the start to this crossing, without penalties. */
    /* In a race, the rest of the entry's progress, which is so saved with its lap. */
    int64_t race_id;
    uint32_t race_laps;  /* Counted laps, this one included. */
    uint32_t penalty_ms; /* All that the marshals have given so far. */
    bool took_flag;
} record_lap;

/* A car in a race or in qualifying. The numbers are those of classify_raced. */
typedef struct {
    record_driver driver;
    uint32_t grid; /* It names the entry within its session. */
    classify_status status;
    uint32_t laps, best_lap_ms, penalty_ms, road_laps;
    int64_t race_time_us, best_at_us, road_us;
    bool autopilot;     /* The computer drove it for some of the session. */
    bool set_aside;     /* As in timekeeper.h. */
    uint8_t car;        /* car_kind */
    uint32_t grid_drop; /* The places of a stewards' grid drop that this start serves. */
} record_entrant;

/* A weekend in a room, as it is now. */
typedef struct {
    int64_t round_id; /* The core counts up from ANSWER_LOADED's. */
    record_room room;
    char championship[RECORD_LABEL_SIZE];   /* Empty if none. */
    int64_t turn;                           /* Its place in the room's rotation of tracks. */
    int64_t scheduled_unix_ms, due_unix_ms; /* As configured, and after any extension; or 0. */
    bool is_spent;                          /* It is not to be run again. */
    char name[RECORD_LABEL_SIZE];           /* Of its [round] section, or empty. */
    bool is_new;                            /* Its number has only just been given out. */
} record_round;

/* One that begins replaces any earlier run of its slot, and of the slots after it. */
typedef struct {
    int64_t round_id;
    uint32_t slot; /* Its place in the weekend, from 0. */
    session_kind kind;
    uint8_t course[RECORD_DIGEST_BYTES];
    int64_t at_unix_ms;
    int64_t first_race_id; /* The races that it replaces have lower numbers. */
} record_session;

/* Sent again, with no entrants, when the race is extended. */
typedef struct {
    int64_t race_id; /* The core counts up from ANSWER_LOADED's. */
    int64_t round_id;
    uint32_t slot;
    record_room room;
    uint8_t course[RECORD_DIGEST_BYTES];
    char championship[RECORD_LABEL_SIZE]; /* Empty if none. */
    char session[RECORD_LABEL_SIZE];      /* The name of its [session] section, or empty. */
    int64_t start_unix_ms;
    /* As in session_rules. Edition 0 is the first. */
    uint32_t edition, laps, duration_s, penalty_ms[OFFENCES];
    bool has_classes; /* Each kind of car then scores apart. */
} record_race_start;

typedef struct {
    int64_t race_id;
} record_race_entry;

typedef struct {
    int64_t race_id;
    uint32_t grid, number; /* Its entry, and which of that entry's stops it is, from 1. */
    uint32_t race_lap;     /* On which the car came in. */
    uint32_t stopped_ms, lane_ms;
    uint32_t tyres, old_tyres; /* tyre_compound, as it left and as it came in. */
} record_pit_stop;

typedef struct {
    int64_t race_id, end_unix_ms;
    record_ending ending;
    bool as_it_stood; /* An admin ended it, and it keeps its order on the road. */
} record_race_end;

/* A race's replay is its parts joined in order, so a long one need not be held in memory. */
typedef struct {
    int64_t race_id;
    uint32_t part; /* From 0. */
} record_replay;

/* As race_incident, with the cars named by their record_entrant.grid. */
typedef struct {
    int64_t race_id, at_unix_ms;
    uint32_t number;
    record_room room;
    incident_kind kind;
    uint32_t race_lap, at_ms, at_m, impact_mm_s; /* The time is from the start. */
    uint32_t grid, other_grid;                   /* The second is 0 for a spin. */
    char driver[RECORD_NAME_SIZE], other[RECORD_NAME_SIZE];
    uint32_t lost_ms, other_lost_ms;
    char reason[RECORD_LABEL_SIZE];
    bool is_blamed; /* Whether `driver` is at fault. */
    /* What that costs. The store makes decisions of these, as it does of the stewards' commands. */
    bool black_flag;
    uint32_t penalty_ms;
} record_incident;

/* It may arrive before its incident. A later one by the same driver replaces it. */
typedef struct {
    int64_t race_id, at_unix_ms;
    uint32_t number, grid;
    char text[RECORD_TEXT_SIZE];
} record_protest;

static inline int64_t record_incident_id(int64_t race_id, uint32_t number)
{
    return race_id * (RECORD_MAX_INCIDENTS + 1) + number;
}

/* A later ban of the same key or address replaces the earlier one. */
typedef struct {
    bool by_address;
    uint8_t target[RECORD_KEY_BYTES]; /* A key, or 16 bytes of IPv6 or IPv4-mapped address. */
    uint8_t prefix_bits;              /* Of those 128; 0 for a key. */
    char label[RECORD_LABEL_SIZE];    /* The driver's name or the address, as text. */
    char reason[RECORD_TEXT_SIZE];
    int64_t since_unix_ms, until_unix_ms; /* Until 0: for good. */
} record_ban;

/* A later mute of the same target replaces the earlier one. To lift it, end it now. */
typedef struct {
    char target[RECORD_LABEL_SIZE]; /* A key in hex, or ADDRESS[/BITS]. */
    char label[RECORD_LABEL_SIZE];
    int64_t until_unix_ms; /* 0: until lifted. */
} record_mute;

/* A line for the stewards' log: an admin's live command, or a penalty that the server gave. */
typedef struct {
    int64_t at_unix_ms, race_id; /* Race 0 if none. */
    char actor[RECORD_LABEL_SIZE], action[RECORD_NAME_SIZE], subject[RECORD_LABEL_SIZE];
    char detail[RECORD_TEXT_SIZE];
} record_log;

typedef struct {
    char name[RECORD_LABEL_SIZE];
    uint16_t points[RECORD_MAX_ENTRANTS]; /* The winner's first. */
    uint16_t fastest_lap_points;
    uint16_t dropped_scores;
    uint16_t pole_points;
    uint16_t places;  /* On its entry list, if it takes sign-ups; otherwise 0. */
    bool has_no_room; /* In a fleet it then gives way to the server that holds its rounds. */
} record_championship;

/* A driver of a championship's team or entry list. Either name may be empty. */
typedef struct {
    char driver[RECORD_NAME_SIZE], team[RECORD_NAME_SIZE];
    char colour[sizeof "#rrggbb"]; /* The team's, or empty. */
    bool is_entered;
} record_lineup;

/* What the races of a named session pay, in place of the championship's points. */
typedef struct {
    char championship[RECORD_LABEL_SIZE], session[RECORD_LABEL_SIZE];
    uint16_t points[RECORD_MAX_ENTRANTS];
    uint16_t fastest_lap_points, pole_points;
} record_scale;

/* A round on the calendar. With no name and no start, it only says whose room this is. */
typedef struct {
    record_room room;
    char championship[RECORD_LABEL_SIZE], name[RECORD_LABEL_SIZE];
    uint8_t course[RECORD_DIGEST_BYTES];
    int64_t start_unix_ms; /* 0: postponed. */
    uint32_t late_start_s;
} record_fixture;

/* It claims the driver's name, as a lap does. */
typedef struct {
    record_driver driver;
    char championship[RECORD_LABEL_SIZE];
    int64_t at_unix_ms;
    bool withdraws;
} record_sign_up;

typedef struct {
    char name[RECORD_LABEL_SIZE];
    uint8_t course[RECORD_DIGEST_BYTES];
    record_room room;
    int64_t opens_unix_ms, closes_unix_ms; /* 0 if unbounded. */
} record_event;

typedef struct {
    char name[RECORD_LABEL_SIZE];
    uint8_t course[RECORD_DIGEST_BYTES];
    uint32_t length_m, scenery;
    bool has_source;
    uint8_t source[RECORD_DIGEST_BYTES]; /* The importer's digest of points and options. */
} record_track;

/* Where an imported lap comes from. It has only bytes, so that it can start a payload. */
typedef struct {
    uint8_t origin[RECORD_KEY_BYTES], signature[64];
    uint8_t is_own; /* The importing server signed it. */
} record_signature;

/* How release 1.0 noted a mute, or a room's round or start. Only its spool has these. */
typedef struct {
    char name[2 * RECORD_LABEL_SIZE];
    int64_t value;
} record_mark;

typedef struct {
    uint8_t course[RECORD_DIGEST_BYTES];
    char event[RECORD_LABEL_SIZE]; /* Empty for the track's own board. */
    uint8_t key[RECORD_KEY_BYTES]; /* Who asks, */
    record_room room;              /* and from where. */
    uint32_t first_rank, rows;     /* A board: from rank 1; 0 rows for the asker's alone. */
    int64_t lap_id;                /* A ghost: this lap, or if 0, */
    bool own_best;                 /* the asker's best, or else the lap at first_rank (0 is 1). */
    uint8_t car;                   /* Whose board it is. */
} record_query;

typedef enum {
    RECORD_LAP,            /* lap; payload: its proof. Answered by ANSWER_LAP. */
    RECORD_RACE_START,     /* race_start; payload: record_entrant[]. */
    RECORD_ROUND,          /* round */
    RECORD_SESSION,        /* session */
    RECORD_QUALIFYING_END, /* session; payload: record_entrant[]. */
    RECORD_RACE_ENTRY,     /* race_entry; payload: the record_entrant that has changed. */
    RECORD_RACE_END,       /* race_end; payload: record_entrant[], in any order. */
    RECORD_REPLAY,         /* replay; payload: the part. */
    RECORD_ENROLLED,       /* driver: this key gave that name's one-time code. */
    RECORD_BAN,            /* ban */
    RECORD_UNBAN,          /* ban: by_address, target and prefix_bits alone. */
    RECORD_LOG,            /* log */
    RECORD_ROOM,           /* room: these three at start and at each reload. */
    RECORD_CHAMPIONSHIP,   /* championship; payload: record_lineup[]. */
    RECORD_EVENT,          /* event */
    RECORD_MARK,           /* mark */
    RECORD_PIT_STOP,       /* pit_stop */
    RECORD_MUTE,           /* mute */
    RECORD_INCIDENT,       /* incident */
    RECORD_PROTEST,        /* protest */
    RECORD_SCALE,          /* scale */
    RECORD_CALENDAR,       /* payload: record_fixture[], in place of all earlier ones. */
    RECORD_SIGN_UP,        /* sign_up */
    /* The store makes these for itself. */
    RECORD_TRACK,         /* track; payload: its course. */
    RECORD_COURSE,        /* The same, for a course that is not to be the track of its name. */
    RECORD_TRACK_REMOVED, /* track: its name alone. */
    RECORD_IMPORT,    /* lap; payload: a record_signature and the proof. Answered by ANSWER_LAP. */
    RECORD_INTERRUPT, /* The server's running races are over, because it has stopped. */
    RECORD_CHOICES,   /* payload: for the next record. See server/store/fleet/choices.h. */
    /* The kinds above are stored. They and commands are listed in server/store/spool/fields.c. */
    RECORD_COMMAND,     /* log: at_unix_ms and actor; payload: a stewarding command's words, each
                           with its NUL. Answered by ANSWER_COMMAND. */
    RECORD_QUERY_BOARD, /* query. Answered by ANSWER_BOARD. */
    RECORD_QUERY_GHOST, /* query. Answered by ANSWER_GHOST. */
} record_kind;

typedef struct {
    record_kind kind;
    uint64_t ticket;     /* Yours; it comes back in the answer. */
    const void *payload; /* Copied before the hook returns. */
    size_t payload_bytes;
    union {
        record_lap lap;
        record_race_start race_start;
        record_round round;
        record_session session;
        record_race_entry race_entry;
        record_race_end race_end;
        record_pit_stop pit_stop;
        record_replay replay;
        record_incident incident;
        record_protest protest;
        record_driver driver;
        record_ban ban;
        record_mute mute;
        record_log log;
        record_room room;
        record_championship championship;
        record_scale scale;
        record_sign_up sign_up;
        record_event event;
        record_track track;
        record_mark mark;
        record_query query;
    };
} record;

/* Never blocks, never fails, and never answers before it returns. */
typedef void record_hook(void *context, const record *item);

/* Sent after the commit. The ranks are on the event's board if the lap has an event. */
typedef struct {
    int64_t lap_id;
    uint32_t lap_ms, sector_ms[RECORD_SECTORS];
    bool valid;
    bool on_board; /* False too if the store refused it a place; `message` says why. */
    bool personal_best, track_record;
    bool was_known;         /* It had been stored before. */
    uint32_t rank, best_ms; /* Of the driver's best lap, which may be older; 0 if none. */
    uint32_t board_size;
} answer_lap;

typedef struct {
    int64_t lap_id, set_unix_ms;
    uint32_t rank; /* 0: no such row, or a ghost that is not on the board. */
    uint32_t lap_ms, sector_ms[RECORD_SECTORS];
    char driver[RECORD_NAME_SIZE];
    bool autopilot;
} answer_row;

typedef struct {
    uint32_t board_size, row_count;
    answer_row own;
} answer_board;

/* A driver as now stored. It replaces whatever was cached under was_name and was_key. */
typedef struct {
    int64_t driver_id;
    char name[RECORD_NAME_SIZE], was_name[RECORD_NAME_SIZE]; /* Empty if new, or at start. */
    uint8_t key[RECORD_KEY_BYTES], was_key[RECORD_KEY_BYTES];
    bool has_key, had_key;
    bool enrolled;
    bool has_code; /* A key that gives a code with this digest takes the name over. */
    uint8_t code_digest[RECORD_DIGEST_BYTES];
    uint32_t safety; /* The rating, 1 to 99; 0 before the first race. */
} answer_driver;

/* Where a room's rounds had got to. */
typedef struct {
    char room[RECORD_LABEL_SIZE];
    int64_t turn;               /* Of its next round. */
    int64_t last_start_unix_ms; /* The scheduled start that it used last, or 0. */
    /* A round that was begun or put off, and is still to be run; or zeros. */
    int64_t open_round_id, open_scheduled_unix_ms, open_due_unix_ms;
} answer_calendar;

typedef enum {
    DECISION_PENALTY,
    DECISION_DISQUALIFY,
    DECISION_REINSTATE,
    DECISION_VOID,
    DECISION_UNVOID,
    /* Those above are about a car, and these about a race. */
    DECISION_FINAL,
    DECISION_ABANDON,
    DECISION_REOPEN
} decision_kind;

/* A steward's decision that has just been stored, for the room that it concerns. */
typedef struct {
    decision_kind kind;
    int64_t race_id, round_id; /* Each is 0 where there is none. */
    uint32_t slot;
    uint32_t grid; /* record_entrant.grid; 0 for a lap of practice. */
    int32_t penalty_ms;
    /* Of a lap: */
    uint8_t key[RECORD_KEY_BYTES];
    int64_t lap_set_unix_ms;
    uint32_t lap_ms;
} answer_decision;

typedef enum {
    SEASON_PENDING, /* These four are the states of a driver's sign-up. */
    SEASON_ENTERED,
    SEASON_RESERVE,
    SEASON_DECLINED,
    SEASON_GRID_DROP,
    SEASON_RACED_ROUND /* A named round that has a result. */
} season_fact_kind;

typedef struct {
    season_fact_kind kind;
    char name[RECORD_NAME_SIZE]; /* Of the driver or the round. */
    uint32_t places;             /* Of a grid drop. */
} season_fact;

/* Its facts replace all that was known of the championship. */
typedef struct {
    char championship[RECORD_LABEL_SIZE];
} answer_season;

/* A car's points from a race, and where its driver now stands. */
typedef struct {
    uint32_t grid, points, position;
    int32_t total;
} answer_score;

typedef struct {
    int64_t race_id;
} answer_points;

typedef struct {
    int64_t next_race_id, next_round_id;
    uint32_t member; /* As for record_number_after. */
} answer_loaded;

/* At start come every driver, ban and mute in force, and calendar, and then ANSWER_LOADED. */
typedef enum {
    ANSWER_DRIVER,   /* driver: also whenever one is made, renamed, enrolled or given a new key. */
    ANSWER_BAN,      /* ban: at start only. */
    ANSWER_MUTE,     /* mute: at start only. */
    ANSWER_CALENDAR, /* calendar: at start only. */
    ANSWER_SEASON,   /* season; payload: season_fact[]. A message is for its rooms' drivers. */
    ANSWER_LOADED,   /* loaded */
    ANSWER_DECISION, /* decision: before the ANSWER_COMMAND of the command that made it. */
    ANSWER_POINTS,   /* points; payload: answer_score[]. */
    ANSWER_LAP,      /* lap. Not ok: it was lost, because the queue was full. */
    ANSWER_BOARD,    /* board; payload: answer_row[]. */
    ANSWER_GHOST,    /* ghost; payload: its proof. Not ok: there is none. */
    ANSWER_COMMAND,  /* ok and message; payload: the reply's data as JSON text, if any. */
    /* Only in a fleet, whose members hear what any of them has done. */
    ANSWER_BANNED,   /* ban */
    ANSWER_UNBANNED, /* ban, as in RECORD_UNBAN. */
    ANSWER_MUTED,    /* mute */
    ANSWER_NUMBERS,  /* loaded: the others may have given out higher ones. */
} answer_kind;

typedef struct {
    answer_kind kind;
    uint64_t ticket;
    bool ok;
    char message[RECORD_TEXT_SIZE]; /* Why not, or what a command did. */
    const void *payload;            /* Lasts until the hook returns. */
    size_t payload_bytes;
    union {
        answer_driver driver;
        record_ban ban;
        record_mute mute;
        answer_calendar calendar;
        answer_season season;
        answer_points points;
        answer_loaded loaded;
        answer_decision decision;
        answer_lap lap;
        answer_board board;
        answer_row ghost;
    };
} record_answer;

typedef void answer_hook(void *context, const record_answer *answer);

/* How many are in the payload: none, for a kind of record that has no entrants. */
size_t record_entrant_count(const record *item);
void record_entrant_set(record_entrant *entrant, const classify_raced *raced);

/* The digest of an enrolment code, however its letter case, spaces and dashes were typed. */
void record_code_digest(const char *code, uint8_t digest[RECORD_DIGEST_BYTES]);

/* Whether a command's first word belongs to RECORD_COMMAND: see store/steward/command.c. */
bool record_is_command(const char *word);

#endif
