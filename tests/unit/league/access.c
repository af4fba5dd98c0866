/* Names and doors, one case at a time. access_model.c tries them in combination. */
#include <stdio.h>

#include "tests/unit/league/rig.h"

static rig_driver *ask_as(rig *self, const char *key, const char *name, const char *room)
{
    return rig_ask(rig_connect(self, key),
                   (Chicane__Join){.name = (char *)name, .room = (char *)room});
}

static void assert_taken(rig *self, const char *name)
{
    rig_driver *stranger = ask_as(self, "stranger", name, "");
    ck_assert_msg(stranger->refusal == REFUSAL(NAME_TAKEN), "%s was let in", name);
    rig_drop(stranger, true);
}

START_TEST(a_name_stays_reserved_when_its_code_is_cancelled)
{
    rig *self = rig_open("[room league]\nentry = red\npassword = sesame");
    rig_admin(self, "enrol red amber");
    rig_admin(self, "unenrol red");
    rig_admin(self, "unenrol amber");
    assert_taken(self, "red");
    assert_taken(self, "amber");
    rig_close(self);
}
END_TEST

START_TEST(a_name_that_is_listed_while_a_stranger_uses_it_needs_its_code)
{
    rig *self = rig_open("[room open]\n[room league]\nentry = red");
    rig_driver *blue = rig_join(self, "blue", "open");
    rig_reload(self, "[room open]\n[room league]\nentry = red, blue");
    ck_assert_ptr_nonnull(strstr(blue->said, "needs its enrolment code"));
    RIG_UNTIL(self, 120, blue->saved.lap_id);
    ck_assert_str_eq(rig_sql(self, "select driver like 'driver-%%' from lap_times"), "1");
    ck_assert_int_eq(rig_join(self, "blue", "league")->refusal, REFUSAL(NOT_ENTERED));

    /* If it was the real blue after all, the code still works with that key. */
    rig_driver *enrolled = rig_enrol(self, "blue", "league");
    rig_step(self);
    ck_assert(enrolled->member && enrolled->stage);
    ck_assert_str_eq(enrolled->name, "blue");
    rig_close(self);
}
END_TEST

START_TEST(a_key_that_took_a_name_early_is_not_entered_once_a_code_is_out)
{
    rig *self = rig_open("[room open]");
    rig_driver *early = rig_join(self, "blue", "open");
    RIG_UNTIL(self, 120, early->saved.lap_id);
    rig_reload(self, "[room open]\n[room league]\nentry = blue");
    ck_assert_ptr_nonnull(strstr(rig_admin(self, "enrol blue"), "on no entry list until"));
    ck_assert_int_eq(rig_join(self, "blue", "league")->refusal, REFUSAL(NOT_ENTERED));
    rig_close(self);
}
END_TEST

START_TEST(a_driver_named_like_an_address_is_the_one_who_is_banned)
{
    rig *self = rig_open("[server]\nadmins = red\n[room a]");
    rig_driver *red = rig_enrol(self, "red", ""), *joker = rig_join(self, "127.0.0.0/8", "");
    RIG_UNTIL(self, 120, joker->saved.lap_id);
    rig_say(red, "/ban 127.0.0.0/8 1h");
    ck_assert(red->member && joker->refusal == REFUSAL(BANNED));
    ck_assert_str_eq(rig_sql(self, "select by_address from bans"), "0");
    rig_say(red, "/ban-address 127.0.0.0/8 1h");
    ck_assert_int_eq(red->refusal, REFUSAL(BANNED));
    rig_close(self);
}
END_TEST

START_TEST(nobody_can_pose_as_the_server_a_bot_a_guest_or_another_driver)
{
    rig *self = rig_open("[server]\nadmins = Bob\n[room a]");
    rig_enrol(self, "red", "");
    rig_join(self, "Ali", "");
    const char *poses[] = {
        "server",     "SERVER",       "s\u0435rver",        "robot 3",  "R0B0T l2",
        "red@3fa91c", "red@3fa91c-2", "driver-0a1b2c",      "r\u0435d", "R\u0415D",
        "AIi",        "A1i",          "\u0412\u041e\u0412", "B0b"};
    for (size_t i = 0; i < sizeof poses / sizeof *poses; i++)
        assert_taken(self, poses[i]);
    const char *honest[] = {"réd",      "red2",  "observer", "robot wars", "me@home",
                            "driver-7", "Борис", "車車",     "ian",        "lan",
                            "car-1",    "car-7", "car-10"};
    for (size_t i = 0; i < sizeof honest / sizeof *honest; i++)
        ck_assert_str_eq(rig_join(self, honest[i], "")->name, honest[i]);
    ck_assert_ptr_nonnull(strstr(rig_admin(self, "enrol r\u0435d"), "too like the driver red"));
    ck_assert_ptr_nonnull(strstr(rig_admin(self, "rename red server"), "the server's own"));
    rig_close(self);
}
END_TEST

START_TEST(names_that_were_claimed_under_older_rules_keep_working)
{
    rig *self = rig_open_lasting("[room a]", RIG_UNIX_S);
    const char *names[] = {"red", "r\u0435d", "server"};
    for (size_t i = 0; i < 3; i++) {
        rig_enrol(self, "somebody", "");
        rig_admin(self, "rekey|somebody|%064zu", i);
        rig_admin(self, "rename|somebody|old %zu", i);
        const uint8_t *key = rig_connect(self, names[i])->member->key;
        char hex[2 * LEAGUE_KEY_BYTES + 1];
        for (size_t at = 0; at < LEAGUE_KEY_BYTES; at++)
            snprintf(hex + 2 * at, 3, "%02x", key[at]);
        rig_sql(self,
                "update drivers set name = '%s', folded = '%s', key = x'%s' where name = 'old %zu'",
                names[i], names[i], hex, i);
    }
    rig_restart(self, "[room a]", false, 0);
    for (size_t i = 0; i < 3; i++)
        ck_assert_str_eq(rig_join(self, names[i], "")->name, names[i]);
    rig_admin(self, "rename red crimson");
    assert_taken(self, "red");
    rig_close(self);
}
END_TEST

SUITE(access, a_name_stays_reserved_when_its_code_is_cancelled,
      a_name_that_is_listed_while_a_stranger_uses_it_needs_its_code,
      a_key_that_took_a_name_early_is_not_entered_once_a_code_is_out,
      a_driver_named_like_an_address_is_the_one_who_is_banned,
      nobody_can_pose_as_the_server_a_bot_a_guest_or_another_driver,
      names_that_were_claimed_under_older_rules_keep_working)
