/* A bad network between clients and a server, on loopback, with the simulation's faults.
 *
 *     test-relay SERVER_PORT DELAY_MS JITTER_MS LOSS_PERMILLE
 *
 * A link with loss also repeats and reorders a few datagrams.
 *
 * It prints its port. SIGUSR1 gives every client a new port, as the server sees it, and SIGUSR2 a
 * new address. On SIGTERM it prints the size of the largest datagram, and exits. */
#include "tests/sim/network.h"

#include <arpa/inet.h>
#include <chicane/pipe.h>
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_CLIENTS 128
#define DUPLICATE_PERMILLE 20
#define REORDER_PERMILLE 20
#define LIFE_S 1800

typedef struct {
    struct pollfd sockets[1 + MAX_CLIENTS]; /* The one that clients use, then one for each. */
    struct sockaddr_in clients[1 + MAX_CLIENTS], server;
    uint16_t count;
    uint32_t source_ip, random;
    sim_network network;
    sim_queue up, down;
    uint64_t now_us;
    size_t largest_bytes;
} relay;

static volatile sig_atomic_t signalled;

static void note_signal(int number)
{
    signalled = number;
}

static struct pollfd open_socket(uint32_t ip)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(ip)};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "cannot open a socket");
    return (struct pollfd){.fd = fd, .events = POLLIN};
}

static uint16_t client_at(relay *self, const struct sockaddr_in *from)
{
    for (uint16_t i = 1; i < self->count; i++)
        if (self->clients[i].sin_port == from->sin_port)
            return i;
    if (self->count > MAX_CLIENTS)
        errx(1, "too many clients");
    self->clients[self->count] = *from;
    self->sockets[self->count] = open_socket(self->source_ip);
    return self->count++;
}

static void read_socket(relay *self, uint16_t index)
{
    uint8_t data[UINT16_MAX];
    struct sockaddr_in from = {0};
    socklen_t from_bytes = sizeof from;
    ssize_t bytes;
    while ((bytes = recvfrom(self->sockets[index].fd, data, sizeof data, 0,
                             (struct sockaddr *)&from, &from_bytes)) >= 0) {
        const server_peer client = {.interface = index ? index : client_at(self, &from)};
        sim_queue_send(index ? &self->down : &self->up, &self->network, &self->random, self->now_us,
                       &client, data, (size_t)bytes);
        self->largest_bytes =
            (size_t)bytes > self->largest_bytes ? (size_t)bytes : self->largest_bytes;
    }
}

static void pass_on(relay *self, bool up)
{
    for (sim_datagram *due; (due = sim_queue_take(up ? &self->up : &self->down, self->now_us));) {
        const struct sockaddr_in *to = up ? &self->server : &self->clients[due->peer.interface];
        sendto(self->sockets[up ? due->peer.interface : 0].fd, due->data, due->bytes, 0,
               (const struct sockaddr *)to, sizeof *to);
        free(due);
    }
}

static void rebind(relay *self)
{
    for (uint16_t i = 1; i < self->count; i++) {
        int old = self->sockets[i].fd;
        self->sockets[i] = open_socket(self->source_ip);
        close(old);
    }
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: test-relay SERVER_PORT DELAY_MS JITTER_MS LOSS_PERMILLE");
    static relay self = {.count = 1, .source_ip = INADDR_LOOPBACK};
    self.server = (struct sockaddr_in){.sin_family = AF_INET,
                                       .sin_port = htons((uint16_t)number(argv[1])),
                                       .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    self.network = (sim_network){.delay_ms = number(argv[2]),
                                 .jitter_ms = number(argv[3]),
                                 .loss_permille = number(argv[4])};
    if (self.network.loss_permille > 0) {
        self.network.duplicate_permille = DUPLICATE_PERMILLE;
        self.network.reorder_permille = REORDER_PERMILLE;
    }
    self.sockets[0] = open_socket(INADDR_LOOPBACK);
    signal(SIGUSR1, note_signal);
    signal(SIGUSR2, note_signal);
    signal(SIGTERM, note_signal);
    alarm(LIFE_S);
    socklen_t bytes = sizeof self.clients[0];
    getsockname(self.sockets[0].fd, (struct sockaddr *)&self.clients[0], &bytes);
    printf("%u\n", ntohs(self.clients[0].sin_port));
    fflush(stdout);

    while (signalled != SIGTERM) {
        poll(self.sockets, self.count, 1);
        self.now_us += chicane_now_us() - (uint32_t)self.now_us;
        for (uint16_t i = 0; i < self.count; i++)
            if (self.sockets[i].revents)
                read_socket(&self, i);
        if (signalled == SIGUSR1 || signalled == SIGUSR2) {
            self.source_ip += signalled == SIGUSR2;
            signalled = 0;
            rebind(&self);
        }
        pass_on(&self, true);
        pass_on(&self, false);
    }
    printf("%zu\n", self.largest_bytes);
    sim_queue_empty(&self.up);
    sim_queue_empty(&self.down);
    return 0;
}
