/* The pages of a season, and its calendar feed. */
#include <stdlib.h>

#include "server/web/icalendar.h"
#include "tests/unit/web/asking.h"

static long long league_race(void)
{
    return number_from("select race_id from race_results where room = 'league'");
}

START_TEST(a_result_has_points_public_reasons_and_a_lap_chart)
{
    sim *world = paddock_open()->world;
    char line[96];
    snprintf(line, sizeof line, "penalty %lld blue 0.001 <script>late // hush", league_race());
    ck_assert(sim_command(world, line).ok);
    long long points = number_from("select points from race_points where driver = 'blue'");
    snprintf(line, sizeof line, "<td class=\"time\">%lld</td></tr>", points);
    long long round_id = number_from("select round_id from race_points where driver = 'blue'");
    for (int page = 0; page < 2; page++) {
        const char *body =
            page ? ask(200, "/race?id=%lld", league_race()) : ask(200, "/round?id=%lld", round_id);
        assert_has(body, line);
        assert_has(body, "&#60;script&#62;late");
        assert_lacks(body, "hush");
        assert_lacks(body, "<script>");
    }
    /* The server's own cars have lines too, and each ends on lap 2 in a place of its own. */
    const char *body = ask(200, "/race?id=%lld", league_race());
    assert_has(body, " 2,1\"><title>");
    assert_has(body, " 2,2\"><title>");
    assert_has(body, " 2,3\"><title>");
    assert_has(ask(200, "/races"), ">provisional<");
    snprintf(line, sizeof line, "penalty %lld blue -0.001", league_race());
    ck_assert(sim_command(world, line).ok);
}
END_TEST

START_TEST(a_result_marks_the_one_driver_whose_points_include_pole)
{
    sim *world = paddock_open()->world;
    sim_sql_text(world, "update scores set pole = driver_id = "
                        "(select driver_id from drivers where name = 'blue')");
    const char *row = strstr(ask(200, "/race?id=%lld", league_race()), "driver?name=blue\"");
    const char *tag = strstr(row, ">pole<");
    ck_assert(tag && tag < strstr(row, "</tr>"));
    assert_lacks(tag + 1, ">pole<");
    sim_sql_text(world, "update scores set pole = 0");
    assert_lacks(ask(200, "/race?id=%lld", league_race()), ">pole<");
}
END_TEST

START_TEST(a_private_championship_has_no_page)
{
    static const char *const paths[] = {"teams", "entries", "calendar", "calendar.ics"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        ask(404, "/%s?championship=hush", paths[i]);
        assert_lacks(ask(200, "/%s", paths[i]), "hideout");
    }
    ask(404, "/calendar?room=hideout");
    ask(404, "/round?id=%lld",
        number_from("select round_id from race_points where driver = 'hermit'"));
    assert_lacks(ask(200, "/ratings"), "hermit");
    assert_lacks(ask(200, "/drivers?search=herm"), "hermit");
}
END_TEST

START_TEST(a_team_has_its_colour_and_its_drivers_points)
{
    assert_has(ask(200, "/teams?championship=cup"),
               "fill=\"#1e90ff\"/></svg>&#60;script&#62;&#34;t</a>");
    assert_has(ask(200, "/teams?championship=cup"), "Teams · provisional");
    const char *body = ask(200, "/team?name=%s", MARKUP_TEAM);
    assert_has(body, "<dt>Position</dt><dd>1</dd>");
    assert_lacks(body, "tag finished");
    assert_has(body, "driver?name=blue");
    assert_lacks(body, "<script>");
}
END_TEST

START_TEST(the_calendar_has_dated_rounds_and_its_feed_keeps_names_as_text)
{
    const char *body = ask(200, "/calendar");
    assert_has(body, ">Sat 2099-01-24 20:00 UTC<");
    assert_has(body, ">postponed<");
    assert_lacks(body, "<script>");

    body = ask(200, "/calendar.ics");
    ck_assert_str_eq(paddock_open()->response.type, "text/calendar; charset=utf-8");
    assert_has(body, "\r\nDTSTART:20990124T200000Z\r\n");
    assert_has(body, "\r\nSUMMARY:<script>s: <script>a\\,b\\;c\\\\ 日本語日本\r\n");
    assert_lacks(body, "\\n\r\n");
    assert_lacks(strstr(body, "END:VEVENT"), "BEGIN:VEVENT");
    for (const char *end; (end = strchr(body, '\n')); body = end + 1)
        ck_assert(end[-1] == '\r' && end - body <= 76);
    ck_assert_str_eq(body, "");
}
END_TEST

START_TEST(a_feeds_line_folds_between_characters_and_cannot_be_broken_out_of)
{
    char typed[100] = "", *text = NULL;
    size_t bytes;
    memset(typed, 'x', 71);
    snprintf(typed + 71, sizeof typed - 71, "日\r\nEND:VEVENT");
    FILE *out = open_memstream(&text, &bytes);
    icalendar_text(out, "N", typed);
    fclose(out);
    ck_assert_str_eq(text + 72, "x\r\n 日\\nEND:VEVENT\r\n");
    free(text);
}
END_TEST

SUITE(season, a_result_has_points_public_reasons_and_a_lap_chart,
      a_result_marks_the_one_driver_whose_points_include_pole, a_private_championship_has_no_page,
      a_team_has_its_colour_and_its_drivers_points,
      the_calendar_has_dated_rounds_and_its_feed_keeps_names_as_text,
      a_feeds_line_folds_between_characters_and_cannot_be_broken_out_of)
