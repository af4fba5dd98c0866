/* What the rooms cost at 2,000 cars, with no network or database: a burst of joins, a race with
 * proofs and replays, and the admin's listings. The drivers' own thinking is left out. */
#include <sodium.h>

#include "server/config/config.h"
#include "server/core/commands/admin.h"
#include "server/core/league/inside.h"
#include "server/core/league/view.h"
#include "server/core/room/inside.h"
#include "tests/bench/bench.h"

enum { CARS = 2000, SECONDS = 70 };

typedef struct {
    league_member *member;
    room_parts *room;
    int seat;
    pilot brain;
    car_controls controls;
} driver;

static size_t event_bytes, laps;

static void count_event(void *context, void *connection, const uint8_t *event, size_t bytes)
{
    (void)context, (void)connection, (void)event;
    event_bytes += bytes;
}

static void place(void *context, void *connection, league_stage *stage, int seat)
{
    (void)context;
    ((driver *)connection)->room = (room_parts *)stage;
    ((driver *)connection)->seat = seat;
}

static void ignore_pace(void *context, void *connection, uint32_t per_s, uint32_t bytes_per_s)
{
    (void)context, (void)connection, (void)per_s, (void)bytes_per_s;
}

static bool control(void *context, void *connection, uint32_t tick, car_controls *controls)
{
    (void)context, (void)tick;
    *controls = ((driver *)connection)->controls;
    return true;
}

static void ignore_step(void *context, league_stage *stage, uint32_t tick)
{
    (void)context, (void)stage, (void)tick;
}

static void ignore_close(void *context, league_stage *stage)
{
    (void)context, (void)stage;
}

static void give_facts(void *context, void *connection, league_link_facts *facts)
{
    (void)context, (void)connection;
    *facts = (league_link_facts){.address.bytes[15] = 1};
}

static void count_lap(void *context, const record *item)
{
    (void)context;
    laps += item->kind == RECORD_LAP;
}

static void ask(league *all, driver *self, Chicane__Request request)
{
    uint8_t bytes[LEAGUE_REQUEST_BYTES_MAX];
    request.base.descriptor = &chicane__request__descriptor;
    league_request(all, self->member, bytes, chicane__request__pack(&request, bytes));
}

static void join(league *all, driver *self, unsigned number, named_track *track)
{
    uint8_t key[LEAGUE_KEY_BYTES] = {(uint8_t)number, (uint8_t)(number >> 8)};
    Chicane__Join asked = CHICANE__JOIN__INIT;
    Chicane__Ready ready = CHICANE__READY__INIT;
    ready.digest = (ProtobufCBinaryData){sizeof track->digest, track->digest};
    self->member = league_connect(all, self, key);
    pilot_init(&self->brain, 80, number);
    ask(all, self, (Chicane__Request){.kind_case = CHICANE__REQUEST__KIND_JOIN, .join = &asked});
    ask(all, self, (Chicane__Request){.kind_case = CHICANE__REQUEST__KIND_READY, .ready = &ready});
    require(self->room != NULL, "a driver got no car");
}

static void time_a_race(league *all, driver *drivers)
{
    double spent_ns = 0, worst_ns = 0;
    event_bytes = 0;
    for (uint32_t tick = 1; tick <= SECONDS * TICKS_PER_SECOND; tick++) {
        for (driver *it = drivers; it < drivers + CARS; it++)
            it->controls = pilot_drive_in_field(&it->brain, &it->room->track->line,
                                                &it->room->cars.field, (uint32_t)it->seat);
        double from_ns = bench_cpu_ns();
        league_tick(all, tick, (int64_t)tick * 1000 / TICKS_PER_SECOND);
        double took_ns = bench_cpu_ns() - from_ns;
        spent_ns += took_ns;
        worst_ns = took_ns > worst_ns ? took_ns : worst_ns;
    }
    require(laps >= CARS, "the cars did not get round");
    printf("racing: %.1f us and %.0f bytes of events per car-second; worst tick %.2f ms\n",
           spent_ns / 1e3 / CARS / SECONDS, (double)event_bytes / CARS / SECONDS, worst_ns / 1e6);
}

int main(void)
{
    static const char config[] = "[room a]\ntracks = club\nsessions = race 9laps\ncopies = 100\n";
    static driver drivers[CARS];
    char why[256] = "no libsodium";
    settings *read = config_parse(config, sizeof config - 1, "bench", NULL, why, sizeof why);
    require(sodium_init() >= 0 && read && config_load_tracks(read, NULL, why, sizeof why), why);
    league_link link = {.send = count_event,
                        .place = place,
                        .pace = ignore_pace,
                        .control = control,
                        .room_stepped = ignore_step,
                        .room_closed = ignore_close,
                        .facts = give_facts};
    league *all = league_create(read, &link, &(league_host){.record = count_lap});

    double from_ns = bench_cpu_ns();
    for (unsigned i = 0; i < CARS; i++)
        join(all, &drivers[i], i, read->rooms[0].loaded_tracks[0]);
    printf("joining: %.1f us each\n", (bench_cpu_ns() - from_ns) / 1e3 / CARS);
    time_a_race(all, drivers);

    from_ns = bench_cpu_ns();
    free(league_view_take(all, LEAGUE_VIEW_PUBLIC));
    printf("view for the web: %.2f ms\n", (bench_cpu_ns() - from_ns) / 1e6);
    league_reply reply;
    from_ns = bench_cpu_ns();
    league_command(all, "bench", (const char *[]){"status"}, 1, &reply);
    json_decref(reply.data);
    printf("status: %.2f ms\n", (bench_cpu_ns() - from_ns) / 1e6);
    league_destroy(all);
    settings_release(read);
    return 0;
}
