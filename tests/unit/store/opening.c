#include <sodium.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/store/files/backup.h"
#include "server/store/schema/schema.h"
#include "tests/unit/store/fixture.h"

static char why[PATH_MAX + 512];

static const char *in_folder(const char *file, char path[PATH_MAX])
{
    state_path(folder, file, path);
    return path;
}

static void assert_refused_untouched(const char *cause)
{
    char path[PATH_MAX];
    size_t size, size_after;
    uint8_t *before = read_whole(in_folder(STATE_DATABASE, path), &size);
    for (store_mode mode = STORE_READ; mode <= STORE_OWN; mode++) {
        ck_assert_ptr_null(store_open(folder, mode, why, sizeof why));
        assert_contains(why, cause);
    }
    uint8_t *after = read_whole(path, &size_after);
    ck_assert(size == size_after && memcmp(before, after, size) == 0);
    free(before);
    free(after);
}

START_TEST(a_newer_database_is_refused_untouched)
{
    open_on_disk();
    query("PRAGMA user_version = 99");
    /* The change is still in the log, where a careless close would fold it in. */
    sqlite3_db_config(store_sqlite(db), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    close_store();
    assert_refused_untouched("newer Chicane");
}
END_TEST

START_TEST(a_foreign_file_is_refused_untouched)
{
    make_folder();
    char path[PATH_MAX];
    sqlite3 *other;
    sqlite3_open(in_folder(STATE_DATABASE, path), &other);
    sqlite3_exec(other, "CREATE TABLE recipes (name)", NULL, NULL, NULL);
    sqlite3_close(other);
    assert_refused_untouched("not a Chicane database");
    FILE *file = fopen(path, "w");
    fputs("This is a letter, and it is long enough to be taken for a header.\n", file);
    fclose(file);
    assert_refused_untouched("not a database");
}
END_TEST

START_TEST(a_migration_keeps_the_data_and_a_failed_one_changes_nothing)
{
    open_on_disk();
    save(lap_by("red", 30000));
    ck_assert_int_eq(schema_current.version, 2);
    const char *steps[] = {schema_current.steps[0], schema_current.steps[1],
                           "ALTER TABLE drivers ADD team DEFAULT 'none'",
                           "UPDATE nowhere SET x = 1"};
    ck_assert(!schema_migrate(db, &(schema){steps, 4}));
    assert_rows("PRAGMA user_version", "2");
    for (int again = 0; again < 2; again++)
        ck_assert_msg(schema_migrate(db, &(schema){steps, 3}), "%s", store_why(db));
    assert_rows("PRAGMA user_version", "3");
    assert_rows("SELECT team, lap_ms FROM leaderboard JOIN drivers ON name = driver", "none|30000");
}
END_TEST

START_TEST(a_new_model_starts_new_boards)
{
    open_on_disk();
    save(lap_by("red", 30000));
    query("UPDATE boards SET model = 0");
    close_store();
    db = store_open(folder, STORE_OWN, why, sizeof why);
    assert_rows("SELECT count(*) FROM leaderboard", "0");
    assert_rows("SELECT model, driver FROM all_boards", "0|red");
}
END_TEST

START_TEST(an_unusable_folder_is_named_with_its_cause)
{
    open_on_disk();
    char path[PATH_MAX];
    ck_assert_ptr_null(store_open(folder, STORE_OWN, why, sizeof why));
    assert_contains(why, "in use by another chicaned");
    ck_assert_ptr_null(store_open("", STORE_OWN, why, sizeof why));
    assert_contains(why, "empty");
    ck_assert_ptr_null(store_open(in_folder("lock/state", path), STORE_OWN, why, sizeof why));
    assert_contains(why, "Not a directory");
    ck_assert_ptr_null(store_open(in_folder("missing", path), STORE_READ, why, sizeof why));
    assert_contains(why, "there is no database in");
    ck_assert_int_ne(access(path, F_OK), 0);
}
END_TEST

START_TEST(a_user_who_may_only_read_can_query_but_not_serve)
{
    enum { NOBODY = 65534 };
    open_on_disk();
    save(lap_by("red", 30000));
    close_store();
    const char *const files[] = {STATE_DATABASE, STATE_DATABASE "-wal", STATE_DATABASE "-shm",
                                 "lock"};
    char path[PATH_MAX];
    for (size_t i = 0; i < 4; i++)
        ck_assert_int_eq(chmod(in_folder(files[i], path), 0444), 0);
    chmod(folder, 0555);
    uid_t user = geteuid();
    ck_assert_int_eq(seteuid(user ? user : NOBODY), 0);

    ck_assert_ptr_null(store_open(folder, STORE_OWN, why, sizeof why));
    assert_contains(why, "Permission denied");
    ck_assert_ptr_null(store_open(folder, STORE_EDIT, why, sizeof why));
    assert_contains(why, "read-only");
    db = store_open(folder, STORE_READ, why, sizeof why);
    ck_assert_msg(db, "%s", why);
    assert_rows("SELECT driver FROM leaderboard", "red");
    ck_assert_int_eq(seteuid(user), 0);
    chmod(folder, 0700);
}
END_TEST

START_TEST(the_folder_is_found_by_flag_then_service_then_user)
{
    char found[PATH_MAX];
    setenv("STATE_DIRECTORY", "/one:/two", 1);
    setenv("XDG_STATE_HOME", "relative", 1);
    setenv("HOME", "/home/red", 1);
    ck_assert(state_find("given", found, why, sizeof why) && strcmp(found, "given") == 0);
    ck_assert(state_find(NULL, found, why, sizeof why) && strcmp(found, "/one") == 0);
    ck_assert(!state_find("", found, why, sizeof why));
    unsetenv("STATE_DIRECTORY");
    ck_assert(state_find(NULL, found, why, sizeof why));
    bool installed = access(STATE_SERVICE_FOLDER, F_OK) == 0;
    ck_assert_str_eq(found, installed ? STATE_SERVICE_FOLDER : "/home/red/.local/state/chicane");
}
END_TEST

START_TEST(a_backup_brings_results_and_key_to_another_folder)
{
    open_on_disk();
    uint8_t key[STATE_KEY_BYTES], restored_key[STATE_KEY_BYTES];
    ck_assert(state_key(folder, true, key, why, sizeof why));
    save(lap_by("red", 30000));
    char file[PATH_MAX], other[PATH_MAX], path[PATH_MAX];
    in_folder("backup", file);
    in_folder("other", other);
    backup_summary summary;
    for (int again = 0; again < 2; again++)
        ck_assert_msg(backup_write(folder, file, &summary, why, sizeof why), "%s", why);
    struct stat facts;
    ck_assert(stat(file, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    ck_assert(!backup_write(folder, in_folder(STATE_KEY, path), &summary, why, sizeof why));
    assert_contains(why, "not a backup");
    ck_assert(!backup_restore(folder, file, true, &summary, why, sizeof why));
    assert_contains(why, "stop it first");

    ck_assert_msg(backup_restore(other, file, false, &summary, why, sizeof why), "%s", why);
    ck_assert(!backup_restore(other, file, false, &summary, why, sizeof why));
    assert_contains(why, "--force");
    ck_assert(backup_restore(other, file, true, &summary, why, sizeof why) && summary.replaced[0]);
    ck_assert(state_key(other, false, restored_key, why, sizeof why));
    ck_assert_mem_eq(key, restored_key, sizeof key);
    size_t size;
    uint8_t *bytes = read_whole(in_folder("other/" STATE_DATABASE, path), &size);
    ck_assert_ptr_null(memmem(bytes, size, key, sizeof key));
    free(bytes);

    ck_assert_int_eq(truncate(file, facts.st_size / 2), 0);
    ck_assert(!backup_restore(other, file, true, &summary, why, sizeof why));
    close_store();
    db = store_open(other, STORE_READ, why, sizeof why);
    assert_rows("SELECT driver FROM leaderboard", "red");
}
END_TEST

SUITE(opening, a_newer_database_is_refused_untouched, a_foreign_file_is_refused_untouched,
      a_migration_keeps_the_data_and_a_failed_one_changes_nothing, a_new_model_starts_new_boards,
      an_unusable_folder_is_named_with_its_cause, a_user_who_may_only_read_can_query_but_not_serve,
      the_folder_is_found_by_flag_then_service_then_user,
      a_backup_brings_results_and_key_to_another_folder)
