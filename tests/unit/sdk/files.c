/* The host's files, with hard links and, as on a FAT memory stick, without them. */
#include "host/files.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <chicane/keys.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_links = true;

/* Takes the place of the C library's. Each test runs in a process of its own. */
int link(const char *from, const char *to)
{
    errno = EPERM;
    return has_links ? linkat(AT_FDCWD, from, AT_FDCWD, to, 0) : -1;
}

static void enter_scratch_folder(void)
{
    const char *folder = test_scratch_folder();
    ck_assert_int_eq(chdir(folder), 0);
    setenv("XDG_DATA_HOME", folder, 1);
}

static void expect_contents(const char *path, const char *expected)
{
    char text[16] = "";
    size_t bytes;
    ck_assert_int_eq(host_file_read(path, text, sizeof text - 1, &bytes), 0);
    ck_assert_str_eq(text, expected);
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void create_replace_and_move(void)
{
    enter_scratch_folder();
    ck_assert_int_eq(host_file_create("a", "first", 5), 0);
    ck_assert_int_eq(host_file_create("a", "second", 6), EEXIST);
    ck_assert_int_eq(host_file_replace("b", "third", 5), 0);
    ck_assert_int_eq(host_file_replace("b", "4th", 3), 0);
    ck_assert_int_eq(host_file_move("a", "b"), EEXIST);
    ck_assert_int_eq(host_file_move("a", "c"), 0);
    ck_assert_int_eq(host_file_move("a", "d"), ENOENT);
    expect_contents("b", "4th");
    expect_contents("c", "first");
    ck_assert_uint_eq(count_files("*"), 2);
}

START_TEST(only_replacing_overwrites_and_no_draft_is_left)
{
    create_replace_and_move();
}
END_TEST

START_TEST(the_same_holds_without_links)
{
    has_links = false;
    create_replace_and_move();
}
END_TEST

START_TEST(keys_are_made_exported_and_imported_without_links)
{
    char why[512];
    chicane_key red, blue;
    has_links = false;
    enter_scratch_folder();
    ck_assert_int_eq(chicane_key_load("red", &red, why, sizeof why), CHICANE_OK);
    ck_assert_int_eq(chicane_key_load("blue", &blue, why, sizeof why), CHICANE_OK);
    ck_assert_int_eq(chicane_key_export("red", "stick.key", why, sizeof why), CHICANE_OK);
    ck_assert_int_ne(chicane_key_export("blue", "stick.key", why, sizeof why), CHICANE_OK);
    ck_assert_int_eq(chicane_key_import("blue", "stick.key", why, sizeof why), CHICANE_OK);
    ck_assert_int_eq(chicane_key_load("blue", &blue, why, sizeof why), CHICANE_OK);
    ck_assert_mem_eq(&blue, &red, sizeof red);
    ck_assert_uint_eq(count_files("chicane/drivers/blue.key.1.old"), 1);
}
END_TEST

SUITE(files, only_replacing_overwrites_and_no_draft_is_left, the_same_holds_without_links,
      keys_are_made_exported_and_imported_without_links)
