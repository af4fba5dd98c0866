/* A championship's rules, one at a time. */
#include <chicane/aids.h>
#include <chicane/strategy.h>

#include "server/store/read/listing.h"
#include "tests/sim/championship/circuits.h"

#define ROOM(sessions)                                                                             \
    "[room league]\ncontact = off\nresults = 2s\nchampionship = Cup\nsessions = " sessions "\n"
#define ON_CALL "wait = admin\ntracks = oval1\n"
#define CUP "[championship Cup]\n"
#define ROUND(name, oval, start) "[round " name "]\ntrack = oval" oval "\nstart = " start "\n"
#define DAY(day) "2027-01-" day " 20:00 UTC"
#define GRID                                                                                       \
    "select group_concat(driver, ' ') from (select driver from race_results where race_id = "      \
    "(select max(race_id) from race_results) order by grid)"
#define TABLE "select driver, points from standings"

static sim *world;
static sim_client *red, *blue, *green;

static sim_client *join(const char *name, unsigned skill)
{
    sim_client *client = sim_add(world, &(sim_driver){.join.name = name, .skill = skill});
    ck_assert(sim_run_until_settled(world, 5000));
    return client;
}

/* They finish in this order, from any grid. */
static void begin(const char *config)
{
    world = circuits_create(config);
    red = join("red", 100);
    blue = join("blue", 50);
    green = join("green", 1);
}

static void run_until(chicane_session_kind kind, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(world, green, kind, phase, 200000));
    sim_run(world, 300);
}

static void run_race(void)
{
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
}

static void run_weekend(void)
{
    must(world, "next league");
    run_race();
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
}

static void restart_server(void)
{
    sim_stop_server(world, false);
    sim_start_server(world);
    for (size_t i = 0; i < world->client_count; i++)
        sim_restart(world->clients[i]);
    ck_assert(sim_run_until_settled(world, 20000));
}

static bool was_told(const sim_client *client, const char *text)
{
    for (size_t i = 0; i < client->event_count; i++)
        if (strstr(client->events[i].text, text))
            return true;
    return false;
}

static size_t count_public(listing_kind kind)
{
    json_t *rows = listing_rows(world->db, kind, &(listing_filter){.public_only = true});
    ck_assert_msg(rows, "%s", store_why(world->db));
    size_t count = json_array_size(rows);
    json_decref(rows);
    return count;
}

START_TEST(new_points_change_provisional_races_and_never_a_final_one)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n");
    run_weekend();
    run_weekend();
    must(world, "final 1");
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP "points = 30 20 10\n");
    assert_sql(world, TABLE, "red|33\nblue|22\ngreen|11\n");
    must(world, "reopen 1");
    assert_sql(world, TABLE, "red|60\nblue|40\ngreen|20\n");
    must(world, "abandon 1");
    assert_sql(world, "select distinct round, race_id from race_points", "1|2\n");
    must(world, "reopen 1");
    assert_sql(world, "select distinct round, race_id from race_points", "1|1\n2|2\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_page_of_scores_is_that_part_of_the_whole_list)
{
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    sim_reload(world,
               "[room league]\nsessions = race 1lap\nresults = 2s\nchampionship = a\n" ON_CALL CUP
               "[championship a]\n");
    run_weekend();
    json_t *whole = listing_rows(world->db, LISTING_SCORES, &(listing_filter){0});
    ck_assert_uint_eq(json_array_size(whole), 9);
    for (size_t offset = 0; offset < 11; offset++) {
        json_t *page =
            listing_rows(world->db, LISTING_SCORES, &(listing_filter){.offset = (int64_t)offset});
        ck_assert_uint_eq(json_array_size(page), offset < 9 ? 9 - offset : 0);
        ck_assert(offset >= 9 ||
                  json_equal(json_array_get(page, 0), json_array_get(whole, offset)));
        json_decref(page);
    }
    json_decref(whole);
    sim_destroy(world);
}
END_TEST

START_TEST(a_drivers_counts_follow_the_stewards)
{
    static const char *const decisions[] = {"sync",      "penalty 1 red 60", "disqualify 2 blue",
                                            "abandon 1", "reopen 1",         "final 2"};
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    for (size_t i = 0; i < sizeof decisions / sizeof *decisions; i++) {
        char kept[128];
        must(world, decisions[i]);
        snprintf(kept, sizeof kept, "%s",
                 sim_sql_text(world, "select name, laps, races, wins, podiums from careers join "
                                     "drivers using (driver_id) order by 1"));
        assert_sql(
            world,
            "select driver, (select count(*) from lap_times l where l.driver = r.driver), "
            "count(*), "
            "sum(classified and position = 1), sum(classified) from race_results r group by 1",
            kept);
        assert_sql(world,
                   "select count(*), sum(races) = (select count(*) from race_results) from ratings",
                   "3|1\n");
    }
    sim_destroy(world);
}
END_TEST

START_TEST(pole_is_paid_once_and_follows_the_stewards)
{
    begin(ROOM("qualifying 10s, race 1lap, second") ON_CALL CUP
          "points = 0\npole = 5\n[session second]\nrun = race 1lap\ngrid = qualifying\n");
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    run_race();
    must(world, "penalty 1 red 60");
    run_race();
    assert_sql(world, GRID, "red blue green\n");
    assert_sql(world, "select race_id, driver, points from race_points where pole", "1|red|5\n");
    must(world, "abandon 1");
    assert_sql(world, "select race_id, driver, points from race_points where pole", "2|red|5\n");
    must(world, "final 2");
    must(world, "reopen 1");
    assert_sql(world, "select sum(points) from race_points", "5\n");
    must(world, "reopen 2");
    char line[32];
    snprintf(line, sizeof line, "void %d",
             (int)sim_sql_number(world, "select lap_id from lap_times where driver = 'red'"));
    must(world, line);
    assert_sql(world, "select race_id, driver, points from race_points where pole", "1|blue|5\n");
    sim_destroy(world);
}
END_TEST

START_TEST(pole_is_paid_to_a_driver_who_does_not_start)
{
    begin(ROOM("qualifying 10s, race 1lap") ON_CALL CUP "points = 3 2\npole = 1\n");
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    chicane_client_disconnect(red->sdk);
    run_race();
    assert_sql(world, "select driver, points, races from standings",
               "blue|3|1\ngreen|2|1\nred|1|0\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_grid_drop_lasts_through_restarts_until_a_race_stands)
{
    begin(ROOM("qualifying 10s, race 1lap") ON_CALL CUP);
    run_weekend();
    must(world, "grid-drop Cup red 3 crashed // and was rude");
    must(world, "grid-drop cup RED -2");
    must_refuse(world, "grid-drop Cup red -2", "only 1 places");
    sim_run(world, 200);
    ck_assert(was_told(blue, "red gets a 3-place grid drop: crashed") && !was_told(blue, "rude"));
    restart_server();
    must(world, "next league");
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    must(world, "restart league");
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
    assert_sql(world, GRID, "blue red green\n");
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
    run_weekend();
    assert_sql(world, GRID, "red blue green\n");
    sim_destroy(world);
}
END_TEST

START_TEST(stewards_points_and_reasons_are_public_up_to_a_private_note)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n[team Ants]\ndrivers = red, green\n");
    run_weekend();
    ck_assert_str_eq(must(world, "points Cup red -2 see https://a.example //second offence"),
                     "red: -2 points in Cup, now on 1");
    must(world, "points Cup ants +1");
    must(world, "warn Cup green // quietly");
    must_refuse(world, "points Cup red 1.5", "whole number");
    must_refuse(world, "points Cup nobody 1", "no driver or team named nobody");
    must_refuse(world, "warn Plate red", "no championship named Plate");
    assert_sql(world, TABLE, "blue|2\nred|1\ngreen|1\n");
    assert_sql(world, "select team, points, drivers from team_standings", "Ants|5|green, red\n");
    assert_sql(world,
               "select action, driver, team, what, reason from stewards_decisions order by log_id",
               "points|red||-2 points|see https://a.example\npoints||Ants|+1 point|\n"
               "warn|green||a warning|\n");
    assert_sql(world, "select warnings from entry_lists where driver = 'green'", "1\n");
    ck_assert_uint_eq(count_public(LISTING_DECISIONS), 3);
    sim_destroy(world);
}
END_TEST

START_TEST(a_private_rooms_season_is_in_no_public_listing)
{
    static const listing_kind kinds[] = {
        LISTING_STANDINGS,  LISTING_SCORES,    LISTING_TEAMS,
        LISTING_ENTRIES,    LISTING_CALENDAR,  LISTING_ROUNDS,
        LISTING_QUALIFYING, LISTING_DECISIONS, LISTING_CHAMPIONSHIPS};
#define REST                                                                                       \
    CUP "[team Ants]\ndrivers = red\n" ROUND("A", "1", DAY("03")) ROUND("B", "2", DAY("04"))
    begin(ROOM("qualifying 10s, race 1lap") REST);
    run_weekend();
    must(world, "warn Cup red");
    must(world, "penalty 1 red 1");
    must(world, "void 1");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        ck_assert_uint_gt(count_public(kinds[i]), 0);
    sim_reload(world, ROOM("qualifying 10s, race 1lap") "public = off\n" REST);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        ck_assert_uint_eq(count_public(kinds[i]), 0);
    sim_destroy(world);
}
END_TEST

START_TEST(the_first_teams_take_past_points_and_later_changes_leave_them)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n");
    run_weekend();
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP
               "points = 3 2 1\n"
               "[team Ants]\ndrivers = red\ncolour = #ff8010\n[team Bees]\ndrivers = green\n"
               "[team Typo]\n");
    assert_sql(world, "select team, points, colour from team_standings",
               "Ants|3|#ff8010\nBees|1|\nTypo|0|\n");
    run_weekend();
    ck_assert_uint_eq(chicane_race_livery(green->race, chicane_race_own_car(red->race)).colour, 6);
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n"
                                                     "[team Bees]\ndrivers = red, blue\n");
    run_weekend();
    assert_sql(world, "select team, points from team_standings", "Bees|7\nAnts|6\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_round_keeps_its_track_and_is_raced_once_however_dates_move)
{
#define NEXT_TRACK(name)                                                                           \
    sim_run(world, 1500);                                                                          \
    ck_assert_str_eq(sim_session(red).track, name)
    begin(ROOM("race 1lap") CUP ROUND("A", "1", DAY("10")) ROUND("B", "2", DAY("17"))
              ROUND("C", "3", DAY("24")));
    run_weekend();
    NEXT_TRACK("oval2");
    sim_reload(world, ROOM("race 1lap") CUP ROUND("A", "1", DAY("11")) ROUND("B", "2", "postponed")
                          ROUND("C", "3", DAY("05")));
    NEXT_TRACK("oval3");
    restart_server();
    NEXT_TRACK("oval3");
    circuits_go_to(world, 5, 20);
    run_race();
    assert_sql(world, "select round, name, track, state from calendar",
               "1|A|oval1|raced\n2|C|oval3|raced\n|B|oval2|postponed\n");
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
    ck_assert_uint_eq(sim_session(red).scheduled_unix_s, 0);
    sim_reload(world, ROOM("race 1lap") CUP ROUND("A", "1", DAY("11"))
                          ROUND("B", "2", "2127-01-01 20:00 UTC") ROUND("C", "3", DAY("05")));
    NEXT_TRACK("oval2");
    assert_sql(world, "select round, state from calendar where name = 'B'", "3|upcoming\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_round_in_a_long_qualifying_is_not_called_missed)
{
    begin(ROOM("qualifying 1h, race 1lap") CUP ROUND("A", "1", DAY("10")));
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RUNNING);
    /* The view reads the real clock. */
    sim_sql_text(world, "update fixtures set lapses_at = (unixepoch() - 600) * 1000; "
                        "update sessions set started_at = (unixepoch() - 2400) * 1000");
    assert_sql(world, "select state from calendar", "upcoming\n");
    sim_sql_text(world, "update sessions set started_at = (unixepoch() - 86400) * 1000");
    assert_sql(world, "select state from calendar", "missed\n");
    sim_destroy(world);
}
END_TEST

static sim_client *sign_up(const char *name)
{
    sim_client *client = join(name, 100);
    ck_assert(chicane_client_may_sign_up(client->sdk));
    ck_assert_int_eq(chicane_client_sign_up(client->sdk), CHICANE_OK);
    ck_assert(sim_run_until_event(world, client, CHICANE_EVENT_REFUSED, 2000));
    ck_assert(was_told(client, "has asked to join Cup") &&
              !chicane_client_may_sign_up(client->sdk));
    return client;
}

static bool gets_in(sim_client *client)
{
    chicane_client_disconnect(client->sdk);
    sim_run(world, 200);
    sim_restart(client);
    ck_assert(sim_run_until_settled(world, 5000));
    return chicane_client_state(client->sdk) == CHICANE_IN_ROOM;
}

START_TEST(an_accepted_key_is_entered_and_a_full_list_keeps_reserves)
{
#define LIST "select driver, state from entry_lists"
    world = circuits_create(ROOM("race 1lap") ON_CALL "entry = boss\n" CUP
                                                      "sign_ups = on\nplaces = 2\n");
    red = sign_up("red");
    blue = sign_up("blue");
    green = sign_up("green");
    ck_assert(!gets_in(red));
    ck_assert_uint_eq(count_public(LISTING_SIGN_UPS), 0);
    ck_assert_str_eq(must(world, "accept Cup red"), "red is on the entry list of Cup");
    ck_assert_str_eq(must(world, "accept Cup green"), "green is a reserve, because Cup is full");
    must(world, "accept Cup blue");
    must_refuse(world, "accept Cup blue", "already");
    assert_sql(world, LIST, "boss|entered\nred|entered\ngreen|reserve\nblue|reserve\n");
    must(world, "rename red ruby");
    ck_assert(gets_in(red) && !gets_in(green) && was_told(green, "is a reserve for Cup"));
    sim_client *other = sim_add(world, &(sim_driver){.join.name = "ruby", .key_name = "other"});
    ck_assert(!gets_in(other));

    restart_server();
    ck_assert(gets_in(red) && !gets_in(blue));
    chicane_client_chat(red->sdk, "/withdraw");
    sim_run(world, 500);
    ck_assert(!gets_in(red) && gets_in(green));
    ck_assert_str_eq(must(world, "decline Cup green"),
                     "green is declined for Cup, and the place goes to blue");
    ck_assert(gets_in(blue) && !gets_in(green) && !chicane_client_may_sign_up(green->sdk));
    sim_destroy(world);
}
END_TEST

static bool is_in_room(const sim_client *client)
{
    sim_run(world, 2500);
    return chicane_client_state(client->sdk) == CHICANE_IN_ROOM;
}

START_TEST(a_lost_place_frees_its_car_once_the_race_is_over)
{
    world = circuits_create(ROOM("race 2laps") ON_CALL "cars = 2\n" CUP "sign_ups = on\n");
    red = sign_up("red");
    green = sign_up("green");
    blue = sign_up("blue");
    must(world, "accept Cup red");
    must(world, "accept Cup green");
    must(world, "accept Cup blue");
    ck_assert(gets_in(red) && gets_in(green));
    must(world, "decline Cup red");
    ck_assert(!is_in_room(red) && was_told(red, "red is no longer on the entry list of Cup"));
    ck_assert(gets_in(blue));

    must(world, "next league");
    run_until(CHICANE_RACE, CHICANE_PHASE_RUNNING);
    chicane_client_chat(blue->sdk, "/withdraw");
    ck_assert(is_in_room(blue));
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
    ck_assert(!is_in_room(blue) && is_in_room(green));
    assert_sql(world, "select status from race_results where driver = 'blue'", "finished\n");

    sim_reload(world, ROOM("race 2laps") ON_CALL "entry = green\n" CUP "sign_ups = on\n");
    must_refuse(world, "decline Cup green", "entered by the configuration");
    sim_destroy(world);
}
END_TEST

START_TEST(stewards_points_count_in_one_class)
{
#define CLASSES(cars)                                                                              \
    ROOM("race 1lap")                                                                              \
    ON_CALL "car = " cars "\n" CUP "points = 10 6 4\n"                                             \
            "[team Ants]\ndrivers = red, blue\n"
    begin(CLASSES("touring, prototype"));
    must(world, "points Cup Ants 100");
    chicane_race_set_car(red->race, CHICANE_PROTOTYPE);
    sim_run(world, 500);
    run_weekend();
    must(world, "points Cup red -1");
    chicane_race_set_car(red->race, CHICANE_TOURING);
    sim_run(world, 500);
    run_weekend();
    ck_assert_str_eq(must(world, "points Cup red -2"), "red: -2 touring points in Cup, now on 8");
    must(world, "points Cup red/prototype -4");
    must_refuse(world, "points Cup Ants 3", "as in Ants/touring");
    must_refuse(world, "points Cup blue/prototype 3", "has not raced in the class");
    must(world, "points Cup Ants/Touring 3");
    assert_sql(world, "select class, stewards_points from standings where driver = 'red'",
               "prototype|-5\ntouring|-2\n");
    assert_sql(world, "select class, stewards_points from team_standings",
               "prototype|100\ntouring|3\n");
    must(world, "abandon 1");
    must(world, "abandon 2");
    assert_sql(world, TABLE, "red|-7\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_sign_up_needs_a_room_that_takes_them_and_its_password)
{
    world = circuits_create(ROOM("race 1lap") ON_CALL "entry = boss\n" CUP);
    red = join("red", 100);
    ck_assert(!chicane_client_may_sign_up(red->sdk));
    chicane_client_sign_up(red->sdk);
    sim_run(world, 500);
    ck_assert(was_told(red, "league takes no sign-ups"));
    sim_reload(world, ROOM("race 1lap") ON_CALL "password = sesame\n" CUP "sign_ups = on\n");
    chicane_client_sign_up(red->sdk);
    sim_run(world, 500);
    ck_assert_int_eq(chicane_client_reason(red->sdk), CHICANE_REASON_WRONG_PASSWORD);
    assert_sql(world, "select count(*) from sign_ups", "0\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_room_can_ban_the_autopilot)
{
    world = circuits_create("[room league]\n");
    red = join("red", 100);
    sim_reload(world, "[room league]\nautopilot = off\n");
    blue = join("blue", 100);
    green = sim_add(world, &(sim_driver){.join.name = "green", .no_pilot = true});
    sim_run(world, 2000);
    ck_assert(was_told(red, "league does not allow the autopilot"));
    ck_assert(was_told(blue, "league does not allow the autopilot"));
    chicane_pilot_engage(green->race, CHICANE_MAX_SKILL, 1);
    sim_run(world, 2000);
    ck_assert(!chicane_pilot_engaged(green->race) && chicane_race_bans_autopilot(green->race));
    ck_assert_int_eq(chicane_client_state(green->sdk), CHICANE_IN_ROOM);
    chicane_race_declare_program(green->race, true);
    ck_assert(sim_run_until_event(world, green, CHICANE_EVENT_DISCONNECTED, 2000));
    sim_destroy(world);
}
END_TEST

static int gear_after_pulling_away(const char *config)
{
    world = circuits_create(config);
    red = sim_add(world, &(sim_driver){.join.name = "red", .no_pilot = true});
    static chicane_aids aids;
    aids = (chicane_aids){.enabled = CHICANE_ALL_AIDS, .input.throttle = CHICANE_FULL_PEDAL};
    chicane_race_set_driver(red->race, chicane_aids_drive, &aids);
    sim_run(world, 4000);
    ck_assert_int_eq(chicane_client_state(red->sdk), CHICANE_IN_ROOM);
    chicane_dials dials;
    ck_assert(chicane_race_dials(red->race, chicane_race_own_car(red->race), &dials));
    return dials.gear;
}

START_TEST(banned_aids_are_left_out_and_a_game_that_uses_one_is_disconnected)
{
    int by_hand = gear_after_pulling_away("[room league]\naids = off\n");
    sim_destroy(world);
    ck_assert_int_gt(gear_after_pulling_away("[room league]\naids = gears, steering\n"), by_hand);
    chicane_race_declare_aids(red->race, CHICANE_AID_STEERING);
    ck_assert(!sim_run_until_event(world, red, CHICANE_EVENT_DISCONNECTED, 2000));
    chicane_race_declare_aids(red->race, CHICANE_AID_BRAKING);
    ck_assert(sim_run_until_event(world, red, CHICANE_EVENT_DISCONNECTED, 2000));
    ck_assert(was_told(red, "does not allow a driving aid"));
    sim_destroy(world);
}
END_TEST

START_TEST(a_provisional_races_replay_outlasts_a_later_final_one)
{
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    uint64_t bytes = (uint64_t)sim_sql_number(world, "select replay_bytes from usage");
    store_set_limits(world->db, (store_limits){UINT32_MAX, bytes - 1});
    must(world, "final 2");
    assert_sql(world, "select distinct race_id from replays", "1\n");
    sim_destroy(world);
}
END_TEST

SUITE(championship_rules, a_page_of_scores_is_that_part_of_the_whole_list,
      a_drivers_counts_follow_the_stewards,
      new_points_change_provisional_races_and_never_a_final_one,
      pole_is_paid_once_and_follows_the_stewards, pole_is_paid_to_a_driver_who_does_not_start,
      a_grid_drop_lasts_through_restarts_until_a_race_stands,
      stewards_points_and_reasons_are_public_up_to_a_private_note,
      a_private_rooms_season_is_in_no_public_listing,
      the_first_teams_take_past_points_and_later_changes_leave_them,
      a_round_keeps_its_track_and_is_raced_once_however_dates_move,
      a_round_in_a_long_qualifying_is_not_called_missed,
      an_accepted_key_is_entered_and_a_full_list_keeps_reserves,
      a_lost_place_frees_its_car_once_the_race_is_over, stewards_points_count_in_one_class,
      a_sign_up_needs_a_room_that_takes_them_and_its_password, a_room_can_ban_the_autopilot,
      banned_aids_are_left_out_and_a_game_that_uses_one_is_disconnected,
      a_provisional_races_replay_outlasts_a_later_final_one)
