/* chicane:// links, as browsers and chat programs hand them over. */
#include "client-sdk/pc/link.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

START_TEST(a_link_gives_its_server_and_room)
{
    static const char *const cases[][3] = {
        {"chicane://example.org", "example.org", ""},
        {"chicane://example.org/", "example.org", ""},
        {"chicane://example.org?from=chat/x", "example.org", ""},
        {"CHICANE://example.org:9/league/", "example.org:9", "league"},
        {"chicane://[::1]:7451/league?from=chat#top", "[::1]:7451", "league"},
        {"chicane://h/C%C3%b4te%20d'Azur", "h", "C\xC3\xB4te d'Azur"},
        {"chicane://h/Sunday night", "h", "Sunday night"},
        {"chicane://h/a%2F", "h", "a/"},
        {"chicane://h/100%", "h", "100%"},
        {"chicane://h/\" --export-key \"x", "h", "\" --export-key \"x"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        race_link link;
        ck_assert_pstr_eq(race_link_read(cases[i][0], &link), NULL);
        ck_assert_str_eq(link.address, cases[i][1]);
        ck_assert_str_eq(link.room, cases[i][2]);
    }
}
END_TEST

START_TEST(a_malformed_link_is_refused)
{
    static const char *const cases[] = {
        "chicane://",      "chicane:///room",   "chicane://h:0/room", "chicane://me@h/room",
        "chicane://h h/a", "chicane://\\\\h/a", "chicane://h/a%00b",  "chicane://h/%1B[2J",
    };
    race_link link;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_msg(race_link_read(cases[i], &link), "%s", cases[i]);
}
END_TEST

START_TEST(a_name_that_does_not_fit_is_refused_rather_than_cut)
{
    char text[256];
    race_link link;
    snprintf(text, sizeof text, "chicane://%079d/%064d", 0, 0);
    ck_assert_pstr_eq(race_link_read(text, &link), NULL);
    ck_assert_uint_eq(strlen(link.address) + strlen(link.room), 79 + 64);
    snprintf(text, sizeof text, "chicane://%080d", 0);
    ck_assert_ptr_nonnull(race_link_read(text, &link));
    snprintf(text, sizeof text, "chicane://h/%065d", 0);
    ck_assert_ptr_nonnull(race_link_read(text, &link));
}
END_TEST

SUITE(link, a_link_gives_its_server_and_room, a_malformed_link_is_refused,
      a_name_that_does_not_fit_is_refused_rather_than_cut)
