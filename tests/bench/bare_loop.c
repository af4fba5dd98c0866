/* usage: bare-loop CARS INPUTS_PER_S WAKES_PER_S SECONDS
 * The least that a server could do: it receives and opens 60 bytes, and seals and sends 200 bytes
 * to each car 20 times a second, with no game. A child process plays the cars. It needs root, for a
 * receive buffer that holds every input between two wake-ups. */
#include "tests/bench/bench.h"

#include <netinet/in.h>
#include <signal.h>
#include <sodium.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_CARS = 8000,
    BATCH = 64,
    SNAPSHOTS_PER_S = 20,
    INPUT_BYTES = 60,
    SNAPSHOT_BYTES = 200,
    TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES,
    BUFFER_BYTES = 16 << 20
};

typedef struct {
    int fd;
    struct sockaddr_in address;
} endpoint;

static endpoint server, cars[MOST_CARS];
static uint8_t datagrams[BATCH][1500];
/* One key and nonce for everything is good for timing, and for nothing else. */
static const uint8_t key[32], nonce[12], zeros[SNAPSHOT_BYTES];

static void open_endpoint(endpoint *self)
{
    self->fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    self->address =
        (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t bytes = sizeof self->address;
    require(self->fd >= 0 && bind(self->fd, (struct sockaddr *)&self->address, bytes) == 0 &&
                getsockname(self->fd, (struct sockaddr *)&self->address, &bytes) == 0,
            "cannot open a socket");
}

static void seal(uint8_t *datagram, size_t bytes)
{
    crypto_aead_chacha20poly1305_ietf_encrypt(datagram, NULL, zeros, bytes - TAG_BYTES, NULL, 0,
                                              NULL, nonce, key);
}

/* Their inputs are spread evenly over time. */
static void play_cars(int count, int inputs_per_s)
{
    uint8_t input[INPUT_BYTES];
    seal(input, sizeof input);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    double start_ns = bench_wall_ns();
    for (long sent = 0;; usleep(50)) {
        for (long due = (long)((bench_wall_ns() - start_ns) / 1e9 * inputs_per_s * count);
             sent < due; sent++) {
            int fd = cars[sent % count].fd;
            sendto(fd, input, sizeof input, 0, (struct sockaddr *)&server.address,
                   sizeof server.address);
            recv(fd, datagrams[0], sizeof datagrams[0], 0);
        }
    }
}

/* Sends to `to`, or receives if that is NULL. */
static int move_batch(int count, endpoint *to)
{
    static struct mmsghdr headers[BATCH];
    static struct iovec parts[BATCH];
    static struct sockaddr_in senders[BATCH];
    for (int i = 0; i < count; i++) {
        parts[i] = (struct iovec){datagrams[i], to ? SNAPSHOT_BYTES : sizeof datagrams[i]};
        headers[i].msg_hdr = (struct msghdr){.msg_name = to ? &to[i].address : &senders[i],
                                             .msg_namelen = sizeof senders[i],
                                             .msg_iov = &parts[i],
                                             .msg_iovlen = 1};
    }
    return to ? sendmmsg(server.fd, headers, (unsigned)count, 0)
              : recvmmsg(server.fd, headers, (unsigned)count, 0, NULL);
}

static int receive_inputs(void)
{
    int total = 0, count;
    do {
        count = move_batch(BATCH, NULL);
        for (int i = 0; i < count; i++, total++) {
            uint8_t plain[INPUT_BYTES];
            require(crypto_aead_chacha20poly1305_ietf_decrypt(
                        plain, NULL, NULL, datagrams[i], INPUT_BYTES, NULL, 0, nonce, key) == 0,
                    "an input is damaged");
        }
    } while (count == BATCH);
    return total;
}

static int send_snapshots(int first, int end)
{
    for (int at = first; at < end; at += BATCH) {
        int count = end - at < BATCH ? end - at : BATCH;
        for (int i = 0; i < count; i++)
            seal(datagrams[i], SNAPSHOT_BYTES);
        require(move_batch(count, &cars[at]) == count, "cannot send");
    }
    return end - first;
}

static void serve(int count, int wakes_per_s, int seconds)
{
    int timer = timerfd_create(CLOCK_MONOTONIC, 0), turns = wakes_per_s / SNAPSHOTS_PER_S;
    struct timespec period = {0, 1000000000 / wakes_per_s};
    require(timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL) == 0, "no timer");
    double cpu_ns = 0, wall_ns = 0, received = 0, sent = 0;
    for (int wake = 0; wake < (1 + seconds) * wakes_per_s; wake++) {
        if (wake == wakes_per_s) { /* The first second is for warming up. */
            cpu_ns = bench_cpu_ns();
            wall_ns = bench_wall_ns();
            received = sent = 0;
        }
        uint64_t expiries;
        require(read(timer, &expiries, sizeof expiries) == sizeof expiries, "the timer failed");
        received += receive_inputs();
        sent += send_snapshots(count * (wake % turns) / turns, count * (wake % turns + 1) / turns);
    }
    double car_s = (bench_wall_ns() - wall_ns) / 1e9 * count;
    printf("cars=%d cpu_us_per_car_s=%.0f out_hz=%.1f in_hz=%.1f\n", count,
           (bench_cpu_ns() - cpu_ns) / 1e3 / car_s, sent / car_s, received / car_s);
}

int main(int argc, char **argv)
{
    int numbers[4] = {0};
    for (int i = 0; i < 4 && argc == 5; i++)
        numbers[i] = (int)strtol(argv[i + 1], NULL, 10);
    int count = numbers[0], inputs_per_s = numbers[1], wakes_per_s = numbers[2],
        seconds = numbers[3];
    require(count > 0 && count <= MOST_CARS && inputs_per_s > 0 &&
                (wakes_per_s == 20 || wakes_per_s == 60) && seconds > 0,
            "usage: bare-loop CARS INPUTS_PER_S 20|60 SECONDS");
    struct rlimit files = {(rlim_t)count + 64, (rlim_t)count + 64};
    require(sodium_init() >= 0 && setrlimit(RLIMIT_NOFILE, &files) == 0,
            "cannot have so many sockets");
    open_endpoint(&server);
    require(setsockopt(server.fd, SOL_SOCKET, SO_RCVBUFFORCE, &(int){BUFFER_BYTES}, sizeof(int)) ==
                0,
            "the bare loop needs root");
    for (int i = 0; i < count; i++)
        open_endpoint(&cars[i]);
    pid_t child = fork();
    require(child >= 0, "cannot start the cars");
    if (child == 0)
        play_cars(count, inputs_per_s);
    serve(count, wakes_per_s, seconds);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return 0;
}
