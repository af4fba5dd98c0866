/* What the store's files ask of each other. All but the last section runs inside a transaction. */
#ifndef SERVER_STORE_INTERNAL_H
#define SERVER_STORE_INTERNAL_H

#include <jansson.h>

#include "server/store/sql.h"

/* A write-ahead log that has grown is cut back to this. */
#define STORE_LOG_BYTES_KEPT 16777216

/* Audiences. What is driven in a public room is for anyone, and what is driven in a private one is
 * for those in it, and for the admins. Every query that an outsider can cause applies this, through
 * these two conditions or the rows of `bests`. A private room's audience is positive. */
enum { AUDIENCE_PUBLIC = -1, AUDIENCE_ADMINS };
#define SEEN_BY(audience, room_id)                                                                 \
    "(" audience " = 0 OR NOT EXISTS (SELECT 1 FROM rooms p WHERE p.room_id = " room_id            \
    " AND p.audience NOT IN (-1, " audience ")))"
#define IN_PRIVATE(room_id) "(NOT " SEEN_BY("-1", room_id) ")"

/* In a fleet, a room belongs to the server that has it in its configuration. */
#define OWN_SERVER "coalesce((SELECT name FROM member), '')"
#define ROOMS_OF(server) "(SELECT room_id FROM rooms WHERE server = " server ")"

/* names.c */
typedef enum {
    STORED_ROOM,
    STORED_TRACK,
    STORED_COURSE, /* A track, or one that has been replaced or removed. */
    STORED_EVENT,
    STORED_CHAMPIONSHIP
} stored_kind;
void stored_names_prepare(store *db);
/* `spelling`, filled in, if a name that folds like `typed` is stored; otherwise `typed`. */
const char *stored_name(store *db, stored_kind kind, const char *typed,
                        char spelling[RECORD_LABEL_SIZE]);

/* apply.c */
void record_store(store *db, const record *item);
/* Drops proofs and replays that are past the limits. */
void store_prune(store *db);
void store_answer(store *db, const record_answer *answer);

/* load.c */
answer_loaded store_next_numbers(store *db);

/* tracks.c */
int64_t course_save(store *db, const record *item);
void track_save(store *db, const record *item);
void track_remove(store *db, const char *track);
/* A car's board of a stored course, under this program's model. The first makes it if need be. */
int64_t car_board_for(store *db, const uint8_t *digest, const char *event, uint32_t car);
int64_t car_board_find(store *db, const uint8_t *digest, const char *event, uint32_t car);
/* The board of the Revs, which also stands for the course itself in races and the calendar. */
int64_t board_for(store *db, const uint8_t *digest, const char *event);
/* Cars are stored by name. */
#define CAR(kind) TEXT(car_specs[car_kind_of(kind)].name)
uint8_t take_car(sql_row *row);
bool tracks_need_boards(store *db);
void tracks_add_boards(store *db);

/* boards.c */
typedef struct {
    int64_t lap_id, driver_id, set_unix_ms;
    uint32_t lap_ms;
    bool autopilot;
    int64_t audience; /* Of its room. */
} board_entry;
/* Returns whether the lap is its driver's new best on the board, for any audience. */
bool board_offer(store *db, int64_t board_id, const board_entry *entry);
/* Works the driver's rows out again from the laps. Board 0 is ignored. */
void board_recount(store *db, int64_t board_id, int64_t driver_id);
/* The audience whose rows of the board are the ones for this one, which may have none of its own.
 */
int64_t board_rows_for(store *db, int64_t board_id, int64_t audience);
/* Takes the result of board_rows_for. */
uint32_t board_size(store *db, int64_t board_id, int64_t audience);

/* rooms.c */
/* The row for what is driven there now. It changes nothing of the room's past. */
int64_t room_for(store *db, const record_room *room);
void room_save(store *db, const record_room *room);
/* That of someone who is in the room. */
int64_t room_audience(store *db, const record_room *room);

/* drivers.c */
int64_t driver_for(store *db, const record_driver *driver);
int64_t driver_with_key(store *db, const uint8_t *key);
int64_t driver_named(store *db, const char *name);
/* The same, but in a fleet it is whoever had the name where the record was made. */
int64_t driver_meant(store *db, const char *name);
int64_t driver_add(store *db, const char *name, const uint8_t *key);
/* The driver who stands for another server's key. */
int64_t driver_guest(store *db, const uint8_t *origin, const uint8_t *key, const char *name);
void driver_read(store *db, int64_t driver_id, answer_driver *driver);
record_answer driver_answer(store *db, int64_t driver_id, const answer_driver *before);
/* Tells the core; `before` is NULL for a new driver. */
void driver_announce(store *db, int64_t driver_id, const answer_driver *before);
void driver_redeem(store *db, const record_driver *driver);
void drivers_load(store *db, answer_hook *hook, void *context);

/* laps.c */
typedef struct {
    int64_t driver_id, board_id, event_board_id, room_id;
} lap_place;
void lap_save(store *db, const record *item);
int64_t lap_insert(store *db, const record_lap *lap, const lap_place *place);
bool lap_is_possible(store *db, int64_t board_id, uint32_t lap_ms);
void lap_keep_proof(store *db, int64_t lap_id, bool pinned, const void *proof, size_t proof_bytes);

/* copies.c: the lap whose controls `proof` copies, or 0. */
int64_t lap_original(store *db, const record_lap *lap, const lap_place *place, const void *proof,
                     size_t proof_bytes);

/* imports.c: gives imported laps to the right driver and board, after a key or trust changed. */
void import_save(store *db, const record *item);
void imports_settle_key(store *db, const uint8_t *key);
void imports_settle_origin(store *db, const uint8_t *origin);

/* races.c */
void race_save_start(store *db, const record *item);
void race_save_pit_stop(store *db, const record_pit_stop *stop);
void race_save_lap(store *db, const record_lap *lap);
void race_save_entries(store *db, int64_t race_id, const record *item);
void race_save_end(store *db, const record *item);
void races_interrupt(store *db, const char *server);

/* rounds.c */
void round_save(store *db, const record_round *round);
/* For what release 1.0 spooled: a race's own round, and the marks of a room's turn and start. */
int64_t round_add_spent(store *db, int64_t room_id, int64_t championship_id);
void round_save_mark(store *db, const record_mark *mark);
void session_save(store *db, const record_session *session);
void qualifying_save_lap(store *db, int64_t lap_id, const record_lap *lap);
void qualifying_save_end(store *db, const record *item);
void calendars_load(store *db, answer_hook *hook, void *context);

/* results.c: stored results follow from what was raced and decided, by the timekeeper's rules. */
/* A car's seat on the sheet is its grid slot less one. It is not classified yet. */
void race_read_sheet(store *db, int64_t race_id, classify_sheet *sheet);
void race_reclassify(store *db, int64_t race_id);
void qualifying_reclassify(store *db, int64_t round_id, uint32_t slot);

/* incidents.c */
void incident_save(store *db, const record_incident *incident);
/* Logs and stores a decision of the server's own about the incident's first car, with its reason.
 */
void incident_decide(store *db, const record_incident *incident, decision_kind kind,
                     int32_t penalty_ms);
void protest_save(store *db, const record_protest *protest);

/* ratings.c: a refresh takes them some way towards whatever has changed. */
void ratings_refresh(store *db);
bool ratings_are_stale(store *db);

/* steward/races.c: stores a decision about a car, which goes with the line that has just been
 * logged, and passes it on to the running rooms. */
void race_decide(store *db, int64_t race_id, int64_t grid, decision_kind kind, int32_t penalty_ms);

/* notes.c */
#define BAN_COLUMNS "by_address, target, prefix_bits, label, reason, since_at, until_at"
#define MUTE_COLUMNS "target, label, until_at"
record_ban take_ban(sqlite3_stmt *statement);
record_mute take_mute(sqlite3_stmt *statement);
void ban_save(store *db, const record_ban *ban, bool banned);
void mute_save(store *db, const record_mute *mute);
void log_save(store *db, const record_log *line);
void event_save(store *db, const record_event *event);

/* queries.c */
void query_board(store *db, const record *item);
void query_ghost(store *db, const record *item);

/* command.c */
void command_run(store *db, const record *item);

/* Whole transactions. */

/* Stores records as one, and moves their answers to `answers`. If one of them is refused, none is
 * stored and `*refused` is its index; otherwise it is `count`. While `db->is_rating`,
 * it has work to do even with no records. */
bool store_apply_all(store *db, const record *const *items, size_t count, answer_list *answers,
                     size_t *refused);
bool record_is_query(const record *item);
/* A file as it is: nothing is created, migrated, pruned or switched to a write-ahead log. Never
 * NULL: a failure is the store's. */
store *store_open_plain(const char *path, int sqlite_flags);

#endif
