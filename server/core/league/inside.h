/* The league and its members, as its own files see them. */
#ifndef SERVER_CORE_LEAGUE_INSIDE_H
#define SERVER_CORE_LEAGUE_INSIDE_H

#include "server/core/access/access.h"
#include "server/core/base/memory.h"
#include "server/core/base/rate.h"
#include "server/core/room/room.h"

#define LEAGUE_ADDRESS_SLOTS 4096

#define EVENT(kind_name, field, value)                                                             \
    (&(Chicane__Event){.base = PROTOBUF_C_MESSAGE_INIT(&chicane__event__descriptor),               \
                       .kind_case = CHICANE__EVENT__KIND_##kind_name,                              \
                       .field = (value)})
#define REFUSAL(reason) CHICANE__REFUSAL__REASON__##reason

/* What is limited for each member, and again for each address. */
typedef enum {
    LIMIT_REQUESTS,
    LIMIT_CHAT,
    LIMIT_QUERIES,
    LIMIT_JOINS,
    LIMIT_GUESSES,
    LIMITS
} limit;

struct league_member {
    TAILQ_ENTRY(league_member) in_league, in_room;
    void *connection; /* NULL while away: dropped, with a car kept. */
    uint64_t ticket;  /* Names it to the store. */
    uint8_t key[LEAGUE_KEY_BYTES];
    char name[NAME_SIZE], folded[NAME_FOLDED_SIZE]; /* Empty outside a room. */
    league_room *room;
    int seat;
    bool drives;  /* Has a car or is waiting for one. */
    bool ready;   /* Has the room's course. */
    bool fetched; /* Has been sent it. */
    bool pilot, had_pilot;
    uint32_t pilot_off_tick, away_tick;
    car_setup wings;
    car_livery livery;
    int64_t limits[LIMITS];
};

struct league {
    league_link link;
    league_host host;
    settings *current;
    uint32_t tick;
    int64_t unix_ms;
    TAILQ_HEAD(, venue) venues; /* In the settings' order, then any that were removed. */
    TAILQ_HEAD(, league_room) rooms;
    TAILQ_HEAD(, league_member) members;
    uint32_t connected;
    void *by_ticket, *by_key, *by_name; /* The last two hold only members who are in a room. */
    looks_index by_looks;               /* So does this. */
    uint64_t last_ticket;
    int64_t next_race_id;
    access_control access;
    int64_t address_limits[LEAGUE_ADDRESS_SLOTS][LIMITS];
};

/* league.c */
void league_log(const league *all, const char *format, ...) __attribute__((format(printf, 2, 3)));
void league_record(const league *all, const record *item);
/* A line for the stewards' log. */
void league_note(const league *all, int64_t race_id, const char *actor, const char *action,
                 const char *subject, const char *detail);
record_room league_record_room(const settings_room *rules);
/* Takes "NAME" or "NAME#COPY". `copy` is 0 for the first form. */
venue *league_find_venue(const league *all, const char *label, uint32_t *copy);
league_room *league_find_copy(const venue *place, uint32_t copy);

/* members.c */
league_member *member_by_ticket(const league *all, uint64_t ticket);
league_member *member_by_key(const league *all, const uint8_t *key);
league_member *member_by_name(const league *all, const char *name);
/* One who is in a room under this name or a look-alike, other than `except`. */
league_member *member_by_looks(const league *all, const char *name, const league_member *except);
/* NULL takes the name away. */
void member_set_name(league *all, league_member *member, const char *name);
void member_leave_room(league *all, league_member *member);
/* The member takes over the car of an earlier connection with its key, which ends. */
void member_take_over(league *all, league_member *member, league_member *earlier);
void member_free(league *all, league_member *member);
/* Sends a closing refusal and frees the member. */
void member_expel(league *all, league_member *member, Chicane__Refusal__Reason reason,
                  const char *text);
void member_refuse(league *all, const league_member *member, Chicane__Refusal__Reason reason,
                   const char *text, bool closing);
league_link_facts member_facts(const league *all, const league_member *member);
/* With `use`, counts one against the limit. */
bool member_within_limit(league *all, league_member *member, limit which, bool use);
/* `chosen` may be NULL. */
void member_set_livery(league_member *member, const Chicane__Livery *chosen);
void member_set_pilot(league *all, league_member *member, bool on);
void members_claim_name(league *all, const record_driver *driver);
/* After a reload, which may have listed names that strangers are using. */
void members_review_names(league *all);
void members_update_driver(league *all, const answer_driver *driver);

/* join.c */
void join_room(league *all, league_member *member, const Chicane__Join *join);
car_setup join_wings(const Chicane__Wings *wings);

/* queries.c */
void queries_rooms(league *all, league_member *member);
void queries_board(league *all, league_member *member, const Chicane__BoardQuery *query);
void queries_ghost(league *all, league_member *member, const Chicane__GhostQuery *query);
void queries_answer(league *all, const league_member *member, const record_answer *answer);

/* chat.c */
void chat_receive(league *all, league_member *member, const char *line);

/* announce.c */
void member_send(const league *all, const league_member *member, const Chicane__Event *event);
void member_notice(const league *all, const league_member *member, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
