/* How truly spectators see a race of 20 at each snapshot rate: every car in every frame, against
 * where it was at that moment. */
#include <math.h>

#include "tests/bench/bench.h"
#include "tests/sim/scenario.h"

enum { CARS = 20, KEPT_TICKS = 64, SECONDS = 90, MOST_SAMPLES = (SECONDS + 1) * 60 * CARS };

typedef struct {
    double x_m, z_m;
} spot;

typedef struct {
    const char *link;
    sim_network network;
    uint8_t snapshots_per_s;
    spot last_miss[CARS];
    size_t count;
    double behind_ticks, *errors_m, *jolts_m;
} viewer;

static spot truth[KEPT_TICKS][CARS];

/* A driver's own car is stepped exactly as the server steps it, and sooner. */
static void note_truth(sim_client *driver)
{
    int car = chicane_race_own_car(driver->race);
    chicane_pose pose;
    require(chicane_race_pose(driver->race, car, &pose), "a driver has no car");
    double lag_s = chicane_race_frame_lag_q8(driver->race) / 256.0 / TICKS_PER_SECOND;
    truth[chicane_race_tick(driver->race) % KEPT_TICKS][car] =
        (spot){(pose.position_m_q16.x + pose.velocity_m_s_q16.x * lag_s) / 65536,
               (pose.position_m_q16.z + pose.velocity_m_s_q16.z * lag_s) / 65536};
}

static void compare(sim_client *client)
{
    viewer *self = client->context;
    uint32_t tick = chicane_race_tick(client->race);
    double lag = chicane_race_frame_lag_q8(client->race) / 256.0;
    for (int car = 0; car < CARS; car++) {
        chicane_pose pose;
        require(chicane_race_pose(client->race, car, &pose), "a car is out of sight");
        spot then = truth[(tick - 1) % KEPT_TICKS][car], now = truth[tick % KEPT_TICKS][car];
        spot miss = {pose.position_m_q16.x / 65536.0 - (now.x_m + (then.x_m - now.x_m) * lag),
                     pose.position_m_q16.z / 65536.0 - (now.z_m + (then.z_m - now.z_m) * lag)};
        self->errors_m[self->count] = hypot(miss.x_m, miss.z_m);
        self->jolts_m[self->count++] =
            hypot(miss.x_m - self->last_miss[car].x_m, miss.z_m - self->last_miss[car].z_m);
        self->last_miss[car] = miss;
        self->behind_ticks += client->world->tick - tick + lag;
    }
}

static void print_spread(double *values_m, size_t count)
{
    bench_sort(values_m, count);
    printf(" %8.1f %5.1f %6.1f", values_m[count / 2] * 100, values_m[count * 99 / 100] * 100,
           values_m[count * 999 / 1000] * 100);
}

int main(void)
{
    const sim_network good = {30, 2, 0, 0, 0}, bad = {75, 20, 50, 0, 0};
    viewer viewers[] = {{"60 ms", good, .snapshots_per_s = 20},
                        {"60 ms", good, .snapshots_per_s = 10},
                        {"150 ms, 5% lost", bad, .snapshots_per_s = 20},
                        {"150 ms, 5% lost", bad, .snapshots_per_s = 10}};
    enum { VIEWERS = sizeof viewers / sizeof *viewers };
    sim *world = sim_create(
        &(sim_setup){.config = "[room race]\ntracks = highlands\nsessions = race 99laps\n"});
    scenario_add_cars(world, CARS, (sim_driver){.frame_us = 8000});
    sim_client *clients[VIEWERS];
    static const char *const names[VIEWERS] = {"north", "south", "east", "west"};
    for (size_t i = 0; i < VIEWERS; i++)
        clients[i] =
            sim_add(world, &(sim_driver){.join = {.name = names[i],
                                                  .spectate = true,
                                                  .snapshots_per_s = viewers[i].snapshots_per_s},
                                         .network = viewers[i].network});
    require(sim_run_until_phase(world, clients[0], CHICANE_RACE, CHICANE_PHASE_RUNNING, 120000),
            "the race did not start");
    for (size_t i = 0; i < CARS; i++)
        world->clients[i]->on_frame = note_truth;
    sim_run(world, 1000);
    for (size_t i = 0; i < VIEWERS; i++) {
        viewers[i].errors_m = calloc(MOST_SAMPLES, sizeof(double));
        viewers[i].jolts_m = calloc(MOST_SAMPLES, sizeof(double));
        require(viewers[i].errors_m && viewers[i].jolts_m, "out of memory");
        clients[i]->context = &viewers[i];
        clients[i]->on_frame = compare;
        clients[i]->bytes_down = clients[i]->bytes_up = 0;
    }
    sim_run(world, SECONDS * 1000);
    puts(
        "Error and jolt are in cm: median, 99% and 99.9%.\n"
        "round trip      rate                 error                  jolt ms behind  B/s down, up");
    for (size_t i = 0; i < VIEWERS; i++) {
        viewer *one = &viewers[i];
        printf("%-16s %3u", one->link, one->snapshots_per_s);
        print_spread(one->errors_m, one->count);
        print_spread(one->jolts_m, one->count);
        printf(" %9.0f %9.0f %4.0f\n", one->behind_ticks / (double)one->count * 1000 / 60,
               (double)clients[i]->bytes_down / SECONDS, (double)clients[i]->bytes_up / SECONDS);
        free(one->errors_m);
        free(one->jolts_m);
    }
    sim_destroy(world);
    return EXIT_SUCCESS;
}
