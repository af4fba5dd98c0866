#include "tests/unit/league/rig.h"

#define RACE "[room race]\ntracks = club\ncontact = off\nsessions = qualifying 1min, race 1lap\n"
#define HOTLAP "[room hotlap]\ntracks = club\ncontact = off\nsessions = practice\n"

static bool is_drained(const rig *self)
{
    return league_drain_facts(self->all).is_done;
}

START_TEST(a_weekend_in_qualifying_gets_its_race_and_no_other_begins)
{
    rig *self = rig_open(RACE HOTLAP);
    rig_driver *red = rig_join(self, "red", "race"), *lapper = rig_join(self, "lapper", "hotlap");
    RIG_UNTIL(self, 30, rig_is_in(red, SESSION_QUALIFYING, ROOM_RUNNING));
    ck_assert_str_eq(rig_admin(self, "drain"),
                     "draining: 1 race weekend to finish, 2 drivers to go");
    ck_assert_int_eq(rig_join(self, "late", "race")->refusal, REFUSAL(DRAINING));
    ck_assert_int_eq(rig_join(self, "later", "hotlap")->refusal, REFUSAL(DRAINING));
    RIG_UNTIL(self, 400, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert(lapper->member && !is_drained(self));
    RIG_UNTIL(self, 12, !red->member);
    ck_assert_str_eq(red->said, "the server is closing for maintenance");
    RIG_UNTIL(self, 90, is_drained(self));
    ck_assert_str_eq(rig_sql(self, "select driver, status from race_results"), "red|finished");
    rig_close(self);
}
END_TEST

START_TEST(practice_ends_with_the_lap_that_is_being_driven)
{
    rig *self = rig_open(HOTLAP);
    rig_driver *red = rig_join(self, "red", ""), *parked = rig_join(self, "parked", "");
    parked->style = RIG_PARKS;
    rig_run(self, 20);
    ck_assert_uint_eq(red->laps, 0);
    rig_admin(self, "drain");
    rig_run(self, 1);
    ck_assert(red->member && !parked->member);
    RIG_UNTIL(self, 90, is_drained(self));
    ck_assert_str_eq(rig_sql(self, "select driver from lap_times"), "red");
    ck_assert_str_eq(rig_admin(self, "drain"), "drained: the server can be stopped");
    rig_close(self);
}
END_TEST

START_TEST(a_crawling_driver_cannot_hold_a_drain_up)
{
    rig *self = rig_open(HOTLAP);
    rig_driver *slow = rig_join(self, "slow", "");
    slow->top_speed_m_s = 3;
    rig_run(self, 20);
    rig_admin(self, "drain");
    rig_run(self, 170);
    ck_assert(!is_drained(self));
    RIG_UNTIL(self, 12, is_drained(self));
    rig_close(self);
}
END_TEST

START_TEST(those_who_belong_to_a_running_weekend_still_get_in)
{
    rig *self = rig_open(RACE "entry = red, blue\n");
    rig_driver *red = rig_enrol(self, "red", "race");
    rig_drop(rig_enrol(self, "blue", "race"), true);
    RIG_UNTIL(self, 30, rig_is_in(red, SESSION_QUALIFYING, ROOM_RUNNING));
    rig_admin(self, "drain");
    ck_assert_ptr_nonnull(rig_join(self, "blue", "race")->member->room);
    RIG_UNTIL(self, 300, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    rig_drop(red, false);
    rig_run(self, 5);
    ck_assert(rig_join(self, "red", "race")->resumed);
    rig_driver *fan = rig_ask(rig_connect(self, "fan"),
                              (Chicane__Join){.name = "fan", .room = "race", .spectate = true});
    ck_assert_ptr_nonnull(fan->member->room);
    RIG_UNTIL(self, 200, is_drained(self));
    ck_assert_str_eq(rig_sql(self, "select count(*) from race_results where status = 'finished'"),
                     "2");
    rig_close(self);
}
END_TEST

START_TEST(an_admin_stays_and_can_call_a_drain_off)
{
    rig *self = rig_open("[server]\nadmins = boss\n" RACE);
    rig_driver *boss = rig_enrol(self, "boss", "race");
    rig_say(boss, "/drain");
    rig_run(self, 30);
    ck_assert(is_drained(self) && rig_is_in(boss, SESSION_PRACTICE, ROOM_WAITING));
    rig_admin(self, "drain sideways");
    ck_assert(!self->ok);
    rig_say(boss, "/drain off");
    ck_assert_ptr_nonnull(rig_join(self, "red", "race")->member->room);
    RIG_UNTIL(self, 30, rig_is_in(boss, SESSION_QUALIFYING, ROOM_RUNNING));
    ck_assert_str_eq(rig_sql(self, "select action from stewards_log where actor = 'boss'"),
                     "drain;drain");
    ck_assert_str_eq(rig_sql(self, "select count(*) from stewards_decisions"), "0");
    rig_close(self);
}
END_TEST

START_TEST(a_refused_driver_is_sent_only_to_a_server_that_is_open)
{
    rig *self = rig_open(HOTLAP);
    listed_server servers[] = {
        {"Here", .host = "a.example", .port = 1, .is_self = true, .max_clients = 99},
        {"Far", .host = "2001:db8::1", .port = 2, .max_clients = 50},
        {"Beside", .port = 3, .shares_host = true, .max_clients = 9},
        {"Hidden", .port = 4, .max_clients = 99}};
    rig_admin(self, "drain");
    league_set_servers(self->all, servers, 4);
    ck_assert_str_eq(rig_join(self, "red", "")->said, "the server is closing for maintenance; try "
                                                      "Beside, on port 3 of the same host");
    for (server_state state = SERVER_DRAINING; state < SERVER_STATES; state++) {
        servers[2].state = state;
        league_set_servers(self->all, servers, 4);
        ck_assert_str_eq(rig_join(self, "red", "")->said,
                         "the server is closing for maintenance; try Far at [2001:db8::1]:2");
    }
    rig_close(self);
}
END_TEST

SUITE(drain, a_weekend_in_qualifying_gets_its_race_and_no_other_begins,
      practice_ends_with_the_lap_that_is_being_driven, a_crawling_driver_cannot_hold_a_drain_up,
      those_who_belong_to_a_running_weekend_still_get_in, an_admin_stays_and_can_call_a_drain_off,
      a_refused_driver_is_sent_only_to_a_server_that_is_open)
