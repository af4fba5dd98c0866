/* Addresses as people type them. Nothing is sent. */
#include "client-sdk/udp/address.h"
#include "client-sdk/udp/fleet.h"
#include "tests/support/suite.h"

#include <string.h>
#include <sys/socket.h>

static const host_socket both = {.fd = -1, .family = AF_INET6};

START_TEST(each_form_of_address_gives_its_host_and_port)
{
    static const char *const cases[][2] = {
        {"127.0.0.1", "127.0.0.1:7450"}, {"127.0.0.1:9", "127.0.0.1:9"}, {"::1", "[::1]:7450"},
        {"[::1]", "[::1]:7450"},         {"[::1]:65535", "[::1]:65535"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char why[256], text[64];
        address_list host;
        ck_assert_msg(address_resolve(&both, cases[i][0], &host, why, sizeof why), "%s", why);
        ck_assert_uint_eq(host.count, 1);
        address_describe(&host.found[0], text, sizeof text);
        ck_assert_str_eq(text, cases[i][1]);
        ck_assert_str_eq(host.label, cases[i][1]);
    }
}
END_TEST

START_TEST(a_malformed_address_is_quoted_back)
{
    static const char *const cases[] = {"",
                                        ":7450",
                                        "127.0.0.1:",
                                        "127.0.0.1:0",
                                        "127.0.0.1:65536",
                                        "127.0.0.1:7x",
                                        "127.0.0.1:-1",
                                        "[::1",
                                        "[::1]7450"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char why[256];
        address_list host;
        ck_assert(!address_resolve(&both, cases[i], &host, why, sizeof why));
        ck_assert(strstr(why, cases[i]) && strstr(why, "is not HOST"));
    }
}
END_TEST

START_TEST(a_fleet_member_is_at_the_host_that_was_asked_unless_it_names_a_plain_one)
{
    char text[CHICANE_ADDRESS_BYTES];
    address_beside("[::1]:7450", NULL, 7451, text, sizeof text);
    ck_assert_str_eq(text, "[::1]:7451");
    address_beside("a.example", "b.example", 9, text, sizeof text);
    ck_assert_str_eq(text, "b.example:9");
    address_beside("a.example", "b\033[2J", 9, text, sizeof text);
    ck_assert_str_eq(text, "");
}
END_TEST

START_TEST(the_offer_is_the_liveliest_of_the_nearest_open_servers)
{
    chicane_fleet_server servers[] = {
        {"far", .players = 90, .round_trip_us = 25001},
        {"full", .state = CHICANE_SERVER_FULL, .players = 99, .round_trip_us = 100},
        {"silent", .state = CHICANE_SERVER_SILENT},
        {"lively", .players = 3, .round_trip_us = 25000},
        {"empty", .round_trip_us = 20000}};
    static const char *const order[] = {"lively", "empty", "far", "full", "silent"};
    fleet_put_in_order(servers, 5);
    for (size_t i = 0; i < 5; i++)
        ck_assert_str_eq(servers[i].name, order[i]);
}
END_TEST

SUITE(sockets, a_fleet_member_is_at_the_host_that_was_asked_unless_it_names_a_plain_one,
      the_offer_is_the_liveliest_of_the_nearest_open_servers,
      each_form_of_address_gives_its_host_and_port, a_malformed_address_is_quoted_back)
