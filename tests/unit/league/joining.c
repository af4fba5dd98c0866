#include <stdio.h>

#include "server/core/league/view.h"
#include "tests/unit/league/rig.h"

static Chicane__Refusal__Reason refusal_of(rig *self, const char *key, Chicane__Join join)
{
    return rig_ask(rig_connect(self, key), join)->refusal;
}

START_TEST(each_refusal_has_its_own_reason)
{
    rig *self = rig_open("[room one]\ncars = 1\nspectators = 0\n[room locked]\npassword = sesame\n"
                         "[room league]\nentry = green");
    rig_join(self, "red", "");
    ck_assert_int_eq(rig_join(self, "blue", "one")->refusal, REFUSAL(ROOM_FULL));
    ck_assert_int_eq(rig_join(self, "blue", "one#2")->refusal, REFUSAL(ROOM_FULL));
    ck_assert_int_eq(refusal_of(self, "b", (Chicane__Join){.spectate = true}), REFUSAL(ROOM_FULL));
    ck_assert_int_eq(rig_join(self, "blue", "two")->refusal, REFUSAL(NO_SUCH_ROOM));
    ck_assert_int_eq(rig_join(self, "blue", "league")->refusal, REFUSAL(NOT_ENTERED));
    ck_assert_int_eq(rig_join(self, "green", "league")->refusal, REFUSAL(NAME_TAKEN));
    ck_assert_int_eq(refusal_of(self, "b", (Chicane__Join){.code = "1234"}), REFUSAL(BAD_CODE));

    rig_driver *blue = rig_join(self, "blue", "LOCKED");
    ck_assert_int_eq(blue->refusal, REFUSAL(WRONG_PASSWORD));
    rig_ask(blue, (Chicane__Join){.name = "blue", .room = "locked", .password = "sesame"});
    ck_assert_int_eq(blue->seat, 0);

    league_request(self->all, blue->member, (const uint8_t *)"\x0a\x7f", 2);
    ck_assert_int_eq(blue->refusal, REFUSAL(BAD_REQUEST));
    ck_assert_ptr_null(blue->member);
    rig_close(self);
}
END_TEST

START_TEST(copies_open_as_each_fills_and_close_when_empty)
{
    rig *self = rig_open("[room a]\ncars = 2\ncopies = 2");
    rig_driver *drivers[5];
    const char *names[] = {"a", "b", "c", "d", "e"};
    for (int i = 0; i < 5; i++)
        drivers[i] = rig_join(self, names[i], "");
    ck_assert(drivers[1]->copy == 1 && drivers[2]->copy == 2 && drivers[3]->copy == 2);
    ck_assert_int_eq(drivers[4]->refusal, REFUSAL(ROOM_FULL));
    rig_drop(drivers[0], true);
    ck_assert_uint_eq(rig_ask(drivers[4], (Chicane__Join){0})->copy, 1);
    for (int i = 1; i < 5; i++)
        rig_drop(drivers[i], true);
    ck_assert(league_is_idle(self->all) && TAILQ_EMPTY(&self->all->rooms));
    rig_close(self);
}
END_TEST

START_TEST(a_saved_lap_claims_a_name_for_good)
{
    rig *self = rig_open_lasting("[room a]", RIG_UNIX_S);
    rig_drop(rig_join(self, "blue", ""), true);
    rig_driver *red = rig_join(self, "red", "");
    RIG_UNTIL(self, 120, red->saved.lap_id);
    rig_restart(self, "[room a]", false, 0);
    ck_assert_int_eq(refusal_of(self, "x", (Chicane__Join){.name = "RED"}), REFUSAL(NAME_TAKEN));
    ck_assert_int_eq(refusal_of(self, "y", (Chicane__Join){.name = "blue"}), REFUSAL(UNKNOWN));
    ck_assert_str_eq(rig_ask(rig_connect(self, "red"), (Chicane__Join){.name = "z"})->name, "red");
    rig_close(self);
}
END_TEST

START_TEST(a_code_binds_one_key_once_and_a_new_code_replaces_a_lost_key)
{
    rig *self = rig_open("[room league]\nentry = red");
    rig_driver *red = rig_enrol(self, "red", "league");
    char code[32];
    snprintf(code, sizeof code, "%s", rig_code(self));
    ck_assert_str_eq(red->name, "red");
    ck_assert_int_eq(refusal_of(self, "thief", (Chicane__Join){.code = code}), REFUSAL(BAD_CODE));
    RIG_UNTIL(self, 120, red->saved.lap_id);
    ck_assert(rig_ask(red, (Chicane__Join){.code = code})->resumed);

    rig_admin(self, "rekey red");
    ck_assert_msg(self->ok, "%s", self->text);
    snprintf(code, sizeof code, "%s", rig_code(self));
    rig_driver *anew = rig_ask(rig_connect(self, "new key"), (Chicane__Join){.code = code});
    ck_assert_str_eq(anew->name, "red");
    ck_assert_ptr_null(red->member);
    ck_assert_int_eq(rig_join(self, "red", "league")->refusal, REFUSAL(NAME_TAKEN));

    rig_admin(self, "rename red crimson");
    ck_assert_str_eq(rig_room(anew)->roster.seats[anew->seat].driver.name, "crimson");
    ck_assert_str_eq(rig_sql(self, "select driver from leaderboard"), "crimson");
    rig_close(self);
}
END_TEST

START_TEST(a_key_gets_its_car_and_laps_back_before_or_after_its_connection_ends)
{
    rig *self = rig_open("[room a]\nsessions = race 4laps\ncontact = off");
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    RIG_UNTIL(self, 120, red->laps == 1);
    rig_driver *second = rig_join(self, "red", "");
    ck_assert_int_eq(red->refusal, REFUSAL(REPLACED));
    ck_assert(second->resumed && second->rows[second->seat].laps == 1);

    RIG_UNTIL(self, 120, second->laps == 1);
    rig_run(self, 5);
    rig_drop(second, false);
    rig_run(self, 10);
    ck_assert(league_expects(self->all, rig_room(blue)->roster.seats[0].driver.key));
    rig_driver *third = rig_join(self, "red", "a");
    ck_assert(third->resumed && third->rows[third->seat].laps == 2);
    ck_assert_int_eq(car_speed_m_s_q16(&rig_car(third)->car) >> 16, 0);
    RIG_UNTIL(self, 300, rig_is_in(third, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select driver, laps, status from race_results"),
                     "blue|4|finished;red|4|finished");
    rig_close(self);
}
END_TEST

START_TEST(a_car_is_kept_only_for_the_rejoin_time)
{
    rig *self = rig_open("[room a]\nrejoin = 10s");
    rig_drop(rig_join(self, "red", ""), false);
    rig_run(self, 9);
    ck_assert(!league_is_idle(self->all));
    rig_run(self, 2);
    ck_assert(league_is_idle(self->all));
    ck_assert(!rig_join(self, "red", "")->resumed);
    rig_close(self);
}
END_TEST

START_TEST(a_silent_car_stops_and_the_next_drives_through_it)
{
    rig *self = rig_open("[room a]\nsessions = race 2laps");
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    blue->top_speed_m_s = 25;
    RIG_UNTIL(self, 30, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    rig_run(self, 15);
    red->style = RIG_IS_SILENT;
    rig_step(self);
    ck_assert(!racer_is_solid(rig_car(red)));
    RIG_UNTIL(self, 10, car_speed_m_s_q16(&rig_car(red)->car) >> 16 == 0);
    RIG_UNTIL(self, 60, blue->order[0] == blue->seat);
    ck_assert_uint_eq(rig_car(blue)->lap.faults & LAP_CONTACT, 0);
    red->style = RIG_DRIVES;
    RIG_UNTIL(self, 5, racer_is_solid(rig_car(red)));
    rig_close(self);
}
END_TEST

START_TEST(guessing_and_chat_are_limited_for_an_address_across_connections)
{
    rig *self = rig_open("[room open]\n[room locked]\npassword = sesame");
    rig_driver *listener = rig_join(self, "red", "open");
    int guesses = 0;
    for (int i = 0; i < 30; i++) {
        char key[16];
        snprintf(key, sizeof key, "car %d", i);
        rig_driver *guest = rig_connect(self, key);
        guest->address = (league_address){{0x20, 0x01, 0x0d, 0xb8, [15] = (uint8_t)i}};
        rig_ask(guest, (Chicane__Join){.room = "locked", .password = "guess"});
        guesses += guest->refusal == REFUSAL(WRONG_PASSWORD);
        rig_say(rig_ask(guest, (Chicane__Join){0}), "hello");
        rig_drop(guest, true);
    }
    ck_assert_int_eq(guesses, 20);
    ck_assert_uint_eq(listener->chats, 20);

    for (int i = 0; i < 10; i++)
        rig_say(listener, "me again");
    ck_assert_uint_eq(listener->chats, 25);
    for (int i = 0; i < 200 && listener->member; i++)
        rig_say(listener, "and again");
    ck_assert_int_eq(listener->refusal, REFUSAL(TOO_FAST));
    rig_close(self);
}
END_TEST

START_TEST(rooms_are_listed_before_joining_and_private_ones_stay_off_the_web)
{
    rig *self = rig_open("[room a]\ncopies = 3\n[room b]\npassword = x\ntracks = eight");
    rig_ask(rig_connect(self, "red"), (Chicane__Join){.room = "b", .password = "x"});
    rig_join(self, "blue", "a");
    rig_driver *visitor = rig_connect(self, "green");
    rig_request(visitor, RIG_REQUEST(LIST_ROOMS, list_rooms, RIG_NOTHING));
    Chicane__RoomList__Room **rooms = visitor->answer->rooms->rooms;
    ck_assert_uint_eq(rooms[0]->capacity, 60);
    ck_assert(rooms[0]->drivers == 1 && rooms[1]->password);

    league_view *view = league_view_take(self->all, LEAGUE_VIEW_PUBLIC);
    ck_assert_uint_eq(view->room_count, 1);
    const league_view_driver *shown = &view->rooms[0].drivers[0], blank = {0};
    ck_assert_str_eq(shown->name, "blue");
    ck_assert_mem_eq(shown->key, blank.key, sizeof blank.key);
    ck_assert_mem_eq(&shown->link.address, &blank.link.address, sizeof blank.link.address);
    free(view);
    rig_close(self);
}
END_TEST

SUITE(joining, each_refusal_has_its_own_reason, copies_open_as_each_fills_and_close_when_empty,
      a_saved_lap_claims_a_name_for_good,
      a_code_binds_one_key_once_and_a_new_code_replaces_a_lost_key,
      a_key_gets_its_car_and_laps_back_before_or_after_its_connection_ends,
      a_car_is_kept_only_for_the_rejoin_time, a_silent_car_stops_and_the_next_drives_through_it,
      guessing_and_chat_are_limited_for_an_address_across_connections,
      rooms_are_listed_before_joining_and_private_ones_stay_off_the_web)
