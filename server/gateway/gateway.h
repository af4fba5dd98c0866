/* Where browsers end. It carries the game's sealed datagrams over WebSockets and WebRTC data
 * channels, on a thread of its own that sleeps while there are no browsers. The loop only copies
 * datagrams into and out of rings, so a tick never waits for it. */
#ifndef SERVER_GATEWAY_GATEWAY_H
#define SERVER_GATEWAY_GATEWAY_H

#include "server/core/server.h"
#include "server/gateway/upgrade.h"
#include "server/sockets/ports.h"

typedef struct gateway gateway;

/* They are called on other threads than the loop's. */
typedef struct {
    void *context;
    /* Asks the loop to call gateway_deliver without waiting for a tick. */
    void (*wake)(void *context);
    void (*log)(void *context, const char *line);
} gateway_hooks;

typedef struct {
    uint64_t browsers, channels;
    uint64_t refusals; /* Sockets closed for a limit or a broken rule. */
    uint64_t rejected; /* Packets that were junk or for no channel. */
    uint64_t dropped;  /* Datagrams for which a ring had no room. */
} gateway_figures;

/* On the loop's thread. It borrows the ports. NULL on failure. */
gateway *gateway_start(const game_ports *ports, const settings *rules, gateway_hooks hooks);
/* Sends what is queued, and closes every socket. The web thread must have stopped. */
void gateway_stop(gateway *self);
void gateway_configure(gateway *self, const settings *rules);
/* Gives the server what browsers have sent. */
void gateway_deliver(gateway *self, server *core, server_time now);
/* For a peer that `is_browser`. It goes at the next flush, if not before. */
void gateway_send(gateway *self, const server_peer *to, const uint8_t *datagram, size_t bytes);
void gateway_flush(gateway *self);
gateway_figures gateway_count(const gateway *self);

/* On the web thread. */
upgrade_answer gateway_judge(gateway *self, const upgrade_request *request);
/* Takes over a socket whose upgrade has been granted and answered. */
void gateway_admit(gateway *self, int fd, const league_address *visitor, uint16_t port);

#endif
