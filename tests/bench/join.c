/* usage: time-join HOST:PORT ROOM COUNT LABEL
 * COUNT new drivers, each on a socket of its own, all call at the same moment. Times each from its
 * first datagram until it has the course and a snapshot. */
#include <chicane/udp.h>

#include "client-sdk/bot/tracks.h"
#include "tests/bench/bench.h"

#include <unistd.h>

enum { MAX_DRIVERS = 1000, GIVE_UP_MS = 30000, NAP_US = 500 };

static chicane_udp *drivers[MAX_DRIVERS];
static double taken_ms[MAX_DRIVERS], due_ns[MAX_DRIVERS];
static track_shelf tracks;

static chicane_udp *prepare(const char *address, const char *room, size_t number)
{
    char why[256], name[CHICANE_NAME_BYTES];
    snprintf(name, sizeof name, "car %zu of %d", number, getpid());
    chicane_udp_config config = {.pipe = {.address = address, .name = name},
                                 .client = {.track_source = shelf_find, .track_context = &tracks}};
    chicane_udp *udp = chicane_udp_open(&config, why, sizeof why);
    require(udp != NULL, why);
    chicane_client_join(chicane_udp_client(udp), &(chicane_join){.name = name, .room = room});
    return udp;
}

/* Those that are in go on sending controls, as the server would otherwise have less to do. */
static bool has_just_joined(size_t i, double began_ns)
{
    chicane_client *client = chicane_udp_client(drivers[i]);
    double now_ns = bench_wall_ns();
    if (now_ns < due_ns[i])
        return false;
    bool connected = chicane_udp_update(drivers[i]);
    require(connected && chicane_client_reason(client) == CHICANE_REASON_NONE,
            chicane_client_reason_text(client));
    if (chicane_client_state(client) != CHICANE_IN_ROOM)
        return false;
    bool is_first_time = due_ns[i] == 0;
    due_ns[i] = now_ns + 1e3 * chicane_client_idle_us(client);
    if (is_first_time)
        taken_ms[i] = (bench_wall_ns() - began_ns) / 1e6;
    return is_first_time;
}

int main(int argc, char **argv)
{
    size_t count = argc == 5 ? strtoul(argv[3], NULL, 10) : 0;
    require(count > 0 && count <= MAX_DRIVERS, "usage: time-join HOST:PORT ROOM COUNT LABEL");
    for (size_t i = 0; i < count; i++)
        drivers[i] = prepare(argv[1], argv[2], i + 1);
    double began_ns = bench_wall_ns();
    for (size_t joined = 0; joined < count; usleep(NAP_US)) {
        require(bench_wall_ns() - began_ns < GIVE_UP_MS * 1e6, "a driver never got in");
        for (size_t i = 0; i < count; i++)
            joined += has_just_joined(i, began_ns);
    }
    bench_sort(taken_ms, count);
    printf("%-52s %8.2f ms", argv[4], taken_ms[count / 2]);
    if (count > 1)
        printf(", the last %.0f ms", taken_ms[count - 1]);
    putchar('\n');
    for (size_t i = 0; i < count; i++)
        chicane_udp_close(drivers[i]);
    shelf_free(&tracks);
    return EXIT_SUCCESS;
}
