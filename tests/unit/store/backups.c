#include <sodium.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/math/random.h"
#include "server/store/files/backup.h"
#include "server/store/spool/spool.h"
#include "tests/unit/store/fixture.h"

static char why[PATH_MAX + 512], file[PATH_MAX], elsewhere[PATH_MAX];
static uint8_t key[STATE_KEY_BYTES];
static backup_summary summary;

static void back_up_laps(uint32_t laps)
{
    open_on_disk();
    ck_assert(state_key(folder, true, key, why, sizeof why));
    for (uint32_t i = 0; i < laps; i++) {
        record lap = lap_by(i % 2 ? "red" : "blue", 30000 + i);
        give_proof(&lap, i);
        save(lap);
    }
    close_store();
    state_path(folder, "backup", file);
    state_path(folder, "elsewhere", elsewhere);
    ck_assert_msg(backup_write(folder, file, &summary, why, sizeof why), "%s", why);
}

static bool restores(const char *into)
{
    return backup_restore(into, file, true, &summary, why, sizeof why);
}

static void assert_backup_refused(const char *from, const char *cause)
{
    size_t size, size_after;
    uint8_t *before = read_whole(file, &size);
    ck_assert(!backup_write(from, file, &summary, why, sizeof why));
    assert_contains(why, cause);
    uint8_t *after = read_whole(file, &size_after);
    ck_assert(size == size_after && memcmp(before, after, size) == 0);
    free(before);
    free(after);
}

START_TEST(a_damaged_database_never_replaces_a_good_backup)
{
    back_up_laps(10);
    open_on_disk();
    zero_first_page_of("laps_by_time");
    close_store();
    assert_backup_refused(folder, "is damaged");
    ck_assert_msg(restores(folder) && summary.laps == 10, "%s", why);
}
END_TEST

START_TEST(a_server_that_started_afresh_never_replaces_its_old_backup)
{
    back_up_laps(2);
    store_close(store_open(elsewhere, STORE_OWN, why, sizeof why));
    ck_assert(state_key(elsewhere, true, key, why, sizeof why));
    assert_backup_refused(elsewhere, "another server");
}
END_TEST

/* Every change is refused, which is the stronger half of "refused or restored exactly". */
START_TEST(a_backup_with_any_bit_changed_or_cut_short_is_refused)
{
    enum { RANDOM_FLIPS = 900, RANDOM_CUTS = 150, END_BYTES = 52 };
    back_up_laps(10);
    size_t size;
    uint8_t *good = read_whole(file, &size);
    size_t key_at = (size_t)((uint8_t *)memmem(good, size, key, sizeof key) - good);
    FILE *copy = fopen(file, "r+");
    uint32_t seed = 14;
    for (size_t trial = 0; trial < RANDOM_FLIPS + END_BYTES + sizeof key; trial++) {
        size_t at = trial < END_BYTES                ? size - 1 - trial
                    : trial < END_BYTES + sizeof key ? key_at + trial - END_BYTES
                                                     : random_below(&seed, (uint32_t)size);
        uint8_t changed = good[at] ^ (uint8_t)(1 << random_below(&seed, 8));
        ck_assert_int_eq(pwrite(fileno(copy), &changed, 1, (off_t)at), 1);
        ck_assert_msg(!restores(elsewhere), "a change at byte %zu went unnoticed", at);
        ck_assert_int_eq(pwrite(fileno(copy), good + at, 1, (off_t)at), 1);
    }
    for (size_t trial = 0, cut = size; trial < RANDOM_CUTS + END_BYTES; trial++) {
        cut -= trial < END_BYTES ? 1 : 1 + random_below(&seed, (uint32_t)size / (RANDOM_CUTS + 1));
        ck_assert_int_eq(ftruncate(fileno(copy), (off_t)cut), 0);
        ck_assert_msg(!restores(elsewhere), "a cut to %zu bytes went unnoticed", cut);
    }
    fclose(copy);
    ck_assert_int_ne(access(elsewhere, F_OK), 0);
    write_whole(file, good, size);
    free(good);
    uint8_t restored_key[STATE_KEY_BYTES];
    ck_assert(restores(elsewhere) && summary.had_digest && summary.laps == 10);
    ck_assert(state_key(elsewhere, false, restored_key, why, sizeof why));
    ck_assert_mem_eq(key, restored_key, sizeof key);
}
END_TEST

START_TEST(a_backup_of_the_first_release_is_restored)
{
    make_folder();
    snprintf(file, sizeof file, "%s", test_source_path("tests/fixtures/1.0/chicane.backup"));
    ck_assert_msg(restores(folder), "%s", why);
    ck_assert(!summary.had_digest && summary.laps == 7 && summary.races == 1);
}
END_TEST

START_TEST(a_database_of_the_first_release_is_backed_up_before_its_upgrade)
{
    make_folder();
    bring("tests/fixtures/1.0/chicane.db", STATE_DATABASE);
    ck_assert(state_key(folder, true, key, why, sizeof why));
    state_path(folder, "backup", file);
    ck_assert_msg(backup_write(folder, file, &summary, why, sizeof why), "%s", why);
    ck_assert(restores(folder) && summary.had_digest && summary.laps == 7);
}
END_TEST

static void spool(record lap)
{
    record_queue records = {.most_bytes = SIZE_MAX};
    queue_add(&records, &lap);
    spool_detail detail;
    ck_assert(spool_write(folder, &records, &detail));
    queue_clear(&records);
}

START_TEST(a_backup_holds_the_spooled_laps_too)
{
    back_up_laps(2);
    spool(lap_by("green", 29000));
    ck_assert_msg(backup_write(folder, file, &summary, why, sizeof why), "%s", why);
    ck_assert(summary.laps == 3 && restores(elsewhere));
    db = store_open(elsewhere, STORE_READ, why, sizeof why);
    assert_rows("SELECT driver FROM leaderboard", "green blue red");
}
END_TEST

START_TEST(laps_spooled_beside_a_damaged_database_are_saved_into_the_restored_one)
{
    back_up_laps(2);
    open_on_disk();
    zero_first_page_of("imports_by_key");
    close_store();
    spool(lap_by("green", 29000));
    ck_assert_ptr_null(store_open(folder, STORE_OWN, why, sizeof why));
    assert_contains(why, "restore a backup");
    ck_assert_msg(restores(folder) && summary.laps == 3, "%s", why);
}
END_TEST

START_TEST(a_spooled_lap_on_a_track_that_the_backup_lacks_waits_for_the_track)
{
    back_up_laps(2);
    store_course added = {
        .name = "added", .digest = {1}, .length_m = 1228, .bytes = key, .byte_count = sizeof key};
    record lap = lap_by("green", 29000);
    memcpy(lap.lap.course, added.digest, sizeof added.digest);
    spool(lap);
    ck_assert_msg(restores(folder) && summary.laps == 2, "%s", why);
    open_on_disk();
    size_t lost;
    ck_assert(store_add_track(db, &added, NULL) && spool_finish(db, &lost) && lost == 0);
    assert_rows("SELECT track, lap_ms FROM lap_times WHERE driver = 'green'", "added|29000");

    lap.lap.course[0] = 2;
    spool(lap);
    ck_assert(spool_finish(db, &lost) && lost == 1);
    ck_assert(spool_finish(db, &lost) && lost == 0);
}
END_TEST

START_TEST(a_spooled_lap_of_a_race_that_the_backup_lacks_joins_no_later_race)
{
    back_up_laps(2);
    record lap = lap_by("green", 29000);
    lap.lap.session = SESSION_RACE;
    lap.lap.race_id = lap.lap.race_laps = lap.lap.grid = 1;
    spool(lap);
    ck_assert_msg(restores(folder), "%s", why);
    open_on_disk();
    assert_rows("SELECT lap_ms, race_id IS NULL FROM lap_times WHERE driver = 'green'", "29000|1");
}
END_TEST

START_TEST(a_folder_that_has_lost_its_database_is_not_taken_for_a_new_one)
{
    back_up_laps(2);
    char path[PATH_MAX];
    state_path(folder, STATE_DATABASE, path);
    for (int removed = 0; removed <= 1; removed++) {
        ck_assert_int_eq(removed ? unlink(path) : truncate(path, 0), 0);
        for (store_mode mode = STORE_READ; mode <= STORE_OWN; mode++) {
            ck_assert_ptr_null(store_open(folder, mode, why, sizeof why));
            assert_contains(why, removed ? "is missing" : "is empty");
        }
        assert_backup_refused(folder, "restore a backup");
    }
    ck_assert_msg(restores(folder) && summary.laps == 2, "%s", why);

    /* A key that is handed to a new server is another matter. */
    ck_assert(mkdir(elsewhere, 0700) == 0 && state_key(elsewhere, true, key, why, sizeof why));
    db = store_open(elsewhere, STORE_OWN, why, sizeof why);
    ck_assert_msg(db, "%s", why);
}
END_TEST

SUITE(backups, a_damaged_database_never_replaces_a_good_backup,
      a_server_that_started_afresh_never_replaces_its_old_backup,
      a_backup_with_any_bit_changed_or_cut_short_is_refused,
      a_backup_of_the_first_release_is_restored,
      a_database_of_the_first_release_is_backed_up_before_its_upgrade,
      a_backup_holds_the_spooled_laps_too,
      laps_spooled_beside_a_damaged_database_are_saved_into_the_restored_one,
      a_spooled_lap_on_a_track_that_the_backup_lacks_waits_for_the_track,
      a_spooled_lap_of_a_race_that_the_backup_lacks_joins_no_later_race,
      a_folder_that_has_lost_its_database_is_not_taken_for_a_new_one)
