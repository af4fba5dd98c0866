/* Adds 30,000 races of 20 cars to a state folder, or a percentage of that, as the records that
 * rooms would send: with stops, incidents, protests, penalties and sign-ups. The last
 * race is a long one. seasons.sh goes on to time the programs on it.
 *
 *     time-seasons FOLDER [PERCENT] */
#include <sodium.h>
#include <string.h>
#include <sys/param.h>

#include "common/math/random.h"
#include "server/import/import.h"
#include "server/store/internal.h"
#include "tests/bench/bench.h"

enum { CARS = 20, REGULARS = 24, BATCH_RECORDS = 4000, INCIDENTS_A_LAP = 2, CHARTED_EVERY = 20 };

typedef struct {
    char name[RECORD_NAME_SIZE];
    uint32_t rounds, races_a_round;
    uint32_t first_driver, drivers; /* As store.c numbers them. */
    bool is_championship;
    uint32_t laps;
} series;

static store *db;
static import_track track;
static uint32_t seed = 1;
static int64_t round_id, race_id;
static record batch[BATCH_RECORDS];
static record_entrant fields[BATCH_RECORDS][CARS];
static size_t batched;

static void save_batch(void)
{
    const record *items[sizeof batch / sizeof *batch];
    for (size_t i = 0; i < batched; i++)
        items[i] = &batch[i];
    answer_list answers = {0};
    size_t refused;
    require(!batched || store_apply_all(db, items, batched, &answers, &refused), store_why(db));
    answers_discard(&answers);
    batched = 0;
}

static void add(record item, const record_entrant *field)
{
    if (batched == BATCH_RECORDS)
        save_batch();
    if (field) {
        item.payload = memcpy(fields[batched], field, sizeof fields[0]);
        item.payload_bytes = sizeof fields[0];
    }
    batch[batched++] = item;
}

static record_driver driver_numbered(uint32_t number)
{
    record_driver driver = {0};
    snprintf(driver.name, sizeof driver.name, "car %u", number);
    crypto_hash_sha256(driver.key, (const uint8_t *)&number, sizeof number);
    return driver;
}

static void draw_field(const series *of, uint32_t first, record_entrant field[CARS])
{
    for (uint32_t car = 0; car < CARS; car++)
        field[car] =
            (record_entrant){driver_numbered(of->first_driver + (first + car) % of->drivers),
                             .grid = car + 1,
                             .status = CLASSIFY_FINISHED,
                             .laps = of->laps,
                             .best_lap_ms = 20000 + random_below(&seed, 3000),
                             .race_time_us = 22000000LL * of->laps + random_below(&seed, 9000000)};
}

/* As bots' laps, which go on the lap chart and nowhere else. Places change all the time. */
static void add_crossings(uint32_t race_lap)
{
    for (uint32_t grid = 1; grid <= CARS; grid++) {
        record_lap lap = {.driver.is_bot = true,
                          .grid = grid,
                          .race_time_us =
                              21000000LL * race_lap + grid * 200000LL + random_below(&seed, 500000),
                          .race_id = race_id,
                          .race_laps = race_lap};
        add((record){.kind = RECORD_LAP, .lap = lap}, NULL);
    }
}

static void add_incident(const record_race_start *race, const record_entrant field[CARS],
                         uint32_t number)
{
    uint32_t car = random_below(&seed, CARS), other = (car + 1) % CARS;
    record_incident incident = {race_id,
                                race->start_unix_ms,
                                number,
                                race->room,
                                .race_lap = (number - 1) / INCIDENTS_A_LAP + 1,
                                .at_ms = number * 10000,
                                .grid = car + 1,
                                .other_grid = other + 1,
                                .reason = "ran into a car ahead",
                                .is_blamed = number % 2,
                                .penalty_ms = number % 10 == 1 ? 5000 : 0};
    memcpy(incident.driver, field[car].driver.name, sizeof incident.driver);
    memcpy(incident.other, field[other].driver.name, sizeof incident.other);
    add((record){.kind = RECORD_INCIDENT, .incident = incident}, NULL);
    if (number % 10 == 2)
        add((record){.kind = RECORD_PROTEST,
                     .protest = {race_id, race->start_unix_ms, number, other + 1, "no room left"}},
            NULL);
}

static void add_racing(const record_race_start *race, const record_entrant field[CARS])
{
    for (uint32_t lap = 1; lap <= race->laps; lap++) {
        if (race->laps > 5 || race_id % CHARTED_EVERY == 0)
            add_crossings(lap);
        for (uint32_t i = 1; i <= INCIDENTS_A_LAP; i++)
            add_incident(race, field, (lap - 1) * INCIDENTS_A_LAP + i);
        for (uint32_t grid = 1; lap % 20 == 3 && grid <= CARS; grid++)
            add((record){.kind = RECORD_PIT_STOP,
                         .pit_stop = {race_id, grid, lap / 20 + 1, lap, 4000, 21000, 1, 2}},
                NULL);
    }
}

static void add_round(const series *of)
{
    int64_t at_ms = 1700000000000 + ++round_id * 3600000;
    uint32_t first = random_below(&seed, of->drivers);
    record_round round = {round_id, .scheduled_unix_ms = at_ms, .is_spent = true};
    memcpy(round.room.name, of->name, sizeof of->name);
    if (of->is_championship)
        memcpy(round.championship, of->name, sizeof of->name);
    add((record){.kind = RECORD_ROUND, .round = round}, NULL);
    record_session session = {round_id, 0, SESSION_QUALIFYING, .at_unix_ms = at_ms};
    memcpy(session.course, track.digest, sizeof track.digest);
    add((record){.kind = RECORD_SESSION, .session = session}, NULL);
    record_entrant field[CARS];
    draw_field(of, first, field);
    add((record){.kind = RECORD_QUALIFYING_END, .session = session}, field);
    for (uint32_t slot = 1; slot <= of->races_a_round; slot++) {
        record_race_start start = {++race_id,
                                   round_id,
                                   slot,
                                   round.room,
                                   .start_unix_ms = at_ms,
                                   .edition = CLASSIFY_EDITION,
                                   .laps = of->laps};
        memcpy(start.course, track.digest, sizeof track.digest);
        memcpy(start.championship, round.championship, sizeof round.championship);
        draw_field(of, first, field);
        add((record){.kind = RECORD_RACE_START, .race_start = start}, field);
        add_racing(&start, field);
        add((record){.kind = RECORD_RACE_END, .race_end = {race_id, at_ms, RECORD_RACE_COMPLETED}},
            field);
    }
}

static void add_championship(const series *of)
{
    record_lineup lines[REGULARS] = {0};
    for (uint32_t i = 0; i < REGULARS; i++) {
        snprintf(lines[i].driver, RECORD_NAME_SIZE, "car %u", of->first_driver + i);
        snprintf(lines[i].team, RECORD_NAME_SIZE, "team %u", i / 2);
        lines[i].is_entered = true;
    }
    record item = {.kind = RECORD_CHAMPIONSHIP,
                   .payload = lines,
                   .payload_bytes = sizeof lines,
                   .championship = {.points = {25, 18, 15, 12, 10, 8, 6, 4, 2, 1},
                                    .dropped_scores = 2,
                                    .pole_points = 1,
                                    .places = 100}};
    memcpy(item.championship.name, of->name, sizeof of->name);
    require(store_apply(db, &item, NULL, NULL), store_why(db));
    for (uint32_t i = REGULARS; i < of->drivers; i += 5) {
        record_sign_up asked = {driver_numbered(of->first_driver + i), .at_unix_ms = i};
        memcpy(asked.championship, of->name, sizeof of->name);
        add((record){.kind = RECORD_SIGN_UP, .sign_up = asked}, NULL);
    }
}

static void add_series(const series *of, bool is_timed)
{
    if (of->is_championship)
        add_championship(of);
    for (uint32_t round = 1; round < of->rounds; round++)
        add_round(of);
    save_batch();
    double began_ns = bench_cpu_ns();
    add_round(of);
    save_batch();
    if (is_timed)
        printf("storing round %5u of %-8s (%5u drivers) %14.1f ms CPU\n", of->rounds, of->name,
               of->drivers, (bench_cpu_ns() - began_ns) / 1e6);
}

int main(int argc, char **argv)
{
    char why[IMPORT_WHY_BYTES];
    require(argc >= 2 && sodium_init() >= 0, "usage: time-seasons FOLDER [PERCENT]");
    uint32_t percent = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 100;
    db = store_open(argv[1], STORE_OWN, why, sizeof why);
    require(db && import_resolve(db, "club", NULL, &track, why, sizeof why), why);
    sql_script(db, "PRAGMA cache_size = -262144");
    round_id = sql_int(db, "SELECT max(round_id) FROM rounds");
    race_id = sql_int(db, "SELECT max(race_id) FROM races");
    for (uint32_t i = 0; i < percent; i++) {
        series season = {"", 10, 2, 100 + i * REGULARS, REGULARS, true, 5};
        snprintf(season.name, sizeof season.name, "season%u", i);
        add_series(&season, i == 0);
    }
    add_series(&(series){"pickup", 30 * percent, 1, 0, 500 * percent, false, 5}, true);
    add_series(&(series){"marathon", 50 * percent, 2, 0, REGULARS, true, 5}, true);
    add_series(&(series){"open", 150 * percent, 1, 0, MIN(500 * percent, 5000), true, 5}, true);
    add_series(&(series){"endurance", 1, 1, 0, CARS, false, MIN(30 * percent, 999)}, true);
    store_close(db);
    return EXIT_SUCCESS;
}
