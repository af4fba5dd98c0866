/* Addresses as people type them. Nothing is sent. */
#include "client-sdk/udp/address.h"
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

SUITE(sockets, each_form_of_address_gives_its_host_and_port, a_malformed_address_is_quoted_back)
