/* Makes native clients look like browsers. It prints a UDP port of loopback, and gives each client
 * that calls there a WebSocket of its own to a daemon on loopback.
 *
 *     test-browsers HTTP_PORT [-c] [-f ADDRESS] [-s] [-p PATH] [-x ADDRESS]
 *
 *     -c  move to a data channel          -f  call from this address of loopback
 *     -s  call from many addresses        -x  claim to be forwarding for this address */
#include <arpa/inet.h>
#include <jansson.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

#include "tests/gateway/forge.h"
#include "tests/gateway/peer.h"
#include "tests/support/require.h"

enum { MOST_CLIENTS = 1000, UPKEEP_MS = 100, LIFE_MS = 600000, SPREAD_FIRST = 0x7F010001 };
enum { FROM_CLIENT, FROM_SOCKET, FROM_CHANNEL, SOURCES };

typedef struct {
    struct sockaddr_in client, own;
    int tcp, udp;
    bool is_upgraded, is_channel_ready;
    size_t unread_bytes, check_bytes;
    uint8_t unread[8192], check[FORGED_STUN_BYTES];
    test_peer peer;
} relayed;

static struct {
    struct sockaddr_in site;
    struct in_addr from;
    bool wants_channel, spreads;
    const char *path;
    char headers[256];
} options = {.path = "/play/socket"};

static relayed clients[MOST_CLIENTS];
static size_t client_count;
static int relay_fd, epoll_fd;

static void watch(int fd, const relayed *owner, unsigned source)
{
    struct epoll_event event = {EPOLLIN, {.u32 = (uint32_t)(owner - clients) * SOURCES + source}};
    require(epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0, "watching a socket");
}

static int call(const relayed *one, int type, const struct sockaddr_in *to, unsigned source)
{
    int fd = socket(AF_INET, type, 0);
    require(bind(fd, (const struct sockaddr *)&one->own, sizeof one->own) == 0, "binding a socket");
    require(connect(fd, (const struct sockaddr *)to, sizeof *to) == 0, "calling the daemon");
    watch(fd, one, source);
    return fd;
}

static void send_frame(const relayed *one, uint8_t kind, const void *data, size_t bytes)
{
    uint8_t frame[FRAME_HEADER_BYTES + LAYER_PACKET_BYTES];
    send(one->tcp, frame, forge_frame(frame, FRAME_FINAL | kind, data, bytes), MSG_NOSIGNAL);
}

static void tell_client(void *context, const uint8_t *datagram, size_t bytes)
{
    const relayed *one = context;
    sendto(relay_fd, datagram, bytes, 0, (const struct sockaddr *)&one->client, sizeof one->client);
}

static void send_packet(void *context, const uint8_t *packet, size_t bytes)
{
    send(((relayed *)context)->udp, packet, bytes, 0);
}

static relayed *relay_for(const struct sockaddr_in *client)
{
    for (size_t i = 0; i < client_count; i++)
        if (clients[i].client.sin_port == client->sin_port)
            return &clients[i];
    require(client_count < MOST_CLIENTS, "a place for another client");
    relayed *one = &clients[client_count++];
    *one = (relayed){*client, {AF_INET, .sin_addr = options.from}, .udp = -1};
    if (options.spreads)
        one->own.sin_addr.s_addr = htonl(SPREAD_FIRST + (uint32_t)client_count);
    one->tcp = call(one, SOCK_STREAM, &options.site, FROM_SOCKET);
    setsockopt(one->tcp, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    char request[1024];
    send(one->tcp, request, forge_upgrade(request, sizeof request, options.path, options.headers),
         0);
    return one;
}

static void read_client(void)
{
    uint8_t datagram[LAYER_PACKET_BYTES];
    struct sockaddr_in client = {0};
    ssize_t bytes;
    while ((bytes = recvfrom(relay_fd, datagram, sizeof datagram, MSG_DONTWAIT,
                             (struct sockaddr *)&client, &(socklen_t){sizeof client})) > 0) {
        relayed *one = relay_for(&client);
        if (one->is_channel_ready)
            association_send(one->peer.messages, datagram, (size_t)bytes);
        else if (one->is_upgraded)
            send_frame(one, FRAME_BINARY, datagram, (size_t)bytes);
    }
}

static void accept_offer(relayed *one, const uint8_t *text, size_t bytes)
{
    json_t *offer = json_loadb((const char *)text, bytes, 0, NULL);
    const char *user, *password, *host;
    int port;
    require(json_unpack(offer, "{ss ss s[{ss si}]}", "user", &user, "password", &password, "places",
                        "host", &host, "port", &port) == 0,
            "a whole offer");
    struct sockaddr_in place = {AF_INET, .sin_port = htons((uint16_t)port)};
    require(inet_pton(AF_INET, host, &place.sin_addr) == 1 &&
                ntohl(place.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET,
            "an offer of loopback");
    one->udp = call(one, SOCK_DGRAM, &place, FROM_CHANNEL);
    one->check_bytes = forge_stun(one->check, user, password);
    json_decref(offer);
}

/* These two return how many of the unread bytes they have used. */
static size_t read_answer(relayed *one)
{
    const uint8_t *end = memmem(one->unread, one->unread_bytes, "\r\n\r\n", 4);
    if (!end)
        return 0;
    one->is_upgraded = memcmp(one->unread, "HTTP/1.1 101", 12) == 0;
    if (one->is_upgraded && options.wants_channel)
        send_frame(one, FRAME_TEXT, "channel", strlen("channel"));
    return one->is_upgraded ? (size_t)(end + 4 - one->unread) : one->unread_bytes;
}

static size_t read_frame(relayed *one)
{
    const uint8_t *frame = one->unread;
    size_t header_bytes = frame[1] < 126 ? 2 : 4;
    size_t bytes = frame[1] < 126 ? frame[1] : (size_t)frame[2] << 8 | frame[3];
    if (one->unread_bytes < header_bytes + bytes)
        return 0;
    if (frame[0] == (FRAME_FINAL | FRAME_BINARY))
        tell_client(one, frame + header_bytes, bytes);
    else if (frame[0] == (FRAME_FINAL | FRAME_TEXT))
        accept_offer(one, frame + header_bytes, bytes);
    return header_bytes + bytes;
}

static void read_socket(relayed *one)
{
    ssize_t bytes =
        recv(one->tcp, one->unread + one->unread_bytes, sizeof one->unread - one->unread_bytes, 0);
    if (bytes <= 0) {
        close(one->tcp);
        one->is_upgraded = false;
        return;
    }
    one->unread_bytes += (size_t)bytes;
    for (size_t used; (used = one->is_upgraded ? read_frame(one) : read_answer(one));) {
        one->unread_bytes -= used;
        memmove(one->unread, one->unread + used, one->unread_bytes);
    }
}

static void read_channel(relayed *one)
{
    uint8_t packet[LAYER_PACKET_BYTES];
    ssize_t bytes = recv(one->udp, packet, sizeof packet, 0);
    if (bytes > 0 && one->peer.session)
        test_peer_receive(&one->peer, packet, (size_t)bytes);
    else if (bytes > 0)
        test_peer_open(&one->peer, (layer_hooks){one, send_packet, tell_client});
}

static void keep_up(void)
{
    associations_advance(UPKEEP_MS);
    for (relayed *one = clients; one < clients + client_count; one++) {
        one->is_channel_ready = one->peer.messages != NULL;
        if (one->udp >= 0 && !one->peer.session)
            send_packet(one, one->check, one->check_bytes);
        else if (one->udp >= 0 && !one->is_channel_ready)
            test_peer_receive(&one->peer, NULL, 0);
    }
}

static void read_options(int argc, char **argv)
{
    options.from.s_addr = htonl(INADDR_LOOPBACK);
    options.site = (struct sockaddr_in){AF_INET, .sin_addr = options.from};
    for (int option; (option = getopt(argc, argv, "cf:sp:x:")) != -1;) {
        options.wants_channel |= option == 'c';
        options.spreads |= option == 's';
        if (option == 'f')
            require(inet_pton(AF_INET, optarg, &options.from) == 1, "an address after -f");
        else if (option == 'p')
            options.path = optarg;
        else if (option == 'x')
            snprintf(options.headers, sizeof options.headers, "X-Forwarded-For: %s\r\n", optarg);
    }
    require(optind == argc - 1, "one port after the options");
    options.site.sin_port = htons((uint16_t)strtoul(argv[optind], NULL, 10));
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    associations_start();
    epoll_fd = epoll_create1(0);
    relay_fd = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in own = {AF_INET, .sin_addr = options.site.sin_addr};
    setsockopt(relay_fd, SOL_SOCKET, SO_RCVBUF, &(int){1 << 20}, sizeof(int));
    require(bind(relay_fd, (struct sockaddr *)&own, sizeof own) == 0, "binding a socket");
    getsockname(relay_fd, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    watch(relay_fd, clients, FROM_CLIENT);
    printf("%u\n", ntohs(own.sin_port));
    fflush(stdout);

    uint64_t started_ms = uv_hrtime() / 1000000, upkeep_ms = started_ms;
    while (upkeep_ms < started_ms + LIFE_MS) {
        struct epoll_event events[64];
        int count = epoll_wait(epoll_fd, events, 64, UPKEEP_MS);
        for (int i = 0; i < count; i++) {
            relayed *one = &clients[events[i].data.u32 / SOURCES];
            unsigned source = events[i].data.u32 % SOURCES;
            if (source == FROM_CLIENT)
                read_client();
            else
                (source == FROM_SOCKET ? read_socket : read_channel)(one);
        }
        for (; uv_hrtime() / 1000000 >= upkeep_ms + UPKEEP_MS; upkeep_ms += UPKEEP_MS)
            keep_up();
    }
    return 0;
}
