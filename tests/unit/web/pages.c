#include <stdlib.h>

#include "server/web/formats.h"
#include "tests/unit/web/asking.h"

static void decode(char *out, const char *link, const char *end)
{
    for (*out++ = '/'; link < end && *link != '#'; out++) {
        bool is_escape = *link == '%' && strncmp(link, "%26", 3) != 0;
        *out = (char)(is_escape ? strtol((char[]){link[1], link[2], 0}, NULL, 16) : *link);
        link += is_escape ? 3 : strncmp(link, "&amp;", 5) == 0 ? 5 : 1;
    }
    *out = '\0';
}

static void assert_is_discreet(const char *body)
{
    static const char *const secrets[] = {"hermit", "hideout", "hush",    "sesame",
                                          "/tmp/",  "<b>Pad",  "<script>"};
    for (size_t i = 0; i < sizeof secrets / sizeof *secrets; i++)
        assert_lacks(body, secrets[i]);
}

START_TEST(every_link_works_and_no_page_has_a_secret_or_a_users_markup)
{
    json_t *seen = json_pack("{sn sn}", "/", "/timing");
    size_t pages = 0;
    for (void *next = json_object_iter(seen); next; next = json_object_iter_next(seen, next)) {
        const char *body = ask(200, "%s", json_object_iter_key(next));
        if (!strstr(paddock_open()->response.type, "html") || paddock_open()->response.file.is_open)
            continue;
        pages++;
        assert_is_discreet(body);
        for (const char *at = body; (at = strstr(at, "=\"")); at += 2) {
            if (strncmp(at - 4, "href", 4) != 0 && strncmp(at - 3, "src", 3) != 0)
                continue;
            const char *link = at + 2 + strspn(at + 2, ".");
            ck_assert_msg(at[2] != '/', "%.40s would leave a proxy's path", at);
            char address[512];
            decode(address, link + (*link == '/'), strchr(link, '"'));
            /* This client cannot say an & within a name. */
            if (!strstr(address, "%26") && !json_object_get(seen, address))
                json_object_set_new(seen, address, json_null());
        }
    }
    ck_assert_uint_ge(pages, 25);
    json_decref(seen);
}
END_TEST

START_TEST(a_name_is_text_in_a_page_and_in_a_link)
{
    assert_has(ask(200, "/"),
               "name=" MARKUP_IN_URL "\">&#60;script&#62;&#34;&#39;&#38;{{root}}</a>");
    assert_has(ask(404, "/driver?name=<i>"), "&#60;i&#62;");
    assert_has(ask(200, "/board?track=test&driver=\"><i>"), "value=\"&#34;&#62;&#60;i&#62;\"");
}
END_TEST

START_TEST(a_private_room_is_missing_however_it_is_asked_for)
{
    static const char *const lists[] = {"leaderboard", "boards", "tracks",  "drivers",
                                        "laps",        "races",  "results", "championships",
                                        "standings",   "scores", "live",    "status"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const char *body = ask(200, "/api/%s", lists[i]);
        ck_assert_uint_gt(strlen(body), 20);
        assert_lacks(body, "hermit");
        assert_lacks(body, "hideout");
        assert_lacks(body, "hush");
    }
    long long lap = number_from("select lap_id from leaderboard where driver = 'hermit'");
    long long race = number_from("select race_id from race_results where room = 'hideout'");
    long long open_lap = number_from("select lap_id from leaderboard where driver = 'red'");
    ask(404, "/lap?id=%lld", lap);
    assert_is_discreet(ask(200, "/lap?id=%lld&vs=%lld", open_lap, lap));
    ask(404, "/api/compare?lap=%lld&vs=%lld", open_lap, lap);
    ask(404, "/files/lap-%lld.chicane", lap);
    ask(404, "/files/lap-%lld.csv", lap);
    ask(404, "/race?id=%lld", race);
    ask(404, "/api/results?race=%lld", race);
    ask(404, "/files/race-%lld.chicane", race);
    ask(404, "/driver?name=hermit");
    ask(404, "/api/leaderboard?driver=hermit");
    ask(404, "/standings?championship=hush");
    ask(404, "/live?room=hideout");
    ask(404, "/api/live?room=hideout");
    ask(404, "/api/laps?room=hideout");
}
END_TEST

START_TEST(an_error_deep_in_a_path_still_finds_its_style)
{
    assert_has(ask(404, "/a/b/c"), "href=\"./../../assets/site.css");
    ask(404, "/assets/../templates/head.html");
}
END_TEST

START_TEST(a_database_fault_is_logged_and_its_path_is_not_shown)
{
    paddock *place = paddock_open();
    char moved[64];
    snprintf(moved, sizeof moved, "%s-moved", place->folder);
    ck_assert_int_eq(rename(place->folder, moved), 0);
    const char *body = paddock_visit("/");
    ck_assert_int_eq(rename(moved, place->folder), 0);
    ck_assert_uint_eq(place->response.status, 503);
    assert_is_discreet(body);
    assert_has(place->logged, place->folder);
    ask(200, "/");
}
END_TEST

START_TEST(times_are_written_as_on_a_timing_screen)
{
    const struct {
        const char *format, *expected;
        long long value;
    } cases[] = {{"time", "59.999", 59999},        {"time", "1:00.000", 60000},
                 {"time", "1:01:01.007", 3661007}, {"gap", "+0.050", 50},
                 {"gap", "−1:02.003", -62003},     {"clock", "0:09", 9},
                 {"count", "1,002,030", 1002030},  {"km", "7.004 km", 7004}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[32] = "";
        FILE *out = fmemopen(text, sizeof text, "w");
        json_t *value = json_integer(cases[i].value);
        format_value(out, cases[i].format, value);
        json_decref(value);
        fclose(out);
        ck_assert_str_eq(text, cases[i].expected);
    }
}
END_TEST

SUITE(pages, every_link_works_and_no_page_has_a_secret_or_a_users_markup,
      a_name_is_text_in_a_page_and_in_a_link, a_private_room_is_missing_however_it_is_asked_for,
      an_error_deep_in_a_path_still_finds_its_style,
      a_database_fault_is_logged_and_its_path_is_not_shown, times_are_written_as_on_a_timing_screen)
