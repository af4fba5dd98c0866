/* A client of a race server. No call allocates, blocks, reads a clock or opens a socket: it takes
 * plain messages and the time, and gives plain messages. <chicane/udp.h> carries them for you,
 * <chicane/secure.h> seals them for sockets of your own, and a console passes them to its bridge.
 *
 * Each frame:
 *     chicane_client_receive, for each message that has arrived
 *     chicane_race_set_controls
 *     chicane_client_update
 *     chicane_client_next_message, until it returns 0
 *     draw, and take the events, from chicane_client_race */
#ifndef CHICANE_CLIENT_H
#define CHICANE_CLIENT_H

#include <chicane/race.h>
#include <chicane/reason.h>
#include <chicane/version.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_client chicane_client;

/* Returns the track for these course bytes, or NULL if it cannot. The track must outlast its use,
 * and clients that share it must be on one thread. */
typedef chicane_track *chicane_track_source(void *context, const uint8_t *course,
                                            size_t course_bytes);

/* Zero in any field means its default. */
typedef struct {
    uint32_t max_course_m; /* Sizes the memory. Default: CHICANE_MAX_COURSE_M. */
    bool no_ghosts;        /* Saves the memory of a ghost lap. */
    /* What carries the messages will make a new link: a time-out then leads back to
     * CHICANE_CONNECTING, not to CHICANE_DISCONNECTED. <chicane/udp.h> sets this itself. */
    bool reconnects;
    /* For many clients in one process: they then share tracks and keep none of their own. */
    chicane_track_source *track_source;
    void *track_context;
} chicane_client_config;

/* `config` may be NULL. Initialise the same memory again to start afresh. */
size_t chicane_client_bytes(const chicane_client_config *config);
chicane_status chicane_client_init(void *memory, size_t memory_bytes,
                                   const chicane_client_config *config, chicane_client **client);

/* The same pointer for the client's whole life. */
chicane_race *chicane_client_race(chicane_client *client);

/* Copies what it needs. A rejected or repeated message changes nothing. */
chicane_status chicane_client_receive(chicane_client *client, const uint8_t *message,
                                      size_t message_bytes, uint32_t now_us);
/* Steps the own car up to `now_us`, which becomes the time that poses are given for. */
void chicane_client_update(chicane_client *client, uint32_t now_us);
/* Returns the size of the next message to send, or 0 when none is due. */
size_t chicane_client_next_message(chicane_client *client, uint8_t message[CHICANE_MESSAGE_BYTES]);
/* For a client that does not draw: how long after the last update the next one is needed. */
uint32_t chicane_client_idle_us(const chicane_client *client);

/* What carries the messages calls these two. After a new handshake the client starts its side of
 * the connection again and repeats its last join, which gets a driver's car and laps back. */
void chicane_client_link_opened(chicane_client *client);
/* `text` may be NULL. With `retrying`, the client waits in CHICANE_CONNECTING for the next link. */
void chicane_client_link_closed(chicane_client *client, chicane_reason reason, const char *text,
                                bool retrying);

typedef enum {
    CHICANE_CONNECTING, /* The server has not been heard yet. */
    CHICANE_LOBBY,      /* Connected, in no room. */
    CHICANE_JOINING,    /* Waiting for the answer, the course or the first snapshot. */
    CHICANE_IN_ROOM,    /* Driving or spectating. */
    CHICANE_DISCONNECTED
} chicane_state;

chicane_state chicane_client_state(const chicane_client *client);
/* The latest refusal or disconnection, until the next join. The text is the server's, if any. */
chicane_reason chicane_client_reason(const chicane_client *client);
const char *chicane_client_reason_text(const chicane_client *client);
/* Of the course, while CHICANE_JOINING. */
unsigned chicane_client_download_percent(const chicane_client *client);
/* Empty until known. A key that owns a name goes by that one, whatever it asked for. */
const char *chicane_client_server_name(const chicane_client *client);
const char *chicane_client_driver_name(const chicane_client *client);

typedef enum {
    CHICANE_DRIVING,
    CHICANE_SPECTATING,
    CHICANE_WAITING_FOR_SESSION, /* Watching a race that began before you came. */
    CHICANE_WAITING_FOR_SEAT
} chicane_role;

/* What you are doing while CHICANE_IN_ROOM. */
chicane_role chicane_client_role(const chicane_client *client);

typedef struct {
    const char *name;       /* NULL for one made from the key. */
    const char *room;       /* NULL for the server's default. */
    const char *password;   /* The room's, or NULL. */
    const char *enrol_code; /* The one-time code from a league's admin, or NULL. */
    bool spectate;
    uint8_t snapshots_per_s; /* 0 for the default: 20, or 10 for a spectator. */
    uint32_t bytes_per_s;    /* The most that the server may send; 0 for its default. */
} chicane_join;

/* Joins a room, or moves to another; the strings are copied. It can be called before the server has
 * answered. CHICANE_EVENT_JOINED or CHICANE_EVENT_REFUSED follows. Set wings on the race. */
chicane_status chicane_client_join(chicane_client *client, const chicane_join *join);
/* Gives up the car to watch, or asks for one, in the same room. */
chicane_status chicane_client_spectate(chicane_client *client, bool spectate);
/* After CHICANE_REASON_NOT_ENTERED: whether the room's championship takes sign-ups, and has none
 * from this driver. */
bool chicane_client_may_sign_up(const chicane_client *client);
/* Asks, as the driver of the join that was refused, to be put on the entry list. The answer is
 * CHICANE_EVENT_REFUSED, whose text says how the request stands. Join again once it is accepted. */
chicane_status chicane_client_sign_up(chicane_client *client);
/* Back to the lobby. */
chicane_status chicane_client_leave_room(chicane_client *client);
/* Says goodbye, so that the seat is freed at once. Send the remaining messages afterwards. */
void chicane_client_disconnect(chicane_client *client);
chicane_status chicane_client_chat(chicane_client *client, const char *text);

#define CHICANE_MAX_ROOMS 32

typedef struct {
    char name[CHICANE_TITLE_BYTES];
    char track[CHICANE_TITLE_BYTES];
    chicane_session_kind kind;
    uint16_t drivers, seats;
    bool locked; /* By a password or an entry list. */
    bool contact;
    bool races; /* False where practice never ends. */
} chicane_room;

/* Needs no join. CHICANE_EVENT_ROOMS follows. */
chicane_status chicane_client_request_rooms(chicane_client *client);
/* The last answer. The first room is the default. */
const chicane_room *chicane_client_rooms(const chicane_client *client, unsigned *count);

#define CHICANE_BOARD_ROWS 20
#define CHICANE_MAX_BOARD_ROWS 100

typedef struct {
    uint64_t lap_id;
    uint32_t rank;
    uint32_t lap_ms;
    uint32_t sector_ms[CHICANE_SECTORS];
    bool autopilot;
    char driver[CHICANE_NAME_BYTES];
} chicane_board_row;

typedef struct {
    char track[CHICANE_TITLE_BYTES];
    uint32_t drivers; /* On the whole board. */
    bool busy;        /* The server did not answer: ask again in a few seconds. */
    unsigned row_count;
    chicane_board_row rows[CHICANE_MAX_BOARD_ROWS];
    chicane_board_row own; /* Rank 0 if you have no time there. */
} chicane_board;

/* Asks for a page of the room's leaderboard, from `first_rank` (1 is the top).
 * CHICANE_EVENT_BOARD follows. */
chicane_status chicane_client_request_board(chicane_client *client, uint32_t first_rank);
/* The same for a page of 1 to CHICANE_MAX_BOARD_ROWS rows, in place of CHICANE_BOARD_ROWS. */
chicane_status chicane_client_request_board_rows(chicane_client *client, uint32_t first_rank,
                                                 unsigned rows);
const chicane_board *chicane_client_board(const chicane_client *client);

#define CHICANE_RECORD_LAP 0
#define CHICANE_OWN_BEST_LAP UINT64_MAX

/* Asks for a lap of this track, by a board's lap_id, to race against. CHICANE_EVENT_GHOST follows;
 * from then on the car CHICANE_GHOST sets off whenever you start a lap. */
chicane_status chicane_client_request_ghost(chicane_client *client, uint64_t lap_id);
void chicane_client_dismiss_ghost(chicane_client *client);

/* Counts run from initialisation, and wrap. */
typedef struct {
    uint32_t round_trip_us, jitter_us;
    uint32_t silence_us;    /* Since the server was last heard. */
    uint16_t loss_permille; /* Of recent messages from the server. */
    uint8_t quality;        /* For an indicator: 0 (silent) to 4 (good). */
    uint8_t lead_ticks;     /* How far prediction runs past the latest snapshot. */
    uint32_t ticks;         /* Driven. */
    uint32_t snapshots;
    uint32_t late_inputs; /* Ticks on which the server had to guess the controls. */
    uint32_t corrections; /* Times that the server's state of the own car was not as predicted. */
    int32_t last_correction_m_q16; /* How far the latest one moved the car. */
    uint32_t bytes_in, bytes_out;  /* Of plain messages. */
    uint32_t events_dropped;
} chicane_link_stats;

void chicane_client_stats(const chicane_client *client, chicane_link_stats *stats);

#ifdef __cplusplus
}
#endif

#endif
