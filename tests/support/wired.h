/* A server and bare clients with no SDK, joined by perfect wires, for looking at the transport.
 * Any call aborts if it cannot do its part. */
#ifndef TESTS_SUPPORT_WIRED_H
#define TESTS_SUPPORT_WIRED_H

#include "common/secure/dialer.h"
#include "common/wire/uplink.h"
#include "proto/race.pb-c.h"
#include "server/core/server.h"

#define WIRED_CLIENTS 1024

typedef struct wired wired;

/* It answers a Track with Ready, and with a seat it sends `controls`. */
typedef struct {
    server_peer peer; /* Where it is now. */
    bool paused;      /* It neither sends nor hears. */
    bool fetches_course;
    car_controls controls;

    dialer dialer;
    uplink uplink;
    Chicane__Closing closing;
    Chicane__Refusal__Reason refusal;
    int seat;
    size_t course_bytes;
    uint8_t digest[COURSE_DIGEST_BYTES];
    uint32_t frames, states, malformed;
    cars_frame frame; /* The newest. */
    uint64_t bytes_up, bytes_down;
    uint8_t event_buffer[COURSE_MAX_WIRE_BYTES + 16];
} wired_client;

typedef struct {
    server_peer peer; /* The end that is not the server. */
    bool to_server;
    size_t bytes;
    uint8_t data[WIRE_DATAGRAM_BYTES];
} wired_datagram;

struct wired {
    server *server;
    server_time now;
    uint32_t tick; /* The last one run. */
    /* Sees each datagram that a client or the server sends. Returning false loses it. */
    bool (*tap)(wired *self, const wired_datagram *datagram);
    char log[16384];
    wired_client *clients[WIRED_CLIENTS];
    size_t client_count;
    wired_datagram *outbox;
    size_t outbox_count, outbox_capacity;
};

/* From a configuration file's text. */
settings *wired_settings(const char *text);
/* Its ticks and milliseconds wrap in the first two seconds. It takes over one hold on `rules`. */
wired *wired_open(settings *rules);
/* Shuts the server down, unless that has been done, and tells the clients. */
void wired_stop(wired *self);
void wired_close(wired *self);

server_peer wired_peer(const char *address, uint16_t port);
/* Starts a handshake with the key of that number. */
wired_client *wired_add(wired *self, uint32_t key, server_peer peer);
void wired_request(wired_client *client, const Chicane__Request *request);
void wired_join(wired_client *client, const char *room, bool spectate, uint32_t snapshots_per_s,
                uint32_t bytes_per_s);

/* These two go past the tap. The server's answers are delivered in the next tick. */
void wired_inject(wired *self, const wired_datagram *datagram);
void wired_say(wired *self, wired_client *client, const uint8_t *message, size_t message_bytes);
void wired_run(wired *self, uint32_t ticks);

#endif
