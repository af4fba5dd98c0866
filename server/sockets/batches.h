/* Datagrams between the ports and the server core, many to a system call. libuv's own UDP handle
 * can neither be read on demand nor choose the address that it sends from. */
#ifndef SERVER_SOCKETS_BATCHES_H
#define SERVER_SOCKETS_BATCHES_H

#include <sys/socket.h>

#include "server/core/server.h"
#include "server/sockets/ports.h"

/* A packet has room for a whole datagram inside a data channel's wrappings. */
enum { BATCH_DATAGRAMS = 64, BATCH_PACKET_BYTES = 1500 };

typedef struct {
    struct iovec part;
    socket_address peer;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timeval)) +
                                          CMSG_SPACE(sizeof(struct in6_pktinfo)) +
                                          CMSG_SPACE(sizeof(struct in_pktinfo))];
} batch_slot;

typedef struct {
    const game_ports *ports;
    struct mmsghdr in[BATCH_DATAGRAMS], out[BATCH_DATAGRAMS];
    batch_slot in_slots[BATCH_DATAGRAMS], out_slots[BATCH_DATAGRAMS];
    uint8_t in_bytes[BATCH_DATAGRAMS * BATCH_PACKET_BYTES];
    uint8_t out_bytes[BATCH_DATAGRAMS * BATCH_PACKET_BYTES]; /* Packed, to stay in the cache. */
    size_t in_stride_bytes, out_count, out_used_bytes, out_port, flushes;
    uint64_t unsent;
} batches;

void batches_init(batches *self, const game_ports *ports);
/* Gives the server what waits on one socket of a port. True if the socket was filling up. */
bool batches_receive(batches *self, size_t port, size_t socket, server *core, server_time now);

typedef void batch_hook(void *context, const uint8_t *packet, size_t bytes,
                        const server_peer *from);
/* Passes on one batch from the port's socket for browsers. */
void batches_receive_from_browsers(batches *self, size_t port, batch_hook *hook, void *context);

/* The server's `buffer` and `send` hooks. */
uint8_t *batches_buffer(batches *self);
void batches_send(batches *self, const server_peer *to, size_t datagram_bytes);
void batches_flush(batches *self);

#endif
