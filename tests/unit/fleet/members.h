/* A fleet in one process: real databases, with a list in place of PostgreSQL's log. */
#ifndef TESTS_UNIT_FLEET_MEMBERS_H
#define TESTS_UNIT_FLEET_MEMBERS_H

#include "server/core/access/bans.h"
#include "server/core/access/directory.h"
#include "server/store/fleet/member.h"
#include "tests/unit/store/fixture.h"

enum { MEMBERS = 3 };

typedef struct {
    char folder[PATH_MAX];
    member_card card;
    store *db;
    /* What its core would know from the answers. */
    directory drivers;
    ban_list bans;
    int64_t next_race_id;
    unsigned decisions_heard;
    /* The race that it is running. */
    int64_t race_id;
    record_entrant entrants[2];
} test_member;

extern test_member members[MEMBERS];
extern size_t log_rows;

/* They are named a, b and c, and have the oval. */
void fleet_open(void);
void fleet_close(void);
/* Makes it the fixture's `db`. */
test_member *on(int member);
void restart(int member);

void push(int member);
/* Applies at most that many rows, or starts again from the snapshot if the log is not its own. */
void pull(int member, size_t most_rows);
/* Returns whether it went through with it all the same. */
bool pull_while_stopping(int member);
/* Until all are in step, in their order. */
void settle(void);
void publish_snapshot(int member);
/* As a failover does, but never past the snapshot. */
void lose_rows(size_t count);

/* These act on the member that `on` has chosen, whose core hears the answers. */
bool submit(record item);
const char *order(const char *format, ...) __attribute__((format(printf, 1, 2)));
record lap_as(const char *name, const char *person, uint32_t lap_ms);
void start_race(const char *championship, record_driver first, record_driver second);
void race_lap(int car, uint32_t lap_ms);
void end_race(void);

/* Every shared table is the same on all, and each core knows what its database does. */
void assert_agreement(void);

#endif
