#include "tests/unit/league/rig.h"

#define ELEVEN_KANA "あいうえおかきくけこさ" /* 33 bytes */
#define LONGEST "あいうえおかきくけこé"      /* 32 bytes */

START_TEST(control_and_invisible_characters_are_refused)
{
    const char *bad[] = {
        "",          " red",          "red ",      "r  d",      "red\n",
        "\x1b[31m",  "red\u200e",     "red\u200b", "red\u00ad", "\u3164",
        "\u2800",    "red\ufe0f",     "r\u00a0d",  "\u0301e",   "red\xff",
        "r\xc0\xaf", "r\xed\xa0\x80", "r\xe3\x81", ELEVEN_KANA, "\ufdfa\ufdfa\ufdfa\ufdfa"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        ck_assert_msg(name_fault(bad[i]), "name %zu passed", i);
    const char *good[] = {"red", "car 7", "=1+1", "<script>", "café", "أحمر", "लाल", "🚗", LONGEST};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        ck_assert_msg(!name_fault(good[i]), "%s %s", good[i], name_fault(good[i]));
}
END_TEST

START_TEST(a_name_cannot_be_copied_by_case_or_by_form)
{
    rig *self = rig_open("[room a]");
    rig_join(self, "Großes Café", "");
    const char *copies[] = {"GROSSES CAFÉ", "Großes Cafe\u0301", "Ｇroßes Café"};
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(rig_join(self, copies[i], "")->refusal, REFUSAL(NAME_TAKEN));
    ck_assert_int_eq(rig_join(self, "Großes Café\u200f", "")->refusal, REFUSAL(BAD_NAME));
    ck_assert_int_eq(rig_join(self, "Robot 3", "")->refusal, REFUSAL(NAME_TAKEN));
    ck_assert_str_eq(rig_join(self, "Großes Cafe", "")->name, "Großes Cafe");
    rig_close(self);
}
END_TEST

START_TEST(the_longest_name_is_stored_whole_and_a_longer_one_is_not_cut)
{
    rig *self = rig_open("[room a]");
    ck_assert_int_eq(rig_join(self, ELEVEN_KANA, "")->refusal, REFUSAL(BAD_NAME));
    rig_driver *driver = rig_join(self, LONGEST, "");
    RIG_UNTIL(self, 120, driver->saved.lap_id);
    ck_assert_str_eq(rig_sql(self, "select driver from leaderboard"), LONGEST);
    rig_admin(self, "status");
    json_t *row = json_array_get(json_object_get(self->data, "drivers"), 0);
    ck_assert_str_eq(json_string_value(json_object_get(row, "driver")), LONGEST);
    rig_close(self);
}
END_TEST

START_TEST(text_is_cut_between_characters_and_cannot_steer_a_terminal)
{
    char text[8];
    text_copy_printable(text, sizeof text, "あいう");
    ck_assert_str_eq(text, "あい");
    text_copy_printable(text, sizeof text, "a\x1b\r\n\xc2\x9b\u200fb");
    ck_assert_str_eq(text, "ab");
    text_copy_printable(text, sizeof text,
                        "12\xb0 is\xe3\x81"); /* Latin-1, then a cut character. */
    ck_assert_str_eq(text, "12 is");
}
END_TEST

SUITE(names, control_and_invisible_characters_are_refused,
      a_name_cannot_be_copied_by_case_or_by_form,
      the_longest_name_is_stored_whole_and_a_longer_one_is_not_cut,
      text_is_cut_between_characters_and_cannot_steer_a_terminal)
