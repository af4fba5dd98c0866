/* The game's UDP ports.
 *
 * A port is a group of SO_REUSEPORT sockets. The first gets handshakes, pings and requests, and is
 * read at once. The rest get clients' controls and are read only before a tick, which halves the
 * cost of receiving; there are as many as it takes to hold a few ticks' datagrams in the largest
 * buffers that the system allows. One more gets the packets of browsers' data channels, which
 * another thread reads. */
#ifndef SERVER_SOCKETS_PORTS_H
#define SERVER_SOCKETS_PORTS_H

#include "common/secure/seal.h"
#include "common/wire/wire.h"
#include "server/core/settings.h"
#include "server/sockets/address.h"

enum {
    PORTS_MAX = 16,
    PORT_MAX_SOCKETS = 32,
    PORT_PROMPT_DATAGRAM_BYTES =
        SEAL_CLIENT_HEADER_BYTES + WIRE_PROMPT_MESSAGE_BYTES + NOISE_TAG_BYTES,
    /* First bytes, as in RFC 7983. None of the game's own datagrams begins so. */
    PORT_STUN_BYTE = 0,
    PORT_DTLS_LEAST_BYTE = 20,
    PORT_DTLS_MOST_BYTE = 63
};

typedef struct {
    socket_address address;
    bool wildcard, steered;
    int sockets[PORT_MAX_SOCKETS];
    size_t socket_count;
    size_t socket_holds; /* Small datagrams. */
    int browser_socket;  /* Or -1. */
} game_port;

typedef struct {
    game_port items[PORTS_MAX];
    size_t count;
} game_ports;

/* With no addresses, listens on all of the host's. */
bool ports_open(game_ports *ports, const settings_words *addresses, const settings *limits,
                bool for_browsers, char *why, size_t why_bytes);
void ports_close(game_ports *ports);
/* Whether the kernel notes when each datagram came. */
void ports_stamp_arrivals(const game_ports *ports, bool stamp);
/* Datagrams that the kernel has dropped because a buffer was full. */
uint64_t ports_overflowed(const game_ports *ports);

static inline bool port_is_dtls(uint8_t first_byte)
{
    return first_byte >= PORT_DTLS_LEAST_BYTE && first_byte <= PORT_DTLS_MOST_BYTE;
}

#endif
