/* One connection to the results database. Use each from one thread at a time. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include "server/core/records.h"

typedef struct store store;

typedef enum {
    STORE_READ, /* Never writes, and never waits for a writer. */
    STORE_EDIT, /* Writes beside a running daemon (tracks, imports); creates the database. */
    STORE_OWN,  /* Also holds the folder's lock, and classifies races that a crash cut short. */
} store_mode;

/* In place of a folder, for the simulation. */
#define STORE_IN_MEMORY ":memory:"

/* NULL on failure. A newer or foreign database is refused untouched. */
store *store_open(const char *folder, store_mode mode, char *why, size_t why_bytes);
/* As STORE_READ, for a database that may not have been migrated yet. */
store *store_open_any_version(const char *folder, char *why, size_t why_bytes);
/* As STORE_OWN, but waits while the database is locked, or the disk is too full to take the spool.
 * `waiting` is told the cause once. */
store *store_own_when_free(const char *folder, void (*waiting)(const char *why), char *why,
                           size_t why_bytes);
void store_close(store *db);
/* Why the last call on `db` failed, in one line. */
const char *store_why(const store *db);
/* For setting time limits on the connection, and for tests. */
struct sqlite3 *store_sqlite(store *db);

/* Classifies this server's races that are still running, as after a crash. */
bool store_close_races(store *db);

/* Gives the core what it caches, ending with ANSWER_LOADED. */
bool store_load(store *db, int64_t now_unix_ms, answer_hook *hook, void *context);

/* Stores one record, or answers one query, now; `hook` (may be NULL) is called after the commit.
 * The daemon uses writer.h instead. A record_hook must not answer at once, so a simulation keeps
 * the answers with store_defer and hands them over between ticks with store_deliver. */
bool store_apply(store *db, const record *item, answer_hook *hook, void *context);
record_hook store_defer; /* Its context is the store. */
void store_deliver(store *db, answer_hook *hook, void *context);

/* Proofs other than personal bests', and replays, are dropped oldest first past these sizes.
 * A store drops none until it is given limits, since only the daemon knows the configured ones. */
enum { STORE_DEFAULT_PROOFS_MB = 512, STORE_DEFAULT_REPLAYS_MB = 512 };
typedef struct {
    uint64_t proof_bytes, replay_bytes;
} store_limits;
void store_set_limits(store *db, store_limits limits);

typedef enum { STORE_FAILED = -1, STORE_MISSING, STORE_FOUND } store_result;

/* Courses. */

typedef struct {
    char name[RECORD_LABEL_SIZE];
    uint8_t digest[RECORD_DIGEST_BYTES];
    uint32_t length_m;
    uint8_t *bytes; /* The wire form. From a store_course_by_ call it is yours to free(). */
    size_t byte_count;
    uint32_t scenery; /* A scenery_id. It goes with the name, not with the course. */
} store_course;

/* `source` is the importer's digest of points and options. */
store_result store_course_by_source(store *db, const uint8_t source[RECORD_DIGEST_BYTES],
                                    store_course *course);
store_result store_course_by_digest(store *db, const uint8_t digest[RECORD_DIGEST_BYTES],
                                    store_course *course);
store_result store_course_by_name(store *db, const char *track, store_course *course);
/* Keeps the course, notes that `source` (may be NULL) fits to it, and makes it the current one of
 * its name. Writes nothing if all that is so already, or with STORE_READ, which makes a dry run. */
bool store_add_track(store *db, const store_course *course, const uint8_t *source);
/* Forgets only the name: the course, its boards and its laps stay. */
bool store_remove_track(store *db, const char *track);

/* Laps with their proofs, and replays. What these point to lasts until the visitor returns. */

typedef struct {
    int64_t lap_id;
    record_lap lap; /* Driver, room, session, course, event, times, wings, flags and race_id. */
    char track[RECORD_LABEL_SIZE];
    uint32_t model;
    uint32_t scenery; /* That of its track today. */
    bool voided;
    const uint8_t *course, *proof; /* The proof is NULL if it was not kept. */
    size_t course_bytes, proof_bytes;
    const uint8_t *origin, *signature; /* NULL unless imported: the signer's key (32), and 64. */
} store_lap;

/* Return false to stop. */
typedef bool store_lap_visitor(void *context, const store_lap *lap);
/* One lap, or with id 0 every lap in order. `public_only` hides private rooms. */
store_result store_visit_laps(store *db, int64_t lap_id, bool public_only, store_lap_visitor *visit,
                              void *context);

typedef struct {
    int64_t lap_id;
    bool is_new, ranks;
    char note[RECORD_TEXT_SIZE]; /* Why it is only a ghost. */
} store_imported;
/* For a lap that the caller has re-driven and whose signature it has checked. It ranks only while
 * `origin` is trusted. `own_origin` (may be NULL) is this server's signing key. */
bool store_import_lap(store *db, const store_lap *lap, const uint8_t *own_origin,
                      store_imported *outcome);

/* What the stewards have made of a car's race. */
typedef struct {
    int32_t penalty_ms;
    bool disqualified;
    uint32_t *void_laps; /* Their numbers. */
    size_t void_count;
    classify_place place; /* Its position is 0 in a file from release 1.0. */
} store_verdict;

typedef enum { STORE_PROVISIONAL, STORE_FINAL, STORE_ABANDONED } store_race_state;

typedef struct {
    record_race_start start;
    record_ending ending; /* 0 while it runs. */
    store_race_state state;
    bool as_it_stood;
    bool is_cut_off; /* The server crashed, so the replay may lack its last seconds. */
    char track[RECORD_LABEL_SIZE];
    uint32_t model;
    /* In grid order: each car as the server saw it finish, and after stewarding. */
    record_entrant entrants[RECORD_MAX_ENTRANTS];
    store_verdict verdicts[RECORD_MAX_ENTRANTS];
    size_t entrant_count;
    const uint8_t *course, *replay; /* The replay is NULL if it was not kept. */
    size_t course_bytes, replay_bytes;
    uint32_t scenery; /* That of its track today. */
} store_race;

typedef bool store_race_visitor(void *context, const store_race *race);
/* One race, or with id 0 every race in order. */
store_result store_visit_races(store *db, int64_t race_id, bool public_only,
                               store_race_visitor *visit, void *context);

#endif
