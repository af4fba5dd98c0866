/* What a visitor reads on the boards, lists and live timing. */
#include <stdlib.h>

#include "tests/sim/truth/truth.h"
#include "tests/unit/web/asking.h"

START_TEST(live_timing_follows_the_race_and_links_to_its_result)
{
    char link[64];
    snprintf(link, sizeof link, "id=\"result\" href=\"race?id=%lld\"",
             number_from("select race_id from race_results where room = 'league'"));
    const char *body = ask(200, "/timing?name=season");
    assert_has(body, "data-room=\"league\"");
    assert_has(body, link);
    body = ask(200, "/timing?room=season");
    assert_lacks(body, "· race");
    assert_lacks(body, "id=\"result\"");
    assert_has(ask(200, "/timing?room=open#2"), "<bdi>open#2</bdi> has closed");
    ask(404, "/timing?room=hideout#2");
    ask(404, "/api/live?room=open#2");
}
END_TEST

START_TEST(a_driver_is_found_by_part_of_a_name_with_or_without_accents)
{
    ck_assert(sim_command(paddock_open()->world, "rename red José_Ré").ok);
    static const char *const typed[] = {"José_Ré ", "jose", " JOSE_RE", "ré"};
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++) {
        assert_has(ask(200, "/board?track=test&driver=%s", typed[i]), "id=\"chosen\"");
        assert_has(ask(200, "/drivers?search=%s", typed[i]), ">José_Ré</a>");
    }
    ask(200, "/driver?name=blue ");
    assert_has(ask(404, "/driver?name=jose"), ">José_Ré</a>");
    assert_has(ask(200, "/board?track=test&driver=r"), "Which of these");
    assert_has(ask(200, "/board?event=sprint&driver=blue"), "has no time");
    assert_lacks(ask(200, "/board?track=test&driver=zed"), "has no time");
    assert_has(ask(200, "/drivers?search=%%"), "No driver here has a name like");
    ck_assert(sim_command(paddock_open()->world, "rename José_Ré red").ok);
}
END_TEST

START_TEST(an_event_is_to_come_then_open_then_won)
{
    const struct {
        int64_t days;
        const char *home, *board;
    } times[] = {{-20, ">not open yet<", "<dt>Opens"},
                 {20, "won by", "<dt>Winner"},
                 {0, "led by", "<dt>Held by"}};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        paddock_open()->live.unix_s = PADDOCK_UNIX_S + times[i].days * 86400;
        assert_has(ask(200, "/"), times[i].home);
        assert_has(ask(200, "/board?event=sprint"), times[i].board);
    }
    long long board = number_from("select board_id from all_boards where event = 'sprint'");
    long long lap = number_from("select lap_id from lap_times where event = 'sprint'");
    assert_has(ask(200, "/lap?id=%lld&board=%lld", lap, board), "Telemetry · <bdi>sprint");
    assert_has(ask(200, "/driver?name=red"), "<bdi>sprint</bdi>");
}
END_TEST

START_TEST(a_void_lap_is_struck_through_with_its_reason)
{
    long long lap = number_from("select lap_id from lap_times where driver = 'red'");
    assert_lacks(ask(200, "/lap?id=%lld", lap), "struck");
    truth_command(paddock_open()->world, "void %lld", lap);
    assert_has(ask(200, "/lap?id=%lld", lap), "<span class=\"struck\">");
    assert_has(ask(200, "/driver?name=red"), "struck out by the stewards");
    truth_command(paddock_open()->world, "unvoid %lld", lap);
}
END_TEST

START_TEST(a_list_says_where_it_is_and_when_that_is_past_its_end)
{
    assert_lacks(ask(200, "/drivers"), "Page 1");
    assert_has(ask(200, "/drivers?offset=1"), "Page 2 of 2 · 3 in all");
    static const char *const lists[] = {"drivers?",
                                        "races?",
                                        "board?track=test&",
                                        "driver?name=red&",
                                        "standings?championship=cup&",
                                        "teams?championship=cup&"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const char *body = ask(200, "/%soffset=500", lists[i]);
        assert_has(body, "past the end");
        assert_has(body, "offset=0\">← Last page");
    }
}
END_TEST

START_TEST(the_corners_losses_add_up_to_the_gap)
{
    long long fast = number_from("select lap_id from leaderboard where driver = 'red'");
    long long slow = number_from("select lap_id from leaderboard where driver like '<%'");
    long long gap_ms =
        number_from("select sum(iif(driver = 'red', -lap_ms, lap_ms)) from leaderboard "
                    "where driver = 'red' or driver like '<%'");
    const char *at = strstr(ask(200, "/lap?id=%lld&vs=%lld", slow, fast), "class=\"corners\"");
    int corners = 0;
    for (; (at = strstr(at, "<td class=\"time")); corners++) {
        at = strchr(at, '>') + 1;
        double loss_s = *at == '+' ? strtod(at, NULL) : -strtod(at + strlen("−"), NULL);
        gap_ms -= (long long)(loss_s * 1000 + (loss_s < 0 ? -0.5 : 0.5));
    }
    ck_assert_int_eq(corners, 2); /* An oval. */
    ck_assert_int_eq(gap_ms, 0);
    assert_has(paddock_open()->response.body, "<polyline class=\"b ");

    /* The same pilot's laps differ by a hair. */
    const char *twins = "select %s(lap_id) from (select lap_id from lap_times where driver = 'red' "
                        "order by lap_ms limit 2)";
    char sql[2][160];
    snprintf(sql[0], sizeof sql[0], twins, "min");
    snprintf(sql[1], sizeof sql[1], twins, "max");
    assert_has(ask(200, "/lap?id=%lld&vs=%lld", number_from(sql[0]), number_from(sql[1])),
               "<polyline class=\"even\"");
}
END_TEST

SUITE(reading, live_timing_follows_the_race_and_links_to_its_result,
      a_driver_is_found_by_part_of_a_name_with_or_without_accents,
      an_event_is_to_come_then_open_then_won, a_void_lap_is_struck_through_with_its_reason,
      a_list_says_where_it_is_and_when_that_is_past_its_end, the_corners_losses_add_up_to_the_gap)
