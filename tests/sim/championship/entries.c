/* Who may race in a championship: sign-ups, reserves, and bans on aids. */
#include <chicane/aids.h>

#include "tests/sim/championship/cup.h"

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

SUITE(championship_entries, an_accepted_key_is_entered_and_a_full_list_keeps_reserves,
      a_lost_place_frees_its_car_once_the_race_is_over,
      a_sign_up_needs_a_room_that_takes_them_and_its_password, a_room_can_ban_the_autopilot,
      banned_aids_are_left_out_and_a_game_that_uses_one_is_disconnected)
