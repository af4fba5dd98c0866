/* Times a leaderboard request as a game would make it, from the call to the event. */
#include <chicane/udp.h>

#include "tests/bench/bench.h"

enum { REQUESTS = 9 }; /* Within the burst that a server allows. */

static chicane_udp *udp;

static void wait_for(chicane_event_type wanted)
{
    for (;;) {
        require(chicane_udp_update(udp), "disconnected");
        for (chicane_event event; chicane_race_next_event(chicane_udp_race(udp), &event);)
            if (event.type == wanted)
                return;
        chicane_udp_wait(udp, 100);
    }
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage: time-board HOST:PORT LABEL");
    char why[256];
    udp = chicane_udp_open(&(chicane_udp_config){.pipe = {.address = argv[1], .name = "red"}}, why,
                           sizeof why);
    require(udp != NULL, why);
    chicane_client *client = chicane_udp_client(udp);
    chicane_client_join(client, &(chicane_join){.name = "red"});
    wait_for(CHICANE_EVENT_TRACK);
    double taken_ms[REQUESTS];
    for (int i = 0; i < REQUESTS; i++) {
        for (double until_ns = bench_wall_ns() + 203e6; bench_wall_ns() < until_ns;) {
            chicane_udp_update(udp);
            chicane_udp_wait(udp, 3);
        }
        double began_ns = bench_wall_ns();
        chicane_client_request_board_rows(client, 1, 100);
        wait_for(CHICANE_EVENT_BOARD);
        taken_ms[i] = (bench_wall_ns() - began_ns) / 1e6;
        require(chicane_client_board(client)->row_count == 100, "the board is not whole");
    }
    bench_sort(taken_ms, REQUESTS);
    printf("%-52s %8.2f ms\n", argv[2], taken_ms[REQUESTS / 2]);
    chicane_udp_close(udp);
    return EXIT_SUCCESS;
}
