/* Drivers: a key, and the name that it holds. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/core/base/names.h"
#include "server/store/internal.h"

#define DRIVER_COLUMNS "SELECT driver_id, name, key, enrolled, code_digest, safety FROM drivers"

static void take_driver(sqlite3_stmt *statement, answer_driver *driver)
{
    sql_row row = {statement, 0};
    driver->driver_id = take_int(&row);
    take_text(&row, driver->name, sizeof driver->name);
    driver->has_key = take_bytes(&row, driver->key, sizeof driver->key);
    driver->enrolled = take_int(&row);
    driver->has_code = take_bytes(&row, driver->code_digest, sizeof driver->code_digest);
    driver->safety = take_u32(&row);
}

void drivers_load(store *db, answer_hook *hook, void *context)
{
    sqlite3_stmt *drivers = sql_query(db, DRIVER_COLUMNS);
    record_answer answer = {.kind = ANSWER_DRIVER, .ok = true};
    while (sql_next(db, drivers)) {
        answer.driver = (answer_driver){0};
        take_driver(drivers, &answer.driver);
        hook(context, &answer);
    }
}

void driver_read(store *db, int64_t driver_id, answer_driver *driver)
{
    *driver = (answer_driver){0};
    sqlite3_stmt *found = sql_query(db, DRIVER_COLUMNS " WHERE driver_id = ?", INT(driver_id));
    if (sql_next(db, found))
        take_driver(found, driver);
}

void driver_announce(store *db, int64_t driver_id, const answer_driver *before)
{
    record_answer answer = {.kind = ANSWER_DRIVER, .ok = true};
    answer_driver *now = &answer.driver;
    driver_read(db, driver_id, now);
    if (before) {
        memcpy(now->was_name, before->name, sizeof now->was_name);
        memcpy(now->was_key, before->key, sizeof now->was_key);
        now->had_key = before->has_key;
    }
    store_answer(db, &answer);
    if (now->has_key && memcmp(now->key, now->was_key, sizeof now->key) != 0)
        imports_settle_key(db, now->key);
}

int64_t driver_named(store *db, const char *name)
{
    char folded[NAME_FOLDED_SIZE];
    if (!name_fold(name, folded))
        return 0;
    return sql_int(db, "SELECT driver_id FROM drivers WHERE folded = ?", TEXT(folded));
}

int64_t driver_add(store *db, const char *name, const uint8_t *key)
{
    char folded[NAME_FOLDED_SIZE];
    if (!name_fold(name, folded))
        return 0;
    return sql_insert(db,
                      "INSERT INTO drivers (name, folded, key) VALUES (?, ?, ?) "
                      "ON CONFLICT (folded) DO NOTHING",
                      TEXT(name), TEXT(folded), KEY(key));
}

/* Adds a driver as the name, a sign and some of `tag` in hex, and a number if even that is taken.
 */
static int64_t add_tagged(store *db, const char *name, char sign, const uint8_t *tag,
                          const uint8_t *key)
{
    int64_t driver_id = 0;
    for (unsigned attempt = 1; !driver_id && !db->failure; attempt++) {
        char suffix[24], tagged[2 * RECORD_NAME_SIZE];
        int length =
            snprintf(suffix, sizeof suffix, "%c%02x%02x%02x", sign, tag[0], tag[1], tag[2]);
        if (attempt > 1)
            length += snprintf(suffix + length, sizeof suffix - (size_t)length, "-%u", attempt);
        text_copy_printable(tagged, RECORD_NAME_SIZE - (size_t)length, name);
        if (name_fault(tagged))
            text_copy_printable(tagged, RECORD_NAME_SIZE - (size_t)length, "driver");
        memcpy(tagged + strlen(tagged), suffix, (size_t)length + 1);
        driver_id = driver_add(db, tagged, key);
    }
    return driver_id;
}

static int64_t driver_with_key(store *db, const uint8_t *key)
{
    return sql_int(db, "SELECT driver_id FROM drivers WHERE key = ?", KEY(key));
}

int64_t driver_for(store *db, const record_driver *driver)
{
    int64_t driver_id = driver_with_key(db, driver->key);
    if (driver_id)
        return driver_id;
    driver_id = driver_add(db, driver->name, driver->key);
    /* The name went to someone else while the lap was on its way. The lap is kept all the same. */
    if (!driver_id)
        driver_id = add_tagged(db, driver->name, '#', driver->key, driver->key);
    driver_announce(db, driver_id, NULL);
    return driver_id;
}

int64_t driver_guest(store *db, const uint8_t *origin, const uint8_t *key, const char *name)
{
    int64_t driver_id = sql_int(db,
                                "SELECT driver_id FROM drivers WHERE guest_of = ? "
                                "AND guest_key = ?",
                                KEY(origin), KEY(key));
    if (driver_id)
        return driver_id;
    driver_id = add_tagged(db, name, '@', origin, NULL);
    sql_run(db, "UPDATE drivers SET guest_of = ?, guest_key = ? WHERE driver_id = ?", KEY(origin),
            KEY(key), INT(driver_id));
    return driver_id;
}

void driver_redeem(store *db, const record_driver *driver)
{
    answer_driver before;
    driver_read(db, driver_named(db, driver->name), &before);
    if (!before.has_code)
        return;
    int64_t holder_id = driver_with_key(db, driver->key);
    if (holder_id && holder_id != before.driver_id) {
        answer_driver holder;
        driver_read(db, holder_id, &holder);
        sql_run(db, "UPDATE drivers SET key = NULL WHERE driver_id = ?", INT(holder_id));
        driver_announce(db, holder_id, &holder);
    }
    sql_run(db, "UPDATE drivers SET key = ?, enrolled = 1, code_digest = NULL WHERE driver_id = ?",
            KEY(driver->key), INT(before.driver_id));
    driver_announce(db, before.driver_id, &before);
}
