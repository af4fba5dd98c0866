/* The league and its members, as its own files see them. */
#ifndef SERVER_CORE_LEAGUE_INSIDE_H
#define SERVER_CORE_LEAGUE_INSIDE_H

#include "server/core/access/access.h"
#include "server/core/base/memory.h"
#include "server/core/base/rate.h"
#include "server/core/base/steady_clock.h"
#include "server/core/league/servers.h"
#include "server/core/room/room.h"

#define LEAGUE_ADDRESS_SLOTS 4096

#define REFUSAL(reason) CHICANE__REFUSAL__REASON__##reason

typedef struct {
    bool is_last_call, is_logged;
    uint32_t last_call_tick;
} drain_progress;

struct league {
    league_shared shared;
    league_host host; /* The program's own. Records reach it through the league. */
    steady_clock calendar;
    TAILQ_HEAD(, venue) venues; /* In the settings' order, then any that were removed. */
    TAILQ_HEAD(, league_room) rooms;
    league_room *pinned; /* Not to be closed just now, even if it is empty. */
    TAILQ_HEAD(, league_member) members;
    uint32_t connected;
    void *by_ticket, *by_key, *by_name; /* The last two hold only members who are in a room. */
    looks_index by_looks;               /* So does this. */
    uint64_t last_ticket;
    access_control access;
    bool has_new_bans; /* From the fleet. They wait for the tick, since news may lift them again. */
    drain_progress drain;
    listed_server *servers;
    size_t server_count;
    rate_debt address_limits[LEAGUE_ADDRESS_SLOTS][LIMITS];
};

/* league.c */
/* Takes "NAME" or "NAME#COPY". `copy` is 0 for the first form. */
venue *league_find_venue(const league *all, const char *label, uint32_t *copy);
league_room *league_open_room(league *all, venue *place, uint32_t copy);
void league_close_if_empty(league *all, league_room *room);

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
typedef enum { REFUSAL_ALONE, REFUSAL_CLOSES, REFUSAL_OFFERS_SIGN_UP } refusal_sequel;
void member_refuse(league *all, const league_member *member, Chicane__Refusal__Reason reason,
                   const char *text, refusal_sequel sequel);
league_link_facts member_facts(const league *all, const league_member *member);
/* `chosen` may be NULL. */
void member_set_livery(league_member *member, const Chicane__Livery *chosen);
void member_set_pilot(league *all, league_member *member, bool on);

/* limits.c */
/* With `use`, counts one against the limit. */
bool member_within_limit(league *all, league_member *member, member_limit which, bool use);
/* NULL if a client may drive so under these rules; otherwise why not, to follow the room's name. */
const char *member_help_fault(const settings_room *rules, bool declares_aids, bool pilot,
                              uint32_t aids);
/* Disconnects a driver who has help that the room bans, and then returns true. */
bool member_expel_if_helped(league *all, league_member *member, uint32_t aids);

/* naming.c */
void members_claim_name(league *all, const record_driver *driver);
/* After a reload, which may have listed names that strangers are using. */
void members_review_names(league *all);
void members_update_driver(league *all, const answer_driver *driver);

/* join.c */
void join_room(league *all, league_member *member, const Chicane__Join *join);
/* `wings` may be NULL. */
void join_take_wings(league_member *member, const Chicane__Wings *wings);
pit_order join_pit_order(const Chicane__PitOrder *order);
/* Sends away those whose game cannot race under the rules that the room has taken on. */
void join_expel_outdated(league *all, league_room *room);
void join_expel_banned(league *all);

/* queries.c */
void queries_rooms(league *all, league_member *member);
void queries_board(league *all, league_member *member, const Chicane__BoardQuery *query);
void queries_ghost(league *all, league_member *member, const Chicane__GhostQuery *query);
void queries_answer(league *all, const league_member *member, const record_answer *answer);

/* seasons.c */
void seasons_record_championships(const league *all);
void seasons_record_calendar(const league *all);
/* A round is on its way to the store. */
void seasons_note_round(const league *all, const record_round *round);
void seasons_take_news(league *all, const record_answer *answer);

/* sign_ups.c. Each words the outcome in `text`, for the driver. */
#define SIGN_UP_TEXT_SIZE (CHAT_BYTES_MAX + 1)
/* False if the member has not signed up for the room's championship. */
bool sign_ups_describe(const league *all, const league_member *member, const settings_room *rules,
                       char text[SIGN_UP_TEXT_SIZE]);
/* The member must be free to use `name`. */
void sign_ups_ask(league *all, league_member *member, const char *name, const settings_room *rules,
                  char text[SIGN_UP_TEXT_SIZE]);
void sign_ups_withdraw(league *all, league_member *member, const settings_room *rules,
                       char text[SIGN_UP_TEXT_SIZE]);
/* Tells a driver that their sign-up has been answered. Call it before the fact is cached. */
void sign_ups_tell_answer(const league *all, const char *championship, const season_fact *fact);
/* Marks those who drive by an accepted sign-up. Call it before caching news that may take a place
 * away. */
void sign_ups_doubt_places(const league *all, const char *championship);
/* Sends away those of them who have lost their place. A race under way may be finished. */
void sign_ups_expel_unentered(league *all, league_room *room);

/* servers.c */
/* Follows `trouble` with where else to go, if there is anywhere. */
void servers_advise(const league *all, const char *trouble, char text[CHAT_BYTES_MAX + 1]);

/* drain.c */
void drain_set(league *all, bool is_draining);
bool drain_waits_for(const league_room *room);
/* Twice a second, while draining. */
void drain_review(league *all);

/* chat.c */
void chat_receive(league *all, league_member *member, const char *line);

#endif
