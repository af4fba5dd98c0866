/* Floods both of the browsers' entrances to a daemon on loopback, at a fixed rate for a fixed time.
 *
 *     test-junk HTTP_PORT GAME_PORT PACKETS_PER_SECOND SECONDS
 *
 * Half goes to the game's port, as STUN and DTLS. The rest goes down WebSockets from many
 * addresses, each of which is opened again when the daemon closes it. */
#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "common/math/random.h"
#include "common/secure/datagram.h"
#include "common/wire/wire.h"
#include "tests/gateway/forge.h"
#include "tests/support/require.h"

enum { CALLERS = 100, FIRST_ADDRESS = 0x7F020001, ROUND_US = 2000 };

typedef struct {
    int tcp, udp;
    bool is_upgraded;
} caller;

static caller callers[CALLERS];
static uint32_t seed = 1;
static unsigned long packet_count, frame_count, upgrade_count;

static int call(const caller *from, int type, uint16_t port)
{
    struct sockaddr_in own = {AF_INET,
                              .sin_addr.s_addr = htonl(FIRST_ADDRESS + (uint32_t)(from - callers))};
    struct sockaddr_in daemon = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, type, 0);
    require(bind(fd, (struct sockaddr *)&own, sizeof own) == 0, "binding a socket");
    require(connect(fd, (struct sockaddr *)&daemon, sizeof daemon) == 0, "calling the daemon");
    return fd;
}

static void open_socket(caller *from, uint16_t port)
{
    char request[512];
    from->tcp = call(from, SOCK_STREAM, port);
    from->is_upgraded = false;
    send(from->tcp, request, forge_upgrade(request, sizeof request, "/play/socket", ""),
         MSG_NOSIGNAL);
}

static size_t make_junk(uint8_t junk[WIRE_DATAGRAM_BYTES])
{
    size_t bytes = 1 + random_below(&seed, random_below(&seed, 4) ? 100 : WIRE_DATAGRAM_BYTES);
    for (size_t i = 0; i < bytes; i++)
        junk[i] = (uint8_t)random_below(&seed, 256);
    return bytes;
}

static void send_packet(const caller *from)
{
    static const uint8_t first_bytes[] = {0, 20, 21, 22, 23};
    uint8_t packet[WIRE_DATAGRAM_BYTES];
    size_t bytes = make_junk(packet);
    packet[0] = first_bytes[random_below(&seed, sizeof first_bytes)];
    if (random_below(&seed, 3) == 0)
        bytes = forge_stun(packet, "00100000000000000000000000000000", "a guess");
    packet_count += send(from->udp, packet, bytes, MSG_DONTWAIT) > 0;
}

static size_t make_frame(uint8_t *frame)
{
    uint8_t junk[WIRE_DATAGRAM_BYTES] = {0};
    size_t bytes = make_junk(junk);
    uint32_t kind = random_below(&seed, 100);
    if (kind == 0)
        return make_junk(frame);
    if (kind < 10)
        return forge_frame(frame, FRAME_FINAL | FRAME_PING, junk, bytes % 126);
    if (kind < 20)
        return forge_frame(frame, FRAME_FINAL | FRAME_TEXT, "channel", strlen("channel"));
    if (kind < 50) {
        junk[0] = DATAGRAM_HELLO;
        junk[1] = WIRE_VERSION;
        bytes = sizeof(datagram_hello);
    }
    return forge_frame(frame, FRAME_FINAL | FRAME_BINARY, junk, bytes);
}

static void send_frame(caller *from, uint16_t port)
{
    uint8_t frame[FRAME_HEADER_BYTES + WIRE_DATAGRAM_BYTES];
    ssize_t heard = recv(from->tcp, frame, sizeof frame, MSG_DONTWAIT);
    if (heard == 0 || (heard < 0 && errno != EAGAIN)) {
        close(from->tcp);
        open_socket(from, port);
    } else if (from->is_upgraded) {
        frame_count += send(from->tcp, frame, make_frame(frame), MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
    } else if (heard > 0) {
        from->is_upgraded = true;
        upgrade_count++;
    }
}

int main(int argc, char **argv)
{
    require(argc == 5, "four arguments");
    uint16_t http_port = (uint16_t)strtoul(argv[1], NULL, 10);
    uint64_t per_second = strtoull(argv[3], NULL, 10),
             total = per_second * strtoull(argv[4], NULL, 10);
    for (caller *one = callers; one < callers + CALLERS; one++) {
        one->udp = call(one, SOCK_DGRAM, (uint16_t)strtoul(argv[2], NULL, 10));
        open_socket(one, http_port);
    }
    uint64_t started_ns = uv_hrtime();
    for (uint64_t turn = 0; turn < total; turn += 2) {
        if (turn > (uv_hrtime() - started_ns) * per_second / 1000000000)
            usleep(ROUND_US);
        send_packet(&callers[turn / 2 % CALLERS]);
        send_frame(&callers[turn / 2 % CALLERS], http_port);
    }
    printf("%lu packets, and %lu frames down %lu sockets\n", packet_count, frame_count,
           upgrade_count);
    return 0;
}
