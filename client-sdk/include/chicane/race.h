/* One view of a race, whether it is live (client.h), offline (practice.h) or a replay (replay.h).
 * Each frame, update the source with the time, then read everything from here. */
#ifndef CHICANE_RACE_H
#define CHICANE_RACE_H

#include <chicane/track.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_race chicane_race;

/* Cars are numbered by seat, from 0 to CHICANE_MAX_CARS - 1, and a seat may be empty. The ghost
 * lap has a number of its own, which works wherever a pose is asked for. */
#define CHICANE_GHOST CHICANE_MAX_CARS
#define CHICANE_NO_CAR (-1)

/* NULL until a course has arrived. */
const chicane_track *chicane_race_track(const chicane_race *race);
/* A server or a race file says which; practice starts in the country. The scene follows it. */
chicane_scenery chicane_race_scenery(const chicane_race *race);
void chicane_race_set_scenery(chicane_race *race, chicane_scenery scenery);
/* The car that the controls drive; CHICANE_NO_CAR for a spectator and in a replay. */
int chicane_race_own_car(const chicane_race *race);
/* The latest tick stepped. It wraps. */
uint32_t chicane_race_tick(const chicane_race *race);
/* Poses are for this many 256ths of a tick before it, up to a whole one. */
uint32_t chicane_race_frame_lag_q8(const chicane_race *race);

/* Driving. Give controls once a frame, before the update... */
void chicane_race_set_controls(chicane_race *race, const chicane_controls *controls);
/* ...or have them asked for before every tick, so that steering does not depend on the frame rate.
 * `controls` holds the previous tick's. During the call, poses and dials are exactly those of the
 * latest tick, unsmoothed. NULL goes back to the last controls set. */
typedef void chicane_driver(void *context, chicane_race *race, chicane_controls *controls);
void chicane_race_set_driver(chicane_race *race, chicane_driver *driver, void *context);
/* Says that a program is driving, and no person. Its laps are marked and ranked with the pilot's,
 * as is a lap that it drives any part of. It may be called before joining. */
void chicane_race_declare_program(chicane_race *race, bool program_drives);
/* A room may ban the autopilot, and any of the CHICANE_AID_* of <chicane/aids.h>. There the pilot
 * does not engage, and chicane_aids_drive leaves those aids out. */
bool chicane_race_bans_autopilot(const chicane_race *race);
unsigned chicane_race_banned_aids(const chicane_race *race);
/* For a game with aids of its own: which kinds are on. The server disconnects a driver who uses a
 * banned one, so check after each CHICANE_EVENT_SESSION. A new track takes them all to be off. */
void chicane_race_declare_aids(chicane_race *race, unsigned aids);

typedef struct {
    uint16_t points;   /* From this race. */
    uint16_t position; /* In the championship. */
    int32_t total;
} chicane_score;
/* While a championship's race shows its results; otherwise NULL, as it is for a server's bot. */
const chicane_score *chicane_race_score(const chicane_race *race, int car);
/* Wings, 0 to CHICANE_MAX_WING, trade speed for grip. In practice a change restarts the lap;
 * otherwise it waits for the next session. It may be set before joining. */
chicane_status chicane_race_set_wings(chicane_race *race, unsigned front, unsigned rear);
/* Abandons the lap and puts the car on the run-up to a new one. Ignored during a race. */
chicane_status chicane_race_restart_lap(chicane_race *race);

#define CHICANE_COLOURS 16
#define CHICANE_MAX_NUMBER 99

/* How a car looks. Each counts from 1, and is 0 where its driver has not chosen. Two cars may look
 * alike. <chicane/scene.h> names the colours. */
typedef struct {
    uint8_t colour, number;
} chicane_livery;

/* It may be set before joining. Online, each change is a request, so make only the final choice. */
chicane_status chicane_race_set_livery(chicane_race *race, unsigned colour, unsigned number);
/* Zeros for an empty seat and the ghost. */
chicane_livery chicane_race_livery(const chicane_race *race, int car);

enum {
    CHICANE_CAR_BRAKING = 1 << 0,
    CHICANE_CAR_SKIDDING = 1 << 1,
    CHICANE_CAR_OFF_ROAD = 1 << 2,
    CHICANE_CAR_INTANGIBLE = 1 << 3 /* Others pass through it: draw it faint. */
};

typedef struct {
    chicane_vec3 position_m_q16; /* The point on the ground under the centre of mass. */
    chicane_vec3 velocity_m_s_q16;
    int32_t speed_m_s_q16; /* Over the ground; never negative. */
    uint16_t yaw;
    int16_t pitch, roll;  /* Positive is nose up, and right side down. */
    int16_t steer;        /* As in chicane_controls. */
    int32_t along_m_q16;  /* From the start line, 0 up to the track's length. */
    int32_t across_m_q16; /* From the centre line, positive to the right. */
    uint8_t flags;        /* CHICANE_CAR_*. */
} chicane_pose;

/* Where to draw a car at the time of the last update: between ticks, predicted, with corrections
 * blended away. Returns false for an empty seat. A car that you do not ask about costs nothing. */
bool chicane_race_pose(chicane_race *race, int car, chicane_pose *pose);

typedef enum { CHICANE_TARMAC, CHICANE_KERB, CHICANE_GRASS } chicane_surface;

/* Why a lap will not go on the board. */
typedef enum {
    CHICANE_LAP_CLEAN,
    CHICANE_LAP_OFF_TRACK,
    CHICANE_LAP_CUT,
    CHICANE_LAP_CONTACT, /* With a car. */
    CHICANE_LAP_RESET,
    CHICANE_LAP_WRONG_WAY,
    CHICANE_LAP_RUN_UP, /* One of those, in the 5 s before the lap began. */
    CHICANE_LAP_JUMP_START,
    CHICANE_LAP_TOO_LONG,
    CHICANE_LAP_BARRIER
} chicane_lap_fault;

const char *chicane_lap_fault_text(chicane_lap_fault fault);
/* The gravest fault of the lap that the own car last completed. */
chicane_lap_fault chicane_race_last_lap_fault(const chicane_race *race);

#define CHICANE_MAX_RPM 12000

typedef struct {
    int32_t forward_m_s_q16;  /* Negative in reverse. */
    int32_t sideways_m_s_q16; /* Positive when sliding to the right. */
    int32_t yaw_per_s;        /* 65536 is a turn a second. */
    uint16_t rpm;
    int8_t gear;
    int8_t best_gear; /* What an automatic gearbox would choose now. */
    bool engine_on;
    bool held; /* On the grid and unable to move. It is let go a little before the start. */
    bool front_skidding, rear_skidding;
    bool wrong_way;
    chicane_surface surface; /* The roughest under any wheel. */
    uint8_t front_wing, rear_wing;
    chicane_controls controls; /* As last applied. */

    bool timing; /* False on the run-up to the first crossing of the line. */
    chicane_lap_fault fault;
    uint8_t sector;                      /* 0 to 2. */
    uint32_t lap_ms;                     /* So far. */
    uint32_t sector_ms[CHICANE_SECTORS]; /* Of this lap; 0 until driven. */
    uint32_t last_lap_ms, best_lap_ms;
    uint32_t best_sector_ms[CHICANE_SECTORS]; /* Those of the best lap. */
    bool has_gap;
    int32_t gap_ms; /* To the ghost, or else the best lap, at this spot. Negative is faster. */
} chicane_dials;

/* Known for the own car, and for any car offline or in a replay; false otherwise. The best lap
 * and the gap to it are kept for the own car alone. */
bool chicane_race_dials(const chicane_race *race, int car, chicane_dials *dials);

typedef enum { CHICANE_PRACTICE, CHICANE_QUALIFYING, CHICANE_RACE } chicane_session_kind;

typedef enum {
    CHICANE_PHASE_WAITING, /* Free practice, until a weekend has its drivers or its hour. */
    CHICANE_PHASE_GRID,    /* Lined up, until the lights go out. */
    CHICANE_PHASE_RUNNING,
    CHICANE_PHASE_FINISHING, /* The chequered flag is out. */
    CHICANE_PHASE_RESULTS
} chicane_phase;

/* The flag shown to the own car. */
typedef enum {
    CHICANE_FLAG_NONE,
    CHICANE_FLAG_GREEN,
    CHICANE_FLAG_BLUE,
    CHICANE_FLAG_CHEQUERED,
    CHICANE_FLAG_BLACK
} chicane_flag;

#define CHICANE_START_LIGHTS 5

typedef struct {
    char room[CHICANE_TITLE_BYTES];
    char track[CHICANE_TITLE_BYTES];
    char event[CHICANE_TITLE_BYTES]; /* The hot-lap event under way, if any. */
    chicane_session_kind kind;
    chicane_phase phase;
    bool contact;
    uint16_t laps;        /* The race distance; 0 if the session runs by time or for ever. */
    int32_t elapsed_ms;   /* Since the start; negative on the grid. */
    int32_t remaining_ms; /* Of this phase; -1 if no time limits it. */
    uint8_t lights;       /* Red lights lit. They all go out at the start. */
    chicane_flag flag;
    uint64_t scheduled_unix_s; /* When a scheduled weekend starts; else 0. */
} chicane_session;

void chicane_race_session(const chicane_race *race, chicane_session *session);
const char *chicane_session_kind_text(chicane_session_kind kind);

typedef enum {
    CHICANE_RUNNING,
    CHICANE_FINISHED,
    CHICANE_UNFINISHED, /* Still on the road when the race closed. */
    CHICANE_RETIRED,
    CHICANE_DISQUALIFIED
} chicane_car_status;

typedef struct {
    char name[CHICANE_NAME_BYTES];
    uint8_t car;
    uint8_t position; /* From 1. */
    bool autopilot;   /* A server's bot, or a driver using the pilot. */
    bool away;        /* Disconnected, and may come back. */
    chicane_car_status status;
    uint16_t laps;        /* Completed. */
    uint16_t laps_behind; /* The leader, in a race. */
    uint32_t gap_ms; /* To the leader: on the road with penalties in a race, else by best laps. */
    uint32_t last_lap_ms, best_lap_ms;
    uint32_t total_ms; /* Once finished, with penalties. */
    uint32_t penalty_ms;
} chicane_standing;

/* The running order, from index 0; NULL past the end. Pointers last until the next update. */
unsigned chicane_race_standing_count(const chicane_race *race);
const chicane_standing *chicane_race_standing(const chicane_race *race, unsigned index);
/* The same rows by car; NULL for an empty seat. The ghost's has its name and best_lap_ms. */
const chicane_standing *chicane_race_car_standing(const chicane_race *race, int car);

typedef enum {
    CHICANE_EVENT_JOINED,       /* In a room. text: its name; code: 1 if your car was waiting. */
    CHICANE_EVENT_REFUSED,      /* A join failed; you may try another. code: a chicane_reason. */
    CHICANE_EVENT_DISCONNECTED, /* code: a chicane_reason. */
    CHICANE_EVENT_RECONNECTING, /* The link is lost, and being made again. code: a chicane_reason.
                                 */
    CHICANE_EVENT_ROOMS,        /* chicane_client_rooms has a new answer. */
    CHICANE_EVENT_BOARD,        /* chicane_client_board has a new answer. */
    CHICANE_EVENT_GHOST,        /* A ghost is ready: name, time_ms. No time means there is none. */
    CHICANE_EVENT_TRACK,        /* chicane_race_track has changed. text: its name. */
    CHICANE_EVENT_SESSION,      /* The session or its phase has changed. */
    CHICANE_EVENT_LIGHTS,       /* code: how many are lit; 0 is the start. */
    CHICANE_EVENT_FLAG,         /* code: a chicane_flag. */
    CHICANE_EVENT_CAR_JOINED,   /* car, name. */
    CHICANE_EVENT_CAR_LEFT,     /* car, name. */
    CHICANE_EVENT_SECTOR,       /* Own car. code: the sector, 0 to 2; time_ms. */
    CHICANE_EVENT_LAP_FAULT,    /* Own car: this lap is lost. code: a chicane_lap_fault; text. */
    CHICANE_EVENT_LAP,       /* car, name, time_ms; code: laps completed; valid, if the own car. */
    CHICANE_EVENT_LAP_SAVED, /* Own lap is on disk: lap_id, time_ms, valid, best, record, rank. */
    CHICANE_EVENT_CONTACT,   /* Own car hit `car`, or a barrier if none. code: force, 1 to 255. */
    CHICANE_EVENT_PENALTY,   /* car, name, time_ms; text: what for. */
    CHICANE_EVENT_FINISHED,  /* car, name, time_ms; code: position. In order, once that is settled.
                              */
    CHICANE_EVENT_CHAT,      /* name, text. */
    CHICANE_EVENT_NOTICE,    /* From the server or its admin: text. */
    CHICANE_EVENT_PIT_STOP   /* car, name; time_ms: stopped; code: its chicane_tyres now. */
} chicane_event_type;

/* Fields that the type does not list are zero, and `car` is CHICANE_NO_CAR. */
typedef struct {
    chicane_event_type type;
    int car;
    unsigned code;
    uint32_t time_ms;
    uint32_t rank; /* 0 if the lap is not on the board. */
    uint64_t lap_id;
    bool valid;
    bool best; /* A personal best. */
    bool record;
    char name[CHICANE_NAME_BYTES];
    char text[CHICANE_TEXT_BYTES]; /* For a refusal, fault or disconnection, the cause in words. */
} chicane_event;

/* Each event comes once, in order, however often prediction re-drives its tick. Take them all after
 * each update: if hundreds pile up, the oldest are dropped. */
bool chicane_race_next_event(chicane_race *race, chicane_event *event);

#ifdef __cplusplus
}
#endif

#endif
