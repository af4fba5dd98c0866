#include "server/gateway/upgrade.h"
#include "tests/support/suite.h"

static upgrade_request request_from(const char *caller)
{
    upgrade_request request = {"WebSocket", "13",
                               "AAECAwQFBgcICQoLDA0ODw==", .host = "example.org"};
    ck_assert(address_from_text(&request.caller, caller));
    return request;
}

static upgrade_answer judge(const upgrade_request *request)
{
    settings_proxies trusted = {.count = 2};
    ck_assert(address_range_from_text(&trusted.items[0], "10.1.0.0/16") &&
              address_range_from_text(&trusted.items[1], "::1"));
    return upgrade_judge(request, &trusted);
}

START_TEST(a_forwarded_address_is_believed_only_as_far_as_trusted_proxies_wrote_it)
{
    const struct {
        const char *caller, *header, *visitor;
    } cases[] = {
        {"10.1.2.3", NULL, "10.1.2.3"},
        {"10.1.2.3", "", "10.1.2.3"},
        {"10.1.2.3", "192.0.2.1", "192.0.2.1"},
        {"10.2.2.3", "192.0.2.1", "10.2.2.3"},
        {"127.0.0.1", "192.0.2.1", "127.0.0.1"},
        {"::1", "2001:db8::7", "2001:db8::7"},
        {"::1", "[2001:db8::7]:4711", "2001:db8::7"},
        {"::1", "192.0.2.1:4711", "192.0.2.1"},
        {"::1", "::ffff:192.0.2.1", "192.0.2.1"},
        {"::1", "198.51.100.9, 192.0.2.1", "192.0.2.1"},
        {"::1", "nonsense,10.1.0.1,\t192.0.2.1 , 10.1.9.9", "192.0.2.1"},
        {"::1", "192.0.2.1, unknown", NULL},
        {"::1", "192.0.2.1,", NULL},
        {"::1", "localhost", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        upgrade_request request = request_from(cases[i].caller);
        request.forwarded_for = cases[i].header;
        upgrade_answer answer = judge(&request);
        ck_assert_uint_eq(answer.status, cases[i].visitor ? 101 : 400);
        char visitor[ADDRESS_TEXT_SIZE];
        address_text(&answer.visitor, visitor);
        if (cases[i].visitor)
            ck_assert_str_eq(visitor, cases[i].visitor);
    }
}
END_TEST

START_TEST(only_the_sites_own_pages_may_connect)
{
    const struct {
        const char *origin, *host;
        unsigned status;
    } cases[] = {
        {NULL, "example.org", 101},
        {"https://Example.org:8443", "example.org", 101},
        {"http://[::1]:7450", "[::1]:7450", 101},
        {"https://example.org.example.com", "example.org", 403},
        {"https://example.org", "127.0.0.1:7450", 403},
        {"https://example.org", NULL, 403},
        {"null", "null", 403},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        upgrade_request request = request_from("192.0.2.1");
        request.origin = cases[i].origin;
        request.host = cases[i].host;
        ck_assert_uint_eq(judge(&request).status, cases[i].status);
    }
}
END_TEST

START_TEST(an_upgrade_needs_its_headers_and_is_answered_with_the_hash_of_its_key)
{
    upgrade_request good = request_from("192.0.2.1"), plain = good, old = good, keyless = good;
    /* From sha1sum and base64. */
    upgrade_answer answer = judge(&good);
    ck_assert_str_eq(answer.accept, "Bz3qJYTGdOe8gUSpLosEdiLKDrk=");
    plain.upgrade = NULL;
    old.version = "8";
    keyless.key = "short";
    ck_assert_uint_eq(judge(&plain).status, 426);
    ck_assert_uint_eq(judge(&old).status, 426);
    ck_assert_uint_eq(judge(&keyless).status, 400);
}
END_TEST

SUITE(upgrade, a_forwarded_address_is_believed_only_as_far_as_trusted_proxies_wrote_it,
      only_the_sites_own_pages_may_connect,
      an_upgrade_needs_its_headers_and_is_answered_with_the_hash_of_its_key)
