#include <stdio.h>

#include "common/math/random.h"
#include "server/core/league/view.h"
#include "tests/unit/league/rig.h"

#define ROOM "[room a]\ntracks = club\ncontact = off\n"

START_TEST(only_an_enrolled_admin_can_give_commands_in_chat)
{
    rig *self = rig_open("[server]\nadmins = boss\n" ROOM "sessions = race 1lap\nwait = admin");
    ck_assert_int_eq(rig_join(self, "Boss", "")->refusal, REFUSAL(NAME_TAKEN));
    rig_driver *boss = rig_enrol(self, "boss", ""), *other = rig_join(self, "car 7", "");
    rig_say(other, "/next");
    rig_run(self, 20);
    ck_assert(boss->admin && boss->chats == 0 && rig_is_in(boss, SESSION_PRACTICE, ROOM_WAITING));

    rig_say(boss, "/mute \"car 7\" 10s");
    rig_say(other, "unheard");
    rig_say(boss, "/next");
    RIG_UNTIL(self, 120, rig_is_in(boss, SESSION_RACE, ROOM_RESULTS));
    rig_say(other, "heard");
    ck_assert_uint_eq(boss->chats, 1);
    rig_say(boss, "/penalty 1 \"car 7\" 5s contact");
    ck_assert_str_eq(rig_sql(self, "select penalty_ms from race_results order by grid"), "0;5000");
    rig_say(boss, "/kick boss");
    ck_assert_ptr_null(boss->member);
    ck_assert_str_eq(rig_sql(self, "select action from stewards_log where actor = 'boss'"),
                     "mute;next;penalty;kick");
    rig_close(self);
}
END_TEST

static Chicane__Refusal__Reason knock(rig *self, const char *key, uint8_t third, uint8_t fourth)
{
    rig_driver *driver = rig_connect(self, key);
    driver->address = (league_address){{[10] = 0xFF, 0xFF, 192, 0, third, fourth}};
    return rig_ask(driver, (Chicane__Join){.name = (char *)key})->refusal;
}

START_TEST(bans_outlive_a_restart_and_end_on_time_or_when_lifted)
{
    rig *self = rig_open_lasting(ROOM, RIG_UNIX_S);
    rig_driver *red = rig_join(self, "red", "");
    rig_admin(self, "ban red 10 ramming");
    ck_assert(!self->ok && red->member);
    rig_admin(self, "ban red 10min ramming");
    ck_assert_str_eq(red->said, "you are banned for 10min: ramming");
    rig_admin(self, "ban 192.0.2.130/25");
    rig_restart(self, ROOM, false, 9 * 60);
    ck_assert_int_eq(knock(self, "red", 0, 1), REFUSAL(BANNED));
    ck_assert_int_eq(knock(self, "blue", 2, 255), REFUSAL(BANNED));
    ck_assert_int_eq(knock(self, "green", 2, 127), REFUSAL(UNKNOWN));
    ck_assert_str_eq(rig_admin(self, "ban-address green"),
                     "banned 192.0.2.127 until lifted; 1 disconnected");
    ck_assert_str_eq(rig_admin(self, "unban 192.0.2.128/25"), "unbanned 192.0.2.128/25");
    rig_restart(self, ROOM, false, 61);
    ck_assert_int_eq(knock(self, "red", 0, 1), REFUSAL(UNKNOWN));
    ck_assert_int_eq(knock(self, "blue", 2, 255), REFUSAL(UNKNOWN));
    rig_close(self);
}
END_TEST

static bool is_heard(rig *self, const char *name)
{
    rig_driver *driver = rig_join(self, name, "");
    rig_say(driver, "hello");
    return driver->chats > 0;
}

START_TEST(mutes_outlive_a_restart_and_end_on_time_or_when_lifted)
{
    rig *self = rig_open_lasting(ROOM, RIG_UNIX_S);
    ck_assert(is_heard(self, "red") && is_heard(self, "blue"));
    rig_admin(self, "mute red");
    rig_admin(self, "mute blue 10min");
    rig_restart(self, ROOM, true, 9 * 60);
    ck_assert(!is_heard(self, "red") && !is_heard(self, "blue") && is_heard(self, "green"));
    ck_assert_str_eq(rig_admin(self, "unmute red"), "unmuted red");
    rig_restart(self, ROOM, true, 61);
    ck_assert(is_heard(self, "red") && is_heard(self, "blue"));
    rig_admin(self, "mute 127.0.0.0/8");
    rig_restart(self, ROOM, true, 5);
    ck_assert(!is_heard(self, "green"));
    rig_close(self);
}
END_TEST

START_TEST(drivers_hear_of_an_event_that_a_reload_puts_in_place_of_another)
{
    rig *self = rig_open(ROOM "event = one\n[event one]");
    rig_driver *red = rig_join(self, "red", "");
    rig_reload(self, ROOM "event = two\n[event two]");
    rig_run(self, 1);
    ck_assert_str_eq(red->event, "two");
    rig_close(self);
}
END_TEST

START_TEST(a_race_night_is_steered_by_grid_restart_extend_and_readmit)
{
    rig *self = rig_open(ROOM "sessions = race 1lap\nrejoin = 5s");
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    RIG_UNTIL(self, 30, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    ck_assert_str_eq(rig_admin(self, "grid a bleu"), "there is no driver called bleu");
    rig_admin(self, "grid a blue");
    ck_assert(blue->grid == 1 && red->grid == 2);

    rig_run(self, 15);
    rig_driver *late = rig_join(self, "late", "");
    rig_admin(self, "restart");
    ck_assert(blue->grid == 1 && red->grid == 2 && late->grid == 3);
    ck_assert_str_eq(rig_admin(self, "extend 5min"), "a can be extended only by laps now");
    rig_admin(self, "extend a 1 lap");
    ck_assert_uint_eq(late->session.laps, 2);

    RIG_UNTIL(self, 120, red->laps == 1);
    rig_drop(red, false);
    rig_run(self, 8);
    red = rig_join(self, "red", "");
    ck_assert_int_eq(red->role, CHICANE__SEAT__ROLE__WAITING_FOR_SESSION);
    ck_assert_str_eq(rig_admin(self, "readmit red"), "red is back in the race");
    RIG_UNTIL(self, 120, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select race_id, driver, laps, status from race_results"),
                     "3|blue|2|finished;3|late|2|finished;3|red|2|finished");
    rig_close(self);
}
END_TEST

START_TEST(a_reload_drops_nobody_and_spoils_no_lap_or_race)
{
    rig *self = rig_open(ROOM "[room b]\nsessions = race 1lap\ntracks = club\n[room c]");
    rig_driver *red = rig_join(self, "red", "a"), *blue = rig_join(self, "blue", "b");
    rig_driver *green = rig_join(self, "green", "c");
    rig_run(self, 20);
    uint32_t serial = red->session.serial;
    rig_reload(self, "[room b]\nsessions = race 3laps\ntracks = eight\n"
                     "[room A]\ntracks = eight, club\ncontact = off\npassword = x");
    ck_assert_int_eq(rig_join(self, "late", "a")->refusal, REFUSAL(WRONG_PASSWORD));
    ck_assert_int_eq(rig_join(self, "late", "c")->refusal, REFUSAL(NO_SUCH_ROOM));
    RIG_UNTIL(self, 120, blue->session.laps == 3);
    ck_assert_str_eq(blue->track, "eight");
    ck_assert_str_eq(rig_sql(self, "select track, laps from race_results"), "club|1");
    ck_assert(red->session.serial == serial && red->saved.rank && green->saved.lap_id);

    rig_reload(self, "[room a]\ntracks = eight");
    rig_step(self);
    ck_assert(strcmp(red->track, "eight") == 0 && red->seat == 0);
    rig_close(self);
}
END_TEST

static void act_at_random(rig *self, uint32_t *seed)
{
    static const char *const commands[] = {
        "next %s",       "restart %s",   "extend %s 2s", "extend %s 1lap",  "grid %s reversed",
        "kick car-%s",   "status",       "drivers %s",   "readmit car-%s",  "mute car-%s 1s",
        "ban car-%s 1s", "enrol car-%s", "say %s",       "rename car-%s x", "rename x car-%s"};
    static const char *const files[] = {
        "[room a]\ncars = 3\ncopies = 2\nbots = 2\nrejoin = 3s\n[room b]\ncars = 4\nbots = 4\n"
        "sessions = qualifying 3s, race 1lap\nwait = 1s\nresults = 1s\ngrace = 2s\nrejoin = 2s",
        "[room b]\ncars = 2\ntracks = eight\n[room c]\nsessions = race 4s, race 2s\nwait = 0\n"
        "results = 1s\nbots = 1"};
    char label[] = {(char)('a' + random_below(seed, 3)), '\0'}, name[8];
    snprintf(name, sizeof name, "car-%c", 'a' + random_below(seed, 8));
    rig_driver *driver = &self->drivers[random_below(seed, RIG_DRIVERS)];
    while (!driver->member && driver > self->drivers)
        driver--;
    uint32_t choice = random_below(seed, 100);
    Chicane__Join join = {.name = name, .room = label, .spectate = choice % 5 == 0};
    if (choice < 1)
        rig_reload(self, files[random_below(seed, 2)]);
    else if (choice < 15)
        rig_admin(self, commands[random_below(seed, sizeof commands / sizeof *commands)], label);
    else if (choice < 40 && self->all->connected < 20)
        rig_ask(rig_connect(self, name), join);
    else if (!driver->member)
        return;
    else if (choice < 60)
        rig_drop(driver, choice % 2);
    else if (choice < 70)
        rig_ask(driver, join);
    else if (choice < 75)
        rig_request(driver, RIG_REQUEST(LEAVE_ROOM, leave_room, RIG_NOTHING));
    else if (choice < 85)
        rig_request(driver, RIG_REQUEST(RESTART_LAP, restart_lap, RIG_NOTHING));
    else
        driver->never_loads = choice % 3 == 0;
}

START_TEST(seats_and_members_stay_consistent_through_anything)
{
    rig *self = rig_open("[room a]");
    uint32_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        act_at_random(self, &seed);
        for (uint32_t ticks = random_below(&seed, 20); ticks > 0; ticks--)
            rig_step(self);
        for (const rig_driver *it = self->drivers; it < self->drivers + self->driver_count; it++)
            if (it->member && it->stage && it->seat != LEAGUE_NO_SEAT &&
                (rig_room(it)->roster.seats[it->seat].member != it->member ||
                 !(it->stage->field->present & SEAT_BIT(it->seat))))
                ck_abort_msg("round %d: %s drives a car that is not its own", round, it->name);
    }
    for (size_t i = 0; i < self->driver_count; i++)
        if (self->drivers[i].member)
            rig_drop(&self->drivers[i], false);
    RIG_UNTIL(self, 125, league_is_idle(self->all));
    ck_assert(TAILQ_EMPTY(&self->all->rooms) && self->all->connected == 0);
    rig_close(self);
}
END_TEST

START_TEST(only_a_server_that_is_silent_or_stopped_can_be_dismissed)
{
    rig *self = rig_open("[server]\nadmins = boss\n" ROOM);
    rig_driver *boss = rig_enrol(self, "boss", "");
    listed_server servers[] = {{"Here", .is_self = true}, {.name = "Far"}};
    for (server_state state = SERVER_OPEN; state < SERVER_STATES; state++) {
        servers[1].state = state;
        league_set_servers(self->all, servers, 2);
        rig_say(boss, "/dismiss Far");
        rig_run(self, 5);
        /* The second answer is the store's, so the command has reached it. */
        const char *answer = state < SERVER_SILENT ? "Far is running" : "not in a fleet";
        ck_assert_msg(strstr(boss->said, answer), "%s: %s", server_state_name(state), boss->said);
    }
    rig_close(self);
}
END_TEST

SUITE(admin, only_a_server_that_is_silent_or_stopped_can_be_dismissed,
      only_an_enrolled_admin_can_give_commands_in_chat,
      bans_outlive_a_restart_and_end_on_time_or_when_lifted,
      mutes_outlive_a_restart_and_end_on_time_or_when_lifted,
      drivers_hear_of_an_event_that_a_reload_puts_in_place_of_another,
      a_race_night_is_steered_by_grid_restart_extend_and_readmit,
      a_reload_drops_nobody_and_spoils_no_lap_or_race,
      seats_and_members_stay_consistent_through_anything)
