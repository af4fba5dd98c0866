/* Members, rooms and race weekends. The league knows nothing of packets: the link gives it
 * connections, their requests and their controls, and gets back events and fields to snapshot. */
#ifndef SERVER_CORE_LEAGUE_LEAGUE_H
#define SERVER_CORE_LEAGUE_LEAGUE_H

#include "server/core/room/hooks.h"
#include "server/core/settings.h"

#define LEAGUE_REQUEST_BYTES_MAX 512

typedef struct league league;
typedef struct league_member league_member;

/* Holds `initial`, whose tracks must be loaded. */
league *league_create(settings *initial, const league_link *link, const league_host *host);
/* Nobody is dropped. Passwords, entry lists and admins change at once; a weekend under way ends
 * under the rules it began with, and a room that is no longer listed closes after it. */
void league_reload(league *all, settings *fresh);
/* Records the races under way as cut short, and frees all members. Calls only the `record`, `log`
 * and `room_closed` hooks. */
void league_destroy(league *all);

/* Call before anything else whenever time has passed: `tick` is the last one run. */
void league_set_time(league *all, uint32_t tick, int64_t unix_ms);
/* Runs each room that is not resting up to `tick`, which follows the last one unless the league was
 * idle. */
void league_tick(league *all, uint32_t tick, int64_t unix_ms);
/* With no members and no car kept for a dropped driver, ticks may stop. */
bool league_is_idle(const league *all);

/* Whether the key is in a room, has a car kept for it, or is an admin's: those are let in when the
 * server is full. */
bool league_expects(const league *all, const uint8_t key[LEAGUE_KEY_BYTES]);
/* A handshake has proved `key`. Bans are answered when the member sends Join. */
league_member *league_connect(league *all, void *connection, const uint8_t key[LEAGUE_KEY_BYTES]);
/* One encoded Request from the reliable channel. It may end in the `close` hook. */
void league_request(league *all, league_member *member, const uint8_t *request,
                    size_t request_bytes);
/* The connection is now at another address, which may be banned. */
void league_moved(league *all, league_member *member);
/* The connection has ended, and no hook will name it again. Unless the client said goodbye, its
 * car and laps are kept for the room's rejoin time. */
void league_disconnect(league *all, league_member *member, bool said_goodbye);

/* An answer from the store, or a change to the names, bans and enrolments cached here. */
void league_answer(league *all, const record_answer *answer);

#endif
