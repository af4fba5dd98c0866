#include "tests/unit/league/rig.h"

/* The first start is at 19:01 UTC, a minute after the rig's clock begins. */
#define WEEKLY                                                                                     \
    "[room a]\ntracks = club, eight\nsessions = race 1lap\nrepeat = weekly\n"                      \
    "start = 2027-01-08 14:01 America/New_York\n"
#define FIRST_S (RIG_UNIX_S + 60)
#define WEEK_S (7 * 86400)

START_TEST(a_weekend_waits_for_its_hour_and_then_for_the_next)
{
    rig *self = rig_open(WEEKLY);
    rig_driver *red = rig_join(self, "red", "");
    ck_assert_uint_eq(red->session.scheduled_unix_s, FIRST_S);
    RIG_UNTIL(self, 70, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    ck_assert_int_eq(self->unix_ms / 1000, FIRST_S);
    RIG_UNTIL(self, 200, red->session.scheduled_unix_s == FIRST_S + WEEK_S);
    ck_assert_str_eq(red->track, "eight");
    rig_close(self);
}
END_TEST

START_TEST(a_start_missed_by_a_little_is_run_once)
{
    rig *self = rig_open_lasting(WEEKLY, RIG_UNIX_S);
    rig_restart(self, WEEKLY, true, 10 * 60);
    rig_driver *red = rig_join(self, "red", "");
    RIG_UNTIL(self, 10, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    RIG_UNTIL(self, 120, red->saved.lap_id);
    rig_restart(self, WEEKLY, true, 5);
    ck_assert_uint_eq(rig_join(self, "red", "")->session.scheduled_unix_s, FIRST_S + WEEK_S);
    rig_close(self);
}
END_TEST

START_TEST(a_start_missed_by_a_lot_is_skipped_with_its_track)
{
    rig *self = rig_open_lasting(WEEKLY, FIRST_S + 31 * 60);
    rig_driver *red = rig_join(self, "red", "");
    rig_run(self, 20);
    ck_assert(rig_is_in(red, SESSION_PRACTICE, ROOM_WAITING));
    ck_assert_uint_eq(red->session.scheduled_unix_s, FIRST_S + WEEK_S);
    ck_assert_str_eq(red->track, "eight");
    rig_close(self);
}
END_TEST

START_TEST(an_admin_can_hold_a_start_for_a_latecomer)
{
    rig *self = rig_open(WEEKLY);
    rig_driver *red = rig_join(self, "red", "");
    rig_admin(self, "extend 30s");
    ck_assert_uint_eq(red->session.scheduled_unix_s, FIRST_S + 30);
    rig_reload(self, WEEKLY);
    RIG_UNTIL(self, 100, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    ck_assert_int_eq(self->unix_ms / 1000, FIRST_S + 30);
    rig_close(self);
}
END_TEST

START_TEST(a_held_start_outlasts_late_start_a_reload_and_an_empty_room)
{
    rig *self = rig_open(WEEKLY "late_start = 1min");
    rig_admin(self, "extend 1min");
    ck_assert_msg(self->ok, "%s", self->text);
    rig_driver *red = rig_join(self, "red", "");
    rig_admin(self, "extend 1min");
    rig_run(self, 150);
    rig_reload(self, WEEKLY "late_start = 1min");
    ck_assert_uint_eq(red->session.scheduled_unix_s, FIRST_S + 120);
    rig_drop(red, true);
    red = rig_join(self, "red", "");
    RIG_UNTIL(self, 40, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    ck_assert_int_eq(self->unix_ms / 1000, FIRST_S + 120);
    RIG_UNTIL(self, 200, red->session.scheduled_unix_s == FIRST_S + WEEK_S);
    rig_close(self);
}
END_TEST

#define SEASON "[championship c]\n[room a]\ntracks = club, eight\nchampionship = c\n"

static rig_driver *watch(rig *self)
{
    return rig_ask(rig_connect(self, "fan"), (Chicane__Join){.spectate = true});
}

START_TEST(a_spectator_cannot_set_bots_racing_for_a_championship)
{
    rig *self = rig_open(SEASON "sessions = race 1lap\nbots = 2");
    rig_driver *fan = watch(self);
    rig_run(self, 20);
    ck_assert(rig_is_in(fan, SESSION_PRACTICE, ROOM_WAITING));
    rig_join(self, "red", "");
    RIG_UNTIL(self, 10, rig_is_in(fan, SESSION_RACE, ROOM_RUNNING));
    rig_close(self);
}
END_TEST

START_TEST(a_round_that_every_driver_leaves_unraced_is_not_used_up_for_a_spectator)
{
    rig *self = rig_open(SEASON "sessions = practice 10s, race 1lap\nresults = 1s");
    rig_driver *fan = watch(self), *red = rig_join(self, "red", "");
    RIG_UNTIL(self, 10, rig_is_in(red, SESSION_PRACTICE, ROOM_RUNNING));
    rig_drop(red, true);
    rig_run(self, 30);
    ck_assert(rig_is_in(fan, SESSION_PRACTICE, ROOM_WAITING));
    ck_assert_str_eq(fan->track, "club");
    rig_close(self);
}
END_TEST

START_TEST(a_round_that_has_a_result_is_not_run_again)
{
    const char *ini = SEASON "sessions = race 1lap, race 9laps\nresults = 1s";
    rig *self = rig_open_lasting(ini, RIG_UNIX_S);
    rig_driver *red = rig_join(self, "red", "");
    RIG_UNTIL(self, 200, red->session.laps == 9);
    rig_drop(red, true);
    red = rig_join(self, "red", "");
    ck_assert_str_eq(red->track, "eight");
    RIG_UNTIL(self, 200, red->saved.lap_id);
    rig_restart(self, ini, true, 5);
    ck_assert_str_eq(rig_join(self, "red", "")->track, "club");
    rig_close(self);
}
END_TEST

START_TEST(a_weekend_waits_a_while_for_a_driver_who_is_loading_its_track)
{
    rig *self = rig_open("[room a]\nsessions = race 1lap\nwait = 1s");
    rig_driver *red = rig_join(self, "red", ""), *slow = rig_connect(self, "slow");
    slow->never_loads = true;
    rig_ask(slow, (Chicane__Join){0});
    rig_run(self, 10);
    ck_assert(rig_is_in(red, SESSION_PRACTICE, ROOM_WAITING));
    RIG_UNTIL(self, 15, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    rig_close(self);
}
END_TEST

SUITE(schedule, a_weekend_waits_for_its_hour_and_then_for_the_next,
      a_start_missed_by_a_little_is_run_once, a_start_missed_by_a_lot_is_skipped_with_its_track,
      an_admin_can_hold_a_start_for_a_latecomer,
      a_held_start_outlasts_late_start_a_reload_and_an_empty_room,
      a_spectator_cannot_set_bots_racing_for_a_championship,
      a_round_that_every_driver_leaves_unraced_is_not_used_up_for_a_spectator,
      a_round_that_has_a_result_is_not_run_again,
      a_weekend_waits_a_while_for_a_driver_who_is_loading_its_track)
