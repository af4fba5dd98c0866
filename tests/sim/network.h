/* One direction of a simulated network path. */
#ifndef TESTS_SIM_NETWORK_H
#define TESTS_SIM_NETWORK_H

#include "server/core/server.h"

/* All zeros is perfect. */
typedef struct {
    uint32_t delay_ms;  /* One way. */
    uint32_t jitter_ms; /* Each datagram's delay is up to this much shorter or longer. */
    uint32_t loss_permille, duplicate_permille;
    uint32_t reorder_permille; /* These are held back by a further 20 to 60 ms. */
} sim_network;

typedef struct sim_datagram {
    struct sim_datagram *next;
    uint64_t due_us;
    server_peer peer; /* The client's end. */
    size_t bytes;
    uint8_t data[];
} sim_datagram;

/* Datagrams in flight, the soonest first. Empty when zeroed. */
typedef struct {
    sim_datagram *first;
} sim_queue;

void sim_queue_send(sim_queue *queue, const sim_network *network, uint32_t *random, uint64_t now_us,
                    const server_peer *peer, const uint8_t *data, size_t bytes);
/* The next datagram that has arrived, for the caller to free; or NULL. */
sim_datagram *sim_queue_take(sim_queue *queue, uint64_t now_us);
void sim_queue_empty(sim_queue *queue);

#endif
