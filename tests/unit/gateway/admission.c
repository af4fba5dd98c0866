/* The gateway's thread, with socket pairs for browsers and a real port on loopback. */
#include <poll.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "server/config/config.h"
#include "server/gateway/inside.h"
#include "server/web/serve.h"
#include "tests/gateway/forge.h"
#include "tests/support/suite.h"
#include "tests/support/wired.h"

enum { PATIENCE_MS = 20000, A_WHILE_MS = 200, NEVER_MS = 600000 };

static game_ports ports;

static void ignore_wake(void *context)
{
    (void)context;
}

static gateway *start(const char *config)
{
    char why[256], *place = "127.0.0.1:0";
    settings *rules = wired_settings(config);
    ck_assert(sodium_init() >= 0);
    ck_assert_msg(ports_open(&ports, &(settings_words){&place, 1}, rules, true, why, sizeof why),
                  "%s", why);
    gateway *browsers = gateway_start(&ports, rules, (gateway_hooks){.wake = ignore_wake});
    settings_release(rules);
    return browsers;
}

static void stop(gateway *browsers)
{
    gateway_stop(browsers);
    ports_close(&ports);
}

static int arrive(gateway *browsers, const char *address)
{
    int ends[2];
    ck_assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    server_peer from = wired_peer(address, 1);
    gateway_admit(browsers, ends[1], &from.address, from.port);
    return ends[0];
}

/* -1 if nothing comes, and 0 once it is closed. */
static ssize_t hear(int fd, int wait_ms, uint8_t heard[LAYER_PACKET_BYTES])
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, wait_ms) == 1
               ? read(fd, heard, LAYER_PACKET_BYTES)
               : -1;
}

static bool is_closed(int fd, int wait_ms)
{
    uint8_t heard[LAYER_PACKET_BYTES];
    return hear(fd, wait_ms, heard) == 0;
}

static void ask_for_channel(int fd)
{
    uint8_t frame[32];
    ck_assert(write(fd, frame, forge_frame(frame, FRAME_FINAL | FRAME_TEXT, "channel", 7)) > 0);
}

/* The server speaks to the first browser that came. */
static void send_to_first(gateway *browsers, int fd, uint8_t first_byte)
{
    gateway_send(browsers, &(server_peer){.interface = GATEWAY_SLOTS}, &first_byte, 1);
    gateway_flush(browsers);
    uint8_t frame[3];
    ck_assert(poll(&(struct pollfd){fd, POLLIN, 0}, 1, PATIENCE_MS) == 1);
    ck_assert(read(fd, frame, sizeof frame) == sizeof frame && frame[2] == first_byte);
}

static bool is_answered(int udp, int wait_ms, const char *user, const char *password)
{
    uint8_t packet[LAYER_PACKET_BYTES];
    const socket_address *port = &ports.items[0].address;
    sendto(udp, packet, forge_stun(packet, user, password), 0, &port->any, address_bytes(port));
    return hear(udp, wait_ms, packet) > 0;
}

START_TEST(only_a_client_is_offered_a_channel_and_only_one_path_is_answered)
{
    gateway *browsers = start("[server]\npublic_address = 192.0.2.9:7000\n");
    int client = arrive(browsers, "198.51.100.1");
    ask_for_channel(client);
    send_to_first(browsers, client, DATAGRAM_VERDICT);
    uint8_t frame[LAYER_PACKET_BYTES];
    ck_assert_int_eq(hear(client, A_WHILE_MS, frame), -1);

    send_to_first(browsers, client, SEAL_BIT);
    ssize_t bytes = hear(client, PATIENCE_MS, frame);
    json_t *offer = json_loadb((char *)frame + 4, (size_t)bytes - 4, 0, NULL);
    const char *user, *password, *host;
    int port;
    /* The server's private address is not among the places. */
    ck_assert(json_unpack(offer, "{ss ss s[{ss si}!]}", "user", &user, "password", &password,
                          "places", "host", &host, "port", &port) == 0);
    ck_assert(strcmp(host, "192.0.2.9") == 0 && port == 7000);

    int first = socket(AF_INET, SOCK_DGRAM, 0), second = socket(AF_INET, SOCK_DGRAM, 0);
    ck_assert(!is_answered(second, 0, user, "a guess"));
    ck_assert(is_answered(first, PATIENCE_MS, user, password));
    ck_assert(!is_answered(second, A_WHILE_MS, user, password));
    ck_assert_uint_eq(gateway_count(browsers).rejected, 1);
    json_decref(offer);
    stop(browsers);
}
END_TEST

START_TEST(one_source_gets_only_so_many_sockets)
{
    gateway *browsers = start("[server]\nmax_per_address = 1\n");
    int sixth = -1;
    for (int i = 0; i < 6; i++)
        sixth = arrive(browsers, i % 2 ? "2001:db8::1" : "2001:db8::2");
    int elsewhere = arrive(browsers, "2001:db8:0:1::1");
    ck_assert(is_closed(arrive(browsers, "2001:db8::3"), PATIENCE_MS));
    ck_assert(!is_closed(sixth, 0) && !is_closed(elsewhere, 0));
    stop(browsers);
}
END_TEST

START_TEST(when_all_places_are_taken_the_oldest_stranger_makes_way)
{
    gateway *browsers = start("[server]\nmax_clients = 1\nmax_per_address = 1000\n");
    int client = arrive(browsers, "192.0.2.1");
    send_to_first(browsers, client, SEAL_BIT);
    int oldest = arrive(browsers, "192.0.2.1"), newest = -1;
    for (int i = 0; i < 128; i++)
        newest = arrive(browsers, "192.0.2.1");
    ck_assert(is_closed(oldest, PATIENCE_MS));
    ck_assert(!is_closed(client, 0) && !is_closed(newest, 0));
    stop(browsers);
}
END_TEST

START_TEST(an_upgraded_connection_is_the_gateways_alone)
{
    gateway *browsers = start("");
    socket_address place = ports.items[0].address;
    place.v4.sin_port = 0;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    ck_assert(bind(listener, &place.any, sizeof place.v4) == 0 && listen(listener, 4) == 0);
    getsockname(listener, &place.any, &(socklen_t){sizeof place.v4});
    web_site *site = site_create(&(site_setup){0});
    web_server *web =
        serve_start(site, browsers, NULL, listener, (serve_limits){8, 0, NEVER_MS, NEVER_MS, 0});
    int client = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(connect(client, &place.any, sizeof place.v4) == 0);

    uint8_t bytes[LAYER_PACKET_BYTES];
    ck_assert(write(client, bytes, forge_upgrade((char *)bytes, sizeof bytes, "/play/socket", "")) >
              0);
    ck_assert(hear(client, PATIENCE_MS, bytes) > 0 && memcmp(bytes, "HTTP/1.1 101", 12) == 0);
    ck_assert(write(client, bytes, forge_frame(bytes, FRAME_FINAL | FRAME_CLOSE, "", 0)) > 0);
    ck_assert(hear(client, PATIENCE_MS, bytes) > 0 && bytes[0] == (FRAME_FINAL | FRAME_CLOSE));
    ck_assert(is_closed(client, PATIENCE_MS));
    serve_stop(web);
    site_destroy(site);
    stop(browsers);
}
END_TEST

START_TEST(the_public_address_and_the_proxies_are_checked_as_they_are_read)
{
    settings *rules = wired_settings("[server]\npublic_address = [2001:db8::1]:80\n"
                                     "trusted_proxies = ::1, 10.1.2.3/16\n");
    ck_assert(strcmp(rules->public_address.host, "2001:db8::1") == 0 &&
              rules->public_address.port == 80);
    ck_assert(rules->trusted_proxies.count == 3 && rules->trusted_proxies.items[2].bits == 96 + 16);
    settings_release(rules);
    static const char *const mistakes[] = {"public_address = https://example.org/",
                                           "public_address = example.org/racing",
                                           "public_address = example.org:0",
                                           "public_address = :7450",
                                           "public_address = 7450",
                                           "trusted_proxies = localhost",
                                           "trusted_proxies = 0.0.0.0/0",
                                           "trusted_proxies = 10.0.0.0/33"};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char text[128], why[512] = "";
        snprintf(text, sizeof text, "[server]\n%s\n", mistakes[i]);
        ck_assert_msg(!config_parse(text, strlen(text), "a.ini", NULL, why, sizeof why), "%s",
                      text);
        ck_assert_msg(strstr(why, "a.ini:2: ") && strstr(why, "like"), "%s", why);
    }
}
END_TEST

SUITE(admission, only_a_client_is_offered_a_channel_and_only_one_path_is_answered,
      one_source_gets_only_so_many_sockets, when_all_places_are_taken_the_oldest_stranger_makes_way,
      an_upgraded_connection_is_the_gateways_alone,
      the_public_address_and_the_proxies_are_checked_as_they_are_read)
