/* The game's UDP ports.
 *
 * A port is a group of SO_REUSEPORT sockets. The first gets handshakes, pings and requests, and is
 * read at once. The rest get clients' controls and are read only before a tick, which halves the
 * cost of receiving; there are as many as it takes to hold a few ticks' datagrams in the largest
 * buffers that the system allows. */
#ifndef SERVER_DAEMON_NET_PORTS_H
#define SERVER_DAEMON_NET_PORTS_H

#include "server/core/settings.h"
#include "server/daemon/net/address.h"

enum { PORTS_MAX = 16, PORT_MAX_SOCKETS = 32 };

typedef struct {
    socket_address address;
    bool wildcard, steered;
    int sockets[PORT_MAX_SOCKETS];
    size_t socket_count;
    size_t socket_holds; /* Small datagrams. */
} game_port;

typedef struct {
    game_port items[PORTS_MAX];
    size_t count;
} game_ports;

/* With no addresses, listens on all of the host's. */
bool ports_open(game_ports *ports, const settings_words *addresses, const settings *limits,
                char *why, size_t why_bytes);
void ports_close(game_ports *ports);
/* Whether the kernel notes when each datagram came. */
void ports_stamp_arrivals(const game_ports *ports, bool stamp);
/* Datagrams that the kernel has dropped because a buffer was full. */
uint64_t ports_overflowed(const game_ports *ports);

#endif
