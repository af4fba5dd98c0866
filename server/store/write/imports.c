/* Laps from other servers. One goes to a local driver only by key, and only while its signer is
 * trusted; otherwise it is a guest's. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/car/car.h"
#include "common/track/course.h"
#include "common/track/digest.h"
#include "server/core/base/names.h"
#include "server/store/internal.h"

static bool is_trusted(store *db, const uint8_t *origin, bool is_own)
{
    return is_own || sql_int(db, "SELECT 1 FROM trusted WHERE origin = ?", KEY(origin));
}

static int64_t owner(store *db, const uint8_t *origin, bool trusted, const record_driver *driver)
{
    int64_t local = sql_int(db, "SELECT driver_id FROM drivers WHERE key = ?", KEY(driver->key));
    return trusted && local ? local : driver_guest(db, origin, driver->key, driver->name);
}

static void settle(store *db, int64_t lap_id)
{
    sql_row row = {sql_query(db,
                             "SELECT origin, driver_key, driver_name, i.eligible, own, board_id, "
                             "driver_id, guest_of IS NULL FROM imports i JOIN laps USING (lap_id) "
                             "JOIN drivers USING (driver_id) WHERE lap_id = ?",
                             INT(lap_id)),
                   0};
    if (!sql_next(db, row.statement))
        return;
    uint8_t origin[RECORD_KEY_BYTES];
    record_driver driver = {0};
    take_bytes(&row, origin, sizeof origin);
    take_bytes(&row, driver.key, sizeof driver.key);
    take_text(&row, driver.name, sizeof driver.name);
    bool eligible = take_int(&row), trusted = is_trusted(db, origin, take_int(&row));
    int64_t board_id = take_int(&row), was_id = take_int(&row);
    /* A local driver keeps the lap through a change of key. */
    int64_t driver_id = trusted && take_int(&row) ? was_id : owner(db, origin, trusted, &driver);
    sql_run(db, "UPDATE laps SET driver_id = ?, eligible = ? WHERE lap_id = ?", INT(driver_id),
            INT(eligible && trusted), INT(lap_id));
    board_recount(db, board_id, was_id);
    if (driver_id != was_id)
        board_recount(db, board_id, driver_id);
}

static void settle_all(store *db, sqlite3_stmt *lap_ids)
{
    while (sql_next(db, lap_ids))
        settle(db, sqlite3_column_int64(lap_ids, 0));
}

void imports_settle_key(store *db, const uint8_t *key)
{
    settle_all(db, sql_query(db, "SELECT lap_id FROM imports WHERE driver_key = ?", KEY(key)));
}

void imports_settle_origin(store *db, const uint8_t *origin)
{
    settle_all(db, sql_query(db, "SELECT lap_id FROM imports WHERE origin = ?", KEY(origin)));
}

/* Its own signer's lap may be here from a file, or because it was driven here. */
static int64_t find_known(store *db, const store_lap *lap, int64_t board_id, bool is_own)
{
    int64_t lap_id = sql_int(db,
                             "SELECT lap_id FROM imports JOIN laps USING (lap_id) WHERE "
                             "driver_key = ? AND origin = ? AND set_at = ? AND lap_ms = ?",
                             KEY(lap->lap.driver.key), KEY(lap->origin), INT(lap->lap.set_unix_ms),
                             INT(lap->lap.lap_ms));
    if (lap_id || !is_own)
        return lap_id;
    return sql_int(db,
                   "SELECT lap_id FROM laps l JOIN drivers USING (driver_id) "
                   "LEFT JOIN proofs USING (lap_id) WHERE board_id = ? AND set_at = ? "
                   "AND lap_ms = ? AND (key = ?4 OR bytes = ?5) ORDER BY key IS NOT ?4",
                   INT(board_id), INT(lap->lap.set_unix_ms), INT(lap->lap.lap_ms),
                   KEY(lap->lap.driver.key), BLOB(lap->proof, lap->proof_bytes));
}

static int64_t add_board(store *db, const store_lap *lap)
{
    course decoded;
    const char *fault;
    if (!course_decode(&decoded, lap->course, lap->course_bytes, &fault))
        return sql_refuse(db, "its course is damaged: %s", fault);
    store_course made = {.length_m = (uint32_t)decoded.length_m_q16 >> 16,
                         .bytes = (uint8_t *)lap->course,
                         .byte_count = lap->course_bytes};
    text_copy_printable(made.name, sizeof made.name, lap->track);
    course_digest(lap->course, lap->course_bytes, made.digest);
    course_add(db, &made);
    return car_board_for(db, made.digest, "", lap->lap.car);
}

static int64_t add_import(store *db, const store_lap *lap, int64_t board_id, bool is_own,
                          char *note)
{
    record_lap kept = lap->lap;
    kept.race_id = kept.race_laps = 0;
    kept.on_board = false;
    lap_place place = {.board_id = board_id};
    place.driver_id = owner(db, lap->origin, is_trusted(db, lap->origin, is_own), &kept.driver);
    int64_t original = lap_original(db, &kept, &place, lap->proof, lap->proof_bytes);
    if (original)
        snprintf(note, RECORD_TEXT_SIZE, "its controls are a copy of lap %lld",
                 (long long)original);
    bool eligible = lap->lap.on_board && lap->lap.valid && !lap->voided && !original &&
                    lap_is_possible(db, board_id, kept.lap_ms);
    int64_t lap_id = lap_insert(db, &kept, &place);
    lap_keep_proof(db, lap_id, true, lap->proof, lap->proof_bytes);
    sql_run(
        db,
        "INSERT INTO imports (lap_id, origin, signature, driver_key, driver_name, eligible, own) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        INT(lap_id), KEY(lap->origin), BLOB(lap->signature, crypto_sign_BYTES),
        KEY(kept.driver.key), TEXT(kept.driver.name), INT(eligible), INT(is_own));
    settle(db, lap_id);
    return lap_id;
}

static void explain(store *db, const store_lap *lap, store_imported *outcome)
{
    char origin[2 * RECORD_KEY_BYTES + 1];
    sodium_bin2hex(origin, sizeof origin, lap->origin, RECORD_KEY_BYTES);
    if (sql_int(db,
                "SELECT i.eligible AND NOT voided FROM imports i JOIN laps USING (lap_id) "
                "WHERE lap_id = ?",
                INT(outcome->lap_id)))
        snprintf(outcome->note, sizeof outcome->note,
                 "its server is not trusted; to trust it: chicanectl trust %s", origin);
    else
        snprintf(outcome->note, sizeof outcome->note, "it may not stand on a board");
}

bool store_import_lap(store *db, const store_lap *lap, const uint8_t *own_origin,
                      store_imported *outcome)
{
    *outcome = (store_imported){0};
    sql_begin(db, SQL_WRITE);
    if (lap->model != MODEL_VERSION)
        sql_refuse(db, "it was driven with another version of the car");
    bool is_own = own_origin && memcmp(own_origin, lap->origin, RECORD_KEY_BYTES) == 0;
    int64_t board_id = add_board(db, lap);
    outcome->lap_id = find_known(db, lap, board_id, is_own);
    outcome->is_new = !outcome->lap_id;
    if (outcome->is_new)
        outcome->lap_id = add_import(db, lap, board_id, is_own, outcome->note);
    outcome->ranks = sql_int(db, "SELECT eligible AND NOT voided FROM laps WHERE lap_id = ?",
                             INT(outcome->lap_id));
    if (!outcome->ranks && !outcome->note[0])
        explain(db, lap, outcome);
    return sql_end(db);
}
