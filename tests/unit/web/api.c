#include <sodium.h>

#include "server/proofs/audit.h"
#include "server/proofs/export.h"
#include "tests/unit/web/asking.h"

#define RED_LAP "select lap_id from leaderboard where driver = 'red'"
#define OTHER_LAP "select lap_id from leaderboard where driver like '<%'"

START_TEST(the_leaderboard_is_the_view_without_the_private_room)
{
    static const char *const columns[] = {"track",  "driver", "lap_ms",
                                          "lap_id", "set_at", "autopilot"};
    const char *body = ask(200, "/api/leaderboard");
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        char sql[128];
        snprintf(sql, sizeof sql, "select %s from leaderboard where driver <> 'hermit'",
                 columns[i]);
        ck_assert_str_eq(column_of(body, columns[i]), sim_sql_text(paddock_open()->world, sql));
    }
    ck_assert_int_eq(number_from("select count(*) from leaderboard"), 4);
    ck_assert_str_eq(column_of(body, "rank"), "1\n2\n3\n");
}
END_TEST

START_TEST(pages_of_a_list_follow_each_other_and_the_last_has_no_next)
{
    const site_response *response = &paddock_open()->response;
    ck_assert_str_eq(column_of(ask(200, "/api/leaderboard?track=TEST&limit=2"), "rank"), "1\n2\n");
    ck_assert_str_eq(response->next, "?track=TEST&limit=2&offset=2");
    ck_assert_str_eq(column_of(ask(200, "/api/leaderboard%s", response->next), "rank"), "3\n");
    ck_assert_ptr_null(response->next);
    ask(200, "/api/leaderboard?limit=3");
    ck_assert_ptr_null(response->next);
}
END_TEST

START_TEST(laps_are_paged_without_a_repeat_while_more_arrive)
{
    paddock *place = paddock_open();
    const char *all = "select lap_id from lap_times where room <> 'hideout' order by 1 desc";
    char expected[512], seen[512] = "", *end = seen;
    snprintf(expected, sizeof expected, "%s", sim_sql_text(place->world, all));
    for (const char *query = "?limit=3"; query; query = place->response.next) {
        end = stpcpy(end, column_of(ask(200, "/api/laps%s", query), "lap_id"));
        ck_assert_int_lt(end - seen, 400);
        sim_run(place->world, 20000);
    }
    ck_assert_str_eq(seen, expected);
    ck_assert_str_ne(sim_sql_text(place->world, all), expected);
}
END_TEST

START_TEST(a_bad_parameter_is_refused_by_name)
{
    assert_has(ask(400, "/api/laps?limit=1001"), "from 1 to 1000");
    assert_has(ask(400, "/api/laps?limit=0"), "limit");
    assert_has(ask(400, "/api/laps?offset=-1"), "offset");
    assert_has(ask(400, "/api/laps?lap=99999999999999999999"), "lap");
    assert_has(ask(400, "/api/laps?driver=\xff"), "UTF-8");
    assert_has(ask(400, "/api/laps?driver=%0257d", 0), "256 bytes");
    assert_has(ask(400, "/api/tracks?driver=red"), "takes: track limit offset");
    assert_has(ask(400, "/api/laps?&&&&&&&&&&&&&&&&"), "at most 16");
    ask(200, "/?fbclid=1");
}
END_TEST

START_TEST(a_misspelt_name_is_not_an_empty_list)
{
    assert_has(ask(404, "/api/leaderboard?track=tset"), "tset");
    assert_has(ask(404, "/api/laps?driver=rde"), "rde");
    ck_assert_str_eq(ask(200, "/api/races?driver=red"), "[]\n");
}
END_TEST

START_TEST(live_timing_gives_the_order_and_places)
{
    ck_assert_str_eq(column_of(ask(200, "/api/live"), "room"), "open\nleague\nseason\n");
    json_t *room = json_loads(ask(200, "/api/live?room=OPEN"), 0, NULL);
    const json_t *leader = json_array_get(json_object_get(room, "timing"), 0);
    ck_assert_str_eq(json_string_value(json_object_get(leader, "driver")), "red");
    ck_assert_int_eq(json_integer_value(json_object_get(leader, "best_lap_ms")),
                     number_from("select min(lap_ms) from lap_times where driver = 'red'"));
    ck_assert_double_eq_tol(json_real_value(json_object_get(leader, "x_m")),
                            paddock_open()->live.view->rooms[0].drivers[0].x_m_q16 / 65536.0, 0.06);
    json_decref(room);
}
END_TEST

START_TEST(figures_are_given_as_json_and_to_prometheus)
{
    assert_has(ask(200, "/api/status"), "\"clients\":4,\"ticks\":77}");
    const char *body = ask(200, "/metrics");
    assert_has(body, "# TYPE chicane_clients gauge\nchicane_clients 4\n");
    assert_has(body, "# TYPE chicane_ticks_total counter\nchicane_ticks_total 77\n");
}
END_TEST

START_TEST(a_downloaded_lap_and_race_are_signed_and_drive_again)
{
    const site_response *response = &paddock_open()->response;
    identity_signer signer;
    identity_lap_signer((uint8_t[IDENTITY_SEED_BYTES]){7}, &signer);
    export_contents file;
    auditor audit = {0};
    const char *why = "", *body = ask(200, "/files/lap-%lld.chicane", number_from(RED_LAP));
    ck_assert(export_open(&file, (const uint8_t *)body, response->body_bytes, &why));
    ck_assert_mem_eq(file.parts.origin, signer.public_key, IDENTITY_KEY_BYTES);
    ck_assert_str_eq(file.lap.lap.driver.name, "red");
    ck_assert_int_eq(audit_lap(&audit, &file.lap), AUDIT_VERIFIED);

    body = ask(200, "/files/race-%lld.chicane",
               number_from("select race_id from race_results where room = 'league'"));
    ck_assert(export_open(&file, (const uint8_t *)body, response->body_bytes, &why));
    ck_assert_int_eq(audit_race(&audit, &file.race), AUDIT_VERIFIED);
    audit_close(&audit);
    /* To the store, 0 means every lap. */
    ask(404, "/files/lap-0.chicane");
}
END_TEST

static double trace_at(const json_t *traces, size_t lap, const char *channel, size_t step)
{
    const json_t *values =
        json_object_get(json_array_get(json_object_get(traces, "laps"), lap), channel);
    ck_assert_uint_eq(json_array_size(values), 601);
    return json_number_value(json_array_get(values, step));
}

START_TEST(traces_reach_each_sector_line_when_the_timing_says)
{
    long long ids[] = {number_from(RED_LAP), number_from(OTHER_LAP)};
    json_t *traces = json_loads(ask(200, "/api/compare?lap=%lld&vs=%lld", ids[0], ids[1]), 0, NULL);
    for (size_t lap = 0; lap < 2; lap++) {
        char sql[128];
        snprintf(sql, sizeof sql, "select sector1_ms from lap_times where lap_id = %lld", ids[lap]);
        /* A sector ends on a sample of the road, up to 2 m from the exact third. */
        ck_assert_double_eq_tol(trace_at(traces, lap, "time_s", 200),
                                (double)number_from(sql) / 1000,
                                2.1 / trace_at(traces, lap, "speed_m_s", 200));
        ck_assert_double_eq_tol(trace_at(traces, lap, "time_s", 0), 0, 0.002);
        for (size_t step = 1; step <= 600; step++)
            ck_assert(trace_at(traces, lap, "time_s", step) >
                      trace_at(traces, lap, "time_s", step - 1));
    }
    json_decref(traces);
}
END_TEST

SUITE(api, laps_are_paged_without_a_repeat_while_more_arrive,
      the_leaderboard_is_the_view_without_the_private_room,
      pages_of_a_list_follow_each_other_and_the_last_has_no_next,
      a_bad_parameter_is_refused_by_name, a_misspelt_name_is_not_an_empty_list,
      live_timing_gives_the_order_and_places, figures_are_given_as_json_and_to_prometheus,
      a_downloaded_lap_and_race_are_signed_and_drive_again,
      traces_reach_each_sector_line_when_the_timing_says)
