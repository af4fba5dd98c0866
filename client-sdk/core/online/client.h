/* The live client's state, shared by its parts:
 *   client.c           memory, the connection, messages in and out
 *   client_requests.c  what it asks of the server
 *   client_events.c    what the server tells it
 *   client_boards.c    leaderboards and ghosts, as they arrive
 *   client_drive.c     snapshots, the clock and the own car */
#ifndef CLIENT_SDK_CORE_ONLINE_CLIENT_H
#define CLIENT_SDK_CORE_ONLINE_CLIENT_H

#include "client-sdk/core/online/ghost.h"
#include "client-sdk/core/online/pacer.h"
#include "client-sdk/core/online/prediction.h"
#include "client-sdk/core/stopwatch.h"
#include "client-sdk/core/view/race.h"
#include "common/wire/uplink.h"
#include "proto/race.pb-c.h"

#include <chicane/client.h>

#define CLIENT_SECRET_BYTES 129

/* Having no car to keep ahead of the server, a spectator can wait for the news. */
#define SPECTATOR_SNAPSHOTS_PER_S 10

typedef struct {
    uint8_t *at;
    size_t bytes;
} client_block;

/* The last join, kept to be repeated on a new connection. */
typedef struct {
    bool wanted, spectate, signs_up;
    uint8_t snapshots_per_s;
    uint32_t bytes_per_s;
    char name[CHICANE_NAME_BYTES], room[CHICANE_TITLE_BYTES];
    char password[CLIENT_SECRET_BYTES], code[CLIENT_SECRET_BYTES];
} client_join;

/* What the snapshots since the last update said of the own car. Only the newest is acted on, so a
 * frame pays for one rollback however many came. */
typedef struct {
    bool has_snapshot, has_state, has_checksum;
    uint32_t tick, state_tick, checksum;
    racer state;
} client_news;

typedef struct {
    uint32_t silence_us;
    bool ahead; /* Of the snapshots, by more than any link explains. */
    uint32_t ahead_since_us;
    uint32_t snapshot_tick;
    uint32_t snapshot_gap_ticks; /* The least seen. */
    uint32_t late_count;         /* As the server last gave it. */
    /* Until controls flow, the quickest answer to a Join or a Ready stands for the round trip. */
    bool asking, asked;
    uint32_t asked_us, answer_us;
    int32_t trip_us, jitter_us, loss_q16;
    uint32_t sent_us[PREDICTION_TICKS]; /* When each tick's controls were made. */
} client_meter;

struct chicane_client {
    chicane_race race;
    chicane_state state;
    chicane_role role;
    bool heard, welcomed, seated, reconnects;
    bool pilot_declared, rooms_wanted, ghost_awaited, goodbye_owed;
    bool may_sign_up;
    uint32_t aids_declared;
    unsigned seat;
    uint32_t session_serial;
    uint32_t first_driven_tick;

    stopwatch watch;
    uint32_t unspent_us; /* That has passed since the last update. */
    pacer clock;
    chicane_link_stats stats;
    client_meter meter;
    client_news news;
    prediction own;
    rivals others;
    uplink link;

    client_join join, settled_join, refused_join; /* The latest asked for, granted and refused. */
    chicane_reason reason;
    char reason_text[CHICANE_TEXT_BYTES];
    char server_name[CHICANE_TITLE_BYTES], driver_name[CHICANE_NAME_BYTES];
    bool course_awaited;
    uint8_t digest[COURSE_DIGEST_BYTES]; /* Of the track, or of the one awaited. */
    chicane_track_source *track_source;
    void *track_context;
    client_block track_memory, event_memory, arena_memory, ghost_memory;
    ghost lap_ghost;
    chicane_board board;
    unsigned room_count;
    chicane_room rooms[CHICANE_MAX_ROOMS];
};

/* client.c */
void client_set_reason(chicane_client *client, chicane_reason reason, const char *text);
/* Ends the connection from this side, and tells the server. */
void client_give_up(chicane_client *client, chicane_reason reason);
/* The server has answered the request for which `meter.asking` was set. */
void client_time_answer(chicane_client *client);
/* Out of any room; the track is kept, in case the next room has the same. */
void client_forget_room(chicane_client *client);

/* client_requests.c */
chicane_status client_request(chicane_client *client, const Chicane__Request *request);
chicane_status client_request_nothing(chicane_client *client, Chicane__Request__KindCase kind);
/* Repeats, on a new connection, what the last was asked. */
void client_repeat_requests(chicane_client *client);
/* Passes on what the game has changed on the race: wings, the pilot, a restart. */
void client_send_changes(chicane_client *client);

/* client_events.c */
void client_take_event(chicane_client *client, const uint8_t *event, size_t event_bytes);

/* client_boards.c */
void client_take_board(chicane_client *client, const Chicane__Board *sent);
void client_take_ghost(chicane_client *client, const Chicane__Ghost *sent);
/* An event was too long for the client's memory. */
void client_miss_event(chicane_client *client);

/* client_drive.c */
extern const race_source client_race_source;
void client_take_seat(chicane_client *client, chicane_role role, unsigned seat);
void client_take_snapshot(chicane_client *client, const uplink_snapshot *snapshot);
void client_drive(chicane_client *client, uint32_t elapsed_us);
/* Until a Seat and a snapshot come again. */
void client_forget_cars(chicane_client *client);

#endif
