/* Drivers' keys on disk. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <chicane/keys.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *folder;
static char why[512];

static void use_machine(const char *name)
{
    char path[128];
    if (!folder)
        folder = test_scratch_folder();
    ck_assert_int_eq(chdir(folder), 0);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    setenv("XDG_DATA_HOME", path, 1);
}

static chicane_key key_of(const char *name)
{
    chicane_key key;
    ck_assert_msg(chicane_key_load(name, &key, why, sizeof why) == CHICANE_OK, "%s", why);
    return key;
}

static bool same(chicane_key a, chicane_key b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static unsigned mode_of(const char *path)
{
    struct stat facts;
    ck_assert_msg(stat(path, &facts) == 0, "no %s", path);
    return facts.st_mode & 0777;
}

START_TEST(every_spelling_of_a_name_has_one_key)
{
    use_machine("home");
    chicane_key first = key_of("Émile");
    /* As release 1.0 named it. */
    ck_assert_uint_eq(mode_of("home/chicane/drivers/%c3%89mile.key"), 0600);
    ck_assert(same(first, key_of("émile")) && same(first, key_of("E\u0301MILE")));
    ck_assert(!same(first, key_of("emile")));
    ck_assert(same(key_of("Straße"), key_of("STRASSE")));
    ck_assert(same(key_of("red"), key_of("\uff32ed")));
    ck_assert(same(key_of("борис"), key_of("БОРИС")));
    ck_assert_int_eq(chicane_key_export("ÉMILE", "moved", why, sizeof why), CHICANE_OK);
    use_machine("away");
    ck_assert_int_eq(chicane_key_import("émile", "moved", why, sizeof why), CHICANE_OK);
    ck_assert(same(first, key_of("Émile")));
}
END_TEST

START_TEST(a_name_keeps_one_private_key_inside_the_folder)
{
    use_machine("home");
    ck_assert(same(key_of("Red"), key_of("red")));
    ck_assert(!same(key_of("red"), key_of("../red")));
    ck_assert_uint_eq(mode_of("home/chicane/drivers"), 0700);
    ck_assert_uint_eq(mode_of("home/chicane/drivers/red.key"), 0600);
    ck_assert_uint_eq(mode_of("home/chicane/drivers/%2e.%2fred.key"), 0600);
}
END_TEST

START_TEST(a_key_moves_to_another_machine_and_none_is_ever_lost)
{
    use_machine("first");
    chicane_key carried = key_of("red");
    key_of("blue");
    ck_assert_int_eq(chicane_key_export("red", "stick", why, sizeof why), CHICANE_OK);
    ck_assert_uint_eq(mode_of("stick"), 0600);
    ck_assert_int_ne(chicane_key_export("blue", "stick", why, sizeof why), CHICANE_OK);
    ck_assert_int_eq(chicane_key_export("nobody", "other", why, sizeof why), CHICANE_ERR_STATE);

    use_machine("second");
    chicane_key displaced = key_of("red");
    ck_assert_int_ne(chicane_key_import("red", "missing", why, sizeof why), CHICANE_OK);
    ck_assert_ptr_nonnull(strstr(why, "missing"));
    ck_assert(same(key_of("red"), displaced));
    for (int twice = 0; twice < 2; twice++)
        ck_assert_int_eq(chicane_key_import("red", "stick", why, sizeof why), CHICANE_OK);
    ck_assert(same(key_of("red"), carried));
    ck_assert_int_ne(access("second/chicane/drivers/red.key.2.old", F_OK), 0);
    ck_assert_int_eq(
        chicane_key_import("red", "second/chicane/drivers/red.key.1.old", why, sizeof why),
        CHICANE_OK);
    ck_assert(same(key_of("red"), displaced));
}
END_TEST

START_TEST(a_key_survives_being_text)
{
    chicane_key key, read;
    char text[CHICANE_KEY_TEXT_BYTES], typed[2 * CHICANE_KEY_TEXT_BYTES];
    ck_assert_int_eq(chicane_key_generate(&key), CHICANE_OK);
    chicane_key_to_text(&key, text);
    snprintf(typed, sizeof typed, " %.32s %s\r\n", text, text + 32);
    ck_assert_int_eq(chicane_key_from_text(typed, &read), CHICANE_OK);
    ck_assert(same(key, read));
    ck_assert_int_eq(chicane_key_from_text(text + 2, &read), CHICANE_ERR_MALFORMED);
}
END_TEST

SUITE(keys, every_spelling_of_a_name_has_one_key, a_name_keeps_one_private_key_inside_the_folder,
      a_key_moves_to_another_machine_and_none_is_ever_lost, a_key_survives_being_text)
