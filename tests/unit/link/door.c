/* Getting in, being turned away, and what strangers get. */
#include "common/math/random.h"
#include "common/secure/query.h"
#include "tests/support/suite.h"
#include "tests/support/wired.h"

#include <stdio.h>
#include <string.h>

#define CLOSING(name) CHICANE__CLOSING__CLOSING_##name
#define ROOM "[room a]\ntracks = club\nsessions = practice\ncars = 32\n"

static wired_client *joined(wired *net, uint32_t key, const char *address)
{
    wired_client *client =
        wired_add(net, key, wired_peer(address, (uint16_t)(1000 + net->client_count)));
    wired_join(client, "", false, 0, 0);
    wired_run(net, 30);
    return client;
}

static void expect_reason(const wired *net, const wired_client *client, Chicane__Closing closing)
{
    ck_assert_int_eq(client->closing, closing);
    ck_assert_msg(strstr(net->log, wire_closing_text(closing)), "not in the log: %s", net->log);
}

START_TEST(full_and_busy_turn_newcomers_away_but_not_a_returning_driver)
{
    wired *net = wired_open(wired_settings("[server]\nmax_clients = 2\n" ROOM));
    wired_client *first = joined(net, 1, "192.0.2.1");
    server_set_busy(net->server, true);
    expect_reason(net, joined(net, 2, "192.0.2.2"), CLOSING(BUSY));
    server_set_busy(net->server, false);
    ck_assert_int_ge(joined(net, 2, "192.0.2.2")->seat, 0);
    expect_reason(net, joined(net, 3, "192.0.2.3"), CLOSING(FULL));

    int seat = first->seat;
    ck_assert_int_eq(joined(net, 1, "192.0.2.4")->seat, seat);
    ck_assert_int_eq(first->refusal, CHICANE__REFUSAL__REASON__REPLACED);
    ck_assert_int_eq(first->closing, CLOSING(REFUSED));
    ck_assert_uint_eq(server_counted(net->server)->clients, 2);
    wired_close(net);
}
END_TEST

START_TEST(an_address_or_a_slash_64_has_a_limit_and_loopback_has_none)
{
    wired *net = wired_open(wired_settings("[server]\nmax_per_address = 2\n" ROOM));
    const char *allowed[] = {
        "192.0.2.1", "192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1",
        "127.0.0.1", "127.0.0.1", "127.0.0.1", "::1",         "::1",         "::1"};
    for (uint32_t i = 0; i < sizeof allowed / sizeof *allowed; i++)
        ck_assert_int_ge(joined(net, i, allowed[i])->seat, 0);
    expect_reason(net, joined(net, 20, "192.0.2.1"), CLOSING(ADDRESS_FULL));
    expect_reason(net, joined(net, 21, "2001:db8::ffff:3"), CLOSING(ADDRESS_FULL));
    ck_assert_int_ge(joined(net, 0, "192.0.2.1")->seat, 0); /* The first, restarted. */
    net->clients[2]->peer = wired_peer("192.0.2.1", 9);     /* Nor can one move in. */
    wired_run(net, 30);
    ck_assert_int_eq(net->clients[2]->closing, CLOSING(ADDRESS_FULL));
    wired_close(net);
}
END_TEST

/* Stands for a server and a client that each take the other's version for 2. */
static bool change_versions(wired *net, const wired_datagram *datagram)
{
    wired_datagram changed = *datagram;
    changed.data[datagram->to_server ? offsetof(datagram_hello, version)
                                     : offsetof(datagram_version, version)] = 2;
    wired_inject(net, &changed);
    return false;
}

START_TEST(version_key_and_shutdown_each_have_their_reason)
{
    wired *net = wired_open(wired_settings(ROOM));
    net->tap = change_versions;
    wired_client *client = joined(net, 1, "192.0.2.1");
    expect_reason(net, client, CLOSING(VERSION));
    ck_assert_uint_eq(client->dialer.server_version, 2);
    net->tap = NULL;

    client = wired_add(net, 2, wired_peer("192.0.2.2", 1));
    dialer *own = &client->dialer;
    dialer_start(own, &own->own, (uint8_t[IDENTITY_KEY_BYTES]){9}, own->seed, own->started_ms);
    wired_run(net, 30);
    expect_reason(net, client, CLOSING(KEY_CHANGED));
    ck_assert_uint_eq(server_counted(net->server)->handshakes, 0);
    ck_assert(server_is_idle(net->server));

    client->closing = CLOSING(NONE);
    dialer_start(own, &own->own, own->server_key, own->seed, (uint32_t)net->now.monotonic_ms);
    wired_run(net, 30);
    ck_assert_int_eq(own->state, DIALER_OPEN);
    wired_stop(net);
    ck_assert_int_eq(client->closing, CLOSING(SHUTDOWN));
    wired_close(net);
}
END_TEST

static uint32_t random_state;

static bool lose_a_third(wired *net, const wired_datagram *datagram)
{
    (void)net;
    (void)datagram;
    return random_below(&random_state, 3) != 0;
}

START_TEST(a_lossy_handshake_makes_one_connection)
{
    wired *net = wired_open(wired_settings(ROOM));
    net->tap = lose_a_third;
    for (uint32_t i = 0; i < 30; i++)
        wired_join(wired_add(net, i, wired_peer("127.0.0.1", (uint16_t)(i + 1))), "", false, 0, 0);
    wired_run(net, 8 * 60);
    for (uint32_t i = 0; i < 30; i++)
        ck_assert_int_ge(net->clients[i]->seat, 0);
    ck_assert_uint_eq(server_counted(net->server)->clients, 30);
    wired_close(net);
}
END_TEST

START_TEST(a_stranger_gets_no_state_and_never_more_bytes_than_it_sent)
{
    wired *net = wired_open(wired_settings(ROOM));
    const server_counters *counted = server_counted(net->server);
    uint32_t too_long = 0;
    for (uint32_t kind = 0; kind < 16; kind++) {
        for (size_t bytes = 0; bytes <= WIRE_DATAGRAM_BYTES; bytes++) {
            wired_datagram junk = {wired_peer("192.0.2.1", 1),
                                   true,
                                   bytes,
                                   {(uint8_t)(kind < 12 ? kind : kind << 4), kind % 2}};
            uint64_t before = counted->bytes_out;
            wired_inject(net, &junk);
            too_long += counted->bytes_out - before > bytes;
        }
    }
    ck_assert_uint_eq(too_long, 0);
    ck_assert_uint_eq(counted->datagrams_out, 2); /* One cookie, and one answer to a query. */
    ck_assert(server_is_idle(net->server));

    /* A cookie is no use from another port, nor once it is old. */
    wired_client *client = wired_add(net, 1, wired_peer("192.0.2.1", 1));
    wired_run(net, 1);
    client->paused = true;
    wired_datagram hello = {wired_peer("192.0.2.1", 2), true, sizeof(datagram_hello), {0}};
    memcpy(hello.data, &client->dialer.hello, hello.bytes);
    wired_inject(net, &hello);
    ck_assert(server_is_idle(net->server));
    hello.peer.port = 1;
    wired_inject(net, &hello);
    ck_assert(!server_is_idle(net->server));
    wired_run(net, 41 * 60);
    wired_inject(net, &hello);
    ck_assert(server_is_idle(net->server));
    wired_close(net);
}
END_TEST

static uint32_t challenges;
static bool flooding;

/* Addresses in 198.51.100.0/24 return every cookie, and never finish. */
static bool flood_back(wired *net, const wired_datagram *datagram)
{
    (void)net;
    challenges += datagram->data[0] == DATAGRAM_CHALLENGE;
    return !flooding || datagram->peer.address.bytes[12] != 198 ||
           datagram->data[0] == DATAGRAM_COOKIE;
}

static void flood_once(wired *net, uint8_t host)
{
    wired_datagram hello = {wired_peer("198.51.100.0", 1),
                            true,
                            sizeof(datagram_hello),
                            {DATAGRAM_HELLO, WIRE_VERSION}};
    hello.peer.address.bytes[15] = host;
    uint32_t key[] = {random_next(&random_state), random_next(&random_state)};
    memcpy(hello.data + offsetof(datagram_hello, noise), key, sizeof key);
    wired_inject(net, &hello);
    memcpy(hello.data + offsetof(datagram_hello, cookie),
           net->outbox[--net->outbox_count].data + offsetof(datagram_cookie, cookie),
           DATAGRAM_COOKIE_BYTES);
    wired_inject(net, &hello);
}

START_TEST(a_flood_of_handshakes_gets_a_fixed_share_and_a_driver_gets_in)
{
    wired *net = wired_open(wired_settings(ROOM));
    net->tap = flood_back;
    flooding = true;
    wired_client *client = NULL;
    for (uint32_t tick = 0; tick < 50; tick++) {
        for (uint8_t host = 0; host < 200; host++)
            flood_once(net, host);
        if (tick == 15)
            wired_join(client = wired_add(net, 1, wired_peer("192.0.2.1", 1)), "", false, 0, 0);
        challenges = 0;
        wired_run(net, 1);
        ck_assert_uint_le(challenges, 16);
    }
    ck_assert(client && client->seat >= 0);
    wired_close(net);

    net = wired_open(wired_settings(ROOM));
    net->tap = flood_back;
    challenges = 0;
    for (uint32_t tick = 0; tick < 2 * 60 + 10; tick++) {
        for (int i = 0; i < 10; i++)
            flood_once(net, 1);
        wired_run(net, 1);
    }
    ck_assert_uint_eq(challenges, 64 + 2); /* One address's burst, then one a second. */
    wired_close(net);
}
END_TEST

START_TEST(five_hundred_drivers_at_once_are_seated_in_a_second)
{
    wired *net = wired_open(wired_settings(ROOM "copies = 16\n"));
    for (uint16_t i = 0; i < 500; i++)
        wired_join(wired_add(net, i, wired_peer("127.0.0.1", i)), "", false, 0, 0);
    wired_run(net, 60);
    uint32_t seated = 0;
    for (size_t i = 0; i < 500; i++)
        seated += net->clients[i]->seat >= 0;
    ck_assert_uint_eq(seated, 500);
    wired_close(net);
}
END_TEST

START_TEST(a_query_lists_what_fits_and_is_limited)
{
    char text[8192] = "[server]\nname = Friday league\n" ROOM "copies = 3\n";
    for (int i = 0; i < 40; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "[room r%031d]\ntracks = club\n", i);
    }
    wired *net = wired_open(wired_settings(text));
    joined(net, 1, "192.0.2.1");
    const uint8_t token[DATAGRAM_TOKEN_BYTES] = {5};
    wired_datagram query = {.peer = wired_peer("192.0.2.9", 1), .to_server = true};
    query.bytes = query_write(token, query.data);
    for (int i = 0; i < 100; i++)
        wired_inject(net, &query);
    ck_assert_uint_eq(net->outbox_count, 20);

    uint64_t memory[QUERY_ARENA_BYTES / 8];
    const wired_datagram *answer = net->outbox;
    ck_assert_ptr_null(query_read(query.data, answer->data, answer->bytes, memory, sizeof memory));
    const Chicane__ServerInfo *info =
        query_read(token, answer->data, answer->bytes, memory, sizeof memory);
    ck_assert_str_eq(info->name, "Friday league");
    ck_assert_mem_eq(info->key.data, net->clients[0]->dialer.server_key, IDENTITY_KEY_BYTES);
    ck_assert(info->clients == 1 && info->room_count == 41 && info->n_rooms > 15);
    ck_assert_str_eq(info->rooms[0]->track, "club");
    ck_assert_uint_eq(info->rooms[0]->drivers, 1);
    wired_close(net);
}
END_TEST

START_TEST(a_large_fleet_is_listed_in_pages_no_longer_than_the_query)
{
    static listed_server servers[SERVERS_MOST];
    for (int i = 0; i < SERVERS_MOST; i++) {
        snprintf(servers[i].name, sizeof servers[i].name, "%032d", i);
        memset(servers[i].host, 'h', i % 8 ? 1 : SERVER_HOST_SIZE - 1);
    }
    wired *net = wired_open(wired_settings(ROOM));
    league_set_servers(server_league(net->server, (server_time){0}), servers, SERVERS_MOST);
    const uint8_t token[DATAGRAM_TOKEN_BYTES] = {5};
    wired_datagram query = {.peer = wired_peer("192.0.2.9", 1), .to_server = true};
    query.bytes = query_write(token, query.data);
    for (size_t page = 0, listed = 0; listed < SERVERS_MOST; page++) {
        memcpy(query.data + sizeof(datagram_query), &(datagram_question){1, (uint8_t)listed}, 2);
        wired_inject(net, &query);
        ck_assert_uint_eq(net->outbox_count, page + 1);
        const wired_datagram *answer = &net->outbox[page];
        ck_assert_uint_le(answer->bytes, query.bytes);
        uint64_t memory[QUERY_ARENA_BYTES / 8];
        const Chicane__ServerInfo *info =
            query_read(token, answer->data, answer->bytes, memory, sizeof memory);
        ck_assert(info->server_count == SERVERS_MOST && info->n_servers > 0);
        for (size_t i = 0; i < info->n_servers; i++)
            ck_assert_str_eq(info->servers[i]->name, servers[listed++].name);
    }
    wired_close(net);
}
END_TEST

SUITE(door, a_large_fleet_is_listed_in_pages_no_longer_than_the_query,
      full_and_busy_turn_newcomers_away_but_not_a_returning_driver,
      an_address_or_a_slash_64_has_a_limit_and_loopback_has_none,
      version_key_and_shutdown_each_have_their_reason, a_lossy_handshake_makes_one_connection,
      a_stranger_gets_no_state_and_never_more_bytes_than_it_sent,
      a_flood_of_handshakes_gets_a_fixed_share_and_a_driver_gets_in,
      five_hundred_drivers_at_once_are_seated_in_a_second, a_query_lists_what_fits_and_is_limited)
