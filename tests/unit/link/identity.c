#include "host/key_file.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[32], path[64], why[256];

static void make_folder(void)
{
    snprintf(folder, sizeof folder, "/tmp/chicane-key-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a.key", folder);
}

/* This fails if a draft was left behind. */
static void remove_folder(void)
{
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

static void write_key_file(const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

START_TEST(processes_that_race_to_make_a_key_get_one_private_key)
{
    enum { RACERS = 6 };
    make_folder();
    umask(0);
    int pipe_ends[2];
    ck_assert_int_eq(pipe(pipe_ends), 0);
    uint8_t seed[IDENTITY_SEED_BYTES], told[IDENTITY_SEED_BYTES];
    for (int i = 0; i < RACERS; i++) {
        if (fork() == 0)
            _exit(!key_file_load_or_create(path, seed, why, sizeof why) ||
                  write(pipe_ends[1], seed, sizeof seed) < 0);
    }
    close(pipe_ends[1]);
    while (wait(NULL) > 0)
        continue;
    ck_assert(key_file_load(path, seed, why, sizeof why));
    for (int i = 0; i < RACERS; i++) {
        ck_assert_int_eq(read(pipe_ends[0], told, sizeof told), sizeof told);
        ck_assert_mem_eq(told, seed, sizeof seed);
    }
    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    ck_assert_uint_eq(facts.st_mode & 0777, 0600);
    remove_folder();
}
END_TEST

START_TEST(an_edited_key_reads_the_same_and_a_damaged_one_is_kept)
{
    make_folder();
    uint8_t seed[IDENTITY_SEED_BYTES], expected[IDENTITY_SEED_BYTES];
    memset(expected, 0xAB, sizeof expected);
    write_key_file("\xEF\xBB\xBF ABABABABABABABABABABABABABABABAB\r\n"
                   "abababababababababababababababab\r\n\r\n");
    ck_assert(key_file_load_or_create(path, seed, why, sizeof why));
    ck_assert_mem_eq(seed, expected, sizeof seed);
    ck_assert(key_file_store(path, expected, why, sizeof why));
    expected[0] = 0;
    ck_assert(!key_file_store(path, expected, why, sizeof why));
    ck_assert_ptr_nonnull(strstr(why, "another key"));

    write_key_file("abab\n");
    ck_assert(!key_file_load_or_create(path, seed, why, sizeof why));
    ck_assert(!key_file_load(path, seed, why, sizeof why));
    ck_assert_ptr_nonnull(strstr(why, "damaged"));
    remove_folder();
    ck_assert(!key_file_load_or_create(path, seed, why, sizeof why));
    ck_assert_ptr_nonnull(strstr(why, "No such file"));
}
END_TEST

SUITE(identity, processes_that_race_to_make_a_key_get_one_private_key,
      an_edited_key_reads_the_same_and_a_damaged_one_is_kept)
