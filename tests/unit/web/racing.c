/* Pages that need a race of their own. */
#include "tests/unit/web/asking.h"

static bool shows_last_lap(sim *world, void *unused)
{
    (void)unused;
    return world->tick % 60 == 0 && strstr(paddock_visit("/timing"), ">last lap<");
}

static void run_to(sim *world, sim_client *client, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(world, client, CHICANE_RACE, phase, 300000));
}

START_TEST(a_timed_race_shows_its_last_lap_and_then_the_flag)
{
    sim *world = paddock_open_empty("[room r]\nsessions = race 10s\nwait = 1s\n");
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    sim_add(world, &(sim_driver){.join.name = "blue", .no_pilot = true});
    run_to(world, red, CHICANE_PHASE_RUNNING);
    assert_has(ask(200, "/timing"), "Time left");
    assert_lacks(ask(200, "/timing"), "last lap");
    ck_assert(sim_run_until(world, shows_last_lap, NULL, 11000));
    run_to(world, red, CHICANE_PHASE_FINISHING);
    assert_has(ask(200, "/timing"), "Flag out");
    assert_lacks(ask(200, "/timing"), "Time left");
    paddock_close();
}
END_TEST

START_TEST(a_missed_round_is_marked_when_it_is_the_one_dropped)
{
    sim *world = paddock_open_empty("[room r]\nsessions = race 1laps\nwait = 2s\nresults = 2s\n"
                                    "championship = cup\n[championship cup]\ndrop = 1\n");
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    run_to(world, red, CHICANE_PHASE_RESULTS);
    sim_add(world, &(sim_driver){.join.name = "blue", .skill = 40});
    run_to(world, red, CHICANE_PHASE_RUNNING);
    run_to(world, red, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    const char *blue = strstr(ask(200, "/standings"), "name=blue");
    assert_has(blue,
               "title=\"Missed, and dropped\">0</span></td><td class=\"round\"><span class=\"p2");
    paddock_close();
}
END_TEST

START_TEST(the_autopilot_ranks_apart_and_takes_no_medal)
{
    sim *world = paddock_open_empty("[room r]\nsessions = practice\ncontact = off\n");
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    sim_add(world, &(sim_driver){.join.name = "blue", .skill = 40});
    for (int lap = 0; lap < 3; lap++)
        ck_assert(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 100000));
    /* As if red had driven one lap by hand. */
    sim_sql_text(world,
                 "update laps set autopilot = 0 where lap_id = (select lap_id from lap_times "
                 "where driver = 'red' and lap_id not in (select lap_id from bests))");
    sim_sql_text(world,
                 "insert into bests select board_id, 0, 0, lap_ms, set_at, lap_id, driver_id "
                 "from laps where not autopilot");
    char link[64];
    snprintf(link, sizeof link, "lap?id=%lld&amp;vs=%lld\"",
             number_from("select lap_id from leaderboard where driver = 'blue'"),
             number_from("select lap_id from leaderboard where driver = 'red' and autopilot"));
    for (int page = 0; page < 2; page++) {
        const char *body = ask(200, page ? "/" : "/board?track=test");
        assert_has(body, page ? "· 2 drivers" : "<dt>Drivers</dt><dd>2</dd>");
        assert_has(body, link);
        assert_has(body, "pos p1");
        assert_lacks(body, "pos p2");
    }
    paddock_close();
}
END_TEST

START_TEST(a_result_has_classes_stints_and_stop_times)
{
    sim *world = paddock_open_empty("[room r]\nsessions = race 4laps\nwait = 1s\nbots = 2\n"
                                    "car = touring, prototype\ntyre_wear = on\npit_stops = 1\n");
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    run_to(world, red, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    long long lap = number_from("select race_lap from pit_stops where driver = 'red'");
    long long stopped_ms = number_from("select stopped_ms from pit_stops where driver = 'red'");
    char stint[96];
    snprintf(stint, sizeof stint, "%s%lld · soft</span><span>stopped %lld.%03lld s",
             lap == 1 ? "Lap " : "Laps 1–", lap, stopped_ms / 1000, stopped_ms % 1000);
    const char *body = ask(200, "/race?id=1");
    assert_has(body, stint);
    assert_has(body, ">touring P1<");
    assert_has(body, ">prototype P1<");
    assert_has(ask(200, "/driver?name=red"), ">touring<");
    assert_has(ask(200, "/timing"), ">touring P1<");
    assert_has(ask(200, "/timing"), ">1 stop<");
    paddock_close();
}
END_TEST

START_TEST(the_front_page_has_the_times_of_any_car)
{
    sim *world = paddock_open_empty("[room r]\ntracks = club\ncar = touring\ncontact = off\n");
    sim_add(world, &(sim_driver){.join.name = "red"});
    sim_run(world, 90000);
    char link[64];
    snprintf(link, sizeof link, "href=\"board?board=%lld\"",
             number_from("select board_id from all_boards where car = 'touring'"));
    const char *body = ask(200, "/");
    assert_has(body, "touring · 1 driver<");
    assert_has(body, link);
    assert_lacks(body, "No times yet");
    assert_lacks(body, "tile\" href=\"board?track=club");
    paddock_close();
}
END_TEST

SUITE(racing, the_front_page_has_the_times_of_any_car,
      a_timed_race_shows_its_last_lap_and_then_the_flag,
      a_missed_round_is_marked_when_it_is_the_one_dropped,
      the_autopilot_ranks_apart_and_takes_no_medal, a_result_has_classes_stints_and_stop_times)
