#include "tests/sim/network.h"

#include "common/math/random.h"

#include <stdlib.h>
#include <string.h>

static bool happens(uint32_t *random, uint32_t permille)
{
    return random_below(random, 1000) < permille;
}

static uint64_t delay_us(const sim_network *network, uint32_t *random)
{
    int32_t jitter_us = (int32_t)network->jitter_ms * 1000;
    int32_t us = (int32_t)network->delay_ms * 1000 + random_between(random, -jitter_us, jitter_us);
    if (happens(random, network->reorder_permille))
        us += random_between(random, 20000, 60000);
    return us > 0 ? (uint64_t)us : 0;
}

void sim_queue_send(sim_queue *queue, const sim_network *network, uint32_t *random, uint64_t now_us,
                    const server_peer *peer, const uint8_t *data, size_t bytes)
{
    if (happens(random, network->loss_permille))
        return;
    for (int copies = 1 + happens(random, network->duplicate_permille); copies > 0; copies--) {
        sim_datagram *sent = malloc(sizeof *sent + bytes);
        if (!sent)
            abort();
        sent->due_us = now_us + delay_us(network, random);
        sent->peer = *peer;
        sent->bytes = bytes;
        memcpy(sent->data, data, bytes);
        sim_datagram **link = &queue->first;
        while (*link && (*link)->due_us <= sent->due_us)
            link = &(*link)->next;
        sent->next = *link;
        *link = sent;
    }
}

sim_datagram *sim_queue_take(sim_queue *queue, uint64_t now_us)
{
    sim_datagram *arrived = queue->first;
    if (!arrived || arrived->due_us > now_us)
        return NULL;
    queue->first = arrived->next;
    return arrived;
}

void sim_queue_empty(sim_queue *queue)
{
    while (queue->first)
        free(sim_queue_take(queue, UINT64_MAX));
}
