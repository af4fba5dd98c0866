/* Twenty cars racing over bad links. */
#include "server/core/league/view.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CARS 20
#define LAPS 2
#define RACE_MS 900000
#define RACE_CONFIG "[room race]\nsessions = race 2laps\ncars = 20\nbots = 0\nwait = 20s\n"

typedef struct {
    uint64_t controls, late;
    double worst_late_percent;
} tally;

static test_course *course_of(uint32_t seed)
{
    static const char *const shipped[] = {"club", "airfield", "highlands", "eight"};
    return seed % 8 < 4 ? test_course_load(shipped[seed % 4])
                        : test_course_random(seed, 2500, seed % 4);
}

static void race_to_the_end(sim *world)
{
    ck_assert(sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_RESULTS,
                                  RACE_MS));
    sim_run(world, 4000);
    ck_assert_uint_eq(scenario_count_events(world, CHICANE_EVENT_DISCONNECTED), 0);
    ck_assert_msg(sim_sql_number(world, "select count(*) from race_results "
                                        "where status = 'finished'") == CARS,
                  "seed %u:\n%s", world->setup.seed,
                  sim_sql_text(world, "select driver, laps, status from race_results"));
}

static void race_over(const sim_network *network, uint32_t seed, tally *sum)
{
    test_course *made = course_of(seed);
    sim *world = sim_create(&(sim_setup){.config = RACE_CONFIG, .course = made, .seed = seed});
    scenario_add_cars(world, CARS, (sim_driver){.network = *network});
    race_to_the_end(world);
    size_t laps = sim_verify(world);
    ck_assert_uint_ge(laps, CARS * (LAPS - 1));
    ck_assert_uint_eq(scenario_count_events(world, CHICANE_EVENT_LAP_SAVED), laps);

    const server_counters *counted = server_counted(world->core);
    sum->controls += counted->controls;
    sum->late += counted->late_controls;
    sum->worst_late_percent = fmax(sum->worst_late_percent, 100.0 * (double)counted->late_controls /
                                                                (double)counted->controls);
    sim_destroy(world);
    test_course_free(made);
}

static tally race_each_seed(const sim_network *network)
{
    tally sum = {0};
    for (uint32_t seed = 0; seed < scenario_seeds(1); seed++)
        race_over(network, seed, &sum);
    printf(
        "%u ms round trip, %u%% loss: %.3f%% of controls late, %.3f%% in the worst of %u races\n",
        2 * network->delay_ms, network->loss_permille / 10,
        100.0 * (double)sum.late / (double)sum.controls, sum.worst_late_percent, scenario_seeds(1));
    return sum;
}

START_TEST(a_poor_link_makes_under_half_a_percent_of_controls_late)
{
    const sim_network poor = {.delay_ms = 75,
                              .jitter_ms = 30,
                              .loss_permille = 50,
                              .duplicate_permille = 20,
                              .reorder_permille = 20};
    ck_assert_double_lt(race_each_seed(&poor).worst_late_percent, 0.5);
}
END_TEST

START_TEST(all_finish_over_a_dreadful_link)
{
    const sim_network dreadful = {.delay_ms = 200,
                                  .jitter_ms = 30,
                                  .loss_permille = 200,
                                  .duplicate_permille = 20,
                                  .reorder_permille = 20};
    race_each_seed(&dreadful);
}
END_TEST

/* A client draws a tick before the server runs it, so drawings wait for the truth. */
#define TRUTH_TICKS 64
#define ERROR_BINS 1000 /* Of a centimetre. */

typedef struct {
    double x_m, z_m;
} spot;

typedef struct {
    uint32_t cars;
    double lag;
    spot spots[CHICANE_MAX_CARS];
} drawing;

typedef struct {
    spot last[CHICANE_MAX_CARS];
    drawing drawings[TRUTH_TICKS][CARS];
    uint64_t errors[ERROR_BINS], count, snapshots;
} survey;

static spot spot_of(int32_t x_m_q16, int32_t z_m_q16)
{
    return (spot){x_m_q16 / (double)CHICANE_METRE, z_m_q16 / (double)CHICANE_METRE};
}

static void draw_rivals(sim_client *client)
{
    survey *all = client->context;
    chicane_session session;
    chicane_race_session(client->race, &session);
    int own = chicane_race_own_car(client->race);
    if (own == CHICANE_NO_CAR || session.kind != CHICANE_RACE ||
        session.phase != CHICANE_PHASE_RUNNING)
        return;
    drawing *frame = &all->drawings[chicane_race_tick(client->race) % TRUTH_TICKS][own];
    *frame = (drawing){.lag = chicane_race_frame_lag_q8(client->race) / 256.0};
    for (int car = 0; car < CARS; car++) {
        chicane_pose pose;
        if (car == own || !chicane_race_pose(client->race, car, &pose))
            continue;
        frame->cars |= 1U << car;
        frame->spots[car] = spot_of(pose.position_m_q16.x, pose.position_m_q16.z);
    }
}

/* Between two snapshots a car strays from the straight line by about 5 mm at most. */
static void compare_tick(survey *all, uint32_t tick, uint32_t ticks_ago, unsigned seat, spot now)
{
    const drawing *frames = all->drawings[(tick - ticks_ago) % TRUTH_TICKS];
    for (const drawing *frame = frames; frame < frames + CARS; frame++) {
        if (!(frame->cars >> seat & 1))
            continue;
        spot drawn = frame->spots[seat], last = all->last[seat];
        double back = (ticks_ago + frame->lag) / WIRE_SNAPSHOT_TICKS;
        double error_m = hypot(now.x_m + (last.x_m - now.x_m) * back - drawn.x_m,
                               now.z_m + (last.z_m - now.z_m) * back - drawn.z_m);
        all->errors[(size_t)fmin(error_m * 100, ERROR_BINS - 1)]++;
        all->count++;
    }
}

/* The room stands still but for the ticks of its snapshots. */
static void compare_with_server(sim *world)
{
    survey *all = world->context;
    if (server_counted(world->core)->snapshots == all->snapshots)
        return;
    all->snapshots = server_counted(world->core)->snapshots;
    league_view *view = league_view_take(sim_league(world), LEAGUE_VIEW_ADMIN);
    for (size_t i = 0; view->room_count > 0 && i < view->rooms[0].driver_count; i++) {
        const league_view_driver *driver = &view->rooms[0].drivers[i];
        if (!driver->has_car)
            continue;
        spot now = spot_of(driver->x_m_q16, driver->z_m_q16);
        for (uint32_t ago = 0; ago < WIRE_SNAPSHOT_TICKS; ago++)
            compare_tick(all, world->tick, ago, (unsigned)driver->seat, now);
        all->last[driver->seat] = now;
    }
    for (uint32_t ago = 0; ago < WIRE_SNAPSHOT_TICKS; ago++)
        for (unsigned i = 0; i < CARS; i++)
            all->drawings[(world->tick - ago) % TRUTH_TICKS][i].cars = 0;
    free(view);
}

/* Rounded up. */
static unsigned error_cm_within(const survey *all, unsigned percent)
{
    unsigned cm = 0;
    for (uint64_t seen = 0; seen * 100 < all->count * percent; cm++)
        seen += all->errors[cm];
    return cm;
}

/* Cars in contact are counted too, which only makes it harder. */
static void expect_rivals_within_15_cm(sim_network network)
{
    for (uint32_t seed = 0; seed < scenario_seeds(1); seed++) {
        survey *all = calloc(1, sizeof *all);
        test_course *made = course_of(seed);
        sim *world = sim_create(&(sim_setup){.config = RACE_CONFIG, .course = made, .seed = seed});
        scenario_add_cars(world, CARS, (sim_driver){.network = network});
        world->on_tick = compare_with_server;
        world->context = all;
        for (unsigned i = 0; i < CARS; i += 3) {
            world->clients[i]->on_frame = draw_rivals;
            world->clients[i]->context = all;
        }
        race_to_the_end(world);
        ck_assert_uint_gt(all->count, 100000);
        unsigned error_cm = error_cm_within(all, 95);
        printf("seed %u: rivals drawn within %u cm half the time, %u cm 95%% of it, %u cm 99%%\n",
               seed, error_cm_within(all, 50), error_cm, error_cm_within(all, 99));
        ck_assert_uint_le(error_cm, 15);
        sim_destroy(world);
        test_course_free(made);
        free(all);
    }
}

START_TEST(rivals_are_drawn_within_15_cm_of_where_the_server_has_them)
{
    expect_rivals_within_15_cm((sim_network){.delay_ms = 50, .loss_permille = 10});
    expect_rivals_within_15_cm((sim_network){.delay_ms = 50, .jitter_ms = 2});
}
END_TEST

SUITE(bad_networks, a_poor_link_makes_under_half_a_percent_of_controls_late,
      all_finish_over_a_dreadful_link, rivals_are_drawn_within_15_cm_of_where_the_server_has_them)
