/* Drivers: a key, and the name that it holds. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/core/base/names.h"
#include "server/store/fleet/choices.h"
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

record_answer driver_answer(store *db, int64_t driver_id, const answer_driver *before)
{
    record_answer answer = {.kind = ANSWER_DRIVER, .ok = true};
    answer_driver *now = &answer.driver;
    driver_read(db, driver_id, now);
    if (before) {
        memcpy(now->was_name, before->name, sizeof now->was_name);
        memcpy(now->was_key, before->key, sizeof now->was_key);
        now->had_key = before->has_key;
    }
    return answer;
}

void driver_announce(store *db, int64_t driver_id, const answer_driver *before)
{
    record_answer answer = driver_answer(db, driver_id, before);
    const answer_driver *now = &answer.driver;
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

int64_t driver_meant(store *db, const char *name)
{
    int64_t driver_id = driver_named(db, name);
    if (!db->source.origin)
        return driver_id;
    answer_driver named;
    driver_read(db, driver_id, &named);
    /* One who has no key is known by their code. */
    uint8_t here[RECORD_KEY_BYTES + 1], meant[sizeof here];
    memcpy(here, named.has_key ? named.key : named.code_digest, RECORD_KEY_BYTES);
    here[RECORD_KEY_BYTES] = driver_id != 0;
    choice_settle(db, "driver", name, memcpy(meant, here, sizeof here), sizeof meant);
    return memcmp(here, meant, sizeof here) == 0
               ? driver_id
               : sql_int(db, "SELECT driver_id FROM drivers WHERE ? IN (key, code_digest)",
                         KEY(meant));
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

static int64_t add_tagged(store *db, const char *name, char sign, const uint8_t *tag,
                          const uint8_t *key)
{
    int64_t driver_id = 0;
    for (unsigned attempt = 1; !driver_id && !db->failure; attempt++) {
        char tagged[RECORD_NAME_SIZE];
        name_tag(tagged, name, sign, tag, attempt);
        driver_id = driver_add(db, tagged, key);
    }
    return driver_id;
}

int64_t driver_with_key(store *db, const uint8_t *key)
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
    /* Elsewhere in a fleet the name may have been given another code, which this key never had. */
    uint8_t given[RECORD_DIGEST_BYTES];
    choice_settle(db, "code", "", memcpy(given, before.code_digest, sizeof given), sizeof given);
    if (memcmp(given, before.code_digest, sizeof given) != 0)
        driver_read(db,
                    sql_int(db, "SELECT driver_id FROM drivers WHERE code_digest = ?", KEY(given)),
                    &before);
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
