/* A member: one key's visit to the league, in a room or not. */
#ifndef SERVER_CORE_ROOM_MEMBER_H
#define SERVER_CORE_ROOM_MEMBER_H

#include <sys/queue.h>

#include "proto/race.pb-c.h"
#include "server/core/base/rate.h"
#include "server/core/room/shared.h"

#define EVENT(kind_name, field, value)                                                             \
    (&(Chicane__Event){.base = PROTOBUF_C_MESSAGE_INIT(&chicane__event__descriptor),               \
                       .kind_case = CHICANE__EVENT__KIND_##kind_name,                              \
                       .field = (value)})

typedef struct league_room league_room;
typedef struct league_member league_member;

/* What is limited for each member, and again for each address. */
typedef enum {
    LIMIT_REQUESTS,
    LIMIT_CHAT,
    LIMIT_QUERIES,
    LIMIT_JOINS,
    LIMIT_GUESSES,
    LIMIT_SIGN_UPS,
    LIMITS
} member_limit;

/* As in record_protest. */
typedef struct {
    int64_t race_id;
    uint32_t number, grid;
} member_incident;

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
    bool declares_aids; /* As in Join. */
    uint32_t pilot_off_tick, away_tick;
    bool knows_rules; /* See Join.knows_rules. */
    car_setup wings;  /* With the kind of car that it asks for. */
    pit_order start;  /* Its tyres and fuel. */
    car_livery livery;
    member_incident incident; /* Its latest in a race, or zeros. */
    bool is_black_flagged;
    bool is_place_in_doubt; /* The entry list may have changed since it was let in. */
    uint32_t removal_tick;
    uint32_t last_lap; /* The one that a drain lets it finish, from 1; or 0. */
    rate_debt limits[LIMITS];
};

/* An event encoded once, however many receive it. */
typedef struct {
    uint8_t *bytes;
    size_t byte_count;
    uint8_t small[2048];
} packed_event;

void event_pack(packed_event *packed, const Chicane__Event *event);
void event_release(packed_event *packed);

/* A line of chat from the server itself. It points into `text`. */
Chicane__Chat notice_of(char text[CHAT_BYTES_MAX + 1], const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* These do nothing for NULL, or for a member who is away. */
void member_send(const league_shared *shared, const league_member *member,
                 const Chicane__Event *event);
void member_send_packed(const league_shared *shared, const league_member *member,
                        const packed_event *packed);
void member_notice(const league_shared *shared, const league_member *member, const char *format,
                   ...) __attribute__((format(printf, 3, 4)));

#endif
