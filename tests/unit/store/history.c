#include "tests/unit/store/history.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/car/car.h"
#include "common/math/random.h"
#include "server/store/steward/command.h"

#define IMPORTER "1111111111111111111111111111111111111111111111111111111111111111"

enum { CARS = 4, NAMES = 6 };
static const char *const names[NAMES] = {"red", "blue", "green", "white", "ash", "gold"};
static const record_room league = {.name = "league"};

int64_t history_clock_ms = 1800000000000;
void (*history_after_record)(void);

static int64_t now_ms(void)
{
    return history_clock_ms += 1000;
}

static void recorded(void)
{
    if (history_after_record)
        history_after_record();
}

static void send(record item, const void *payload, size_t payload_bytes)
{
    item.payload = payload;
    item.payload_bytes = payload_bytes;
    must_apply(&item);
    recorded();
}

static int64_t number(const char *sql)
{
    return strtoll(query(sql), NULL, 10);
}

static uint32_t pick(uint32_t *seed, uint32_t count)
{
    return (uint32_t)random_between(seed, 0, (int32_t)count - 1);
}

bool history_decide(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    record item = command_of(line);
    item.log.at_unix_ms = now_ms();
    bool is_accepted = store_apply(db, &item, keep_answer, NULL);
    recorded();
    return is_accepted;
}

const char *history_key_of(const char *name)
{
    static char hex[2 * RECORD_KEY_BYTES + 1];
    return sodium_bin2hex(hex, sizeof hex, driver_called(name).key, RECORD_KEY_BYTES);
}

void history_configure(uint16_t winners_points)
{
    static const record_lineup lineups[] = {{"red", "warm", "#ff0000", true},
                                            {"gold", "warm", "#ff0000", false},
                                            {"blue", "cold", "", true}};
    record_championship cup = {.name = "cup",
                               .points = {winners_points, 6, 4, 1},
                               .fastest_lap_points = 1,
                               .dropped_scores = 1,
                               .pole_points = 2,
                               .places = 4};
    send((record){.kind = RECORD_CHAMPIONSHIP, .championship = cup}, lineups, sizeof lineups);
    record_fixture finale = {league, "cup", "finale", .start_unix_ms = 4000000000000};
    memcpy(finale.course, oval->digest, sizeof finale.course);
    send((record){.kind = RECORD_CALENDAR}, &finale, sizeof finale);
    record event = {.kind = RECORD_EVENT, .event = {"opening", .room = league, .opens_unix_ms = 1}};
    memcpy(event.event.course, oval->digest, sizeof event.event.course);
    send(event, NULL, 0);
}

static record lap_in(record_room room, const char *name, uint32_t lap_ms)
{
    record item = lap_by(name, lap_ms);
    item.lap.set_unix_ms = now_ms();
    item.lap.room = room;
    return item;
}

int64_t history_lap(const char *name, uint32_t lap_ms, record_room room)
{
    send(lap_in(room, name, lap_ms), NULL, 0);
    return last_answer.lap.lap_id;
}

void history_import(const record *lap, uint8_t origin)
{
    uint8_t signer[RECORD_KEY_BYTES], signature[crypto_sign_BYTES] = {0};
    memset(signer, origin, sizeof signer);
    store_lap sent = {.lap = lap->lap,
                      .track = "oval",
                      .model = MODEL_VERSION,
                      .course = oval->course.wire,
                      .course_bytes = oval->course.wire_bytes,
                      .proof = lap->payload,
                      .proof_bytes = lap->payload_bytes,
                      .origin = signer,
                      .signature = signature};
    store_imported outcome;
    ck_assert_msg(store_import_lap(db, &sent, NULL, &outcome), "%s", store_why(db));
    recorded();
}

static void practise(uint32_t *seed)
{
    static const record_room rooms[] = {
        {.name = "hotlap"}, {.name = "ours", .is_private = true}, {"theirs", .is_private = true}};
    for (int i = 0; i < 6; i++) {
        record_room room = rooms[pick(seed, 3)];
        const char *name = names[pick(seed, NAMES)];
        record item = lap_in(room, name, 28000 + pick(seed, 4000));
        item.lap.autopilot = !pick(seed, 5);
        item.lap.car = !pick(seed, 5);
        if (!pick(seed, 3))
            strcpy(item.lap.event, "opening");
        give_proof(&item, pick(seed, 1000000));
        if (i == 0)
            history_import(&item, 0x11);
        else
            send(item, item.payload, item.payload_bytes);
    }
}

typedef struct {
    record_session session;
    int64_t race_id;
    record_entrant cars[CARS];
} weekend;

static void begin_session(weekend *round, uint32_t slot, session_kind kind)
{
    round->session.slot = slot;
    round->session.kind = kind;
    round->session.at_unix_ms = now_ms();
    send((record){.kind = RECORD_SESSION, .session = round->session}, NULL, 0);
}

static void drive(weekend *round, record_entrant *car, uint32_t lap_ms)
{
    record item = lap_in(league, car->driver.name, lap_ms);
    item.lap.session = round->session.kind;
    item.lap.round_id = round->session.round_id;
    item.lap.slot = round->session.slot;
    item.lap.grid = car->grid;
    item.lap.race_time_us = car->race_time_us += lap_ms * 1000LL;
    if (!car->best_lap_ms || lap_ms < car->best_lap_ms)
        car->best_lap_ms = lap_ms;
    if (item.lap.session == SESSION_RACE) {
        item.lap.race_id = round->race_id;
        item.lap.race_laps = ++car->laps;
        item.lap.took_flag = car->laps == 2;
        car->status = CLASSIFY_FINISHED;
    }
    send(item, NULL, 0);
}

static void line_up(weekend *round, uint32_t first)
{
    for (uint32_t i = 0; i < CARS; i++)
        round->cars[i] = (record_entrant){driver_called(names[(first + i) % NAMES]), .grid = i + 1};
}

static void have_incident(const weekend *round)
{
    record_incident crash = {round->race_id,   now_ms(),          .number = 1,
                             .room = league,   .grid = 1,         .other_grid = 2,
                             .reason = "late", .is_blamed = true, .penalty_ms = 3000};
    memcpy(crash.driver, round->cars[0].driver.name, sizeof crash.driver);
    send((record){.kind = RECORD_INCIDENT, .incident = crash}, NULL, 0);
    send((record){.kind = RECORD_PROTEST, .protest = {round->race_id, now_ms(), 1, 1, "not so"}},
         NULL, 0);
    send((record){.kind = RECORD_PIT_STOP,
                  .pit_stop = {round->race_id, 2, 1, 1, 2000, .lane_ms = 9000}},
         NULL, 0);
}

int64_t history_race(uint32_t seed, uint32_t laps)
{
    weekend round = {.race_id = 1 + number("SELECT max(race_id) FROM races")};
    round.session.round_id = 1 + number("SELECT max(round_id) FROM rounds");
    round.session.first_race_id = round.race_id;
    memcpy(round.session.course, oval->digest, RECORD_DIGEST_BYTES);
    record opened = {.kind = RECORD_ROUND,
                     .round = {round.session.round_id, league, "cup", .turn = seed}};
    send(opened, NULL, 0);

    uint32_t first = seed % NAMES;
    seed = random_mix(seed);
    line_up(&round, first);
    begin_session(&round, 0, SESSION_QUALIFYING);
    for (int i = 0; i < CARS; i++)
        drive(&round, &round.cars[i], 29000 + pick(&seed, 3000));
    send((record){.kind = RECORD_QUALIFYING_END, .session = round.session}, round.cars,
         sizeof round.cars);

    line_up(&round, first);
    begin_session(&round, 1, SESSION_RACE);
    record start = {.kind = RECORD_RACE_START,
                    .race_start = {round.race_id, round.session.round_id, 1, league,
                                   .championship = "cup", .start_unix_ms = now_ms(), .laps = 2}};
    memcpy(start.race_start.course, oval->digest, RECORD_DIGEST_BYTES);
    send(start, round.cars, sizeof round.cars);
    for (uint32_t lap = 0; lap < laps; lap++) {
        for (int i = 0; i < CARS; i++)
            drive(&round, &round.cars[i], 29000 + pick(&seed, 3000));
        send((record){.kind = RECORD_REPLAY, .replay = {round.race_id, lap}}, &seed, sizeof seed);
        if (lap == 0)
            have_incident(&round);
    }
    if (laps == 2) {
        send((record){.kind = RECORD_RACE_END,
                      .race_end = {round.race_id, now_ms(), .ending = RECORD_RACE_COMPLETED}},
             round.cars, sizeof round.cars);
        opened.round.is_spent = true;
        send(opened, NULL, 0);
    }
    return round.race_id;
}

static void note(const char *action, const char *subject)
{
    record line = {.kind = RECORD_LOG, .log = {history_clock_ms, .actor = "admin"}};
    snprintf(line.log.action, sizeof line.log.action, "%s", action);
    snprintf(line.log.subject, sizeof line.log.subject, "%s", subject);
    send(line, NULL, 0);
}

void history_ban(const char *name, bool is_banned)
{
    record item = {.kind = is_banned ? RECORD_BAN : RECORD_UNBAN, .ban.since_unix_ms = now_ms()};
    memcpy(item.ban.target, driver_called(name).key, sizeof item.ban.target);
    snprintf(item.ban.label, sizeof item.ban.label, "%s", name);
    must_apply(&item);
    note(is_banned ? "ban" : "unban", name);
}

static void mute(const char *name)
{
    record item = {.kind = RECORD_MUTE, .mute.until_unix_ms = now_ms() + 60000};
    snprintf(item.mute.target, sizeof item.mute.target, "%s", history_key_of(name));
    snprintf(item.mute.label, sizeof item.mute.label, "%s", name);
    must_apply(&item);
    note("mute", name);
}

static void judge(uint32_t *seed, long long race_id, long long first_lap_id)
{
    static const char *const of_a_driver[] = {"disqualify", "reinstate"};
    static const char *const of_a_race[] = {"final", "abandon", "reopen"};
    const char *name = names[pick(seed, NAMES)];
    switch (pick(seed, 8)) {
    case 0:
    case 1:
        history_decide("penalty %lld %s %u why", race_id, name, 1 + pick(seed, 5));
        break;
    case 2:
        history_decide("%s %lld %s", of_a_driver[pick(seed, 2)], race_id, name);
        break;
    case 3:
    case 4:
        history_decide("void %lld", first_lap_id + 1 + pick(seed, 17));
        break;
    case 5:
        history_decide("overturn %lld nobody fair", (long long)record_incident_id(race_id, 1));
        break;
    case 6:
        history_decide("unvoid %lld", (long long)number("SELECT max(lap_id) FROM laps") - 1);
        break;
    default:
        history_decide("%s %lld", of_a_race[pick(seed, 3)], race_id);
    }
}

void history_live_day(uint32_t day)
{
    uint32_t seed = random_mix(day + 1000);
    history_clock_ms = 1800000000000 + day * 86400000LL;
    int64_t first_lap_id = 1 + number("SELECT max(lap_id) FROM laps");
    history_configure(10);
    practise(&seed);
    int64_t race_id = history_race(day, 2);
    for (int i = 0; i < 8; i++)
        judge(&seed, race_id, first_lap_id);
    if (day % 2)
        history_decide("final %lld", (long long)race_id);

    const char *name = names[day % NAMES];
    history_decide("points cup %s -2", day % 3 ? name : "warm");
    history_decide("grid-drop cup %s 3", name);
    history_decide("warn cup %s", name);
    record asked = {.kind = RECORD_SIGN_UP,
                    .sign_up = {driver_called(name), "cup", .at_unix_ms = now_ms()}};
    send(asked, NULL, 0);
    history_decide("%s cup %s", day % 4 == 3 ? "decline" : "accept", name);
    history_decide("trust " IMPORTER);
    if (day % 3 == 2)
        history_decide("distrust " IMPORTER);
    history_ban(name, true);
    if (day % 2)
        history_ban(name, false);
    mute(names[day % 2]);
}
