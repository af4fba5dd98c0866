/* A league and a real store with scripted drivers in place of the link, on a virtual clock. */
#ifndef TESTS_UNIT_LEAGUE_RIG_H
#define TESTS_UNIT_LEAGUE_RIG_H

#include "server/core/commands/admin.h"
#include "server/core/league/inside.h"
#include "server/core/room/inside.h"
#include "server/store/store.h"
#include "tests/support/suite.h"

#define RIG_DRIVERS 128
#define RIG_LAPS 32
#define RIG_UNIX_S INT64_C(1799434800) /* 2027-01-08 19:00 UTC, a Friday. */

typedef struct rig rig;
typedef struct rig_driver rig_driver;

typedef enum { RIG_DRIVES, RIG_PARKS, RIG_IS_SILENT, RIG_JUMPS_THE_START } rig_style;

struct rig_driver {
    rig *owner;
    league_member *member; /* NULL once the connection has ended. */
    league_address address;
    rig_style style;
    unsigned skill;
    int32_t top_speed_m_s; /* 0 for no limit. */
    bool never_loads;
    /* May change what the style has chosen. */
    void (*meddle)(rig_driver *driver, car_controls *controls);
    pilot brain;
    league_stage *stage;
    int seat;

    /* What it has been told. */
    char name[NAME_SIZE], track[NAME_SIZE], event[NAME_SIZE], said[CHAT_BYTES_MAX + 1];
    uint8_t digest[COURSE_DIGEST_BYTES];
    bool must_load, admin, resumed;
    uint32_t copy;
    Chicane__Refusal__Reason refusal;
    Chicane__Session session;
    Chicane__Seat__Role role;
    uint32_t grid, flags_seen, penalties_seen, chats, laps, lap_ms[RIG_LAPS];
    Chicane__Flag flag;
    Chicane__LapSaved saved;
    Chicane__Timing__Row rows[FIELD_SEATS];
    uint8_t order[FIELD_SEATS];
    Chicane__Event *answer; /* The last room list, course, board or ghost. */
    size_t event_bytes;

    /* Read off the cars, not from the league: when it crossed the line, in 4096ths of a tick. */
    uint64_t crossings[RIG_LAPS];
    uint32_t crossing_count;
};

struct rig {
    league *all;
    store *db;
    const char *folder;
    uint32_t tick;
    int64_t unix_ms, ticks_run;
    bool loses_records;
    bool ok; /* Of the last command. */
    json_t *data;
    char text[8192];
    rig_driver drivers[RIG_DRIVERS];
    size_t driver_count;
};

league_link rig_link(rig *self);

rig *rig_open(const char *ini);
/* With a database on disk, so that the server can be restarted. */
rig *rig_open_lasting(const char *ini, int64_t unix_s);
void rig_restart(rig *self, const char *ini, bool crash, int64_t downtime_s);
void rig_reload(rig *self, const char *ini);
void rig_close(rig *self);

/* Equal labels give equal keys. */
rig_driver *rig_connect(rig *self, const char *key_label);
void rig_request(rig_driver *driver, Chicane__Request request);
rig_driver *rig_ask(rig_driver *driver, Chicane__Join join);
rig_driver *rig_join(rig *self, const char *name, const char *room);
/* The enrolment code that the last command gave. */
char *rig_code(const rig *self);
/* Issues a code and joins with it. */
rig_driver *rig_enrol(rig *self, const char *name, const char *room);
void rig_drop(rig_driver *driver, bool goodbye);
void rig_say(rig_driver *driver, const char *text);
room_parts *rig_room(const rig_driver *driver);
racer *rig_car(const rig_driver *driver);

#define RIG_REQUEST(kind, field, value)                                                            \
    ((Chicane__Request){.kind_case = CHICANE__REQUEST__KIND_##kind, .field = (value)})
#define RIG_NOTHING (&(Chicane__Nothing)CHICANE__NOTHING__INIT)

void rig_step(rig *self);
void rig_run(rig *self, int seconds);
#define RIG_UNTIL(self, seconds, condition)                                                        \
    for (int ticks_left = (seconds)*TICKS_PER_SECOND; !(condition); rig_step(self))                \
        if (ticks_left-- == 0)                                                                     \
    ck_abort_msg("after %d s, still not: %s", (seconds), #condition)
bool rig_is_in(const rig_driver *driver, session_kind kind, room_phase phase);

/* A live or stewarding command, its words parted by "|" or else by spaces. Returns its message. */
const char *rig_admin(rig *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Rows as "a|b;c|d". */
const char *rig_sql(rig *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
