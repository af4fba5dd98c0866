/* Lists the servers that answer on the LAN at a port, through the SDK. */
#include <chicane/udp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    char why[256] = "usage: test-finder PORT";
    chicane_finder *finder = argc == 2 ? chicane_finder_open(why, sizeof why) : NULL;
    if (!finder) {
        fprintf(stderr, "%s\n", why);
        return 1;
    }
    chicane_finder_ask_lan(finder, (uint16_t)strtoul(argv[1], NULL, 10));
    for (chicane_server_info found; chicane_finder_next(finder, 1500, &found);)
        printf("%s %s %u %s %s\n", found.address, found.name, found.room_count, found.rooms[0].name,
               found.compatible ? "compatible" : "incompatible");
    chicane_finder_close(finder);
    return 0;
}
