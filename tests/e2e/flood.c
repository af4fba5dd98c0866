/* usage: test-flood PORT PER_SECOND SECONDS
 * Sends junk and handshakes to a daemon on 127.0.0.1, from many ports, and returns its cookies. */
#include "common/math/random.h"
#include "common/secure/seal.h"
#include "common/wire/wire.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#define SOCKETS 500
#define NS_PER_MS 1000000

typedef struct {
    int socket;
    bool has_cookie;
    datagram_hello hello;
} source;

static uint32_t random_state;
static unsigned long sent_count, cookie_count, challenge_count;

static void fill(uint8_t *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)random_next(&random_state);
}

static void send_from(const source *from, const void *datagram, size_t bytes)
{
    sent_count += send(from->socket, datagram, bytes, 0) >= 0;
}

static void take_answers(source *from)
{
    uint8_t answer[WIRE_DATAGRAM_BYTES];
    while (recv(from->socket, answer, sizeof answer, MSG_DONTWAIT) > 0) {
        challenge_count += answer[0] == DATAGRAM_CHALLENGE;
        if (answer[0] == DATAGRAM_COOKIE) {
            memcpy(from->hello.cookie, ((datagram_cookie *)answer)->cookie, DATAGRAM_COOKIE_BYTES);
            from->has_cookie = true;
            cookie_count++;
        }
    }
}

/* Every second hello returns a cookie with a new key: the most work that a stranger can ask for. */
static void send_hello(source *from)
{
    take_answers(from);
    if (!from->has_cookie) {
        from->hello = (datagram_hello){.kind = DATAGRAM_HELLO, .version = WIRE_VERSION};
        fill(from->hello.noise, sizeof from->hello.noise);
    }
    from->has_cookie = false;
    send_from(from, &from->hello, sizeof from->hello);
}

static void send_something(source *from)
{
    uint8_t junk[WIRE_DATAGRAM_BYTES] = {0};
    fill(junk, 128);
    size_t bytes = 1 + random_below(&random_state, sizeof junk);
    switch (random_below(&random_state, 10)) {
    case 0:
        junk[0] = DATAGRAM_PROOF;
        memcpy(junk + 1, from->hello.noise, DATAGRAM_TOKEN_BYTES);
        send_from(from, junk, sizeof(datagram_proof));
        break;
    case 1:
        junk[0] = DATAGRAM_QUERY;
        send_from(from, junk, sizeof junk);
        break;
    case 2:
    case 3:
    case 4:
        send_from(from, junk, bytes);
        break;
    default:
        send_hello(from);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    struct sockaddr_in daemon = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                 .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    unsigned long per_ms = strtoul(argv[2], NULL, 10) / 1000,
                  ms = strtoul(argv[3], NULL, 10) * 1000;
    static source sources[SOCKETS];
    for (source *from = sources; from < sources + SOCKETS; from++) {
        from->socket = socket(AF_INET, SOCK_DGRAM, 0);
        if (from->socket < 0 || connect(from->socket, (struct sockaddr *)&daemon, sizeof daemon)) {
            perror("test-flood");
            return 1;
        }
    }
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (; ms > 0; ms--) {
        for (unsigned long i = 0; i < per_ms; i++)
            send_something(&sources[random_below(&random_state, SOCKETS)]);
        due.tv_sec += (due.tv_nsec + NS_PER_MS) / (1000 * NS_PER_MS);
        due.tv_nsec = (due.tv_nsec + NS_PER_MS) % (1000 * NS_PER_MS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    printf("%lu sent, %lu cookies, %lu challenges\n", sent_count, cookie_count, challenge_count);
    return 0;
}
