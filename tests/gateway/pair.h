/* The server's end of a data channel and a browser's, joined in memory. */
#ifndef TESTS_GATEWAY_PAIR_H
#define TESTS_GATEWAY_PAIR_H

#include "server/gateway/data_channel.h"
#include "tests/gateway/peer.h"

enum { PAIR_PACKETS = 64 };

/* What one end has sent, and what it has been given. */
typedef struct {
    struct {
        uint8_t data[LAYER_PACKET_BYTES];
        size_t bytes;
    } packets[PAIR_PACKETS];
    size_t packet_count;
    size_t message_count, last_message_bytes;
} pair_end;

typedef struct {
    data_channel *server;
    test_peer browser;
    pair_end server_end, browser_end;
    bool has_ended;
} channel_pair;

/* The browser's hello is waiting to be carried. */
channel_pair *pair_open(void);
void pair_close(channel_pair *self);
/* Carries what each end has sent so far. False if there was nothing. */
bool pair_carry(channel_pair *self);
void pair_settle(channel_pair *self);

#endif
