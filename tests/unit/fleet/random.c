/* Members race and stewards decide at random, while the log is slow, cut off and forgetful. */
#include <stdlib.h>

#include "common/math/random.h"
#include "tests/support/effort.h"
#include "tests/unit/fleet/members.h"

enum { STEPS = 250, SEEDS = 3 };

static uint32_t seed;
static struct {
    int64_t lap_id;
    uint32_t lap_ms;
} saved[STEPS];
static size_t saved_count;

static int below(int count)
{
    return random_between(&seed, 0, count - 1);
}

static const char *any_name(void)
{
    static const char *const names[] = {"red", "blue", "green", "white", "black", "gold"};
    return names[below(6)];
}

/* Two people want each name. */
static record_driver any_driver(void)
{
    char person[32];
    const char *name = any_name();
    snprintf(person, sizeof person, "%s %d", name, below(2));
    return driver_as(name, person);
}

static long long any_id(const char *table, const char *column)
{
    char sql[160];
    snprintf(sql, sizeof sql, "SELECT %s FROM %s ORDER BY 1 DESC LIMIT 1 OFFSET %d", column, table,
             below(3));
    return strtoll(query(sql), NULL, 10);
}

static void drive(void)
{
    record item = lap_by("", 30000 + (uint32_t)below(3000));
    item.lap.driver = any_driver();
    item.lap.room = below(4) ? item.lap.room : (record_room){"club", .is_private = true};
    give_proof(&item, (uint32_t)below(40));
    ck_assert(submit(item));
    saved[saved_count].lap_id = last_answer.lap.lap_id;
    saved[saved_count++].lap_ms = item.lap.lap_ms;
}

static void race(const test_member *self)
{
    if (!self->race_id)
        start_race(below(3) ? "Cup" : "", any_driver(), driver_as("pink", "pink"));
    else if (below(3))
        race_lap(below(2), 30000 + (uint32_t)below(3000));
    else
        end_race();
}

static void enrol(void)
{
    record_driver driver = any_driver();
    order(below(2) ? "enrol %s" : "rekey %s", driver.name);
    if (below(3))
        submit((record){.kind = RECORD_ENROLLED, .driver = driver});
}

static void decide(void)
{
    static const char *const of_race[] = {"final", "reopen", "abandon"};
    const char *name = below(2) ? "pink" : any_name();
    switch (below(6)) {
    case 0:
        order("penalty %lld %s 5", any_id("races", "race_id"), name);
        break;
    case 1:
        order("%s %lld", of_race[below(3)], any_id("races", "race_id"));
        break;
    case 2:
        order("%s %lld", below(3) ? "void" : "unvoid", any_id("laps", "lap_id"));
        break;
    case 3:
        order("points Cup %s 3", name);
        break;
    case 4:
        order("rename %s %s", any_name(), below(2) ? "grey" : any_name());
        break;
    default:
        enrol();
    }
}

static void configure(void)
{
    record item = {.kind = below(2) ? RECORD_BAN : RECORD_UNBAN};
    ban_aim_at_key(&item.ban, any_driver().key, "someone");
    if (below(3) == 0)
        item = (record){.kind = RECORD_ROOM, .room = {"hotlap", below(2), true}};
    else if (below(3) == 0)
        item = (record){.kind = RECORD_CHAMPIONSHIP,
                        .championship = {"Cup",
                                         {(uint16_t)(9 + below(2)), 6},
                                         .dropped_scores = (uint16_t)below(2)}};
    ck_assert(submit(item));
}

static void suffer(int member)
{
    switch (below(4)) {
    case 0:
        publish_snapshot(member);
        break;
    case 1:
        restart(member);
        break;
    default:
        lose_rows((size_t)below(12));
    }
}

static void step(void)
{
    int member = below(MEMBERS), deed = below(100);
    const test_member *self = on(member);
    if (deed < 20)
        drive();
    else if (deed < 45)
        race(self);
    else if (deed < 62)
        decide();
    else if (deed < 68)
        configure();
    else if (deed < 80)
        push(member);
    else if (deed < 95)
        pull(member, (size_t)below(30));
    else
        suffer(member);
}

START_TEST(members_agree_whatever_happens)
{
    for (uint32_t run = 1; run <= test_effort("CHICANE_SEEDS", SEEDS); run++) {
        seed = random_mix(run);
        if (getenv("CHICANE_SEEDS"))
            fprintf(stderr, "seed %u\n", run);
        saved_count = 0;
        fleet_open();
        for (int i = 0; i < STEPS; i++)
            step();
        settle();
        assert_agreement();
        for (size_t i = 0; i < saved_count; i++) {
            char sql[96];
            snprintf(sql, sizeof sql, "SELECT lap_ms FROM lap_times WHERE lap_id = %lld",
                     (long long)saved[i].lap_id);
            ck_assert_uint_eq(strtoul(query(sql), NULL, 10), saved[i].lap_ms);
        }
        ck_assert_uint_eq(
            strtoul(query("SELECT count(*) FROM lap_times WHERE room <> 'league'"), NULL, 10),
            saved_count);
        assert_rows("SELECT count(*) FROM renumbered", "0");
        fleet_close();
    }
}
END_TEST

SUITE(fleet_random, members_agree_whatever_happens)
